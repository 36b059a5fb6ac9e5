"""Host load, which is worked out from a run's tasks when it is asked for."""

import subprocess
from functools import partial

from groups.capacity import describe, write_case
from harness import Bench, Benchmark, Command, Row


def after_a_run(command: str, view: str, bench: Bench) -> Row:
    case, results = write_case(bench, "alibaba", 1), bench.scratch / "run.h5"
    inputs: Command = ["--config", case, "--hosts", case / "hosts.csv", "--trace", case / "jobs.csv", "--step", "5m"]
    subprocess.run([bench.headroom, "run", *inputs, "-o", results], capture_output=True, check=True)
    return Row(describe(bench, case, 1), bench.measure([bench.headroom, command, results, view], runs=1))


BENCHMARKS: dict[str, Benchmark] = {
    "show-hosts": partial(after_a_run, "show", "hosts"),
    "export-hosts": partial(after_a_run, "export", "hosts"),
}
