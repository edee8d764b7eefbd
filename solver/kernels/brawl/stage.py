"""Both sides' mixes at one position, by double oracle over team moves.

Each side starts with one team move. The small matrix is solved, each side looks for a better reply
to the other's mix, member by member, and that is added, until neither finds one.
"""

from typing import NamedTuple

import numpy as np

from payoffs.system.brawl import LEFT, PLACES, SEES, Array, BrawlRules
from solver.kernels.brawl.cells import CellRoom, cell_room, enter, true_score
from solver.kernels.brawl.rough import (
    RoughRoom,
    face_mix,
    improve_roughly,
    note_move,
    rough_room,
    rough_score,
    weigh_harms,
)
from solver.kernels.brawl.turn import (
    copy_orders,
    draw_plan,
    drawn,
    key_of,
    land,
    menu_of,
    nth_standing,
    places_of,
    roll,
    scramble,
    standing,
    uniform,
)
from solver.kernels.brawl.value import FEW, Values
from solver.kernels.compiler import compiled, inlined
from solver.kernels.double_oracle import Workspace, begin, include, step, workspace

NOBODY = -1
# The ways to work. Where many stand it is rough cells and rough replies, and then true cells that
# check rough replies. Where few do, every order of every member is weighed by true cells.
_ROUGH, _CHECKED, _CAREFUL = range(3)
_LEAST_STAKE = 0.05  # of an even fight's, so that a decided one is not fussed over
_HAIR = 1e-13  # by which a later order must be better, so that of equals the boldest stays


class Effort(NamedTuple):
    """How hard to work at each position."""

    moves: int  # the most team moves that a side may collect
    patience: int  # how often in a row true cells may turn down every rough reply
    careful: int  # with no more standing than this, nothing is rough
    checked: int  # true cells check rough mixes, if those play no more cells than this
    grain: float  # of true cells: see CellRoom
    tolerance: float  # a reply must gain this much in an even fight, and less in a lopsided one


class Mixes(NamedTuple):
    """What both sides play at some positions."""

    plans: Array  # [position, number, place]: each side's team move of that number, in its places
    weights: Array  # [position, side, number]
    counts: Array  # [position, side]: the team moves that were weighed, played or not
    scores: Array  # [position]: the first side's, one turn on. It is exact where FEW stand


class Stage(NamedTuple):
    """One position, with its part of the Mixes."""

    rules: BrawlRules
    values: Values
    position: Array
    plans: Array
    weights: Array
    counts: Array


class StageRoom(NamedTuple):
    """Scratch for one thread."""

    cells: CellRoom
    rough: RoughRoom
    simplex: Workspace
    matrix: Array
    line: Array  # of the matrix
    ones: Array
    struck: Array  # a position


def stage_room(rules: BrawlRules, effort: Effort) -> StageRoom:
    return StageRoom(
        cells=cell_room(rules.entrances.shape[1] - 1, effort.grain),
        rough=rough_room(rules, effort.moves),
        simplex=workspace(effort.moves, effort.moves),
        matrix=np.empty((effort.moves, effort.moves)),
        line=np.empty(effort.moves),
        ones=np.ones(effort.moves),
        struck=np.empty_like(rules.entrances[0]),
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
    # The double oracle is written out here, since each call above its parts compiles them again.
    for at in which:
        position, weights, counts = positions[at], mixes.weights[at], mixes.counts[at]
        stage = Stage(rules, values, position, mixes.plans[at], weights, counts)
        key = scramble(seed + key_of(position), at)
        enter(key, room.cells)
        _open(rules, position, stage.plans, weights, counts)
        if position[-1, SEES] and given == NOBODY:
            mixes.scores[at] = _solve_in_turn(stage, room.cells, room.line)
            continue

        fighters = standing(position, 0, len(position) - 1)
        way = _CAREFUL if fighters <= effort.careful else _ROUGH
        _drop_unplayed(rules, position, stage.plans, weights, counts)
        while True:
            begin(effort.moves, effort.moves, room.simplex)
            known, unharmed, fruitless = (0, 0), 0.0, 0
            while fruitless < (effort.patience if way == _CHECKED else 1):
                key = scramble(key, 0)
                if way == _CHECKED or (way == _ROUGH and not known[0]):
                    unharmed = _weigh(stage, way, key, room.struck, room.cells, room.rough)
                _grow_matrix(stage, way, unharmed, known, room)
                known = counts[0], counts[1]
                if given == NOBODY and not fruitless:
                    _take_in(known, room.simplex)
                    step(room.matrix, known[0], known[1], room.simplex)
                score = _read_mixes(given, known, weights, room.matrix, room.simplex.mixes)
                mixes.scores[at] = score
                room.cells.work[0] += 300 + 20 * known[0] * known[1]
                for side in range(2):
                    if side != given:
                        _add_replies(stage, way, unharmed, side, known, score, effort, key, room)
                fruitless = fruitless + 1 if known == (counts[0], counts[1]) else 0
            if way != _ROUGH:
                break
            _drop_unplayed(rules, position, stage.plans, weights, counts)
            if fighters > FEW and counts[0] * counts[1] > effort.checked:
                break
            way = _CHECKED


@inlined
def _open(rules: BrawlRules, position: Array, plans: Array, weights: Array, counts: Array) -> None:
    """Give a side that has no move its boldest, at the foe who is nearest to dropping."""
    for side in range(2):
        if counts[side] == 0:
            foes = places_of(rules, position, 1 - side)
            target = nth_standing(position, foes, 0)
            for place in range(foes[0], foes[1]):
                if 0 < position[place, LEFT] < position[target, LEFT]:
                    target = place
            _gang_up(rules, position, side, target, plans[0])
            counts[side], weights[side, 0] = 1, 1.0


@inlined
def _gang_up(rules: BrawlRules, position: Array, side: int, target: int, plan: Array) -> None:
    start, stop = places_of(rules, position, side)
    for place in range(start, stop):
        if position[place, LEFT]:
            plan[place] = menu_of(rules, position, place)[0] * PLACES + target


@inlined
def _drop_unplayed(
    rules: BrawlRules, position: Array, plans: Array, weights: Array, counts: Array
) -> None:
    for side in range(2):
        kept = 0
        for number in range(counts[side]):
            weight, weights[side, number] = weights[side, number], 0.0
            if weight > 0:
                copy_orders(plans[number], plans[kept], places_of(rules, position, side))
                weights[side, kept], kept = weight, kept + 1
        counts[side] = kept


@inlined
def _weigh(
    stage: Stage, way: int, key: np.uint64, struck: Array, cells: CellRoom, rough: RoughRoom
) -> float:
    """Fill the rough tables, and note every move so far by them. Returns the present log-odds."""
    rules, values, position, plans, weights, counts = stage
    if way == _CHECKED:  # what a wound is worth depends on who else falls, so a turn is rolled
        draw_plan(rules, position, plans, weights, key, cells.plan)
        land(rules, position, cells.plan, roll(rules, position, cells.plan, key)[0], struck)
    context = struck if way == _CHECKED else position
    unharmed = weigh_harms(rules, values, position, context, cells, rough)
    for side in range(2):
        for number in range(counts[side]):
            cells.work[0] += note_move(rules, position, side, plans, number, rough)
    return unharmed


@inlined
def _grow_matrix(
    stage: Stage, way: int, unharmed: float, known: tuple[int, int], room: StageRoom
) -> None:
    """Add the rows and columns past those `known`."""
    rules, values, position, plans, _, counts = stage
    for side in range(2):
        every, line = room.ones[: known[0] if side else counts[1]], room.line
        for number in range(known[side], counts[side]):
            if way == _ROUGH:
                rough_score(rules.split, unharmed, plans, side, number, every, line, room.rough)
            else:
                plan = plans[number]
                true_score(rules, values, position, side, plan, plans, every, line, room.cells)
            for other in range(len(every)):
                room.matrix[(other, number) if side else (number, other)] = line[other]


@inlined
def _take_in(size: tuple[int, int], simplex: Workspace) -> None:
    for side in range(2):
        for number in range(simplex.counts[side], size[side]):
            include(side, number, simplex)


@inlined
def _read_mixes(
    given: int, size: tuple[int, int], weights: Array, matrix: Array, solved: Array
) -> float:
    """Set the weights for the matrix so far, and return its value."""
    for side in range(2):
        for number in range(size[side]):
            if given == NOBODY:
                weights[side, number] = solved[side, number]
            elif side != given:  # each reply was better than the one before
                weights[side, number] = number == size[side] - 1
    value = 0.0
    for row in range(size[0]):
        for column in range(size[1]):
            value += weights[0, row] * weights[1, column] * matrix[row, column]
    return value


@inlined
def _add_replies(
    stage: Stage,
    way: int,
    unharmed: float,
    side: int,
    known: tuple[int, int],
    score: float,
    effort: Effort,
    key: np.uint64,
    room: StageRoom,
) -> None:
    """List a side's replies to the other's mix that beat the score, as far as it finds any.

    A climb starts from a move that the side plays. But one member alone will not leave the others
    to gang up on somebody else, so the next few start with all on one foe.
    """
    rules, values, position, plans, weights, counts = stage
    friends, foes = places_of(rules, position, side), places_of(rules, position, 1 - side)
    members, targets = standing(position, *friends), standing(position, *foes)
    theirs = weights[1 - side, : known[1 - side]]
    line, cells, rough = room.line, room.cells, room.rough
    sign, key = 1 - 2 * side, scramble(key, -1 - side)
    bar = sign * score + effort.tolerance * max(4 * score * (1 - score), _LEAST_STAKE)
    first_target = int(uniform(key, 0) * targets)
    is_careful = way == _CAREFUL or (way == _CHECKED and members == 1)  # he has few orders
    for climb in range(1 if members == 1 else 1 + targets):
        number = counts[side]
        if number == effort.moves or (climb > 1 and number > known[side]):
            break
        trial, parent = plans[number], drawn(weights[side], uniform(key, 1 + 2 * climb))
        copy_orders(plans[parent], trial, friends)
        if 0 < climb <= targets:
            target = nth_standing(position, foes, first_target + climb)
            _gang_up(rules, position, side, target, trial)
        if not is_careful:
            # Log-odds count for most against the moves that would leave the fight even.
            for other in range(len(theirs)):
                cell = room.matrix[(other, parent) if side else (parent, other)]
                line[other] = theirs[other] * (cell * (1 - cell) + 1e-3)
            face_mix(rules, position, side, plans, line[: len(theirs)], rough)

        # Go round the members until each in turn has kept his order.
        turn, content = int(uniform(key, 2 + 2 * climb) * members), 0
        for _ in range(3 * members):
            place = nth_standing(position, friends, turn)
            was = trial[place]
            if is_careful:
                _improve(stage, side, place, trial, theirs, cells, line)
            else:
                cells.work[0] += improve_roughly(rules, position, side, place, trial, rough)
            turn, content = turn + 1, content + 1 if trial[place] == was else 1
            if content == members:
                break

        if way == _ROUGH:
            cells.work[0] += note_move(rules, position, side, plans, number, rough)
            found = rough_score(rules.split, unharmed, plans, side, number, theirs, line, rough)
        else:
            found = true_score(rules, values, position, side, trial, plans, theirs, line, cells)
        if sign * found > bar:
            counts[side], bar = number + 1, sign * found + _HAIR


@inlined
def _improve(
    stage: Stage, side: int, place: int, plan: Array, theirs: Array, cells: CellRoom, line: Array
) -> float:
    """Give a member his best order by true cells. Returns the score, negated for side 1."""
    rules, values, position, plans, _, _ = stage
    first, stop = menu_of(rules, position, place)
    foes = places_of(rules, position, 1 - side)
    best, top = plan[place], -np.inf
    for option in range(first, stop):
        for target in range(foes[0], foes[1]):
            if position[target, LEFT]:
                plan[place] = option * PLACES + target
                score = true_score(rules, values, position, side, plan, plans, theirs, line, cells)
                merit = -score if side else score
                if merit > top + _HAIR:
                    best, top = plan[place], merit
    plan[place] = best
    return top


@inlined
def _solve_in_turn(stage: Stage, cells: CellRoom, line: Array) -> float:
    """A turn of a duel in which one sees the other's move first. It leaves one move for each."""
    rules, values, position, plans, weights, _ = stage
    side = position[-1, SEES] - 1
    seer = nth_standing(position, places_of(rules, position, side), 0)
    plan, sure, sign = plans[0], weights[1 - side, :1], 1 - 2 * side
    blind = plan[seer] % PLACES
    first, stop = menu_of(rules, position, blind)
    least, move, reply = np.inf, plan[blind], plan[seer]  # what the seer is held to, and how
    for option in range(first, stop):
        plan[blind] = option * PLACES + seer
        # The last best reply often shows at once that this move is no better.
        merit = sign * true_score(rules, values, position, side, plan, plans, sure, line, cells)
        if merit < least - _HAIR:
            merit = _improve(stage, side, seer, plan, sure, cells, line)
        if merit < least - _HAIR:
            least, move, reply = merit, plan[blind], plan[seer]
    plan[blind], plan[seer] = move, reply
    return float(sign * least)
