"""One turn against several candidates, by double oracle: each side adds its best replies."""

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
    solve_program,
)
from solver.kernels.unknown.tables import (
    FOE,
    HEIGHT,
    NOBODY,
    SEES,
    WIDTH,
    YOU,
    Joint,
    may_play,
    worth,
)

_GAIN = 1e-7  # a reply that gains no more is not worth adding
_SAME = 1e-12  # rounding error
_MOST_ROUNDS = 50
_AT_ONCE = 2  # threats that are added in one round, where YOU sees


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
    """Let YOU play a row in a view. False if he may already, or there is no room."""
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
    if maker >= 0:
        for threat in range(count):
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
    """The best row against the threats of a view. Every row's score is left in `totals`."""
    for row in range(height):
        lp.totals[row] = 0.0
    for threat in range(lp.counts[THREATS]):
        if lp.masses[threat] > 0 and lp.threats[threat, VIEW] == view:
            for row in range(height):
                lp.totals[row] += lp.masses[threat] * lp.payoffs[threat, row]
    return _first_best(lp.totals, height)


@compiled
def add_threat(
    joint: Joint, values: Floats, board: int, phase: int, k: int, column: int, lp: Program
) -> bool:
    """Let one candidate play a column. False if he may already, or there is no room."""
    threat, width = new_threat(column, k, lp), joint.phases[phase, WIDTH]
    if threat < 0:
        return False
    for other in range(lp.counts[PRESENT]):
        lp.shares[threat, other] = 1.0 if other == k else 0.0
    for row in range(joint.phases[phase, HEIGHT]):
        lp.payoffs[threat, row] = worth(joint, values, board, lp.slots[k], row * width + column)
    return True


@compiled
def settle(joint: Joint, values: Floats, board: int, phase: int, lp: Program) -> float:
    """Solve the turn, if what follows is worth `values`. It keeps the threats that it is given.

    Gives the most that YOU can score against the foe's play that it found.
    """
    height, width = joint.phases[phase, HEIGHT], joint.phases[phase, WIDTH]
    sees, most, next_column = joint.phases[phase, SEES], np.inf, 0
    _first_guess(sees, height, lp)
    rounds = _MOST_ROUNDS + 2 * height if sees == FOE else _MOST_ROUNDS
    for done in range(rounds):
        lp.counts[WORK] += lp.counts[PRESENT] * width + height
        guessing, grown = done == 0 and lp.counts[THREATS] == 0, False
        if not guessing:
            solve_program(lp)
            if sees == FOE:
                most = _lower_ceilings(height, lp)
            else:
                most, grown = _add_best_rows(height, lp)
        if sees != YOU or guessing:
            for k in range(lp.counts[PRESENT]):
                column = _worst_column(joint, values, board, phase, k, lp)
                if column >= 0 and add_threat(joint, values, board, phase, k, column, lp):
                    grown = True
        if sees == YOU and not grown and done < _MOST_ROUNDS - 1:
            next_column, grown = _answer_each(joint, values, board, phase, next_column, lp)
        if not grown and not (sees == FOE and _try_another_row(height, lp)):
            break
    return float(most)


@inlined
def _first_guess(sees: int, height: int, lp: Program) -> None:
    """Give YOU a row to start from, and with no threats yet an even mix of his rows."""
    if sees == FOE:  # YOU's row is then no mix, so the likeliest rows are tried one by one
        lp.counts[ROWS] = 0
        add_row(_first_best(lp.ceilings, height), 0, lp)
    elif sees == NOBODY and lp.counts[ROWS] == 0:
        add_row(0, 0, lp)
    if lp.counts[THREATS] > 0:
        return
    for k in range(lp.counts[PRESENT]):
        lp.sure[k] = np.inf
    if sees != YOU:
        for place in range(lp.counts[ROWS]):
            lp.mix[place] = 1.0 / lp.counts[ROWS]


@inlined
def _add_best_rows(height: int, lp: Program) -> tuple[float, bool]:
    """Add YOU's best reply in each view. Gives what they score, and whether any was new."""
    most, grown = _unexplained(lp), False
    for view in range(lp.counts[VIEWS]):
        row, now = best_row(view, height, lp), 0.0
        for place in range(lp.counts[ROWS]):
            if lp.rows[place, VIEW] == view:
                now += lp.mix[place] * lp.totals[lp.rows[place, ROW]]
        most += lp.totals[row] + _SAME
        if lp.totals[row] > now + _GAIN and add_row(row, view, lp):
            grown = True
    return most, grown


@inlined
def _lower_ceilings(height: int, lp: Program) -> float:
    """Where the foe sees, his answer to one row also caps the others. Gives the highest cap."""
    missing = _unexplained(lp)
    best_row(0, height, lp)
    for row in range(height):
        lp.ceilings[row] = min(lp.ceilings[row], missing + lp.totals[row])
    return float(lp.ceilings[_first_best(lp.ceilings, height)] + _SAME)


@inlined
def _try_another_row(height: int, lp: Program) -> bool:
    """Where the foe sees, change to the row with the highest cap. False if it is no higher."""
    row = _first_best(lp.ceilings, height)
    if lp.ceilings[row] <= lp.ceilings[lp.rows[0, ROW]] + _GAIN:
        return False
    lp.rows[0, ROW] = row
    if 2 * lp.counts[THREATS] > len(lp.masses):
        drop_idle(lp)
    return True


@inlined
def _worst_column(joint: Joint, values: Floats, board: int, phase: int, k: int, lp: Program) -> int:
    """A candidate's best reply to YOU's mix, or -1 if it does not hold YOU under `sure`."""
    width, slot, scores = joint.phases[phase, WIDTH], lp.slots[k], lp.totals
    for column in range(width):
        scores[column] = 0.0 if may_play(joint, phase, slot, column) else -np.inf
    if joint.phases[phase, SEES] == YOU:  # a first guess, from the answers that served nearby
        for column in range(width):
            scores[column] -= worth(joint, values, board, slot, lp.answers[column] * width + column)
    else:
        for place in range(lp.counts[ROWS]):
            chance = lp.mix[place]
            if chance > 0:
                _write_line(joint, values, board, width, place, lp)
                for column in range(width):
                    scores[column] -= chance * lp.lines[place, k, column]
    worst = _first_best(scores, width)
    return worst if -scores[worst] < lp.sure[k] - _GAIN else -1


@inlined
def _write_line(
    joint: Joint, values: Floats, board: int, width: int, place: int, lp: Program
) -> None:
    """Work out one of YOU's rows against every column of every candidate, unless that is done."""
    row = lp.rows[place, ROW]
    if lp.lined[place] == row:
        return
    lp.lined[place] = row
    for k in range(lp.counts[PRESENT]):
        line, slot = lp.lines[place, k], lp.slots[k]
        for column in range(width):
            line[column] = worth(joint, values, board, slot, row * width + column)


@inlined
def _answer_each(
    joint: Joint, values: Floats, board: int, phase: int, first: int, lp: Program
) -> tuple[int, bool]:
    """With the look, find each column an answer that holds everyone to `sure`.

    It goes round from the column `first`, and the first few that have none become threats. Gives
    the column to go on from, and whether a threat was added.
    """
    width, last_answer, added = joint.phases[phase, WIDTH], 0, 0
    for ahead in range(width):
        column = (first + ahead) % width
        spoiler = _answer(joint, values, board, phase, column, last_answer, lp)
        last_answer = lp.answers[column]
        if spoiler >= 0 and add_threat(joint, values, board, phase, spoiler, column, lp):
            added += 1
            if added == _AT_ONCE:
                return column + 1, True
    return first, added > 0


@inlined
def _answer(
    joint: Joint, values: Floats, board: int, phase: int, column: int, hint: int, lp: Program
) -> int:
    """Set `answers[column]` to a row that holds everyone to `sure`, or else to the nearest.

    Gives the candidate who spoils it, or -1 if none does. A column that has a view keeps its mix.
    """
    height, width = joint.phases[phase, HEIGHT], joint.phases[phase, WIDTH]
    best, chosen, spoiler, worst = -np.inf, lp.answers[column], -1, 0
    rows_to_try = height if lp.view_of[column] < 0 else -1
    for turn in range(-2, rows_to_try):  # the present answer, the hint, and then every row
        if turn > -2:
            lp.answers[column] = hint if turn == -1 else turn
        margin, first = np.inf, worst  # he who spoiled the last row is tried first
        for n in range(lp.counts[PRESENT]):
            k = (first + n) % lp.counts[PRESENT]
            if may_play(joint, phase, lp.slots[k], column):
                gain = against_mix(joint, values, board, width, k, column, lp) - lp.sure[k]
                if gain < margin:
                    margin, worst = gain, k
                    if margin <= best:
                        break
        if margin > best:
            best, chosen, spoiler = margin, lp.answers[column], worst
        if best >= -_GAIN:
            return -1
    lp.answers[column] = chosen
    return spoiler


@inlined
def _first_best(scores: Floats, count: int) -> int:
    """The place of the highest of the first `count` scores, rounding error apart."""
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
