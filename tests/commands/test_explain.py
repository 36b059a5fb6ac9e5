import shlex

import pytest

STAGES = "job,submit,user,queue,stage,kind,tasks,duration,memory\n"
PREEMPTION = "yarn.resourcemanager.scheduler.monitor.enable"
ONE_HOST = "hosts: [{name: h, resources: {cpu: 4, memory: 8GiB}}]\n"


def hosts(count, gib):
    return f"hosts: [{{name: h, count: {count}, resources: {{cpu: 64, memory: {gib}GiB}}}}]\n"


def seconds_by_cause(story):
    assert sum(cause["seconds"] for cause in story["causes"]) == pytest.approx(story["delay"])
    return {cause["cause"]: cause["seconds"] for cause in story["causes"]}


def test_the_eleventh_master_is_held_by_the_master_limit(headroom):
    scenario = hosts(10, 40) + "capacity: {queues: [{name: q, capacity: 100}]}\n"
    jobs = "".join(f"j{n},0,u,q,am,master,,,1GiB\nj{n},0,u,q,work,tasks,1,1h,1GiB\n" for n in range(1, 12))
    headroom.run(scenario, STAGES + jobs, "-D", "yarn.scheduler.minimum-allocation-mb=4096")
    story = headroom.json("explain", "run.h5", "j11")
    assert seconds_by_cause(story)["master_limit"] == pytest.approx(3600, abs=3)
    cause = story["causes"][0]
    assert (
        cause["figures"]
        == "queue root.q is at its ApplicationMaster limit: 40 GiB in use + 4 GiB asked (1 GiB, rounded up) > 40 GiB"
    )
    assert "maximum-am-resource-percent = 0.1 (default)" in cause["setting"]
    assert "minimum-allocation-mb = 4096 (-D)" in cause["setting"]
    assert "Try: -D yarn.scheduler.capacity.root.q.maximum-am-resource-percent=0.2" in headroom(
        "explain", "run.h5", "j11"
    )


def test_one_user_beside_an_idle_queue_is_held_by_the_user_limit_factor(headroom):
    scenario = hosts(10, 10) + "capacity: {queues: [{name: big, capacity: 90}, {name: small, capacity: 10}]}\n"
    headroom.run(scenario, STAGES + "j,0,u,big,work,tasks,100,1h,1GiB\n")
    story = headroom.json("explain", "run.h5", "j")
    assert seconds_by_cause(story)["user_limit"] == pytest.approx(3600, abs=11)
    assert "user-limit-factor = 1 (default)" in story["causes"][0]["setting"]
    assert not any("maximum-capacity" in cause["setting"] for cause in story["causes"])


def test_a_full_cluster_is_not_taken_for_slow_heartbeats(headroom):
    scenario = hosts(50, 10) + "capacity: {queues: [{name: q, capacity: 100}]}\n"
    durations = " ".join(str(60 + task % 61) for task in range(3000))
    headroom.run(scenario, STAGES + f"first,0,u,q,work,tasks,3000,{durations},1GiB\nlast,1,u,q,work,tasks,1,9,1GiB\n")
    causes = seconds_by_cause(headroom.json("explain", "run.h5", "last"))
    assert causes["heartbeat"] < 15  # Filling 500 places takes 10 s.
    assert causes["hosts_full"] > 400  # 2,500 more tasks of 90 s go first, 500 at a time.


def three_queues(*, b=""):
    return hosts(10, 10) + (
        "capacity: {queues: [{name: a, capacity: 30, user_limit_factor: 9},"
        f" {{name: b, capacity: 30, user_limit_factor: 9{b}}}, {{name: c, capacity: 40}}]}}\n"
    )


def test_nothing_is_preempted_for_a_queue_that_has_its_guarantee(headroom):
    jobs = "holder,0,v,b,work,tasks,70,2h,1GiB\nwanting,60,u,a,work,tasks,60,1h,1GiB\n"
    headroom.run(three_queues(), STAGES + jobs, "-D", f"{PREEMPTION}=true")
    assert headroom.rows("export", "run.h5", "preemptions") == []
    reason = headroom.json("explain", "run.h5", "wanting")["why_not_preempted"][0]
    assert reason["figures"].startswith("root.a has its guarantee, with 30 GiB in use of 30 GiB")
    assert "root.a.capacity = 30 (scenario.yaml:2)" in reason["setting"]


@pytest.mark.parametrize(
    ("b", "flags", "setting"),
    [
        ("", [], f"{PREEMPTION} = false (default)"),
        (", disable_preemption: true", ["-D", f"{PREEMPTION}=true"], "root.b.disable_preemption = true"),
        ("", ["-D", f"{PREEMPTION}=true", "-D", "@.observe_only=true"], "observe_only = true"),
        ("", ["-D", f"{PREEMPTION}=true", "-D", "@.max_ignored_over_capacity=3"], "max_ignored_over_capacity = 3"),
        ("", ["-D", f"{PREEMPTION}=true", "-D", "@.total_preemption_per_round=0.005"], "per_round = 0.005"),
    ],
)
def test_the_setting_that_keeps_preemption_from_helping_is_named(headroom, b, flags, setting):
    jobs = "holder,0,v,b,work,tasks,100,2h,1GiB\nwanting,60,u,a,work,tasks,10,1h,1GiB\n"
    flags = [flag.replace("@", "yarn.resourcemanager.monitor.capacity.preemption") for flag in flags]
    headroom.run(three_queues(b=b), STAGES + jobs, *flags)
    reason = headroom.json("explain", "run.h5", "wanting")["why_not_preempted"][0]
    assert setting in reason["setting"]
    assert reason["seconds"] == pytest.approx(7200 - 60, abs=15)


def test_drivers_that_fill_the_cluster_are_named_a_deadlock(headroom):
    headroom.copy_example("deadlock")
    headroom("run", "scenario.yaml", status=(3,))
    story = headroom.json("explain", "run.h5", "hourly-8")
    assert (story["state"], story["delay"]) == ("stuck", None)
    assert story["reason"].startswith(
        "deadlock: no host has 4 GiB free, because ApplicationMasters hold 32 GiB of 32 GiB"
    )


@pytest.mark.parametrize(
    ("preempt", "causes"), [("requeue", {"preempted": 30, "hosts_full": 50}), ("suspend", {"suspended": 50})]
)
def test_a_kill_costs_the_work_done_and_a_pause_its_length(headroom, preempt, causes):
    scenario = ONE_HOST + f"batch: {{queues: [{{name: hi, priority: 9, preempt: {preempt}}}, {{name: lo}}]}}\n"
    headroom.run(scenario, "job,submit,queue,duration,cpu\nslow,0,lo,100,4\nurgent,30,hi,50,4\n")
    assert seconds_by_cause(headroom.json("explain", "run.h5", "slow")) == causes


def test_a_lost_host_and_the_wait_for_its_return(headroom):
    headroom.write("outages.csv", "host,down,up\nh,40,65\n")
    headroom.run(ONE_HOST + "batch: {}\n", "job,submit,duration\nj,0,100\n", "--outages", "outages.csv")
    assert seconds_by_cause(headroom.json("explain", "run.h5", "j")) == {"lost": 40, "hosts_down": 25}


def test_only_a_wait_on_the_longest_path_is_delay(headroom):
    scenario = ONE_HOST + "plans: [{consumers: [{name: default, limit: {ncpus: 2}}]}]\n"
    headroom.run(scenario, "job,submit,stage,tasks,duration\nj,0,long,1,100\nj,0,short,3,40\n")
    story = headroom.json("explain", "run.h5", "j")
    assert seconds_by_cause(story) == {"queue_maximum": 20}  # The short ones run one by one, and end at 120.
    assert "limit" in story["causes"][0]["setting"]


@pytest.mark.parametrize(
    ("submit", "shown"), [(3600, "01:00:00"), (1000000.5, "11d 13:46:40.500"), (1709285400, "2024-03-01T09:30:00Z")]
)
def test_a_time_in_seconds_is_shown_readably_and_taken_back(headroom, submit, shown):
    headroom.run(ONE_HOST + "batch: {}\n", f"job,submit,duration,cpu\nsmall,{submit},9,1\nwide,{submit},9,64\n")
    assert f"was rejected at {shown}: " in headroom("explain", "run.h5", "wide")
    assert headroom("show", "run.h5", "queues", "--at", shown).startswith(f"Queues at {shown}\n")


def test_a_job_is_found_by_its_name_and_a_rejection_is_explained(headroom):
    trace = "job,name,submit,duration,cpu\n1,etl,0,9,1\n2,etl,0,9,1\n3,wide,0,9,64\n"
    headroom.run(ONE_HOST + "batch: {}\n", trace)
    assert "\n3,user,root.default," in headroom("export", "run.h5", "jobs")
    story = headroom("explain", "run.h5", "wide")
    assert story.startswith("3 (user user, queue root.default) was rejected at 00:00:00: ")
    assert "2 jobs are named 'etl'" in headroom.error("explain", "run.h5", "etl")
    assert "did you mean 'wide'?" in headroom.error("explain", "run.h5", "wids")


def test_a_job_ahead_is_blamed_on_a_maximum_only_if_one_is_set(headroom):
    jobs = "job,submit,queue,duration,memory\na,0,q,100,6G\nb,5,q,10,4G\nc,6,q,10,1G\n"
    masters = ("-D", "yarn.scheduler.capacity.maximum-am-resource-percent=1")
    headroom.run(ONE_HOST + "capacity: {queues: [{name: q, capacity: 100}]}\n", jobs, *masters)
    story = headroom("explain", "run.h5", "c")
    assert (
        "job b is served first, and waits for room for its task of 4 GiB" in story and "maximum-capacity" not in story
    )

    queues = (
        "[{name: p, capacity: 50, maximum_capacity: 50, queues: [{name: q, capacity: 100}]}, {name: r, capacity: 50}]"
    )
    headroom.run(hosts(2, 8) + f"capacity: {{queues: {queues}}}\n", jobs, *masters)
    assert "Try: -D yarn.scheduler.capacity.root.p.maximum-capacity=100" in headroom("explain", "run.h5", "c")


def test_a_plan_whose_hosts_are_all_closed_blames_the_outage(headroom):
    (headroom.folder / "outages.csv").write_text("host,down,up,status\nall,5,100,closed\n")
    scenario = ONE_HOST + "outages: outages.csv\nplans: [{consumers: [{name: default}]}]\n"
    headroom.run(scenario, "job,submit,tasks,duration,cpu,memory\na,0,3,10,4,1G\n")
    causes = seconds_by_cause(headroom.json("explain", "run.h5", "a"))
    assert causes["hosts_down"] == 90 and "fragments" not in causes


def test_a_batch_summary_speaks_of_no_guarantee(headroom):
    summary = headroom("run", *headroom.inputs(ONE_HOST + "batch: {}\n", "job,submit,duration\nj,0,9\n"))
    assert "root.default" in summary and "uarantee" not in summary and "tarved" not in summary


@pytest.mark.parametrize("policy", ["capacity", "fcfs"])
@pytest.mark.parametrize("status", ["down", "closed"])
def test_an_outage_is_not_taken_for_a_lack_of_hosts(headroom, policy, status):
    headroom.write("outages.csv", "host,down,status\n" + "".join(f"h-{host},0,{status}\n" for host in (2, 3, 4)))
    trace = "job,submit,tasks,duration,memory\nj,1,40,1h,1GiB\n"
    headroom.run(hosts(4, 10), trace, "--outages", "outages.csv", "--policy", policy)
    story = headroom.json("explain", "run.h5", "j")
    assert seconds_by_cause(story)["hosts_down"] == pytest.approx(3 * 3600, abs=40)  # Four waves in place of one.
    assert "3 of 4 hosts" in story["causes"][0]["figures"]


def test_a_label_with_no_capacity_is_named_with_a_change_that_works(headroom):
    scenario = "hosts: [{name: h, resources: {memory: 8GiB}}, {name: g, label: gpu, resources: {memory: 8GiB}}]\n"
    scenario += "capacity: {defaults: hadoop}\n"
    trace = "job,submit,tasks,duration,memory,label\nj,0,2,1h,1G,gpu\n"
    headroom.run(scenario, trace, "--policy", "capacity")
    cause = headroom.json("explain", "run.h5", "j")["causes"][0]
    assert cause["cause"] == "label"
    headroom.run(scenario, trace, "--policy", "capacity", *shlex.split(cause["try"]))
    assert headroom.json("explain", "run.h5", "j")["delay"] < 3


def test_host_groups_are_named_with_a_change_that_works_in_a_shell(headroom):
    scenario = "hosts: [{name: h, group: few, resources: {cpu: 4}}, {name: k, resources: {cpu: 4}}]\n"
    scenario += 'batch: {queues: [{name: "it\'s;q", groups: [few]}]}\n'
    trace = "job,submit,queue,duration,cpu\na,0,it's;q,60,4\nb,0,it's;q,60,4\n"
    headroom.run(scenario, trace)
    story = headroom.json("explain", "run.h5", "b")
    assert seconds_by_cause(story) == {"host_groups": 60}
    headroom.run(scenario, trace, *shlex.split(story["causes"][0]["try"]))
    assert headroom.json("explain", "run.h5", "b")["delay"] == 0


def test_host_groups_are_named_when_the_idle_host_is_lent_by_its_label(headroom):
    lender = "{name: k, label: ssd(exclusive=false), resources: {cpu: 4}}"
    scenario = f"hosts: [{{name: h, group: few, resources: {{cpu: 4}}}}, {lender}]\n"
    scenario += "batch: {queues: [{name: q, groups: [few]}]}\n"
    headroom.run(scenario, "job,submit,queue,duration,cpu\na,0,q,60,4\nb,0,q,60,4\n")
    assert seconds_by_cause(headroom.json("explain", "run.h5", "b")) == {"host_groups": 60}


def test_the_job_ahead_in_a_full_queue_is_named_and_preemption_is_not_offered(headroom):
    trace = "job,submit,user,tasks,duration,memory\nfirst,0,ann,400,1h,1G\nj,100,bob,1,1m,1G\n"
    headroom.run(hosts(10, 10), trace, "--policy", "capacity")
    text = headroom("explain", "run.h5", "j")
    assert "job first of user ann comes first" in text and "root.default.ordering-policy=fair" in text
    assert "monitor.enable=true" not in text


def test_the_resource_that_ran_out_is_named(headroom):
    headroom.run(ONE_HOST + "batch: {}\n", "job,submit,duration,memory\na,0,60,7G\nb,0,60,2G\n")
    story = headroom("explain", "run.h5", "b")
    assert "too little memory" in story and "would take 2 GiB, and the hosts of root.default have 1 GiB" in story


def test_a_container_may_start_while_others_are_under_warning(headroom):
    """The 65th moves them all in memory."""
    scenario = """
hosts: [{name: h, resources: {cpu: 200, memory: 128GiB}}, {name: s, resources: {cpu: 1, memory: 1GiB}}]
capacity:
  queues: [{name: a, capacity: 20, user_limit_factor: 10}, {name: b, capacity: 70}, {name: c, capacity: 10}]
"""
    trace = "job,submit,queue,tasks,duration,memory\na,0,a,64,1000,2G\nb,100,b,30,100,2G\nc,105.1,c,1,500,1G\n"
    headroom.run(scenario, trace, "-D", f"{PREEMPTION}=true")
    assert "is under way" in headroom.json("explain", "run.h5", "b")["why_not_preempted"][0]["figures"]


def test_a_long_chain_of_stages_that_is_preempted_again_and_again_is_explained(headroom):
    """Every 10 s, an urgent job kills a task that has run for 1 s, and holds the only core for 3 s."""
    kills = 5000
    trace = "job,submit,queue,stage,after,duration\nj,0,low,s0,,1\n"
    trace += "".join(f"j,0,low,s{stage},s{stage - 1},2\n" for stage in range(1, 3 * kills + 2))
    trace += "".join(f"u{kill},{10 * kill + 2},high,,,3\n" for kill in range(kills))
    queues = "[{name: high, priority: 9, preempt: requeue}, {name: low}]"
    headroom.run(f"hosts: 1x:cpu=1\nbatch: {{queues: {queues}}}", trace)
    causes = seconds_by_cause(headroom.json("explain", "run.h5", "j"))
    assert (causes.pop("preempted"), sum(causes.values())) == (kills, 3 * kills)


@pytest.mark.parametrize(("jobs", "sampled"), [(50, False), (150, True)])
def test_a_whole_run_says_when_its_causes_are_a_sample(headroom, jobs, sampled):
    """10,000 hosts allow 5,000 questions. Jobs that run one by one take 49 + 48 + ... = 1,225 of them, or 11,175."""
    scenario = hosts(10_000, 1) + "batch: {policy: fcfs, queues: [{name: default, slots: 1}]}\n"
    headroom.run(scenario, "job,submit,duration\n" + "".join(f"j{n},0,60\n" for n in range(jobs)))
    notes = headroom.json("explain", "run.h5", "--no-try")["notes"]
    assert any("estimates" in note for note in notes) == sampled
