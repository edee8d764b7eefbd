"""Scores from an independent solver."""

import json
from pathlib import Path

import pytest

CASES = json.loads((Path(__file__).parents[1] / "data/reference-values.json").read_text())


def cases(*groups, kept=bool):
    listed = [case for group in groups for case in CASES[group] if kept(case["args"])]
    return [pytest.param(case, id=" ".join(case["args"])) for case in listed]


@pytest.mark.parametrize("case", cases(*CASES))
def test_on_the_compiled_engine(sizeup, case):
    assert sizeup.json(case["args"])["score"] == pytest.approx(case["score"], abs=1e-6)


def is_quick_by_highs(args):
    """Whether few of its positions mix. Other tests hold the two engines to each other."""
    return "--objective" in args or not any("=" in arg for arg in args)


@pytest.mark.parametrize("case", cases("fight", kept=is_quick_by_highs))
def test_on_the_plain_engine(sizeup, case):
    found = sizeup.json([*case["args"], "--engine", "highs"])
    assert found["score"] == pytest.approx(case["score"], abs=1e-6)
