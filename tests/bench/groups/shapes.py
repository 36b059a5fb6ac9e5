"""Every policy on workloads that are extreme in one way each."""

import json
import random
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from groups import capacity as capacity_cases
from harness import Bench, Benchmark, Command, MissingDataError, Row

HOUR, DAY = 3600, 86_400
MOST_SECONDS = 120
# A run that is stopped is a result too, so the status of `timeout` for it is no failure.
STOP_IN_TIME: Command = ["sh", "-c", f'timeout {MOST_SECONDS} "$@" || [ $? = 124 ]', "sh"]


@dataclass(frozen=True)
class Shape:
    words: str
    hosts: int = 200
    queues: int = 10
    parents: int = 0
    users: int = 50
    labels: int = 0
    jobs: int = 10_000
    most_tasks: int = 40
    span: int = 10 * HOUR
    most_gib: int = 8
    preempts: bool = False


SHAPES = {
    "hosts": Shape("20,000 hosts", hosts=20_000, jobs=20_000, most_tasks=100, span=HOUR // 3),
    "large-tasks": Shape("20,000 hosts, tasks of up to 40 GiB", hosts=20_000, most_tasks=60, span=600, most_gib=40),
    "queues": Shape("2,000 queues", hosts=1000, queues=2000, jobs=20_000, span=3 * HOUR),
    "nested": Shape("200 queues under 10 parents", hosts=1000, queues=200, parents=10, jobs=20_000, span=3 * HOUR),
    "backlog": Shape("50,000 waiting jobs in one leaf", queues=1, jobs=50_000, most_tasks=10, span=60),
    "users": Shape("5,000 users", queues=2, users=5000, jobs=20_000, span=HOUR),
    "jobs": Shape("a million one-task jobs", jobs=1_000_000, most_tasks=1, span=2 * DAY),
    "labels": Shape("40 labels", hosts=1000, labels=40, jobs=20_000, span=4 * HOUR),
    "preemption": Shape("constant preemption", jobs=2000, most_tasks=400, span=20 * HOUR, preempts=True),
    "idle": Shape("a year that is mostly idle", hosts=1000, jobs=5000, span=365 * DAY, preempts=True),
}

Settings = dict[str, object]


def tree(shape: Shape, children: str, leaf: Settings, parent: Settings) -> list[Settings]:
    leaves: list[Settings] = [{"name": f"q{n}", **leaf} for n in range(shape.queues)]
    return [{"name": f"p{n}", children: leaves[n :: shape.parents], **parent} for n in range(shape.parents)] or leaves


def capacity(shape: Shape) -> Settings:
    labels = {f"accessible-node-labels.l{label}.capacity": "1w" for label in range(shape.labels)}
    own = {"capacity": "1w", "user_limit_factor": -1, "minimum_user_limit_percent": 10, "properties": labels}
    properties = {
        "yarn.resourcemanager.scheduler.monitor.enable": shape.preempts,
        "yarn.scheduler.capacity.maximum-applications": 100_000_000,
        "yarn.scheduler.capacity.maximum-am-resource-percent": 0.5,
        "yarn.scheduler.maximum-allocation-mb": 65_536,
        **{f"yarn.scheduler.capacity.root.{key}": 100 for key in labels},
    }
    return {"capacity": {"queues": tree(shape, "queues", own, {"capacity": "1w"}), "properties": properties}}


def fair(shape: Shape, by_size: bool = False) -> Settings:
    properties = {
        "yarn.scheduler.maximum-allocation-mb": 65_536,
        "yarn.scheduler.fair.preemption": shape.preempts,
        "yarn.scheduler.fair.sizebasedweight": by_size,
    }
    timeout = {"default_fair_share_preemption_timeout": 30} if shape.preempts else {}
    return {"fair": {"queues": tree(shape, "queues", {}, {}), "properties": properties, **timeout}}


def plan(shape: Shape) -> Settings:
    return {"plans": [{"consumers": tree(shape, "consumers", {}, {})}]}


def batch(policy: str, shape: Shape) -> Settings:
    queues = [
        {"name": f"q{n}", "priority": n % 3, "preempt": "requeue" if shape.preempts else "none"}
        for n in range(shape.queues)
    ]
    return {"batch": {"policy": policy, "queues": queues}}


def slurm(shape: Shape) -> Settings:
    """A queue is an account under fair share, and a label a partition. Where queues preempt, they are partitions."""
    accounts: list[Settings] = [{"name": f"p{n}"} for n in range(shape.parents)]
    accounts += [
        {"name": f"q{n}", "Parent": f"p{n % shape.parents}" if shape.parents else "root"} for n in range(shape.queues)
    ]
    if shape.preempts:
        partitions = [{"name": f"q{n}", "Nodes": "ALL", "PriorityTier": n % 3} for n in range(shape.queues)]
    elif shape.labels:
        hosts = shape.hosts // shape.labels
        partitions = [{"name": f"l{n}", "Nodes": f"hl{n}-[1-{hosts}]"} for n in range(shape.labels)]
    else:
        partitions = [{"name": "all", "Nodes": "ALL", "Default": True}]
    preemption = {"PreemptType": "preempt/partition_prio", "PreemptMode": "REQUEUE"} if shape.preempts else {}
    settings = {
        "SelectTypeParameters": "CR_Core_Memory",
        "PriorityType": "priority/multifactor",
        "PriorityWeightAge": 1000,
        "PriorityWeightFairshare": 10_000,
        "accounts": accounts,
        "partitions": [{**partition, "DefaultTime": "20"} for partition in partitions],
    }
    return {"slurm": settings | preemption}


POLICIES: dict[str, Callable[[Shape], Settings]] = {
    "capacity": capacity,
    "fair": fair,
    "plan": plan,
    **{name: partial(batch, name) for name in ("fcfs", "first-fit", "easy", "conservative")},
    "slurm": slurm,
}


def jobs_of(shape: Shape, section: str) -> Iterator[str]:
    """The same jobs for every policy, in the words of its section of the scenario."""
    draw = random.Random(1).randint
    kind = "gang" if section in ("batch", "slurm") else "tasks"
    places = "project,queue" if section == "slurm" and not shape.preempts else "queue,label"
    yield f"job,submit,user,{places},kind,tasks,duration,memory\n"
    for job in range(shape.jobs):
        label = f"l{draw(0, shape.labels - 1)}" if shape.labels else ""
        owner = f"u{draw(1, shape.users)},q{draw(0, shape.queues - 1)}"
        work = f"{draw(1, shape.most_tasks)},{draw(10, 1000)},{draw(1, shape.most_gib)}G"
        yield f"j{job},{job * shape.span / shape.jobs:.3f},{owner},{label},{kind},{work}\n"


def write_case(folder: Path, shape: Shape, policy: Callable[[Shape], Settings]) -> Path:
    settings = policy(shape)
    labels = [f"l{label}" for label in range(shape.labels)] or [""]
    size = {"count": shape.hosts // len(labels), "resources": {"cpu": 16, "memory": "64GiB"}}
    (section,) = settings
    hosts = [{"name": f"h{label}", "label": "" if section == "slurm" else label, **size} for label in labels]
    with (folder / "jobs.csv").open("w") as jobs:
        jobs.writelines(jobs_of(shape, section))
    (folder / "case.yaml").write_text(json.dumps({"hosts": hosts, "traces": ["jobs.csv"], **settings}))
    return folder / "case.yaml"


@cache
def usual_seconds_a_task(headroom: Path, data: Path) -> float:
    """Of `capacity` on alibaba 0.1, whatever the scale."""
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(headroom, data, 1, Path(scratch))
        case = capacity_cases.write_case(bench, "alibaba", 0.1)
        return capacity_cases.run_headroom(bench, case).seconds / capacity_cases.count_tasks(case)


def run(shape: Shape, policy: Callable[[Shape], Settings], bench: Bench) -> Row:
    scaled = replace(shape, jobs=round(shape.jobs * bench.scale), span=round(shape.span * bench.scale))
    case = write_case(bench.scratch, scaled, policy)
    command: Command = [bench.headroom, "run", case, "-o", bench.scratch / "run.h5", "--json"]
    cost = bench.measure([*STOP_IN_TIME, *command], runs=1)
    if cost.seconds >= MOST_SECONDS:
        return Row(f"{shape.words}: stopped before its end", cost)
    tasks = json.loads((bench.scratch / "output").read_text())["tasks"]
    words = f"{shape.words}: {tasks:,} tasks"
    with suppress(MissingDataError):
        times = cost.seconds / tasks / usual_seconds_a_task(bench.headroom, bench.data)
        words += f", each {times:,.1f} times the cost of one of alibaba"
    return Row(words, cost)


BENCHMARKS: dict[str, Benchmark] = {
    f"{policy}-{name}": partial(run, shape, settings)
    for policy, settings in POLICIES.items()
    for name, shape in SHAPES.items()
    if not (policy == "fair" and shape.labels)  # The Fair Scheduler has no labels.
}
for name in ("users", "backlog"):
    BENCHMARKS[f"fair-{name}-by-size"] = partial(run, SHAPES[name], partial(fair, by_size=True))
