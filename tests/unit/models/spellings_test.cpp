#include "unit/models/input_fixture.h"

namespace headroom {
namespace {

TEST_CASE_FIXTURE(InputFixture, "obvious spellings of a trace's columns are read, with their units") {
  for (const char* csv : {"Job ID,submit,Queue Name,containers,Duration (min),vcores,Memory (GB)\na,0,q,3,2,4,1.5\n",
                          "job,submit_time,queue,num_tasks,duration_ms,cores,memory_mb\na,0,q,3,120000,4,1536\n",
                          "job,submit,queue,tasks,runtime [h],CPUs,memGB\na,0,q,3,2m,4,1536M\n"}) {
    CAPTURE(std::string(csv));
    const Trace trace = trace_of(csv);
    CHECK(trace.names[trace.jobs.at(0).queue] == "q");
    CHECK(trace.stages.at(0).tasks == 3);
    CHECK(trace.stages[0].duration == 2 * kMinute);
    CHECK(trace.stages[0].size == Resources{1536, 4000});
    CHECK(warnings.empty());
  }
}

TEST_CASE_FIXTURE(InputFixture, "obvious spellings of a host's resources are read") {
  for (const std::string& hosts :
       {write("hosts.csv", "host,vcores,Memory GB\na,8,32\n"), std::string("1x:cores=8,mem=32G")}) {
    inputs.hosts = {hosts};
    CHECK(load().cluster.hosts.at(0).size == Resources{32'768, 8000});
  }
}

TEST_CASE_FIXTURE(InputFixture, "a near miss of something absent is refused") {
  CHECK_REFUSED(trace_of("job,submit,duration,task\na,0,1,5\n"), "did you mean 'tasks'?");
  CHECK_REFUSED(trace_of("job,submit,duration,qeuue\na,0,1,x\n"), "did you mean 'queue'?");
  CHECK_REFUSED(trace_of("job,submit,duration,Requested Mem\na,0,1,5\n"), "did you mean 'memory'?");
  CHECK(trace_of("job,submit,duration,tasks,task,state,vgpu\na,0,1,2,5,done,1\n").stages.at(0).tasks == 2);
  inputs.outages = write("outages.csv", "host,down,up_at\nhost-1,1,2\n");
  CHECK_REFUSED(load(), "did you mean 'up'?");
  inputs.hosts = {write("hosts.csv", "host,cpu,memroy\na,1,5\n")};
  CHECK_REFUSED(load(), "did you mean 'memory'?");
  inputs.hosts = {"1x:cpu=1,memroy=32G"};
  CHECK_REFUSED(load(), "did you mean 'memory'?");
}

TEST_CASE_FIXTURE(InputFixture, "times that may mean something else are refused with the cause") {
  CHECK_REFUSED(trace_of("job,submit,duration\na,20240301,1\nb,20240302,1\n"), ":2: every time in this file");
  CHECK_REFUSED(trace_of("job,submit,duration\na,20240301093000,1\n"), "looks like a date");
  CHECK(trace_of("job,submit,duration\na,20240301,1\nb,20240399,1\n").jobs.at(0).submit == 20'240'301 * kSecond);
  CHECK(trace_of("job,submit,duration\na,20240301s,1\n").jobs.at(0).submit == 20'240'301 * kSecond);
  CHECK_REFUSED(trace_of("job,submit,duration\na,09:00,1\n"), "'09:00' is not a time");
}

TEST_CASE_FIXTURE(InputFixture, "a spreadsheet's day numbers are not taken for seconds") {
  CHECK_REFUSED(trace_of("job,submit,duration\na,45352.4166666667,1\nb,45353.5,1\n"), "a spreadsheet's date");
  CHECK(trace_of("job,submit,duration\na,45352.417,1\n").jobs.at(0).submit == 45'352'417);
}

TEST_CASE_FIXTURE(InputFixture, "among semicolons, three digits after a mark need another number to explain them") {
  for (const std::string time : {"7,200", "7.200"}) {
    inputs.outages = write("outages.csv", "host;down\nhost-1;" + time + "\n");
    CHECK_REFUSED(load(), "may have decimals or a thousands separator");
  }
  inputs.outages = write("outages.csv", "host;down;up\nhost-1;7,200;9,5\n");
  CHECK(load().cluster.changes.at(0).time == 7200);
}

TEST_CASE_FIXTURE(InputFixture, "only a last row that alone is short looks truncated") {
  CHECK_REFUSED(trace_of("job,submit,duration,cpu\na,0,1,2\nb,0,1\n\n"), ":3: the file ends after 3 of");
  CHECK(trace_of("job,submit,duration,cpu\na,0,1,2\nb,0,1\nc,0,1\n").jobs.size() == 3);
}

TEST_CASE("a zone's abbreviation is read in that zone") {
  const TimeZone berlin("Europe/Berlin");
  CHECK(parse_date("Fri Mar 1 09:30:00 CET 2024", berlin) == 1'709'281'800 * kSecond);
  CHECK(parse_date("2024-10-27 02:30 CEST", berlin) == parse_date("2024-10-27 00:30Z", berlin));
  CHECK(parse_date("2024-10-27 02:30 CET", berlin) == parse_date("2024-10-27 01:30Z", berlin));
  CHECK_REFUSED(parse_date("2024-03-01 09:30 EST", berlin), "Europe/Berlin has CET");
  CHECK_REFUSED(parse_date("2024-03-01 09:30 CET", TimeZone()), "--timezone");
}

}  // namespace
}  // namespace headroom
