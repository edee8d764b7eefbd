from fractions import Fraction

import numpy as np
import pytest

from solver.kernels import double_double
from solver.kernels.dense import solve_dense
from solver.kernels.double_oracle import GROWN, SOLVED, STUCK, begin, include, step
from solver.kernels.subgame import PRECISELY, solve_subgame
from solver.kernels.workspace import COLUMNS, ROWS, VALUE, workspace
from solver.matrix.certificate import certify
from solver.matrix.fast import solve_by_kernel


def borne_out(payoffs, work):
    rows, columns = payoffs.shape
    solution = certify(payoffs, work.mixes[ROWS, :rows], work.mixes[COLUMNS, :columns])
    return solution and solution.value == pytest.approx(work.result[VALUE], abs=1e-9)


def solve_lazily(payoffs, start, work):
    """Drive the oracle with nan in every cell that it has not asked for."""
    rows, columns = payoffs.shape
    known = np.full((rows + 2, columns + 3), np.nan)
    begin(rows, columns, work)
    for side, moves in enumerate(start):
        for move in moves:
            include(side, move, work)
    status, steps = GROWN, 0
    while status == GROWN:
        wanted = work.moves[ROWS, : work.counts[ROWS]]
        known[wanted, :columns] = payoffs[wanted]
        wanted = work.moves[COLUMNS, : work.counts[COLUMNS]]
        known[:rows, wanted] = payoffs[:, wanted]
        status, steps = step(known, rows, columns, work), steps + 1
    return status, steps


def test_the_oracle_reads_only_what_it_asks_for(tied_games, awkward_games):
    work = workspace(30, 30)
    for payoffs in tied_games + awkward_games:
        status, _ = solve_lazily(payoffs, ([len(payoffs) - 1], [0]), work)
        assert status == SOLVED
        assert borne_out(payoffs, work)


def test_the_right_start_needs_one_step():
    payoffs, work = np.random.default_rng(5).normal(size=(12, 15)), workspace(12, 15)
    assert solve_lazily(payoffs, ([0], [0]), work)[1] > 1
    support = [np.flatnonzero(mix).tolist() for mix in work.mixes]
    assert solve_lazily(payoffs, support, work) == (SOLVED, 1)


def test_a_large_support_goes_to_the_full_tableau():
    payoffs, work = np.eye(40), workspace(40, 40)
    assert solve_lazily(payoffs, ([0], [0]), work)[0] == STUCK
    assert solve_dense(payoffs, 40, 40, work)
    assert work.result[VALUE] == pytest.approx(1 / 40)


def test_a_large_tableau_full_of_ties_does_not_stall():
    payoffs = np.random.default_rng(0).integers(0, 2, size=(450, 450)).astype(float)
    work = workspace(450, 450)
    assert solve_dense(payoffs, 450, 450, work)
    assert borne_out(payoffs, work)


def test_hard_games_need_no_fallback(hard_game):
    payoffs = np.array(hard_game["payoffs"], dtype=float)
    work = workspace(*payoffs.shape)
    assert solve_dense(payoffs, *payoffs.shape, work)
    assert certify(payoffs, work.mixes[ROWS, : len(payoffs)], work.mixes[COLUMNS, : len(payoffs.T)])


def test_the_precise_tableau_solves_whole_awkward_games(awkward_games):
    for payoffs in awkward_games:
        work = workspace(*payoffs.shape)
        for side, count in enumerate(payoffs.shape):
            for move in range(count):
                include(side, move, work)
        work.result[VALUE] = solve_subgame(payoffs, payoffs.min(), payoffs.max(), PRECISELY, work)
        assert borne_out(payoffs, work)


def test_double_double_keeps_thirty_digits():
    third, seventh = double_double.invert(3.0, 0.0), double_double.invert(7.0, 0.0)
    found = double_double.add(*double_double.multiply(*third, *seventh), *third)
    assert abs(sum(map(Fraction, found)) - Fraction(8, 21)) < 1e-30


def test_a_saddle_point_gives_its_own_payoff_exactly(tied_games):
    games = [game / 7 for game in tied_games if game.min(axis=1).max() == game.max(axis=0).min()]
    assert len(games) > 10
    assert [solve_by_kernel(game).value for game in games] == [g.min(axis=1).max() for g in games]
