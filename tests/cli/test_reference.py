"""Scores from an independent solver."""

import json
from pathlib import Path

import pytest

CASES = json.loads((Path(__file__).parents[1] / "data/reference-values.json").read_text())


def cases(*groups):
    return [pytest.param(c, id=" ".join(c["args"])) for group in groups for c in CASES[group]]


@pytest.mark.parametrize("case", cases(*CASES))
def test_on_the_compiled_engine(sizeup, case):
    assert sizeup.json(case["args"])["score"] == pytest.approx(case["score"], abs=1e-6)


@pytest.mark.parametrize("case", cases("fight"))
def test_on_the_plain_engine(sizeup, case):
    found = sizeup.json([*case["args"], "--engine", "highs"])
    assert found["score"] == pytest.approx(case["score"], abs=1e-6)
