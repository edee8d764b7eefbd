"""The search over rule changes, and its counted budget."""

from math import inf

import pytest

import sizeup
from payoffs import Campaign, Game, SizeupError
from solver.design.lab import Lab
from solver.design.measures import MeasuredRules, measure
from solver.design.rule_search import (
    Job,
    RuleSearch,
    check_room,
    find_balance,
    find_repairs,
    measure_jobs,
)
from solver.rosters.scores import Pair

LAB = Lab(Game.of())
BANK, ABSORB = {"bank": "next-turn"}, {"defense-absorbs": "1"}


def match(you, foe):
    return Pair(LAB.game.fighter(you), LAB.game.fighter(foe))


TINY = match("easy 9 st 3 ht 3", "easy 10 st 3 ht 3")
LARGER = match("easy 12 st 4 ht 4", "easy 13 st 4 ht 4")


def scoring(lab):
    return [Job(Lab.score, lab, TINY, 1)]


def cost(changes):
    return scoring(LAB.changed(changes))[0].work.seconds


def test_the_budget_is_spent_in_order_and_never_twice_on_one_job():
    search = RuleSearch(LAB, 1.01 * cost(ABSORB))
    refused = {"attack-accuracy": "-1"}
    found = list(search.in_order("", [refused, ABSORB, BANK, ABSORB], scoring))
    assert found == [(ABSORB, [LAB.changed(ABSORB).score(TINY)])] * 2
    assert search.untried == [BANK]


def test_at_once_the_quickest_go_first():
    assert cost(ABSORB) < cost(BANK)
    search = RuleSearch(LAB, cost(BANK))
    assert [changes for changes, _ in search.at_once("", [BANK, ABSORB], scoring)] == [ABSORB]


def test_no_other_error_passes_for_a_stall():
    def refuse(lab, match):
        raise SizeupError("something else.")

    with pytest.raises(SizeupError, match="something else"):
        RuleSearch(LAB).run("", [Job(refuse, LAB, TINY, 1)])


def test_short_of_time_only_the_quickest_match_is_measured():
    for seconds, expected in ((0, [TINY]), (inf, [LARGER, TINY])):
        assert [job.match for job in measure_jobs(LAB, [LARGER, TINY], seconds)] == expected


def test_repairs_name_what_they_had_no_time_for():
    found = find_repairs(LAB, MeasuredRules({}, [measure(LAB, TINY)]), [TINY], seconds=0)
    assert (found.sound, found.failures) == ([], [])
    assert BANK in found.untried
    assert BANK | ABSORB in found.untried


def test_without_a_preset_the_arts_are_balanced_by_rules_that_hold_afresh():
    # His own divisor stands over the balanced preset's, which then does not balance.
    rules = {"hard-divisor": "1.75"}
    lab, fighters = LAB.changed(rules), ["normjitsu 12 st 6 ht 6", "easy 13 st 6 ht 6"]
    pair = match(*fighters)
    duels = [(duel, lab.score(Pair(*duel.fighters))) for duel in lab.design.duels(6)]
    base = MeasuredRules({}, [measure(lab, pair)], duels)
    assert "arts" in base.faults
    best, screened = find_balance(lab, base, BANK, [pair], 6, inf)
    afresh = sizeup.audit(*fighters, rules=rules | best.changes, dx=6, campaign=Campaign())
    assert screened > 1
    assert best.arts == pytest.approx(afresh.arts)
    assert best.faults == afresh.faults
    assert best.best_art_score < base.best_art_score


def test_room_that_was_not_checked_is_not_room():
    pair = match("louie st 3 ht 3", "masque st 3 ht 3")
    assert check_room(LAB, [pair], seconds=0) == (None, None)
    has_room, room = check_room(LAB, [pair], seconds=inf)
    assert has_room is False
    assert room["places"] < room["places_then"]
