"""Pack a contest into the flat arrays that the kernels read."""

import numpy as np

from payoffs.contest.contest import Contest
from solver.engine.arrays import per_contest
from solver.engine.links import every_cell
from solver.engine.order import order, patience, residual_allowed
from solver.engine.slots import slots
from solver.kernels.packed import (
    FIRST_CELL,
    FIRST_MOVE,
    HEIGHT,
    NOBODY,
    SEES,
    WIDTH,
    Longs,
    Packed,
    Pool,
)


@per_contest
def pack(contest: Contest) -> Packed:
    """The contest, as the kernels read it."""
    outcomes, where = contest.outcomes, slots(contest)
    return Packed(
        Pool(
            outcomes.starts.astype(np.uint32),
            np.array(outcomes.chance, dtype=np.float64),
            outcomes.event.astype(np.uint32),
            outcomes.phase.astype(np.uint32),
        ),
        np.require(contest.after, np.int32, ["C", "W"]).view(np.uint32),
        np.column_stack([where.first[:-1], where.line, where.part]).astype(np.uint32),
        where.columns,
        every_cell(contest).cells,
        _shapes(contest),
        *_schedule(contest),
        residual_allowed(contest),
        float(patience(contest)),
        float(contest.endless.worth),
    )


def _shapes(contest: Contest) -> Longs:
    """`Packed.phases`."""
    turns = contest.turns
    found = np.zeros((len(turns), FIRST_MOVE + 1), dtype=np.int64)
    found[:, HEIGHT : WIDTH + 1] = [turn.cells.shape for turn in turns]
    found[:, SEES] = [NOBODY if turn.sees is None else turn.sees for turn in turns]
    found[1:, FIRST_CELL] = np.cumsum(found[:-1, HEIGHT] * found[:-1, WIDTH])
    found[1:, FIRST_MOVE] = np.cumsum(found[:-1, HEIGHT] + found[:-1, WIDTH])
    return found


def _schedule(contest: Contest) -> tuple[Longs, Longs, Longs, Longs]:
    """The parts, steps and runs. Stages that do not loop need one look each, and share a run."""
    where, (stage, hub, rank, *_) = slots(contest), order(contest)
    part = np.repeat(np.arange(len(where.sizes)), where.sizes)
    # A step is one phase of one part. They are taken part by part, in the order of their ranks.
    ranked = np.argsort(part * contest.phases + rank[where.listed], kind="stable")
    phases = where.listed[ranked]
    new_part = np.diff(part, prepend=-1) > 0
    new_stage = new_part | (np.diff(stage[phases], prepend=-1) != 0)
    stage_of = np.cumsum(new_stage) - 1
    loops = (np.bincount(stage_of, hub[phases]) > 0)[stage_of]
    # A run starts with each part, and wherever a stage that loops begins or has just ended.
    starts = np.flatnonzero(new_part | (new_stage & (loops | np.roll(loops, 1))))
    ends = np.append(starts[1:], len(phases))
    hubs = np.add.reduceat(hub[phases].astype(np.int64), starts)
    firsts = np.append(where.starts, len(phases))
    return (
        np.column_stack([firsts, starts.searchsorted(firsts)]),
        np.column_stack([phases, ranked - where.starts[part]]),
        np.argsort(ranked, kind="stable"),
        np.column_stack([starts, ends - hubs, ends]),
    )
