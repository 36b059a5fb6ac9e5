#pragma once

#include <string>
#include <string_view>

#include "models/readers/cluster_builder.h"
#include "models/readers/trace_context.h"

namespace headroom {

/// A file and its format, which is empty if the content is to tell.
struct FileInFormat {
  std::string file;
  std::string format;
};

/// Takes `FORMAT:FILE` apart. Anything else is a file's name, colon or not.
FileInFormat split_format(const std::string& text);

// Each throws InputError; `origin` is where the file was named.
void read_trace_file(const FileInFormat& file, const Origin& origin, bool by_rules, TraceContext& context);
void read_hosts_file(const FileInFormat& file, const Origin& origin, ClusterBuilder& builder, Warnings& warnings);

}  // namespace headroom
