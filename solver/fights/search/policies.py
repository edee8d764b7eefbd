"""Policies: what both sides play at a batch of positions."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.system.brawl import SEES, Array, BrawlRules
from solver.cores import cores, in_threads
from solver.kernels.brawl.stage import NOBODY, Effort, Mixes, solve_positions, stage_room
from solver.kernels.brawl.value import Values

Policy: TypeAlias = Callable[[Array], tuple[Mixes, int]]
"""Gives the mixes at some positions, and the work that it took to find them."""

_FEW_POSITIONS = 6  # fewer are not worth a thread


def share_out(count: int, job: Callable[[Array], int], least: int) -> int:
    """Give a job the numbers up to `count`, in parts on all cores, and add up its work."""
    parts = 1 if cores() == 1 else max(1, min(3 * cores(), count // least))
    return sum(in_threads(job, [np.arange(part, count, parts) for part in range(parts)]))


def empty_mixes(positions: Array, moves: int) -> Mixes:
    """Room for so many team moves a side at each position."""
    count, width = len(positions), positions.shape[1] - 1
    return Mixes(
        plans=np.zeros((count, moves, width), np.int32),
        weights=np.zeros((count, 2, moves)),
        counts=np.zeros((count, 2), np.int64),
        scores=np.zeros(count),
    )


def places_of(rules: BrawlRules, side: int) -> slice:
    """A side's part of a plan."""
    return slice(rules.split, None) if side else slice(rules.split)


class Searcher(NamedTuple):
    """Finds mixes by some values."""

    rules: BrawlRules
    values: Values
    effort: Effort
    seed: int

    def solve(self, positions: Array) -> tuple[Mixes, int]:
        """The policy in which both sides search."""
        mixes = empty_mixes(positions, self.effort.moves)
        return mixes, self._fill(positions, np.arange(len(positions)), NOBODY, mixes)

    def reply(self, positions: Array, side: int, mixes: Mixes, which: Array) -> int:
        """Replace a side's mixes by its best replies, at some positions. Returns the work."""
        own, likeliest = places_of(self.rules, side), mixes.weights[which, side].argmax(axis=1)
        mixes.plans[which, 0, own] = mixes.plans[which, likeliest, own]
        mixes.counts[which, side] = np.minimum(1, mixes.counts[which, side])
        mixes.weights[which, side] = 0
        mixes.weights[which, side, 0] = 1
        return self._fill(positions, which, 1 - side, mixes)

    def _fill(self, positions: Array, which: Array, given: int, mixes: Mixes) -> int:
        rules, values, seed = self.rules, self.values, np.uint64(self.seed)
        effort = self.effort._replace(moves=mixes.plans.shape[1])

        def job(part: Array) -> int:
            room = stage_room(rules, effort)
            solve_positions(rules, values, positions, which[part], given, effort, seed, mixes, room)
            return int(room.cells.work[0])

        return share_out(len(which), job, _FEW_POSITIONS)


def exploiting(fixed: Searcher, harder: Searcher, side: int) -> Policy:
    """One side knows the mixes that the other finds, and searches for its best reply to them."""

    def policy(positions: Array) -> tuple[Mixes, int]:
        mixes, work = fixed.solve(positions)
        mixes.scores[:] = np.nan  # they go by other values
        # Where the other side has the look, its move depends on ours, so ours is left as it is.
        free = np.flatnonzero(positions[:, -1, SEES] != 2 - side)
        return mixes, work + harder.reply(positions, side, mixes, free)

    return policy
