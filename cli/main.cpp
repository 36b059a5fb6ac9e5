#include <malloc.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <system_error>

#include "cli/commands/commands.h"
#include "cli/support/message.h"
#include "cli/support/parse.h"

namespace headroom {
namespace {

/// In the order of the help.
Commands all_commands() {
  Commands commands;
  for (const auto make : {run_command, validate_command, export_command, show_command, explain_command, report_command,
                          compare_command, check_command, sweep_command, merge_command, size_command, tune_command,
                          migrate_command, convert_command, generate_command})
    commands.push_back(make());
  return commands;
}

ExitStatus execute(std::span<char*> words, Warnings& warnings) {
  const Commands commands = all_commands();
  Command* command = parse_command_line(commands, words);
  const ExitStatus status = command != nullptr ? command->execute(warnings) : ExitStatus::kDone;
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  return status;
}

/// Giving pages back and faulting them in again would be a tenth of a short run. Huge pages would cost more: a virtual
/// machine hands those that lie free to its host, and takes milliseconds to get each one back.
void keep_freed_memory() {
  constexpr int kLargestOnHeap = 10 << 20;  // Only a long run has larger blocks, and it needs the memory more.
  constexpr int kMostKeptFree = 128 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestOnHeap);
  mallopt(M_TRIM_THRESHOLD, kMostKeptFree);
}

const char* words_for(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr) return error.what();
  return "there is not enough memory for this input; allow more, or give a part of it";
}

}  // namespace
}  // namespace headroom

int main(int count, char** words) {
  std::signal(SIGPIPE, SIG_DFL);  // A closed pipe ends us quietly, even under a parent that ignores it.
  std::signal(SIGXFSZ, SIG_IGN);  // A file past its size limit is a failed write like any other.
  headroom::keep_freed_memory();
  headroom::Warnings warnings;
  try {
    const headroom::ExitStatus status = headroom::execute({words, words + count}, warnings);
    headroom::print_warnings(warnings);
    return static_cast<int>(status);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    headroom::print_warnings(warnings);
    headroom::print_message(std::string("error: ") + headroom::words_for(error));
    // After a failed write, HDF5 crashes in its exit handler.
    std::_Exit(static_cast<int>(headroom::ExitStatus::kBadInput));
  }
}
