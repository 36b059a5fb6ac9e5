#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/readers/csv_row.h"
#include "models/readers/decimal_marks.h"
#include "models/readers/line_reader.h"
#include "models/readers/trace_clock.h"
#include "models/resources.h"

namespace headroom {

/// Streams the rows of a CSV file as people save it: any usual separator, letter case and decimal mark, with titles
/// above the header and empty rows anywhere. Every error is an InputError that names the line and the column.
class Table {
 public:
  /// A position in a row. A column that the file lacks has one too, and is always empty.
  using Column = std::size_t;

  /// The header is the first line that has all of the required columns.
  Table(LineReader& lines, const std::vector<std::string>& required);

  /// By its name in lower case with underscores. Ask for every column before calling `other_columns`.
  Column column(std::string_view name);
  /// The named columns that were not asked for.
  [[nodiscard]] std::vector<Column> other_columns() const;
  /// The names that were asked for in vain.
  [[nodiscard]] const std::vector<std::string>& missing_names() const { return missing_; }
  /// In lower case.
  [[nodiscard]] const std::string& name(Column column) const { return names_[column]; }

  /// Moves to the next row; false at the end of the file.
  bool next();
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] Origin origin() const { return {lines_.path(), line_}; }
  [[noreturn]] void refuse(Column column, std::string_view why) const;

  // An empty cell has no value.
  [[nodiscard]] std::string_view text(Column column) const { return row_[column]; }
  [[nodiscard]] std::string_view required_text(Column column) const;
  std::optional<std::int32_t> integer(Column column, std::int64_t least, std::int64_t most);
  std::optional<double> number(Column column);
  std::optional<bool> boolean(Column column);
  std::optional<std::int64_t> amount(Column column, const ResourceType& type);
  std::optional<Time> duration(Column column) { return duration(column, text(column)); }
  /// Of one of several in the cell.
  std::optional<Time> duration(Column column, std::string_view piece);
  /// kNever if the cell is empty.
  Time time(Column column, TraceClock& clock);

 private:
  void find_header(const std::vector<std::string>& required);
  void take_header();
  bool read_record();
  [[nodiscard]] bool is_data() const;
  void check_width() const;
  void learn_date_order(Column column);
  template <typename Parse>
  auto parse_cell(Column column, std::string_view cell, Parse parse) const -> std::optional<decltype(parse(cell))>;

  LineReader& lines_;
  char separator_ = ',';
  std::vector<std::string> names_;
  std::vector<bool> asked_;
  std::vector<std::string> missing_;
  std::vector<Column> unnamed_;
  CsvRow row_;
  std::string joined_lines_;
  int line_ = 0;
  DecimalMarks marks_;
  DateOrder date_order_ = DateOrder::kUnknown;
  bool looked_ahead_ = false;
};

}  // namespace headroom
