#include "models/lsf/preemption.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/text.h"

namespace headroom::lsf {
namespace {

/// `PREEMPTIVE` or `PREEMPTABLE`, with the queues in its brackets.
struct Clause {
  bool given = false;
  std::vector<std::string> queues;

  [[nodiscard]] bool covers(const std::string& queue) const {
    return given && (queues.empty() || std::ranges::count(queues, queue) > 0);
  }
};

struct Clauses {
  Clause preemptive;
  Clause preemptable;
};

Clauses parse_clauses(const Value& value, Warnings& warnings) {
  Clauses clauses;
  for (std::string_view rest = trim(value.text); !rest.empty(); rest = trim(rest)) {
    const std::string word = lower(rest.substr(0, rest.find_first_of(" \t[")));
    if (word != "preemptive" && word != "preemptable") {
      throw InputError(value.origin, fmt::format("PREEMPTION: '{:.80}' is not PREEMPTIVE or PREEMPTABLE", rest));
    }
    Clause& clause = word == "preemptive" ? clauses.preemptive : clauses.preemptable;
    clause.given = true;
    rest = trim(rest.substr(word.size()));
    if (!rest.starts_with('[')) continue;
    const std::size_t close = rest.find(']');
    if (close == rest.npos) throw InputError(value.origin, "PREEMPTION: a bracket is not closed");
    for (const std::string& name : words_of(rest.substr(1, close - 1))) {
      clause.queues.push_back(name.substr(0, name.find('+')));
    }
    rest.remove_prefix(close + 1);
  }
  if (value.text.find('+') != std::string::npos) {
    warnings.push_back(value.origin.say("the preferences in PREEMPTION are ignored: the lowest queue gives way first"));
  }
  return clauses;
}

class Pairs {
 public:
  Pairs(const std::vector<RankedQueue>& queues, Warnings& warnings) : queues_(queues) {
    for (const RankedQueue& queue : queues) {
      clauses_.push_back(queue.preemption ? parse_clauses(*queue.preemption, warnings) : Clauses{});
    }
  }

  /// Calls `visit(high, low, line)` for each pair of unequal priority, with the line that lets one preempt the other.
  void each(auto visit) const {
    for (std::size_t high = 0; high < queues_.size(); ++high) {
      for (std::size_t low = 0; low < queues_.size(); ++low) {
        if (queues_[high].priority > queues_[low].priority) visit(high, low, declaration(high, low));
      }
    }
  }

 private:
  [[nodiscard]] const Origin* declaration(std::size_t high, std::size_t low) const {
    if (clauses_[high].preemptive.covers(queues_[low].name)) return &queues_[high].preemption->origin;
    return clauses_[low].preemptable.covers(queues_[high].name) ? &queues_[low].preemption->origin : nullptr;
  }

  const std::vector<RankedQueue>& queues_;
  std::vector<Clauses> clauses_;
};

}  // namespace

std::vector<Part> parts_in_preemption(const std::vector<RankedQueue>& queues, Warnings& warnings) {
  const Pairs pairs(queues, warnings);
  std::vector<Part> parts(queues.size());
  pairs.each([&](std::size_t high, std::size_t low, const Origin* line) {
    if (line == nullptr) return;
    if (!parts[high].preempts) parts[high].preempts = *line;
    if (!parts[low].is_preempted) parts[low].is_preempted = *line;
  });
  std::vector<bool> warned(queues.size());
  pairs.each([&](std::size_t high, std::size_t low, const Origin* line) {
    if (line != nullptr || !parts[high].preempts || !parts[low].is_preempted || warned[high]) return;
    warned[high] = true;
    warnings.push_back(parts[high].preempts->say(fmt::format(
        "queue '{}' will preempt '{}' too, unlike in LSF: here a queue that preempts takes from every lower "
        "one that any queue preempts",
        queues[high].name, queues[low].name)));
  });
  return parts;
}

}  // namespace headroom::lsf
