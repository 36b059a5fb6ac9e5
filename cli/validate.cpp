#include <iostream>

#include "cli/commands.h"
#include "cli/validate_output.h"

namespace headroom {
namespace {

class Validate final : public Command {
 public:
  Usage usage() override {
    return {"validate", "Check a configuration and show what each queue really gets",
            "headroom validate --config /etc/hadoop/conf --hosts 100x:cpu=32,memory=128GiB",
            input_flags(inputs_, {{"--csv", "", "Print a row for each queue, partition and resource", &csv_}})};
  }

  ExitStatus execute(Warnings& warnings) override {
    const capacity::Configuration configuration(load_scenario(inputs_, warnings), warnings, hadoop::Leftovers::kRefuse);
    (csv_ ? write_limits_csv : write_limits_tree)(configuration, std::cout);
    return ExitStatus::kDone;
  }

 private:
  Inputs inputs_;
  bool csv_ = false;
};

}  // namespace

std::unique_ptr<Command> validate_command() { return std::make_unique<Validate>(); }

}  // namespace headroom
