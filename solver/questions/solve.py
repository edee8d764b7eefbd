"""All that there is to say of one matrix: best play, each move's cost, and the traps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Bools, Floats
from payoffs.text.errors import SizeupError
from solver.matrix.certificate import Engine, MatrixSolution, tie_slack
from solver.matrix.dominance import Dominance, Round, dominance, iterated
from solver.matrix.exact import solve_exactly
from solver.matrix.zero_sum import solve_matrix
from solver.progress import progress

Figure: TypeAlias = float | Fraction
Kind: TypeAlias = Literal["strict", "weak"]

_KINDS: tuple[Kind, ...] = ("strict", "weak")
_MOST_JUDGED = {"fast": 40_000, "highs": 2_500}  # cells whose dominance is judged without a wait
_MOST_EXACT_SECONDS = 60


class BestPlay(NamedTuple):
    """One side's moves, in the order of the matrix."""

    mix: Sequence[Figure]
    costs: Sequence[Figure]  # against the other's best mix
    risky: Bools  # it costs nothing, but loses if it is expected


class Traps(NamedTuple):
    rows: list[Dominance]
    columns: list[Dominance]
    rounds: dict[Kind, list[Round]]


@dataclass(frozen=True)
class Analysis:
    """Figures are all fractions or all floats."""

    value: Figure
    gap: float
    rows: BestPlay
    columns: BestPlay
    traps: Traps | None  # None where the matrix is too large to judge unasked


def analyse(payoffs: Floats, engine: Engine = "fast", no_limit: bool = False) -> Analysis:
    solution = solve_matrix(payoffs, engine=engine)
    edges, slack = payoffs - solution.value, max(3 * tie_slack(payoffs, solution), solution.gap)
    return Analysis(
        solution.value + 0.0,
        solution.gap,
        _play(edges, solution.row_mix, solution.column_mix, slack),
        _play(-edges.T, solution.column_mix, solution.row_mix, slack),
        _traps(payoffs, engine, no_limit),
    )


def analyse_exactly(
    payoffs: Sequence[Sequence[Fraction]], engine: Engine = "fast", no_limit: bool = False
) -> Analysis:
    floats = np.array(payoffs, dtype=float)
    if not no_limit:
        _check_exact(payoffs, solve_matrix(floats, engine=engine))
    value, *mixes = solve_exactly(payoffs, engine=engine)
    edges, (rows, columns) = np.array(payoffs, dtype=object) - value, map(np.array, mixes)
    return Analysis(
        value,
        0.0,
        _play(edges, rows, columns, 0),
        _play(-edges.T, columns, rows, 0),
        _traps(floats, engine, no_limit),
    )


def _play(edges: Floats, mix: Floats, foe_mix: Floats, slack: float) -> BestPlay:
    """`edges` is the payoffs less the value. The arrays may hold fractions."""
    met = foe_mix > 0
    costs = -(edges[:, met] @ foe_mix[met])
    costs[(costs <= slack) | (mix > 0)] = 0
    risky = (costs == 0) & (mix == 0) & (edges.min(axis=1) < -slack)
    return BestPlay(mix.tolist(), costs.tolist(), risky)


def _traps(payoffs: Floats, engine: Engine, no_limit: bool) -> Traps | None:
    if payoffs.size > _MOST_JUDGED[engine] and not no_limit:
        return None
    moves = sum(payoffs.shape)
    with progress("Judging dominance", 3 * moves) as advance:
        sides: list[list[Dominance]] = [[], []]
        for verdicts, matrix in zip(sides, (payoffs, -payoffs.T), strict=True):
            for move in range(len(matrix)):
                verdicts.append(dominance(matrix, move, engine=engine))
                advance(1)
        found = {verdict.kind for verdicts in sides for verdict in verdicts}
        rounds: dict[Kind, list[Round]] = {}
        for kind in _KINDS:
            rounds[kind] = (
                iterated(payoffs, kind, engine=engine) if found & {"strict", kind} else []
            )
            advance(moves)
    return Traps(sides[0], sides[1], rounds)


def _check_exact(payoffs: Sequence[Sequence[Fraction]], guess: MatrixSolution) -> None:
    """Fractions lengthen with each move in the mix, and with the digits of the payoffs."""
    rows, columns = (np.flatnonzero(mix).tolist() for mix in (guess.row_mix, guess.column_mix))
    used = max(len(rows), len(columns))
    bits = max(
        sum(map(int.bit_length, payoffs[r][c].as_integer_ratio())) for r in rows for c in columns
    )
    seconds = 1e-5 * used**3 * (1 + (used * bits / 1500) ** 1.5)  # fitted to random matrices
    if seconds > _MOST_EXACT_SECONDS:
        raise SizeupError(
            f"best play mixes {used} moves, which would take minutes in exact fractions."
            " Drop --exact, or go on with --no-limit."
        )
