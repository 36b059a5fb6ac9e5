"""Studies whose hosts, queues and traces are in files of their own."""

import subprocess

import pytest

# 4 tasks of an hour, each with a GPU. On 4 cores they wait for nothing else.
TRACE = "job,submit,queue,tasks,duration,cpu,gpu\nj,0,default,4,1h,1,1\n"
HOSTS_AXIS = ["--vary", "hosts.0.file=plain.csv,gpus.csv"]


def config(**properties):
    prefix = "yarn.scheduler.capacity.root."
    lines = (
        f"<property><name>{prefix}{key}</name><value>{text}</value></property>" for key, text in properties.items()
    )
    return f"<configuration>{''.join(lines)}</configuration>"


def one_queue(name="default", factor=1):
    return config(**{"queues": name, f"{name}.capacity": 100, f"{name}.user-limit-factor": factor})


@pytest.fixture
def inputs(headroom):
    headroom.write("plain.csv", "host,cpu,memory\nh,4,4GiB\n")
    headroom.write("gpus.csv", "host,cpu,memory,gpu\nh,4,4GiB,1\n")
    headroom.write("conf/capacity-scheduler.xml", one_queue())
    return ["--hosts", "plain.csv", "--trace", headroom.write("jobs.csv", TRACE)]


def test_a_resource_of_some_points_has_a_column_and_the_others_say_that_they_lack_it(headroom, inputs):
    plain, gpus = headroom.rows("sweep", *inputs, "--policy", "fcfs", *HOSTS_AXIS)
    assert (plain["utilization.gpu"], float(gpus["utilization.gpu"])) == ("", 1)
    assert (float(plain["makespan"]), float(gpus["makespan"])) == (3600, 4 * 3600)
    assert "no host declares gpu" in plain["reason"] and gpus["reason"] == ""


def test_a_queue_of_some_points_can_be_a_column(headroom, inputs):
    headroom.write("other/capacity-scheduler.xml", one_queue("dev"))
    words = ["sweep", *inputs, "--config", "conf", "--vary", "capacity.config=conf,other", "--metric"]
    assert [row["dev:jobs"] for row in headroom.rows(*words, "dev:jobs")] == ["", "0"]
    assert "no queue 'prod'" in headroom.error(*words, "prod:jobs")


def test_the_hosts_and_their_number_are_two_columns(headroom, inputs):
    rows = headroom.rows("sweep", *inputs, "--policy", "fcfs", "--vary", "hosts=plain.csv,gpus.csv")
    assert [(row["varied.hosts"], row["hosts"]) for row in rows] == [("plain.csv", "1"), ("gpus.csv", "1")]


@pytest.mark.parametrize(
    "flag, axis",
    [
        (["-D", "yarn.scheduler.minimum-allocation-mb=2048"], "capacity.properties={a: 1},{a: 2}"),
        (["--set", "traces.0.load=2"], "traces=jobs.csv,./jobs.csv"),
    ],
)
def test_a_whole_list_may_not_drop_a_flag(headroom, inputs, flag, axis):
    assert f"would drop what {flag[0]} sets" in headroom.error("sweep", *inputs, *flag, "--vary", axis)


def test_shards_differ_if_a_file_that_a_varied_one_includes_does(headroom, inputs):
    headroom.write("ci/capacity-scheduler.xml", '<configuration><xi:include href="../part.xml"/></configuration>')
    sweep = ["sweep", *inputs, "--config", "conf", "--vary", "capacity.config=conf,ci"]
    for shard in (1, 2):
        headroom.write("part.xml", one_queue(factor=shard))
        headroom(*sweep, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    assert "not of the same sweep" in headroom.error("merge", "1.h5", "2.h5")


def piped(headroom, text, *words):
    return subprocess.run([headroom.program, *words], cwd=headroom.folder, input=text, capture_output=True, text=True)


def test_a_piped_trace_is_not_read_twice(headroom, inputs):
    done = piped(headroom, TRACE, "sweep", *inputs[:2], "--trace", "/dev/stdin", "--policy", "fcfs", *HOSTS_AXIS)
    plain, gpus = done.stdout.splitlines()[1:]
    assert ",ok," in plain and "a pipe can be read only once" in gpus


def test_a_configuration_may_come_through_a_pipe(headroom):
    done = piped(headroom, one_queue("dev"), "validate", "--config", "/dev/stdin")
    assert done.returncode == 0 and "dev" in done.stdout


def test_hosts_that_a_log_describes_can_grow(headroom):
    jobs = "".join(f"{job} 0 0 3600 1 -1 -1 1 3600 -1 1 1 1 1 1 1 -1 -1\n" for job in (1, 2, 3))
    log = headroom.write("log.swf", "; Version: 2.2\n; MaxNodes: 2\n; MaxProcs: 2\n" + jobs)
    size = ["size", "--trace", log, "--target", "wait.max<1m"]
    assert headroom.json(*size)["count"] == 3
    assert "no number of hosts up to --max is enough" in headroom(*size, "--max", 2, status=(1,))


def test_a_baseline_config_is_not_overridden_by_a_set(headroom, inputs):
    headroom.write("tight/capacity-scheduler.xml", one_queue(factor=0.1))
    words = ["--set", "capacity.config=tight", "--baseline-config", "conf", "--tolerance", "makespan=5%"]
    assert "makespan" in headroom("check", *inputs, *words, status=(1,))
