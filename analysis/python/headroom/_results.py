"""One run."""

import json
import os
import shutil
import tempfile
import weakref
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from headroom._inputs import File, Inputs, input_words
from headroom._program import call, read_all
from headroom._tables import read_table


class Run:
    """A results file. Each table is read when it is first asked for, and has the columns of `headroom export`."""

    def __init__(self, path: File) -> None:
        self.path = Path(path).absolute()

    def __repr__(self) -> str:
        return f"headroom.open({str(self.path)!r})"

    def table(self, name: str) -> pd.DataFrame:
        return call(["export", str(self.path), name], read_table)

    @cached_property
    def jobs(self) -> pd.DataFrame:
        return self.table("jobs")

    @cached_property
    def tasks(self) -> pd.DataFrame:
        return self.table("tasks")

    @cached_property
    def queues(self) -> pd.DataFrame:
        return self.table("queues")

    @cached_property
    def rounds(self) -> pd.DataFrame:
        return self.table("rounds")

    @cached_property
    def preemptions(self) -> pd.DataFrame:
        return self.table("preemptions")

    @cached_property
    def suspensions(self) -> pd.DataFrame:
        return self.table("suspensions")

    @cached_property
    def hosts(self) -> pd.DataFrame:
        return self.table("hosts")

    @cached_property
    def queue_metrics(self) -> pd.DataFrame:
        """A row for each queue, by its path. A time is infinite if it hangs on a job that did not finish."""
        return self.table("metrics").set_index("queue")

    @cached_property
    def metrics(self) -> dict[str, float]:
        """The cluster's."""
        return {str(name): float(value) for name, value in self.queue_metrics.iloc[0].items()}

    def explain(self, job: str) -> dict[str, Any]:
        """As `headroom explain --json`."""
        story: dict[str, Any] = call(["explain", "--json", "--", str(self.path), job], json.load)
        return story

    def report(self, output: File = "report.html") -> Path:
        call(["report", f"--output={os.fspath(output)}", str(self.path)], read_all)
        return Path(output)


def open(path: File) -> Run:
    """Raises HeadroomError if it is not the results of a run."""
    results = Run(path)
    _ = results.queue_metrics
    return results


def run(scenario: File | None = None, *, output: File | None = None, **inputs: Unpack[Inputs]) -> Run:
    """As `headroom run`. With no `output`, the results file lasts as long as what is returned."""
    folder = tempfile.mkdtemp(prefix="headroom-") if output is None else ""
    results = Run(Path(folder, "run.h5") if output is None else output)
    if folder:
        weakref.finalize(results, shutil.rmtree, folder, ignore_errors=True)
    call(["run", f"--output={results.path}", *input_words(scenario, inputs)], read_all)
    return results
