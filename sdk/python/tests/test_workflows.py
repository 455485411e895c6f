"""Dependencies, arrays and pipelines, against the fake master."""

import json
import os
import unittest
from datetime import date, datetime, timedelta, timezone
from unittest import mock

import berth
import yaml
from fake_folders import refusal
from fake_master import MasterTest

try:
    import numpy
    import pandas
except ImportError:
    numpy = pandas = None

ANSWER = {"id": 41, "state": "Queued", "spec": {}}


class Values(MasterTest):
    def sent(self, field, value):
        self.client.submit({"steps": {"a": {field: value}}})
        in_step = self.last_body()["steps"]["a"][field]
        self.client.submit({field: value})
        self.assertEqual(self.last_body()[field], in_step)
        return in_step

    def test_each_kind_of_work_has_its_route(self):
        for spec, route in [
            ({"after": 1, "array": None, "steps": None}, "tasks"),
            ({"array": {}}, "experiments"),
            ({"array": {"count": 2}, "steps": {"a": {}}}, "pipelines"),
        ]:
            (self.here / "file").write_text(yaml.safe_dump(spec))
            for given in (spec, self.here / "file"):
                self.client.submit(given)
                self.assertEqual(self.master.requests[-1].path, route)

    def test_work_is_named_by_its_id_or_by_the_masters_answer(self):
        self.assertEqual(self.sent("after", ANSWER), [{"id": 41}])
        entries = [7, "prepare", {"id": ANSWER, "on": "end"}, {**ANSWER, "on": "failure"}]
        expected = [7, "prepare", {"id": 41, "on": "end"}, {"id": 41, "on": "failure"}]
        self.assertEqual(self.sent("after", entries), expected)
        self.assertEqual(self.sent("inputs", {"/a": ANSWER, "/b": "prepare"}), {"/a": 41, "/b": "prepare"})
        self.assertRaises(TypeError, self.client.submit, {"after": [True]})

    def test_on_survives_pyyaml_and_a_misspelling_is_left_to_the_master(self):
        self.assertEqual(self.sent("after", yaml.safe_load("[{id: 4, on: end}]")), [{"id": 4, "on": "end"}])
        self.assertEqual(self.sent("after", {"id": 4, "when": "end"}), [{"id": 4, "when": "end"}])

    def test_a_start_is_a_length_or_a_time_with_its_zone(self):
        evening = datetime(2027, 1, 5, 22, tzinfo=timezone(timedelta(hours=1)))
        self.assertEqual(self.sent("start_after", evening), "2027-01-05T22:00:00+01:00")
        lengths = [timedelta(days=1, milliseconds=1), timedelta(hours=-1), "2h"]
        self.assertEqual([self.sent("start_after", it) for it in lengths], ["86401s", "0s", "2h"])
        for vague in (datetime(2027, 1, 5, 22), date(2027, 1, 5)):
            error = self.assert_refused("no time zone", self.client.submit, {"steps": {"a": {"start_after": vague}}})
            self.assertEqual(error.field, "steps.a.start_after")

    def test_indexes_are_joined_into_ranges(self):
        for given, text in [
            (range(1_000_000), "0-999999"),
            (range(9, 0, -2), "1-9:2"),
            ([200, 3, 1, 5, 3, 300], "1-5:2,200,300"),
            ({7}, "7"),
            ("1-9", "1-9"),
        ]:
            self.assertEqual(self.sent("array", {"indexes": given}), {"indexes": text})
        self.assertEqual(self.sent("array", range(3)), {"indexes": "0-2"})
        self.assert_refused("is empty", self.client.submit, {"array": {"indexes": range(0)}})
        self.assert_refused("-1 is negative", self.client.submit, {"array": [2, -1]})
        for mistake in ([True, False], [0.5]):
            self.assertRaises(TypeError, self.client.submit, {"array": mistake})

    @unittest.skipIf(pandas is None, "needs numpy and pandas")
    def test_real_numpy_and_pandas(self):
        table = pandas.DataFrame({"id": [4, 5], "metric": [0.1, 0.2]})
        for given in (table, table["id"], numpy.array([4, 5]), [numpy.int64(4), table.iloc[1]]):
            self.assertEqual(self.sent("after", given), [4, 5])
        self.assertEqual(self.sent("inputs", {"/in": numpy.int32(4)}), {"/in": 4})
        self.assertEqual(self.sent("array", {"indexes": numpy.arange(3)}), {"indexes": "0-2"})
        self.assertEqual(self.sent("start_after", pandas.Timedelta("1min")), "60s")


class Folders(MasterTest):
    def setUp(self):
        super().setUp()
        for name in ("top", "own"):
            (self.here / name).mkdir()
            (self.here / name / f"{name}.py").touch()
        self.top, self.own = (self.client.upload(self.here / name) for name in ("top", "own"))
        self.master.requests.clear()

    def sent_text(self, text, encoding="utf-8", **options):
        (self.here / "file").write_bytes(text.encode(encoding))
        self.client.submit(self.here / "file", **options)
        return self.master.requests[-1].body.decode()

    def test_each_folder_of_a_dict_goes_up_once(self):
        folders = {"a": self.here / "own", "b": self.here / "top/../own", "c": self.here / "top", "d": "sha256:abc"}
        spec = {"workdir": self.here / "top", "steps": {name: {"workdir": it} for name, it in folders.items()}}
        self.client.submit(spec)
        sent = [step["workdir"] for step in self.last_body()["steps"].values()]
        self.assertEqual(sent, [self.own, self.own, self.top, "sha256:abc"])
        self.assertEqual((self.master.requests[-1].query["workdir"], len(self.master.archives())), (self.top, 2))

    def test_a_file_keeps_its_lines_and_its_spelling(self):
        text = "# é\nworkdir: top\nsteps:\n  a: {workdir: OWN, env: {V: 3.10}}\n  b:\n    workdir: OWN # too\n"
        text += "    after: [{id: a, on: end}]\n  c: {workdir: null}\n"
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.assertEqual(self.sent_text(text.replace("OWN", "own"), encoding), text.replace("OWN", f'"{self.own}"'))

    def test_anchors_merges_and_blocks_are_followed(self):
        text = """x-folder: &folder own
x-base: &base {workdir: top}
steps:
  a: {workdir: *folder, name: *folder}
  b: {<<: *base}
  c: {<<: [*base], workdir: &mine own}
  d: {workdir: *mine, name: *mine}
  e:
    workdir: >-
      own
    name: e
"""
        sent = self.sent_text(text)
        steps = yaml.safe_load(sent)["steps"].values()
        self.assertEqual([step["workdir"] for step in steps], [self.own, self.top, self.own, self.own, self.own])
        self.assertEqual([step.get("name") for step in steps], ["own", None, None, "own", "e"])
        self.assertEqual(sent.count("\n"), text.count("\n"))

    def test_json_with_tabs_is_read_too(self):
        sent = self.sent_text(json.dumps({"steps": {"a": {"workdir": "own"}}}, indent="\t"))
        self.assertEqual(json.loads(sent), {"steps": {"a": {"workdir": self.own}}})

    def test_a_dry_run_uploads_no_steps_folder(self):
        self.assertEqual(self.sent_text("steps: {a: {workdir: own}}", dry_run=True), "steps: {a: {workdir: null}}")
        answer = self.client.submit({"steps": {"a": {"workdir": self.here / "own"}}}, dry_run=True)
        self.assertEqual((answer["workdir_files"]["uploaded"], self.master.archives()), (["own.py"], []))


class Pipelines(MasterTest):
    """Pipeline 20 has task 21, and array 22 with the element 23."""

    def setUp(self):
        super().setUp()
        shards = {"after": [{"id": 21, "on": "end"}, {"id": 5, "on": "success"}], "inputs": {"/in": 21}}
        self.master.add_task(21, spec={"run": "prepare"}, log=["ready"])
        self.master.add_experiment(22, spec={**shards, "array": {"count": 1, "max_running": 9}}, failures=[{}])
        self.master.add_task(23, spec=shards, experiment=22, index=0, log=["done"])
        self.master.add_pipeline(20, prepare=21, shards=22)

    def test_a_pipelines_id_is_taken_like_any_other(self):
        self.assertEqual([it["id"] for it in self.client.pipelines(user="ada")], [20])
        self.assertEqual([self.client.pause(20)["state"], self.client.resume(20)["state"]], ["Paused", "Running"])
        self.assertEqual(self.client.wait(self.client.cancel(20))["state"], "Cancelled")
        self.assertEqual(list(self.client.logs(20)), ["[21] ready", "[23] done"])
        self.assert_refused("there is no 99", self.client.get, 99)
        self.assert_refused("there is no 99", list, self.client.logs(99))

    def test_arrays_are_filtered_and_their_results_read(self):
        self.client.tasks(elements=False, limit=1)
        self.client.experiments(array=True)
        tasks, experiments = (request.query for request in self.master.requests)
        self.assertEqual((tasks["elements"], experiments["array"]), ("False", "True"))
        self.assertEqual((self.client.failures(22), self.client.trials(22)[0]["index"]), ([{}], 0))

    def test_what_failed_is_run_again_as_it_was_and_never_twice(self):
        self.client.rerun(22, failed=True)
        self.master.meddle = lambda request, _: request.method == "POST" and refusal(504, "no answer")
        self.assert_refused("no answer", self.client.rerun, 20, failed=True)
        self.assert_refused("is for an array", self.client.rerun, 21, failed=True)
        for change in ({"name": "x"}, {"dry_run": True}, {"continue_": True}, {"workdir": "."}):
            self.assert_refused("as it was", self.client.rerun, 22, failed=True, **change)
        self.assertEqual([it.path for it in self.master.sent("POST")], ["experiments/22/retry", "pipelines/20/retry"])

    def test_an_element_runs_again_as_an_array_of_one(self):
        self.client.rerun(23, {"inputs./v1.0": ANSWER}, after=ANSWER, start_after=timedelta(minutes=1))
        expected = {"after": [{"id": 41}], "inputs": {"/in": 21, "/v1.0": 41}, "start_after": "60s"}
        self.assertEqual(self.master.requests[-1].path, "experiments")
        self.assertEqual(self.last_body(), {**expected, "array": {"indexes": 0}})

    def test_a_pipeline_runs_again_with_its_steps_names(self):
        self.client.rerun(20, {"steps.shards.array.indexes": [3, 4]}, steps={"prepare": {"labels": {"a.b": "c"}}})
        shards = {
            "after": [{"id": "prepare", "on": "end"}, {"id": 5, "on": "success"}],
            "inputs": {"/in": "prepare"},
            "array": {"indexes": "3-4", "max_running": 9},
        }
        steps = {"prepare": {"run": "prepare", "labels": {"a.b": "c"}}, "shards": shards}
        self.assertEqual(self.last_body(), {"name": "nightly", "steps": steps})
        self.assert_refused("no such step", self.client.rerun, 20, {"steps.shard.run": "x"})
        self.assert_refused("no folder of its own", self.client.rerun, 20, continue_=True)
        with self.assertWarnsRegex(UserWarning, "Each step keeps"):
            self.client.rerun(20, time_limit="1h")


class Helpers(unittest.TestCase):
    def test_the_index_and_the_inputs_come_from_the_pods_variables(self):
        inputs = {"/model": {"id": 4, "hparams": {"lr": 0.1}}}
        with mock.patch.dict(os.environ, {"BERTH_INDEX": "0", "BERTH_INPUTS": json.dumps(inputs)}):
            self.assertEqual((berth.index(), berth.inputs()), (0, inputs))
        with mock.patch.dict(os.environ, clear=True):
            self.assertEqual((berth.index(), berth.inputs()), (None, {}))
