"""What every group of benchmarks uses: its surroundings, a way to measure a process, and the row that it reports."""

import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


class MissingDataError(Exception):
    """A benchmark's input is not on this machine."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mib: float
    cpu_seconds: float


@dataclass(frozen=True)
class Row:
    input: str
    cost: Cost
    peer: str = ""
    peer_cost: Cost | None = None
    equal_tasks: bool | None = None  # None if they were not compared.
    megabytes_a_second: float | None = None


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Bench:
    headroom: Path
    data: Path
    scale: float  # Multiplies the size of every input.
    scratch: Path  # Empty when the benchmark starts, and removed after it.

    def data_file(self, name: str) -> Path:
        file = self.data / name
        if not file.exists():
            raise MissingDataError(f"no file {file}")
        return file

    def measure(self, command: Command, output: str = "output", runs: int = 3) -> Cost:
        """The run of median time, as a whole process. Its standard output is left in `scratch / output`."""
        costs = sorted((self._measure_once(command, output) for _ in range(runs)), key=lambda cost: cost.seconds)
        return costs[runs // 2]

    def _measure_once(self, command: Command, output: str) -> Cost:
        # A child's peak starts at its parent's size, so the small GNU time is the parent rather than Python.
        peak_kib = self.scratch / "peak"
        with (self.scratch / output).open("wb") as stdout:
            timed: Command = ["time", "--format=%M", "--output", peak_kib, *command]
            started, cpu_before = time.perf_counter(), cpu_of_children()
            subprocess.run(timed, stdout=stdout, stderr=subprocess.PIPE, text=True, check=True)
            seconds = time.perf_counter() - started
        return Cost(seconds, int(peak_kib.read_text()) / 1024, cpu_of_children() - cpu_before)


Benchmark = Callable[[Bench], Row]
