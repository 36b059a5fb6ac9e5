"""A queue's slot limits, from lsb.queues to what an operator reads."""

import pytest

JOBS = "job,submit,queue,kind,tasks,duration,cpu\na,0,normal,gang,2,3600,1\nb,0,normal,gang,1,60,1\n"


@pytest.mark.parametrize(
    ("line", "key", "figures"),
    [
        ("QJOB_LIMIT = 2", "slots", "root.normal is at its slot limit: 2 in use + 1 asked > 2"),
        ("UJOB_LIMIT = 2", "slots_per_user", "is at the slot limit of root.normal: 2 in use + 1 asked > 2"),
        ("HJOB_LIMIT = 1", "slots_per_host", "on host-1, with 1 in use of 1"),
        ("PJOB_LIMIT = 0.25", "slots_per_core", "on host-1, with 1 in use of 1"),
    ],
)
def test_a_slot_limit_is_shown_obeyed_and_explained(headroom, line, key, figures):
    queues = headroom.write("lsb.queues", f"Begin Queue\nQUEUE_NAME = normal\n{line}\nEnd Queue\n")
    site = ["--config", queues, "--hosts", "2x:cpu=4"]
    value = line.split()[-1]
    assert headroom.rows("validate", *site, "--csv")[0][key] == value
    headroom("run", *site, "--trace", headroom.write("jobs.csv", JOBS))
    story = " ".join(headroom("explain", "run.h5", "b").split())
    assert figures in story
    assert f"batch.queues.normal.{key} = {value} (" in story and "lsb.queues:3)" in story
    waits = [job["wait"] for job in headroom.rows("export", "run.h5", "jobs")]
    assert [float(wait) for wait in waits] == [0, 3600]


def test_a_queue_that_lsb_queues_lacks_is_added_with_a_warning(headroom):
    queues = headroom.write("lsb.queues", "Begin Queue\nQUEUE_NAME = normal\nEnd Queue\n")
    done = headroom.call("validate", "--config", queues, "--hosts", "2x:cpu=4", "--set=batch.queues=[{name: norml}]")
    assert "no queue 'norml', so it is added as a new one; did you mean 'normal'?" in done.stdout + done.stderr
