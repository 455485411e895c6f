"""Run by `cargo test --workspace`, which provides a master and names a pool in BERTH_TEST_POOL."""

import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import unittest.mock
import warnings
from datetime import datetime, timedelta, timezone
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
# It fails the first time.
SHARD = """
import berth
print(berth.index(), berth.inputs())
mark = berth.checkpoint_dir() / "mark"
if not mark.exists():
    mark.touch()
    raise SystemExit(1)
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

    def test_tasks_are_steered_by_label_and_clusters_are_listed(self):
        labels = {"steered": POOL}
        tasks = [self.client.submit({"pool": [POOL], "run": "x", "start_after": "1d", "labels": labels}) for _ in "ab"]
        self.assertEqual(self.client.tasks(labels=labels, idle=True), [])
        self.assertEqual([self.client.pause_matching(labels), self.client.resume_matching(labels)], [2, 2])
        self.assertEqual(self.client.cancel_matching(labels), 2)
        self.assertEqual([task["state"] for task in self.client.wait(tasks)], ["Cancelled"] * 2)
        self.assertEqual([(it["name"], it["state"]) for it in self.client.clusters()], [("local", "Ready")])
        self.assertEqual(self.client.usage(cluster="absent"), [])
        with self.assertRaisesRegex(berth.BerthError, "answers, so it is not lost"):
            self.client.declare_lost("local")

    def test_a_rerun_keeps_its_list_of_pools_and_each_pools_defaults(self):
        other = {"name": f"{POOL}-other", "node_selector": {"no": "nodes"}, "defaults": {"image": "other"}}
        with warnings.catch_warnings(action="ignore"):
            self.client.apply_pool(other)
            task = self.client.submit({"pool": [other["name"], POOL], "run": "true"})
            self.assertEqual(self.client.wait(task)["pool"], POOL)
            again = self.client.rerun(task, dry_run=True)
        self.assertEqual([pool["name"] for pool in again["pools"]], [other["name"], POOL])
        self.assertEqual(again["spec"]["image"], "other")

    def test_a_slurm_script_runs_with_its_arguments_and_exported_variables(self):
        script = self.folder / "job.sh"
        script.write_text("#!/bin/sh\n#SBATCH --qos=high --export=BERTHS_POOL\nsrun echo $1 $BERTHS_POOL\n")
        self.enterContext(unittest.mock.patch.dict(os.environ, BERTHS_POOL="mine"))
        with self.assertWarnsRegex(UserWarning, "--qos .line 2.: has no effect"):
            task = self.client.sbatch(script, 0.1, flags=f"-p {POOL} --wait", workdir=self.folder)
            self.assertEqual(self.client.convert_slurm(script, flags=["-N2"])["replicas"], 2)
        self.assertEqual((task["state"], list(self.client.logs(task))), ("Succeeded", ["0.1 mine"]))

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

    def test_an_array_waits_for_a_task_and_keeps_its_indexes(self):
        first = self.client.submit({"pool": POOL, "run": "true", "start_after": timedelta(days=1)})
        waits = {"after": {"id": first, True: "end"}, "start_after": datetime(2020, 1, 1, tzinfo=timezone.utc)}
        array = self.client.submit({"pool": POOL, "run": "true", "array": {"indexes": range(1, 6, 2)}, **waits})
        self.assertEqual((first["reason"], array["reason"], array["counts"]["total"]), ("StartAfter", "Dependency", 3))
        self.assertEqual(array["spec"]["after"], [{"id": first["id"], "on": "end"}])
        self.assertEqual(self.client.failures(array), [])
        self.client.wait(self.client.cancel(array), timeout=120)
        self.client.cancel(first)

    def test_a_pipeline_runs_its_steps_folder_and_then_what_failed(self):
        (self.folder / "code").mkdir()
        (self.folder / "code" / "shard.py").write_text(SHARD)
        file = self.folder / "pipeline.yaml"
        file.write_text(f"pool: {POOL}\nsteps:\n  a: {{workdir: code, run: python3 shard.py, array: {{indexes: 7}}}}")
        pipeline = self.client.wait(self.client.submit(file), timeout=180)
        self.assertEqual([group["indexes"] for group in self.client.failures(pipeline["steps"]["a"])], [[7]])
        self.assertEqual(self.client.wait(self.client.rerun(pipeline, failed=True), timeout=180)["state"], "Succeeded")
        self.assertEqual([line.partition("] ")[2] for line in self.client.logs(pipeline)], ["7 {}"])
        self.assertEqual(list(self.client.rerun(pipeline, dry_run=True)["steps"]), ["a"])

    def test_a_task_has_samples_apart_from_its_metrics(self):
        task = self.client.submit({"pool": POOL, "setup": "export SECONDS_TO_RUN=9999", "run": "sleep $SECONDS_TO_RUN"})
        while not (samples := self.client.system_metrics(task)):
            self.assertIsNone(self.client.get(task)["finished_at"])
            time.sleep(0.2)
        self.assertEqual(set(samples[0]), {"rank", "seconds", "system.cpu", "system.memory"})
        self.assertGreaterEqual(self.client.resources(task)["peak_memory"], samples[0]["system.memory"])
        self.assertEqual(self.client.metrics(self.client.cancel(task)), [])

    def test_refusals_and_time_outs_are_exceptions(self):
        with self.assertRaisesRegex(berth.BerthError, "did you mean `replicas`") as caught:
            self.client.submit({"pool": POOL, "run": "x", "replcas": 2})
        self.assertEqual((caught.exception.status, caught.exception.field), (422, "replcas"))
        task = self.client.submit({"pool": POOL, "run": "sleep 9999"})
        self.assertRaises(TimeoutError, self.client.wait, task, timeout=0)
        self.assertEqual(self.client.wait(self.client.cancel(task))["state"], "Cancelled")

    def test_a_dry_run_lists_the_files_of_a_dict_and_of_a_file(self):
        file = self.folder / "task.yaml"
        file.write_text(f"pool: {POOL}\nworkdir: .\nrun: x")
        (self.folder / ".berthignore").write_text("berth/")
        left_out = [{"path": "berth/", "reason": ".berthignore"}]
        expected = {"uploaded": [".berthignore", "task.yaml", "train.py"], "left_out": left_out}
        for spec in (file, {"pool": POOL, "workdir": self.folder, "run": "x"}):
            self.assertEqual(self.client.submit(spec, dry_run=True)["workdir_files"], expected)

    def test_a_pools_dry_run_warns_and_stores_nothing(self):
        name = f"{POOL}-dry"
        file = self.folder / "pool.yaml"
        file.write_text(f"name: {name}\nscheduler: kubernetes\nteams: {{vision: {{weight: 2}}}}")
        for spec in (file, {"name": name, "scheduler": "kubernetes", "teams": {"vision": {"weight": 2}}}):
            with self.assertWarnsRegex(UserWarning, "teams.vision"):
                self.assertEqual(self.client.apply_pool(spec, dry_run=True)["name"], name)
        with self.assertRaises(berth.BerthError) as caught:
            self.client.pool(name)
        self.assertEqual(caught.exception.status, 404)

    def test_a_pool_needs_a_name_and_valid_yaml(self):
        with self.assertRaisesRegex(berth.BerthError, "name: is missing"):
            self.client.apply_pool({"namespace": "ml"}, dry_run=True)
        file = self.folder / "pool.yaml"
        file.write_text("name: a100\nteams: {")
        with self.assertRaisesRegex(berth.BerthError, "is not valid YAML"):
            self.client.apply_pool(file, dry_run=True)

    def test_a_pool_and_its_queue_are_read(self):
        self.assertEqual(self.client.pool(POOL)["name"], POOL)
        self.assertIsInstance(self.client.pool_queue(POOL), list)

    def test_a_reservation_is_tried_without_being_stored(self):
        name = f"{POOL}-upkeep"
        settings = {
            "pool": POOL,
            "count": 1,
            "start": datetime(2099, 1, 1, tzinfo=timezone.utc),
            "end": timedelta(hours=2),
        }
        self.assertEqual(self.client.reserve(name, dry_run=True, **settings)["end"], "2099-01-01T02:00:00Z")
        self.assertEqual(self.client.reservations(pool=POOL), [])
        with self.assertRaisesRegex(berth.BerthError, "count: the pool"):
            self.client.reserve(name, **{**settings, "count": 99})
        with self.assertRaisesRegex(berth.BerthError, "there is no reservation"):
            self.client.delete_reservation(name)

    def test_usage_has_what_was_held_and_what_was_used(self):
        self.client.wait(self.client.submit({"pool": POOL, "run": "sleep 2"}))
        (row,) = self.client.usage("pool", since=datetime(2020, 1, 1).date(), pool=POOL)
        self.assertEqual((row["pool"], row["gpu_hours"], row["gpu_hours_used"]), (POOL, 0, None))

    def test_work_is_found_by_name_gives_its_code_back_and_is_removed(self):
        git = ["git", "-C", self.folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for words in (["init", "-qb", "trunk"], ["add", "."], ["commit", "-qm", "first"]):
            subprocess.run([*git, *words], check=True)
        spec = {"pool": POOL, "name": f"Needle-{POOL}", "workdir": self.folder, "run": "true"}
        task = self.client.wait(self.client.submit(spec))
        self.assertEqual([found["id"] for found in self.client.tasks(search=f"needle-{POOL}")], [task["id"]])
        origin = self.client.download_code(task, self.folder / "old")["git"]
        self.assertEqual((origin["branch"], origin["dirty"]), ("trunk", False))
        self.assertEqual((self.folder / "old/train.py").read_text(), (self.folder / "train.py").read_text())
        self.assertEqual(self.client.remove(task)["tasks"], 1)
        self.assertEqual(self.client.tasks(search=f"needle-{POOL}"), [])

    def test_secrets_tokens_and_notices_are_ones_own_to_set(self):
        self.assertRaisesRegex(TypeError, "NoneType", self.client.set_secret, POOL, None)
        self.client.set_secret(POOL, "a value")
        self.assertIn(POOL, [secret["name"] for secret in self.client.secrets()])
        self.client.delete_secret(POOL)
        token = self.client.create_token("nightly", "1h")
        self.assertIn("nightly", [known.get("name") for known in self.client.tokens()])
        self.client.revoke_token(token["id"])
        self.assertRaisesRegex(berth.BerthError, "revoked", berth.Client(token=token["token"]).tasks)
        self.assertEqual(self.client.set_notifications(on="failure")["notify"], ["failure"])
        with self.assertRaisesRegex(berth.BerthError, "is not allowed"):
            self.client.set_notifications(webhook="http://127.0.0.1:1/hook")
