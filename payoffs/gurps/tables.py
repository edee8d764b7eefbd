"""The turn tables of one bout: every move against every move, for each way that the dice can go.

One call of `run_turn` fills a Grid with all that could ever be played. A phase's table is the rows
and columns of it that are legal then: with a bank, more of them. Each entry names an event, which
is what it does to the score, and the next phase, which holds the look, the banks and the
conditions. Nothing here knows of boards; `boards.py` adds those.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.builder import Numbering
from payoffs.contest.contest import Bools, Contest, Ints, Move, Numbers, Outcomes, Side, Turn
from payoffs.gurps.members import Bout, Member, Phase
from payoffs.gurps.orders import MemberOrder, Orders, targets_of
from payoffs.gurps.scoreboard import Scoreboard
from payoffs.gurps.turn import Amount, Play, Result, run_turn
from payoffs.system.state import SEERS

Figures: TypeAlias = tuple[int, ...]
"""A phase or an event, as a few whole numbers."""

_COUNTABLE = 1 << 22  # below this, counting each code is quicker than sorting them
_AXES = ((-1, 1, 1), (1, -1, 1))  # the shapes of YOU's moves and the foe's in a Grid


class Grid(NamedTuple):
    """A whole table, run as one turn. The arrays are [row, column, way that the dice go]."""

    moves: tuple[Sequence[Move], Sequence[Move]]
    result: Result  # an any-time bank has a first axis more: the bank before the turn


class Events(NamedTuple):
    """The different things that a turn can do to the score."""

    points: Numbers  # [member, event]: against him
    to_ht: Numbers


class BoutTables(NamedTuple):
    """A bout's phases, with a turn table for each."""

    phases: list[Phase]  # the starts come first
    moves: tuple[Sequence[Move], Sequence[Move]]
    turns: list[Turn]
    outcomes: Outcomes
    events: Events
    possible: Bools  # [cell, way that the dice go]: those that are among the outcomes


class _NumberedGrid(NamedTuple):
    """A Grid, with its moves and its events by their numbers in a bout."""

    moves: list[Ints]  # each side's
    event: Ints
    result: Result


class _Block(NamedTuple):
    """The cells of a Grid from a row and a column on. Several phases may share them."""

    first_cell: int
    top: int
    left: int
    width: int


def bout_tables(scoreboard: Scoreboard, bout: Bout, starts: Sequence[Phase]) -> BoutTables:
    """The tables of the starts, and of every phase that can follow them."""
    return _Builder(scoreboard, bout).tables(starts)


class _Builder:
    """Numbers a bout's phases, events, moves and cells as it meets them."""

    def __init__(self, scoreboard: Scoreboard, bout: Bout) -> None:
        self._scoreboard, self._bout = scoreboard, bout
        self._phases, self._events = Numbering[Figures](), Numbering[Figures]()
        self._moves = Numbering[Move](), Numbering[Move]()
        self._grids: dict[tuple[int, ...], _NumberedGrid] = {}  # by the members' conditions
        self._blocks: dict[Phase, _Block] = {}
        self._pool: list[tuple[Amount, Amount, Amount]] = []  # each block's outcomes
        self._cells = 0

    def tables(self, starts: Sequence[Phase]) -> BoutTables:
        self._phases = Numbering((start.sees, *start.banks, *start.conditions) for start in starts)
        phases, turns = [], []
        for sees, bank, foe_bank, *conditions in self._phases.order:  # grows as phases are found
            phases.append(Phase(tuple(conditions), sees, (bank, foe_bank)))
            turns.append(self._turn(phases[-1]))
        harms = np.array(self._events.order, np.int32).T.reshape(2, len(self._bout.members), -1)
        outcomes, possible = _pooled(self._pool)
        moves = self._moves[0].order, self._moves[1].order
        return BoutTables(phases, moves, turns, outcomes, Events(*harms), possible)

    def _turn(self, phase: Phase) -> Turn:
        """One phase's table."""
        grid = self._grid(phase.conditions)
        block = self._block(grid, _source(self._scoreboard, self._bout, phase))
        rows, columns = _legal(self._bout, phase, grid.moves)
        firsts = block.first_cell + (rows - block.top) * block.width
        cells = firsts[:, None] + (columns - block.left)
        return Turn(grid.moves[0][rows], grid.moves[1][columns], cells, SEERS[phase.sees])

    def _grid(self, conditions: tuple[int, ...]) -> _NumberedGrid:
        if conditions in self._grids:
            return self._grids[conditions]
        moves, result = _run_grid(self._scoreboard, self._bout, conditions)
        numbers = [np.array([self._moves[s][move] for move in moves[s]], np.int32) for s in Side]
        event = _numbered(_harms(self._bout, result), self._events)
        grid = _NumberedGrid(numbers, event, result._replace(points=[], to_ht=[]))
        if self._bout.is_duel:  # a brawl's is large, and serves one phase only
            self._grids[conditions] = grid
        return grid

    def _block(self, grid: _NumberedGrid, source: Phase) -> _Block:
        """The cells of a phase that is a `_source`. New ones are added to the pool."""
        if source not in self._blocks:
            # The dearest maneuvers come first, so what they can afford is a corner of the grid.
            top, left = (int(places[0]) for places in _legal(self._bout, source, grid.moves))
            chance = grid.result.chance[top:, left:]
            following = _following(grid.result, source, top, left, self._phases)
            self._pool.append((chance, _corner(grid.event, top, left), following))
            height, width, _ = chance.shape
            self._blocks[source] = _Block(self._cells, top, left, width)
            self._cells += height * width
        return self._blocks[source]


def exchange(scoreboard: Scoreboard, bout: Bout, phase: Phase) -> Contest:
    """One turn alone, scored as what YOU's side deals less what it takes."""
    moves, result = _run_grid(scoreboard, bout, phase.conditions)
    rows, columns = (np.arange(len(own), dtype=np.int32) for own in moves)
    if bout.is_duel:
        rows, columns = (_worth_playing(bout, member, phase) for member in bout.members)
    each = zip(bout.members, result.points, strict=True)
    margin = sum(points if member.side is Side.FOE else -points for member, points in each)
    chosen = np.ix_(rows, columns)
    chance = result.chance[chosen]
    margin = np.broadcast_to(margin, result.chance.shape)[chosen]
    least, margins = int(margin.min()), Numbering[Figures]()
    event = _numbered([margin - least], margins)
    outcomes, _ = _pooled([(chance, event, np.int32(0))])
    cells = np.arange(len(rows) * len(columns), dtype=np.int32).reshape(len(rows), -1)
    turn = Turn(rows, columns, cells, SEERS[phase.sees])
    worths = [least + more for (more,) in margins.order]
    return Contest.of_one_turn((tuple(moves[0]), tuple(moves[1])), (turn,), outcomes, worths)


def _worth_playing(bout: Bout, member: Member, phase: Phase) -> Ints:
    """With no next turn to hold back for: what spends all his points, and his named maneuvers."""
    known = member.moves
    points = known.level_under(phase.conditions[member.side]) + phase.banks[member.side]
    options = {place: known.maneuvers[place] for place in bout.options(member, phase)}
    places = [
        place
        for place, maneuver in options.items()
        if known.spent(maneuver) == points or maneuver in known.names or known.only_named
    ]
    return np.array(places, np.int32)


def _run_grid(scoreboard: Scoreboard, bout: Bout, conditions: tuple[int, ...]) -> Grid:
    """Run one turn with all that each side could play under some conditions."""
    moves: list[Sequence[Move]] = []
    plays: list[Play] = []
    for side in Side:
        members, targets = bout.of(side), targets_of(bout, side)
        foes = [bout.members.index(foe) for foe in bout.of(side.other)]
        if bout.is_duel:
            options = [list(range(len(members[0].moves.maneuvers)))]
            moves.append(members[0].moves.maneuvers)
        else:
            options = [bout.options(member, Phase(conditions)) for member in members]
            moves.append(_all_orders(members, options, targets))
        # For each of the side's moves, which maneuver and which target each member takes.
        picks = np.indices([n for own in options for n in (len(own), len(targets))], np.int32)
        picks = picks.reshape(len(members), 2, *_AXES[side])
        for member, own, (pick, aim) in zip(members, options, picks, strict=True):
            slips = member.moves.slips(np.array(own)[pick])
            aimed = {foe: aim == n if len(foes) > 1 else 1 for n, foe in enumerate(foes)}
            banks = np.arange(member.moves.bank_limit + 1, dtype=np.int32).reshape(-1, 1, 1, 1)
            plays.append(member.play(slips, conditions[len(plays)], banks, aimed))
    # The first way is that all hit, and the last that all miss.
    hits = 1 - np.indices([2] * len(plays), np.int32).reshape(len(plays), 1, 1, -1)
    result = run_turn(scoreboard.rules, plays, list(hits), scoreboard.nets)
    return Grid((moves[0], moves[1]), result)


def _all_orders(
    members: Sequence[Member], options: list[list[int]], targets: list[int]
) -> Sequence[Move]:
    """Every move of a side in a brawl, given the places of each member's legal maneuvers."""
    each = (
        [MemberOrder(member.moves.maneuvers[place], target) for place in own for target in targets]
        for member, own in zip(members, options, strict=True)
    )
    return [Orders(orders) for orders in product(*each)]


def _legal(bout: Bout, phase: Phase, moves: Sequence[Ints]) -> list[Ints]:
    """The rows and the columns of its Grid that may be played in a phase."""
    if not bout.is_duel:
        return [np.arange(len(own), dtype=np.int32) for own in moves]
    return [np.array(bout.options(member, phase), np.int32) for member in bout.members]


def _source(scoreboard: Scoreboard, bout: Bout, phase: Phase) -> Phase:
    """The phase whose cells another uses.

    Who sees changes no outcome. Nor does a next-turn bank, which is spent or lost either way, so
    the cells of full banks serve for all.
    """
    if scoreboard.rules.bank == "any-time" or not bout.is_duel:
        return Phase(phase.conditions, 0, phase.banks)
    you, foe = bout.members
    return Phase(phase.conditions, 0, (you.moves.bank_limit, foe.moves.bank_limit))


def _harms(bout: Bout, result: Result) -> list[Amount]:
    """The figures that tell events apart: each member's points, then each one's points to HT."""
    if bout.is_duel:  # against an unknown foe, YOU learns from the exact damage
        return [*result.points, *result.to_ht]
    # In a brawl there would be too many, so more than drops a fighter is all the same.
    fighters = [member.fighter for member in bout.members]
    limits = [fighter.collapses_at for fighter in fighters] + [fighter.ht for fighter in fighters]
    return list(map(np.minimum, [*result.points, *result.to_ht], limits))


def _following(
    result: Result, source: Phase, top: int, left: int, phases: Numbering[Figures]
) -> Ints:
    """The number of the phase that each entry of a block leads to."""
    banks = [  # only an any-time bank depends on the one before
        after[before] if np.ndim(after) == 4 else after
        for after, before in zip((result.banks[0], result.banks[-1]), source.banks, strict=True)
    ]
    digits = [_corner(each, top, left) for each in (result.sees, *banks, *result.conditions)]
    return _numbered(digits, phases)


def _corner(values: Amount, top: int, left: int) -> Amount:
    """An array of a Grid from a row and a column on. It need not vary along both."""
    if np.ndim(values) == 0:
        return values
    rows, columns, _ = values.shape
    return values[top if rows > 1 else 0 :, left if columns > 1 else 0 :]


def _numbered(digits: Sequence[Amount], known: Numbering[Figures]) -> Ints:
    """The number of each entry, given its figures, an array each. New ones go in rising order."""
    spans = [int(digit.max()) + 1 if np.ndim(digit) else int(digit) + 1 for digit in digits]
    is_countable = math.prod(spans) < _COUNTABLE
    codes = np.zeros((1, 1, 1), np.intp)
    for digit, span in zip(digits, spans, strict=True):
        if span > 1:
            codes = codes * span + digit
    found = np.flatnonzero(np.bincount(codes.ravel())) if is_countable else np.unique(codes)
    figures = zip(*(digit.tolist() for digit in np.unravel_index(found, spans)), strict=True)
    numbers = np.array([known[own] for own in figures], np.int32)
    if not is_countable:
        return numbers[found.searchsorted(codes)]
    by_code = np.empty(found[-1] + 1, np.int32)
    by_code[found] = numbers
    return by_code.take(codes)


def _pooled(blocks: Sequence[tuple[Amount, Amount, Amount]]) -> tuple[Outcomes, Bools]:
    """Lay blocks of chances, events and phases end to end, less what cannot happen.

    Also returns, by cell and way, which can.
    """
    ways, total = blocks[0][0].shape[-1], sum(block[0].size for block in blocks)
    columns = np.empty(total), np.empty(total, np.int32), np.empty(total, np.int32)
    start = 0
    for block in blocks:
        shape, stop = block[0].shape, start + block[0].size
        for column, values in zip(columns, block, strict=True):
            column[start:stop].reshape(shape)[...] = values
        start = stop
    chance, event, phase = columns
    possible = (chance > 0).reshape(-1, ways)
    if possible.all():
        return Outcomes(
            np.arange(0, total + 1, ways, dtype=np.int32), chance, event, phase
        ), possible
    starts = np.concatenate([[0], np.cumsum(possible.sum(axis=1))]).astype(np.int32)
    kept = possible.ravel()
    return Outcomes(starts, chance[kept], event[kept], phase[kept]), possible
