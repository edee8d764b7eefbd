from dataclasses import replace

import pytest

import sizeup
from payoffs import Game
from solver.fights import checks, matchup

FIGHTERS = "hard 9 st 5 ht 5", "easy 13 st 5 ht 5"
RULES = {"attack-accuracy": 0}


def passed(found):
    return {check["name"]: check["passed"] for check in found.checks}


@pytest.mark.parametrize("rules", [{}, {"bank": "any-time"}, {"ht-only": 1, "turns": 4}])
def test_a_right_answer_passes(rules):
    found = sizeup.verify(*FIGHTERS, rules=RULES | rules, fights=3000)
    assert list(passed(found).values()) == [True] * 3


def test_wrong_values_fail_the_strategy_and_matrix_checks(monkeypatch):
    def spoiled(*args, solve=matchup.solve_contest):
        solved = solve(*args)
        return replace(solved, flat=solved.flat[::-1].copy())

    monkeypatch.setattr(matchup, "solve_contest", spoiled)
    found = sizeup.verify(*FIGHTERS, rules=RULES, fights=100)
    assert (passed(found)["strategy"], passed(found)["matrix"], found.passed) == (False,) * 3


def test_tables_that_differ_from_the_dice_fail_the_odds_check(monkeypatch):
    def armed(referee, *args, simulate=checks.simulate):
        game = Game.of(rules=RULES)
        return simulate(game.referee(f"{FIGHTERS[0]} weapon 2", FIGHTERS[1]), *args)

    monkeypatch.setattr(checks, "simulate", armed)
    found = sizeup.verify(*FIGHTERS, rules=RULES, fights=3000)
    assert passed(found) == {"strategy": True, "matrix": True, "odds": False}
