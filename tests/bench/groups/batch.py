"""`headroom run` on public SWF logs under the batch policies, beside `zcat` of the largest of them."""

import gzip
import json
import os
import subprocess
from functools import partial
from pathlib import Path

from harness import Bench, Benchmark, Command, Row

RICC, KTH = "swf/RICC-2010-2.swf.gz", "swf/KTH-SP2-1996.swf.gz"


def scaled(bench: Bench, log: Path, submit_factor: float = 1) -> Path:
    """The log itself if nothing is to change. It has no more jobs to give above scale 1."""
    if bench.scale >= 1 and submit_factor == 1:
        return log
    with gzip.open(log, "rt") as source:
        records = [line.split() for line in source if line.strip() and not line.startswith(";")]
    changed = bench.scratch / log.name
    with gzip.open(changed, "wt") as target:
        for number, submit, *rest in records[: max(1, round(len(records) * bench.scale))]:
            print(number, int(submit) * submit_factor, *rest, file=target)
    return changed


def replay(bench: Bench, log: Path, what: str, hosts: str, policy: str) -> Row:
    inputs: Command = ["--trace", log, "--hosts", hosts, "--policy", policy]
    command: Command = [bench.headroom, "run", *inputs, "--json", "-o", bench.scratch / "run.h5"]
    cost = bench.measure(command, runs=1 if policy == "conservative" else 3)
    metrics = json.loads((bench.scratch / "output").read_text())["metrics"]
    if metrics["rejected_jobs"] + metrics["unfinished_jobs"] > 0:
        raise subprocess.CalledProcessError(1, command, stderr="some jobs did not finish")
    zcat = bench.measure(["zcat", bench.data_file(RICC)], output=os.devnull)
    return Row(f"{what}: {metrics['jobs']:,} jobs on {hosts}", cost, "zcat of RICC", zcat)


def ricc(policy: str, host: str, bench: Bench) -> Row:
    return replay(bench, scaled(bench, bench.data_file(RICC)), "RICC-2010-2", f"1024x:{host}", policy)


def kth_halved(bench: Bench) -> Row:
    """Twice the load, which makes the queue thousands deep."""
    log = scaled(bench, bench.data_file(KTH), submit_factor=0.5)
    return replay(bench, log, "KTH-SP2, submit times halved", "100x:cpu=1", "easy")


BENCHMARKS: dict[str, Benchmark] = {
    "ricc-easy": partial(ricc, "easy", "cpu=8"),
    "ricc-easy-memory": partial(ricc, "easy", "cpu=8,memory=12GiB"),
    "ricc-conservative": partial(ricc, "conservative", "cpu=8"),
    "kth-halved-easy": kth_halved,
}
