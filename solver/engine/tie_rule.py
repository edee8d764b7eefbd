"""The tie rule, for many matrices at once."""

from collections.abc import Sequence

import numpy as np

from payoffs.contest.contest import Contest, Floats, Side
from solver.engine.arrays import Indices, per_contest
from solver.engine.order import can_stall, levels, patience
from solver.engine.strategy import Choices
from solver.matrix.zero_sum import Engine, solve_matrix

_TIE = 1e-9
_TIES_ADDED = 4e-7  # the most that one side may give away over a whole contest
_STALL_STEPS = 20  # a guess, where no bound exists: such play is proved by best responses


@per_contest
def tie(contest: Contest) -> float:
    """How close two moves must be to count as equal. Closer, where a contest can run long."""
    steps = _STALL_STEPS if can_stall(contest) else patience(contest)
    return min(_TIE, _TIES_ADDED / ((int(levels(contest).max()) + 1) * steps))


def facing(side: Side, payoffs: Floats) -> Floats:
    """Matrices as one side has them: his own moves as rows, and more is better."""
    return -payoffs.swapaxes(-1, -2) if side else payoffs


def best(merits: Sequence[Floats], tie: float) -> Indices:
    """The best along the last axis by the first merit, then by the next, then the earliest."""
    first, *others = merits
    level = first >= first.max(axis=-1, keepdims=True) - tie
    for merit in others:
        left = np.where(level, merit, -np.inf)
        level = left >= left.max(axis=-1, keepdims=True) - tie
    places: Indices = level.argmax(axis=-1)
    return places


def surely(moves: Indices, options: int) -> Floats:
    """Single moves, written as mixes."""
    mixes: Floats = (moves[:, None] == np.arange(options)).astype(float)
    return mixes


def play_best_ties(
    sees: Side | None, payoffs: Floats, tie: float, engine: Engine
) -> tuple[Choices, ...]:
    """Each side's best play on matrices [board, row, column]."""
    return _at_once(payoffs, tie, engine) if sees is None else _in_turn(sees, payoffs, tie)


def _in_turn(seer: Side, payoffs: Floats, tie: float) -> tuple[Choices, ...]:
    own = facing(seer.other, payoffs)
    _, options, others = own.shape
    moves = best([own.min(axis=2), own.mean(axis=2)], tie)
    replies = best([-own, -own.mean(axis=1, keepdims=True)], tie)
    sees = Choices(surely(replies[np.arange(len(moves)), moves], others), replies)
    leads = Choices.blind(surely(moves, options), others)
    return (leads, sees) if seer else (sees, leads)


def _at_once(payoffs: Floats, tie: float, engine: Engine) -> tuple[Choices, ...]:
    worst = payoffs.min(axis=2), -payoffs.max(axis=1)
    means = payoffs.mean(axis=2), -payoffs.mean(axis=1)
    counts = payoffs.shape[1:]
    floor, ceiling = worst[Side.YOU].max(axis=1), -worst[Side.FOE].max(axis=1)
    value = (floor + ceiling) / 2
    mixes = [np.zeros(each.shape) for each in worst]
    for board in np.flatnonzero(ceiling - floor > tie):
        found = solve_matrix(payoffs[board], engine=engine)
        value[board] = found.value
        mixes[Side.YOU][board], mixes[Side.FOE][board] = found.row_mix, found.column_mix
    for side in Side:
        optimal = worst[side] >= (-value if side else value)[:, None] - tie
        moves, single = best([np.where(optimal, means[side], -np.inf)], tie), optimal.any(axis=1)
        mixes[side][single] = surely(moves[single], counts[side])
    return tuple(Choices.blind(mixes[side], counts[side.other]) for side in Side)
