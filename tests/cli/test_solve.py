import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from payoffs.files.matrices.game import corner
from payoffs.files.matrices.nfg import nfg_text

HARD = json.loads((Path(__file__).parents[1] / "data" / "hard-games.json").read_text())


def saved(payoffs):
    Path("game.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in payoffs))
    return "solve game.csv"


@pytest.mark.parametrize("flags", ["", "--exact", "--engine highs"])
@pytest.mark.parametrize("game", HARD, ids=lambda game: game["name"])
def test_hard_games_solve_from_csv(sizeup, game, flags):
    payoffs = np.array(game["payoffs"], dtype=float)
    found = sizeup.json(f"{saved(game['payoffs'])} {flags}")
    allowed = max(1e-9 * np.ptp(payoffs), 4e-15 * np.abs(payoffs).max())
    assert abs(found["value"] - game["value"]) <= allowed
    edges = payoffs - found["value"]
    assert (edges @ found["column_mix"]).max() - (found["row_mix"] @ edges).min() <= allowed
    assert 0 <= found["gap"] <= allowed
    if "row_mix" in game:
        assert found["row_mix"] == pytest.approx(game["row_mix"], abs=1e-6)


@pytest.mark.parametrize(
    ("payoffs", "value"),
    [
        ([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], "0"),
        ([[0.1, -0.2], [-0.3, 0.6]], "0"),
        ([[3e-9, -1e-9], [-2e-9, 1e-9]], "1.42857e-10"),
        ([[0.99000003, 0.98999999], [0.98999998, 0.99000001]], "0.9900000014286"),
        ([[3, -1], [-2, 1], [-1e15, -1e15]], "0.142857"),
    ],
)
def test_the_value_has_the_digits_that_matter(sizeup, payoffs, value):
    assert sizeup.text(saved(payoffs)).startswith(f"Value {value}, ")


def test_exact_adds_fractions_beside_the_numbers(sizeup):
    line = f"{saved([[0.3, -0.1], [-0.2, 0.1], [-0.3, 0]])} --exact"
    found = sizeup.json(line)
    assert found["exact"]["value"] == "1/70"
    assert found["exact"]["row_mix"] == ["3/7", "4/7", "0"]
    assert found["exact"]["row_costs"] == ["0", "0", "1/10"]
    assert (found["value"], found["row_mix"], found["gap"]) == (1 / 70, [3 / 7, 4 / 7, 0], 0)
    assert sizeup.text(line).startswith("Value 1/70 (0.0142857)")
    assert "3/7" in sizeup.text(f"{line} --format csv")


def test_long_fractions_are_rounded_on_the_screen_only(sizeup):
    line = f"{saved(np.random.default_rng(1).random((6, 6)).tolist())} --exact"
    assert "Long fractions are rounded" in sizeup.text(line)
    assert sum(map(Fraction, sizeup.json(line)["exact"]["row_mix"])) == 1


def test_costs_are_what_each_move_loses_to_the_best_mix(sizeup):
    dice = np.random.default_rng(2)
    for _ in range(20):
        payoffs = dice.integers(-5, 6, dice.integers(1, 7, 2))
        found = sizeup.json(f"{saved(payoffs.tolist())} --labels none")
        assert found["row_costs"] == pytest.approx(found["value"] - payoffs @ found["column_mix"])
        assert found["column_costs"] == pytest.approx(found["row_mix"] @ payoffs - found["value"])


def test_dominance_by_a_mix_by_one_move_and_iterated(sizeup):
    Path("game.csv").write_text(",L,R,Far\nSafe,2,2,3\nHigh,5,0,5\nLow,0,5,6\n")
    found = sizeup.json("solve game.csv")
    assert [each["kind"] for each in found["row_dominance"]] == ["strict", "none", "none"]
    assert {each["maneuver"] for each in found["row_dominance"][0]["by"]} == {"High", "Low"}
    assert found["column_dominance"][2] == {
        "kind": "strict",
        "by": [{"maneuver": "R", "chance": 1}],
    }
    assert found["iterated"]["strict"] == [{"rows": ["Safe"], "columns": ["Far"]}]
    assert "leaves High and Low against L and R." in " ".join(sizeup.text("solve game.csv").split())
    weak = sizeup.json(saved([[0, 3], [0, 0]]))
    assert weak["row_dominance"][1]["kind"] == "weak"
    assert (weak["iterated"]["strict"], len(weak["iterated"]["weak"])) == ([], 1)


def test_a_free_move_that_loses_when_expected_is_flagged(sizeup):
    assert "loses if expected" in sizeup.text(saved([[0, 0, 0], [0, 5, -1], [0, -9, 1]]))


@pytest.mark.parametrize("form", ["csv", "nfg"])
@pytest.mark.parametrize(
    "bout",
    [
        "masque louie",
        "masque louie --rule bank=next-turn",
        "masque louie --objective damage",
        "'skill 3' 'skill 2' --contest traveller --rule blows=secret --rule rounds=2",
    ],
)
def test_what_matrix_exports_reads_back(sizeup, bout, form):
    sizeup.text(f"matrix {bout} --format {form} -o out.{form}")
    matrix, found = sizeup.json(f"matrix {bout}"), sizeup.json(f"solve out.{form}")
    assert found["value"] == pytest.approx(matrix["score"], abs=1e-8)
    assert (found["rows"], found["columns"]) == (matrix["rows"], matrix["columns"])


def test_a_large_matrix_fits_a_screen_and_skips_dominance(sizeup):
    line = saved(np.random.default_rng(3).integers(-99, 99, (400, 400)).tolist())
    lines = sizeup.text(line).splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert "--no-limit" in lines[-1]
    assert sizeup.json(line)["row_dominance"] is None
    assert "exact fractions" in sizeup.error(f"{line} --exact")


def test_mistakes(sizeup):
    Path("pd.nfg").write_text('NFG 1 R "" { "a" "b" } { 2 2 }\n3 3 5 0 0 5 1 1\n')
    assert "not zero-sum or constant-sum" in sizeup.error("solve pd.nfg")
    assert "Did you mean 'pd.nfg'" in sizeup.error("solve pd.nfh")
    assert "Did you mean 'both'" in sizeup.error("solve pd.nfg --labels bth")


@pytest.mark.parametrize(
    ("text", "named", "flags", "value"),
    [
        ("Price,10,20\nLow,1,2\nHigh,3,0", "--labels both", "--labels both", 1.5),
        ("Jahr;2024;2025\nHieb;1;2\nStich;3;0", "--labels both", "--labels both", 1.5),
        ("Bid,Cut,Hold\n0,5,2\n1,2,5", "--labels both", "--labels both", 3.5),
        ("2024,2025\n1,2\n3,0", "--labels columns", "--labels columns", 1.5),
        ("Mod,-2,9\nLow,1,2\nHigh,3,0", "--labels both", "--labels both", 1.5),
        (",x,y,Overall\nJab,5,2,1\nHook,2,5,2", "--skip Overall", "--skip overall", 3.5),
        (",x,y,Total (pts)\nJab,5,2,1\nHook,2,5,2", "Total (pts)", "--skip 'total (pts)'", 3.5),
        (",x,y,Mean damage\nJab,5,2,1\nHook,2,5,2", "Mean damage", "--skip mean-damage", 3.5),
        ("Level,3,2\nLow,1,2\nHigh,3,0", "--labels both", "--labels both", 1.5),
        (",Rating,x,y\nJab,1,5,2\nHook,2,2,5", "--skip Rating", "--skip rating", 3.5),
        (",x,y,Оценка\nJab,5,2,1\nHook,2,5,2", "--skip", "--skip оценка", 3.5),
        ("Price,10,30,20\nLow,1,2,2\nHigh,3,0,9", "--labels both", "--labels both", 1.5),
        (",x,y\nJab,1,2\nHook,3,0\nTotal,9,8", "--keep Total", "--keep total", 8),
    ],
)
def test_readings_with_different_values_are_refused(sizeup, text, named, flags, value):
    Path("game.csv").write_text(text, encoding="utf-8")
    assert named in sizeup.error("solve game.csv")
    assert sizeup.json(f"solve game.csv {flags}")["value"] == pytest.approx(value)


def test_readings_with_one_value_are_solved(sizeup):
    Path("game.csv").write_text("Year,Cut,Hold\n2024,1,2\n2025,3,0")
    assert sizeup.json("solve game.csv")["value"] == pytest.approx(1.5)
    Path("game.csv").write_text(",x,y,Rating\nJab,5,2,9\nHook,2,5,8")
    assert sizeup.json("solve game.csv")["value"] == pytest.approx(3.5)


@pytest.mark.parametrize("flags", ["", "--exact"])
@pytest.mark.parametrize(("sees", "value"), [(None, 1), ("foe", -1), ("you", 3)])
def test_a_file_that_gives_one_side_the_look_is_solved_so(sizeup, sees, value, flags):
    payoffs, head = np.array([[4.0, -2], [-1, 3]]), corner(sees)
    Path("a.csv").write_text(f"{head},x,y\nJab,4,-2\nHook,-1,3")
    escaped = head.replace("\\", "\\\\")
    Path("a.md").write_text(f"|{escaped}|x|y|\n|-|-|-|\n|Jab|4|-2|\n|Hook|-1|3|")
    Path("a.nfg").write_text(nfg_text("", ["Al", "Bo"], ["a", "b"], ["x", "y"], payoffs, sees))
    for name in ("a.csv", "a.md", "a.nfg"):
        found = sizeup.json(f"solve {name} {flags}")
        assert found["value"] == pytest.approx(value)
        assert found["sees"] == {"you": "row", "foe": "column", None: None}[sees]
        if sees == "foe":
            assert (found["row_costs"], found["column_costs"]) == ([1, 0], [0, 4])
    assert ("sees the other's move" in sizeup.text("solve a.csv")) == bool(sees)


def test_exact_csv_writes_numbers_bare_and_names_inert(sizeup):
    Path("game.csv").write_text(",x,y\n=cmd,-3,1\nHook,2,-1")
    line = sizeup.text("solve game.csv --exact --format csv").splitlines()[1].split(",")
    assert (line[1], line[-1]) == ("'=cmd", "-1/7")


@pytest.mark.parametrize(
    "text",
    [
        "YOU \\ FOE (FOE SEES),3/1,2/2\n5/1,4,-2\n4/2,-1,3",
        "3/1,2/2,you \\ foe (foe sees)\n4,-2,5/1\n-1,3,4/2",
    ],
)
def test_the_look_survives_a_spreadsheet(sizeup, text):
    Path("game.csv").write_text(text)
    found = sizeup.json("solve game.csv")
    assert (found["value"], found["rows"]) == (-1, ["5/1", "4/2"])
