"""A full disk, a kill, a closed pipe and a damaged file: nothing is lost, and nothing looks finished that is not."""

import fcntl
import os
import re
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import h5py
import pytest

SCENARIO = "hosts: [{name: h, count: 2, resources: {cpu: 2, memory: 8G}}]\n"
TRACE = "job,submit,stage,after,tasks,duration,cpu,memory\na,0,map,,6,60,1,1G\na,0,end,map,1,9,1,1G\nb,5,,,2,30,1,1G\n"
INPUTS = "scenario.yaml --trace jobs.csv"
SWEEP = f"sweep {INPUTS} --vary hosts.h.count=1,2"
CHECK = f"check {INPUTS} --target makespan<1h"

# Each takes the name of its output next.
WRITERS = {
    "run": f"run {INPUTS} -o",
    "report": "report run.h5 -o",
    "sweep": f"{SWEEP} -o",
    "merge": "merge sweep.h5 -o",
    "junit": f"{CHECK} --junit",
    "markdown": f"{CHECK} --markdown",
    "baseline": f"{CHECK} --update-baseline --baseline",
}
RUN_READERS = ["export {} jobs", "show {} queues", "explain {} a", "report {}", "compare run.h5 {}"]
SWEEP_READERS = ["merge {}", "report {}"]
PRINTERS = [
    *(command.format("run.h5") for command in RUN_READERS),
    *(f"run {INPUTS}", f"validate {INPUTS}", SWEEP, CHECK, "merge sweep.h5", "convert jobs.csv", "--help"),
]


@pytest.fixture
def site(headroom):
    headroom.run(SCENARIO, TRACE)
    headroom(*SWEEP.split(), "-o", "sweep.h5")
    (headroom.folder / "out").mkdir()
    return headroom


def start(site, command, **how):
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | how
    return subprocess.run([site.program, *command.split()], cwd=site.folder, text=True, **how)


def outputs(site):
    """But for a sweep's journal, from which it goes on."""
    return {path.name: path.read_bytes() for path in (site.folder / "out").iterdir() if path.suffix != ".journal"}


@pytest.fixture(params=WRITERS)
def writer(request, site):
    """A command that has written its output once already."""
    command = f"{WRITERS[request.param]} out/result"
    site(*command.split())
    return command


@pytest.mark.parametrize("share", [0, 0.5, 0.99])
def test_a_full_disk_leaves_the_earlier_output(site, writer, share):
    earlier = outputs(site)
    room = int(len(earlier["result"]) * share)
    done = start(site, writer, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert done.returncode == 2
    assert "cannot write" in done.stderr and "File too large" in done.stderr
    assert outputs(site) == earlier


def interrupt(site, command, number):
    """Has the kernel send the signal as the program first writes to a file in out/."""
    folder = os.open(site.folder / "out", os.O_RDONLY)

    def arm():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        fcntl.fcntl(folder, fcntl.F_SETSIG, number)
        fcntl.fcntl(folder, fcntl.F_NOTIFY, fcntl.DN_MODIFY)

    try:
        assert start(site, command, preexec_fn=arm, pass_fds=[folder]).returncode == -number
    except subprocess.SubprocessError:
        pytest.skip("this kernel has no dnotify")
    finally:
        os.close(folder)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_only_the_earlier_output(site, writer, number):
    earlier = outputs(site)
    interrupt(site, writer, number)
    assert outputs(site) == earlier


def test_a_kill_leaves_the_earlier_output_and_at_most_a_hidden_draft(site, writer):
    earlier = outputs(site)
    interrupt(site, writer, signal.SIGKILL)
    left = outputs(site)
    assert left.pop("result") == earlier["result"]
    assert all(name.startswith(".") and name.endswith(".partial") for name in left)
    site(*writer.split())


def test_the_draft_of_a_killed_run_is_not_taken_for_results(site):
    interrupt(site, f"{WRITERS['run']} out/result", signal.SIGKILL)
    (draft,) = outputs(site)
    assert "cut short" in site.error("export", f"out/{draft}", "jobs")


@pytest.mark.parametrize("name", WRITERS)
def test_an_output_never_overwrites_an_input(site, name):
    given = {"report": ["run.h5"], "merge": ["sweep.h5"]}.get(name, ["scenario.yaml", "jobs.csv"])
    for file in given:
        before = (site.folder / file).read_bytes()
        (site.folder / f"soft-{file}").symlink_to(file)
        (site.folder / f"hard-{file}").hardlink_to(site.folder / file)
        for alias in (file, f"out/../{file}", f"soft-{file}", f"hard-{file}"):
            assert f"cannot write '{alias}'" in site.error(*WRITERS[name].split(), alias)
        assert (site.folder / file).read_bytes() == before


@pytest.mark.parametrize("name", WRITERS)
def test_an_output_replaces_no_device(site, name):
    os.mkfifo(site.folder / "pipe")
    assert "not a regular file" in site.error(*WRITERS[name].split(), "pipe")


@pytest.mark.parametrize("command", PRINTERS)
def test_a_closed_pipe_ends_quietly(site, command):
    reading, writing = os.pipe()
    os.close(reading)
    done = start(site, command, stdout=writing)
    os.close(writing)
    assert done.returncode == -signal.SIGPIPE
    assert done.stderr == start(site, command).stderr or done.stderr == ""


@pytest.mark.parametrize("command", PRINTERS)
def test_printing_to_a_full_disk_is_an_error(site, command):
    with Path("/dev/full").open("w") as full:
        done = start(site, command, stdout=full)
    assert done.returncode == 2
    assert "cannot write" in done.stderr and "No space left" in done.stderr


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


def empty(path):
    os.truncate(path, 0)


def column_of(file):
    return file["jobs/end" if "jobs" in file else "figures/value"]


def change_a_byte(path):
    with h5py.File(path) as file:
        chunk = column_of(file).id.get_chunk_info(0)
    content = bytearray(path.read_bytes())
    content[chunk.byte_offset + chunk.size - 1] ^= 1
    path.write_bytes(content)


def remove_a_column(path):
    with h5py.File(path, "r+") as file:
        del file[column_of(file).name]


def claim_endless_rows(path):
    with h5py.File(path, "r+") as file:
        del file["notes/text"]
        file.create_dataset("notes/text", (10**12,), "S8", chunks=(1024,))


def make_newer(path):
    with h5py.File(path, "r+") as file:
        file.attrs["format_version" if "jobs" in file else "sweep_format_version"] = 99


HARMS = {
    cut_short: "damaged or cut short",
    empty: "damaged or cut short",
    change_a_byte: "the file is damaged",
    remove_a_column: "the file is damaged",
    claim_endless_rows: "the file is damaged, in 'notes'",
    make_newer: "use a newer",
}


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize(("file", "readers"), [("run.h5", RUN_READERS), ("sweep.h5", SWEEP_READERS)])
def test_a_damaged_or_newer_file_is_refused(site, harm, file, readers):
    harm(Path(shutil.copy(site.folder / file, site.folder / "bad.h5")))
    for reader in readers:
        error = site.error(*reader.format("bad.h5").split())
        assert error.startswith("error: bad.h5: ") and HARMS[harm] in error
    assert not (site.folder / "report.html").exists()


def test_a_changed_byte_in_any_index_of_the_file_is_refused_or_harmless(site):
    content = (site.folder / "run.h5").read_bytes()
    sound = site("export", "run.h5", "jobs")
    blocks = [block.start() for block in re.finditer(b"FRHP|FHDB|BTHD|BTLF", content)]
    assert blocks
    for block in blocks:
        (site.folder / "bad.h5").write_bytes(
            content[: block + 8] + bytes([content[block + 8] ^ 1]) + content[block + 9 :]
        )
        done = start(site, "export bad.h5 jobs")
        assert (done.returncode, done.stdout) == (0, sound) or (done.returncode == 2 and "damaged" in done.stderr)


@pytest.mark.parametrize("reader", [reader for reader in RUN_READERS if reader not in SWEEP_READERS])
def test_a_sweep_is_not_taken_for_a_run(site, reader):
    assert "this is a sweep" in site.error(*reader.format("sweep.h5").split())


@pytest.mark.parametrize(
    ("column", "value", "table"),
    [
        ("scenario/hosts/cpu_factor", 0, "scenario/hosts"),
        ("scenario/hosts/size", -1, "scenario/hosts"),
        ("scenario/jobs/submit", 6000, "scenario/jobs"),  # After the second job's.
        ("scenario/jobs/submit", -1, "scenario/jobs/submit"),
        ("scenario/jobs/stages", 0, "scenario/jobs"),
        ("scenario/jobs/stages", 1, "scenario/stages"),
        ("scenario/stages/job", 1, "scenario/jobs"),
        ("scenario/stages/tasks", 0, "scenario/stages"),
        ("scenario/stages/duration", 0, "scenario/stages"),
        ("scenario/stages/first_duration", 7, "scenario/stages"),
        ("scenario/dependencies/stage", 1, "scenario/dependencies"),  # It waits for itself.
        ("scenario/dependencies/stage", 2, "scenario/stages"),  # Of the other job.
        ("jobs/queue", 2**32 - 1, "jobs"),
        ("jobs/end", 2**63 - 1, "jobs"),
    ],
)
def test_values_that_no_run_can_have_are_refused(site, column, value, table):
    with h5py.File(site.folder / "run.h5", "r+") as file:
        file[column][0] = value
    assert f"damaged, in '{table}'" in site.error("explain", "run.h5", "a")


def test_counts_and_steps_that_no_run_can_have_are_refused(site):
    with h5py.File(site.folder / "run.h5", "r+") as file:
        file["tasks/count"][0] = -(2**31)
        file.attrs["last_step"] = -(2**63)
    assert "damaged, in 'tasks/count'" in site.error("export", "run.h5", "tasks")
    assert "damaged, in 'step'" in site.error("export", "run.h5", "queues")


@pytest.mark.parametrize("column", ["used", "reserved", "pending", "peak"])
@pytest.mark.parametrize("value", [-1, 2**63 - 1])
def test_amounts_that_no_queue_can_have_are_refused(site, column, value):
    with h5py.File(site.folder / "run.h5", "r+") as file:
        file[f"queues/{column}"][0] = value
    assert f"damaged, in 'queues/{column}'" in site.error("show", "run.h5", "queues")


def test_tasks_that_are_not_in_the_order_of_their_ends_are_refused(site):
    with h5py.File(site.folder / "run.h5", "r+") as file:
        file["tasks/end"][2] = 1
    assert "damaged, in 'tasks'" in site.error("show", "run.h5", "hosts", "--at", "70")


def test_an_input_cannot_drive_the_terminal_through_a_warning_or_an_error(headroom):
    warned = headroom.call("run", *headroom.inputs(SCENARIO, "job,submit,duration,x\x1b[2J\nj,0,5,1\n")).stderr
    refused = headroom.error("run", *headroom.inputs(SCENARIO, "job,submit,duration\nj,0,5\x1b[2J\n"))
    assert "'x?[2" in warned and "'5?[2J'" in refused


@pytest.mark.parametrize("flag", ["--shard=3/2", "--threads=0"])
def test_a_sweep_with_a_bad_flag_leaves_no_journal(site, flag):
    assert "out of range" in site.error(*SWEEP.split(), flag, "-o", "out/result")
    assert not list((site.folder / "out").iterdir())
