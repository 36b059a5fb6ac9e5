#include "analysis/output/csv_writer.h"

#include <doctest/doctest.h>

#include <cmath>
#include <sstream>

namespace headroom {
namespace {

std::string written(const auto& cells) {
  std::ostringstream out;
  CsvWriter csv(out);
  cells(csv);
  csv.end_row();
  csv.flush();
  return out.str();
}

TEST_CASE("text stays text in CSV") {
  CHECK(written([](CsvWriter& csv) { csv.text("a").text("").text("b,c").text("say \"x\"").text("1\n2"); }) ==
        "a,,\"b,c\",\"say \"\"x\"\"\",\"1\n2\"\n");
  CHECK(written([](CsvWriter& csv) { csv.text("=1+1").text("@a").text("-b").text("+c,d").text("a=b"); }) ==
        "'=1+1,'@a,'-b,\"'+c,d\",a=b\n");
  const std::string quotes(200'000, '"');
  CHECK(written([&](CsvWriter& csv) { csv.text(quotes); }).size() == 400'003);
}

TEST_CASE("numbers in CSV") {
  const ResourceTypes types = memory_and_cpu();
  CHECK(written([](CsvWriter& csv) { csv.seconds(0).seconds(61'005).seconds(kNever).seconds(-250); }) ==
        "0.000,61.005,,-0.250\n");
  CHECK(
      written([&](CsvWriter& csv) {
        csv.amount(1500, types[kMemory]).amount(1500, types[kCpu]).amount(20'000, types[kCpu]).amount(-1, types[kCpu]);
      }) == "1500,1.5,20,-0.001\n");
  CHECK(written([](CsvWriter& csv) { csv.number(0.1F).number(100000.0).number(0.0).number(std::nan("")); }) ==
        "0.1,100000,0,\n");
  CHECK(written([](CsvWriter& csv) { csv.rounded(0.123456).rounded(3).rounded(0x1p63); }) ==
        "0.1235,3,9.223372036854776e+18\n");
}

}  // namespace
}  // namespace headroom
