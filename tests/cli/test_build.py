import json
from pathlib import Path

import numpy as np
import pytest

from payoffs.game import Game
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.points import ARTS, skill_cost, skills_within
from payoffs.gurps.rules import Rules
from solver.design.lab import Lab, Match

CIRCLE = (
    "build --points 19 --dx 10 --ranks only"
    " --rule defense-absorbs=1 --rule rank-cost=6 --rule edition=4"
)


def best_score(rules, arts, dx, points, ranks, foe):
    """By trying every skill, with no rank and with all that the other points buy."""
    fighters = set()
    for art in arts:
        for skill in skills_within(rules, art, dx, points):
            free = rules.levels.of(art, skill)
            bought = int((points - skill_cost(rules, art, dx, skill)) // 3)
            levels = {"replace": max(free, bought), "add": free + bought, "only": bought}
            fighters.add(Fighter(skill=skill, rank=levels.get(ranks, free)))
    lab = Lab(Game.of()).under(rules)
    return max(lab.score(Match(fighter, Fighter.parse(foe))) for fighter in fighters)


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


@pytest.mark.parametrize(
    ("own", "ranks", "skill_costs", "rank_of"),
    [
        # At DX 10, hard 10 has cost 4 points, 11 costs 8 and 12 costs 16.
        ("hard 10", "off", {10: 0, 11: 4, 12: 12}, lambda skill, bought: skill // 2),
        ("hard 10", "add", {10: 0, 11: 4, 12: 12}, lambda skill, bought: skill // 2 + bought),
        ("hard 10", "only", {10: 0, 11: 4, 12: 12}, lambda skill, bought: 5 + bought),
        (
            "hard 6",
            "replace",
            {6: 0, 7: 0.5, 8: 1, 9: 2, 10: 4, 11: 8},
            lambda s, n: max(s // 2, n),
        ),
        ("easy 14 tactical 4", "replace", {14: 0, 15: 8}, lambda skill, bought: 4 + bought),
    ],
)
def test_no_way_to_spend_his_next_points_does_better(sizeup, own, ranks, skill_costs, rank_of):
    body, foe, rules = "st 4 ht 4", "hard 14 st 4 ht 4", {"attack-accuracy": 0}
    line = f"build --points 12 --dx 10 --ranks {ranks} '{foe}' --rule attack-accuracy=0"
    found = sizeup.json(f"{line} --for '{own} {body} weapon 1'")
    game = Game.of(rules=rules)

    def score(text):
        return Lab(game).score(Match(game.fighter(text), game.fighter(foe)))

    scores = [
        score(f"skill {skill} tactical {rank_of(skill, int((12 - cost) // 3))} {body} weapon 1")
        for skill, cost in skill_costs.items()
    ]
    best = found["builds"][0]
    assert best["score"] == pytest.approx(max(scores))
    assert best["score"] == pytest.approx(score(best["fighter"]))
    assert found["now"]["score"] == pytest.approx(score(f"{own} {body} weapon 1"))
    for each in found["builds"]:
        assert each["skill_points"] == skill_costs[each["skill"]]
        assert each["points"] <= 12


def test_a_sheet_gives_his_dx_and_is_not_taken_for_the_enemy(sizeup):
    stats = {"st": 4, "dx": 14, "ht": 4}
    sheet = {
        "version": 5,
        "profile": {"name": "Ana"},
        "attributes": [{"attr_id": key, "calc": {"value": n}} for key, n in stats.items()],
        "skills": [{"name": "Karate", "difficulty": "dx/h", "points": 2, "calc": {"level": 13}}],
    }
    Path("ana.gcs").write_text(json.dumps(sheet))
    found = sizeup.json("build --for ana.gcs --points 2 --ranks off")
    best = found["builds"][0]
    assert (found["dx"], found["now"]["score"]) == (14, pytest.approx(0.5))
    assert (best["skill"], best["points"]) == (14, 2)
    assert sizeup.json("build --for ana.gcs --points 2 --dx 10")["builds"][0]["skill"] == 13
    text = " ".join(sizeup.text("build --for ana.gcs --points 2 --ranks off").split())
    assert text.startswith("Against a twin who spends nothing, Ana should raise skill to 14, for")

    first, hint, *_ = sizeup.text("build ana.gcs --points 2").splitlines()
    assert first.startswith("Against Ana, buy")
    assert "--for ana.gcs" in hint


def test_too_few_points_are_to_be_saved(sizeup):
    line = "build --for 'hard 13' --points 3 --ranks off"
    found = sizeup.json(line)
    assert [each["points"] for each in found["builds"]] == [0]
    assert (found["next"]["skill"], found["next"]["more_points"]) == (14, 5)
    assert "3 points would gain hard 13 less than 1%" in " ".join(sizeup.text(line).split())


def test_points_that_gain_next_to_nothing_are_saved(sizeup):
    found = sizeup.json("build --for louie --points 8 masque")
    assert [each["points"] for each in found["builds"]] == [0, 8]
    assert (found["next"]["tactical"], found["next"]["more_points"]) == (5, 7)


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
        ("--points 8 --for louie --st 12", "--st is for a new character. With --for"),
        ("--points 8 luie", "louie"),
        ("--points 80 --rule bank=any-time", "too large"),
    ],
)
def test_mistakes(sizeup, line, said):
    assert said in sizeup.error(f"build {line}")
