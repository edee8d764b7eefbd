import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import sizeup as library
from payoffs import Game
from solver.design.lab import Lab, Match
from solver.design.measures import measure

SMALL = "'zamboni 10 st 4 ht 4' 'normjitsu 16 st 4 ht 4'"


@pytest.mark.parametrize(
    "match",
    [
        "'easy 12 st 3 ht 3' 'easy 9 st 3 ht 3' --rule bank=next-turn",
        f"{SMALL} --campaign stun.toml",
        "'skill 2' 'skill 2' --contest traveller --rule rounds=2 --rule actions=1",
    ],
)
def test_a_moment_comes_with_options_that_reach_it(sizeup, match):
    Path("stun.toml").write_text("[effects.stun]\ncost = 1\nstagger = 2\n")
    found = sizeup.json(f"dominated {match} --all")["maneuvers"]
    saved = [each for each in found if each["verdict"] == "situational"][:2]
    text = " ".join(sizeup.text(f"dominated {match} --all").split())
    assert saved
    assert re.search(r"Save .*? for when .*?: it is worth [\d.]+% then", text)
    for each in saved:
        flags = " ".join(f"--{k.replace('_', '-')} {v}" for k, v in each["when_options"].items())
        assert flags in text
        there = sizeup.json(f"matrix {match} {flags}")
        assert each["maneuver"] in there["rows"]
        advice = sizeup.json(f"advise {match} {flags}")
        if each["when"].get("sees") == "you":  # it is the reply to one slip, not to them all
            others = np.delete(there["payoffs"], there["rows"].index(each["maneuver"]), axis=0)
            assert advice["score"] - others.max(axis=0).min() == pytest.approx(each["worth"])
        else:
            costs = {option["maneuver"]: option["cost"] for option in advice["options"]}
            assert costs[each["maneuver"]] < 1e-8


def test_an_only_move_has_no_cost_of_going_without(sizeup):
    text = sizeup.text("dominated 'easy 3 st 2 ht 2' 'easy 8 st 2 ht 2'")
    assert "he has no other choice" in " ".join(text.split())
    assert "going without" not in text


def test_waves_are_judged_and_a_brawl_is_refused(sizeup):
    line, thug = "dominated 'louie st 2 ht 2'", "easy 8 st 2 ht 2"
    assert "Sucker Punch" in sizeup.text(f"{line} '{thug} then {thug}'")
    assert "in waves" in sizeup.error(f"{line} '2x {thug}'")


def test_traps_point_to_tune(sizeup):
    assert "'sizeup tune'" in sizeup.text(f"dominated {SMALL}")
    assert "tune" not in sizeup.text("dominated 'hard 8 st 3 ht 3' 'hard 8 st 3 ht 3'")


def test_use_is_the_mean_over_the_foes(sizeup):
    foes = ["masque st 5 ht 5", "anvil st 5 ht 5", "goldstein st 4 ht 4"]
    found = sizeup.json(["dominated", "louie st 5 ht 5", *foes, "--all"])["maneuvers"]
    assert sum(each["use"] for each in found) == pytest.approx(1)
    assert max(np.ptp([own["use"] for own in each["against"]]) for each in found) > 0.1
    for n, foe in enumerate(foes):
        alone = sizeup.json(["dominated", "louie st 5 ht 5", foe, "--all"])["maneuvers"]
        assert [each["use"] for each in alone] == [each["against"][n]["use"] for each in found]


def test_room_and_its_absence_are_told_from_no_check(sizeup):
    lines = [SMALL, f"{SMALL} --preset repaired", f"{SMALL} --objective damage"]
    found = [sizeup.json(f"dominated {line}") for line in lines]
    assert [each["has_room"] for each in found] == [False, True, None]
    assert [each["room"] is None for each in found] == [False, True, True]


@pytest.mark.parametrize("match", [SMALL, "'hard 8 st 4 ht 4' 'hard 9 st 4 ht 4'"])
def test_where_choices_hardly_matter_it_names_the_preset(sizeup, match):
    assert "--preset repaired" in " ".join(sizeup.text(f"dominated {match}").split())
    assert "--preset" not in sizeup.text(f"dominated {match} --preset repaired")


@pytest.mark.parametrize("foe", ["hard 8 st 3 ht 3", "hard 7 st 4 ht 3", "hard 8 st 4 ht 4"])
def test_a_move_that_needs_a_bank_is_no_habit(foe):
    lab, you = Lab(Game.of(rules={"bank": "next-turn"})), "hard 8 st 4 ht 4"
    match = measure(lab, Match(lab.game.fighter(you), lab.game.fighter(foe)))
    review = library.dominated(you, foe, rules=lab.game.rules, campaign=library.Campaign())
    assert review.try_preset is None or match["score"] - match["you"]["score"] < 0.05


@pytest.mark.parametrize(
    "ask",
    [
        lambda you, foe: library.dominated(you, foe),
        lambda you, foe: library.tune(you, foe),
        lambda you, foe: library.audit(you, foe, dx=2),
        lambda you, foe: library.price("ht-only", you, foe),
        lambda you, foe: library.build(foe, points=3, for_=you),
    ],
)
def test_each_answer_of_the_lab_is_plain_data(sizeup, ask):
    answer = ask("louie st 2 ht 2", "easy 9 st 2 ht 2")
    packed = pickle.dumps(answer)
    assert len(packed) < 20_000
    assert b"payoffs." not in packed
    assert b"numpy" not in packed
    assert pickle.loads(packed).to_dict() == answer.to_dict()
