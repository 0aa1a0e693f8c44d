"""Each released exercise keeps its data, and accepts the answers that it accepted."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

import layoutviz as lv

EXERCISES = json.loads(Path(__file__).with_name("answers.json").read_text())
each = pytest.mark.parametrize("name", EXERCISES)


def listed(data):
    if isinstance(data, tuple):
        return [listed(array) for array in data]
    return f"{data.dtype} {data.tolist()}"


def accepts(exercise, code):
    scope = {"lv": lv, "np": np, "torch": torch, "data": exercise.data()}
    return exercise.check(eval(code, scope)).correct


@each
def test_a_right_answer_is_still_right(name):
    exercise = lv.exercise(name)
    assert [code for code in EXERCISES[name]["accepted"] if not accepts(exercise, code)] == []


@each
def test_the_data_are_the_same(name):
    assert listed(lv.exercise(name).data()) == EXERCISES[name]["data"]
