#include "models/readers/trace_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace headroom {

Implied TraceFiles::implied() {
  const OpenTrace* const first = queue_.front();
  if (first == nullptr) return {};
  const auto told_by = [&](auto tell) { return tell != nullptr ? tell(first->lines->ahead()) : ""; };
  return {std::string(first->format->policy), told_by(first->format->hosts), told_by(first->format->timezone),
          first->format->jobs.detail != Detail::kNotMerged};
}

/// The files of one format in a folder have one tally. So have those of a long list, as a shell's pattern gives.
std::size_t TraceFiles::next_tally() {
  constexpr std::size_t kMostListedApart = 10;
  const OpenTrace& next = *queue_.front();
  const std::uint32_t source =
      queue_.sources().size() > kMostListedApart || next.format->finish != nullptr ? 0 : next.source;
  for (std::size_t place = 0; place < tallies_.size(); ++place) {
    if (tallies_[place].first == source && tallies_[place].second.format == next.format->name) return place;
  }
  tallies_.emplace_back(source, Import{.format = std::string(next.format->name)});
  return tallies_.size() - 1;
}

bool TraceFiles::next_continues_log(const Options& options) {
  const OpenTrace* const next = queue_.front();
  if (next == nullptr || next->format != file_.format) return false;
  const TraceSource& source = queue_.sources()[next->source];
  return source.by_rules == queue_.sources()[file_.source].by_rules && source.options.same_as(options);
}

LineReader& TraceFiles::begin_next(TraceContext& context, bool continues_log) {
  file_ = queue_.pop();
  // A trace that gave no file, such as an empty marker, goes with the one after it.
  first_of_log_.resize(file_.source + 1, continues_log ? first_of_log_.back() : first_of_log_.size());
  context.builder.begin_file(file_.lines->path(), first_of_log_.back(), queue_.sources()[file_.source].by_rules,
                             file_.format->jobs);
  context.import.files.push_back(file_.lines->path());
  return *file_.lines;
}

/// Its files are one log, which has the options and the placement of the first.
void TraceFiles::finish_format(TraceContext& context) {
  const TraceSource& first = queue_.sources()[unfinished_.sources[0]];
  const std::uint32_t log = first_of_log_[unfinished_.sources[0]];
  for (const std::uint32_t source : unfinished_.sources) {
    first_of_log_[source] = log;
    const TraceSource& other = queue_.sources()[source];
    if (other.by_rules != first.by_rules || !other.options.same_as(first.options)) {
      throw InputError(other.origin,
                       "a ResourceManager's logs are read as one, so give them all the same options and placement");
    }
  }
  Import& tally = tallies_[unfinished_.tally].second;
  context.import = std::move(tally);
  context.options = first.options;
  context.builder.begin_file(context.import.files[0], log, first.by_rules, unfinished_.format->jobs);
  unfinished_.format->finish(context);
  context.options.refuse_unknown(unfinished_.format->name);
  tally = std::move(context.import);
  tally_of_file_.push_back(unfinished_.tally);
}

/// Traces that share a job become one log, so that a what-if never depends on which of them told the most.
void TraceFiles::merge_jobs(TraceBuilder& builder) {
  for (const TraceBuilder::Merge& merge : builder.merge_files()) {
    Import& tally = tallies_[tally_of_file_[merge.file]].second;
    ++tally.merged;
    if (--tally.kept == 0 && tally_of_file_[merge.file] != unfinished_.tally) tally.notes.clear();
    if (tally.kept == 0) tally.guessed.clear();  // Nothing rests on them any more.
    const auto [first, second] = std::ranges::minmax({first_of_log_[merge.log], first_of_log_[merge.into_log]});
    if (first != second) std::ranges::replace(first_of_log_, second, first);
  }
}

std::vector<Import> TraceFiles::close_tallies() {
  if (const std::vector<std::string>& left_out = queue_.left_out(); !left_out.empty()) {
    Import& tally = tallies_[0].second;
    constexpr std::size_t kMostNamed = 10;
    tally.dropped.push_back({.why = "a whole file, which is empty or in no format of a trace",
                             .records = std::ssize(left_out),
                             .first = {left_out[0]},
                             .detail = fmt::to_string(fmt::join(left_out | std::views::take(kMostNamed), ", "))});
  }
  std::vector<Import> imports;
  for (auto& [first, tally] : tallies_) close_import(std::move(tally), imports);
  return imports;
}

Trace TraceFiles::read(TraceContext& context) && {
  context.next_file = [&] { return next_continues_log(context.options) ? &begin_next(context, true) : nullptr; };
  while (const OpenTrace* const next = queue_.front()) {
    const TraceFormat& format = *next->format;
    const std::size_t tally = next_tally();
    context.import = std::move(tallies_[tally].second);
    context.options = queue_.sources()[next->source].options;
    format.read(begin_next(context, false), context);
    if (format.finish == nullptr) {
      context.options.refuse_unknown(format.name);
    } else {
      unfinished_.format = &format;
      unfinished_.tally = tally;
      unfinished_.sources.push_back(file_.source);
    }
    tallies_[tally].second = std::move(context.import);
    tally_of_file_.resize(context.builder.files(), tally);
  }
  context.next_file = nullptr;
  if (!first_of_log_.empty()) first_of_log_.resize(queue_.sources().size(), std::uint32_t{first_of_log_.back()});
  if (unfinished_.format != nullptr) finish_format(context);
  merge_jobs(context.builder);
  std::vector<Import> imports = close_tallies();
  Trace trace = std::move(context.builder).finish();
  trace.dated = context.clock.dated();
  trace.imports = std::move(imports);
  if (first_of_log_.size() > 1) trace.jobs.change_all([&](Job& job) { job.source = first_of_log_[job.source]; });
  trace.first_of_log = std::move(first_of_log_);
  trace.found_files = queue_.found();
  return trace;
}

}  // namespace headroom
