"""What is known of the rules as written, found again by the audit.

docs/findings.md shows the sweep and the report's words, which are checked there.
"""

import pytest

import sizeup as library
from payoffs import Game
from solver.design.lab import Lab
from solver.design.measures import art_scores, match_arts


@pytest.fixture(scope="module")
def found():
    changes = [{"bank": "next-turn"}, {"attack-accuracy": 0}, {"defense-absorbs": 1}]
    # At so low a DX the arts' duels are quick.
    audit = library.audit("masque", "louie", compare=changes, dx=1, campaign=library.Campaign())
    return audit.to_dict()


def maneuvers(mix):
    return [part["maneuver"] for part in mix]


def test_the_masque_needs_only_one_maneuver(found):
    (match,) = found["matches"]
    assert round(match["score"], 4) == 0.9656
    assert (match["you"]["maneuver"], round(match["you"]["score"], 4)) == ("6/0", 0.9655)


def test_the_cliff_is_at_25_damage(found):
    steps = found["close_up"]["toughness"]
    assert [step["drops_at"] for step in found["close_up"]["cliff"]] == [24, 25]
    scores = {step["drops_at"]: step["score"] for step in steps}
    assert scores[25] == pytest.approx(0.5019766, abs=1e-6)
    assert min(scores[damage] for damage in range(19, 25)) > 0.96


def test_sizing_up_pays_only_with_a_bank(found):
    plain, banked = found, found["compare"][0]
    for side in ("you", "foe"):
        assert plain["close_up"][side]["holds_back"] == 0
        assert banked["close_up"][side]["holds_back"] > 0.5
    assert plain["sizing_up_worth"] < 1e-4
    assert banked["sizing_up_worth"] > 0.01


def test_repairs_call_for_mixes(found):
    plain, _, *repaired = found, *found["compare"]
    assert plain["close_up"]["mixed_positions"] < 0.1
    assert [each["close_up"]["mixed_positions"] > 0.25 for each in repaired] == [True] * 2


def test_louie_has_three_openings_that_tie(found):
    louie = found["close_up"]["foe"]
    assert maneuvers(louie["opening"]) == ["3/1"]
    assert sorted(louie["ties"]) == ["3/0", "3/1", "4/0"]


@pytest.mark.parametrize(
    ("rules", "percents"),
    [
        ("bank=next-turn attack-accuracy=0 hard-divisor=2.75 easy-divisor=3.5", [52, 59, 39]),
        ("bank=next-turn hard-divisor=2.75 easy-divisor=3.5", [32, 59, 59]),
    ],
)
def test_the_arts_under_other_divisors(rules, percents):
    lab = Lab(Game.of(rules=dict(rule.split("=") for rule in rules.split())))
    assert [round(100 * score) for score in art_scores(match_arts(lab, 12)).values()] == percents


def test_the_nearest_two_changes_leave_the_hard_art_too_strong():
    lab = Lab(Game.of(rules={"attack-accuracy": 0, "base-damage": 6}))
    assert round(100 * art_scores(match_arts(lab, 12))["hard"]) == 66


def test_the_cringe_is_poor_at_first_and_best_at_last(sizeup, found):
    assert maneuvers(found["close_up"]["foe"]["last_blow"]) == ["0/4"]
    matrix = sizeup.json("matrix louie masque")
    replies = [row[matrix["columns"].index("5/1")] for row in matrix["payoffs"]]
    assert replies[matrix["rows"].index("0/4")] < max(replies) / 2
