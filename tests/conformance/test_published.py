#!/usr/bin/env python3
"""Usage: test_published.py HEADROOM [FOLDER]

Checks `validate` on the real configurations in FOLDER (../shared/data/capacity-scheduler), which are read in place.
published/NAME/ holds what `run record limits` wrote for NAME.xml on published/hosts.csv.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ANSWERS = HERE / "published"
HOSTS = ANSWERS / "hosts.csv"


def equal_hadoop(headroom: str, files: list[Path]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        cases = [Path(scratch) / file.stem for file in files]
        for case, file in zip(cases, files, strict=True):
            case.mkdir()
            (case / "capacity-scheduler.xml").symlink_to(file.resolve())
            (case / "hosts.csv").symlink_to(HOSTS)
            (case / "expected").symlink_to(ANSWERS / file.stem)
        return subprocess.run([sys.executable, HERE / "compare", headroom, *cases]).returncode == 0


def loads(headroom: str, file: Path) -> bool:
    """By `run`, which also takes the leftovers of older clusters."""
    with tempfile.TemporaryDirectory() as scratch:
        trace = Path(scratch) / "jobs.csv"
        trace.write_text("job,submit,queue,cpu,memory,duration\none,0,default,1,1GiB,1\n")
        inputs = ["--config", file, "--hosts", HOSTS, "--trace", trace, "-o", Path(scratch) / "run.h5"]
        result = subprocess.run([headroom, "run", *map(str, inputs)], capture_output=True, text=True)
    print(f"{file.name}: {'loads' if result.returncode == 0 else result.stderr}")
    return result.returncode == 0


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[2] if len(sys.argv) > 2 else "../shared/data/capacity-scheduler")
    if not folder.is_dir():
        print(f"not run: there is no {folder}")
        return 0
    results = [loads(sys.argv[1], file) for file in sorted(folder.iterdir()) if file.suffix != ".xml"]
    results.append(equal_hadoop(sys.argv[1], sorted(folder.glob("*.xml"))))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
