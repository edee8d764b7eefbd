"""The compiled solver on its own, with no other method behind it."""

import numpy as np
import pytest

from solver.kernels.double_oracle import COLUMNS, ROWS, begin, include, solve_dense, step, workspace
from solver.matrix.reference import certify


def assert_certified(payoffs, value, work):
    rows, columns = payoffs.shape
    solution = certify(payoffs, work.mixes[ROWS, :rows], work.mixes[COLUMNS, :columns])
    assert solution.value == pytest.approx(value, abs=1e-9 * np.ptp(payoffs), rel=1e-14)


def assert_solved(payoffs):
    work = workspace(*payoffs.shape)
    assert_certified(payoffs, solve_dense(payoffs, *payoffs.shape, work)[0], work)


def solve_lazily(payoffs, start, work):
    """The value and the count of steps, with nan in every cell that was not asked for."""
    rows, columns = payoffs.shape
    known = np.full((rows + 2, columns + 3), np.nan)
    begin(rows, columns, work)
    for side, moves in enumerate(start):
        for move in moves:
            include(side, move, work)
    grown, steps = True, 0
    while grown:
        wanted = work.moves[ROWS, : work.counts[ROWS]]
        known[wanted, :columns] = payoffs[wanted]
        wanted = work.moves[COLUMNS, : work.counts[COLUMNS]]
        known[:rows, wanted] = payoffs[:, wanted]
        (grown, value, _), steps = step(known, rows, columns, work), steps + 1
    return value, steps


def test_the_oracle_reads_only_what_it_asks_for(tied_games, awkward_games):
    work = workspace(30, 30)
    for payoffs in [*tied_games, *awkward_games[:20], np.eye(30)]:
        value, _ = solve_lazily(payoffs, ([len(payoffs) - 1], [0]), work)
        assert_certified(payoffs, value, work)


def test_the_right_start_needs_one_step():
    payoffs, work = np.random.default_rng(5).normal(size=(12, 15)), workspace(12, 15)
    value, steps = solve_lazily(payoffs, ([0], [0]), work)
    assert steps > 1
    support = [np.flatnonzero(mix).tolist() for mix in work.mixes]
    assert solve_lazily(payoffs, support, work) == (pytest.approx(value), 1)


def test_a_large_tableau_full_of_ties_does_not_stall():
    assert_solved(np.random.default_rng(0).integers(0, 2, size=(450, 450)).astype(float))


def test_hard_games_need_no_fallback(hard_game):
    assert_solved(np.array(hard_game["payoffs"], dtype=float))


def test_differences_of_every_size_need_no_fallback(awkward_games):
    for payoffs in awkward_games:
        assert_solved(payoffs)
