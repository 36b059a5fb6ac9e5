"""Skipping heartbeats and rounds must change no table: test_exhaustive.py HEADROOM CASE..."""

import subprocess
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

TABLES = ["jobs", "tasks", "queues", "rounds", "preemptions"]
FINISHED, STUCK = 0, 3


def results(headroom, case, *flags):
    """The exit status and every table, each as a list of lines."""
    inputs = ["--config", case, "--hosts", case / "hosts.csv", "--trace", case / "jobs.csv", "--step", "30s"]
    if (case / "outages.csv").exists():
        inputs += ["--outages", case / "outages.csv"]
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "run.h5"
        run = subprocess.run([headroom, "run", *inputs, *flags, "-o", file], capture_output=True, text=True)
        assert run.returncode in (FINISHED, STUCK), f"{case.name}: exit status {run.returncode}: {run.stderr}"
        tables = {table: subprocess.check_output([headroom, "export", file, table], text=True) for table in TABLES}
    return {"exit status": [run.returncode]} | {table: text.splitlines() for table, text in tables.items()}


def first_difference(headroom, case):
    skipping, exhaustive = results(headroom, case), results(headroom, case, "--exhaustive")
    assert len(skipping["jobs"]) > 1, f"{case.name}: no job was exported"
    for table in skipping:
        for ours, wanted in zip_longest(skipping[table], exhaustive[table]):
            if ours != wanted:
                return f"{case.name}: {table}: {ours}, but with --exhaustive {wanted}"
    return None


if __name__ == "__main__":
    headroom, *cases = sys.argv[1:]
    differences = [found for case in cases if (found := first_difference(headroom, Path(case)))]
    print(*differences, f"{len(cases) - len(differences)} of {len(cases)} cases give the same tables", sep="\n")
    sys.exit(1 if differences or not cases else 0)
