"""Where each position that occurs stands in a flat array: board after board, then the endings."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from payoffs.contest.contest import Contest, Floats, Part, Position
from solver.engine.arrays import Indices, groups, per_contest, spans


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
        self.phases = [np.unique(np.asarray(part.phases, np.int64)) for part in self._parts]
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
            entries = np.array([*part.entry], dtype=np.int64)
            low, high = entries.min(initial=own[0]), entries.max(initial=own[-1])
            line = np.zeros(high - low + 1, dtype=np.uint32)
            line[own - low] = np.arange(len(own))
            line[entries - low] = own.searchsorted([*part.entry.values()])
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

    def flat(self, values: Floats) -> Floats:
        """Values by slot, whether they come so or as [board, phase]."""
        if values.shape == (self.length,):
            return values
        if values.shape != self.shape:
            raise ValueError("these values are for another contest.")
        flat = self.blank()
        if self.whole:
            flat[: self.count] = values.ravel()
        else:
            flat[: self.count] = values[self.positions(np.arange(self.count))]
        return flat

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
    stored: Floats = field(repr=False)  # by slot, or as [board, phase]

    @cached_property
    def flat(self) -> Floats:
        """The values by slot."""
        return slots(self.contest).flat(self.stored)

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
