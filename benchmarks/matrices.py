"""One mixed matrix, against SciPy, Nashpy and QuantEcon: one call from Python for each."""

import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from quantecon.optimize import minmax
from scipy.optimize import linprog

from benchmarks.ratio import Ratio
from payoffs import Fighter, Rules, fight
from payoffs.contest.contest import Floats
from solver import solve_matrices
from solver.engine.backward_induction import solve_contest
from solver.kernels.compiler import direct
from solver.kernels.dense import solve_dense
from solver.kernels.tolerances import allowed_gap
from solver.kernels.workspace import workspace
from solver.matrix.certificate import certify
from solver.matrix.fast import optimal_mixes, solve_by_kernel
from solver.matrix.zero_sum import solve_matrix, to_nashpy

FIGHTS = (
    Rules(bank="next-turn"),
    Rules(attack_accuracy=0),
    Rules(defense_absorbs=1),
    Rules(bank="next-turn", attack_accuracy=0),
    Rules(bank="next-turn", defense_absorbs=1),
)
MOST_FROM_A_FIGHT = 300
COPIES = 8  # of the matrices, in a batch
ROUNDS = 30  # for the quick solvers, taken in turn so that a busy moment falls on all alike


def measure() -> list[Ratio]:
    games = [matrix for rules in FIGHTS for matrix in mixed_matrices(rules)]
    work = workspace(*np.max([matrix.shape for matrix in games], axis=0))
    entry = direct(solve_dense, games[0], 1, 1, work)
    quick = (lambda m: entry(m, *m.shape, work), solve_matrix, lambda m: minmax(m))
    rounds = [[microseconds(solve, games) for solve in quick] for _ in range(ROUNDS)]
    kernel, public, quantecon = np.min(rounds, axis=0).tolist()
    scipy = microseconds(by_linprog, games)
    nashpy = microseconds(lambda matrix: to_nashpy(matrix).linear_program(), games)

    return [
        certified(games),
        against("solve_matrix", public, "linprog", scipy, 200),
        against("solve_matrix", public, "Nashpy", nashpy, 200),
        against("solve_matrix", public, "QuantEcon", quantecon, 2),
        against("bare kernel", kernel, "QuantEcon", quantecon, 3),
        *batches(games, quantecon),
    ]


def against(what: str, ours: float, peer: str, theirs: float, least: int) -> Ratio:
    """`solve_matrix` is the kernel with the input checks, the tie rule and a second certificate."""
    return Ratio(
        f"one matrix, {what}: speed over {peer}",
        theirs / ours,
        f"at least {least}",
        theirs / ours >= least,
        f"{ours:.1f} us against {theirs:,.1f} us",
    )


def batches(games: list[Floats], quantecon: float) -> Iterator[Ratio]:
    """By the clock, since all cores work. A list must first be copied into stacks."""
    games = games * COPIES
    stacks = [np.array([m for m in games if m.shape == s]) for s in {m.shape for m in games}]
    for what, calls in (("3-D arrays", stacks), ("a list", [games])):
        run = partial(lambda calls: list(map(solve_matrices, calls)), calls)
        ours = min(timeit.repeat(run, number=1, repeat=ROUNDS)) / len(games) * 1e6
        ratio = against(f"solve_matrices on {what}", ours, "a loop of QuantEcon", quantecon, 5)
        yield ratio._replace(what=ratio.what.replace("one matrix", "many matrices"))


def mixed_matrices(rules: Rules) -> list[Floats]:
    """An even sample of the positions, in Masque against Louie, that have no saddle point."""
    solved = solve_contest(fight(Fighter.parse("hard 13"), Fighter.parse("easy 16"), rules))
    boards = np.arange(solved.contest.boards)
    found = [
        matrix.copy()
        for phase, turn in enumerate(solved.contest.turns)
        if turn.sees is None
        for matrix in solved.matrices(phase, boards)
        if matrix.max(0).min() - matrix.min(1).max() > allowed_gap(matrix.min(), matrix.max())
    ]
    count = min(len(found), MOST_FROM_A_FIGHT)
    return [found[k * len(found) // count] for k in range(count)]


def certified(games: list[Floats]) -> Ratio:
    """The share of answers, before and after the tie rule, that pass a check made outside them."""
    passed = sum(
        all(
            answer and certify(matrix, answer.row_mix, answer.column_mix)
            for answer in (optimal_mixes(matrix), solve_by_kernel(matrix))
        )
        for matrix in games
    )
    detail = f"{passed:,} of {len(games):,}, with no fallback"
    met = passed == len(games) >= 1_000
    return Ratio("one matrix: share certified", passed / len(games), "1, of 1,000+", met, detail)


def by_linprog(matrix: Floats) -> object:
    rows, columns = matrix.shape
    return linprog(
        np.append(np.zeros(rows), -1.0),
        A_ub=np.column_stack([-matrix.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[1.0] * rows + [0.0]],
        b_eq=[1.0],
        bounds=[(0, None)] * rows + [(None, None)],
    )


def microseconds(solve: Callable[[Floats], object], games: list[Floats]) -> float:
    solve(games[0])
    start = time.process_time()
    for matrix in games:
        solve(matrix)
    return (time.process_time() - start) / len(games) * 1e6
