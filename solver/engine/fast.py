"""The compiled engine: packs a contest for the kernels, and hands them its boards in batches."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from payoffs.contest.contest import Bools, Contest, Floats, Side
from solver.cores import in_shares, in_threads
from solver.engine.arrays import Indices, batches, groups, per_contest
from solver.engine.layout import every_cell, links, numbering, slots
from solver.engine.order import (
    Discounted,
    levels,
    order,
    residual_allowed,
    steps_on_board,
    too_near_a_stall,
)
from solver.engine.reference import Induction, play_best, settle
from solver.engine.strategy import Asked, Choices, Strategy
from solver.kernels.backward_induction import Room, room, solve_boards
from solver.kernels.best_response import FixedPlay, respond, response_room
from solver.kernels.compiler import prepare
from solver.kernels.dominance import find_needed
from solver.kernels.packed import (
    FIRST_CELL,
    FIRST_MOVE,
    HEIGHT,
    NOBODY,
    SEES,
    WIDTH,
    Longs,
    Packed,
    Pool,
    ahead_room,
)
from solver.kernels.perfect_play import LANES, Onward, fill
from solver.matrix.zero_sum import Engine, uses_kernels
from solver.progress import progress

_LARGE = 20_000_000  # moves over all positions; below this, threads cost more than they save
_PYTHON_COST = 500  # times that of machine code
_ROOMS = 8  # and so the most threads
_MOVES_AT_ONCE = 1 << 22  # of all the positions that a best response asks about in one go
_SOLVE_SECONDS, _RESPONSE_SECONDS = 1e-5, 1e-5  # for each move of each position, as Python


def solve_quickly(contest: Contest) -> Induction:
    """Value every position, from the last boards to the first."""
    tables, values, moves = pack(contest), slots(contest).blank(), _moves(contest)
    is_compiled = prepare(_SOLVE_SECONDS * moves.sum(), solve_boards)
    large = moves.sum() > _LARGE
    rooms = [room(tables) for _ in range(_ROOMS if large else 1)]
    with progress("Solving", contest.boards) as advance:
        if large:
            _solve_by_level(contest, values, rooms, advance)
        else:
            # As Python, the batches are short, so that a slow solve soon turns to machine code.
            cost = int(moves.max()) * (1 if is_compiled else _PYTHON_COST)
            for boards in batches(np.arange(contest.boards)[::-1], cost):
                _solve(contest, values, boards, rooms[0])
                advance(len(boards))
    return Induction(values, max(float(own.gap[0]) for own in rooms))


def _solve_by_level(
    contest: Contest, values: Floats, rooms: list[Room], advance: Callable[[float], object]
) -> None:
    """Share out each level's boards.

    Each room gets the same boards however many threads there are, and so gives the same digits.
    """
    cost = max(1, int(_moves(contest).max()) // len(rooms))
    for level in groups(levels(contest)):
        for boards in batches(level[::-1], cost):
            shares = list(zip(np.array_split(boards, len(rooms)), rooms, strict=True))
            in_threads(lambda share: _solve(contest, values, *share), shares)
            advance(len(boards))


def _solve(contest: Contest, values: Floats, boards: Indices, room: Room) -> None:
    """Solve boards in order. One that the kernel cannot certify goes to the reference engine."""
    left = np.array(boards, dtype=np.int64)
    while True:
        left = left[solve_boards(left, pack(contest), values, room) :]
        if not len(left):
            return
        # Near a stall it is the iteration that fails, on many boards, and not the matrices.
        player = partial(play_best, contest, quickly=isinstance(contest, Discounted))
        room.gap[0] = max(room.gap[0], settle(contest, values, left[:1], player))
        left = left[1:]


def respond_quickly(
    contest: Contest, strategies: Sequence[Strategy], engine: Engine
) -> list[Floats]:
    """By slot: YOU's score when the other side plays its best against each of these strategies.

    They are asked about the same boards in turn, so two that come from one solution share the work.
    """
    tables, where, moves = pack(contest), slots(contest), _moves(contest)
    if uses_kernels(engine):
        prepare(_RESPONSE_SECONDS * moves.sum() * len(strategies))
    found = [where.blank() for _ in strategies]
    rooms = [response_room(tables, where.length) for _ in strategies]

    def answer(boards: Longs, asked: Asked, choices: list[list[Choices]], n: int) -> None:
        play = _fixed_play(contest, boards, asked, strategies[n].side, choices[n])
        if not respond(boards, play, tables, found[n], rooms[n]):
            raise too_near_a_stall()

    backwards = np.arange(contest.boards - 1, -1, -1, dtype=np.int64)
    cuts = np.flatnonzero(np.diff(np.cumsum(moves[::-1]) // _MOVES_AT_ONCE)) + 1
    with progress("Finding the best response", contest.boards) as advance:
        for boards in np.split(backwards, cuts):
            asked = where.by_phase(boards)
            choices = [strategy.all_choices(asked) for strategy in strategies]
            in_threads(partial(answer, boards, asked, choices), range(len(strategies)))
            advance(len(boards))
    return found


def _fixed_play(
    contest: Contest, boards: Longs, asked: Asked, side: Side, choices: Sequence[Choices]
) -> FixedPlay:
    """A side's choices on neighbouring boards, the last first, laid out for the kernel."""
    where = slots(contest)
    lowest = int(where.first[boards[-1]])
    starts = np.empty(where.first[boards[0] + 1] - lowest, dtype=np.int64)
    figures, first = np.empty(_moves(contest)[boards].sum()), 0
    for (phase, some), (mixes, replies) in zip(asked, choices, strict=True):
        width = sum(contest.turns[phase].cells.shape)
        end = first + width * len(some)
        starts[where.of(some, phase) - lowest] = np.arange(first, end, width)
        rows_first = (mixes, replies) if side is Side.YOU else (replies, mixes)
        np.concatenate(rows_first, axis=1, out=figures[first:end].reshape(-1, width))
        first = end
    return FixedPlay(int(side), figures, starts, lowest)


def quick_matrices(contest: Contest, values: Floats, phase: int, boards: Indices) -> Floats:
    """[board, row, column]: YOU's payoffs in a phase, if slots are worth `values`."""
    tables, own = pack(contest), links(contest, phase)
    height, width = contest.turns[phase].cells.shape
    cells = tables.cells[tables.phases[phase, FIRST_CELL] :]
    onward = Onward(cells, numbering(contest).link, own.places(), own.event, own.phase)
    found, worths = np.empty((len(boards), height * width)), np.empty((len(own.event), LANES))
    fill(found, np.array(boards, dtype=np.int64), onward, tables, values, worths)
    return found.reshape(len(boards), height, width)


def needed_rows(
    contest: Contest, values: Floats, phase: int, boards: Indices, rows: Bools, threshold: float
) -> Bools:
    """[board, k]: whether YOU loses the threshold with only the others of these rows, unmixed."""
    tables, turn = pack(contest), contest.turns[phase]
    table = turn.cells[rows].astype(np.uint32, order="C")
    boards, worths = np.array(boards, dtype=np.int64), values[slots(contest).of(boards, phase)]
    needed, sees = np.zeros((len(boards), len(table)), dtype=bool), turn.sees is Side.YOU

    def find(own: slice) -> None:
        room = ahead_room(tables), np.zeros((sum(table.shape), 2), dtype=np.int64)
        asked = boards[own], worths[own], float(threshold), table, sees
        find_needed(*asked, tables, values, needed[own], *room)

    seconds = _RESPONSE_SECONDS * len(boards) * sum(table.shape)
    in_shares(find, len(boards), share=prepare(seconds, find_needed) and seconds > 1)
    return needed


@per_contest
def _moves(contest: Contest) -> Indices:
    """By board: how many moves both sides have, over all its positions."""
    where, each = slots(contest), pack(contest).phases[:, HEIGHT : WIDTH + 1].sum(axis=1)
    added = np.cumsum(np.append(0, each[where.listed]))
    by_part: Indices = added[where.starts + where.sizes] - added[where.starts]
    return by_part[where.part[: contest.boards]]


@per_contest
def pack(contest: Contest) -> Packed:
    """The contest, as the kernels read it."""
    outcomes, where = contest.outcomes, slots(contest)
    return Packed(
        Pool(
            outcomes.starts.astype(np.uint32),
            np.array(outcomes.chance, dtype=np.float64),
            outcomes.event.astype(np.uint32),
            outcomes.phase.astype(np.uint32),
        ),
        np.require(contest.after, np.int32, ["C", "W"]).view(np.uint32),
        np.column_stack([where.first[:-1], where.line, where.part]).astype(np.uint32),
        where.columns,
        every_cell(contest).cells,
        _shapes(contest),
        **_schedule(contest),
        allowed=residual_allowed(contest),
        steps_on_board=float(steps_on_board(contest)),
        endless=float(contest.endless.worth),
    )


def _shapes(contest: Contest) -> Longs:
    """`Packed.phases`."""
    turns = contest.turns
    found = np.zeros((len(turns), FIRST_MOVE + 1), dtype=np.int64)
    found[:, HEIGHT : WIDTH + 1] = [turn.cells.shape for turn in turns]
    found[:, SEES] = [NOBODY if turn.sees is None else turn.sees for turn in turns]
    found[1:, FIRST_CELL] = np.cumsum(found[:-1, HEIGHT] * found[:-1, WIDTH])
    found[1:, FIRST_MOVE] = np.cumsum(found[:-1, HEIGHT] + found[:-1, WIDTH])
    return found


def _schedule(contest: Contest) -> dict[str, Longs]:
    """Four fields of Packed. Stages that do not loop need one look each, and share a run."""
    where, (stage, hub, rank, *_) = slots(contest), order(contest)
    part = np.repeat(np.arange(len(where.sizes)), where.sizes)
    # A step is one phase of one part. They are taken part by part, in the order of their ranks.
    ranked = np.argsort(part * contest.phases + rank[where.listed], kind="stable")
    phases = where.listed[ranked]
    new_part = np.diff(part, prepend=-1) > 0
    new_stage = new_part | (np.diff(stage[phases], prepend=-1) != 0)
    stage_of = np.cumsum(new_stage) - 1
    loops = (np.bincount(stage_of, hub[phases]) > 0)[stage_of]
    # A run starts with each part, and wherever a stage that loops begins or has just ended.
    starts = np.flatnonzero(new_part | (new_stage & (loops | np.roll(loops, 1))))
    ends = np.append(starts[1:], len(phases))
    hubs = np.add.reduceat(hub[phases].astype(np.int64), starts)
    firsts = np.append(where.starts, len(phases))
    return {
        "parts": np.column_stack([firsts, starts.searchsorted(firsts)]),
        "steps": np.column_stack([phases, ranked - where.starts[part]]),
        "step_of": np.argsort(ranked, kind="stable"),
        "runs": np.column_stack([starts, ends - hubs, ends]),
    }
