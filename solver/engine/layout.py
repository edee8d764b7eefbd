"""How a contest's positions and outcomes are numbered, so that numpy can take many at once.

Each position that occurs has a slot in one flat array: board after board, and then the endings.
A link is a distinct pair of an event and a next phase. A phase has far fewer links than outcomes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from payoffs.contest.contest import Contest, Floats, Part, Position
from solver.engine.arrays import Indices, batches, distinct, groups, per_contest, spans, sums
from solver.kernels.packed import Longs, Unsigned


class Slots:
    """A part's boards share a line of `columns`, which gives each phase's place on such a board.

    A position that does not occur gets some other's slot, so that a look at it does no harm.
    """

    def __init__(self, contest: Contest) -> None:
        self.shape = boards, phases = contest.boards, contest.phases
        self.whole = not contest.parts
        self._parts = contest.parts or (Part(range(boards), range(phases)),)
        self._worths = [ending.worth for ending in contest.endings]

        # By board or ending, its part. Two more parts have no phases: the boards that never occur,
        # and the endings.
        self.part = np.repeat(len(self._parts) + np.arange(2), [boards, len(self._worths)])
        for number, part in enumerate(self._parts):
            self.part[np.asarray(part.boards, np.int64)] = number

        # By part: its phases, how many they are, and where they start in `listed`.
        self.phases = [np.array(sorted({*part.phases}), np.int64) for part in self._parts]
        self.phases += [np.zeros(0, np.int64)] * 2
        self.sizes = np.array([len(own) for own in self.phases])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.listed = np.concatenate(self.phases)

        # By board or ending: where its line of `columns` would have phase 0, and its first slot.
        self.columns, lines = self._lines()
        self.line = np.array([*lines, 0, 0])[self.part]
        slots_taken = np.append(self.sizes[:-1], 1)[self.part]
        self.first = np.cumsum(np.append(0, slots_taken))
        self.count = int(self.first[boards])  # of positions
        self.length = int(self.first[-1] + self.sizes.max())

    def _lines(self) -> tuple[NDArray[np.uint32], list[int]]:
        """Every part's line of columns, between two blank ones, and each line's place for phase 0.

        A line spans only the phases that its part names.
        """
        blank = np.zeros(self.shape[1], dtype=np.uint32)
        lines, origins, length = [blank], [], len(blank)
        for part, own in zip(self._parts, self.phases, strict=False):
            named = [own[0], own[-1], *part.entry]
            low, high = int(min(named)), int(max(named))
            line = np.zeros(high - low + 1, dtype=np.uint32)
            line[own - low] = np.arange(len(own))
            for entry, phase in part.entry.items():
                line[entry - low] = own.searchsorted(phase)
            lines.append(line)
            origins.append(length - low)
            length += len(line)
        return np.concatenate([*lines, blank]), origins

    def of(self, boards: Indices | int, phases: Indices | int) -> Indices:
        """The slots that play takes up. `boards` may be endings, as in `Contest.after`."""
        found: Indices = self.first[boards] + self.columns[self.line[boards] + phases]
        return found

    def on(self, boards: Indices) -> Indices:
        """Every slot of some boards."""
        return spans(self.first[boards], self.sizes[self.part[boards]])

    def positions(self, slots: Indices) -> tuple[Indices, Indices]:
        """The board and the phase of each slot."""
        boards = self.first.searchsorted(slots, "right") - 1
        return boards, self.listed[self.starts[self.part[boards]] + slots - self.first[boards]]

    def by_part(self, boards: Indices) -> Iterator[tuple[int, Indices]]:
        """Some boards, split by their parts. Those that never occur are left out."""
        if not len(boards):
            return
        for group in groups(self.part[boards]):
            part = int(self.part[boards[group[0]]])
            if self.sizes[part]:
                yield part, boards[group]

    def by_phase(self, boards: Indices) -> list[tuple[int, Indices]]:
        """Each phase that occurs on some boards, with those that it occurs on."""
        if self.whole:
            return [(phase, boards) for phase in range(self.shape[1])]
        owners, phases = self.positions(self.on(boards))
        return [(int(phases[group[0]]), owners[group]) for group in groups(phases) if len(group)]

    def blank(self) -> Floats:
        """Values of 0, and the worths of the endings."""
        values = np.zeros(self.length)
        values[self.count : self.count + len(self._worths)] = self._worths
        return values

    def table(self, flat: NDArray[Any], missing: float, entries: bool = False) -> NDArray[Any]:
        """[board, phase]. With `entries`, a phase of another part reads as the one it leads to."""
        if self.whole:
            return flat[: self.count].reshape(self.shape)
        table = np.full(self.shape, missing, dtype=flat.dtype)
        for part, own in zip(self._parts, self.phases, strict=False):
            boards = np.asarray(part.boards, np.int64)[:, None]
            named = np.array([*own, *(part.entry if entries else ())])
            table[boards, named] = flat[self.of(boards, named)]
        return table


@per_contest
def slots(contest: Contest) -> Slots:
    """The layout of a contest's positions."""
    return Slots(contest)


@dataclass(frozen=True, eq=False)
class Valued:
    """YOU's score at each position of a contest."""

    contest: Contest
    flat: Floats = field(repr=False)  # by slot

    @cached_property
    def values(self) -> Floats:
        """[board, phase], with nan for what never occurs. `values_at` needs no such table."""
        return slots(self.contest).table(self.flat, np.nan, entries=True)

    @property
    def score(self) -> float:
        """YOU's score at the start."""
        return self.value(self.contest.start)

    def value(self, position: Position) -> float:
        """YOU's score at one position."""
        return float(self.values_at(*position))

    def values_at(self, boards: Indices | int, phases: Indices | int) -> Floats:
        """YOU's scores at many positions."""
        return self.flat[slots(self.contest).of(boards, phases)]


class Numbering(NamedTuple):
    """All of a contest's links."""

    link: Unsigned  # of each outcome in the pool
    event: Longs  # of each link
    phase: Longs


@per_contest
def numbering(contest: Contest) -> Numbering:
    """Number the links that occur."""
    pairs = contest.outcomes.event.astype(np.int64) * contest.phases + contest.outcomes.phase
    used = distinct(pairs)
    return Numbering(used.searchsorted(pairs).astype(np.uint32), *np.divmod(used, contest.phases))


class EveryCell(NamedTuple):
    """All of a contest's tables, laid end to end."""

    cells: Unsigned  # every phase's table, row by row
    phases: Indices  # whose each is


@per_contest
def every_cell(contest: Contest) -> EveryCell:
    """The cells of every phase, in order."""
    tables = [turn.cells.ravel() for turn in contest.turns]
    phases = np.repeat(np.arange(contest.phases), [len(table) for table in tables])
    return EveryCell(np.concatenate(tables).astype(np.uint32), phases)


class Links:
    """One phase's links, and each cell's chances of them."""

    def __init__(self, contest: Contest, phase: int) -> None:
        self._outcomes, self._every = contest.outcomes, numbering(contest)
        self._cells = contest.turns[phase].cells.ravel()
        own, _ = self._entries(self._cells)
        link = self._every.link[own]
        self.numbers: Indices = distinct(link).astype(np.int64)  # in the contest's numbering
        self.event: Longs = self._every.event[self.numbers]
        self.phase: Longs = self._every.phase[self.numbers]
        self._all = sums(self.places()[link], self._outcomes.chance[own], len(self.numbers))
        self.cost = len(own)  # numbers that one board needs in a working array

    def places(self) -> Unsigned:
        """By a link's number, its place in this phase. Other links have no place."""
        places = np.empty(len(self._every.event), dtype=np.uint32)
        places[self.numbers] = np.arange(len(self.numbers))
        return places

    def expect(self, worths: Floats) -> Floats:
        """From the worth of each link [board, link] to that of each cell [board, cell]."""
        link, chance, cell = self._table
        parts = worths.take(link, axis=1)
        parts *= chance
        # This adds in the kernels' order, as `reduceat` would not, and so gives the same digits.
        by_cell = np.array([np.bincount(cell, row) for row in parts], float)
        return by_cell.reshape(-1, len(self._cells))

    def spread(self, played: Floats) -> Floats:
        """From the chance of each cell [board, cell] to that of each link [board, link]."""
        # Play is mostly a few cells, on top of an even chance of them all.
        even, links = played.min(axis=1, keepdims=True), len(self.event)
        board, cell = np.divmod(np.flatnonzero(played > even), played.shape[1])
        own, counts = self._entries(self._cells[cell])
        places = np.repeat(board * links, counts) + self.places().take(self._every.link[own])
        amounts = np.repeat(played[board, cell] - even[board, 0], counts)
        amounts *= self._outcomes.chance[own]
        chances: Floats = sums(places, amounts, len(played) * links).reshape(-1, links)
        chances += even * self._all
        return chances

    def _entries(self, cells: Indices) -> tuple[Indices, Indices]:
        """The cells' outcomes, and how many each has."""
        starts = self._outcomes.starts
        counts = starts[cells + 1] - starts[cells]
        return spans(starts[cells], counts), counts

    @cached_property
    def _table(self) -> tuple[Indices, Floats, Indices]:
        """For each outcome of the phase: its link's place, its chance, and its cell's place."""
        own, counts = self._entries(self._cells)
        link = self.places().take(self._every.link[own])
        return link, self._outcomes.chance[own], np.repeat(np.arange(len(counts)), counts)


def links(contest: Contest, phase: int) -> Links:
    """A phase's links, which are worked out when first asked for."""
    built = _built(contest)
    if phase not in built:
        built[phase] = Links(contest, phase)
    return built[phase]


@per_contest
def _built(contest: Contest) -> dict[int, Links]:
    return {}


@per_contest
def worths(contest: Contest) -> Floats:
    """What each ending is worth to YOU."""
    return np.array([ending.worth for ending in contest.endings], dtype=float)


def reference_matrices(contest: Contest, values: Floats, phase: int, boards: Indices) -> Floats:
    """[board, row, column]: YOU's payoffs in a phase, if slots are worth `values`."""
    own, where = links(contest, phase), slots(contest)
    found = np.empty((len(boards), contest.turns[phase].cells.size))
    for part in batches(np.arange(len(boards)), own.cost):
        ahead = values[where.of(contest.after[boards[part]].take(own.event, axis=1), own.phase)]
        found[part] = own.expect(ahead)
    return found.reshape(len(boards), *contest.turns[phase].cells.shape)
