"""What a plan does for large tasks, drivers and late claimants. Expected values are hand arithmetic."""

from itertools import pairwise

import pytest

PLAN = "hosts: %dx:cpu=4\nplans: [{consumers: [%s], %s}]\n"
HEADER = "job,submit,queue,kind,tasks,duration,cpu\n"
END_OF_STREAM = 20_000


def stream(queue, gap, duration):
    return "".join(f"s{time},{time},{queue},tasks,1,{duration},1\n" for time in range(gap, END_OF_STREAM, gap))


def waits(headroom, hosts, consumers, jobs, settings=""):
    headroom.run(PLAN % (hosts, consumers, settings), HEADER + jobs)
    rows = headroom.rows("export", "run.h5", "jobs")
    assert {row["state"] for row in rows} == {"finished"}
    return {row["job"]: float(row["wait"]) for row in rows}


def test_room_is_not_held_beside_a_task_that_came_first(headroom):
    found = waits(headroom, 2, "{name: a}", "long,0,a,tasks,1,1d,1\nbig,200,a,tasks,1,10,4\n" + stream("a", 9, 60))
    assert found["big"] <= 300 + 60 + 9 + 60  # Its patience, a check, the next change, and the tasks in the way.


def test_no_host_stands_idle_while_a_gang_waits_for_older_tasks(headroom):
    jobs = "long,0,a,tasks,2,5h,1\ngang,10,b,gang,2,60,4\n" + stream("b", 20, 50)
    found = waits(headroom, 2, "{name: a, placement: balanced}, {name: b}", jobs)
    assert found.pop("gang") == pytest.approx(5 * 3600, abs=300 + 60 + 20 + 50)
    assert max(found.values()) <= 50 + 60


def test_a_hold_ends_when_a_long_task_has_passed(headroom):
    jobs = "first,0,a,tasks,1,100,1\nbig,10,a,tasks,1,10,4\nlong,15,a,tasks,1,1d,1\n" + stream("a", 60, 30)
    found = waits(headroom, 1, "{name: a}", jobs)
    assert found.pop("big") == 15 + 86_400 - 10
    assert max(found.values()) <= 1800 + 3 * 60


def test_a_hold_ends_on_time_though_nothing_else_happens(headroom):
    jobs = "first,0,a,tasks,1,100,1\nbig,10,a,tasks,1,10,4\nlong,15,a,tasks,1,1d,1\nsmall,20,a,tasks,1000,60,1\n"
    waits(headroom, 1, "{name: a}", jobs)
    tasks = headroom.rows("export", "run.h5", "tasks")
    starts = sorted(float(task["start"]) for task in tasks if task["job"] == "small")
    # The last small task ends within a minute of the hold's start, and a check sees that within another.
    assert 1800 <= max(later - earlier for earlier, later in pairwise(starts)) <= 1800 + 3 * 60


def with_driver(job, submit, tasks):
    return f"{job},{submit},a,master,,,1\n{job},{submit},a,tasks,{tasks}\n"


def test_drivers_are_not_held_back_for_a_task_that_an_older_driver_keeps_out(headroom):
    jobs = with_driver("long", 0, "1,1d,1") + "big,10,a,tasks,1,10,4\n"
    jobs += "".join(with_driver(f"s{time}", time, "1,30,1") for time in range(60, END_OF_STREAM, 60))
    found = waits(headroom, 1, "{name: a}", jobs)
    assert found.pop("big") == 86_400 - 10
    assert max(found.values()) == 0


def test_drivers_that_keep_passing_a_task_are_held_back(headroom):
    jobs = "big,50,a,tasks,1,10,4\n"
    jobs += "".join(with_driver(f"s{time}", time, "1,90,1") for time in range(0, END_OF_STREAM, 60))
    assert waits(headroom, 1, "{name: a}", jobs)["big"] <= 300 + 60 + 60 + 90


def test_a_driver_passes_one_whose_tasks_would_have_no_room(headroom):
    jobs = with_driver("long", 0, "1,1d,1") + with_driver("wide", 10, "1,10,3") + with_driver("small", 20, "1,10,1")
    assert waits(headroom, 1, "{name: a}", jobs) == {"long": 0, "wide": 86_400 - 10, "small": 0}


def test_a_hold_ends_when_an_owner_keeps_taking_the_room(headroom):
    jobs = "big,200,b,tasks,1,10,4\n" + stream("a", 40, 90)
    found = waits(headroom, 1, "{name: a, owned: {cpu: 1}}, {name: b}", jobs)
    assert found.pop("big") > END_OF_STREAM - 400
    assert max(found.values()) <= 600


def test_a_gang_that_got_held_room_is_not_reclaimed_by_ratio(headroom):
    jobs = "long,0,b,tasks,1,10h,1\nbig,200,b,gang,7,600,1\n" + stream("a", 20, 90)
    assert waits(headroom, 2, "{name: a}, {name: b}", jobs)["big"] <= 300 + 60 + 20 + 90
    assert [task["outcome"] for task in headroom.rows("export", "run.h5", "tasks") if task["job"] == "big"] == [
        "finished"
    ] * 7


def test_a_better_priority_takes_nothing_that_an_owner_would_take_back(headroom):
    # a holds 4 cores and owns 2. The gang needs 3, but without its task of 3 cores, a owns room for its waiting task.
    jobs = "small,0,a,tasks,1,2h,1\nwide,1,a,tasks,1,1h,3\nnext,2,a,tasks,1,20,1\ngang,10,b,gang,3,100,1\n"
    found = waits(headroom, 1, "{name: a, owned: {cpu: 2}}, {name: b, priority: 1}", jobs, "reclaim_grace: 0s")
    assert found["gang"] == 1 + 3600 + 20 - 10
    assert {task["outcome"] for task in headroom.rows("export", "run.h5", "tasks")} == {"finished"}


def test_a_task_is_not_told_that_its_own_consumers_reservation_keeps_it_out(headroom):
    consumers = "{name: a, owned: {cpu: 1}, reserved: {cpu: 1}}, {name: b, owned: {cpu: 2}, reserved: {cpu: 2}}"
    headroom.run(PLAN % (1, consumers, ""), HEADER + "big,0,b,tasks,1,60,4\n")
    said = headroom("explain", "run.h5", "big", "--no-try")
    assert "mostly for root.main.a: 1 core in use or reserved + 4 cores asked > 4 cores" in said


def test_explain_calls_a_master_a_driver(headroom):
    jobs = with_driver("first", 0, "1,600,3") + with_driver("second", 10, "1,10,1")
    headroom.run(PLAN % (1, "{name: a}", ""), HEADER + jobs)
    said = headroom("explain", "run.h5", "second", "--no-try")
    assert "drivers hold 1 core of the 4 cores in use" in said
    assert "ApplicationMaster" not in said


def test_an_owners_drivers_do_not_block_each_other(headroom):
    shapes = [("j0", 0, "b", "3,600,1"), ("j2", 20, "a", "1,100,4"), ("j1", 60, "a", "3,600,4")]
    jobs = "".join(f"{job},{at},{leaf},master,,,1\n{job},{at},{leaf},tasks,{work}\n" for job, at, leaf, work in shapes)
    assert len(waits(headroom, 2, "{name: a, owned: {cpu: 6}}, {name: b}", jobs + "j3,30,a,tasks,1,100,3\n")) == 4


@pytest.mark.parametrize("more_until", [0, 3000])
@pytest.mark.parametrize(("settings", "wait"), [("", 30 + 30), ("rebalance_interval: 0s", 30)])
def test_a_rebalance_goes_on_past_claims_that_cannot_be_met(headroom, settings, wait, more_until):
    consumers = (
        "{name: owner, owned: {cpu: 100}, placement: balanced}, {name: hog, priority: 9},"
        "{name: h1, priority: 1}, {name: h2, priority: 1}, {name: z, priority: 2}"
    )
    jobs = "owner,0,owner,tasks,100,10h,1\nhog,1,hog,tasks,300,10h,1\n"
    jobs += "h1,100,h1,tasks,1,10,4\nh2,100,h2,tasks,1,10,4\nz,100,z,tasks,1,10,1\n"
    for time in range(105, more_until, 30):
        jobs += f"h1-{time},{time},h1,tasks,1,10,4\nh2-{time},{time + 10},h2,tasks,1,10,4\n"
    assert waits(headroom, 100, consumers, jobs, settings)["z"] == wait


ONLY_ON = "{name: a, limit: {cpu: 0}, windows: [{days: '%s', limit: {cpu: 4}}]}"
THURSDAY_NOON = 1_741_262_400  # 2025-03-06, in UTC.


@pytest.mark.parametrize("days", ["Sat\N{EN DASH}Sun", "sat sun", "sat, sun,", "weekends", "Saturday to Sunday"])
def test_seconds_since_1970_have_their_own_weekdays(headroom, days):
    assert waits(headroom, 1, ONLY_ON % days, f"j,{THURSDAY_NOON},a,tasks,1,10,1\n") == {"j": 36 * 3600}


def test_time_0_is_on_a_monday_in_every_zone(headroom):
    headroom.run(PLAN % (1, ONLY_ON % "mon", ""), HEADER + "j,0,a,tasks,1,10,1\n", "--timezone=America/New_York")
    assert float(headroom.rows("export", "run.h5", "jobs")[0]["wait"]) == 0


def test_too_many_plans_for_the_number_of_hosts_are_refused(headroom):
    hosts = ",".join(f"{{name: h{n}x, group: g{n}, count: 10, resources: {{cpu: 1}}}}" for n in range(1000))
    plans = ",".join(f"{{name: p{n}, groups: [g{n}], consumers: [{{name: c{n}}}]}}" for n in range(1000))
    inputs = headroom.inputs(f"hosts: [{hosts}]\nplans: [{plans}]\n", HEADER + "j,0,c0,tasks,1,10,1\n")
    assert "past the limit of 10 million" in headroom.error("run", *inputs)
