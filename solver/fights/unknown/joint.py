"""Join the candidates' contests into the one that YOU sees: see `kernels/unknown/tables`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Contest, Floats, Ints, Move, Position, Side
from payoffs.system.candidates import Sights
from solver.engine.arrays import batches
from solver.kernels.packed import Longs, Unsigned
from solver.kernels.unknown.tables import MIX, NOBODY, REPLY, WAYS, Joint

Readings = tuple[int, ...]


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


def join(seats: Sequence[Seat]) -> JointLayout:
    widest = sorted(seats, key=lambda seat: -len(seat.contest.moves[Side.FOE]))
    moves = list(dict.fromkeys(m for seat in widest for m in seat.contest.moves[Side.FOE]))
    readings = list(dict.fromkeys(r for seat in seats for r in _readings(seat.contest)))
    kinds = _kinds(seats, moves, readings)
    first = readings.index(_readings(seats[0].contest)[seats[0].start.phase])
    found, tables = _explore(kinds, readings, first)
    chances = [_by_way(seat, seat.contest.outcomes.chance, 0.0) for seat in seats]
    first_chance = np.cumsum([0, *map(len, chances)])

    # A smaller set comes first, since it never leads to a larger.
    order = sorted(range(len(found)), key=lambda n: (found[n][0].bit_count(), found[n][0]))
    renumbered = np.argsort(order).astype(np.uint16)
    phases, own_phases, cells, steps, columns = [], [], [], [], []
    slots: list[tuple[int, int, int]] = []
    able: list[int] = []
    slot_of = np.zeros((len(order), len(seats)), dtype=np.uint32)
    edges, cell_count, places = [], 0, 0
    for phase, n in enumerate(order):
        (some, reading), (numbers, parts) = found[n], tables[n]
        members = [kind for bit, kind in enumerate(kinds) if some >> bit & 1]
        turn = members[0].contest.turns[members[0].phases[readings[reading]]]
        first_slot, may = len(slots), np.zeros(len(numbers), dtype=np.int64)
        for place, kind in enumerate(members):
            for k in kind.members:
                slot_of[phase, k] = len(slots)
                slots.append((k, cell_count, first_chance[k]))
                own_phases.append(kind.phases[readings[reading]])
            if parts:
                legal, own, event, later = parts[place]
                may += legal * sum(1 << k for k in kind.members)
                cells.append(own.ravel())
                steps.append(np.stack([event, renumbered[later]], axis=-1).reshape(-1, WAYS, 2))
                cell_count += own.size
        fits = sum(1 << k for kind in members for k in kind.members)
        sees = NOBODY if turn.sees is None else int(turn.sees)
        shape = len(turn.rows), len(numbers), sees
        phases.append((fits, *shape, first_slot, len(slots), len(able), places))
        able += may.tolist()
        places += (REPLY * len(numbers) if turn.sees is Side.YOU else MIX) * bool(parts)
        columns.append([moves[number] for number in numbers])
        edges.append(steps[len(steps) - len(parts) :])

    packed = np.array(phases, dtype=np.int64)
    _, stage_of = np.unique(packed[:, 0], return_index=True)
    firsts = np.sort(stage_of)
    stages = np.column_stack([firsts, [*firsts[1:], len(order)]]).astype(np.int64)
    boards, after = _boards(seats)
    going = boards < np.array([seat.contest.boards for seat in seats])
    standing = going @ (1 << np.arange(len(seats), dtype=np.int64))
    start = int(renumbered[0])
    several = np.bitwise_count(standing[:, None] & packed[firsts, 0]) > 1
    joint = Joint(
        after,
        standing,
        packed,
        stages,
        _occurs(after, stages, edges, several, start),
        np.array(slots, dtype=np.int64),
        slot_of,
        np.array(able, dtype=np.int64),
        np.concatenate(cells),
        np.concatenate(steps),
        np.concatenate(chances),
    )
    return JointLayout(joint, start, boards, np.array(own_phases, dtype=np.int32), columns, places)


def _readings(contest: Contest) -> list[Readings]:
    gauges = [gauge.readings.tolist() for gauge in contest.phase_gauges.values()]
    return list(zip(*gauges, strict=True)) or [()]


def _by_way(seat: Seat, figures: Floats | Longs, blank: float) -> Floats:
    """[cell, way], from a figure for each outcome."""
    counts = np.diff(seat.contest.outcomes.starts)
    table = np.full((len(counts), WAYS), blank)
    table[np.repeat(np.arange(len(counts)), counts), seat.sights.way] = figures
    return table


def _kinds(seats: Sequence[Seat], moves: list[Move], readings: list[Readings]) -> list[_Kind]:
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


class _Part(NamedTuple):
    """One kind's table in one phase."""

    legal: Bools  # [column]
    cells: Unsigned  # [row, column]
    event: Ints  # [row, column, way]
    later: Ints  # the same: a phase


def _explore(
    kinds: list[_Kind], readings: list[Readings], first: int
) -> tuple[list[tuple[int, int]], list[tuple[list[int], list[_Part]]]]:
    """Each phase as a set of kinds and its readings, with its columns and its kinds' tables."""
    found = [(2 ** len(kinds) - 1, first)]
    numbers = {found[0]: 0}
    tables: list[tuple[list[int], list[_Part]]] = []
    for phase, (some, reading) in enumerate(found):  # grows as phases are found
        members = {bit: kind for bit, kind in enumerate(kinds) if some >> bit & 1}
        if sum(len(kind.members) for kind in members.values()) == 1:
            tables.append(([], []))
            continue
        turns = {b: k.contest.turns[k.phases[readings[reading]]] for b, k in members.items()}
        own = {bit: members[bit].moves[turn.columns] for bit, turn in turns.items()}
        columns = np.unique(np.concatenate(list(own.values())))
        cells, seen, legal = {}, {}, {}
        for bit, turn in turns.items():
            places = columns.searchsorted(own[bit])
            legal[bit] = np.bincount(places, minlength=len(columns)) > 0
            cells[bit] = np.zeros((len(turn.rows), len(columns)), dtype=np.uint32)
            cells[bit][:, places] = turn.cells
            seen[bit] = np.where(legal[bit][:, None], members[bit].seen[cells[bit]], -1)
        parts = []
        for bit in members:
            possible = seen[bit] >= 0
            event, following = np.divmod(seen[bit] * possible, len(readings))
            sets, which = [some], np.zeros_like(event)
            if len(members) > 1:
                alike = sum((seen[other] == seen[bit]).astype(np.int64) << other for other in seen)
                distinct, which = np.unique(alike, return_inverse=True)
                sets = distinct.tolist()
            codes = which.reshape(event.shape) * len(readings) + following
            leads = np.full(len(sets) * len(readings), phase, dtype=np.uint16)
            for code in np.flatnonzero(np.bincount(codes[possible])).tolist():
                key = sets[code // len(readings)], code % len(readings)
                if numbers.setdefault(key, len(found)) == len(found):
                    found.append(key)
                leads[code] = numbers[key]
            later = np.where(possible, leads[codes], np.uint16(phase))
            parts.append(_Part(legal[bit], cells[bit], event.astype(np.uint16), later))
        tables.append((columns.tolist(), parts))
    return found, tables


def _boards(seats: Sequence[Seat]) -> tuple[Ints, Unsigned]:
    """The candidates' boards that occur together, each before those that it leads to."""
    tables = []
    for seat in seats:  # one who has ended stays so
        boards = seat.contest.boards
        ended = np.arange(boards, boards + len(seat.contest.endings), dtype=np.int32)
        tables.append((seat.sights.after, ended, boards))
    events, rng = seats[0].sights.after.shape[1], np.random.default_rng(0)
    # A row of boards is known by the sum of a random 64-bit mark for each.
    marks = [rng.integers(2**63, size=ended[-1] + 1, dtype=np.uint64) for _, ended, _ in tables]

    def onward(rows: Ints, k: int) -> Ints:
        after, _, boards = tables[k]
        own = rows[:, k]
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
    after: Unsigned, stages: Longs, steps: list[list[np.ndarray]], several: Bools, start: int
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
