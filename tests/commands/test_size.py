import pytest

SHAPES = """
hosts:
  - {name: small, count: 1, resources: {cpu: 1, memory: 8GiB}, price_per_hour: 1}
  - {name: large, count: 0, resources: {cpu: 4, memory: 32GiB}, price_per_hour: 3}
batch: {}
"""
QUEUES = """
hosts: [{name: h, count: 3, resources: {cpu: 8, memory: 16GiB}}]
capacity: {queues: [{name: a, capacity: 60}, {name: b, capacity: 40}]}
"""


def tasks(count):
    return f"job,submit,tasks,duration,memory\nj,0,{count},1h,1GiB\n"


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_trying_every_count(headroom, seed):
    inputs = headroom.inputs(QUEUES, headroom("generate", f"jobs=40,span=2h,queues=a+b,tasks=1:30,seed={seed}"))
    rows = headroom.rows("sweep", *inputs, "--vary", "hosts.h.count=1:60:1", "--metric", "a:delay.p95")
    for bound in (120, 600, 1800):
        fewest = next(int(row["hosts"]) for row in rows if float(row["a:delay.p95"]) < bound)
        assert headroom.json("size", *inputs, "--target", f"a:delay.p95<{bound}")["count"] == fewest


def test_each_shape_has_its_answer_and_cost(headroom):
    inputs = [*headroom.inputs(SHAPES, tasks(1000)), "--target", "delay.max<=1h"]  # Two waves, so 500 cores.
    answer = headroom.json("size", *inputs, "--grow", "small", "--grow", "large")
    small, large = answer["shapes"]
    assert (small["count"], small["cost"], small["binds"]) == (500, 1000, "cpu")
    assert (large["count"], large["cost"]) == (125, 2 * (125 * 3 + 1))
    assert (answer["grow"], answer["count"]) == ("large", 125)
    assert "--grow" in headroom.error("size", *inputs)


def test_a_rack_down_takes_a_rack_more(headroom):
    inputs = ["size", *headroom.inputs(SHAPES, tasks(12)), "--target", "delay.max<1", "--grow", "small", "--rack-down"]
    assert headroom.json(*inputs, "--rack-size", 5)["count"] == 17
    assert "--rack-size" in headroom.error(*inputs)


def test_the_setting_that_no_hosts_can_lift_is_named(headroom):
    inputs = [*headroom.inputs(SHAPES, tasks(12)), "--set", "batch.queues=[{name: default, slots_per_user: 6}]"]
    answer = headroom.json("size", *inputs, "--target", "delay.max<1m", "--grow", "small", status=(1,))
    assert answer["count"] is None and "slots_per_user = 6" in answer["setting"]


def test_rejections_end_the_search_unless_hosts_cure_them_or_they_are_allowed(headroom):
    trace = "job,submit,kind,tasks,duration,cpu\ngang,0,gang,5,1h,1\nwide,0,gang,1,1h,2\n"
    inputs = ["size", *headroom.inputs(SHAPES, trace), "--target", "wait.max<1m", "--grow", "small"]
    stopped = headroom.json(*inputs, status=(1,))
    assert (stopped["count"], stopped["runs"], stopped["rejected_jobs"]) == (None, 0, 1)
    assert headroom.json(*inputs, "--allow-rejected")["count"] == 5


def test_a_target_that_more_hosts_make_harder_is_held_to_the_answer(headroom):
    inputs = ["size", *headroom.inputs(SHAPES, tasks(13)), "--grow", "small", "--target", "delay.max<=1h"]
    assert headroom.json(*inputs, "--target", "utilization.cpu>90%")["count"] == 7  # 13 of 14 core-hours.
    assert "utilization.cpu" in headroom.json(*inputs, "--target", "utilization.cpu>95%", status=(1,))["reason"]


def test_reruns_give_a_range(headroom):
    inputs = [*headroom.inputs(SHAPES, tasks(12)), "--target", "delay.max<1", "--grow", "small"]
    assert headroom.json("size", *inputs, "--repeat", 3)["range"] == [12, 12]
