"""Each measure against a slower way to the same figure."""

import numpy as np
import pytest

from payoffs.contest.contest import Side
from payoffs.game import Game
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.rules import Rules
from solver.design.lab import POINT, Lab, Match
from solver.design.measures import means, measure
from solver.engine.response import best_response
from solver.engine.strategy import BLIND, FixedStrategy
from solver.fights.advice import advice_at
from solver.fights.matchup import perfect_odds


def lab_of(rules, contest="fight", role=None, engine="fast"):
    return Lab(Game.of(contest=contest, role=role), engine).under(rules)


MATCH = Match(Fighter.parse("average 11 st 5 ht 4"), Fighter.parse("easy 13 st 4 ht 4"))
LABS = [
    lab_of(Rules(attack_accuracy=0)),
    lab_of(Rules(bank="next-turn", defense_absorbs=1, draw=0.25)),
    lab_of(Rules(turns=4, goal=3), "pursuit", "pursuer"),
    lab_of(Rules(turns=3, defense_weight=2), "boxing"),
    lab_of(Rules(bank="any-time", defense_weight=2, ht_only=1, sizing_up="least-used")),
    lab_of(Rules(turns=4, bank="next-turn", attack_accuracy=0), "tug"),
    lab_of(Rules(turns=4, goal=6, defense_absorbs=1, under_three="miss"), "race"),
]


def always(contest, side, move):
    mixes = np.array([[float(each == move) for each in contest.moves[side]]])
    plan = np.zeros((contest.boards, contest.phases), dtype=np.int32)
    replies = np.full((1, len(contest.moves[side.other])), BLIND, dtype=np.int32)
    return FixedStrategy(side, plan, mixes, replies, contest)


@pytest.mark.parametrize("lab", LABS)
def test_no_single_maneuver_beats_the_one_found(lab):
    contest, found, lost = lab.referee(MATCH).contest(), measure(lab, MATCH), 0
    for side in Side:
        scores = {
            move: abs(side - best_response(contest, always(contest, side, move)).score)
            for move in contest.options(side, contest.start.phase)
        }
        habit, best = found[side.name.lower()], pytest.approx(max(scores.values()), abs=1e-8)
        assert habit["score"] == best
        assert scores[Maneuver.parse(habit["maneuver"])] == best
        lost += abs(side - found["score"]) - max(scores.values())
    assert found["one_maneuver_loss"] == pytest.approx(lost / 2, abs=1e-8)


def test_changing_places_changes_no_measure():
    lab = lab_of(Rules(bank="next-turn", attack_accuracy=0))
    one, other = measure(lab, MATCH), measure(lab, Match(MATCH.foe, MATCH.you))
    assert one["score"] + other["score"] == pytest.approx(1)
    assert means([one]) == pytest.approx(means([other]), abs=1e-6)


def test_real_choices_are_counted_turn_by_turn():
    lab, twins = LABS[0], Match(MATCH.you, MATCH.you)
    solved, found = lab.solve(lab.referee(twins).contest()), measure(lab, twins)
    odds, real = perfect_odds(solved), 0
    for board, phase, visits in zip(*odds.positions, odds.visits, strict=True):
        advice = advice_at(solved, solved.contest.start._replace(board=board, phase=phase))
        assert advice.sees is None
        usual = next(o for o in advice.options if str(o.maneuver) == found["you"]["maneuver"])
        real += visits * (advice.score - usual.if_expected >= POINT)
    assert real > 0
    assert found["real_choice"] == pytest.approx(real / odds.turns)


def test_sizing_up_is_worth_nothing_when_it_is_off():
    assert measure(lab_of(Rules(sizing_up="off")), MATCH)["sizing_up_worth"] == 0


def test_a_draw_on_time_is_no_double_knock_out():
    found = measure(lab_of(Rules(turns=1)), MATCH)
    assert (found["draws"], found["double_knock_outs"], found["turns"]) == (1, 0, 1)


def test_the_engines_agree():
    small = Match(Fighter.parse("easy 11 st 3 ht 3"), Fighter.parse("easy 10 st 3 ht 3"))
    fast, plain = (
        measure(lab_of(Rules(attack_accuracy=0), engine=e), small) for e in ("fast", "highs")
    )
    assert means([fast]) == pytest.approx(means([plain]), abs=1e-6)
