"""Lists, changes, reruns and results, against the fake master."""

import json
import math
import signal
import unittest
import warnings
from pathlib import Path

from fake_folders import refusal
from fake_master import MasterTest

try:
    import numpy
    import pandas
except ImportError:
    numpy = pandas = None


class Array:
    """All that the client needs of a numpy array or scalar."""

    def __init__(self, value):
        self.tolist = lambda: value


def series(name, *values):
    return {"name": name, "points": [{"step": step, "value": value} for step, value in enumerate(values, 1)]}


def ids(items):
    return [item["id"] for item in items]


class SweepTest(MasterTest):
    """Task 1, and experiment 10 with the trials 11 to 13, of which the first has ended."""

    def setUp(self):
        super().setUp()
        self.master.add_task(1)
        self.master.add_experiment(10)
        for trial, state in [(11, "Succeeded"), (12, "Running"), (13, "Running")]:
            hparams = {"step": trial, "opt": {"lr": 0.5}}
            results = {"series": [series("loss", trial, "NaN")], "log": [f"I am {trial}"], "metric": trial, "step": 1}
            self.master.add_task(trial, experiment=10, state=state, hparams=hparams, **results)


class Lists(SweepTest):
    def test_every_page_is_read_up_to_the_limit(self):
        self.assertEqual(ids(self.client.tasks()), [13, 12, 11, 1])
        self.assertEqual(ids(self.client.tasks(limit=3)), [13, 12, 11])
        self.assertEqual(ids(self.client.experiments(state="Running")), [10])

    def test_filters_are_spelt_as_the_api_has_them(self):
        labels = {"paper": "a=b", "seed": Array(3), "keep": None}
        found = self.client.tasks(state=("Failed", "Succeeded"), experiment={"id": 10}, user="ada", labels=labels)
        self.assertEqual(ids(found), [11])
        expected = {"state": "Failed,Succeeded", "experiment": "10", "user": "ada", "limit": "1000"}
        self.assertEqual(self.master.requests[-1].query, {**expected, "label": ["paper=a=b", "seed=3", "keep"]})


class Steering(SweepTest):
    def test_an_update_sends_nulls_and_only_what_is_given(self):
        self.client.update(10, time_limit=None, labels={"old": None, "seed": 3}, max_trials=Array(9))
        self.assertEqual(self.master.requests[-1][:2], ("PATCH", "experiments/10"))
        self.assertEqual(self.last_body(), {"time_limit": None, "labels": {"old": None, "seed": "3"}, "max_trials": 9})

    def test_many_ids_give_a_list_and_one_gives_a_dict(self):
        self.assertEqual([it["state"] for it in self.client.pause([1, {"id": 10}])], ["Paused", "Paused"])
        self.assertEqual(self.client.resume(Array(1))["state"], "Running")
        self.assertEqual(ids(self.client.wait(self.client.cancel(range(12, 14)))), [12, 13])
        self.assertEqual(ids(self.client.get(trial for trial in (Array(11), "12"))), [11, 12])
        self.assertEqual(self.client.cancel([]), [])

    def test_one_refusal_does_not_spare_the_others(self):
        error = self.assert_refused("^11: it has ended$", self.client.cancel, Array([11, 12]))
        self.assertEqual((error.status, self.client.get(12)["state"]), (409, "Cancelled"))

    def test_what_is_no_id_stops_the_call_before_it_acts(self):
        for mistake in ([12, True], [12, 1.5], [12, [13]]):
            self.assertRaises(TypeError, self.client.cancel, mistake)
        self.assertEqual(self.master.requests, [])

    def test_waiting_for_a_list_names_what_has_not_ended(self):
        self.assertRaisesRegex(TimeoutError, "^12 ", self.client.wait, [11, 12], timeout=0)

    def test_an_experiments_running_trials_answer_even_if_one_fails(self):
        self.master.meddle = lambda request, _: request.path == "tasks/12/stacks" and refusal(409, "it has ended")
        rows = self.client.stacks(10, rank=0)
        self.assertEqual([(row["task"], row["done"]) for row in rows], [(12, False), (13, True)])
        self.assert_refused("it has ended", self.client.stacks, 12)
        self.client.cancel([12, 13])
        self.assert_refused("no trial of experiment 10 is running", self.client.stacks, 10)

    def test_a_signal_goes_by_name_and_never_twice(self):
        self.client.signal(1, signal.SIGUSR1, rank=2)
        self.assertEqual(self.last_body(), {"signal": "SIGUSR1", "rank": 2})
        self.master.meddle = lambda request, _: request.method == "POST" and refusal(504, "no answer")
        self.assert_refused("no answer", self.client.signal, 13, "TERM")
        self.assertEqual(len(self.master.sent("POST", "13/signal")), 1)


class Results(SweepTest):
    def test_curves_are_flat_rows_from_every_page(self):
        rows = self.client.curves(10, "loss", points=50)
        self.assertEqual([row["task"] for row in rows], [11, 11, 12, 12, 13, 13])
        expected = {"task": 11, "metric": "loss", "step": 1, "value": 11.0, "hparams.step": 11, "hparams.opt.lr": 0.5}
        self.assertEqual(rows[0], expected)
        self.assertTrue(math.isnan(rows[1]["value"]))
        self.assertEqual(
            self.master.requests[-1].query, {"name": "loss", "points": "50", "limit": "1000", "cursor": "2"}
        )
        self.assertEqual(self.client.curves([11, 1])[0], expected)

    def test_trials_are_ranked_again_on_every_page(self):
        rows = self.client.trials(10, metric="top1", smaller_is_better=False, rank_by="best")
        self.assertEqual(
            [(row["id"], row["metric"], row["step"]) for row in rows], [(it, it, 1) for it in (11, 12, 13)]
        )
        ranking = {"metric": "top1", "smaller_is_better": "False", "rank_by": "best", "limit": "1000"}
        self.assertEqual([request.query for request in self.master.requests], [ranking, {**ranking, "cursor": "2"}])

    def test_an_experiments_id_stands_for_its_trials(self):
        self.assertEqual(list(self.client.logs(10)), ["[11] I am 11", "[12] I am 12", "[13] I am 13"])
        self.assertEqual(self.client.metrics(10)[2], {"task": 12, "step": 1, "loss": 12.0})
        self.assertEqual([item["task"] for item in self.client.resources(10)["items"]], [12, 13])
        self.assert_refused("there is no 99", self.client.metrics, 99)

    def test_following_an_experiment_takes_in_its_last_trial(self):
        def end_with_another_trial(_):
            self.master.add_task(14, experiment=10, log=["late"])
            self.master.work["experiments"][10]["state"] = "Succeeded"

        self.sleep.side_effect = end_with_another_trial
        self.assertEqual(list(self.client.logs(10, follow=True))[2:], ["[13] I am 13", "[14] late"])


class Values(SweepTest):
    def test_a_submission_takes_a_notebooks_values(self):
        space = {"a": range(2), "b": (Path("x"), Array([1.5])), Array(3): Array(True)}
        self.client.submit({"hyperparameters": space})
        self.assertEqual(self.last_body(), {"hyperparameters": {"a": [0, 1], "b": ["x", [1.5]], "3": True}})
        self.assertRaisesRegex(TypeError, "cannot send a set", self.client.submit, {"run": {"x"}})

    @unittest.skipIf(pandas is None, "needs numpy and pandas")
    def test_real_numpy_and_pandas(self):
        short = numpy.array([[0.1, 0.2]], dtype="float32")
        space = {"a": short, "b": short[0, 0], "c": numpy.arange(2), "d": pandas.Series(short[0]), "e": numpy.True_}
        self.client.submit({"hyperparameters": space})
        expected = {"a": [[0.1, 0.2]], "b": 0.1, "c": [0, 1], "d": [0.1, 0.2], "e": True}
        self.assertEqual(self.last_body()["hyperparameters"], expected)
        trials = pandas.DataFrame(self.client.trials(numpy.int64(10)))
        self.assertEqual(ids(self.client.get(trials[trials.metric > 11])), [12, 13])
        self.assertEqual(ids(self.client.get(trials["id"])), [11, 12, 13])
        self.assertEqual(self.client.get(trials.iloc[1])["id"], 12)
        self.assertRaises(TypeError, self.client.cancel, trials.metric > 11)
        self.assertEqual(pandas.DataFrame(self.client.curves(10))["value"].dtype, float)


class Reruns(MasterTest):
    SPEC = {"run": "train", "workdir": "sha256:abc", "time_limit": "1h", "env": {"A": "1", "B": "2"}}

    def submitted(self, *arguments, **options):
        with warnings.catch_warnings(action="error"):
            self.client.rerun(*arguments, **options)
        return self.master.requests[-1].path, self.last_body()

    def test_overrides_are_laid_over_the_stored_spec(self):
        self.master.add_task(1, spec={**self.SPEC, "roles": [{"run": "a"}]})
        overrides = {"labels.berth.dev/x": "y", "roles.0.run": ("b", "c")}
        expected = {
            "run": "train",
            "workdir": "sha256:abc",
            "env": {"A": "1", "C": "3"},
            "labels": {"berth.dev/x": "y"},
            "roles": [{"run": ["b", "c"]}],
            "checkpoint_from": 1,
        }
        submitted = self.submitted(1, overrides, continue_=True, time_limit=None, env={"B": None, "C": "3"})
        self.assertEqual(submitted, ("tasks", expected))
        self.assert_refused("there is no `1` to set", self.client.rerun, 1, {"roles.1.run": "x"})

    def test_a_new_workdir_is_uploaded(self):
        self.master.add_task(1, spec=self.SPEC)
        (self.here / "new.py").touch()
        self.client.rerun(1, workdir=self.here)
        self.assertEqual(self.master.files_of_last_archive(), ["new.py"])
        self.assertNotEqual(self.master.requests[-1].query["workdir"], "sha256:abc")

    def test_a_trial_becomes_an_experiment_of_one(self):
        searcher = {"name": "asha", "metric": "loss", "rank_by": "best", "max_trials": 9}
        self.master.add_experiment(10, spec={"searcher": searcher})
        self.master.add_task(11, spec=self.SPEC, experiment=10, hparams={"lr": 0.1, "net": {"norm": {"type": "rms"}}})
        path, body = self.submitted(11, {"hyperparameters.lr": None})
        self.assertEqual(
            (path, body["searcher"]), ("experiments", {"name": "single", "metric": "loss", "rank_by": "best"})
        )
        constant = {"type": "const", "val": {"type": "rms"}}
        self.assertEqual(body["hyperparameters"], {"lr": None, "net": {"norm": constant}})

    def test_a_range_with_a_type_replaces_the_stored_one(self):
        stored = {"type": "int", "minval": 1, "maxval": 2}
        self.master.add_experiment(10, spec={"hyperparameters": {"a": stored, "b": stored}, "searcher": {}})
        choice = {"type": "categorical", "vals": [1]}
        _, body = self.submitted(10, hyperparameters={"a": choice, "b": {"maxval": 5}})
        self.assertEqual(body["hyperparameters"], {"a": choice, "b": {**stored, "maxval": 5}})

    def test_what_is_carried_over_unexpectedly_is_a_warning_at_the_users_line(self):
        self.master.add_task(2, spec={"checkpoint_from": 1, "resources": {"gpus": 1, "memory": "8Gi"}})
        with warnings.catch_warnings(record=True, action="always") as caught:
            self.client.rerun(2, resources={"gpus": 4})
        self.assertEqual([warning.filename for warning in caught], [__file__] * 2)
        self.assertIn("task 1's checkpoint folder", str(caught[0].message))
        self.assertIn("keeps the memory", str(caught[1].message))
        _, body = self.submitted(2, checkpoint_from=None, resources={"gpus": 4, "memory": None})
        self.assertEqual(json.dumps(body), '{"resources": {"gpus": 4}}')

    def test_what_cannot_run_again_is_refused(self):
        self.master.add_task(1, spec=None)
        self.master.add_task(2, spec={"labels": {"berth.dev/data": ""}})
        self.master.add_task(3, spec={"roles": [{"run": "# Holds this room for `berth run -it`.\nwaited=0"}]})
        self.master.add_experiment(4)
        for work, words in enumerate(["only the team vision", "stored data", "was a shell", "no folder of its own"], 1):
            self.assert_refused(words, self.client.rerun, work, continue_=True)
        self.assertEqual(self.master.sent("POST"), [])
