"""Turn the tactical rules into the tables of a Contest."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import (
    Contest,
    Ending,
    Floats,
    Gauge,
    Ints,
    Outcomes,
    Position,
    Side,
    Size,
    Turn,
)
from payoffs.gurps import resolution
from payoffs.gurps.conditions import Conditions
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.resolution import LOOKS, SEERS, Phase, Slips
from payoffs.gurps.scoreboards import GOING, Numbers, Scoreboard, Strikes
from payoffs.gurps.size import size_of
from payoffs.system.state import State

_CHUNK = 1 << 21  # entries of `after` worked out at once, to keep the temporaries small
_LANDED = np.array([[1, 1, 0, 0], [1, 0, 1, 0]], dtype=np.int32)  # [side, way the rolls go]


class Clashes(NamedTuple):
    """Every pair of maneuvers, with the four ways that the two rolls can go."""

    chance: Floats  # [row, column, 4]
    strikes: Strikes  # each part of the same shape


class Block(NamedTuple):
    """The cells that some phases share: a corner of the Clashes, and the phases they lead to."""

    corner: tuple[slice, slice]
    following: Numbers  # [row, column, 4 or 1], as codes


class Tables:
    def __init__(self, sides: tuple[Maneuvers, Maneuvers], scoreboard: Scoreboard) -> None:
        self.sides = sides
        self.scoreboard = scoreboard
        self.rules = scoreboard.rules
        self.conditions = Conditions.of(self.rules)
        self.levels = [side.level for side in sides]
        self.slips = (
            Slips.of(sides[0].maneuvers, self.rules, (-1, 1, 1)),
            Slips.of(sides[1].maneuvers, self.rules, (1, -1, 1)),
        )

    def _level(self, side: Side, phase: Phase) -> int:
        return self.conditions[phase.conditions[side]].level(self.sides[side].level)

    def _options(self, side: Side, phase: Phase) -> Ints:
        points = self._level(side, phase) + phase.banks[side]
        return np.array(self.sides[side].affordable(points), dtype=np.int32)

    def size(self) -> Size:
        return size_of(self.sides, self.slips, self.scoreboard)

    def contest(self, at: State) -> Contest:
        # With the look in other hands too, so that its worth can be told.
        first, looks = Phase.of(at), range(1 if self.rules.sizing_up == "off" else len(LOOKS))
        phases, turns, outcomes, events = self.phased(
            [first, *(first._replace(sees=n) for n in looks)]
        )
        board, shape = self.scoreboard, self.scoreboard.shape
        readings = board.readings(np.unravel_index(np.arange(math.prod(shape)), shape))
        return Contest(
            moves=(self.sides[0].maneuvers, self.sides[1].maneuvers),
            turns=turns,
            outcomes=outcomes,
            after=self.after(events),
            endings=board.endings,
            endless=Ending(self.rules.draw, "draw", "endless"),
            start=Position(int(np.ravel_multi_index(board.axes(at), shape)), 0),
            board_gauges={
                key: Gauge(dial.label, readings[key].astype(np.int32))
                for key, dial in board.dials.items()
            },
            phase_gauges={
                key: gauge for key, gauge in self.phase_gauges(phases).items() if key in at
            },
        )

    def phase_gauges(self, phases: Sequence[Phase]) -> dict[str, Gauge]:
        columns = np.array(phases, dtype=np.int32).T
        return {
            "sees": Gauge("who sees", columns[0], LOOKS),
            "bank": Gauge("your bank", columns[1]),
            "foe_bank": Gauge("foe's bank", columns[2]),
            "condition": Gauge("your condition", columns[3], self.conditions.words),
            "foe_condition": Gauge("foe's condition", columns[4], self.conditions.words),
        }

    def exchange(self, at: State) -> Contest:
        phase = Phase.of(at)

        def options(side: Side) -> Ints:
            known, affordable = self.sides[side], self._options(side, phase)
            points = self._level(side, phase) + phase.banks[side]
            chosen = [
                known.spent(move) == points or move in known.names or known.only_named
                for move in (known.maneuvers[index] for index in affordable)
            ]
            return affordable[chosen]

        rows, columns = options(Side.YOU), options(Side.FOE)
        clashes, grid = self.clashes(phase), np.ix_(rows, columns)
        events, (event,) = _events([clashes.strikes])
        cells = np.arange(len(rows) * len(columns), dtype=np.int32).reshape(len(rows), -1)
        return Contest.of_one_turn(
            (self.sides[0].maneuvers, self.sides[1].maneuvers),
            (Turn(rows, columns, cells, SEERS[phase.sees]),),
            _pool([(clashes.chance[grid], event[grid], np.zeros(1, dtype=np.int32))]),
            (events.dealt - events.taken).tolist(),
        )

    def clashes(self, phase: Phase) -> Clashes:
        fighters = [side.fighter for side in self.sides]
        conditions = [self.conditions[number] for number in phase.conditions]
        blows = resolution.pair(self.rules, fighters, self.slips, conditions)
        yours, his = (np.where(_LANDED[s], blows[s].chance, 1 - blows[s].chance) for s in Side)
        return Clashes(yours * his, resolution.strikes(blows, list(_LANDED), self.scoreboard.nets))

    @property
    def _phase_shape(self) -> tuple[int, ...]:
        banks = (side.bank_limit + 1 for side in self.sides)
        return len(LOOKS), *banks, len(self.conditions), len(self.conditions)

    def _source(self, phase: Phase) -> Phase:
        """The phase whose cells it uses. A next-turn bank is spent or lost either way."""
        if self.rules.bank == "any-time":
            return phase._replace(sees=0)
        return Phase(0, self.sides[0].bank_limit, self.sides[1].bank_limit, *phase.conditions)

    def _block(self, source: Phase) -> Block:
        # The dearest maneuvers come first, so what he can afford is a corner of the table.
        rows, columns = (slice(int(self._options(side, source)[0]), None) for side in Side)
        slips = (
            Slips(*(part[rows] for part in self.slips[0])),
            Slips(*(part[:, columns] for part in self.slips[1])),
        )
        landed = list(_LANDED) if len(self.conditions) > 1 else [0, 0]
        parts = resolution.following(self.rules, self.levels, source, slips, landed)
        return Block((rows, columns), np.asarray(np.ravel_multi_index(parts, self._phase_shape)))

    def _explore(self, starts: Sequence[Phase]) -> tuple[list[Phase], dict[Phase, Block]]:
        phases = list(dict.fromkeys(starts))
        found, blocks = set(phases), {}
        for phase in phases:
            if (source := self._source(phase)) in blocks:
                continue
            blocks[source] = block = self._block(source)
            codes = np.flatnonzero(np.bincount(block.following.ravel()))
            for parts in np.transpose(np.unravel_index(codes, self._phase_shape)).tolist():
                if (following := Phase(*parts)) not in found:
                    found.add(following)
                    phases.append(following)
        return phases, blocks

    def phased(
        self, starts: Sequence[Phase]
    ) -> tuple[list[Phase], tuple[Turn, ...], Outcomes, Strikes]:
        """The half that knows no boards: the starts and all that can follow, and the events."""
        phases, blocks = self._explore(starts)
        numbers = np.zeros(self._phase_shape, dtype=np.int32)
        numbers[tuple(np.transpose(phases))] = np.arange(len(phases))

        def handicaps(phase: Phase) -> object:
            """All that the rolls and the damage depend on."""
            return tuple(
                (c.daze, c.disarm) for c in map(self.conditions.__getitem__, phase.conditions)
            )

        kinds = {handicaps(source): source for source in blocks}
        clashes = {kind: self.clashes(source) for kind, source in kinds.items()}
        events, numbered = _events([each.strikes for each in clashes.values()])
        event_of = dict(zip(clashes, numbered, strict=True))
        pool, cells_of, pooled = [], {}, 0
        for source, (corner, following) in blocks.items():
            chance = clashes[handicaps(source)].chance[corner]
            pool.append((chance, event_of[handicaps(source)][corner], numbers.ravel()[following]))
            count = chance.size // 4
            cells = np.arange(pooled, pooled + count, dtype=np.int32)
            cells_of[source], pooled = cells.reshape(chance.shape[:2]), pooled + count
        turns = []
        for phase in phases:
            rows, columns = (self._options(side, phase) for side in Side)
            source = self._source(phase)
            top, left = (edge.start for edge in blocks[source].corner)
            cells = np.ascontiguousarray(cells_of[source][rows - top][:, columns - left])
            turns.append(Turn(rows, columns, cells, SEERS[phase.sees]))
        return phases, tuple(turns), _pool(pool), events

    def after(self, events: Strikes) -> Ints:
        shape, count = self.scoreboard.shape, len(events.dealt)
        boards = math.prod(shape)
        # Each axis keeps a dimension of its own, so most of the arithmetic is on small arrays.
        axes = [grid[..., None] for grid in np.indices(shape, dtype=np.int32, sparse=True)]
        after = np.empty((*shape, count), dtype=np.int32)
        step = max(1, _CHUNK // boards)
        for first in range(0, count, step):
            some = Strikes(*(part[first : first + step] for part in events))
            moved, ending = self.scoreboard.advance(axes, some)
            board = moved[0]
            for axis, span in zip(moved[1:], shape[1:], strict=True):
                board = board * span + axis
            ended = ending.astype(np.int32) + boards
            after[..., first : first + step] = np.where(ending == GOING, board, ended)
        return after.reshape(boards, count)


def _events(tables: Sequence[Strikes]) -> tuple[Strikes, list[Ints]]:
    """The distinct strikes in some tables of one shape, and each entry's number among them."""
    dealt, taken, dealt_to_ht, taken_to_ht = (
        np.stack(parts) for parts in zip(*tables, strict=True)
    )
    span = int(max(dealt_to_ht.max(), taken_to_ht.max())) + 1
    yours, your_place = _distinct(dealt * span + dealt_to_ht)
    his, his_place = _distinct(taken * span + taken_to_ht)
    codes, event = _distinct(your_place * len(his) + his_place)
    sides = np.array([yours[codes // len(his)], his[codes % len(his)]], dtype=np.int32)
    return Strikes(*sides // span, *sides % span), list(event)


def _distinct(codes: Numbers) -> tuple[Numbers, Ints]:
    """The codes that occur, and each entry's place among them. Counting beats sorting here."""
    occurs = np.bincount(codes.ravel()) > 0
    places: Ints = np.cumsum(occurs, dtype=np.int32) - 1
    return np.flatnonzero(occurs), places[codes]


def _pool(blocks: Sequence[tuple[Floats, Ints, Ints]]) -> Outcomes:
    """Lay blocks of cells end to end, leaving out what cannot happen."""
    chance = np.concatenate([block[0].reshape(-1, 4) for block in blocks])
    event = np.concatenate([block[1].reshape(-1, 4) for block in blocks])
    phase = np.concatenate([np.broadcast_to(b[2], b[0].shape).reshape(-1, 4) for b in blocks])
    possible = chance > 0
    starts = np.concatenate([[0], np.cumsum(possible.sum(axis=1))]).astype(np.int32)
    return Outcomes(starts, chance[possible], event[possible], phase[possible])
