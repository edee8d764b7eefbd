"""Both sides' mixes at one position, by double oracle over team moves.

Each side starts with one team move. The small matrix is solved, each side looks for a better reply
to the other's mix, member by member, and that is added, until neither finds one.
"""

from typing import NamedTuple

import numpy as np

from payoffs.system.brawl import LEFT, PLACES, SEES, Array, BrawlRules
from solver.kernels.brawl.cells import CellRoom, cell, cell_room, enter
from solver.kernels.brawl.rough import (
    RoughRoom,
    face_mix,
    improve_roughly,
    note_move,
    rough_cell,
    rough_merit,
    rough_room,
    weigh_harms,
)
from solver.kernels.brawl.turn import (
    draw_plan,
    drawn,
    key_of,
    land,
    menu_of,
    nth_standing,
    option_of,
    places_of,
    roll,
    scramble,
    standing,
    uniform,
)
from solver.kernels.brawl.value import FEW, Values
from solver.kernels.compiler import compiled, inlined
from solver.kernels.double_oracle import begin, include, step
from solver.kernels.workspace import COLUMNS, ROWS, Workspace, workspace

NOBODY = -1
# The ways to work: rough replies and rough cells; rough replies checked by true cells; all true.
_ROUGH, _CHECKED, _CAREFUL = range(3)


class Effort(NamedTuple):
    """How hard to work at each position."""

    moves: int  # the most team moves that a side may collect
    starts: int  # for each reply, how many team moves to climb from
    careful: int  # with no more standing than this, each order of each member gets true cells
    checked: int  # with more, true cells check a rough matrix if it has no more cells than this
    grain: float  # of those: see CellRoom
    context: int
    patience: int
    tolerance: float  # a reply must gain this much in an even fight, and less in a lopsided one


class Mixes(NamedTuple):
    """What both sides play at some positions."""

    plans: Array  # [position, number, place]: each side's team move of that number, in its places
    weights: Array  # [position, side, number]
    counts: Array  # [position, side]: the team moves that were weighed, played or not
    scores: Array  # [position]: the first side's, one turn on; nan if more than FEW stand


class StageRoom(NamedTuple):
    cells: CellRoom
    rough: RoughRoom
    simplex: Workspace
    matrix: Array
    struck: Array  # a position
    trial: Array  # a plan
    shown: Array  # a list of one plan
    sure: Array  # the weights of a mix of one move


def stage_room(rules: BrawlRules, effort: Effort) -> StageRoom:
    width = rules.entrances.shape[1] - 1
    return StageRoom(
        cells=cell_room(width, effort.grain),
        rough=rough_room(rules, effort.moves),
        simplex=workspace(effort.moves, effort.moves),
        matrix=np.empty((effort.moves, effort.moves)),
        struck=np.empty_like(rules.entrances[0]),
        trial=np.zeros(width, np.int32),
        shown=np.zeros((1, width), np.int32),
        sure=np.ones(1),
    )


@compiled
def solve_positions(
    rules: BrawlRules,
    values: Values,
    positions: Array,
    which: Array,
    given: int,
    effort: Effort,
    seed: np.uint64,
    mixes: Mixes,
    room: StageRoom,
) -> None:
    """Fill in `mixes` for some of the positions.

    If a side's mixes are `given` there already, the other side only finds its best reply. It starts
    from the one move that it has there, if any.
    """
    for number in which:
        position, plans = positions[number], mixes.plans[number]
        weights, counts = mixes.weights[number], mixes.counts[number]
        key = scramble(seed + key_of(position), number)
        enter(key, room.cells)
        for side in range(2):
            if counts[side] == 0:
                _first_move(rules, position, side, plans[0])
                counts[side] = 1
            if side != given:
                weights[side, 0] = 1.0
        count = standing(position, 0, len(position) - 1)
        if position[-1, SEES] and given == NOBODY:
            mixes.scores[number] = _solve_in_turn(rules, values, position, plans[0], room)
            continue
        way = _CAREFUL if count <= effort.careful else _ROUGH
        while True:
            score = _double_oracle(
                rules, values, position, way, given, effort, key, plans, weights, counts, room
            )
            if way != _ROUGH or (given == NOBODY and counts[0] * counts[1] > effort.checked) or effort.checked == 0:
                break
            way = _CHECKED
            _drop_unplayed(rules, position, given, plans, weights, counts)
        mixes.scores[number] = score if way != _ROUGH and count <= FEW else np.nan


@inlined
def _drop_unplayed(
    rules: BrawlRules, position: Array, given: int, plans: Array, weights: Array, counts: Array
) -> None:
    for side in range(2):
        if side != given:
            kept = 0
            for number in range(counts[side]):
                weight, weights[side, number] = weights[side, number], 0.0
                if weight > 0:
                    _copy(plans[number], plans[kept], places_of(rules, position, side))
                    weights[side, kept], kept = weight, kept + 1
            counts[side] = kept


@compiled
def fill_matrix(
    rules: BrawlRules,
    values: Values,
    position: Array,
    rows: Array,
    columns: Array,
    matrix: Array,
    room: CellRoom,
) -> None:
    """Write the first side's score for each of its team moves against each of the second's."""
    enter(key_of(position), room)
    for row in range(len(rows)):
        for column in range(len(columns)):
            _copy(columns[column], rows[row], (rules.split, rows.shape[1]))
            matrix[row, column] = cell(rules, values, position, rows[row], room)


@compiled
def score_against(
    rules: BrawlRules,
    values: Values,
    position: Array,
    side: int,
    plan: Array,
    replies: Array,
    weights: Array,
    room: CellRoom,
) -> float:
    """The first side's score when `side` plays its part of `plan` and the other mixes `replies`.

    The other side's places in `plan` are overwritten.
    """
    total = 0.0
    start, stop = places_of(rules, position, 1 - side)
    for column in range(len(weights)):
        if weights[column] > 0:
            for place in range(start, stop):
                plan[place] = replies[column, place]
            total += weights[column] * cell(rules, values, position, plan, room)
    return total


@inlined
def _first_move(rules: BrawlRules, position: Array, side: int, plan: Array) -> None:
    """Everybody's boldest option, at the foe who is nearest to dropping."""
    start, stop = places_of(rules, position, 1 - side)
    target = nth_standing(position, start, stop, 0)
    for place in range(start, stop):
        if 0 < position[place, LEFT] < position[target, LEFT]:
            target = place
    _gang_up(rules, position, side, target, plan)


@inlined
def _gang_up(rules: BrawlRules, position: Array, side: int, target: int, plan: Array) -> None:
    start, stop = places_of(rules, position, side)
    for place in range(start, stop):
        if position[place, LEFT]:
            plan[place] = menu_of(rules, position, place)[0] * PLACES + target


@inlined
def _copy(source: Array, target: Array, places: tuple[int, int]) -> None:
    for place in range(places[0], places[1]):
        target[place] = source[place]


@inlined
def _double_oracle(
    rules: BrawlRules,
    values: Values,
    position: Array,
    way: int,
    given: int,
    effort: Effort,
    key: np.uint64,
    plans: Array,
    weights: Array,
    counts: Array,
    room: StageRoom,
) -> float:
    """Grow both sides' lists of team moves and mix them. Returns the matrix's value."""
    is_rough = way == _ROUGH
    if is_rough:
        _weigh_harms(rules, values, position, plans, weights, key, effort.context & 1, room)
    begin(effort.moves, effort.moves, room.simplex)
    known, value, fruitless, tries = (0, 0), 0.0, 0, 0
    while fruitless < (effort.patience if way == _CHECKED else 1):
        if not fruitless:
            _grow_matrix(rules, values, position, is_rough, plans, known, counts, room)
            known = counts[0], counts[1]
            value = _mix(given, known, weights, room)
        tries += 1
        luck = scramble(key, 1000 * way + tries)
        if way == _CHECKED and (tries == 1 or effort.context & 4):
            _weigh_harms(rules, values, position, plans, weights, luck, effort.context & 2, room)
        # A point of score is about 0.04 in log-odds when the fight is even.
        enough = 4 * effort.tolerance * (1.0 if is_rough else value * (1 - value)) + 1e-13
        for side in range(2):
            if side != given:
                own, theirs = weights[side, : known[side]], weights[1 - side, : known[1 - side]]
                bar = enough + (-value if side else value)
                counts[side] = _add_replies(
                    rules, values, position, way, side, effort, scramble(luck, 99 + side), plans, own, theirs, bar, room
                )
        fruitless = fruitless + 1 if known == (counts[0], counts[1]) else 0
    return value


@inlined
def _weigh_harms(
    rules: BrawlRules,
    values: Values,
    position: Array,
    plans: Array,
    weights: Array,
    luck: np.uint64,
    context: int,
    room: StageRoom,
) -> None:
    """Fill the rough tables. What a wound is worth depends on who else falls, so a turn is rolled."""
    draw_plan(rules, position, plans, weights, luck, room.trial)
    land(rules, position, room.trial, roll(rules, position, room.trial, luck)[0], room.struck)
    weigh_harms(rules, values, position, room.struck if context else position, room.cells, room.rough)


@inlined
def _grow_matrix(
    rules: BrawlRules,
    values: Values,
    position: Array,
    is_rough: bool,
    plans: Array,
    known: tuple[int, int],
    counts: Array,
    room: StageRoom,
) -> None:
    """Add the rows and columns past those `known`."""
    for side in range(2 if is_rough else 0):
        for number in range(known[side], counts[side]):
            note_move(rules, position, side, plans, number, room.rough)
            room.cells.work[0] += 100 * len(position)
    for row in range(counts[0]):
        _copy(plans[row], room.trial, (0, rules.split))
        for column in range(known[1] if row < known[0] else 0, counts[1]):
            if is_rough:
                room.matrix[row, column] = rough_cell(rules, plans, row, column, room.rough)
            else:
                reply = plans[column : column + 1]
                room.matrix[row, column] = score_against(
                    rules, values, position, np.int64(0), room.trial, reply, room.sure, room.cells
                )


@inlined
def _mix(given: int, size: tuple[int, int], weights: Array, room: StageRoom) -> float:
    """Solve the matrix so far, and return its value."""
    rows, columns = size
    room.cells.work[0] += 300 + 20 * rows * columns
    if given == NOBODY:
        for side in (ROWS, COLUMNS):
            for number in range(room.simplex.counts[side], size[side]):
                include(side, number, room.simplex)
        step(room.matrix, rows, columns, room.simplex)
    for side in range(2):
        for number in range(size[side]):
            if given == NOBODY:
                weights[side, number] = room.simplex.mixes[side, number]
            elif side != given:  # each reply was better than the one before
                weights[side, number] = number == size[side] - 1
    value = 0.0
    for row in range(rows):
        for column in range(columns):
            value += weights[0, row] * weights[1, column] * room.matrix[row, column]
    return value


@inlined
def _add_replies(
    rules: BrawlRules,
    values: Values,
    position: Array,
    way: int,
    side: int,
    effort: Effort,
    luck: np.uint64,
    plans: Array,
    own: Array,
    theirs: Array,
    bar: float,
    room: StageRoom,
) -> int:
    """List the side's replies to a mix that clear a bar, and return how many moves it then has.

    The first climb starts from a move that the side plays. One member alone will not leave the
    others to gang up on somebody else, so each later climb starts with all on one foe.
    """
    friends, foes = places_of(rules, position, side), places_of(rules, position, 1 - side)
    members, targets = standing(position, *friends), standing(position, *foes)
    count, trial = len(own), room.trial
    for number in range(len(theirs) if way == _CHECKED else 0):
        if theirs[number] > 0:
            note_move(rules, position, 1 - side, plans, number, room.rough)
            room.cells.work[0] += 100 * len(position)
    if way != _CAREFUL:
        face_mix(rules, position, side, plans, theirs, room.rough)
    first_target = int(uniform(luck, 0) * targets)
    for start in range(1 if members == 1 else 1 + targets):
        if count == effort.moves or (start >= effort.starts and count > len(own)):
            break
        _copy(plans[drawn(own, uniform(luck, 1 + start))], trial, friends)
        if start:
            target = nth_standing(position, foes[0], foes[1], first_target + start)
            _gang_up(rules, position, side, target, trial)

        # Go round the members until each in turn has kept his order.
        turn, content = int(uniform(luck, -2 - start) * members), 0
        for _ in range(3 * members):
            place = nth_standing(position, friends[0], friends[1], turn)
            was = trial[place]
            if way != _CAREFUL:
                room.cells.work[0] += improve_roughly(
                    rules, position, side, place, trial, room.rough
                )
            else:
                _improve(rules, values, position, side, place, plans, theirs, room)
            turn, content = turn + 1, content + 1 if trial[place] == was else 1
            if content == members:
                break

        if way == _ROUGH:
            merit = rough_merit(rules, position, side, trial, room.rough)
        else:
            score = score_against(rules, values, position, side, trial, plans, theirs, room.cells)
            merit = -score if side else score
        if merit > bar:
            _copy(trial, plans[count], friends)
            count, bar = count + 1, merit + 1e-9
    return count


@inlined
def _improve(
    rules: BrawlRules,
    values: Values,
    position: Array,
    side: int,
    place: int,
    replies: Array,
    weights: Array,
    room: StageRoom,
) -> None:
    """Give one member of `room.trial` his best order, by weighing each. Of equals, the boldest."""
    first, stop = menu_of(rules, position, place)
    foes, trial = places_of(rules, position, 1 - side), room.trial
    best, top = trial[place], -np.inf
    for option in range(first, stop):
        for target in range(foes[0], foes[1]):
            if position[target, LEFT]:
                trial[place] = option * PLACES + target
                score = score_against(
                    rules, values, position, side, trial, replies, weights, room.cells
                )
                merit = -score if side else score
                if merit > top:
                    best, top = trial[place], merit + 1e-13
    trial[place] = best


@inlined
def _solve_in_turn(
    rules: BrawlRules, values: Values, position: Array, plan: Array, room: StageRoom
) -> float:
    """A turn of a duel in which one sees the other's move first. Writes both moves in `plan`."""
    side = position[-1, SEES] - 1
    places = places_of(rules, position, side)
    seer = nth_standing(position, places[0], places[1], 0)
    blind = plan[seer] % PLACES
    first, stop = menu_of(rules, position, blind)
    replies, replies_stop = menu_of(rules, position, seer)
    shown = room.shown
    least, reply = np.inf, option_of(plan[seer])  # what the seer is held to, and how he replies
    for option in range(first, stop):
        shown[0, blind] = option * PLACES + seer
        most, favourite = -np.inf, reply
        # The last best reply is tried first, since it often shows at once that this move is worse.
        for number in range(replies - 1, replies_stop):
            tried = favourite if number < replies else np.uint32(number)
            room.trial[seer] = tried * PLACES + blind
            score = score_against(
                rules, values, position, np.int64(side), room.trial, shown, room.sure, room.cells
            )
            merit = 1 - score if side else score
            if merit > most:
                most, reply = merit + 1e-13, tried
            if most >= least:
                break
        if most < least:
            least = most - 2e-13
            plan[blind], plan[seer] = shown[0, blind], reply * PLACES + blind
    return 1 - least if side else least
