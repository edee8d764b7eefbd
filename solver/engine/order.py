"""The order in which positions can be solved, and how long play can linger on one board."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Contest, Floats
from payoffs.text.errors import OptionName, SizeupError
from solver.engine.arrays import Indices, batches, distinct, groups, per_contest, spans, sums
from solver.engine.layout import every_cell, slots, worths
from solver.kernels.compiler import prepare
from solver.kernels.levels import find_levels
from solver.kernels.tolerances import CERTAIN
from solver.matrix.tie_rule import TIE

_ERROR = 1e-11  # allowed on one board, for each unit of worth
_ROUNDING = 2e-15
_LEVEL_SECONDS = 3e-7  # for each event of each board, as Python
_TIES_ADDED = 4e-7  # the most that one side may give away over a whole contest
_STALL_STEPS = 20  # a guess, where no bound exists: such play is proved by best responses
_MOST_DENSE = 150  # positions on a board


class Stage(NamedTuple):
    """Phases that must be solved together, since each can lead to the others on one board."""

    phases: Indices
    loops: bool  # False for a lone phase that never repeats


class Discounted(Contest):
    """A stand-in for a contest that could go on for ever: see `endless`. Rough values will do."""


class Order(NamedTuple):
    """How the phases of a board depend on each other. Each array is by phase."""

    stage: Indices  # it depends only on its own stage and those before
    hub: Bools  # every cycle passes one
    rank: Indices  # by stage; then each phase after those that it leads to, and the hubs last
    depth: int  # the most stages that play can pass on one board
    loops: int  # and the most that loop


@per_contest
def order(contest: Contest) -> Order:
    """Split the phases into stages, each of which depends only on itself and those before."""
    leads, hubs = _leads(contest), set[int]()
    stage, ranked = [0] * contest.phases, list[int]()
    depths, loops = list[int](), list[int]()  # by stage: the most that play can pass from there
    for number, phases in enumerate(_components(leads, hubs)):
        for phase in phases:
            stage[phase] = number
        ranked += sorted(phases, key=hubs.__contains__)
        below = {stage[later] for phase in phases for later in leads[phase]} - {number}
        is_loop = ranked[-1] in hubs
        depths.append(1 + max((depths[n] for n in below), default=0))
        loops.append(int(is_loop) + max((loops[n] for n in below), default=0))
    hub = np.zeros(contest.phases, dtype=bool)
    hub[list(hubs)] = True
    return Order(np.array(stage), hub, np.argsort(ranked), max(depths), max(loops))


def _leads(contest: Contest) -> list[list[int]]:
    """For each phase, those that it can lead to without leaving the board."""
    outcomes, (cells, owners) = contest.outcomes, every_cell(contest)
    staying = np.flatnonzero(_ways_to_stay(contest).any(axis=0).take(outcomes.event))
    starts = staying.searchsorted(outcomes.starts)
    counts = np.diff(starts).take(cells)
    targets = outcomes.phase.take(staying).take(spans(starts.take(cells), counts))
    steps = distinct(np.repeat(owners * contest.phases, counts) + targets)
    bounds = steps.searchsorted(np.arange(contest.phases + 1) * contest.phases).tolist()
    onward = (steps % contest.phases).tolist()
    return [onward[bounds[phase] : bounds[phase + 1]] for phase in range(contest.phases)]


def _components(leads: list[list[int]], hubs: set[int]) -> Iterator[list[int]]:
    """Tarjan's strongly connected components, each in the order that the search left its members.

    Whatever a step leads back to while the search is still in it is added to `hubs`.
    """
    # By phase: the earliest visit that it can reach; 0 until it is met, inf once it is given out.
    low = [0.0] * len(leads)
    met, left = 0, list[int]()
    for root in range(len(leads)):
        # The phases that the search is in, each with its untried leads, the number of its visit,
        # and how many had been left by then. Recursion would overflow on a long chain.
        path: dict[int, tuple[Iterator[int], int, int]] = {}
        entering = None if low[root] else root
        while entering is not None or path:
            if entering is not None:
                low[entering] = met = met + 1
                path[entering] = iter(leads[entering]), met, len(left)
            phase, (untried, visit, mark) = path.popitem()
            entering = next((later for later in untried if not low[later]), None)
            if entering is not None:
                path[phase] = untried, visit, mark
                continue
            hubs.update(later for later in leads[phase] if later == phase or later in path)
            low[phase] = min([visit, *(low[later] for later in leads[phase])])
            left.append(phase)
            if low[phase] == visit:
                yield left[mark:]
                while len(left) > mark:
                    low[left.pop()] = math.inf


def stages(contest: Contest, phases: Indices | None = None) -> tuple[Stage, ...]:
    """A board's phases, by default all, in stages that each depend only on the stages before."""
    stage, hub, rank, *_ = order(contest)
    ranked = np.argsort(rank) if phases is None else phases[np.argsort(rank[phases])]
    return tuple(Stage(ranked[own], bool(hub[ranked[own[-1]]])) for own in groups(stage[ranked]))


@per_contest
def levels(contest: Contest) -> Indices:
    """For each board, the most boards that can follow it. Boards of a level are independent."""
    level = np.full(contest.boards + len(contest.endings), -1, dtype=np.int64)
    prepare(_LEVEL_SECONDS * contest.after.size)
    find_levels(np.require(contest.after, np.int32, ["C", "W"]), level)
    return level[: contest.boards]


@per_contest
def steps_on_board(contest: Contest) -> float:
    """A bound on the expected steps spent on one board, under any play.

    It turns the size of an iteration's step into a bound on its error. Where both sides together
    could keep a board for ever, it is infinite.
    """
    *_, depth, loops = order(contest)
    if not loops:
        return depth
    longest = max(_linger(contest, stays)[0] for stays in _ways_to_stay(contest))
    return depth + loops * (longest - 1)


def can_stall(contest: Contest) -> bool:
    """Whether both sides together could keep some board for ever."""
    return steps_on_board(contest) == math.inf


@per_contest
def stalling_cells(contest: Contest) -> Bools:
    """By cell of the pool: whether it can be a step of play that keeps some board for ever."""
    found = np.zeros(len(contest.outcomes.starts) - 1, dtype=bool)
    for stays in _ways_to_stay(contest):
        longest, by_cell = _linger(contest, stays)
        found |= (by_cell >= CERTAIN) & (longest == math.inf)
    return found


def inherit(narrow: Contest, wide: Contest) -> Contest:
    """Give a contest with fewer moves the order and bounds of the whole, which hold for it too."""
    shared: tuple[Any, ...] = order, levels, steps_on_board, slots
    for each in shared:
        each.kept[narrow] = each(wide)
    return narrow


@per_contest
def tie(contest: Contest) -> float:
    """How close two moves must be to count as equal. Closer, where a contest can run long."""
    steps = _STALL_STEPS if can_stall(contest) else steps_on_board(contest)
    return float(min(TIE, _TIES_ADDED / ((int(levels(contest).max()) + 1) * steps)))


def scale(contest: Contest) -> float:
    """The unit in which errors are measured."""
    return max(1.0, float(np.abs(worths(contest)).max()))


def residual_allowed(contest: Contest) -> float:
    """The most that a sweep may change a board's values, if their error is within bounds."""
    return scale(contest) * max(_ERROR / steps_on_board(contest), _ROUNDING)


def too_near_a_stall() -> SizeupError:
    """The error for a contest whose values do not settle."""
    limit = OptionName("rules", {"turns": 30})
    return SizeupError("this contest is too near a stall to solve. Try ", limit, ".")


def _linger(contest: Contest, stays: Bools) -> tuple[float, Floats]:
    """A bound on the expected steps in a row in stages that loop, if these events keep the board.

    It comes with each cell's best chance of lasting as long as was tried.
    """
    outcomes, (cells, owners) = contest.outcomes, every_cell(contest)
    stage, hub, *_ = order(contest)
    staying = np.flatnonzero(stays[outcomes.event])
    cell = outcomes.starts.searchsorted(staying, "right") - 1
    chance, target = outcomes.chance[staying], outcomes.phase[staying]
    firsts = owners.searchsorted(np.arange(contest.phases))
    looping = np.isin(stage, stage[hub])
    lingers, steps = looping * 1.0, 0  # the best chance of being there still after `steps`
    while True:
        by_cell = sums(cell, chance * lingers[target], len(outcomes.starts) - 1)
        certain, steps = (lingers >= CERTAIN).sum(), steps + 1
        lingers = np.maximum.reduceat(by_cell.take(cells), firsts) * looping
        if lingers.max() < CERTAIN:
            return steps / (1 - float(lingers.max())), by_cell
        if (lingers >= CERTAIN).sum() >= certain:
            return math.inf, by_cell


@per_contest
def _ways_to_stay(contest: Contest) -> Bools:
    """[kind of board, event]: whether the event leaves such a board as it is."""
    stays = contest.after == np.arange(contest.boards, dtype=np.int32)[:, None]
    stays = stays[np.append(True, (stays[1:] != stays[:-1]).any(axis=1))]
    packed = np.ascontiguousarray(np.packbits(stays, axis=1))
    kinds: Bools = stays[np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1]]
    return kinds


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
