"""The compiled engine: hands boards to the kernels, a few at a time, on one thread or several."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from payoffs.contest.contest import Bools, Contest, Floats, Side
from solver.cores import cores, in_threads
from solver.engine.arrays import Indices, batches, groups
from solver.engine.links import links, numbering
from solver.engine.order import levels, too_near_a_stall
from solver.engine.packed import pack
from solver.engine.reference import Induction, play_best, settle
from solver.engine.slots import slots
from solver.engine.stalls import Discounted
from solver.engine.strategy import Strategy
from solver.kernels.best_response import respond, response_room
from solver.kernels.board import Room, room, solve_boards
from solver.kernels.matrices import fill
from solver.kernels.needed import find_needed
from solver.kernels.packed import FIRST_CELL, HEIGHT, WIDTH, Longs, ahead_room
from solver.matrix.warm_up import prepare
from solver.matrix.zero_sum import Engine, uses_kernels
from solver.progress import progress

_LARGE = 20_000_000  # moves over all positions; below this, threads cost more than they save
_LANES = 8
_PLAY = 1 << 22  # moves, of all the positions that are answered at once
_SOLVE_SECONDS, _RESPONSE_SECONDS = 2e-5, 1e-5  # for each move of each position, as Python


def _moves(contest: Contest) -> Indices:
    """By board, the moves of all its positions."""
    where, each = slots(contest), pack(contest).phases[:, HEIGHT : WIDTH + 1].sum(axis=1)
    added = np.cumsum(np.append(0, each[where.listed]))
    by_part: Indices = added[where.starts + where.sizes] - added[where.starts]
    return by_part[where.part[: contest.boards]]


def solve_quickly(contest: Contest) -> Induction:
    tables, values, moves = pack(contest), slots(contest).blank(), _moves(contest)
    prepare(_SOLVE_SECONDS * moves.sum())
    large = moves.sum() > _LARGE
    rooms = [room(tables) for _ in range(_LANES if large else 1)]
    with progress("Solving", contest.boards) as advance:
        if large:
            _solve_by_level(contest, values, rooms, advance)
        else:
            for boards in batches(np.arange(contest.boards)[::-1], int(moves.max())):
                _solve(contest, values, boards, rooms[0])
                advance(len(boards))
    return Induction(values, max(float(own.gap[0]) for own in rooms))


def _solve_by_level(
    contest: Contest,
    values: Floats,
    rooms: list[Room],
    advance: Callable[[float], None],
) -> None:
    """Each room gets the same boards however many threads there are, and so the same digits."""
    from concurrent.futures import ThreadPoolExecutor

    cost = max(1, int(_moves(contest).max()) // len(rooms))
    with ThreadPoolExecutor(min(cores(), len(rooms))) as pool:
        for level in groups(levels(contest)):
            for boards in batches(level[::-1], cost):
                shares = np.array_split(boards, len(rooms))
                list(pool.map(partial(_solve, contest, values), shares, rooms))
                advance(len(boards))


def _solve(contest: Contest, values: Floats, boards: Indices, room: Room) -> None:
    """A board that the kernel cannot certify goes to the reference engine."""
    left = np.array(boards, dtype=np.int64)
    while len(left := left[solve_boards(left, pack(contest), values, room) :]):
        # Near a stall it is the iteration that fails, on many boards, and not the matrices.
        player = partial(play_best, contest, quickly=isinstance(contest, Discounted))
        gap = settle(contest, values, left[:1], player)
        room.gap[0], left = max(room.gap[0], gap), left[1:]


def respond_quickly(
    contest: Contest, strategies: Sequence[Strategy], engine: Engine
) -> list[Floats]:
    """By slot: YOU's score when the other side plays its best against each of these strategies.

    They are asked about the same boards in turn, so two that come from one solution share the work.
    """
    tables, where, moves = pack(contest), slots(contest), _moves(contest)
    if uses_kernels(engine):
        prepare(_RESPONSE_SECONDS * moves.sum() * len(strategies))
    found, rooms = (
        [where.blank() for _ in strategies],
        [response_room(tables, where.length) for _ in strategies],
    )

    def answer(boards: Longs, places: Longs, plays: list[Floats], own: int) -> None:
        his = int(strategies[own].side)
        if not respond(boards, plays[own], places, his, tables, found[own], rooms[own]):
            raise too_near_a_stall()

    backwards = np.arange(contest.boards)[::-1].copy()
    with progress("Finding the best response", contest.boards) as advance:
        for boards in np.split(backwards, _cuts(moves[::-1])):
            asked, lowest = where.by_phase(boards), where.first[boards[-1]]
            places = np.empty(where.first[boards[0] + 1] - lowest, dtype=np.int64)
            plays = [np.empty(moves[boards].sum()) for _ in strategies]
            answers, first = [each.all_choices(asked) for each in strategies], 0
            for (phase, some), *choices in zip(asked, *answers, strict=True):
                width = sum(contest.turns[phase].cells.shape)
                end = first + width * len(some)
                places[where.of(some, phase) - lowest] = np.arange(first, end, width)
                for each, play, own in zip(strategies, plays, choices, strict=True):
                    out = play[first:end].reshape(-1, width)
                    np.concatenate(own[::-1] if each.side is Side.FOE else own, axis=1, out=out)
                first = end
            in_threads(partial(answer, boards, places, plays), range(len(strategies)))
            advance(len(boards))
    return found


def _cuts(moves: Indices) -> Indices:
    return np.flatnonzero(np.diff(np.cumsum(moves) // _PLAY)) + 1


def quick_matrices(contest: Contest, values: Floats, phase: int, boards: Indices) -> Floats:
    tables, own = pack(contest), links(contest, phase)
    height, width = contest.turns[phase].cells.shape
    found = np.empty((len(boards), height * width))
    fill(
        found,
        np.array(boards, dtype=np.int64),
        tables.cells[tables.phases[phase, FIRST_CELL] :],
        numbering(contest).link,
        own.places(),
        own.event,
        own.phase,
        tables,
        values,
        np.empty((len(own.event), 4)),
    )
    return found.reshape(len(boards), height, width)


def needed_rows(
    contest: Contest, values: Floats, phase: int, boards: Indices, rows: Bools, threshold: float
) -> Bools:
    """[board, k]: whether YOU loses the threshold with only the others of these rows, unmixed."""
    tables, turn = pack(contest), contest.turns[phase]
    table = turn.cells[rows].astype(np.uint32, order="C")
    prepare(_RESPONSE_SECONDS * len(boards) * sum(table.shape))
    needed = np.zeros((len(boards), len(table)), dtype=bool)
    find_needed(
        np.array(boards, dtype=np.int64),
        values[slots(contest).of(boards, phase)],
        float(threshold),
        table,
        turn.sees is Side.YOU,
        tables,
        values,
        needed,
        ahead_room(tables),
        np.zeros((sum(table.shape), 2), dtype=np.int64),
    )
    return needed
