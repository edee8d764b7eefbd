"""A simplex in whole numbers, grown from a sub-game. It is slow, and it cannot be wrong."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Floats

Rationals: TypeAlias = Sequence[Sequence[Fraction | int | float]] | Floats


class ExactSolution(NamedTuple):
    """Best play in one matrix, with no rounding."""

    value: Fraction
    row_mix: tuple[Fraction, ...]
    column_mix: tuple[Fraction, ...]


def as_fractions(payoffs: Rationals) -> list[list[Fraction]]:
    """The payoffs as exact fractions, row by row."""
    # An array's own integers would overflow.
    rows = payoffs.tolist() if isinstance(payoffs, np.ndarray) else payoffs
    return [[Fraction(payoff) for payoff in row] for row in rows]


def solve_in_fractions(
    payoffs: Rationals, row_guess: Iterable[object] = (), column_guess: Iterable[object] = ()
) -> ExactSolution:
    """The value and optimal mixes. It starts from the moves that the guessed mixes use."""
    fractions = as_fractions(payoffs)
    unit = lcm(*{payoff.denominator for row in fractions for payoff in row})
    whole = [[p.numerator * (unit // p.denominator) for p in row] for row in fractions]
    lift = 1 - min(map(min, whole))
    whole = [[payoff + lift for payoff in row] for row in whole]
    rows = [row for row, chance in enumerate(row_guess) if chance] or [0]
    columns = [column for column, chance in enumerate(column_guess) if chance] or [0]
    while True:
        tableau = _Tableau(whole, rows, columns)
        tableau.optimise()
        row_weights, column_weights = tableau.weights()
        row_scores = [sum(row[j] * w for j, w in column_weights.items()) for row in whole]
        column_scores = [
            sum(whole[i][j] * w for i, w in row_weights.items()) for j in range(len(whole[0]))
        ]
        ceiling, floor = max(row_scores), min(column_scores)
        if ceiling == floor:
            total = sum(row_weights.values())
            return ExactSolution(
                (Fraction(floor, total) - lift) / unit,
                tuple(Fraction(row_weights.get(i, 0), total) for i in range(len(row_scores))),
                tuple(Fraction(column_weights.get(j, 0), total) for j in range(len(whole[0]))),
            )
        rows = sorted({*rows, row_scores.index(ceiling)})
        columns = sorted({*columns, column_scores.index(floor)})


class _Tableau:
    """Maximise sum(q) subject to A q <= 1, for A above 0. All cells share one divisor."""

    def __init__(self, payoffs: list[list[int]], rows: list[int], columns: list[int]) -> None:
        self.cells = [[payoffs[i][j] for j in columns] + [1] for i in rows]
        self.cells.append([-1] * len(columns) + [0])
        self.divisor = 1
        self.basic = [~row for row in rows]  # ~row is that row's slack
        self.free = list(columns)

    def optimise(self) -> None:
        """Pivot until no column gains."""
        stalled = False
        while gaining := [j for j, cost in enumerate(self.cells[-1][:-1]) if cost < 0]:
            # Bland's rule, which is slow but cannot circle, takes over while nothing is gained.
            column = min(gaining, key=(self.free if stalled else self.cells[-1]).__getitem__)
            ratio, _, row = min(
                (Fraction(cells[-1], cells[column]), self.basic[i], i)
                for i, cells in enumerate(self.cells[:-1])
                if cells[column] > 0
            )
            stalled = ratio == 0
            self._pivot(row, column)

    def weights(self) -> tuple[dict[int, int], dict[int, int]]:
        """The rows' mix and the columns', as whole numbers with the same sum."""
        return (
            {~label: self.cells[-1][j] for j, label in enumerate(self.free) if label < 0},
            {label: self.cells[i][-1] for i, label in enumerate(self.basic) if label >= 0},
        )

    def _pivot(self, row: int, column: int) -> None:
        """Pivot without fractions: each division by the last pivot is exact."""
        lead, divisor = self.cells[row], self.divisor
        pivot = lead[column]
        for cells in self.cells:
            if cells is not lead:
                factor = cells[column]
                cells[:] = [
                    (cell * pivot - factor * above) // divisor
                    for cell, above in zip(cells, lead, strict=True)
                ]
                cells[column] = -factor
        lead[column], self.divisor = divisor, pivot
        self.basic[row], self.free[column] = self.free[column], self.basic[row]
