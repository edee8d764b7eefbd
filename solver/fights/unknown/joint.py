"""Join the candidates' contests into the one that YOU sees: see `kernels/unknown/tables`."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from payoffs.contest.contest import Bools, Contest, Floats, Ints, Move, Position, Side, Turn
from payoffs.system.lineup import Sights
from solver.engine.arrays import batches
from solver.kernels.packed import Longs, Unsigned
from solver.kernels.unknown.tables import FITS, MIX, NOBODY, REPLY, WAYS, Joint

Readings: TypeAlias = tuple[int, ...]
Numbers: TypeAlias = NDArray[np.uint16]


class Seat(NamedTuple):
    """One candidate's contest, and where it stands."""

    contest: Contest
    sights: Sights
    start: Position


class JointLayout(NamedTuple):
    """The tables, and the way back to each candidate's own. The start is on board 0."""

    joint: Joint
    start: int  # a phase
    boards: Ints  # [board, candidate]: his own board, or his ending as in Contest.after
    phases: Ints  # [slot]: his own phase
    columns: list[list[Move]]  # [phase]; none where one candidate is left
    places: int  # in a Play, for each board


class _Kind(NamedTuple):
    """Candidates whom no turn can tell apart, unless one ends: their tables differ in chances."""

    members: list[int]
    contest: Contest
    phases: dict[Readings, int]
    moves: Ints  # [own move]: its number among all the candidates' moves
    seen: Longs  # [cell, way]: event * readings + the next readings, or -1 if it cannot happen

    def turn(self, readings: Readings) -> Turn:
        """Their turn in the phase that reads so."""
        return self.contest.turns[self.phases[readings]]


class _Table(NamedTuple):
    """One kind's table in one phase."""

    legal: Bools  # [column]
    cells: Unsigned  # [row, column]
    event: Numbers  # [row, column, way]
    later: Numbers  # the same: a phase


class _Phase(NamedTuple):
    """A phase of the joint contest. Where one candidate is left, it has no columns or tables."""

    kinds: int  # the set that still fits, with a bit for each
    readings: Readings
    columns: list[int]  # the moves that any of them may play
    tables: list[_Table]  # one for each of the kinds


def join(seats: Sequence[Seat]) -> JointLayout:
    """The one contest that YOU sees, when the foe is any of these."""
    widest = sorted(seats, key=lambda seat: -len(seat.contest.moves[Side.FOE]))
    moves = list(dict.fromkeys(m for seat in widest for m in seat.contest.moves[Side.FOE]))
    readings = list(dict.fromkeys(r for seat in seats for r in _readings(seat.contest)))
    kinds = _kinds(seats, moves, readings)
    found = _explore(kinds, readings, _readings(seats[0].contest)[seats[0].start.phase])

    # A smaller set comes first, since it never leads to a larger.
    order = sorted(range(len(found)), key=lambda n: (found[n].kinds.bit_count(), found[n].kinds))
    renumbered = np.argsort(order).astype(np.uint16)
    chances = [_by_way(seat, seat.contest.outcomes.chance, 0.0) for seat in seats]
    tables = _Tables(kinds, np.cumsum([0, *map(len, chances)]).tolist(), renumbered)
    for n in order:
        tables.add(found[n])

    phases, start = np.array(tables.phases, dtype=np.int64), int(renumbered[0])
    firsts = np.sort(np.unique(phases[:, FITS], return_index=True)[1])
    stages = np.column_stack([firsts, [*firsts[1:], len(order)]]).astype(np.int64)
    boards, after = _boards(seats)
    going = boards < np.array([seat.contest.boards for seat in seats])
    standing = going @ (1 << np.arange(len(seats), dtype=np.int64))
    several = np.bitwise_count(standing[:, None] & phases[firsts, FITS]) > 1
    joint = Joint(
        after=after,
        standing=standing,
        phases=phases,
        stages=stages,
        occurs=_occurs(after, stages, tables.steps, several, start),
        slots=np.array(tables.slots, dtype=np.int64),
        slot_of=tables.slot_of,
        able=np.array(tables.able, dtype=np.int64),
        cells=np.concatenate(tables.cells),
        steps=np.concatenate([steps for own in tables.steps for steps in own]),
        chances=np.concatenate(chances),
    )
    own_phases = np.array(tables.own_phases, dtype=np.int32)
    columns = [[moves[number] for number in found[n].columns] for n in order]
    return JointLayout(joint, start, boards, own_phases, columns, tables.places)


class _Tables:
    """The arrays of a Joint that go by phase, as lists that grow a phase at a time."""

    def __init__(self, kinds: list[_Kind], first_chances: list[int], renumbered: Numbers) -> None:
        self._kinds, self._first_chances, self._renumbered = kinds, first_chances, renumbered
        self._cell_count = self.places = 0
        self.phases: list[tuple[int, ...]] = []
        self.slots: list[tuple[int, int, int]] = []
        self.slot_of = np.zeros((len(renumbered), len(first_chances) - 1), dtype=np.uint32)
        self.own_phases: list[int] = []  # [slot]
        self.able: list[int] = []
        self.cells: list[Unsigned] = []
        self.steps: list[list[Numbers]] = []  # [phase][kind]

    def add(self, phase: _Phase) -> None:
        """Append the next phase."""
        kinds = [kind for bit, kind in enumerate(self._kinds) if phase.kinds >> bit & 1]
        first_slot, fits, steps = len(self.slots), 0, []
        able = np.zeros(len(phase.columns), dtype=np.int64)
        for place, kind in enumerate(kinds):
            members = sum(1 << k for k in kind.members)
            fits |= members
            for k in kind.members:
                self.slot_of[len(self.phases), k] = len(self.slots)
                self.slots.append((k, self._cell_count, self._first_chances[k]))
                self.own_phases.append(kind.phases[phase.readings])
            if phase.tables:
                legal, cells, event, later = phase.tables[place]
                able[legal] |= members
                self.cells.append(cells.ravel())
                steps.append(np.stack([event, self._renumbered[later]], -1).reshape(-1, WAYS, 2))
                self._cell_count += cells.size

        turn = kinds[0].turn(phase.readings)
        shape = len(turn.rows), len(phase.columns), NOBODY if turn.sees is None else int(turn.sees)
        self.phases.append((fits, *shape, first_slot, len(self.slots), len(self.able), self.places))
        self.able += able.tolist()
        self.steps.append(steps)
        if phase.tables:
            self.places += REPLY * len(phase.columns) if turn.sees is Side.YOU else MIX


def _readings(contest: Contest) -> list[Readings]:
    """What YOU can read off each phase, by which it is matched with another candidate's."""
    gauges = [gauge.readings.tolist() for gauge in contest.phase_gauges.values()]
    return list(zip(*gauges, strict=True)) or [()]


def _by_way(seat: Seat, figures: Floats | Longs, blank: float) -> Floats:
    """[cell, way], from a figure for each outcome."""
    counts = np.diff(seat.contest.outcomes.starts)
    table = np.full((len(counts), WAYS), blank)
    table[np.repeat(np.arange(len(counts)), counts), seat.sights.way] = figures
    return table


def _kinds(seats: Sequence[Seat], moves: list[Move], readings: list[Readings]) -> list[_Kind]:
    """Group the candidates whose turns look alike."""
    numbers = {each: n for listed in (moves, readings) for n, each in enumerate(listed)}
    kinds: dict[object, _Kind] = {}
    for k, seat in enumerate(seats):
        contest, own = seat.contest, _readings(seat.contest)
        later = np.array([numbers[each] for each in own])[contest.outcomes.phase]
        seen = _by_way(seat, seat.sights.event * len(readings) + later, -1).astype(np.int64)
        his = np.array([numbers[move] for move in contest.moves[Side.FOE]], dtype=np.int32)
        turns = tuple(turn.columns.tobytes() for turn in contest.turns)
        phases = {each: n for n, each in enumerate(own)}
        key = tuple(own), his.tobytes(), turns, seen.tobytes()
        kinds.setdefault(key, _Kind([], contest, phases, his, seen)).members.append(k)
    return list(kinds.values())


def _explore(kinds: list[_Kind], readings: list[Readings], start: Readings) -> list[_Phase]:
    """Every phase that can follow the start, which comes first and has every kind."""
    keys = [(2 ** len(kinds) - 1, start)]
    numbers = {keys[0]: 0}

    def number_of(some: int, reading: int) -> int:
        key = some, readings[reading]
        if key not in numbers:
            numbers[key] = len(keys)
            keys.append(key)
        return numbers[key]

    found = []
    for phase, (some, here) in enumerate(keys):  # it grows as phases are found
        present = {bit: kind for bit, kind in enumerate(kinds) if some >> bit & 1}
        if sum(len(kind.members) for kind in present.values()) == 1:
            found.append(_Phase(some, here, [], []))
            continue
        own_moves = {bit: kind.moves[kind.turn(here).columns] for bit, kind in present.items()}
        columns = np.unique(np.concatenate(list(own_moves.values())))
        cells, seen, legal = {}, {}, {}
        for bit, kind in present.items():
            places, turn = columns.searchsorted(own_moves[bit]), kind.turn(here)
            legal[bit] = np.bincount(places, minlength=len(columns)) > 0
            cells[bit] = np.zeros((len(turn.rows), len(columns)), dtype=np.uint32)
            cells[bit][:, places] = turn.cells
            seen[bit] = np.where(legal[bit][:, None], kind.seen[cells[bit]], -1)
        tables = []
        for bit in present:
            possible = seen[bit] >= 0
            event, following = np.divmod(seen[bit].clip(0), len(readings))
            sets, which = _who_else(bit, seen)
            codes = which * len(readings) + following
            leads = np.full(len(sets) * len(readings), phase, dtype=np.uint16)
            for code in np.flatnonzero(np.bincount(codes[possible])).tolist():
                leads[code] = number_of(sets[code // len(readings)], code % len(readings))
            later = np.where(possible, leads[codes], np.uint16(phase))
            tables.append(_Table(legal[bit], cells[bit], event.astype(np.uint16), later))
        found.append(_Phase(some, here, columns.tolist(), tables))
    return found


def _who_else(bit: int, seen: dict[int, Longs]) -> tuple[list[int], Longs]:
    """The sets of kinds who would show just what one kind does, and by outcome which set it is."""
    if len(seen) == 1:
        return [1 << bit], np.zeros_like(seen[bit])
    alike = sum((seen[other] == seen[bit]).astype(np.int64) << other for other in seen)
    sets, which = np.unique(alike, return_inverse=True)
    return sets.tolist(), which.reshape(seen[bit].shape)


def _boards(seats: Sequence[Seat]) -> tuple[Ints, Unsigned]:
    """The candidates' boards that occur together, each before those that it leads to.

    Gives them as [board, candidate], and `Joint.after`.
    """
    events, rng = seats[0].sights.after.shape[1], np.random.default_rng(0)
    # A row of boards is known by the sum of a random 64-bit mark for each.
    counts = [seat.contest.boards + len(seat.contest.endings) for seat in seats]
    marks = [rng.integers(2**63, size=count, dtype=np.uint64) for count in counts]

    def onward(rows: Ints, k: int) -> Ints:
        """[row, event]: where one candidate goes. One who has ended stays so."""
        after, boards, own = seats[k].sights.after, seats[k].contest.boards, rows[:, k]
        return np.where((own < boards)[:, None], after[own.clip(max=boards - 1)], own[:, None])

    fresh = np.array([[seat.start.board for seat in seats]], dtype=np.int32)
    keys = np.sum([mark[fresh[:, k]] for k, mark in enumerate(marks)], axis=0)
    found, leads = [], []
    while len(fresh):
        found.append(fresh)
        more = []
        for part in batches(np.arange(len(fresh)), events * len(seats)):
            ahead = [onward(fresh[part], k) for k in range(len(seats))]
            lead = np.sum([mark[own] for mark, own in zip(marks, ahead, strict=True)], axis=0)
            new, where = np.unique(lead, return_index=True)
            unmet = ~np.isin(new, keys)
            keys = np.concatenate([keys, new[unmet]])
            more.append(np.column_stack([own.ravel()[where[unmet]] for own in ahead]))
            leads.append(lead)
        fresh = np.concatenate(more)
    boards_found = np.concatenate(found)
    order = np.argsort(boards_found.sum(axis=1), kind="stable")
    by_key = np.argsort(keys[order])
    after = by_key[keys[order].searchsorted(np.concatenate(leads)[order], sorter=by_key)]
    return boards_found[order], after.astype(np.uint32)


def _occurs(
    after: Unsigned, stages: Longs, steps: list[list[Numbers]], several: Bools, start: int
) -> Bools:
    """[board, stage]: whether some play may lead there, with several candidates present."""
    stage_of, events = np.repeat(np.arange(len(stages)), np.diff(stages).ravel()), after.shape[1]
    leads = np.zeros((len(stages), len(stages) * events), dtype=bool)
    for phase, tables in enumerate(steps):
        for table in tables:
            leads[stage_of[phase], stage_of[table[..., 1]] * events + table[..., 0]] = True
    source, target, event = np.nonzero(leads.reshape(len(stages), len(stages), events))
    met = np.zeros(several.shape, dtype=bool)
    met[0, stage_of[start]] = True
    for board in np.flatnonzero(several.any(axis=1)).tolist():
        followed = ~several[board]
        while (fresh := met[board] & ~followed).any():
            followed, taken = followed | fresh, fresh[source]
            met[after[board, event[taken]], target[taken]] = True
    return met & several
