#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "models/settings/load.h"

namespace headroom {

/// Input files in a folder of their own, and the flags that name them.
struct InputFixture {
  std::string folder = (std::filesystem::temp_directory_path() / "headroom-XXXXXX").string();
  Inputs inputs{.hosts = {"2x:cpu=8,memory=16G"}};
  Warnings warnings;

  InputFixture() { REQUIRE(mkdtemp(folder.data()) != nullptr); }
  InputFixture(const InputFixture&) = delete;
  ~InputFixture() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  [[nodiscard]] std::string write(const std::string& name, std::string_view text) const {
    std::string path = folder + "/" + name;
    std::ofstream(path, std::ios::binary) << text;
    return path;
  }

  Scenario load() { return load_scenario(inputs, warnings); }

  Trace trace_of(std::string_view csv) {
    inputs.traces = {write("jobs.csv", csv)};
    return *load().trace;
  }
};

inline Job job_of(const Trace& trace, std::string_view id) {
  const auto job = std::ranges::find(trace.jobs, id, [&](const Job& each) { return trace.id_of(each); });
  REQUIRE(job != trace.jobs.end());
  return *job;
}

}  // namespace headroom

#define CHECK_REFUSED(expression, message) \
  CHECK_THROWS_WITH_AS(static_cast<void>(expression), doctest::Contains(message), headroom::InputError)
