"""What `berth.report` prints."""

import contextlib
import io
import json
import math
import unittest

import berth


class Tensor:
    def __init__(self, *values):
        self.values = values

    def item(self):
        if len(self.values) != 1:
            raise RuntimeError("a Tensor with several elements cannot be converted to Scalar")
        return self.values[0]


class Unprintable:
    def __str__(self):
        raise KeyError


def reported(*arguments, **numbers):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        berth.report(*arguments, **numbers)
    return [json.loads(line.removeprefix("berth-metrics ")) for line in output.getvalue().splitlines()]


class Report(unittest.TestCase):
    def test_nested_numbers_are_kept_and_the_rest_is_left_out(self):
        values = {"val": {"top1": Tensor(0.5), "note": "good", "empty": {}}, "none": None, "list": [1], "i": 1j}
        lines = reported(values, step=Tensor(3), batch=Tensor(1, 2), best=True, lr="1e-3")
        self.assertEqual(lines, [{"step": 3, "val": {"top1": 0.5}, "best": 1, "lr": 0.001}])

    def test_a_useless_step_does_not_cost_the_other_numbers(self):
        for step in (None, math.nan, -math.inf, 10**400, "last", Tensor()):
            self.assertEqual(reported(step=step, loss=1.5), [{"loss": 1.5}])

    def test_huge_integers_become_floats(self):
        self.assertEqual(reported(flops=10**30, more=-(10**5000)), [{"flops": 1e30, "more": -math.inf}])

    def test_keys_become_text_unless_the_master_would_drop_the_line_for_them(self):
        bad_keys = ["", "a\nb", "x" * 201, "\ud800", Unprintable()]
        values = {**dict.fromkeys(bad_keys, 1), 7: 2, (1, 2): 3, "y" * 150: {"z" * 50: 4}}
        self.assertEqual(reported(values), [{"7": 2, "(1, 2)": 3}])

    def test_maps_that_hold_themselves_or_never_end_are_cut(self):
        looped = {"loss": 1}
        looped["self"] = looped
        deep = {"loss": 1}
        for _ in range(5000):
            deep = {"d": deep}
        shared = {"x": 2}
        self.assertEqual(reported(looped, deep=deep, a=shared, b=shared), [{"loss": 1, "a": shared, "b": shared}])

    def test_too_many_numbers_for_a_line_go_on_several_with_the_step(self):
        lines = reported({f"layer{index}": index for index in range(300)}, step=9)
        self.assertEqual([(line["step"], len(line)) for line in lines], [(9, 200), (9, 102)])

    def test_nothing_is_printed_without_a_number(self):
        self.assertEqual(reported(note="text") + reported(0.5) + reported(), [])
