"""A converted trace runs as its original does, and a replay is set against its history. Usage: HEADROOM"""

import csv
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "bench"))
from sample_files import TRACES

HEADROOM = Path(sys.argv.pop(1)).resolve()
ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
HOSTS = ["--hosts", "40x:cpu=128,memory=2TiB,gpu=8"]
SAMPLES = [
    "swf/HPC2N-2002-head.swf",
    "rumen/2jobs2min-rumen-jh.json",
    "sls/inputsls.json",
    "yarn-rest/eagle-mr-apps.json",
    "sacct/ub-all-columns.log",
    "lsf/lsb.acct.eda-sites",
    "alibaba/openb_pod_list_default.csv.gz",
]
HISTORY = "job,submit,queue,kind,tasks,duration,recorded_start\na,0,x,gang,4,100,5\nb,10,y.z,gang,4,50,130\n"


class Convert(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def headroom(self, *words):
        done = subprocess.run([HEADROOM, *words], cwd=self.folder, capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 3), done.stderr)
        return done.stdout

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def tables(self, *inputs):
        self.headroom("run", *inputs)
        return [self.headroom("export", "run.h5", table) for table in ("jobs", "tasks", "queues")]

    def check(self, trace, *changes):
        converted = self.write("converted.csv", self.headroom("convert", trace, *changes))
        policy = [*HOSTS, "--policy", "easy", "--step", "1d"]
        self.assertTrue(self.tables("--trace", trace, *policy, *changes) == self.tables("--trace", converted, *policy))

    def test_real_traces(self):
        for sample in SAMPLES:
            with self.subTest(sample):
                if not DATA.exists():
                    self.skipTest("no public data")
                self.check(DATA / sample)

    def test_formats_with_no_small_public_sample(self):
        for name in ("spark", "yarn-summary", "alibaba-tasks", "google-tasks"):
            with self.subTest(name):
                records = (TRACES[name].record(n) for n in range(120 if name == "google-tasks" else 3))
                self.check(self.write("log", "\n".join(records) + "\n"))

    def test_converted_hosts_run_alike(self):
        jobs = ["--trace", self.write("jobs.csv", "job,submit,duration,tasks,memory\na,0,60,8,1G\n")]
        for text in ("host,memory\nh,64G\n", "NODELIST CPUS MEMORY\nn[1-2] 2 4096\n"):
            original = self.write("original", text)
            converted = self.write("hosts.csv", self.headroom("convert", original))
            self.assertEqual(self.tables(*jobs, "--hosts", original), self.tables(*jobs, "--hosts", converted))

    def test_what_if(self):
        trace = self.write("made.csv", self.headroom("generate", "jobs=200,kind=mapreduce,queues=a+=b,memory=1G:8G"))
        self.check(trace, *(f"--set=traces.0.{change}" for change in ("load=1.5", "jitter=1m", "warm_up=1h")))

    def test_hosts(self):
        hosts = self.write("hosts.csv", "Host;Count;CPU;Memory;Label\nbig;2;8;1,5G;gpu\n")
        self.assertEqual(self.headroom("convert", hosts), "host,memory,cpu,label\nbig-1,1536,8,gpu\nbig-2,1536,8,gpu\n")
        self.assertEqual(self.headroom("convert", self.write("bare.csv", "host,mem\nh,1G\n")), "host,memory\nh,1024\n")

    def test_the_tally_outlives_converting(self):
        log = self.write("secret.swf", "".join(f"{n} 0 0 {run} 1{' -1' * 13}\n" for n, run in ((1, 5), (2, -1))))
        nodes = self.write("secret.json", '{"rack": "r", "nodes": [{"node": "a"}]}')
        jobs, hosts = (self.headroom("convert", file, "--anonymize") for file in (log, nodes))
        self.assertNotIn("secret", jobs + hosts)
        inputs = ["--trace", self.write("jobs.csv", jobs), "--hosts", self.write("hosts.csv", hosts)]
        summary = " ".join(self.headroom("run", *inputs, "--policy", "easy").split())
        self.assertIn("1 swf record dropped: no run time.", summary)
        self.assertIn("1 sls-nodes record kept on a guess", summary)

    def test_recorded_jobs_end_as_recorded(self):
        rows = ["staged,0,am,,master,,,5,9000", "staged,0,map,,,3,10,,", "staged,0,reduce,map,gang,2,20,,"]
        rows += ["wide,0,,,,2,10 30,7,100"]
        header = "job,submit,stage,after,kind,tasks,duration,recorded_start,recorded_end\n"
        jobs = self.tables("--trace", self.write("jobs.csv", header + "\n".join(rows)), *HOSTS, "--policy", "recorded")
        times = [(float(job["start"]), float(job["end"])) for job in csv.DictReader(jobs[0].splitlines())]
        self.assertEqual(times, [(5, 9000), (7, 100)])

    def summary(self, *flags):
        inputs = ["--trace", self.write("history.csv", HISTORY), "--hosts", "1x:cpu=4"]
        return json.loads(self.headroom("run", *inputs, "--json", *flags))

    def test_against_history(self):
        history = self.summary("--policy", "fcfs")["history"]  # The waits are 0 and 90, and were 5 and 120.
        figures = [history["all"][key] for key in ("simulated.mean", "recorded.mean", "miss.mean")]
        self.assertEqual(figures, [45, 62.5, 17.5])
        self.assertEqual(history["worst"][0]["job"], "b")
        by_queue = {queue: figures["recorded.mean"] for queue, figures in history["queues"].items()}
        self.assertEqual(by_queue, {"root.x": 5, "root.y.z": 120})

    def test_recorded(self):
        summary = self.summary("--policy", "recorded", "--set", "hosts.0.cpu_factor=0.5")
        self.assertEqual(summary["metrics"]["wait.mean"], 62.5)
        self.assertAlmostEqual(summary["queues"]["root.y"]["metrics"]["utilization.cpu"], 50 / 180, places=5)

    def test_warm_up_counts_in_no_metric(self):
        metrics = self.summary("--policy", "recorded", "--set", "traces.0.warm_up=5")["metrics"]
        self.assertEqual((metrics["jobs"], metrics["wait.mean"]), (1, 120))
        self.assertAlmostEqual(metrics["utilization.cpu"], (95 + 50) / 170, places=5)


if __name__ == "__main__":
    unittest.main()
