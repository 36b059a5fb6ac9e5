#include "models/hadoop/key_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/hadoop/key_lookup.h"
#include "models/hadoop/keys.h"

namespace headroom::hadoop {
namespace {

constexpr std::string_view kMonitors = "yarn.resourcemanager.scheduler.monitor.enable";

bool is_typed(const Property& property) { return property.source == Source::kScenario; }

/// An empty value that is typed takes a key out of the files, whatever that key is.
bool unsets_a_key(const Property& typed, const std::vector<Property>& written) {
  return typed.value.empty() &&
         std::ranges::any_of(written, [&](const Property& any) { return !is_typed(any) && any.name == typed.name; });
}

bool is_variable(const Property& property, const std::vector<Property>& written) {
  const std::string use = "${" + property.name;
  return std::ranges::any_of(written, [&](const Property& any) { return any.value.find(use) != std::string::npos; });
}

/// Empty if it can have one.
std::string why_no_effect(const Meaning& meaning) {
  if (meaning.effect == Effect::kHostsDecide) return "the hosts decide this here; give their size with --hosts";
  if (meaning.effect == Effect::kNone) return "Hadoop knows this key, but it changes nothing in a simulation";
  return meaning.why;
}

void check_typed(const Property& typed, const Meaning& meaning, const std::vector<Property>& written,
                 const Section& keys) {
  if (const std::string why = why_no_effect(meaning); !why.empty()) {
    if (unsets_a_key(typed, written) || is_variable(typed, written)) return;
    keys.findings().refuse(typed.origin.say(fmt::format("{} can have no effect: {}", typed.name, why)));
  } else if (meaning.effect == Effect::kWithMonitors && !keys.flag(kMonitors, false)) {
    keys.findings().warn(typed.say(fmt::format("this has no effect until {} is true", kMonitors)));
  }
}

void warn_of_repeats(const std::vector<Property>& written, const Section& keys) {
  std::map<std::pair<Source, std::string_view>, const Property*> counting;
  for (const Property& property : written) {
    if (is_typed(property) || property.value.empty() || scope_of(property.name) == Scope::kUnrelated) continue;
    const auto [entry, is_first] = counting.try_emplace({property.source, property.name}, &property);
    const Property* loser = &property;
    if (is_first) continue;
    if (!entry->second->final) std::swap(loser, entry->second);
    if (loser->origin.file != entry->second->origin.file) continue;  // One file may be meant to change another.
    keys.findings().warn(loser->say(fmt::format("this key is repeated, and '{}' on line {} counts",
                                                entry->second->value, entry->second->origin.line)));
  }
}

/// For a key that is misspelt, and would still be in the wrong file if it were put right.
std::string_view where_it_belongs(const Property& slip, std::string_view meant) {
  const Scope scope = scope_of(meant);
  const bool misplaced = slip.source == Source::kCapacityScheduler && (scope == Scope::kSite || scope == Scope::kSizes);
  return misplaced ? " That belongs in yarn-site.xml." : "";
}

}  // namespace

void check_keys(const std::vector<Property>& written, const Section& keys) {
  const KeyLookup lookup(keys.properties());
  for (const Property& property : written) {
    if (is_typed(property)) check_typed(property, lookup.meaning_of(property.name), written, keys);
  }
  for (const Property* property : keys.all()) {
    if (is_typed(*property) || property->origin.line == 0) continue;
    const Meaning meaning = lookup.meaning_of(property->name);
    if (meaning.effect || is_variable(*property, written)) continue;
    keys.findings().warn(property->say("Hadoop ignores this: " + meaning.why));
  }
  warn_of_repeats(written, keys);
}

void warn_of_misplaced(const Section& keys) {
  for (const Property* property : keys.properties().misplaced()) {
    const std::string& name = property->name;
    const std::string meant = effect_of(Level::kCluster, name) ? "" : nearest_key(Level::kCluster, name);
    keys.findings().warn(property->say(
        meant.empty()
            ? "Hadoop does not take this from capacity-scheduler.xml; move it to yarn-site.xml"
            : fmt::format("Hadoop ignores this; did you mean '{}'?{}", meant, where_it_belongs(*property, meant))));
  }
}

void warn_of_near_misses(const std::vector<Property>& written, Warnings& warnings) {
  const KeyLookup lookup{Properties()};
  for (const Property& property : written) {
    const std::string& name = property.name;
    if (is_typed(property) || scope_of(name) != Scope::kUnrelated || effect_of(Level::kCluster, name)) continue;
    const std::string meant = lookup.full_name_for(name);
    if (meant.empty() || is_variable(property, written)) continue;
    // Not the value: a key that is unrelated after all may hold a password.
    warnings.push_back(property.origin.say(
        fmt::format("Hadoop ignores {}; did you mean '{}'?{}", name, meant, where_it_belongs(property, meant))));
  }
}

}  // namespace headroom::hadoop
