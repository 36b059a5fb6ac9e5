"""One module a group of benchmarks. Each has BENCHMARKS, a dict from a row's name to the function that measures it."""
