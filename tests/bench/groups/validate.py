"""`headroom validate` on the largest published configuration."""

from harness import Bench, Benchmark, Command, Row


def large_tree(bench: Bench) -> Row:
    config = bench.data_file("capacity-scheduler/large-scheduler-conf.json")
    command: Command = [bench.headroom, "validate", "--config", config, "--hosts", "1000x:cpu=32,memory=128GiB"]
    return Row("578 queues, 1,000 hosts", bench.measure(command))


BENCHMARKS: dict[str, Benchmark] = {"large-tree": large_tree}
