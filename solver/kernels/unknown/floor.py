"""YOU's strategy against several candidates, and exactly what it is sure of."""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.packed import Longs, eliminate
from solver.kernels.unknown.program import (
    COLUMN,
    MAKER,
    PRESENT,
    ROW,
    ROWS,
    THREATS,
    VIEW,
    Program,
)
from solver.kernels.unknown.tables import (
    CANDIDATE,
    FIRST_SLOT,
    FOE,
    LAST_SLOT,
    NOBODY,
    REPLY,
    SEES,
    WAYS,
    WIDTH,
    YOU,
    FoePlay,
    Joint,
    Play,
    Shorts,
    among,
    may_play,
    places_of,
    step,
    worth,
)
from solver.kernels.unknown.turn import add_row, add_threat, begin, settle

_ROUNDS = 3  # of choosing a stage's play and valuing it
_SETTLED = 1e-3  # a change in a position's score that is not worth another round
_EXACT = 1e-13
_MOST_STEPS = 1000
_LIKELY = 0.05  # a row that is played this often on a board nearby is tried at once


class Plan(NamedTuple):
    """YOU's strategy, with what it was chosen against and what it is worth."""

    values: Floats  # [board, slot]: what `play` is sure of
    play: Play
    expected: FoePlay  # the play that YOU's was chosen against
    worst: FoePlay  # each candidate's best response


class Sweep(NamedTuple):
    """One pass over the boards, which moves the play towards the best for some weights."""

    weights: Floats  # [board, slot]; a position with none keeps its play
    pace: float  # the share of the way that the play moves
    exact: bool  # whether it is valued by best responses, without which the values are a guess


@compiled
def improve_play(
    boards: Longs,
    stages: Longs,
    sweep: Sweep,
    joint: Joint,
    plan: Plan,
    lp: Program,
    system: Floats,
) -> bool:
    """Make a sweep over some stages of some boards. False if a best response could not be found.

    Later boards and earlier stages must have had theirs. `system` is room for a stage's equations.
    """
    for board in boards:
        for stage in stages:
            if not joint.occurs[board, stage]:
                continue
            start, end = joint.stages[stage, 0], joint.stages[stage, 1]
            for _ in range(_ROUNDS if sweep.pace == 1 else 1):
                for phase in range(start, end):
                    if _weigh(joint, board, phase, sweep.weights[board], lp):
                        _choose(joint, board, phase, sweep.pace, plan, lp)
                if not sweep.exact:
                    break
                change, present = 0.0, 0
                for slot in range(joint.phases[start, FIRST_SLOT], joint.phases[start, LAST_SLOT]):
                    if among(joint, slot, joint.standing[board]):
                        who, present = joint.slots[slot, CANDIDATE], present + 1
                        change += _value(joint, board, start, end, who, plan, system)
                if not change < np.inf:
                    return False
                if change < _SETTLED * present:
                    break
    return True


@inlined
def _weigh(joint: Joint, board: int, phase: int, weights: Floats, lp: Program) -> bool:
    """Tell the program who is present; False if nobody has a weight."""
    count, total = 0, 0.0
    for slot in range(joint.phases[phase, FIRST_SLOT], joint.phases[phase, LAST_SLOT]):
        if weights[slot] > 0 and among(joint, slot, joint.standing[board]):
            lp.slots[count], lp.weights[count] = slot, weights[slot]
            count, total = count + 1, total + weights[slot]
    for k in range(count):
        lp.weights[k] /= total
    lp.counts[PRESENT] = count
    return count > 0


@inlined
def _choose(joint: Joint, board: int, phase: int, pace: float, plan: Plan, lp: Program) -> None:
    """Solve one position for the weights in `lp`, and bring the plan up to date there."""
    begin(joint, phase, lp)
    _start_from_nearby(joint, board, phase, plan, lp)
    settle(joint, plan.values, board, phase, lp)
    _keep(joint, board, phase, pace, plan.play, lp)
    expected = plan.expected
    for k in range(lp.counts[PRESENT]):
        slot = lp.slots[k]
        _keep_threats(board, k, expected, lp)
        score, column = lp.sure[k], int(np.int64(expected.columns[board, slot, 0]))
        if pace < 1 or not score < np.inf or expected.chances[board, slot, 0] == 0:
            score, column = _respond(joint, plan.values, plan.play, board, phase, slot)
        plan.values[board, slot], plan.worst.columns[board, slot, 0] = max(0.0, score), column


@inlined
def _keep_threats(board: int, k: int, expected: FoePlay, lp: Program) -> None:
    """Move a candidate's likeliest threats out of the program, as his expected play."""
    for place in range(expected.columns.shape[2]):
        likeliest, mass = k, 0.0
        for threat in range(lp.counts[THREATS]):
            if lp.threats[threat, MAKER] == k and lp.masses[threat] > mass:
                likeliest, mass = threat, lp.masses[threat]
        lp.masses[likeliest] -= mass
        expected.columns[board, lp.slots[k], place] = lp.threats[likeliest, COLUMN]
        expected.chances[board, lp.slots[k], place] = min(1.0, mass / lp.weights[k])


@inlined
def _start_from_nearby(joint: Joint, board: int, phase: int, plan: Plan, lp: Program) -> None:
    """Start from the moves that mattered here in the last sweep, or else on the next board."""
    play, sees = plan.play, joint.phases[phase, SEES]
    start, end = places_of(joint, phase, 0)
    near = board if play.chances[board, start] > 0 else min(board + 1, len(play.rows) - 1)
    if sees == NOBODY:
        for place in range(start, end):
            if play.chances[near, place] > _LIKELY:
                add_row(int(np.int64(play.rows[near, place])), 0, lp)
    elif sees == YOU:
        for column in range(joint.phases[phase, WIDTH]):
            lp.answers[column] = play.rows[near, start + column * REPLY]

    chances = plan.expected.chances[near]
    for k in range(lp.counts[PRESENT]):
        if not chances[lp.slots[k], 0] > 0:
            return  # the program needs a threat from everyone, or from no one
    for place in range(chances.shape[1]):
        for k in range(lp.counts[PRESENT]):
            if chances[lp.slots[k], place] > 0:
                column = int(np.int64(plan.expected.columns[near, lp.slots[k], place]))
                add_threat(joint, plan.values, board, phase, k, column, lp)


@inlined
def _keep(joint: Joint, board: int, phase: int, pace: float, play: Play, lp: Program) -> None:
    """Blend the program's mixes into the play, by a share `pace`."""
    if joint.phases[phase, SEES] == FOE:  # he sees the row that is drawn, so a mix hides nothing
        pace = 1.0
    mixes = joint.phases[phase, WIDTH] if joint.phases[phase, SEES] == YOU else 1
    for column in range(mixes):
        start, end = places_of(joint, phase, column)
        rows, chances = play.rows[board, start:end], play.chances[board, start:end]
        for place in range(len(chances)):
            chances[place] *= 1 - pace
        view = lp.view_of[column]
        if view < 0:
            _add_chance(lp.answers[column], pace, rows, chances)
        for found in range(lp.counts[ROWS]):
            if lp.rows[found, VIEW] == view and lp.mix[found] > 0:
                _add_chance(lp.rows[found, ROW], pace * lp.mix[found], rows, chances)
        total = 0.0
        for chance in chances:
            total += chance
        for place in range(len(chances)):
            chances[place] /= total


@inlined
def _add_chance(row: int, chance: float, rows: Shorts, chances: Floats) -> None:
    """Add to a row's chance in a mix that is kept likeliest first. The rarest may be dropped."""
    place = 0
    while place < len(rows) - 1 and rows[place] != row and chances[place] > 0:
        place += 1
    if rows[place] == row:
        chance += chances[place]
    if chance > chances[place]:
        while place > 0 and chances[place - 1] < chance:
            rows[place], chances[place] = rows[place - 1], chances[place - 1]
            place -= 1
        rows[place], chances[place] = row, chance


@inlined
def _respond(
    joint: Joint, values: Floats, play: Play, board: int, phase: int, slot: int
) -> tuple[float, int]:
    """The least that a candidate can hold YOU's play to, and the column that does it."""
    width, least, reply = joint.phases[phase, WIDTH], np.inf, 0
    for column in range(width):
        if may_play(joint, phase, slot, column):
            (place, end), score = places_of(joint, phase, column), 0.0
            while place < end and play.chances[board, place] > 0 and score < least:
                at = play.rows[board, place] * width + column
                score += play.chances[board, place] * worth(joint, values, board, slot, at)
                place += 1
            if score < least - _EXACT:
                least, reply = score, column
    return least, reply


@inlined
def _value(
    joint: Joint, board: int, start: int, end: int, who: int, plan: Plan, system: Floats
) -> float:
    """Value one candidate's exact best response in a stage's phases, by policy iteration.

    Gives the mean change in the values, or inf if it does not end.
    """
    values, play, worst, size = plan.values, plan.play, plan.worst.columns, end - start
    for phase in range(start, end):  # the line after the equations keeps the old values
        system[size, phase - start] = values[board, joint.slot_of[phase, who]]
    for _ in range(_MOST_STEPS):
        _write_equations(joint, board, start, end, who, plan, system)
        eliminate(system, size, size)
        for phase in range(start, end):
            values[board, joint.slot_of[phase, who]] = system[phase - start, size]
        better, change = False, 0.0
        for phase in range(start, end):
            slot = int(np.int64(joint.slot_of[phase, who]))
            score, reply = _respond(joint, values, play, board, phase, slot)
            if score < values[board, slot] - 100 * _EXACT and reply != worst[board, slot, 0]:
                better, worst[board, slot, 0], values[board, slot] = True, reply, score
            change += abs(values[board, slot] - system[size, phase - start])
        if not better:
            return change / size
    return np.inf


@inlined
def _write_equations(
    joint: Joint, board: int, start: int, end: int, who: int, plan: Plan, system: Floats
) -> None:
    """Write an equation for each phase's value, if the candidate keeps to `plan.worst`."""
    play, size = plan.play, end - start
    for phase in range(start, end):
        equation = system[phase - start]
        for column in range(size + 1):
            equation[column] = 0.0
        slot, width = int(np.int64(joint.slot_of[phase, who])), joint.phases[phase, WIDTH]
        reply = int(np.int64(plan.worst.columns[board, slot, 0]))
        first, last = places_of(joint, phase, reply)
        for place in range(first, last):
            if play.chances[board, place] == 0:
                continue
            for way in range(WAYS):
                at = play.rows[board, place] * width + reply
                chance, onward, later = step(joint, board, slot, at, way)
                chance *= play.chances[board, place]
                if onward == board and start <= later < end:
                    equation[later - start] += chance
                else:
                    equation[size] += chance * plan.values[onward, joint.slot_of[later, who]]


@compiled
def flow(joint: Joint, play: Play, foe: FoePlay, dust: float, arrivals: Floats) -> None:
    """Follow both sides' play, passing over any chance that is no more than `dust`.

    `arrivals` comes as [2, board, slot], with the start's chances in its first half. That half is
    left with the chance of stopping in each slot, which play does when it ends or one candidate is
    left. The other half gets the expected visits.
    """
    for board in range(len(joint.after)):
        for stage in range(len(joint.stages) - 1, -1, -1):
            moved = joint.occurs[board, stage]
            while moved:
                moved = False
                for phase in range(joint.stages[stage, 0], joint.stages[stage, 1]):
                    shape = joint.phases[phase]
                    for slot in range(shape[FIRST_SLOT], shape[LAST_SLOT]):
                        mass = arrivals[0, board, slot]
                        if mass > dust and among(joint, slot, joint.standing[board]):
                            arrivals[0, board, slot], moved = 0.0, True
                            arrivals[1, board, slot] += mass
                            _pass_on(joint, play, foe, board, phase, slot, mass, arrivals[0])


@inlined
def _pass_on(
    joint: Joint,
    play: Play,
    foe: FoePlay,
    board: int,
    phase: int,
    slot: int,
    mass: float,
    to: Floats,
) -> None:
    """Add to `to[board, slot]` where one turn takes this much of a candidate's chance."""
    who = joint.slots[slot, CANDIDATE]
    for n in range(foe.columns.shape[2]):
        column = int(np.int64(foe.columns[board, slot, n]))
        first, last = places_of(joint, phase, column)
        for place in range(first, last):
            share = mass * foe.chances[board, slot, n] * play.chances[board, place]
            if share == 0:
                continue
            for way in range(WAYS):
                at = play.rows[board, place] * joint.phases[phase, WIDTH] + column
                chance, onward, later = step(joint, board, slot, at, way)
                to[onward, joint.slot_of[later, who]] += share * chance
