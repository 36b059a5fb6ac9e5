import subprocess
from xml.etree import ElementTree

import pytest

SCENARIO = """
hosts: [{name: h, resources: {cpu: 8}}]
batch: {queues: [{name: prod, slots_per_user: 2}, {name: dev, slots_per_user: 2}, {name: old}]}
"""


def trace(duration="10m", jobs=20):
    """Each job has two tasks and the cluster to itself. With one slot, its delay is its duration."""
    rows = [
        f"{queue}{n},{n}h,{queue},2,{duration}\n" for queue, count in (("prod", jobs), ("dev", 3)) for n in range(count)
    ]
    return "job,submit,queue,tasks,duration\n" + "".join(rows)


def one_slot(queue):
    return ["--set", f"batch.queues.{queue}.slots_per_user=1"]


@pytest.fixture(params=["baseline.json", "run.h5"])
def check(request, headroom):
    inputs = headroom.inputs(SCENARIO, trace())
    headroom("run", *inputs)
    headroom("check", *inputs, "--baseline", "baseline.json", "--update-baseline")
    return ["check", *inputs, "--baseline", request.param]


def test_no_change_passes(headroom, check):
    assert "Passed: 0 failures, 0 warnings" in headroom(*check)


def test_a_failure_names_the_queue_the_metric_and_both_values(headroom, check):
    text = headroom(*check, *one_slot("prod"), "--junit", "j.xml", "--markdown", "m.md", status=(1,))
    words = "root.prod: delay.p95 is 10m (600 s), and 0s in the baseline"
    failures = ElementTree.parse(headroom.folder / "j.xml").findall(".//failure")
    assert words in text and words in (headroom.folder / "m.md").read_text()
    assert len(failures) == 2 and failures[1].get("message").startswith(words)  # The cluster's too.


def test_a_small_queue_only_warns_unless_it_is_named(headroom, check):
    quiet_cluster = ["--tolerance", "root:delay.p95=1h"]
    assert "but it has only 3 jobs" in headroom(*check, *one_slot("dev"), *quiet_cluster)
    headroom(*check, *one_slot("dev"), *quiet_cluster, "--tolerance", "dev:delay.p95=5%", status=(1,))


def test_tolerances(headroom, check):
    worse = [*check, *one_slot("prod"), "--tolerance", "delay.p95=11m"]
    headroom(*worse)
    headroom(*worse, "--tolerance", "prod:turnaround.mean=100%")
    headroom(*worse, "--tolerance", "prod:turnaround.mean=99%", status=(1,))


def test_half_a_minute_is_forgiven(headroom):
    for duration, status in (("30s", 0), ("31s", 1)):
        headroom("run", *headroom.inputs(SCENARIO, trace(duration)))
        headroom(
            "check", "scenario.yaml", "--trace", "jobs.csv", "--baseline", "run.h5", *one_slot("prod"), status=(status,)
        )


def test_noise_is_forgiven(headroom):
    """Jobs of 10 minutes come 10 minutes apart, so none waits, until any is moved."""
    rows = "".join(f"j{n},{600 * n},600\n" for n in range(40))
    inputs = headroom.inputs("hosts: [{name: h, resources: {cpu: 1}}]\nbatch: {}\n", "job,submit,duration\n" + rows)
    headroom("run", *inputs)
    slower = ["check", *inputs, "--baseline", "run.h5", "--set", "hosts.h.cpu_factor=0.998"]  # 37 times 1.2 s.
    assert "within the noise" in headroom(*slower, "--jitter", "30m")
    headroom(*slower, "--jitter", "1ms", status=(1,))


def test_a_job_newly_rejected_fails_and_a_vanished_queue_is_reported(headroom, check):
    text = headroom(*check, "--set", "batch.queues=[{name: prod}, {name: old}]", status=(1,))
    assert "3 jobs newly rejected" in text and "root.dev: the queue has vanished; it had 3 jobs" in text
    assert "root.old: the queue has vanished" in headroom(*check, "--set", "batch.queues=[{name: prod}, {name: dev}]")


def test_it_cannot_pass_by_checking_nothing(headroom, check):
    assert "nothing to check" in headroom.error(*check[:-2])
    assert "did you mean 'prod'" in headroom.error(*check, "--target", "prdo:delay.p95<1m")
    assert "no queue 'x'" in headroom.error(*check, "--tolerance", "x:jobs=1%")
    assert "no metric" in headroom.error(*check, "--target", "delay.p90<1m")
    assert "nothing to measure" in headroom(*check, "--target", "old:delay.p95<1m", status=(1,))
    headroom.write("jobs.csv", trace(jobs=21))
    assert "another trace" in headroom.error(*check)


def test_targets_of_the_scenario_and_a_rejected_job_in_their_scope(headroom):
    scenario = SCENARIO + 'targets: ["prod:delay.p50<1s", "dev:delay.p50<1s"]\n'
    inputs = headroom.inputs(
        scenario,
        trace().replace("job,", "cpu,job,").replace("\nprod", "\n1,prod").replace("\ndev", "\n1,dev")
        + "99,huge,0,dev,1,1\n",
    )
    results = {check["subject"]: check["result"] for check in headroom.json("check", *inputs, status=(1,))["checks"]}
    assert (results["target prod:delay.p50<1s"], results["target dev:delay.p50<1s"]) == ("pass", "fail")
    assert [target["met"] for target in headroom.json("run", *inputs)["targets"]] == [True, False]


def test_what_hadoop_refuses_fails_and_so_does_a_deadlock(headroom):
    headroom.copy_example("deadlock")
    check = ["check", "scenario.yaml", "--target", "jobs>0"]
    assert "deadlock" in headroom(*check, status=(1,))
    assert "is refused" in headroom(*check, "-D", "yarn.scheduler.capacity.root.default.capacity=90", status=(1,))


def test_compare(headroom):
    inputs = headroom.inputs(SCENARIO, trace())
    headroom("run", *inputs, "-o", "before.h5")
    headroom("run", *inputs, *one_slot("dev"), "-o", "after.h5")
    both = headroom.json("compare", "before.h5", "after.h5", "--repeat", 2)
    assert both["settings"] == [{"setting": "batch.queues.dev.slots_per_user", "before": "2", "after": "1"}]
    assert both["queues"]["root.dev"]["delay.mean"] == {
        "before": 0,
        "before_range": [0, 0],
        "after": 600,
        "after_range": [600, 600],
        "within_noise": False,
    }
    assert both["users"]["user"]["delay.mean"]["after"] == pytest.approx(3 * 600 / 23, abs=0.001)
    assert list(both["jobs"]) == ["dev0", "dev1", "dev2"]
    assert "delay by job: 3 shorter, 0 longer" in headroom("compare", "after.h5", "before.h5")


def test_a_queue_that_moves_is_held_to_its_figures(headroom):
    hosts = "hosts: [{name: h, resources: {cpu: 8}}]\n"
    headroom("run", *headroom.inputs(hosts + "plans: [{name: p, consumers: [{name: prod}, {name: dev}]}]\n", trace()))
    moved = "plans: [{name: p, consumers: [{name: x, consumers: [{name: prod, limit: {ncpus: 1}}]}, {name: dev}]}]\n"
    text = headroom("check", *headroom.inputs(hosts + moved, trace()), "--baseline", "run.h5", status=(1,))
    assert "FAIL  root.p.x.prod: delay.p95 is 10m" in text


def test_an_error_leaves_no_old_pass_behind(headroom, check):
    headroom(*check, "--junit", "j.xml")
    headroom.error(*check, "--junit", "j.xml", "--outages", "missing.csv")
    assert "missing.csv" in ElementTree.parse(headroom.folder / "j.xml").find(".//failure").text


def test_flags_that_clash_leave_no_old_pass_behind(headroom, check):
    headroom(*check, "--junit", "j.xml")
    headroom.error(*check, "--junit", "j.xml", "--baseline-config", "conf")
    assert "not both" in ElementTree.parse(headroom.folder / "j.xml").find(".//failure").text


def test_malformed_xml_is_bad_input_and_a_failure_in_junit(headroom):
    headroom.write("conf/capacity-scheduler.xml", "<configuration>\n<property>\n</configuration>\n")
    inputs = ["--config", "conf", "--hosts", "1x:cpu=8,memory=8G", "--trace", headroom.write("jobs.csv", trace())]
    assert "capacity-scheduler.xml:3" in headroom.error("check", *inputs, "--target", "jobs>0", "--junit", "j.xml")
    assert "not well-formed" in ElementTree.parse(headroom.folder / "j.xml").find(".//failure").text


def test_one_form_can_be_printed_in_place_of_the_text(headroom, check):
    printed = headroom(*check, *one_slot("prod"), "--junit", "/dev/stdout", status=(1,))
    assert len(ElementTree.fromstring(printed).findall(".//failure")) == 2
    assert "only one of" in headroom.error(*check, "--junit", "/dev/stdout", "--json")
    assert "only one of" in headroom.error(*check, "--junit", "/dev/stdout", "--markdown", "/dev/stdout")


def test_markdown_can_be_appended_to_a_file_through_standard_output(headroom, check):
    summary = headroom.folder / headroom.write("summary.md", "Earlier step\n")
    with summary.open("a") as out:
        subprocess.run(
            [headroom.program, *check, "--markdown=/dev/stdout"], cwd=headroom.folder, stdout=out, check=True
        )
    assert summary.read_text().startswith("Earlier step\n## Headroom check\n\n**Passed")


def test_a_run_with_every_job_rejected_is_no_baseline(headroom):
    inputs = headroom.inputs(SCENARIO, "job,submit,queue,duration\nj,0,nowhere,1\n")
    assert "every job is rejected" in headroom.error("check", *inputs, "--baseline", "b.json", "--update-baseline")


@pytest.mark.parametrize(("column", "value"), [("priority", 9), ("limit", "9h"), ("kind", "gang"), ("deadline", "1d")])
def test_any_change_to_the_jobs_makes_another_trace(headroom, column, value):
    headroom("run", *headroom.inputs(SCENARIO, "job,submit,queue,duration\nj,0,dev,1\n"))
    inputs = headroom.inputs(SCENARIO, f"job,submit,queue,duration,{column}\nj,0,dev,1,{value}\n")
    assert "another trace" in headroom.error("check", *inputs, "--baseline", "run.h5")


@pytest.mark.parametrize("lost_as", ["rejected", "stuck"])
def test_a_queue_that_loses_jobs_is_worse_though_the_rest_are_faster(headroom, lost_as):
    """A wide job delays the two behind it by an hour. When it can never start, they have no delay."""
    jobs = "job,submit,kind,tasks,duration,limit\nwide,0,gang,4,1h,2h\na,1,gang,1,1m,5m\nb,1,gang,1,1m,5m\n"
    if lost_as == "rejected":
        inputs = headroom.inputs("hosts: [{name: h, count: 2, resources: {cpu: 2}}]\nbatch: {}\n", jobs)
        change = ["--set", "hosts.h.count=1"]
    else:
        conf = "NodeName=n1 CPUs=4\nPartitionName=main Nodes=n1 Default=YES\n"
        inputs = ["--config", headroom.write("slurm.conf", conf), "--trace", headroom.write("jobs.csv", jobs)]
        change = ["--set", "slurm.partitions.main.MaxTime=1:00:00"]
    headroom("run", *inputs, "-o", "before.h5")
    headroom("run", *inputs, *change, "-o", "after.h5", status=(0, 3))
    words = "root: 1 job stuck or rejected, and 0 in the baseline"

    text = headroom("compare", "before.h5", "after.h5")
    assert text.startswith(f"More jobs never finish, which makes 2 queues worse:\n  {words}\n")
    assert "0 better, 2 worse" in text
    assert [queue["fails_check"] for queue in headroom.json("compare", "before.h5", "after.h5")["worse"]] == [True] * 2
    assert "never finish" not in headroom("compare", "after.h5", "after.h5")

    text = headroom("check", *inputs, *change, "--baseline", "before.h5", status=(1,))
    assert f"FAIL  {words}" in text and "ok    root" not in text


def test_mean_delays_are_not_called_equal_where_a_job_never_finishes(headroom):
    jobs = headroom.write("jobs.csv", "job,submit,duration,cpu\na,0,60,4\nb,0,60,4\nlarge,0,60,8\n")
    for hosts in (1, 2):
        headroom.call(
            "run", "--policy=easy", f"--hosts={hosts}x:cpu=4", "--trace", jobs, "-o", f"{hosts}.h5", status=(0, 3)
        )
    assert "it cannot be compared where a job did not finish" in headroom("compare", "1.h5", "2.h5")
