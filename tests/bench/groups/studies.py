"""Sweeps beside their floors, and the other studies."""

import json
import subprocess
from functools import partial
from pathlib import Path

from groups.capacity import describe, write_case
from harness import Bench, Benchmark, Command, Cost, Row

SMALL, LARGE = 0.002, 0.05


def write_scenario(bench: Bench, scale: float) -> tuple[Path, str]:
    case = write_case(bench, "alibaba", scale)
    hosts = len((case / "hosts.csv").read_text().splitlines()) - 1
    shape = {"name": "host", "count": hosts, "resources": {"cpu": 64, "memory": "256GiB"}}
    (case / "case.yaml").write_text(
        json.dumps({"hosts": [shape], "traces": ["jobs.csv"], "capacity": {"config": ["."]}})
    )
    return case / "case.yaml", describe(bench, case, scale)


def sweep(bench: Bench, scenario: Path, points: int, threads: int) -> Command:
    """The price changes no decision, so each point is the same work."""
    return [bench.headroom, "sweep", scenario, "--vary", f"hosts.host.price_per_hour=1:{points}:1", "-j", str(threads)]


def best_in_turns(bench: Bench, *commands: Command) -> list[Cost]:
    """The speed of a shared machine drifts by more than these ratios may be off."""
    turns = [[bench.measure(command, runs=1) for command in commands] for _ in range(5)]
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*turns, strict=True)]


def on_two_cores(bench: Bench) -> Row:
    scenario, words = write_scenario(bench, LARGE)
    two, one = best_in_turns(bench, sweep(bench, scenario, 16, 2), sweep(bench, scenario, 16, 1))
    return Row(f"16 points of {words}", two, "the same on 1 core", one)


def beside_bare(scale: float, points: int, bench: Bench) -> Row:
    scenario, words = write_scenario(bench, scale)
    bare: Command = [bench.headroom.parent / "tests" / "bare", scenario, str(points)]
    ours, floor = best_in_turns(bench, sweep(bench, scenario, points, 1), bare)
    return Row(f"{points} points of {words}", ours, "bare simulations", floor)


def study(command: str, scale: float, bench: Bench) -> Row:
    scenario, words = write_scenario(bench, scale)
    results = bench.scratch / "run.h5"
    run: Command = [bench.headroom, "run", scenario, "-o", results]
    subprocess.run(run, capture_output=True, check=True)
    flags: dict[str, Command] = {
        "compare": [results, results],
        "check": [scenario, "--baseline", results],
        "size": [scenario, "--target", "delay.p95<1h"],
    }
    cost = bench.measure([bench.headroom, command, *flags[command]], runs=1 if scale == LARGE else 3)
    return Row(words, cost, "one run", bench.measure(run))


BENCHMARKS: dict[str, Benchmark] = {
    "sweep-2-cores": on_two_cores,
    "sweep-point-small": partial(beside_bare, SMALL, 100),
    "sweep-point-large": partial(beside_bare, LARGE, 8),
    **{
        f"{command}-{size}": partial(study, command, scale)
        for command in ("compare", "check", "size")
        for size, scale in (("small", SMALL), ("large", LARGE))
    },
}
