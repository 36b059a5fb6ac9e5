#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/readers/csv_row.h"

namespace headroom {

/// The columns of an export by Slurm's `sacct`, and the cells of one line.
class SacctRow {
 public:
  /// The columns that are read.
  enum Column : std::uint8_t {
    kJobId,
    kJobIdRaw,
    kJobName,
    kUser,
    kUid,
    kAccount,
    kPartition,
    kCluster,
    kState,
    kSubmit,
    kEligible,
    kStart,
    kEnd,
    kElapsed,
    kElapsedRaw,
    kSuspended,
    kTimelimit,
    kTimelimitRaw,
    kTotalCpu,
    kNcpus,
    kAllocCpus,
    kReqCpus,
    kNnodes,
    kAllocNodes,
    kNodeList,
    kReqMem,
    kAllocTres,
    kReqTres,
    kAllocGres,
    kReqGres,
    kColumns
  };

  /// Nothing unless the line is a header of sacct's.
  static std::optional<SacctRow> from_header(std::string_view line);
  /// Nothing unless the line is a record in one of the known orders that have no header.
  static std::optional<SacctRow> from_record(std::string_view line);

  /// False for an empty line or the header again. Throws InputError if the cells do not match the columns.
  bool parse(std::string_view line);

  [[nodiscard]] bool has(Column column) const { return positions_[column] >= 0; }
  [[nodiscard]] bool has_cpus() const { return has(kNcpus) || has(kAllocCpus) || has(kReqCpus) || has(kAllocTres); }
  /// Empty if there is no such column.
  std::string_view operator[](Column column) const { return has(column) ? cells_[positions_[column]] : ""; }
  /// The columns that are not read, though they seem to give a job's queue or size.
  [[nodiscard]] const std::vector<std::string>& missed_columns() const { return missed_; }
  /// Whether it was printed for reading, in padded columns that cut values short.
  [[nodiscard]] bool is_padded() const { return separator_ == ' '; }

 private:
  SacctRow(std::string_view header, char separator);

  void split_cells(std::string_view line);
  [[nodiscard]] bool fits(std::size_t first, std::size_t last, std::size_t shift) const;
  [[nodiscard]] std::size_t shift_after(std::size_t text, std::size_t least) const;
  void rejoin_texts();

  char separator_;
  bool last_is_optional_ = false;
  std::array<int, kColumns> positions_{};
  std::vector<char> shapes_;  ///< By position.
  std::vector<std::string> missed_;
  std::vector<std::string_view> cells_;
  CsvRow quoted_;
};

}  // namespace headroom
