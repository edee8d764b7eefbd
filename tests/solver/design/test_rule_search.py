"""The search over rule changes, and its counted budget."""

from math import inf

import pytest

import sizeup
from payoffs import Campaign, Game, SizeupError
from solver.design.lab import Lab, Match
from solver.design.measures import measure_rules, proved
from solver.design.rule_search import RuleSearch, check_room, find_balance

LAB = Lab(Game.of())
BANK, ABSORB = {"bank": "next-turn"}, {"defense-absorbs": "1"}


def match(you, foe):
    return Match(LAB.game.fighter(you), LAB.game.fighter(foe))


TINY = match("easy 9 st 3 ht 3", "easy 10 st 3 ht 3")


def cost(lab):
    return lab.seconds([TINY], 1)


def test_the_budget_is_spent_in_order_and_what_is_refused_is_skipped():
    search = RuleSearch(LAB, 1.01 * cost(LAB.changed(ABSORB)), cost)
    assert list(search.through("", [{"attack-accuracy": "-1"}, ABSORB, BANK])) == [ABSORB]
    assert search.untried == [BANK]


def test_the_quickest_can_go_first():
    for quickest_first, tried in ((False, BANK), (True, ABSORB)):
        search = RuleSearch(LAB, cost(LAB.changed(BANK)), cost)
        assert list(search.through("", [BANK, ABSORB], quickest_first)) == [tried]


def test_no_limit_lifts_the_budget():
    search = RuleSearch(Lab(Game.of(), no_limit=True), 0, cost)
    assert list(search.through("", [BANK, ABSORB])) == [BANK, ABSORB]


def test_no_other_error_passes_for_a_stall():
    def refuse(lab, match):
        raise SizeupError("something else.")

    with pytest.raises(SizeupError, match="something else"):
        proved(LAB, "", refuse, [TINY], 1)


def test_without_a_preset_the_arts_are_balanced_by_rules_that_hold_afresh():
    # His own divisor stands over the balanced preset's, which then does not balance.
    rules = {"hard-divisor": "1.75"}
    lab, fighters = LAB.changed(rules), ["normjitsu 12 st 6 ht 6", "easy 13 st 6 ht 6"]
    pair = match(*fighters)
    base = measure_rules(lab, {}, [pair], dx=6)
    assert "arts" in base["faults"]
    best = find_balance(lab, base, BANK, [pair], 6)
    afresh = sizeup.audit(*fighters, rules=rules | best["changes"], dx=6, campaign=Campaign())
    assert best["screened"] > 1
    assert best["arts"] == pytest.approx(afresh.arts)
    assert best["faults"] == afresh.faults
    assert max(best["arts"].values()) < max(base["arts"].values())


def test_room_that_was_not_checked_is_not_room():
    pair = match("louie st 3 ht 3", "masque st 3 ht 3")
    assert check_room(LAB, [pair], seconds=0) == (None, None)
    has_room, room = check_room(LAB, [pair], seconds=inf)
    assert has_room is False
    assert room["places"] < room["places_then"]
