"""Files of every released format must open, whole. Each folder of old_files has one, and what its version exported."""

from pathlib import Path

import pytest

FOLDERS = sorted((Path(__file__).parent / "old_files").iterdir())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_it_gives_the_tables_that_it_gave_then_and_can_be_replayed(headroom, folder):
    tables = sorted(folder.glob("*.csv"))
    assert tables
    for table in tables:
        then = table.read_text().splitlines()
        now = headroom("export", folder / "run.h5", table.stem).splitlines()
        assert all(new.startswith(old) for old, new in zip(then, now, strict=True)), table.stem  # Columns may be added.
    assert "otherwise" not in headroom.call("report", folder / "run.h5").stderr
