"""Contests that could go on for ever."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from payoffs import Choice, Ending, Game, SizeupError, build_contest
from payoffs.contest.contest import Side
from solver import solve
from solver.engine.backward_induction import solve_contest
from solver.engine.odds import play_out, standoffs
from solver.engine.order import can_stall
from solver.engine.response import best_response, exploitability
from solver.engine.strategy import BLIND, FixedStrategy
from solver.fights.open_fight import open_fight

WIN, DRAW, LOSS = Ending(1, "win"), Ending(0.5, "draw"), Ending(0, "loss")
STAY = None


def recursive(*games, **more):
    """Matrices whose cells are a score, STAY, or a list that holds another matrix's number."""

    def outcomes(phase, row, column):
        cell = games[phase][row][column]
        if isinstance(cell, list):
            return [(1, STAY, cell[0])]
        return [(1, STAY, phase)] if cell is STAY else [(cell, WIN, 0), (1 - cell, LOSS, 0)]

    return build_contest(
        board=0,
        phase=0,
        choice=lambda phase: Choice(*map(range, (len(games[phase]), len(games[phase][0])))),
        outcomes=outcomes,
        after=lambda board, ending: ending or board,
        **more,
    )


def piglet(goal):
    def choice(phase):
        moves = ["hold", "flip"][: 1 + (phase[1] < goal)]
        return Choice(["wait"], moves) if phase[0] else Choice(moves, ["wait"])

    def outcomes(phase, *moves):
        player, total = phase
        if "hold" in moves:
            return [(1, phase, (1 - player, 0))]
        return [(0.5, (0, 0), (player, total + 1)), (0.5, (0, 0), (1 - player, 0))]

    def after(board, held):
        board = tuple(points + held[1] * (held[0] == own) for own, points in enumerate(board))
        return WIN if board[0] >= goal else LOSS if board[1] >= goal else board

    return build_contest(board=(0, 0), phase=(0, 0), choice=choice, outcomes=outcomes, after=after)


def test_piglet_to_two_is_worth_four_sevenths(engine):
    solution = solve(piglet(2), engine=engine)
    assert solution.score == pytest.approx(4 / 7, abs=1e-12)
    assert solution.odds().win == pytest.approx(4 / 7, abs=1e-12)
    assert solution.advice().mix == {"flip": 1}


@pytest.mark.parametrize(("worth", "score"), [(None, 0.5), (0.6, 0.6), (0.1, 0.3), (0.9, 0.8)])
def test_a_stand_off_is_kept_up_only_while_it_suits_both(engine, worth, score):
    solution = solve(recursive([[STAY, 0.8], [0.3, 0.5]], endless=worth), engine=engine)
    assert solution.score == pytest.approx(score, abs=1e-12)
    assert solution.odds().draw == (worth in (None, 0.6))
    assert solution.odds().turns == 1


def test_he_who_is_ahead_does_not_wait_though_waiting_keeps_the_value(engine):
    """Waiting even does better against a foe who picks at random."""
    solution = solve(recursive([[STAY, 1], [0.8, 0.8]]), engine=engine)
    assert (solution.score, solution.advice().mix) == (pytest.approx(0.8), {1: 1})


def test_the_way_out_may_need_a_mix_in_another_phase(engine):
    contest = recursive([[STAY], [[1]]], [[[0], [0]], [1, 0.6], [0.6, 1]])
    assert solve(contest, engine=engine).odds().win == pytest.approx(0.8, abs=1e-7)


def test_a_value_that_no_play_quite_reaches_is_proved_or_given_as_bounds():
    """To hide or to run, from a foe who has one snowball: the rarer the run, the better."""
    contest = recursive([[STAY, 1], [1, 0]])
    with pytest.raises(SizeupError, match=r"from 0\.999\d+ to 1\.0000000.*turns"):
        solve(contest)


@pytest.mark.parametrize("seed", range(30))
def test_the_best_response_is_the_best_of_all_plain_plans(seed):
    rng = np.random.default_rng(seed)
    cells = [STAY, [0], [1], [2], [1], [2], 0.1, 0.45, 0.9]
    games = [[[cells[n] for n in row] for row in rng.integers(9, size=(2, 2))] for _ in range(3)]
    games[0][0] = [[1], 0.7]
    contest, side = recursive(*games), Side(seed % 2)

    def plan(side, moves):
        moves = np.int32([moves[: contest.phases]])
        return FixedStrategy(side, moves, np.eye(2), np.full((2, 2), BLIND), contest)

    def score(own):
        return play_out(contest, *sorted([own, his], key=lambda each: each.side)).score

    his = plan(side.other, rng.integers(2, size=3))
    best = (min if side else max)(score(plan(side, own)) for own in product(range(2), repeat=3))
    response = best_response(contest, his)
    assert (response.score, score(response.strategy)) == pytest.approx((best, best), abs=1e-12)


@pytest.mark.parametrize("draw", [0.0, 0.5, 0.9])
@pytest.mark.parametrize(
    "rules",
    [
        {"min_damage": 0},
        {"min_damage": 0, "defense_absorbs": 1},
        {"under_three": "miss", "defense_weight": 3},
        {"min_damage": 0, "bank": "next-turn"},
    ],
)
def test_a_fight_that_could_stall_is_solved_and_cannot_be_exploited(bout, rules, draw):
    contest = bout("hard 9 st 2 ht 3", "hard 8 st 3 ht 3", draw=draw, **rules)
    contest = replace(contest, endless=Ending(draw, "draw"))
    solved = solve_contest(contest)
    play = [solved.strategy(side) for side in Side]
    odds = play_out(contest, *play)
    assert can_stall(contest)
    assert exploitability(solved) <= 1e-6
    assert odds.win + draw * odds.draw == pytest.approx(solved.score, abs=1e-6)
    assert bool(standoffs(contest, *play)) == (odds.endless > 0)


def test_a_board_on_which_newtons_method_circles_does_not_hold_up_the_proof():
    rules = {"min-damage": 0, "defense-absorbs": 1, "easy-divisor": 3.5}
    fighters = "easy 13 st 4 ht 2", "skill 6 tactical 2 st 2 ht 4"
    fight = open_fight(Game.of(rules=rules), *fighters, {"damage": 1})
    solved = fight.solved(fight.start).solved
    assert solved.score == pytest.approx(0.9999987, abs=1e-6)
    assert exploitability(solved) <= 1e-6
