import os
import signal
import threading
import time

import pandas as pd
import pytest
from distributed import Client, LocalCluster

import headroom as package

SCENARIO = "hosts: [{name: h, count: 2, resources: {cpu: 1}}]\ntraces: [jobs.csv]\nbatch: {}\n"


@pytest.fixture(autouse=True)
def in_folder(headroom, monkeypatch):
    monkeypatch.chdir(headroom.folder)
    headroom.write("scenario.yaml", SCENARIO)
    headroom.write("jobs.csv", "job,submit,user,tasks,duration\n007,0,NA,4,60\n=b,0,-x,1,30\n")


def test_a_run_as_frames():
    run = package.run("scenario.yaml", set={"hosts.h.count": 4})
    assert list(run.jobs.job) == ["007", "=b"] and list(run.jobs.user) == ["NA", "-x"]
    assert list(run.jobs.delay) == [0, 60] and list(run.jobs.reason) == ["", ""]
    assert (len(run.tasks), run.queues.used.max(), len(run.preemptions)) == (5, 4, 0)
    assert run.metrics["makespan"] == run.queue_metrics.loc["root.default", "makespan"] == 90
    assert run.explain("=b")["delay"] == 60
    assert run.report().read_text().startswith("<!doctype html>")
    path = run.path
    del run
    assert not path.exists()


def test_a_file_is_opened_and_errors_and_warnings_come_through(headroom):
    package.run(hosts=["1x:cpu=2"], trace="jobs.csv", policy="fcfs", output="kept.h5")
    assert package.open("kept.h5").metrics["makespan"] == 150
    with pytest.raises(package.HeadroomError, match="did you mean 'count'"):
        package.run("scenario.yaml", set={"hosts.h.cuont": 4})
    with pytest.raises(package.HeadroomError, match="not a results file"):
        package.open("jobs.csv")
    with pytest.raises(TypeError, match="traces"):
        package.run(traces="jobs.csv")
    headroom.copy_example("deadlock")
    with pytest.warns(package.HeadroomWarning, match="can never finish"):
        assert package.run("scenario.yaml").metrics["delay.max"] == float("inf")


def test_a_run_whose_file_was_replaced_does_not_give_the_other_run():
    first, second = (package.run("scenario.yaml", output="same.h5", set={"hosts.h.count": count}) for count in (1, 5))
    assert second.metrics["makespan"] == 60
    with pytest.raises(package.HeadroomError, match="no longer"):
        _ = first.metrics


def test_a_value_with_a_comma_is_one_point():
    assert list(package.sweep("scenario.yaml", vary={"hosts.h.model": ["a,b", "c"]})["hosts.h.model"]) == ["a,b", "c"]


def test_a_sweep_as_a_frame():
    table = package.sweep("scenario.yaml", vary={"hosts.h.count": range(1, 6, 2)}, output="sweep.h5")
    assert list(table.makespan) == [270, 120, 60]
    pd.testing.assert_frame_equal(table, package.read_sweep("sweep.h5"))


@pytest.mark.filterwarnings("ignore::headroom.HeadroomWarning")
def test_a_sweep_on_dask_survives_a_worker_and_needs_none_of_our_files(headroom):
    headroom.copy_example("regression")
    headroom.write("jobs.csv", headroom("generate", "jobs=200,queues=prod+dev"))
    scenario = headroom.folder / "scenario.yaml"
    vary = {"yarn.scheduler.capacity.root.prod.capacity": "70,60", "hosts.worker.count": "4:23:1"}
    here = headroom("sweep", scenario, *(f"--vary={path}={values}" for path, values in vary.items()))
    assert "invalid" in here

    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        victim = next(iter(cluster.workers.values()))
        first_pid, states = victim.pid, []

        def kill_at_work():
            worker = cluster.scheduler.workers[victim.worker_address]
            while not any("run_shard" in str(task.key) for task in list(worker.has_what)):
                time.sleep(0.001)
            for name in ("jobs.csv", "scenario.yaml", "conf/capacity-scheduler.xml"):
                (headroom.folder / name).unlink()
            states.extend(task.state for task in list(cluster.scheduler.tasks.values()))
            os.kill(first_pid, signal.SIGKILL)

        killer = threading.Thread(target=kill_at_work, daemon=True)
        killer.start()
        package.sweep(scenario, vary=vary, client=client, output="sweep.h5")
        assert not killer.is_alive() and set(states) - {"memory"}
    assert headroom("merge", "sweep.h5") == here
