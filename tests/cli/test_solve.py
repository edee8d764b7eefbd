import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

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
