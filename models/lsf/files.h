#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/diagnostics.h"

namespace headroom::lsf {

struct Value {
  std::string text;
  Origin origin;
};

/// What lies between `Begin Queue` and `End Queue` in lsb.queues.
struct QueueSection {
  Origin origin;
  std::map<std::string, Value> values;  ///< By key, in lower case.
};

struct Group {
  std::string name;
  std::vector<std::string> members;  ///< Hosts, groups and `all`; `~name` leaves one out.
  Origin origin;
};

/// LSF's files as they are written, in their order.
struct SetUp {
  std::vector<QueueSection> queues;
  std::vector<Group> groups;
};

/// Whether it is lsb.queues, a folder that has one, or the output of `bmgroup`. A pipe is not looked into.
bool is_set_up(const std::string& path);

/// The path itself, or the lsb.queues in it if it is a folder.
std::string file_at(const std::string& path);

/// Adds what the file has. Throws InputError.
void read_file(const std::string& file, SetUp& set_up, Warnings& warnings);

/// The words between blanks.
std::vector<std::string> words_of(std::string_view text);

}  // namespace headroom::lsf
