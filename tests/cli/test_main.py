"""What the command does for itself where a system or a locale would not."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from cli.main import expand_wildcards
from cli.output.advice import play_blocks
from cli.output.phrases import estimate_words
from cli.output.report import Table, as_text


def test_pipes_carry_utf8_whatever_the_locale(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    ran = subprocess.run(
        [sys.executable, "-m", "cli", "solve", "-", "--engine", "highs"],
        input="Café\n,x\n龍,1\n".encode(),
        capture_output=True,
        cwd=tmp_path,
        env={**os.environ, **ascii_only, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    assert "龍" in ran.stdout.decode()
    assert "Café" in ran.stderr.decode()


def test_wildcards_are_expanded_as_a_windows_user_expects(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.gcs", "a.gcs", "[old] c.txt"):
        Path(name).touch()
    assert expand_wildcards(["roster", "*.gcs", "[old]*"]) == [
        "roster",
        "a.gcs",
        "b.gcs",
        "[old] c.txt",
    ]
    assert expand_wildcards(["*.nfg", "[ab].gcs", "70%"]) == ["*.nfg", "[ab].gcs", "70%"]


def test_a_wrapped_table_keeps_its_cells_as_written():
    text = as_text([Table(["False", "why"], [["1,000", "so " * 40], ["007", "False"]])])
    assert text.split() == [
        "False",
        "why",
        "-" * 7,
        "-" * 71,
        "1,000",
        *["so"] * 40,
        "007",
        "False",
    ]


@pytest.mark.parametrize(
    ("score", "interval", "words"),
    [
        (0.6, (0.55, 0.66), "about 60%, likely 55% to 66%"),
        (0.999, (0.95, 1.0), "over 99%, likely 95% to over 99%"),
        (0.999, (0.99, 1.0), "over 99%"),
        (0.001, (0.0, 0.01), "under 1%"),
    ],
)
def test_an_estimate_gives_its_range_where_that_adds_something(score, interval, words):
    assert estimate_words(score, interval) == words


def test_the_orders_for_one_roll_of_a_sides_mix_stay_in_one_table():
    members = [f"{name} of the Long Northern Marches" for name in ("Ann", "Bo", "Cy")]
    mix = {"3/0; 3/0; 3/0": 0.5, "0/3; 0/3; 0/3": 0.5}
    _, _, table = play_blocks(mix, {move: move for move in mix}, members)
    assert table.headers == ["d6", "1-3", "4-6"]
    assert table.rows == [[name, "3/0", "0/3"] for name in members]
