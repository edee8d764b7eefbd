"""Compiled: one turn against several candidates, by adding each side's best replies in turn."""

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.unknown.program import (
    COLUMN,
    MAKER,
    PRESENT,
    ROW,
    ROWS,
    THREATS,
    VIEW,
    VIEWS,
    WORK,
    Program,
    drop_idle,
    optimise,
)
from solver.kernels.unknown.tables import (
    FOE,
    HEIGHT,
    SEES,
    WIDTH,
    YOU,
    Joint,
    may_play,
    worth,
)

TIE = 1e-7
_SAME = 1e-12
_MOST_ROUNDS = 50
_AT_ONCE = 2


@inlined
def begin(joint: Joint, phase: int, lp: Program) -> None:
    """Forget the last turn's moves. Set who is present, and the weights, apart from this."""
    lp.counts[THREATS] = lp.counts[ROWS] = 0
    lp.counts[VIEWS] = 0 if joint.phases[phase, SEES] == YOU else 1
    for column in range(joint.phases[phase, WIDTH]):
        lp.view_of[column], lp.answers[column] = lp.counts[VIEWS] - 1, 0
    for row in range(joint.phases[phase, HEIGHT]):
        lp.ceilings[row] = np.inf
    for place in range(len(lp.lined)):
        lp.lined[place] = -1


@inlined
def add_row(row: int, view: int, lp: Program) -> bool:
    count = lp.counts[ROWS]
    for place in range(count):
        if lp.rows[place, ROW] == row and lp.rows[place, VIEW] == view:
            return False
    if count == len(lp.mix):
        return False
    lp.rows[count, ROW], lp.rows[count, VIEW], lp.mix[count] = row, view, 0.0
    lp.counts[ROWS] += 1
    return True


@inlined
def new_threat(column: int, maker: int, lp: Program) -> int:
    """The place for a threat, whose shares and payoffs are still to write; -1 if there is none."""
    count = lp.counts[THREATS]
    for threat in range(count if maker >= 0 else 0):
        if lp.threats[threat, COLUMN] == column and lp.threats[threat, MAKER] == maker:
            return -1
    if count == len(lp.masses):
        return -1
    if lp.view_of[column] < 0:
        if not add_row(lp.answers[column], lp.counts[VIEWS], lp):
            return -1
        lp.mix[lp.counts[ROWS] - 1], lp.view_of[column] = 1.0, lp.counts[VIEWS]
        lp.counts[VIEWS] += 1
    lp.threats[count, COLUMN], lp.threats[count, VIEW] = column, lp.view_of[column]
    lp.threats[count, MAKER], lp.masses[count] = maker, 0.0
    lp.counts[THREATS] += 1
    return int(count)


@inlined
def against_mix(
    joint: Joint, values: Floats, board: int, width: int, k: int, column: int, lp: Program
) -> float:
    """What YOU's present play scores if one candidate plays a column."""
    slot, view, total = lp.slots[k], lp.view_of[column], 0.0
    if view < 0:
        return worth(joint, values, board, slot, lp.answers[column] * width + column)
    for place in range(lp.counts[ROWS]):
        if lp.mix[place] > 0 and lp.rows[place, VIEW] == view:
            at = lp.rows[place, ROW] * width + column
            total += lp.mix[place] * worth(joint, values, board, slot, at)
    return total


@inlined
def best_row(view: int, height: int, lp: Program) -> int:
    """Write each row's score against the threats of a view into `totals`."""
    for row in range(height):
        lp.totals[row] = 0.0
    for threat in range(lp.counts[THREATS]):
        if lp.masses[threat] > 0 and lp.threats[threat, VIEW] == view:
            for row in range(height):
                lp.totals[row] += lp.masses[threat] * lp.payoffs[threat, row]
    return _first_best(lp.totals, height)


@compiled
def settle(joint: Joint, values: Floats, board: int, phase: int, lp: Program) -> float:
    """Solve the turn, if what follows is worth `values`. It keeps the threats that it is given.

    Gives the most that YOU can score against the foe's play that it found.
    """
    height, width = joint.phases[phase, HEIGHT], joint.phases[phase, WIDTH]
    sees, fresh, turn = joint.phases[phase, SEES], lp.counts[THREATS] == 0, 0
    if sees == FOE:  # YOU's row is then no mix, so the likeliest rows are tried one by one
        lp.counts[ROWS] = 0
        add_row(_first_best(lp.ceilings, height), 0, lp)
    elif sees != YOU and not lp.counts[ROWS]:
        add_row(0, 0, lp)
    if fresh and sees != YOU:
        for place in range(lp.counts[ROWS]):
            lp.mix[place] = 1.0 / lp.counts[ROWS]
    for k in range(lp.counts[PRESENT] if fresh else 0):
        lp.sure[k] = np.inf
    most = np.inf
    for done in range(_MOST_ROUNDS + 2 * height * (sees == FOE)):
        grown = False
        lp.counts[WORK] += lp.counts[PRESENT] * width + height
        if done or not fresh:
            optimise(lp)
            most = _unexplained(lp)
            for view in range(lp.counts[VIEWS]):
                row, now = best_row(view, height, lp), 0.0
                for place in range(lp.counts[ROWS]):
                    if lp.rows[place, VIEW] == view:
                        now += lp.mix[place] * lp.totals[lp.rows[place, ROW]]
                if sees == FOE:
                    for other in range(height):
                        lp.ceilings[other] = min(lp.ceilings[other], most + lp.totals[other])
                    most = lp.ceilings[_first_best(lp.ceilings, height)] + _SAME
                else:
                    most += lp.totals[row] + _SAME
                    grown |= lp.totals[row] > now + TIE and add_row(row, view, lp)
        for k in range(lp.counts[PRESENT] if sees != YOU or (fresh and not done) else 0):
            column = _worst_column(joint, values, board, phase, k, lp)
            grown |= column >= 0 and add_threat(joint, values, board, phase, k, column, lp)
        if sees == YOU and not grown and done < _MOST_ROUNDS - 1:
            turn, grown = _answer_each(joint, values, board, phase, turn, lp)
        if not grown:
            row = _first_best(lp.ceilings, height)
            if sees != FOE or lp.ceilings[row] <= lp.ceilings[lp.rows[0, ROW]] + TIE:
                break
            lp.rows[0, ROW] = row
            if 2 * lp.counts[THREATS] > len(lp.masses):
                drop_idle(lp)
    return float(most)


@inlined
def _worst_column(joint: Joint, values: Floats, board: int, phase: int, k: int, lp: Program) -> int:
    """A candidate's best reply to YOU's mix, or -1 if it does not hold YOU under `sure`."""
    width, slot, scores = joint.phases[phase, WIDTH], lp.slots[k], lp.totals
    sees = joint.phases[phase, SEES] == YOU
    for column in range(width):
        scores[column] = 0.0 if may_play(joint, phase, slot, column) else -np.inf
        if sees:  # a first guess, from the answers that served nearby
            scores[column] -= worth(joint, values, board, slot, lp.answers[column] * width + column)
    for place in range(0 if sees else lp.counts[ROWS]):
        row, chance = lp.rows[place, ROW], lp.mix[place]
        if chance > 0 and lp.lined[place] != row:
            lp.lined[place] = row
            for n in range(lp.counts[PRESENT]):
                line, his = lp.lines[place, n], lp.slots[n]
                for column in range(width):
                    line[column] = worth(joint, values, board, his, row * width + column)
        for column in range(width if chance > 0 else 0):
            scores[column] -= chance * lp.lines[place, k, column]
    worst = _first_best(scores, width)
    return worst if -scores[worst] < lp.sure[k] - TIE else -1


@inlined
def _first_best(scores: Floats, count: int) -> int:
    best = 0
    for place in range(1, count):
        if scores[place] > scores[best] + _SAME:
            best = place
    return best


@inlined
def _unexplained(lp: Program) -> float:
    """How far the threats fall short of being a whole strategy. It counts as lost for the foe."""
    missing = 0.0
    for k in range(lp.counts[PRESENT]):
        left = lp.weights[k]
        for threat in range(lp.counts[THREATS]):
            left -= lp.masses[threat] * lp.shares[threat, k]
        missing += abs(left)
    return missing


@compiled
def add_threat(
    joint: Joint, values: Floats, board: int, phase: int, k: int, column: int, lp: Program
) -> bool:
    threat, width = new_threat(column, k, lp), joint.phases[phase, WIDTH]
    if threat < 0:
        return False
    for other in range(lp.counts[PRESENT]):
        lp.shares[threat, other] = other == k
    for row in range(joint.phases[phase, HEIGHT]):
        lp.payoffs[threat, row] = worth(joint, values, board, lp.slots[k], row * width + column)
    return True


@inlined
def _answer_each(
    joint: Joint, values: Floats, board: int, phase: int, first: int, lp: Program
) -> tuple[int, bool]:
    """With the look, find each slip an answer that holds everyone to `sure`, going round from
    `first`. The first slips that have none become threats."""
    height, width, last = joint.phases[phase, HEIGHT], joint.phases[phase, WIDTH], 0
    found = 0
    for ahead in range(width):
        column = (first + ahead) % width
        open_, best, maker, hard = lp.view_of[column] < 0, -np.inf, -1, 0
        chosen = lp.answers[column]
        for attempt in range(height + 2 if open_ else 1):
            row = chosen if attempt == 0 else last if attempt == 1 else attempt - 2
            lp.answers[column], margin, worst = row, np.inf, hard
            for n in range(lp.counts[PRESENT]):  # he who spoiled the last row is tried first
                k = (hard + n) % lp.counts[PRESENT]
                if margin > best and may_play(joint, phase, lp.slots[k], column):
                    gain = against_mix(joint, values, board, width, k, column, lp) - lp.sure[k]
                    if gain < margin:
                        margin, worst = gain, k
            hard = worst
            if margin > best:
                best, chosen, maker = margin, row, worst
            if best >= -TIE:
                break
        lp.answers[column] = last = chosen
        if best < -TIE and add_threat(joint, values, board, phase, maker, column, lp):
            found += 1
            if found == _AT_ONCE:
                return column + 1, True
    return first, found > 0
