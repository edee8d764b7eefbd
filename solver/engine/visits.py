"""Linear equations among the positions of a board, for the steps that leave it as it is."""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Contest, Floats
from solver.engine.arrays import Indices, batches, sums
from solver.engine.order import order

_MOST_DENSE = 150  # positions on a board


class Stays(NamedTuple):
    """Steps between positions of the same board. Positions are numbered from 0."""

    source: Indices
    target: Indices
    chance: Floats


def visits_from(contest: Contest, arrivals: Floats, stays: Stays, boards: Indices) -> Floats:
    """Expected visits to each position, given its board and the chance of arriving from another."""
    if order(contest).loops or order(contest).depth > _MOST_DENSE:
        return _solve(arrivals, stays, boards).clip(0)
    visits = np.zeros(len(arrivals))
    while arrivals.any():  # no phase comes round again on the same board
        visits += arrivals
        arrivals = sums(stays.target, arrivals[stays.source] * stays.chance, len(visits))
    return visits


def totals_from(amounts: Floats, stays: Stays, boards: Indices) -> Floats:
    """For each position, its own amount and those expected on the same board after it."""
    return _solve(amounts, Stays(stays.target, stays.source, stays.chance), boards)


def _solve(amounts: Floats, steps: Stays, boards: Indices) -> Floats:
    """Solve x = amounts + (what the steps carry from x), as a small system for each board."""
    ranked = np.argsort(boards, kind="stable")
    first = boards[ranked].searchsorted(boards)  # a board's first place, in sorted order
    slot = np.argsort(ranked) - first
    size = int(slot.max()) + 1
    if size > _MOST_DENSE:
        return _solve_sparse(amounts, steps)
    system = np.cumsum(np.bincount(first) > 0)[first] - 1
    solved = np.zeros((int(system.max()) + 1, size, 1))
    solved[system, slot, 0] = amounts
    entry = (system[steps.source] * size + slot[steps.target]) * size + slot[steps.source]
    for part in batches(np.arange(len(solved)), size * size):
        low, span = int(part[0]) * size * size, len(part) * size * size
        own = (entry >= low) & (entry < low + span)
        stays = sums(entry[own] - low, steps.chance[own], span).reshape(-1, size, size)
        solved[part] = np.linalg.solve(np.eye(size) - stays, solved[part])
    found: Floats = solved[system, slot, 0]
    return found


def _solve_sparse(amounts: Floats, steps: Stays) -> Floats:
    """`_solve`, as one sparse system, for boards with very many positions."""
    from scipy.sparse import csc_matrix, identity
    from scipy.sparse.linalg import spsolve

    stays = csc_matrix((steps.chance, (steps.target, steps.source)), shape=(len(amounts),) * 2)
    found: Floats = spsolve(identity(len(amounts), format="csc") - stays, amounts)
    return found
