"""The turn tables: every move against every move, for each way that the dice can go.

How a banked turn becomes a table:

1. `_run_grid` calls `run_turn` once, on arrays: all that each side could play with a full bank,
   dearest first, by the four ways to hit and miss.
2. A phase is the look, the two banks and the conditions. What the fighters can afford in it is a
   corner of that grid, and those rows and columns are its `Turn`.
3. Each entry names an event, which is what it does to the score, and the next phase, which holds
   the banks that it leaves. A phase that is new gets its own table in turn.

Nothing here knows of boards; `contest.py` adds those.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.builder import Numbering
from payoffs.contest.contest import Bools, Contest, Ints, Move, Numbers, Outcomes, Side, Turn
from payoffs.gurps.members import Bout, Member, Phase
from payoffs.gurps.orders import MemberOrder, Orders, orders_in, targets_of
from payoffs.gurps.scoreboard import Scoreboard
from payoffs.gurps.turn import Amount, Play, Result, run_turn
from payoffs.system.state import SEERS

Figures: TypeAlias = tuple[int, ...]
"""A phase or an event, as a few whole numbers."""

_COUNTABLE = 1 << 22  # below this, counting each code is quicker than sorting them
_AXES = ((-1, 1, 1), (1, -1, 1))  # the shapes of YOU's moves and the foe's in a grid


class Events(NamedTuple):
    """The different things that a turn can do to the score."""

    points: Numbers  # [member, event]: against him
    to_ht: Numbers


class _Grid(NamedTuple):
    """All that could be played under some conditions. Its arrays are [row, column, way]."""

    moves: list[Ints]  # each side's, by their numbers
    event: Ints
    result: Result  # an any-time bank has a first axis more: the bank before the turn


class _Block(NamedTuple):
    """The cells of a grid from a row and a column on. Several phases may share them."""

    first_cell: int
    top: int
    left: int
    width: int


class Tables:
    """The phases of a contest, each with its table. They are added bout by bout."""

    def __init__(self, scoreboard: Scoreboard) -> None:
        self._scoreboard = scoreboard
        self.phases: dict[Bout, dict[Phase, int]] = {}
        self.events: dict[Bout, Events] = {}
        self._moves = Numbering[Move](), Numbering[Move]()
        self._turns: list[Turn] = []
        self._pool: list[tuple[Amount, Amount, Amount]] = []  # each block's outcomes
        self._cells = 0

    def add(self, bout: Bout, starts: Sequence[Phase]) -> dict[Phase, int]:
        """Make the tables of the starts and of all phases that follow. Returns their numbers."""
        phases = Numbering[Figures]((each.sees, *each.banks, *each.conditions) for each in starts)
        first, events = len(self._turns), Numbering[Figures]()
        numbers: dict[Phase, int] = {}
        grids: dict[tuple[int, ...], _Grid] = {}  # by the members' conditions
        blocks: dict[Phase, _Block] = {}
        for sees, bank, foe_bank, *conditions in phases.order:  # grows as phases are found
            phase = Phase(tuple(conditions), sees, (bank, foe_bank))
            grid = grids.get(phase.conditions) or self._grid(bout, phase.conditions, events)
            if bout.is_duel:  # a brawl's is large, and serves one phase only
                grids[phase.conditions] = grid
            if (source := self._source(bout, phase)) not in blocks:
                blocks[source] = self._block(bout, source, grid, phases, first)
            first_cell, top, left, width = blocks[source]
            rows, columns = _legal(bout, phase, grid)
            cells = (first_cell + (rows - top) * width)[:, None] + (columns - left)
            numbers[phase] = len(self._turns)
            yours, his = grid.moves
            self._turns.append(Turn(yours[rows], his[columns], cells, SEERS[sees]))
        harms = np.array(events.order, np.int32).T.reshape(2, len(bout.members), -1)
        self.events[bout], self.phases[bout] = Events(*harms), numbers
        return numbers

    def _grid(self, bout: Bout, conditions: tuple[int, ...], events: Numbering[Figures]) -> _Grid:
        moves, result = _run_grid(self._scoreboard, bout, conditions)
        numbers = [np.array(self._moves[side].add(moves[side]), np.int32) for side in Side]
        event = _numbered(_harms(bout, result), events)
        return _Grid(numbers, event, result._replace(points=[], to_ht=[]))

    def _source(self, bout: Bout, phase: Phase) -> Phase:
        """The phase whose cells another uses.

        Who sees changes no outcome. Nor does a next-turn bank, which is spent or lost either way,
        so the cells of full banks serve for all.
        """
        if self._scoreboard.rules.bank == "any-time" or not bout.is_duel:
            return Phase(phase.conditions, 0, phase.banks)
        you, foe = bout.members
        return Phase(phase.conditions, 0, (you.moves.bank_limit, foe.moves.bank_limit))

    def _block(
        self, bout: Bout, source: Phase, grid: _Grid, phases: Numbering[Figures], first: int
    ) -> _Block:
        """Add the cells of a phase to the pool, and number the `phases` that they lead to."""
        top, left = (int(places[0]) for places in _legal(bout, source, grid))
        result = grid.result

        def corner(values: Amount) -> Amount:
            """An array of the grid need not vary along both rows and columns, or at all."""
            if np.ndim(values) == 0:
                return values
            rows, columns, _ = values.shape
            return values[top if rows > 1 else 0 :, left if columns > 1 else 0 :]

        banks = result.banks[0], result.banks[-1]
        if bout.is_duel and self._scoreboard.rules.bank == "any-time":
            banks = banks[0][source.banks[0]], banks[1][source.banks[1]]
        figures = [corner(each) for each in (result.sees, *banks, *result.conditions)]
        following = _numbered(figures, phases, first)
        chance = result.chance[top:, left:]
        self._pool.append((chance, corner(grid.event), following))
        block = _Block(self._cells, top, left, chance.shape[1])
        self._cells += len(chance) * block.width
        return block

    def finished(self) -> tuple[tuple[tuple[Move, ...], tuple[Move, ...]], tuple[Turn, ...]]:
        """Each side's moves, best liked first, and the turn of each phase."""
        if self._scoreboard.is_one_on_one:  # its moves were met in that order
            return (tuple(self._moves[0]), tuple(self._moves[1])), tuple(self._turns)
        liking = self._scoreboard.first.members[0].moves.liking

        def order(move: Move) -> list[object]:
            return [(liking(maneuver), target) for maneuver, target in orders_in(move)]

        yours, his = moves = [tuple(sorted(met, key=order)) for met in self._moves]
        rows, columns = (np.argsort(self._moves[s].add(moves[s])).astype(np.int32) for s in Side)
        turns = (replace(t, rows=rows[t.rows], columns=columns[t.columns]) for t in self._turns)
        return (yours, his), tuple(turns)

    def outcomes(self) -> tuple[Outcomes, Bools]:
        """The outcomes of all cells, and for each cell's each way whether it is among them."""
        return _pooled(self._pool)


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


def _run_grid(
    scoreboard: Scoreboard, bout: Bout, conditions: tuple[int, ...]
) -> tuple[list[Sequence[Move]], Result]:
    """All that each side could play under some conditions, and one turn run with all of it."""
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
            # Only an any-time bank reads this axis.
            banks = np.arange(member.moves.bank_limit + 1, dtype=np.int32).reshape(-1, 1, 1, 1)
            plays.append(member.play(slips, conditions[len(plays)], banks, aimed))
    # The first way is that all hit, and the last that all miss.
    hits = 1 - np.indices([2] * len(plays), np.int32).reshape(len(plays), 1, 1, -1)
    return moves, run_turn(scoreboard.rules, plays, list(hits), scoreboard.nets)


def _all_orders(
    members: Sequence[Member], options: list[list[int]], targets: list[int]
) -> Sequence[Move]:
    """Every move of a side in a brawl, given the places of each member's legal maneuvers."""
    each = (
        [MemberOrder(member.moves.maneuvers[place], target) for place in own for target in targets]
        for member, own in zip(members, options, strict=True)
    )
    return [Orders(orders) for orders in product(*each)]


def _legal(bout: Bout, phase: Phase, grid: _Grid) -> list[Ints]:
    """The rows and the columns of its grid that may be played in a phase."""
    if not bout.is_duel:
        return [np.arange(len(own), dtype=np.int32) for own in grid.moves]
    return [np.array(bout.options(member, phase), np.int32) for member in bout.members]


def _harms(bout: Bout, result: Result) -> list[Amount]:
    """The figures that tell events apart: each member's points, then each one's points to HT."""
    if bout.is_duel:  # against an unknown foe, YOU learns from the exact damage
        return [*result.points, *result.to_ht]
    # In a brawl there would be too many, so more than drops a fighter is all the same.
    fighters = [member.fighter for member in bout.members]
    limits = [fighter.collapses_at for fighter in fighters] + [fighter.ht for fighter in fighters]
    return list(map(np.minimum, [*result.points, *result.to_ht], limits))


def _numbered(digits: Sequence[Amount], known: Numbering[Figures], first: int = 0) -> Ints:
    """The number of each entry, from `first`, given an array for each of its figures."""
    spans = [int(digit.max()) + 1 if np.ndim(digit) else int(digit) + 1 for digit in digits]
    is_countable = math.prod(spans) < _COUNTABLE
    codes = np.zeros((1, 1, 1), np.intp)
    for digit, span in zip(digits, spans, strict=True):
        if span > 1:
            codes = codes * span + digit
    found = np.flatnonzero(np.bincount(codes.ravel())) if is_countable else np.unique(codes)
    figures = zip(*(digit.tolist() for digit in np.unravel_index(found, spans)), strict=True)
    own = np.array(known.add(figures), np.int32) + first
    if not is_countable:
        return own[found.searchsorted(codes)]
    by_code = np.empty(found[-1] + 1, np.int32)
    by_code[found] = own
    return by_code.take(codes)


def _pooled(blocks: Sequence[tuple[Amount, Amount, Amount]]) -> tuple[Outcomes, Bools]:
    """Lay blocks of chances, events and phases end to end, less what cannot happen.

    Also returns which entries were kept.
    """
    total = sum(block[0].size for block in blocks)
    chance, event, phase = np.empty(total), np.empty(total, np.int32), np.empty(total, np.int32)
    firsts, start = [], 0
    for block in blocks:
        shape, stop = block[0].shape, start + block[0].size
        for column, values in zip((chance, event, phase), block, strict=True):
            column[start:stop].reshape(shape)[...] = values
        firsts.append(np.arange(start, stop, shape[-1], dtype=np.int32))
        start = stop
    starts, kept = np.concatenate([*firsts, [total]], dtype=np.int32), chance > 0
    if kept.all():
        return Outcomes(starts, chance, event, phase), kept
    starts = np.concatenate([[0], kept.cumsum()], dtype=np.int32)[starts]
    return Outcomes(starts, chance[kept], event[kept], phase[kept]), kept
