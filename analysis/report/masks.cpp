#include "analysis/report/masks.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "analysis/metrics/metrics.h"
#include "models/config/hadoop/fair/elements.h"
#include "models/config/hadoop/keys.h"
#include "proto/scenario.pb.h"

namespace headroom::report {
namespace {

constexpr std::string_view kHidden = "[hidden]";
constexpr std::size_t kLongestName = 256;

/// What stands before and after a user's name in the key of a setting.
constexpr auto kUserKeys = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"user-settings.", "."}, {"capacity.user.", "."}, {"user_max_apps.", ""}, {"shares.", ""}});

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// The word so many places before the last of `text`.
std::string_view word_from_end(std::string_view text, int places = 0) {
  text = trim(text);
  for (; places > 0; --places) text = trim(text.substr(0, text.rfind(' ') + 1));
  return text.substr(text.find_last_of(" (") + 1);
}

/// Whether an ACL or a mapping comes next. They name users who may have no job, so all of the value is hidden.
bool ends_with_key_that_lists_users(std::string_view text) {
  if (!text.ends_with(" = ")) return false;
  const std::string_view key = word_from_end(text, 1);
  const auto is_in_key = [&](std::string_view part) { return key.find(part) != std::string_view::npos; };
  return !key.ends_with("enable") && !key.ends_with("format") &&
         std::ranges::any_of(std::array{"acl_", ".acl", "mapping"}, is_in_key);
}

/// Whether a name comes next, as after "of user" but not after "the user".
bool introduces(std::string_view before, std::string_view kind) {
  return word_from_end(before) == kind &&
         !is_among(lower(word_from_end(before, 1)),
                   {"a", "the", "one", "its", "each", "every", "this", "that", "no", "any", "per", "another"});
}

/// The reasons for a rejection in which a user's name has no word before it that says what it is.
bool follows_a_user(std::string_view after) {
  return after.starts_with(" is in no ") || after.starts_with(" already has ") ||
         after.starts_with(" may have at most ") || after.starts_with(" has no association") ||
         after.starts_with(" may not use ");
}

/// The position of the quote that closes the one with which `text` begins, or else its end.
std::size_t closing_quote(std::string_view text) {
  std::size_t at = text.find('\'', 1);
  while (at < text.size() - 1 && is_in_word(text[at + 1])) at = text.find('\'', at + 1);
  return std::min(at, text.size());
}

/// Slurm's reasons say "the user ann" and "the account lab". A QOS or a reservation may be named after either.
const std::pair<const std::string, std::string>* name_after_noun(std::string_view before, std::string_view text,
                                                                 const auto& masks) {
  if (!is_among(word_from_end(before), {"user", "account", "QOS", "reservation"})) return nullptr;
  const bool is_user = word_from_end(before) == "user";
  for (std::size_t length = std::min(text.size(), kLongestName); length > 0; --length) {
    for (const char* kind : {is_user ? "user" : "project", "user"}) {
      const auto& names = masks.find(kind)->second;
      if (const auto found = names.find(text.substr(0, length)); found != names.end() && breaks_at(text, length))
        return &*found;
    }
  }
  return nullptr;
}

/// Without the record that a note on dropped records quotes, since no job of the trace has the names in it.
std::string_view without_example(std::string_view note) {
  return note.substr(0, std::min(note.find(" (first on line "), note.find(" (first at ")));
}

}  // namespace

std::string Masks::of(std::string_view kind, std::string_view name) const {
  const auto names = masks_.find(kind);
  if (names == masks_.end()) return std::string(name);
  const auto found = names->second.find(name);
  return found == names->second.end() ? std::string(name) : found->second;
}

std::string Masks::of_setting(std::string_view path, const std::string& value) {
  const auto has = [&](std::string_view part) { return path.find(part) != std::string_view::npos; };
  const bool may_list_names = std::ranges::any_of(
      std::array{"acl", "mapping", "traces.", "billing.", "targets", "Account", "Parent", "ReservationName"}, has);
  const bool is_plain = value.empty() || is_digit(value[0]) || is_among(value, {"true", "false", "fifo", "fair"}) ||
                        path.ends_with("policy");
  return value.empty() || (is_plain && !may_list_names) ? value : std::string(kHidden);
}

std::string Masks::add(const std::string& kind, std::string_view name) {
  if (name.empty()) return "";
  Names& names = masks_[kind];
  const auto [entry, is_new] = names.try_emplace(std::string(name), kind + std::to_string(names.size() + 1));
  if (!is_new || kind != "user") return entry->second;
  // A setting to try is quoted for the shell.
  for (const std::string& written : {entry->first, boost::replace_all_copy(entry->first, "'", R"('\'')")}) {
    for (const auto& [before, after] : kUserKeys) {
      redaction_.replace(fmt::format("{}{}{}", before, written, after),
                         fmt::format("{}{}{}", before, entry->second, after));
    }
  }
  return entry->second;
}

void Masks::add_user_in_key(std::string_view key) {
  for (const auto& [before, after] : kUserKeys) {
    const std::size_t start = key.find(before);
    if (start == std::string_view::npos) continue;
    const std::string_view rest = key.substr(start + before.size());
    const std::size_t end = rest.rfind(after);
    if (end != std::string_view::npos && rest != "default") add("user", rest.substr(0, end));
  }
}

/// Mappings name queues after users, with `_dot_` for a dot, and may name them after jobs. A full path is left to the
/// redaction, which also finds it inside keys.
std::string Masks::in_queue(std::string_view path) {
  const auto mask_of = [&](std::string_view steps) {
    const std::string user = boost::replace_all_copy(std::string(steps), "_dot_", ".");
    if (is_among(steps, {"root", "default"})) return std::string(steps);
    if (masks_["user"].contains(user)) return of("user", user);
    return names_queues_after_jobs_ ? of("name", steps) : std::string(steps);
  };
  std::vector<std::string> masked;
  for (std::string_view rest = path; !rest.empty();) {
    std::string_view steps = rest;
    while (mask_of(steps) == steps && steps.find('.') != std::string_view::npos)
      steps = steps.substr(0, steps.rfind('.'));
    masked.push_back(mask_of(steps));
    rest.remove_prefix(std::min(steps.size() + 1, rest.size()));
  }
  std::string shown = fmt::to_string(fmt::join(masked, "."));
  if (!path.starts_with("root.")) return shown;
  if (shown != path) {
    redaction_.replace(std::string(path), shown);
    redaction_.replace(hadoop::path_of_queue(path), hadoop::path_of_queue(shown));
  }
  return std::string(path);
}

/// What a message quotes is the user's own text, so it is hidden unless it is known to be harmless.
std::string Masks::in_quotes(std::string_view before, std::string_view quoted) {
  const std::string_view word = word_from_end(before);
  if (ends_with_key_that_lists_users(before)) return std::string(kHidden);
  if (is_among(word, {"user", "project"})) return add(std::string(word), quoted);
  if (word == "account") return add("project", quoted);
  if (is_among(word, {"queue", "gives"}) || quoted.starts_with("root.")) return in_queue(quoted);
  add_user_in_key(quoted);
  if (is_among(word, {"=", "column", "label", "resource", "team"}) || quoted.starts_with("yarn."))
    return std::string(quoted);
  for (const auto& [kind, names] : masks_) {
    if (names.contains(quoted)) return of(kind, quoted);
  }
  return word == "mean" ? in_queue(quoted) : std::string(kHidden);
}

const Masks::Names::value_type* Masks::name_at(std::string_view before, std::string_view text) const {
  if (const auto* name = has_accounts_ ? name_after_noun(before, text, masks_) : nullptr) return name;
  const bool is_job = introduces(before, "job");
  const bool is_account = word_from_end(before) == "account";
  const bool is_introduced = is_job || is_account || introduces(before, "user");
  const char* other_kind = is_account ? "project" : "user";
  const Names& names = masks_.find(is_job ? "job" : other_kind)->second;
  for (std::size_t length = std::min(text.size(), kLongestName); length > 0; --length) {
    if (!breaks_at(text, length) || !(is_introduced || follows_a_user(text.substr(length)))) continue;
    if (const auto found = names.find(text.substr(0, length)); found != names.end()) return &*found;
  }
  return nullptr;
}

/// In a key that Hadoop ignores, a user's name may stand anywhere.
std::string Masks::in_word(std::string_view word, std::string_view after) {
  constexpr std::string_view kPrefix = hadoop::kCapacityPrefix;
  if (word.starts_with("root.")) return in_queue(word);
  if (word.starts_with("fair.queues.")) in_queue(hadoop::queue_in(word));
  add_user_in_key(word);
  if (!word.starts_with(kPrefix) || after.find("Hadoop ignores this") == std::string_view::npos)
    return std::string(word);
  return std::string(kPrefix) + in_queue(word.substr(kPrefix.size()));
}

std::string Masks::in_sentence(std::string_view text) {
  const std::string_view kept = without_example(text);
  std::string shown;
  for (std::size_t at = 0; at < kept.size();) {
    const std::string_view before = kept.substr(0, at);
    const std::string_view rest = kept.substr(at);
    std::size_t length = std::min(rest.find_first_of(" ("), rest.size() - 1) + 1;
    if (rest.starts_with('\'') && (at == 0 || !is_in_word(before.back()))) {
      length = closing_quote(rest) + 1;
      shown += "'" + in_quotes(before, rest.substr(1, length - 2)) + "'";
    } else if (ends_with_key_that_lists_users(before)) {
      length = std::max<std::size_t>(std::min(rest.find(" ("), rest.size()), 1);
      shown += kHidden;
    } else if (const Names::value_type* const name = name_at(before, rest)) {
      length = name->first.size();
      shown += name->second;
    } else {
      const std::string_view word = rest.substr(0, rest.substr(0, length).find_last_not_of(" ,;:.)") + 1);
      shown += in_word(word, rest.substr(word.size()));
      shown += rest.substr(word.size(), length - word.size());
    }
    at += length;
  }
  return kept.size() < text.size() ? shown + "." : shown;
}

void Masks::rename_jobs(Trace& trace) {
  // A user, a queue and a label may share a name, so each mask gets an id of its own.
  std::map<std::pair<std::string_view, NameId>, NameId> ids;
  const auto rename = [&](NameId& id, const char* kind) {
    const auto [entry, is_new] = ids.try_emplace({kind, id}, static_cast<NameId>(trace.names.size()));
    if (is_new) {
      const std::string name = trace.names[id];
      const bool is_queue = entry->first.first == "queue";
      if (is_queue) in_queue(path_of_queue(name));
      trace.names.push_back(is_queue ? in_queue(name) : add(kind, name));
    }
    if (id != 0) id = entry->second;
  };
  const std::string real_ids = std::exchange(trace.job_ids, {});
  trace.jobs.change_all([&](Job& job) {
    job.id = trace.keep_id(add("job", real_ids.substr(job.id.first, job.id.length)));
    rename(job.user, "user");
    rename(job.name, "name");
    rename(job.project, "project");
  });
  trace.jobs.change_all([&](Job& job) { rename(job.queue, "queue"); });
  trace.stages.change_all([&](Stage& stage) { rename(stage.name, "stage"); });
  for (SlurmOptions& options : trace.options) {
    rename(options.qos, "qos");
    rename(options.features, "feature");
    rename(options.reservation, "reservation");
  }
}

/// Slurm's files also name users and accounts that have no job, and a QOS or a reservation may be named after one.
void Masks::hide_in_paths(const pb::Slurm& slurm) {
  has_accounts_ = true;
  for (const pb::SlurmAssociation& account : slurm.accounts()) {
    if (account.name() != "root") add("project", account.name());
    for (const pb::SlurmAssociation& user : account.users()) add("user", user.name().substr(0, user.name().find(':')));
  }
  for (const auto& [kind, list] : {std::pair{"project", "accounts"}, {"user", "users"}}) {
    for (const auto& [name, mask] : masks_[kind]) {
      for (const std::string& written : {name, boost::replace_all_copy(name, "'", R"('\'')")}) {
        for (const char* before : {list, "qos", "reservations"}) {
          for (const char after : {'.', ':'})
            redaction_.replace(fmt::format("{}.{}{}", before, written, after),
                               fmt::format("{}.{}{}", before, mask, after));
        }
      }
    }
  }
}

void Masks::hide_names_in(AccountTree& accounts) {
  for (AccountTree::Member& member : accounts.members) {
    if (member.account != "root" && member.account != AccountTree::kUnnamed)
      member.account = add("project", member.account);
    if (member.user != AccountTree::kUnnamed) member.user = add("user", member.user);
    if (member.path.empty()) continue;
    std::string shown = "slurm.accounts." + member.account;
    if (!member.user.empty())
      shown += ".users." + member.user + (member.partition.empty() ? "" : ":") + member.partition;
    redaction_.replace(member.path, shown);
  }
}

void Masks::hide_names_in(ResultsFile& file) {
  const std::string settings = file.scenario().settings->capacity().SerializeAsString();
  names_queues_after_jobs_ =
      settings.find("%application") != std::string::npos || settings.find("applicationName") != std::string::npos;
  file.rename([&](Trace& trace, RunResult& result) {
    rename_jobs(trace);
    if (file.scenario().settings->has_slurm()) hide_in_paths(file.scenario().settings->slurm());
    for (std::string& note : result.notes) note = in_sentence(note);
    for (std::string& reason : result.reasons) reason = in_sentence(reason);
    for (const QueueResult& queue : result.queues) in_queue(queue.path);
  });
}

}  // namespace headroom::report
