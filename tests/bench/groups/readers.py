"""Every reader, through `headroom validate`, on a plain file of ten times the usual size.

The rate is of CPU time, less that of the same command on a minimal file: starting up takes as long as a list of hosts.
"""

import subprocess
from functools import partial

from harness import Bench, Benchmark, Command, Cost, Row
from sample_files import HOSTS, TRACES, Sample

MINIMAL_RECORDS = 41  # The fewest in which one of Google's tasks is scheduled.


def validate(bench: Bench, flags: list[str], text: str) -> Cost:
    file = bench.scratch / "input"
    file.write_text(text)
    command: Command = [bench.headroom, "validate", "--policy", "fcfs", *flags, file]
    tally = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    if "broken" in tally:
        raise subprocess.CalledProcessError(1, command, stderr=tally)
    runs = 5 if len(text) > 10e6 else 50  # A short run is the more easily disturbed.
    return min((bench.measure(command, runs=1) for _ in range(runs)), key=lambda cost: cost.cpu_seconds)


def read(flags: list[str], sample: Sample, bench: Bench) -> Row:
    records = MINIMAL_RECORDS + round(10 * sample.usual_records * bench.scale)
    minimal, large = sample.text(MINIMAL_RECORDS), sample.text(records)
    start_up, cost = validate(bench, flags, minimal), validate(bench, flags, large)
    megabytes = (len(large) - len(minimal)) / 1e6
    rate = megabytes / (cost.cpu_seconds - start_up.cpu_seconds)
    return Row(f"{records - MINIMAL_RECORDS:,} records, {megabytes:.1f} MB", cost, megabytes_a_second=rate)


FLAGS_OF_TRACES = ["--hosts", "1x:cpu=64,memory=1TiB,gpu=8", "--trace"]

BENCHMARKS: dict[str, Benchmark] = {
    **{name: partial(read, FLAGS_OF_TRACES, sample) for name, sample in TRACES.items()},
    **{name: partial(read, ["--hosts"], sample) for name, sample in HOSTS.items()},
}
