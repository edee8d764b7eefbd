"""One mixed matrix, against SciPy, Nashpy and QuantEcon: one call from Python for each."""

import time
import timeit
from collections.abc import Callable

import numpy as np
from quantecon.optimize import minmax
from scipy.optimize import linprog

from benchmarks.measuring import Ratio
from payoffs import Fighter, Rules, fight
from payoffs.contest.contest import Floats
from solver import solve_matrices
from solver.engine.backward_induction import solve_contest
from solver.kernels.tolerances import allowed_gap
from solver.matrix.warm_up import compile_kernels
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
    compile_kernels()
    games = [matrix for rules in FIGHTS for matrix in mixed_matrices(rules)]
    quick = solve_matrix, minmax
    rounds = [[microseconds(solve, games) for solve in quick] for _ in range(ROUNDS)]
    ours, quantecon = np.min(rounds, axis=0).tolist()
    scipy = microseconds(by_linprog, games[::4])
    nashpy = microseconds(lambda matrix: to_nashpy(matrix).linear_program(), games[::4])
    batch = games * COPIES  # timed by the clock, since all cores work
    in_a_batch = min(timeit.repeat(lambda: solve_matrices(batch), number=1, repeat=ROUNDS))
    return [
        against("`solve_matrix`", ours, "SciPy's `linprog`", scipy),
        against("`solve_matrix`", ours, "Nashpy", nashpy),
        against("`solve_matrix`", ours, "QuantEcon", quantecon),
        against("`solve_matrices`", in_a_batch / len(batch) * 1e6, "QuantEcon", quantecon),
    ]


def against(what: str, ours: float, peer: str, theirs: float) -> Ratio:
    """Both times are in microseconds a matrix."""
    detail = f"{ours:.1f} us against {theirs:,.1f} us"
    return Ratio(f"{what}: speed over {peer}", theirs / ours, detail)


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


def by_linprog(matrix: Floats) -> object:
    """The textbook's linear program for the rows."""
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
    """The processor time for each game."""
    solve(games[0])
    start = time.process_time()
    for matrix in games:
        solve(matrix)
    return (time.process_time() - start) / len(games) * 1e6
