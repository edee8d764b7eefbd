from pathlib import Path

import numpy as np
import pytest

from payoffs.game import Game
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.points import ARTS, builds
from payoffs.gurps.rules import Rules
from solver.design.lab import Lab
from solver.rosters.scores import Pair

CIRCLE = (
    "build --points 19 --dx 10 --ranks only"
    " --rule defense-absorbs=1 --rule rank-cost=6 --rule edition=4"
)


def best_score(rules, arts, dx, points, ranks, foe):
    """By trying every way to spend the points, or any part of them."""
    budgets = np.arange(0, points + 0.1, 0.5).tolist()
    fighters = {b.fighter for a in arts for n in budgets for b in builds(rules, a, dx, n, ranks)}
    return max(
        Lab(Game.of()).under(rules).score(Pair(fighter, Fighter.parse(foe))) for fighter in fighters
    )


@pytest.mark.parametrize("ranks", ["replace", "add", "only", "off"])
def test_no_way_to_spend_does_better(sizeup, ranks):
    line = f'build --points 11 --dx 10 "average 12" --ranks {ranks} --rule attack-accuracy=0'
    best = sizeup.json(line)["builds"][0]
    everyone = best_score(Rules(attack_accuracy=0), ARTS, 10, 11, ranks, "average 12")
    assert best["score"] == pytest.approx(everyone)
    pasted = sizeup.json(["advise", best["fighter"], "average 12", "--rule", "attack-accuracy=0"])
    assert pasted["score"] == pytest.approx(best["score"])


def test_the_threshold_is_the_first_that_pays(sizeup):
    found = sizeup.json("build --points 4 --dx 10 --ranks off masque")
    best, step = found["builds"][0], found["next"]
    assert step["difficulty"] == best["difficulty"]
    assert step["gain"] == pytest.approx(step["score"] - best["score"])
    assert step["gain"] >= 0.05
    sooner = best_score(Rules(), [best["difficulty"]], 10, step["points"] - 0.5, "off", "masque")
    assert sooner < best["score"] + 0.05


def test_a_winner_has_nothing_to_save_for(sizeup):
    assert "Nothing to save for" in sizeup.text("build --points 24 louie")


def test_a_roster_is_averaged(sizeup):
    Path("foes.txt").write_text("anvil\ngoldstein\n")
    found = sizeup.json("build --points 8 --st 12 --vs foes.txt louie")
    best = found["builds"][0]
    assert (len(found["foes"]), best["fighter"]) == (3, "hard 13 st 12")
    assert best["score"] == pytest.approx(np.mean(best["scores"]))
    assert best["worst"] == min(best["scores"])


def test_a_circle_is_solved_as_a_game(sizeup):
    found = sizeup.json(CIRCLE)
    chances = {part["fighter"]: part["chance"] for part in found["mix"]}
    mix = np.array([chances.get(build["fighter"], 0) for build in found["builds"]])
    table = np.array([build["scores"] for build in found["builds"]])
    assert table + table.T == pytest.approx(1)
    assert table.min(axis=1).max() < 0.4
    assert (mix @ table).min() == pytest.approx(0.5)
    names = [build["fighter"] for build in found["builds"]]
    ring = [names.index(edge["fighter"]) for edge in found["circle"]]
    assert [edge["score"] for edge in found["circle"]] == list(table[ring, np.roll(ring, -1)])
    assert min(edge["score"] for edge in found["circle"]) > 0.5
    assert sizeup.text(f"{CIRCLE} --all").startswith("No build is best")


def test_roles_even_out_among_builds(sizeup):
    found = sizeup.json("build --points 8 --contest pursuit --rule turns=4")
    assert found["builds"][0]["worst"] == 0.5


@pytest.mark.parametrize("points", ["0.5", "0,5", "1/2", "½"])
def test_half_a_point(sizeup, points):
    assert sizeup.json(f"build --points {points} louie")["points"] == 0.5


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--points 0", "the cheapest costs 0.5"),
        ("--points many", "--points must be"),
        ("--points 8 --ranks of", "Did you mean 'off'?"),
        ("--points 8 luie", "louie"),
        ("--points 80 --rule bank=any-time", "too large"),
    ],
)
def test_mistakes(sizeup, line, said):
    assert said in sizeup.error(f"build {line}")
