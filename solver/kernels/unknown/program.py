"""The linear program of one turn against several candidates, on the moves found so far.

It maximises the sum of weight[k] * sure[k], where no threat may hold the candidates who make it
under their `sure`. A threat is a column played by candidates in given shares, most often by one.
Rows and threats belong to a view, which is what YOU has seen: the column with the look, else 0.

Nothing rests on its accuracy. The floor and the ceiling are both worked out from the play found.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats, Ints
from solver.kernels.compiler import inlined
from solver.kernels.packed import Longs
from solver.kernels.simplex import Pivoting, Tableau, maximise

PRESENT, THREATS, ROWS, VIEWS, WORK = range(5)  # WORK is about the payoffs worked out
COLUMN, VIEW, MAKER = range(3)  # of a threat; its MAKER is -1 if it has several
ROW = 0  # with VIEW, of a row
_LEAST_PIVOT = 1e-9
_HAIR = 1e-11
_DUST = 1e-7  # a chance too small to be anything but rounding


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
    tableau: Floats
    labels: Ints  # [side, place]: the variable of each row and each column of the tableau


def program(candidates: int, height: int, width: int) -> Program:
    """Room for any turn of up to this size. Each thread needs its own."""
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
        tableau=np.zeros((threats + rows + 1, candidates + rows + 1)),
        labels=np.zeros((2, threats + rows + 1), dtype=np.int32),
    )


@inlined
def solve_program(lp: Program) -> None:
    """Fill in `sure`, `mix` and `masses`."""
    if lp.counts[ROWS] == 1 and _against_one_row(lp):
        return
    tableau = _write_tableau(lp)
    maximise(tableau, Pivoting(_HAIR, _LEAST_PIVOT, _HAIR, False, False))
    lp.counts[WORK] += tableau.height * tableau.width * tableau.width // 10
    _read_answer(tableau, lp)
    _fill_views(lp)


@inlined
def _write_tableau(lp: Program) -> Tableau:
    """The program, with a row for each threat and then each view, labelled -1, -2 and so on.

    Its columns, labelled from 1, are each candidate's `sure` and then each row's chance. Payoffs
    are raised by 1, so that no chance is left unused.
    """
    present, threats, rows = lp.counts[PRESENT], lp.counts[THREATS], lp.counts[ROWS]
    cells, height, width = lp.tableau, 1 + threats + lp.counts[VIEWS], 1 + present + rows
    for j in range(width):
        lp.labels[1, j] = j
    for i in range(height):
        lp.labels[0, i] = -i
        for j in range(width):
            cells[i, j] = 0.0
        # A different hair for each threat, or the many ties could be pivoted on for ever.
        cells[i, 0] = 1.0 if i > threats else _HAIR * (i * i % 97 + i)
    for k in range(present):
        cells[0, 1 + k] = -lp.weights[k]
        for threat in range(threats):
            cells[1 + threat, 1 + k] = lp.shares[threat, k]
    for place in range(rows):
        row, view = lp.rows[place, ROW], lp.rows[place, VIEW]
        cells[1 + threats + view, 1 + present + place] = 1.0
        for threat in range(threats):
            if lp.threats[threat, VIEW] == view:
                cells[1 + threat, 1 + present + place] = -1.0 - lp.payoffs[threat, row]
    return Tableau(cells, lp.labels, height, width, cells, lp.totals)  # the last two go unused


@inlined
def _read_answer(tableau: Tableau, lp: Program) -> None:
    """YOU's play is in the tableau's constants, and the foe's in its objective."""
    cells, present, threats = tableau.cells, lp.counts[PRESENT], lp.counts[THREATS]
    for k in range(present):
        lp.sure[k] = -1.0
    for place in range(lp.counts[ROWS]):
        lp.mix[place] = 0.0
    for threat in range(threats):
        lp.masses[threat] = 0.0
    for i in range(1, tableau.height):
        label = tableau.labels[0, i]
        if label > present:
            lp.mix[label - present - 1] = cells[i, 0] if cells[i, 0] > _DUST else 0.0
        elif label > 0:
            lp.sure[label - 1] += cells[i, 0]
    for j in range(1, tableau.width):
        label = tableau.labels[1, j]
        if -threats <= label < 0 and cells[0, j] > 0:
            lp.masses[-label - 1] = cells[0, j]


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
            if maker >= 0:
                covered |= 1 << maker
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
                total += lp.mix[place]
                if first < 0:
                    first = place
        if total <= 0:
            lp.mix[first] = total = 1.0
        for place in range(lp.counts[ROWS]):
            if lp.rows[place, VIEW] == view:
                lp.mix[place] /= total
