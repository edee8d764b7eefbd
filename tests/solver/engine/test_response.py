import random

import numpy as np
import pytest

from payoffs.contest.contest import Position, Side
from solver.design.survey import Survey
from solver.design.verdicts import judge
from solver.engine import response
from solver.engine.backward_induction import Solved, solve_contest
from solver.engine.odds import play_out
from solver.engine.response import best_response, exploitability
from solver.engine.strategy import BLIND, FixedStrategy

START = Position(0, 0)


def always(contest, side, mix, replies=None):
    replies = replies or [BLIND] * len(contest.moves[side.other])
    plan = np.zeros((contest.boards, contest.phases), dtype=np.int32)
    return FixedStrategy(side, plan, np.array([mix], dtype=float), np.int32([replies]), contest)


def score_of(contest, *strategies, start=None):
    return play_out(contest, *sorted(strategies, key=lambda each: each.side), start).score


@pytest.mark.parametrize("seed", range(30))
def test_perfect_play_cannot_be_exploited_under_random_settings(bout, random_match, seed):
    assert exploitability(solve_contest(bout(**random_match(seed)))) <= 1e-6


@pytest.mark.parametrize("weight", [1, 2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_perfect_play_cannot_be_exploited_at_full_size(bout, seed, weight):
    rng = random.Random(seed)
    you, foe = (f"{rng.choice(['average', 'hard'])} {rng.randint(8, 16)}" for _ in Side)
    foe = foe if seed else "easy 3"  # tactical level 0
    assert exploitability(solve_contest(bout(you, foe, defense_weight=weight))) <= 1e-6


@pytest.mark.parametrize("weight", [2, 3])
def test_turtling_cannot_be_exploited(bout, engine, weight):
    contest = bout("hard 12 st 2 ht 3", "hard 13 st 2 ht 3", defense_weight=weight)
    assert exploitability(solve_contest(contest, engine)) <= 1e-6


@pytest.mark.parametrize("scores", [(0.5, 0.4), (0.5, np.nan)])
def test_a_broken_best_response_does_not_pass_the_check(bout, monkeypatch, scores):
    solved = solve_contest(bout("hard 8 st 2 ht 2", "easy 12 st 2 ht 2"))
    answers = [np.full(solved.flat.shape, score) for score in scores]
    monkeypatch.setattr(response, "response_values", lambda *_: answers)
    assert not exploitability(solved) <= 1e-6


def test_play_from_wrong_values_is_found_out(bout, engine):
    contest = bout("hard 13 st 4 ht 4", "easy 16 st 4 ht 4", attack_accuracy=0)
    wrong = Solved(contest, solve_contest(contest).flat ** 8, 0.0, engine)
    assert exploitability(wrong) > 1e-3


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("seed", range(10))
def test_the_response_earns_its_values_and_no_other_play_does_better(
    random_contest, random_habit, seed, side
):
    contest = random_contest(seed, loops=seed % 4 > 0, linger=0.9)
    habit, solved = random_habit(contest, side, seed), solve_contest(contest)
    response = best_response(contest, habit, prefer=solved if seed % 2 else None)
    plain = best_response(contest, habit, engine="highs")
    assert response.values == pytest.approx(plain.values, abs=1e-10)
    for start in (START, Position(contest.boards // 2, contest.phases - 1)):
        earned = score_of(contest, habit, response.strategy, start=start)
        assert earned == pytest.approx(response.values[start], abs=1e-7)
    sign = 1 if side is Side.FOE else -1
    assert (sign * (response.values - solved.values)).min() >= -1e-10
    for other in (solved.strategy(side.other), random_habit(contest, side.other, seed)):
        assert sign * (response.score - score_of(contest, habit, other)) >= -1e-10


def test_known_score_against_a_habit(bout, engine):
    contest = bout("easy 16", "hard 13")
    habit = always(contest, Side.FOE, [str(move) == "6/0" for move in contest.moves[Side.FOE]])
    response = best_response(contest, habit, engine=engine)
    assert response.score == pytest.approx(0.03445626, abs=1e-7)


@pytest.mark.parametrize(
    ("sees", "replies", "score"),
    [(None, [1, 0], 0.6), (Side.YOU, None, 1), (Side.FOE, [1, 0], 0), (Side.FOE, [1, BLIND], 0.4)],
)
def test_who_sees_what(single_turn, engine, sees, replies, score):
    contest = single_turn([[1, 0], [0, 1]], sees)
    habit = always(contest, Side.FOE, [0.6, 0.4], replies)
    assert best_response(contest, habit, engine=engine).score == pytest.approx(score)


def test_of_equal_answers_the_safest_is_preferred(single_turn, engine):
    contest = single_turn([[0.8, 0.0, 1.0], [0.8, 0.3, 0.3]])
    habit = always(contest, Side.FOE, [1, 0, 0])
    usual = best_response(contest, habit, engine=engine)
    safe = best_response(contest, habit, prefer=solve_contest(contest, engine), engine=engine)
    assert usual.strategy.mix(START).tolist() == [1, 0]
    assert safe.strategy.mix(START).tolist() == [0, 1]


@pytest.mark.parametrize("seed", range(8))
def test_play_from_a_narrower_contest_carries_over(random_contest, seed):
    contest = random_contest(seed)
    narrow = solve_contest(contest.without(Side.YOU, [0, 3]))
    response = best_response(contest, narrow.strategy(Side.YOU))
    assert response.values == pytest.approx(narrow.values, abs=1e-7)
    assert score_of(contest, *map(narrow.strategy, Side)) == pytest.approx(narrow.score, abs=1e-7)


def test_play_from_a_wider_contest_is_refused(single_turn):
    contest = single_turn([[1, 0], [0, 1], [0, 0]])
    with pytest.raises(ValueError, match="another contest"):
        best_response(contest.without(Side.YOU, [1]), solve_contest(contest).strategy(Side.YOU))


@pytest.mark.parametrize("seed", range(5))
def test_bans_that_are_tried_together_cost_what_each_costs_alone(random_contest, seed):
    contest = random_contest(seed)
    solved = solve_contest(contest)
    for move, verdict in judge(Survey(solved), contest.moves[Side.YOU]).items():
        banned = solve_contest(contest.without(Side.YOU, [move, *verdict["same_as"]]))
        assert verdict["ban_cost"] == pytest.approx(max(0, solved.score - banned.score), abs=1e-8)
