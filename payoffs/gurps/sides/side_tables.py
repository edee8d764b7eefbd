"""Join the tables of every bout into one Contest, with a part for each."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, product

import numpy as np

from payoffs.contest.contest import (
    ENDLESS,
    Contest,
    Gauge,
    Move,
    Outcomes,
    Part,
    Position,
    Side,
    Size,
    Turn,
)
from payoffs.gurps.resolution import LOOKS, Phase
from payoffs.gurps.scoreboards import Numbers
from payoffs.gurps.sides.boards import Boards, label_of, shape_of
from payoffs.gurps.sides.brawl_tables import HOPELESS, BoutTables, BrawlTables, Stance
from payoffs.gurps.sides.gauntlet import DUEL_KEYS, Gauntlet
from payoffs.gurps.sides.members import Bout, key_of
from payoffs.gurps.sides.orders import orders_in
from payoffs.gurps.sides.progress import Ledger
from payoffs.system.lineup_odds import Progress
from payoffs.system.state import State


def size_of(gauntlet: Gauntlet, first: Bout) -> Size:
    known: dict[object, Size] = {}

    def size(bout: Bout) -> Size:
        if (key := _likeness(bout)) not in known:
            own = gauntlet.duel(bout) if bout.is_duel else BrawlTables(gauntlet.rules, bout)
            known[key] = own.size()._replace(boards=math.prod(shape_of(gauntlet, bout)))
        return known[key]

    largest, work = [], 0
    yours, his = (range(first.waves[side], len(gauntlet.waves[side])) for side in Side)
    for waves in product(yours, his):
        sides = (
            (first if waves[s] == first.waves[s] else gauntlet.whole(waves)).of(s) for s in Side
        )
        largest.append(size(Bout(waves, sum(sides, ()))))
        work += largest[-1].boards + 10 * largest[-1].outcomes
        if work > HOPELESS:
            return Size.of_parts(largest)
    sizes = [size(bout) for bout in gauntlet.bouts(first)]
    return Size.of_parts(sizes)


def _likeness(bout: Bout) -> object:
    """Bouts that are alike in this share their turn tables."""
    return tuple((m.side, m.number, replace(m.fighter, name="", damage=0)) for m in bout.members)


def stance_of(bout: Bout, state: State) -> Stance:
    conditions = tuple(state.get(member.key("condition"), 0) for member in bout.members)
    return Stance(conditions, *(state.get(key, 0) for key in DUEL_KEYS))


class SideTables:
    """The contest from one state on."""

    def __init__(self, gauntlet: Gauntlet, at: State) -> None:
        self.gauntlet, self._at, self._first = gauntlet, at, gauntlet.bout(at)
        self.boards = Boards(gauntlet, self._first)
        self.tables: dict[Bout, BoutTables] = {}
        self._phases: dict[tuple[Bout, Stance], int] = {}
        # For each bout: by a phase of an earlier one, the stance in which play arrives from it.
        self._entries: dict[Bout, dict[int, Stance]] = {bout: {} for bout in self.boards.bouts}
        known: dict[object, BoutTables] = {}
        for bout in self.boards.bouts:
            starts = self._starts(bout)
            if (key := (_likeness(bout), starts)) not in known:
                known[key] = self._phased(bout, starts)
            self.tables[bout] = known[key]
            for stance in known[key].phases:
                self._phases[bout, stance] = len(self._phases)
            self._lead_on(bout)

    def _starts(self, bout: Bout) -> tuple[Stance, ...]:
        first = stance_of(bout, self._at if bout == self._first else {})
        looks = bout.is_duel and self.gauntlet.rules.sizing_up != "off"
        others = [first._replace(sees=sees) for sees in range(len(LOOKS) * looks)]
        return tuple(dict.fromkeys([first, *others, *self._entries[bout].values()]))

    def _phased(self, bout: Bout, starts: Sequence[Stance]) -> BoutTables:
        if not bout.is_duel:
            return BrawlTables(self.gauntlet.rules, bout).phased(starts)
        duel = self.gauntlet.duel(bout)
        phases, turns, outcomes, events = duel.turn_tables.phased(
            [Phase(each.sees, each.bank, each.foe_bank, *each.conditions) for each in starts]
        )
        return BoutTables(
            [Stance(phase.conditions, phase.sees, *phase.banks) for phase in phases],
            (duel.moves[0].maneuvers, duel.moves[1].maneuvers),
            turns,
            outcomes,
            np.array([events.taken, events.dealt]),
            np.array([events.taken_to_ht, events.dealt_to_ht]),
        )

    def _lead_on(self, bout: Bout) -> None:
        """Conditions stay with those who stand, until the next wave. Looks and banks do not."""
        for later in {later for _, later in self.gauntlet.sequels(bout)} - {bout}:
            if isinstance(later, Bout):
                for stance in self.tables[bout].phases:
                    kept = zip(bout.members, stance.conditions, strict=True)
                    had = dict(kept) if later.waves == bout.waves else {}
                    arrival = Stance(tuple(had.get(member, 0) for member in later.members))
                    self._entries[later][self._phases[bout, stance]] = arrival

    @property
    def phases(self) -> int:
        return len(self._phases)

    def locate(self, bout: Bout, state: State) -> Position | None:
        phase = self._phases.get((bout, stance_of(bout, state)))
        return None if phase is None else Position(self.boards.number(bout, state), phase)

    def progress(self, boards: Numbers, events: Numbers, chances: Numbers) -> Progress:
        ledger = Ledger(self.gauntlet, self._first)
        for bout, own in self.tables.items():
            run = self.boards.runs[bout]
            here = np.flatnonzero((boards >= run.start) & (boards < run.stop))
            _, *wounds = np.unravel_index(boards[here] - run.start, self.boards.shapes[bout])
            suffered = zip(own.points[:, events[here]], own.to_ht[:, events[here]], strict=True)
            hurt = [
                member.body.hurt(*np.divmod(axis, member.body.shape[1]), *harm)
                for member, axis, harm in zip(bout.members, wounds, suffered, strict=True)
            ]
            free, forced, down = map(np.array, zip(*hurt, strict=True))
            ledger.add(bout, chances[here], np.ones_like(down), ~down, free + forced)
        return ledger.progress()

    def contest(self) -> Contest:
        boards, tables = self.boards, self.tables
        yours, his = (self._moves(side) for side in Side)
        places = [{move: place for place, move in enumerate(own)} for own in (yours, his)]
        width = max(own.points.shape[1] for own in tables.values())
        after = np.full((boards.count, width), boards.count, np.int32)
        turns: list[Turn] = []
        parts, cells = [], 0
        for bout, own in tables.items():
            boards.fill(after, bout, own.points, own.to_ht)
            entry = {old: self._phases[bout, new] for old, new in self._entries[bout].items()}
            phases = range(len(turns), len(turns) + len(own.turns))
            parts.append(Part(boards.runs[bout], phases, entry))
            rows, columns = (np.array([places[s][m] for m in own.moves[s]], np.int32) for s in Side)
            turns += [_renumbered(turn, rows, columns, cells) for turn in own.turns]
            cells += len(own.outcomes.starts) - 1
        return Contest(
            moves=(yours, his),
            turns=tuple(turns),
            outcomes=_joined([own.outcomes for own in tables.values()], parts),
            after=after,
            endings=self.gauntlet.endings,
            start=Position(boards.number(self._first, self._at), 0),
            board_gauges=boards.gauges(),
            phase_gauges=self._phase_gauges(),
            parts=tuple(parts),
            endless=ENDLESS._replace(worth=self.gauntlet.rules.draw),
        )

    def _moves(self, side: Side) -> tuple[Move, ...]:
        """Member by member: more points spent first, then more attack, then the first target."""
        spent = self._first.members[0].moves.spent

        def liking(move: Move) -> tuple[object, ...]:
            return tuple(
                (-spent(m), -m.attack, -m.defense, m.effect, t) for m, t in orders_in(move)
            )

        moves = dict.fromkeys(move for own in self.tables.values() for move in own.moves[side])
        return tuple(sorted(moves, key=liking))

    def _phase_gauges(self) -> dict[str, Gauge]:
        gauntlet, gauges = self.gauntlet, {}
        duels = [Phase(each.sees, each.bank, each.foe_bank) for _, each in self._phases]
        pair = Bout((0, 0), (gauntlet.waves[0][0][0], gauntlet.waves[1][0][0]))
        gauges = gauntlet.duel(pair).turn_tables.phase_gauges(duels)
        suffered = [
            {m.key("condition"): n for m, n in zip(bout.members, each.conditions, strict=True)}
            for bout, each in self._phases
        ]
        for side in Side:
            for number in gauntlet.numbers(side):
                key = key_of(side, number, "condition")
                gauges[key] = Gauge(
                    label_of(gauntlet, side, number, "condition"),
                    np.array([each.get(key, 0) for each in suffered], np.int32),
                    gauntlet.conditions.words,
                )
        return {key: gauge for key, gauge in gauges.items() if key in self._at}


def _renumbered(turn: Turn, rows: Iterable[int], columns: Iterable[int], first_cell: int) -> Turn:
    """A bout's turn in the numbering of the whole, with its moves still rising."""
    down, across = np.asarray(rows)[turn.rows], np.asarray(columns)[turn.columns]
    cells = turn.cells[np.ix_(down.argsort(), across.argsort())] + first_cell
    return replace(turn, rows=np.sort(down), columns=np.sort(across), cells=cells)


def _joined(pools: Sequence[Outcomes], parts: Sequence[Part]) -> Outcomes:
    firsts = accumulate((len(pool.chance) for pool in pools), initial=0)
    ends = [pool.starts[1:] + first for pool, first in zip(pools, firsts, strict=False)]
    phases = [pool.phase + int(part.phases[0]) for pool, part in zip(pools, parts, strict=True)]
    return Outcomes(
        np.concatenate([[0], *ends]).astype(np.int32),
        np.concatenate([pool.chance for pool in pools]),
        np.concatenate([pool.event for pool in pools]),
        np.concatenate(phases),
    )
