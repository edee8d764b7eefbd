"""Where each phase's cells lead, in a form that serves many boards at once."""

import numpy as np

from payoffs.contest import Contest, Floats
from solver.engine.arrays import Indices, batches, per_contest, spans, sums


class Links:
    """One phase's distinct (event, next phase) pairs, and each cell's chances of them."""

    def __init__(self, contest: Contest, phase: int) -> None:
        outcomes, cells = contest.outcomes, contest.turns[phase].cells.ravel()
        counts = outcomes.starts[cells + 1] - outcomes.starts[cells]
        own = spans(outcomes.starts[cells], counts)
        pairs = outcomes.event[own].astype(np.int64) * contest.phases + outcomes.phase[own]
        distinct, link = np.unique(pairs, return_inverse=True)
        self.event: Indices = distinct // contest.phases
        self.phase: Indices = distinct % contest.phases
        self._link, self._chance = link.astype(np.int32), outcomes.chance[own]
        self._counts, self._starts = counts, np.cumsum(counts) - counts
        self._all = sums(link, self._chance, len(distinct))
        self.cost = len(own)  # numbers that one board needs in a working array

    def expect(self, worths: Floats) -> Floats:
        """From the worth of each link [board, link] to that of each cell [board, cell]."""
        parts = worths.take(self._link, axis=1)
        parts *= self._chance
        return np.add.reduceat(parts, self._starts, axis=1)

    def spread(self, played: Floats) -> Floats:
        """From the chance of each cell [board, cell] to that of each link [board, link]."""
        # Play is mostly a few cells, on top of an even chance of them all.
        even, links = played.min(axis=1, keepdims=True), len(self.event)
        board, cell = np.divmod(np.flatnonzero(played > even), played.shape[1])
        counts = self._counts[cell]
        own = spans(self._starts[cell], counts)
        places = np.repeat(board * links, counts) + self._link[own]
        amounts = np.repeat(played[board, cell] - even[board, 0], counts) * self._chance[own]
        chances: Floats = sums(places, amounts, len(played) * links).reshape(-1, links)
        chances += even * self._all
        return chances


def links(contest: Contest, phase: int) -> Links:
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


def plain_matrices(contest: Contest, values: Floats, phase: int, boards: Indices) -> Floats:
    """[board, row, column]: YOU's payoffs in a phase, if positions are worth `values`."""
    own, last = links(contest, phase), contest.boards - 1
    found = np.empty((len(boards), contest.turns[phase].cells.size))
    for part in batches(np.arange(len(boards)), own.cost):
        after = contest.after[boards[part]].take(own.event, axis=1)
        ahead = values.take(np.minimum(after, last) * contest.phases + own.phase)
        ended = after > last
        ahead[ended] = worths(contest)[after[ended] - contest.boards]
        found[part] = own.expect(ahead)
    return found.reshape(len(boards), *contest.turns[phase].cells.shape)
