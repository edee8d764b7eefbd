"""Work out which positions of a contest can occur."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import TypeAlias

import numpy as np

from payoffs.contest.contest import Contest, Part

Phases: TypeAlias = frozenset[int]


def pruned(contest: Contest) -> Contest:
    """The same contest, with only the positions that some play can reach from its start.

    Boards on which the same phases occur become one part.
    """
    steps = cache(lambda phase: _steps(contest, phase))

    @cache  # many boards are reached alike
    def spread(arrived: Phases, staying: frozenset[int]) -> tuple[Phases, dict[int, Phases]]:
        """The phases that occur on a board, and by each event that leaves it, those that follow."""
        met, waiting, leaving = set(arrived), list(arrived), defaultdict[int, set[int]](set)
        while waiting:
            for event, later in steps(waiting.pop()):
                if event not in staying:
                    leaving[event].add(later)
                elif later not in met:
                    met.add(later)
                    waiting.append(later)
        return frozenset(met), {event: frozenset(phases) for event, phases in leaving.items()}

    old_parts = {int(board): n for n, part in enumerate(contest.parts) for board in part.boards}
    entries = [*(part.entry for part in contest.parts), {}]  # the last is for a board in none
    arrivals = defaultdict(set, {contest.start.board: {frozenset([contest.start.phase])}})
    alike: dict[tuple[int, Phases], list[int]] = {}
    for board in range(contest.start.board, contest.boards):
        if not (arrived := frozenset().union(*arrivals.pop(board, ()))):
            continue
        old_part, after = old_parts.get(board, -1), contest.after[board].tolist()
        if entry := entries[old_part]:
            arrived = frozenset(entry.get(phase, phase) for phase in arrived)
        staying = frozenset(event for event, later in enumerate(after) if later == board)
        met, leaving = spread(arrived, staying)
        alike.setdefault((old_part, met), []).append(board)
        for event, phases in leaving.items():
            arrivals[after[event]].add(phases)
    parts = tuple(
        Part(boards, sorted(met), {a: b for a, b in entries[old_part].items() if b in met})
        for (old_part, met), boards in alike.items()
    )
    return replace(contest, parts=parts)


def _steps(contest: Contest, phase: int) -> set[tuple[int, int]]:
    """Each event that can happen in a phase, with the phase that then follows."""
    outcomes, cells = contest.outcomes, contest.turns[phase].cells.ravel()
    first = int(cells[0])
    if cells.tolist() == list(range(first, first + len(cells))):  # as the builder lays them out
        own = slice(outcomes.starts[first], outcomes.starts[first + len(cells)])
        return set(zip(outcomes.event[own].tolist(), outcomes.phase[own].tolist(), strict=True))
    counts = outcomes.starts[cells + 1] - outcomes.starts[cells]
    entries = np.repeat(outcomes.starts[cells + 1] - counts.cumsum(), counts)
    entries += np.arange(len(entries))
    return set(zip(outcomes.event[entries].tolist(), outcomes.phase[entries].tolist(), strict=True))
