"""Solve a matrix in exact fractions: the last resort, and the answer that a textbook would give."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from payoffs.contest import SizeupError


class ExactSolution(NamedTuple):
    value: Fraction
    row_mix: tuple[Fraction, ...]
    column_mix: tuple[Fraction, ...]


def solve_exactly(payoffs: Sequence[Sequence[Fraction | int]]) -> ExactSolution:
    """The value and an optimal mix for each side."""
    unit = lcm(*(payoff.denominator for row in payoffs for payoff in row))
    whole = [[int(payoff * unit) for payoff in row] for row in payoffs]
    lift = 1 - min(map(min, whole))
    tableau = _Tableau([[payoff + lift for payoff in row] for row in whole])
    tableau.optimise()
    value, row_mix, column_mix = tableau.solution()
    return ExactSolution((value - lift) / unit, row_mix, column_mix)


class _Tableau:
    """Maximise sum(q) subject to A q <= 1, for A above 0, in whole numbers over one divisor."""

    def __init__(self, payoffs: list[list[int]]) -> None:
        self.height, self.width = len(payoffs), len(payoffs[0])
        self.cells = [[*row, 1] for row in payoffs] + [[-1] * self.width + [0]]
        self.divisor = 1
        self.basic = [~row for row in range(self.height)]  # ~row is that row's slack
        self.free = list(range(self.width))

    def optimise(self) -> None:
        stalled = False
        while gaining := [j for j in range(self.width) if self.cells[-1][j] < 0]:
            # Bland's rule, which is slow but cannot circle, takes over while nothing is gained.
            column = min(gaining, key=(self.free if stalled else self.cells[-1]).__getitem__)
            ratio, _, row = min(
                (Fraction(cells[-1], cells[column]), self.basic[i], i)
                for i, cells in enumerate(self.cells[:-1])
                if cells[column] > 0
            )
            stalled = ratio == 0
            self.pivot(row, column)

    def pivot(self, row: int, column: int) -> None:
        lead, divisor = self.cells[row], self.divisor
        pivot = lead[column]
        for i, cells in enumerate(self.cells):
            if i != row:
                factor = cells[column]
                cells[:] = [(a * pivot - factor * b) // divisor for a, b in zip(cells, lead)]
                cells[column] = -factor
        lead[column], self.divisor = divisor, pivot
        self.basic[row], self.free[column] = self.free[column], self.basic[row]

    def solution(self) -> ExactSolution:
        total = self.cells[-1][-1]
        duals = dict(zip(self.free, self.cells[-1]))
        weights = dict(zip(self.basic, (cells[-1] for cells in self.cells)))
        return ExactSolution(
            Fraction(self.divisor, total),
            tuple(Fraction(duals.get(~row, 0), total) for row in range(self.height)),
            tuple(Fraction(weights.get(column, 0), total) for column in range(self.width)),
        )
