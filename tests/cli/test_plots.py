import importlib.util
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cli.output.plots import Mark, Series, curves, score_grid

NAME = "_$x^$ <b>&"


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_curves_keep_names_plain_and_give_the_same_file_twice():
    plot = curves(NAME, "cost", "gain", [Series(NAME, [1, 2], [0.3, 0.1])], [Mark(2, NAME)])
    svg = plot.image("svg")
    assert words(svg).count(NAME) == 3
    assert plot.image("svg") == svg


def test_a_grid_writes_each_score_and_never_claims_certainty():
    svg = score_grid("", [NAME, "忍"], ["a", "b"], [[None, 0.734], [1.0, 0.0]]).image("svg")
    assert {NAME, "73", ">99", "<1"} <= set(words(svg))


def test_roster_draws_a_png_and_still_reports(sizeup):
    assert sizeup.text("roster masque louie --plot odds.PNG") == sizeup.text("roster masque louie")
    assert Path("odds.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("bout", "expected"),
    [
        ("'zamboni 13 st 2 ht 2' 'easy 16 st 1 ht 1'", {"Your damage", "Foe's damage"}),
        ("masque louie --contest tug --rule turns=2", {"Your lead", "Turn", "Best maneuver"}),
        ("'222777 skill 3' '222777 skill 2' --contest traveller --rule rounds=1", {"Best blow"}),
    ],
)
def test_advise_draws_each_contest_in_its_own_words(sizeup, bout, expected):
    sizeup.text(f"advise {bout} --plot map.svg")
    assert expected <= set(words(Path("map.svg").read_bytes()))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--plot map.jpg", ".png or .svg"),
        ("--plot gone/map.png", "no folder 'gone'"),
        ("--plot map.png --objective damage", "one turn"),
    ],
)
def test_mistakes_leave_no_file(sizeup, flags, message):
    assert message in sizeup.error(f"advise masque louie {flags}")
    assert list(Path().iterdir()) == []


def test_a_missing_extra_is_told_before_anything_is_read(sizeup, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert "pip install matplotlib" in sizeup.error("roster nobody --plot odds.png")
