"""Where each phase's cells lead, in a form that numpy can use on many boards at once.

A link is a distinct pair of an event and a next phase. A phase has far fewer links than outcomes.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Contest, Floats
from solver.engine.arrays import Indices, batches, distinct, per_contest, spans, sums
from solver.engine.slots import slots
from solver.kernels.packed import Longs, Unsigned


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
