"""Run by `cargo test --workspace`, which provides a master and names a pool in BERTH_TEST_POOL."""

import math
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import berth

POOL = os.environ["BERTH_TEST_POOL"]
TRAINER = """
import berth
settings = berth.hparams({"opt": {"lr": 1.0, "kind": "sgd"}})
for step in (1, 2):
    berth.report(step=step, loss=settings["opt"]["lr"] / step, odd=float("nan"))
(berth.checkpoint_dir() / "model").write_text(settings["opt"]["kind"])
"""


class Sdk(unittest.TestCase):
    def setUp(self):
        self.client = berth.Client()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(Path(berth.__file__).parent, self.folder / "berth")
        (self.folder / "train.py").write_text(TRAINER)

    def test_the_helpers_need_neither_berth_nor_any_package(self):
        run = subprocess.run([sys.executable, "-S", "train.py"], cwd=self.folder, env={}, capture_output=True)
        self.assertEqual(run.stdout.splitlines()[-1], b'berth-metrics {"step": 2, "loss": 0.5, "odd": NaN}')
        self.assertEqual((self.folder / "checkpoints" / "model").read_text(), "sgd")

    def test_a_file_is_submitted_as_typed_with_its_folder(self):
        for name, text in {".gitignore": "*.log\nberth/\n", "a.log": "", "b.log": "", ".berthignore": "!b.log"}.items():
            (self.folder / name).write_text(text)
        file = self.folder / "task.yaml"
        file.write_text(f"pool: {POOL}\nworkdir: .\nenv: {{V: 3.10}}\nrun: echo $V; ls; exit 3")
        task = self.client.submit(file)
        self.assertEqual(list(self.client.logs(task, follow=True)), ["3.10", "b.log", "task.yaml", "train.py"])
        self.assertEqual(self.client.wait(task)["exit_code"], 3)
        self.assertEqual(self.client.upload(self.folder), task["spec"]["workdir"])

    def test_an_experiments_trials_come_back_as_flat_rows(self):
        space = {"opt": {"lr": {"type": "categorical", "vals": [0.5, 4.0]}}}
        spec = {"pool": POOL, "run": "python3 train.py", "workdir": self.folder, "hyperparameters": space}
        experiment = self.client.wait(self.client.submit({**spec, "searcher": {"name": "grid", "metric": "loss"}}))
        rows = self.client.trials(experiment)
        self.assertEqual([(row["hparams.opt.lr"], row["metric"]) for row in rows], [(0.5, 0.25), (4.0, 2.0)])
        self.assertEqual(experiment["best_trial"]["id"], rows[0]["id"])
        curve = self.client.metrics(rows[1]["id"])
        self.assertEqual([(row["step"], row["loss"]) for row in curve], [(1, 4.0), (2, 2.0)])
        self.assertTrue(math.isnan(curve[0]["odd"]))

    def test_refusals_and_time_outs_are_exceptions(self):
        with self.assertRaisesRegex(berth.BerthError, "did you mean `replicas`") as caught:
            self.client.submit({"pool": POOL, "run": "x", "replcas": 2})
        self.assertEqual((caught.exception.status, caught.exception.field), (422, "replcas"))
        task = self.client.submit({"pool": POOL, "run": "sleep 9999"})
        self.assertRaises(TimeoutError, self.client.wait, task, timeout=0)
        self.assertEqual(self.client.wait(self.client.cancel(task))["state"], "Cancelled")
