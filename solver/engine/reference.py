"""The reference engine: backward induction on whole matrices, with numpy and HiGHS."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Contest, Floats, Side
from solver.engine.arrays import Indices, batches, groups
from solver.engine.layout import links, reference_matrices, slots
from solver.engine.order import (
    Discounted,
    Stage,
    Stays,
    levels,
    residual_allowed,
    stages,
    steps_on_board,
    too_near_a_stall,
    totals_from,
)
from solver.kernels.tolerances import BOLD_STEPS, EPSILON, MOST_STEPS
from solver.matrix.reference import solve_by_highs
from solver.matrix.zero_sum import solve_matrix
from solver.progress import progress

_ROUGH_STEPS = 60  # near a stall, a board that has not settled by then may creep on for minutes


class JointPlay(NamedTuple):
    """How both sides play one phase, on several boards."""

    cells: Floats  # [board, row, column]: the chance that each is played
    gaps: Floats  # [board]


Player: TypeAlias = Callable[[int, Indices, Floats], JointPlay]
"""Given a phase, boards and their matrices: how they are played."""


class Induction(NamedTuple):
    """The values of all positions, and the largest certificate gap on the way to them."""

    values: Floats  # by slot
    gap: float


def solve_by_reference(contest: Contest) -> Induction:
    """Value every position under perfect play."""
    return induct(contest, partial(play_best, contest))


def play_best(
    contest: Contest, phase: int, boards: Indices, payoffs: Floats, quickly: bool = False
) -> JointPlay:
    """Optimal play, ties apart. Only a matrix without a saddle point needs the LP.

    With `quickly`, that goes to the compiled solver first, and not straight to HiGHS.
    """
    every, sees = np.arange(len(boards)), contest.turns[phase].sees
    floors, ceilings = payoffs.min(axis=2), payoffs.max(axis=1)
    row, column = floors.argmax(axis=1), ceilings.argmin(axis=1)
    if sees is Side.YOU:
        row = payoffs[every, :, column].argmax(axis=1)
    elif sees is Side.FOE:
        column = payoffs[every, row].argmin(axis=1)
    cells = np.zeros(payoffs.shape)
    cells[every, row, column] = 1
    if sees is not None:
        return JointPlay(cells, np.zeros(len(boards)))
    gaps = ceilings[every, column] - floors[every, row]
    for board in np.flatnonzero(gaps > EPSILON * np.abs(floors[every, row])):
        found = solve_matrix(payoffs[board]) if quickly else solve_by_highs(payoffs[board])
        cells[board], gaps[board] = np.outer(found.row_mix, found.column_mix), found.gap
    return JointPlay(cells, gaps)


def induct(contest: Contest, player: Player) -> Induction:
    """Value every position, from the last boards to the first."""
    values, gap = slots(contest).blank(), 0.0
    with progress("Solving", contest.boards) as advance:
        for boards in backwards(contest):
            gap = max(gap, settle(contest, values, boards, player))
            advance(len(boards))
    return Induction(values, gap)


def backwards(contest: Contest) -> Iterator[Indices]:
    """Batches of independent boards of one part, each after all that it leads to."""
    where, cells = slots(contest), np.array([turn.cells.size for turn in contest.turns])
    for level in groups(levels(contest)):
        for part, boards in where.by_part(level):
            own = cells[where.phases[part]]
            yield from batches(boards, int(max(own.max(), own.sum() // 8)))


def settle(contest: Contest, values: Floats, boards: Indices, player: Player) -> float:
    """Fill in the values of a batch whose successors are solved. Gives the largest gap."""
    where, after = slots(contest), contest.after[boards]
    # The values of the nearest board that follows are a good first guess.
    nearest = np.where(after > boards[:, None], after, contest.boards).min(axis=1)
    guessed = where.part[nearest] == where.part[boards]
    values[where.on(boards[guessed])] = values[where.on(nearest[guessed])]
    gap = 0.0
    for stage in stages(contest, where.phases[where.part[boards[0]]]):
        if stage.loops:
            gap = max(gap, _iterate(contest, values, boards, stage, player))
            continue
        phase = int(stage.phases[0])
        payoffs = reference_matrices(contest, values, phase, boards)
        played = player(phase, boards, payoffs)
        values[where.of(boards, phase)] = (payoffs * played.cells).sum(axis=(1, 2))
        gap = max(gap, float(played.gaps.max()))
    return gap


class _Sweep(NamedTuple):
    """What one look at the matrices of a stage says of the values assumed."""

    change: Floats  # [board, phase]: the matrix's value, less the value assumed
    newton: Floats  # the same, if that play were kept up for as long as the board lasts
    gaps: Floats  # [board]


def _sweep(
    contest: Contest, values: Floats, boards: Indices, stage: Stage, player: Player
) -> _Sweep:
    """Solve each matrix of a stage once, on the present values."""
    change = -values[slots(contest).of(boards[:, None], stage.phases)]
    gaps, size, stays = np.zeros(len(boards)), len(stage.phases), []
    places = np.full(contest.phases, -1)
    places[stage.phases] = np.arange(size)
    for place, phase in enumerate(stage.phases.tolist()):
        payoffs, own = reference_matrices(contest, values, phase, boards), links(contest, phase)
        played = player(phase, boards, payoffs)
        change[:, place] += (payoffs * played.cells).sum(axis=(1, 2))
        chances = own.spread(played.cells.reshape(len(boards), -1))
        chances *= contest.after[boards].take(own.event, axis=1) == boards[:, None]
        row, link = np.nonzero(chances * (places[own.phase] >= 0))
        stays.append((row * size + place, row * size + places[own.phase[link]], chances[row, link]))
        gaps = np.maximum(gaps, played.gaps)
    steps = Stays(*map(np.concatenate, zip(*stays, strict=True)))
    newton = totals_from(change.ravel(), steps, boards.repeat(size))
    return _Sweep(change, newton.reshape(change.shape), gaps)


def _iterate(
    contest: Contest, values: Floats, boards: Indices, stage: Stage, player: Player
) -> float:
    """Write the values of a stage that loops, by Newton's method. Gives the largest gap.

    A step that does not help is halved, and in the end made a plain sweep. Each board has its own
    stride, and is left alone once it has settled.
    """
    allowed, shortest = residual_allowed(contest), 0.5 / steps_on_board(contest)
    anchor, newton, plain = np.zeros((3, len(boards), len(stage.phases)))
    lowest, stride = np.full(len(boards), np.inf), np.ones(len(boards))
    left, gap = np.arange(len(boards)), 0.0
    rough = isinstance(contest, Discounted)
    for step in range(_ROUGH_STEPS if rough else MOST_STEPS):
        here = slots(contest).of(boards[left, None], stage.phases)
        sweep = _sweep(contest, values, boards[left], stage, player)
        residual = np.abs(sweep.change).max(axis=1)
        helped = (residual <= lowest[left] * (1 - stride[left] / 4)) | (stride[left] < shortest)
        helped |= step < BOLD_STEPS
        moved, change = left[helped], sweep.change[helped]
        anchor[moved], plain[moved], lowest[moved] = values[here][helped], change, residual[helped]
        newton[moved] = sweep.newton[helped]
        stride[left] = np.where(helped, 1, stride[left] / 2)

        settled = residual <= allowed + sweep.gaps
        reach = stride[left, None]
        onward = anchor[left] + np.where(reach < shortest, plain[left], reach * newton[left])
        values[here] = np.where(settled[:, None], values[here] + sweep.change, onward)
        gap = float(sweep.gaps[settled].max(initial=gap))
        if not len(left := left[~settled]):
            return gap
    if not rough:
        raise too_near_a_stall()
    values[here[~settled]] = anchor[left]
    return gap
