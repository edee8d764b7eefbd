import csv
import io
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import sizeup as door

ENDLESS = "'8x hard 16 st 200 ht 200 armor 8'"


def test_each_cell_is_what_advise_says(sizeup):
    grid = sizeup.json("roster masque anvil --vs louie 'hard 12' goldstein")
    assert grid["rows"] == ["The Plaid Masque", "Anvil Jones"]
    assert grid["columns"] == ["Hong Kong Louie", "hard 12", "Big Bill Goldstein"]
    assert grid["skipped"] == grid["unsolved"] == []
    advice = sizeup.json("advise anvil 'hard 12'")
    cell = [grid[key][1][1] for key in ("scores", "wins", "draws", "losses")]
    assert cell == pytest.approx([advice[key] for key in ("score", "win", "draw", "loss")])


@pytest.mark.parametrize(
    "line",
    [
        "masque louie anvil",
        "masque louie anvil --contest race",
        "'skill 1' 'skill 2' --contest traveller --rule rounds=1",
    ],
)
def test_swapping_fighters_mirrors_the_score(sizeup, line):
    scores = np.array(sizeup.json(f"roster {line}")["scores"])
    assert scores + scores.T == pytest.approx(1, abs=1e-8)


@pytest.mark.parametrize(
    "line",
    [
        "masque --vs louie anvil --rule draw=0",
        "masque --vs louie --rule draw=0 anvil",
        "--rule draw=0 masque --vs=louie --all anvil",
        "masque --vs louie --vs anvil --rule=draw=0",
    ],
)
def test_vs_takes_every_fighter_after_it(sizeup, line):
    grid = sizeup.json(f"roster {line}")
    assert grid["columns"] == ["Hong Kong Louie", "Anvil Jones"]
    assert grid["rules"] == {"draw": "0"}


def test_the_verdict_comes_first_and_draws_are_marked(sizeup):
    text = sizeup.text("roster louie masque anvil")
    assert text.startswith("Best on average: ")
    assert "Worst: Hong Kong Louie (3%)." in text
    assert "*50" in text
    assert "Draws in %" in sizeup.text("roster louie masque anvil --all")


def test_a_large_grid_fits_a_screen(sizeup):
    Path("all.txt").write_text("".join(f"easy {4 + line % 3} st 2 ht 2\n" for line in range(14)))
    lines = sizeup.text("roster all.txt").splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert "--all shows all 14 rows and 14 columns." in lines


def test_a_bad_file_is_named_and_skipped(sizeup):
    Path("bad.gcs").write_text("{")
    result = sizeup.run("roster masque louie bad.gcs")
    assert result.status == 0
    assert "Skipped bad.gcs: " in result.err
    assert [each["file"] for each in sizeup.json("roster masque louie bad.gcs")["skipped"]] == [
        "bad.gcs"
    ]


def test_a_pair_that_is_too_large_leaves_a_gap(sizeup):
    line = "roster 'hard 6' --vs 'easy 4' 'hard 40 st 200 ht 200' --rule bank=any-time"
    line += " --rule turns=30"
    grid = sizeup.json(line)
    assert grid["scores"][0][0] > 0.5
    assert grid["scores"][0][1] is None
    assert "too large" in grid["unsolved"][0]["reason"]
    assert "? Not solved: hard 6 against hard 40" in sizeup.text(line)


def test_fighters_with_equal_figures_share_their_scores(sizeup):
    grid = sizeup.json("roster anvil 'average 15' --vs louie louie")
    assert grid["columns"] == ["Hong Kong Louie", "Hong Kong Louie (2)"]
    assert len({score for row in grid["scores"] for score in row}) == 1


@pytest.mark.parametrize("line", ["roster . --vs masque louie", "roster .", "bracket ."])
def test_sheets_with_one_name_are_told_apart(sizeup, line):
    """These differ only in the middle, where a long name is cut."""
    files = ["the_old_goblin_sheet.gcs", "the_new_goblin_sheet.gcs"]
    for file in files:
        shutil.copy(Path(__file__).parents[2] / "examples/monsters/goblin.gcs", file)
    table = sizeup.text(line).partition("---")[2]
    assert all(f"Goblin ({file})" in table for file in files)


def test_a_row_and_a_column_with_one_name_are_told_apart(sizeup):
    for file in ("a.gcs", "b.gcs"):
        shutil.copy(Path(__file__).parents[2] / "examples/monsters/goblin.gcs", file)
    grid = sizeup.json("roster a.gcs --vs b.gcs")
    assert (grid["rows"], grid["columns"]) == (["Goblin (a.gcs)"], ["Goblin (b.gcs)"])


@pytest.mark.parametrize("command", ["roster", "bracket"])
def test_600_sheets_are_refused_before_any_is_read(sizeup, command):
    for number in range(600):
        Path(f"{number}.gcs").write_text("not a sheet")
    assert "go on with --no-limit" in sizeup.error(f"{command} .")


def test_an_answer_is_small_data_whose_rows_are_fighters():
    found = door.roster("masque", "louie")
    assert [row.skill for row in found.rows] == [13, 16]
    assert pickle.loads(data := pickle.dumps(found)).to_dict() == found.to_dict()
    assert len(data) < 10_000


def test_a_name_stays_plain_in_csv(sizeup):
    Path("sizeup.toml").write_text('[fighters.x]\nname = "=1+1"\nlike = "hard 12"\n')
    rows = list(csv.reader(io.StringIO(sizeup.text("roster x louie --format csv"))))
    assert rows[0][1] == rows[1][0] == "'=1+1"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("masque", "needs a second fighter"),
        ("masque --vs", "requires an argument"),
        ("masque --vs --json", "unknown fighter"),
        ("masque --vs loui", "Did you mean 'louie'"),
        ("many.txt --rule bank=next-turn", "1,600 fights would take about"),
        (f"{ENDLESS} --vs {ENDLESS}", "go on with --no-limit"),
    ],
)
def test_mistakes(sizeup, line, message):
    Path("many.txt").write_text("".join(f"hard 20 st {st}\n" for st in range(20, 60)))
    assert message in sizeup.error(f"roster {line}")
