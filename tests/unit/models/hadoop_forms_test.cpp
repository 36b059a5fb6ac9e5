#include "models/hadoop/files.h"
#include "unit/models/input_fixture.h"

namespace headroom::hadoop {
namespace {

struct Forms : InputFixture {
  /// `KIND:LINE NAME=VALUE;` for each property.
  [[nodiscard]] std::string read(std::string_view text) const {
    std::string all;
    for (const File& file : read_files(write("conf", text))) {
      for (const Property& property : file.properties) {
        all += std::to_string(static_cast<int>(property.source)) + ":" + std::to_string(property.origin.line) + " " +
               property.name + "=" + property.value + (property.final ? " final;" : ";");
      }
    }
    return all;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Forms, "Ambari's text keeps the spaces that an ACL needs") {
  CHECK(read("\xEF\xBB\xBF# note\r\nyarn.a= ops \r\n\r\nyarn.b = [x=1]\ryarn.c= ") ==
        "2:2 yarn.a= ops;2:4 yarn.b=[x=1];2:5 yarn.c= ;");
  CHECK_REFUSED(read("yarn.a=1\nyarn.b 2\n"), "conf:2: expected KEY=VALUE");
  CHECK_REFUSED(read("\n"), "holds no properties");
}

TEST_CASE_FIXTURE(Forms, "Ambari's JSON names the file that each part stands for") {
  CHECK(read(R"({"items": [{"type": "capacity-scheduler", "properties": {
                 "yarn.a": "1"}, "properties_attributes": {"final": {"yarn.a": "true"}}},
                 {"type": "hive-site", "properties": {"yarn.b": "2"}}]})") == "3:2 yarn.a=1 final;");
  CHECK(read(R"({"configurations": [{"yarn-site": {"properties": {"a": 1}}}]})") == "2:1 a=1;");
  CHECK_REFUSED(
      read(R"({"items": [{"type": "yarn-site", "properties": {}}, {"type": "yarn-site", "properties": {}}]})"),
      "second version of yarn-site");
}

TEST_CASE_FIXTURE(Forms, "the reply of /scheduler-conf is read in both its forms") {
  const std::string name = "yarn.scheduler.capacity.root.queues";
  CHECK(read(R"({"property": [{"name": ")" + name + R"(", "value": "a"}]})") == "3:1 " + name + "=a;");
  CHECK(read("<configuration><property><name>" + name + "</name><value>a</value></property></configuration>") ==
        "3:1 " + name + "=a;");
}

TEST_CASE_FIXTURE(Forms, "EMR's classifications lie over its default queue") {
  CHECK(read(R"([{"Classification": "yarn-site", "Properties": {"a": true}},
                 {"Classification": "capacity-scheduler", "Properties": {"b": "2"}}])") ==
        "2:1 a=true;3:2 b=2;3:0 yarn.scheduler.capacity.root.queues=default;"
        "3:0 yarn.scheduler.capacity.root.default.capacity=100;");
}

TEST_CASE_FIXTURE(Forms, "what is no configuration of this scheduler is refused") {
  CHECK_REFUSED(read("{\"yarn.a\": \"1\",\n\"yarn.b\": \"2\"\n\"yarn.c\": \"3\"}"),
                "conf:2: this is not well-formed JSON");
  CHECK_REFUSED(read(R"({"yarn.a": "1"} {"yarn.a": "2"})"), "not well-formed JSON");
  CHECK_REFUSED(read(R"({"yarn.a": 1O})"), "not well-formed JSON");
  CHECK_REFUSED(read(R"({"apps": []})"), "holds no capacity-scheduler");
  CHECK_REFUSED(read("<allocations/>"), "Fair Scheduler");
}

}  // namespace headroom::hadoop
