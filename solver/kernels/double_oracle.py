"""Double oracle: solve a small sub-game, add each side's best reply to it, and repeat.

It reads only the sub-game's rows and columns, so a caller can compute cells as they are needed:

    begin(rows, columns, work)
    include(ROWS, row, work)          # at least one a side, such as a neighbour's support
    include(COLUMNS, column, work)
    status = GROWN
    while status == GROWN:
        # Fill, at full length, the rows work.moves[ROWS, :work.counts[ROWS]] of `matrix`, and
        # the columns likewise. Both lists only grow, so fill just their new ends.
        status = step(matrix, rows, columns, work)
    if status == STUCK:               # rare
        # Call `include_all`, and go round again if that added any move.

A start that is a saddle point is SOLVED in one step. SOLVED means certified against every move:
`work.result` holds the VALUE and the GAP, and `work.mixes` an optimal mix for each side (not yet
the tie rule's). The moves of `work.moves` with a chance above 0 make the next warm start; copy
them out before `begin`. See `workspace` for the arguments.
"""

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import inlined
from solver.kernels.subgame import AFRESH, CARRY_ON, LARGE, PRECISELY, solve_subgame
from solver.kernels.tolerances import EPSILON, allowed_gap
from solver.kernels.workspace import COLUMNS, GAP, ROWS, VALUE, Workspace

SOLVED, GROWN, STUCK = range(3)

_AIM = 1e-12  # of the range: well inside the certificate, so that ties can be told from the value


@inlined
def begin(rows: int, columns: int, work: Workspace) -> None:
    """Start on a new matrix, with an empty sub-game."""
    work.counts[ROWS] = work.counts[COLUMNS] = work.built[ROWS] = 0
    for row in range(rows):
        work.mixes[ROWS, row] = 0.0
    for column in range(columns):
        work.mixes[COLUMNS, column] = 0.0


@inlined
def include(side: int, move: int, work: Workspace) -> bool:
    """Add a row or a column to the sub-game. False if it was there already."""
    count = work.counts[side]
    for k in range(count):
        if work.moves[side, k] == move:
            return False
    work.moves[side, count] = move
    work.counts[side] = count + 1
    return True


@inlined
def include_all(rows: int, columns: int, work: Workspace) -> bool:
    """Make the sub-game the whole matrix. False if it was so already."""
    if work.counts[ROWS] == rows and work.counts[COLUMNS] == columns:
        return False
    for row in range(rows):
        include(ROWS, row, work)
    for column in range(columns):
        include(COLUMNS, column, work)
    return True


@inlined
def step(matrix: Floats, rows: int, columns: int, work: Workspace) -> int:
    """Solve the sub-game and try its mixes against every move: SOLVED, GROWN or STUCK."""
    height, width = work.counts[ROWS], work.counts[COLUMNS]
    # The sub-game's range is no wider than the matrix's, so a gap that passes here passes there.
    low, high = np.inf, -np.inf
    for i in range(height):
        for j in range(width):
            payoff = matrix[np.uint32(work.moves[ROWS, i]), np.uint32(work.moves[COLUMNS, j])]
            low = payoff if payoff < low else low
            high = payoff if payoff > high else high
    allowed = allowed_gap(low, high)
    aim = _AIM * (high - low) + EPSILON * abs(high)
    large = height > LARGE or width > LARGE

    for how in range(AFRESH if large else CARRY_ON, PRECISELY + 1):
        centre = solve_subgame(matrix, low, high, how, work)
        row, column = score_moves(matrix, rows, columns, centre, work)
        row_gain, column_gain = work.scores[ROWS, row], work.scores[COLUMNS, column]
        gap = row_gain + column_gain
        work.result[VALUE] = centre + (row_gain - column_gain) / 2 + 0.0
        work.result[GAP] = 0.0 if gap <= 0 else gap
        if gap <= (allowed / 8 if large else aim):
            return SOLVED
        if large and (height < rows or width < columns):
            return STUCK
        new_row = row_gain > aim / 2 and include(ROWS, row, work)
        new_column = column_gain > aim / 2 and include(COLUMNS, column, work)
        if new_row or new_column:
            return GROWN
    return SOLVED if gap <= allowed else STUCK


@inlined
def score_moves(
    matrix: Floats, rows: int, columns: int, centre: float, work: Workspace
) -> tuple[int, int]:
    """Score every move against the other side's mix, and return each side's first best.

    Scores are measured from `centre`, to keep the digits in which the payoffs differ.
    """
    scores = work.scores
    for i in range(rows):
        scores[ROWS, i] = 0.0
    for j in range(columns):
        scores[COLUMNS, j] = 0.0
    for k in range(work.counts[COLUMNS]):
        column = np.uint32(work.moves[COLUMNS, k])
        chance = work.mixes[COLUMNS, column]
        if chance != 0:
            for i in range(rows):
                scores[ROWS, i] += chance * (matrix[i, column] - centre)
    for k in range(work.counts[ROWS]):
        row = np.uint32(work.moves[ROWS, k])
        chance = work.mixes[ROWS, row]
        if chance != 0:
            for j in range(columns):
                scores[COLUMNS, j] += chance * (centre - matrix[row, j])
    return _first_best(scores[ROWS], rows), _first_best(scores[COLUMNS], columns)


@inlined
def _first_best(scores: Floats, count: int) -> int:
    """The place of the highest of the first `count` scores."""
    best, top = 0, scores[0]
    for move in range(count):
        if scores[move] > top:
            best, top = move, scores[move]
    return best
