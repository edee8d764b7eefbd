"""Solve a matrix in exact fractions, for the answer that a textbook would give."""

from collections.abc import Sequence
from fractions import Fraction

from solver.matrix.certificate import Engine
from solver.matrix.game import checked, solve_matrix
from solver.matrix.rational import ExactSolution as ExactSolution
from solver.matrix.rational import Rationals, as_fractions, solve_in_fractions

_TILT = Fraction(1, 2**20)


def solve_exactly(payoffs: Rationals, *, engine: Engine = "fast") -> ExactSolution:
    """The value and best play by the tie rule. The engine only suggests where to start."""
    guess = solve_matrix(checked(payoffs), engine=engine)
    rows = as_fractions(payoffs)
    value, row_mix, column_mix = solve_in_fractions(rows, guess.row_mix, guess.column_mix)
    row_gains = [tuple(payoff - value for payoff in row) for row in rows]
    column_gains = [tuple(-gain for gain in column) for column in zip(*row_gains, strict=True)]
    return ExactSolution(
        value,
        _preferred_mix(row_gains, row_mix, column_mix),
        _preferred_mix(column_gains, column_mix, row_mix),
    )


def _preferred_mix(
    gains: list[tuple[Fraction, ...]], mix: tuple[Fraction, ...], foe_mix: tuple[Fraction, ...]
) -> tuple[Fraction, ...]:
    """The tie rule, for the rows of a matrix whose value is 0."""
    moves = range(len(gains))
    if singles := [move for move in moves if min(gains[move]) == 0]:
        best = max(singles, key=lambda move: sum(gains[move]))
        return tuple(Fraction(move == best) for move in moves)
    # Only moves that lose nothing to the foe's mix can take part, and of twins only the first.
    firsts = sorted({gains.index(row) for row in gains if _expected(row, foe_mix) == 0})
    replies = list(zip(*(gains[move] for move in firsts), strict=True))
    guess, tilt = [mix[move] for move in firsts], _TILT
    while True:
        bonuses = [tilt * sum(gains[move]) for move in firsts]
        tilted = [[g + b for g in gains[move]] for move, b in zip(firsts, bonuses, strict=True)]
        found = solve_in_fractions(tilted, guess, foe_mix).row_mix
        if all(_expected(reply, found) >= 0 for reply in replies):
            chances = dict(zip(firsts, found, strict=True))
            return tuple(chances.get(move, Fraction(0)) for move in moves)
        tilt *= tilt


def _expected(gains: Sequence[Fraction], mix: Sequence[Fraction]) -> Fraction:
    pairs = zip(gains, mix, strict=True)
    return sum((gain * chance for gain, chance in pairs if chance), Fraction(0))
