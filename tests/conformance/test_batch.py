#!/usr/bin/env python3
"""Usage: test_batch.py HEADROOM [FOLDER]

Checks the batch policies against the schedules that pyss computed for KTH-SP2 on 100 cores.
They are read in place from FOLDER (../shared/reference/batch).
"""

import csv
import gzip
import subprocess
import sys
import tempfile
from pathlib import Path

MACHINES = ["100x:cpu=1", "25x:cpu=4"]

# The trace, the policy, pyss's mean wait in seconds, and whether every start must match.
# pyss makes a pass after each event of an instant, so where events tie its EASY is matched only in the mean.
REFERENCES = [
    ("kth", "fcfs", 353_776.41, True),
    ("kth", "easy", 6_836.87, False),
    ("kth-untied", "easy", 6_835.445, True),
    ("kth-untied", "easy-shortest-first", 5_990.207, True),
    ("kth-untied", "conservative", 7_397.066, True),
]


def replay(headroom, trace, policy, hosts):
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch) / "run.h5"
        inputs = ["--trace", trace, "--hosts", hosts, "--policy", policy]
        subprocess.run([headroom, "run", *inputs, "-o", results], stdout=subprocess.DEVNULL, check=True)
        table = subprocess.check_output([headroom, "export", results, "jobs"], text=True)
    return list(csv.DictReader(table.splitlines()))


def starts(rows):
    return {row["job"]: round(float(row["start"]) * 1000) for row in rows}


def fault(jobs, expected, mean_wait, exact):
    if any(job["state"] != "finished" for job in jobs):
        return "some jobs did not finish"
    ours = starts(jobs)
    if ours.keys() != expected.keys():
        return f"{len(ours)} jobs, not the {len(expected)} of the reference"
    wrong = sorted((min(ours[job], start), job) for job, start in expected.items() if ours[job] != start)
    if exact and wrong:
        job = wrong[0][1]
        return f"{len(wrong)} starts differ; first job {job}, at {ours[job] / 1000} and not {expected[job] / 1000}"
    mean = sum(float(job["wait"]) for job in jobs) / len(jobs)
    if abs(mean - mean_wait) > (0.005 if exact else 0.001 * mean_wait):
        return f"the mean wait is {mean:.3f}, not {mean_wait}"
    return None


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[2] if len(sys.argv) > 2 else "../shared/reference/batch")
    if not folder.is_dir():
        print(f"not run: there is no {folder}")
        return 0
    faults = []
    for trace, policy, mean_wait, exact in REFERENCES:
        with gzip.open(folder / f"{trace}.{policy}.starts.csv.gz", "rt") as file:
            expected = starts(csv.DictReader(file))
        for hosts in MACHINES:
            jobs = replay(sys.argv[1], folder / f"{trace}.trace.csv.gz", policy, hosts)
            faults.append(fault(jobs, expected, mean_wait, exact))
            print(f"{trace} under {policy} on {hosts}: {faults[-1] or 'matches'}")
    return 1 if any(faults) else 0


if __name__ == "__main__":
    sys.exit(main())
