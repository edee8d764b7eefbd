"""A matrix game as a file gives it, and the checks and marks that every format shares."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from payoffs.text.errors import SizeupError
from payoffs.text.numerals import LARGEST, as_float
from payoffs.text.spelling import plain, quote, tidy

CORNER = "you \\ foe"
MOST_MOVES = 1000
TOO_MANY_MOVES = f"the matrix is over the limit of {MOST_MOVES:,} x {MOST_MOVES:,}."


@dataclass(frozen=True, eq=False)
class MatrixGame:
    """The row player's payoffs, with a distinct label for every move."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    payoffs: NDArray[np.float64]
    notes: tuple[str, ...]  # what was skipped or assumed, for the reader to check
    numerals: Sequence[str] = field(repr=False)  # row by row
    sees: str | None = None  # "you" (the rows) or "foe", if one sees the other's move first

    def fractions(self) -> list[list[Fraction]]:
        """The payoffs exactly as written: 0.1 is a tenth."""
        exact = {number: Fraction(number) for number in set(self.numerals)}
        width = len(self.columns)
        return [
            [exact[number] for number in self.numerals[start : start + width]]
            for start in range(0, len(self.numerals), width)
        ]


def corner(sees: str | None) -> str:
    """The top left cell of an exported matrix. It says so if "you" or the "foe" has the look."""
    return {None: CORNER, "you": f"{CORNER} (you see)", "foe": f"{CORNER} (foe sees)"}[sees]


def who_sees(text: str) -> str | None:
    """Who has the look, if the text is a `corner` that says so."""
    marked = re.fullmatch(r"you \\ foe \((you|foe) sees?\)", tidy(text).lower())
    return marked[1] if marked else None


def checked_game(
    rows: Sequence[str],
    columns: Sequence[str],
    numerals: Sequence[str],
    theirs: Sequence[str] | None,
    notes: Sequence[str],
    sees: str | None,
    where: Callable[[int], str] | None = None,
) -> MatrixGame:
    """Check the payoffs, given row by row, and the column player's if the file has them.

    `where` gives the place in the file of the payoff with some index.
    """
    rows, columns = distinct(rows, "row"), distinct(columns, "column")

    def place(index: int) -> str:
        row, column = divmod(index, len(columns))
        return where(index) if where else f"{quote(rows[row])} against {quote(columns[column])}"

    if max(len(rows), len(columns)) > MOST_MOVES:
        raise SizeupError(TOO_MANY_MOVES)
    payoffs = _floats(numerals, place)
    if theirs is not None:
        others = _floats(theirs, place)
        totals = payoffs + others
        low, high = sorted((int(totals.argmin()), int(totals.argmax())))
        rounding = 8 * np.spacing(max(np.abs(payoffs).max(), np.abs(others).max()))
        if np.ptp(totals) > 1e-9 * np.ptp(payoffs) + rounding:
            raise SizeupError(
                "the game is not zero-sum or constant-sum: the two payoffs add up to "
                f"{totals[low]:.15g} at {place(low)}, but to {totals[high]:.15g} at {place(high)}. "
                "Sizeup solves only games where one player's gain is the other's loss."
            )
        if abs(totals[0]) > rounding:
            total = f"Each cell adds up to {totals[0]:.12g}; figures are the row player's."
            notes = [*notes, total]
    shaped = payoffs.reshape(len(rows), len(columns))
    return MatrixGame(rows, columns, shaped, tuple(notes), numerals, sees)


def _floats(numerals: Sequence[str], place: Callable[[int], str]) -> NDArray[np.float64]:
    floats = np.fromiter(map(as_float, numerals), np.float64, len(numerals))
    largest = int(np.abs(floats).argmax())
    if abs(floats[largest]) > LARGEST:
        raise SizeupError(
            f"{place(largest)}: {quote(numerals[largest])} is over the limit of {LARGEST:g}."
        )
    return floats + 0.0  # no negative zero


def distinct(labels: Sequence[str], kind: str) -> tuple[str, ...]:
    """The labels, with `row 2` for a blank one and `Jab (2)` for a repeat."""
    used: Counter[str] = Counter()
    names = []
    for number, label in enumerate(labels, 1):
        name = stem = plain(label) or f"{kind} {number}"
        while used[name]:
            used[stem] += 1
            name = f"{stem} ({used[stem]})"
        used[name] += 1
        names.append(name)
    return tuple(names)
