"""Compiled: the linear program of one turn against several candidates, on the moves found so far.

It maximises the sum of weight[k] * sure[k], where no threat may hold the candidates who make it
under their `sure`. A threat is a column played by candidates in given shares, most often by one.
Rows and threats belong to a view, which is what YOU has seen: the column with the look, else 0.

Nothing rests on its accuracy. The floor and the ceiling are both worked out from the play found.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import inlined
from solver.kernels.packed import Longs

PRESENT, THREATS, ROWS, VIEWS, WORK = range(5)  # WORK is about the payoffs worked out
COLUMN, VIEW, MAKER = range(3)  # of a threat; its MAKER is -1 if it has several
ROW = 0  # with VIEW, of a row
_NOISE = 1e-9  # the least pivot
_HAIR = 1e-11


class Program(NamedTuple):
    """Candidates are numbered here among those present."""

    counts: Longs  # [PRESENT ... WORK]
    slots: Longs  # [k]
    weights: Floats  # [k], adding up to 1
    sure: Floats  # [k]
    threats: Longs  # [threat, COLUMN ... MAKER]
    shares: Floats  # [threat, k], adding up to 1
    payoffs: Floats  # [threat, each row of the turn]
    masses: Floats  # [threat]: how often it is made
    rows: Longs  # [place, ROW or VIEW]
    mix: Floats  # [place], adding up to 1 in each view
    lines: Floats  # [place, k, column]: the row's payoffs, where YOU does not see
    lined: Longs  # [place]: the row that `lines` holds, or -1
    view_of: Longs  # [column]: its view, or -1 if YOU's answer is still just `answers`
    answers: Longs  # [column]: a row
    totals: Floats  # [each row or each column of the turn], scratch
    ceilings: Floats  # [each row of the turn]: the most that it can score if the foe sees it
    table: Floats
    labels: Longs  # [side, place]: the variable of each line and each column of the table


def program(candidates: int, height: int, width: int) -> Program:
    threats, rows = 6 * candidates + 60, 2 * candidates + 50

    def longs(*shape: int) -> Longs:
        return np.zeros(shape, dtype=np.int64)

    return Program(
        counts=longs(5),
        slots=longs(candidates),
        weights=np.zeros(candidates),
        sure=np.zeros(candidates),
        threats=longs(threats, 3),
        shares=np.zeros((threats, candidates)),
        payoffs=np.zeros((threats, height)),
        masses=np.zeros(threats),
        rows=longs(rows, 2),
        mix=np.zeros(rows),
        lines=np.zeros((rows, candidates, width)),
        lined=longs(rows),
        view_of=longs(width),
        answers=longs(width),
        totals=np.zeros(max(height, width)),
        ceilings=np.zeros(height),
        table=np.zeros((threats + rows + 1, candidates + rows + 1)),
        labels=longs(2, threats + rows + 1),
    )


@inlined
def optimise(lp: Program) -> None:
    """Fill in `sure`, `mix` and `masses`."""
    present, threats, rows = lp.counts[PRESENT], lp.counts[THREATS], lp.counts[ROWS]
    if rows == 1 and _against_one_row(lp):
        return
    table, labels = lp.table, lp.labels
    height, width = 1 + threats + lp.counts[VIEWS], 1 + present + rows
    for i in range(height):
        labels[0, i] = -i
        for j in range(width):
            table[i, j], labels[1, j] = 0.0, j
        # A different hair for each threat, or the many ties could be pivoted on for ever.
        table[i, 0] = 1.0 if i > threats else _HAIR * (i * i % 97 + i)
    for k in range(present):
        table[0, 1 + k] = -lp.weights[k]
        for threat in range(threats):
            table[1 + threat, 1 + k] = lp.shares[threat, k]
    for place in range(rows):
        row, view = lp.rows[place, ROW], lp.rows[place, VIEW]
        table[1 + threats + view, 1 + present + place] = 1.0
        for threat in range(threats):
            if lp.threats[threat, VIEW] == view:  # 1 more, so that no chance is left unused
                table[1 + threat, 1 + present + place] = -1.0 - lp.payoffs[threat, row]
    _simplex(table, labels, height, width)
    lp.counts[WORK] += height * width * width // 10
    for k in range(present):
        lp.sure[k] = -1.0
    for place in range(rows):
        lp.mix[place] = 0.0
    for threat in range(threats):
        lp.masses[threat] = 0.0
    for i in range(1, height):
        if labels[0, i] > present:
            lp.mix[labels[0, i] - present - 1] = table[i, 0] if table[i, 0] > 1e-7 else 0.0
        elif labels[0, i] > 0:
            lp.sure[labels[0, i] - 1] += table[i, 0]
    for j in range(1, width):
        if -threats <= labels[1, j] < 0 and table[0, j] > 0:
            lp.masses[-labels[1, j] - 1] = table[0, j]
    _fill_views(lp)


@inlined
def _against_one_row(lp: Program) -> bool:
    """Each candidate just makes his worst threat. False if any threat is shared."""
    row, lp.mix[0] = lp.rows[0, ROW], 1.0
    for threat in range(lp.counts[THREATS]):
        lp.masses[threat] = 0.0
        if lp.threats[threat, MAKER] < 0:
            return False
    for k in range(lp.counts[PRESENT]):
        worst, lp.sure[k] = 0, np.inf
        for threat in range(lp.counts[THREATS]):
            if lp.threats[threat, MAKER] == k and lp.payoffs[threat, row] < lp.sure[k]:
                worst, lp.sure[k] = threat, lp.payoffs[threat, row]
        lp.masses[worst] += lp.weights[k]
    return True


@inlined
def drop_idle(lp: Program) -> None:
    """Forget the threats that are not made, but for the first of each candidate's own."""
    kept = covered = 0
    for threat in range(lp.counts[THREATS]):
        maker = lp.threats[threat, MAKER]
        if lp.masses[threat] > 0 or maker < 0 or not covered >> maker & 1:
            covered |= 1 << maker if maker >= 0 else 0
            lp.masses[kept] = lp.masses[threat]
            for n in range(lp.threats.shape[1]):
                lp.threats[kept, n] = lp.threats[threat, n]
            for k in range(lp.counts[PRESENT]):
                lp.shares[kept, k] = lp.shares[threat, k]
            for row in range(lp.payoffs.shape[1]):
                lp.payoffs[kept, row] = lp.payoffs[threat, row]
            kept += 1
    lp.counts[THREATS] = kept


@inlined
def _fill_views(lp: Program) -> None:
    """Make each view's mix add up to 1. One that never comes up may be left short."""
    for view in range(lp.counts[VIEWS]):
        total, first = 0.0, -1
        for place in range(lp.counts[ROWS]):
            if lp.rows[place, VIEW] == view:
                total, first = total + lp.mix[place], place if first < 0 else first
        if total <= 0:
            lp.mix[first] = total = 1.0
        for place in range(lp.counts[ROWS]):
            if lp.rows[place, VIEW] == view:
                lp.mix[place] /= total


@inlined
def _simplex(table: Floats, labels: Longs, height: int, width: int) -> None:
    for _ in range(10 * (height + width)):
        column, steepest = 0, -_HAIR
        for j in range(1, width):
            if table[0, j] < steepest:
                column, steepest = j, table[0, j]
        if not column:
            return
        limit, line, largest = np.inf, 0, _NOISE
        for i in range(1, height):
            if table[i, column] > _NOISE:
                limit = min(limit, (max(table[i, 0], 0.0) + _HAIR) / table[i, column])
        for i in range(1, height):
            if table[i, column] > largest and table[i, 0] <= limit * table[i, column]:
                line, largest = i, table[i, column]
        if not line:
            return
        table[line, column], table[line, 0] = 1.0, max(table[line, 0], 0.0)
        for j in range(width):
            table[line, j] /= largest
        for i in range(height):
            factor = table[i, column]
            if i != line and factor != 0:
                table[i, column] = 0.0
                for j in range(width):
                    table[i, j] -= factor * table[line, j]
        labels[0, line], labels[1, column] = labels[1, column], labels[0, line]
