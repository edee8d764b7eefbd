"""Work out which positions of a contest can occur."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import TypeAlias

import numpy as np

from payoffs.contest.contest import Contest, Part

Phases: TypeAlias = frozenset[int]


def pruned(contest: Contest) -> Contest:
    """The same contest, with only the positions that some play can reach from its start."""
    starts, events, onward = (
        contest.outcomes.starts,
        contest.outcomes.event,
        contest.outcomes.phase,
    )
    owners = {int(board): n for n, part in enumerate(contest.parts) for board in part.boards}
    entries: list[Mapping[int, int]] = [*(part.entry for part in contest.parts), {}]

    @cache
    def links(phase: int) -> dict[int, list[int]]:
        """By event, the phases that can follow."""
        cells = contest.turns[phase].cells.ravel()
        counts = starts[cells + 1] - starts[cells]
        own = np.repeat(starts[cells] - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        found = defaultdict(list)
        for event, later in set(zip(events[own].tolist(), onward[own].tolist(), strict=True)):
            found[event].append(later)
        return found

    @cache  # many boards are reached alike
    def spread(arrived: Phases, stays: frozenset[int]) -> tuple[Phases, dict[int, Phases]]:
        met, waiting, leads = set(arrived), list(arrived), defaultdict[int, set[int]](set)
        while waiting:
            for event, phases in links(waiting.pop()).items():
                if event in stays:
                    waiting += set(phases) - met
                    met.update(phases)
                else:
                    leads[event].update(phases)
        return frozenset(met), {event: frozenset(phases) for event, phases in leads.items()}

    arrivals = defaultdict(set, {contest.start.board: {frozenset([contest.start.phase])}})
    alike: dict[tuple[int, Phases], list[int]] = {}
    for board in range(contest.start.board, contest.boards):
        if named := frozenset().union(*arrivals.pop(board, ())):
            owner, after = owners.get(board, -1), contest.after[board].tolist()
            if entry := entries[owner]:
                named = frozenset(entry.get(phase, phase) for phase in named)
            met, leads = spread(named, frozenset(e for e, to in enumerate(after) if to == board))
            alike.setdefault((owner, met), []).append(board)
            for event, phases in leads.items():
                arrivals[after[event]].add(phases)
    parts = tuple(
        Part(boards, sorted(met), {a: b for a, b in entries[owner].items() if b in met})
        for (owner, met), boards in alike.items()
    )
    return replace(contest, parts=parts)
