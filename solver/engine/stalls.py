"""Play that could go on for ever: which cells keep it up, and how to get out of it.

Where stalling is open, a move that keeps a position's value may still never collect it. So whoever
stands above the worth of endless play must pick, among his best moves, ones that make progress.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import TypeAlias

import numpy as np

from payoffs.contest.contest import Bools, Contest, Ending, Floats, Outcomes, Side
from solver.engine.arrays import Indices, batches, spans
from solver.engine.links import reference_matrices
from solver.engine.order import scale, stalling_cells
from solver.engine.slots import slots
from solver.engine.strategy import Choices, Strategy, joint
from solver.kernels.tolerances import CERTAIN

_AHEAD = 1e-8  # a lead over endless play that is more than rounding
_BONUSES = (1e-8, 1e-6, 1e-4)  # for a cell that makes progress, tried until one is enough

Chooser: TypeAlias = Callable[[int, Indices, Floats], Choices]
"""Given a phase, boards and their matrices: what one side plays."""


class Discounted(Contest):
    """Its values only suggest play, which is proved afterwards, so a rough value does no harm."""


def discounted(contest: Contest, leak: float) -> Discounted:
    """A contest that must end: with chance `leak`, a stalling cell counts as endless play.

    Its worths are measured from that of endless play, which is then 0 with no rounding error.
    """
    pool, leaks = contest.outcomes, stalling_cells(contest)
    counts, places = np.diff(pool.starts), pool.starts[1:][leaks]
    outcomes = Outcomes(
        np.cumsum([0, *(counts + leaks)], dtype=np.int32),
        np.insert(pool.chance * (1 - leak * leaks.repeat(counts)), places, leak),
        np.insert(pool.event, places, contest.after.shape[1]),
        np.insert(pool.phase, places, 0),
    )
    last = np.full(contest.boards, contest.boards + len(contest.endings), dtype=np.int32)
    endings = tuple(
        Ending(ending.worth - contest.endless.worth, ending.result)
        for ending in (*contest.endings, contest.endless)
    )
    after = np.column_stack([contest.after, last])
    kept = {each.name: getattr(contest, each.name) for each in fields(contest)}
    return replace(Discounted(**kept), outcomes=outcomes, after=after, endings=endings)


def with_progress(
    strategy: Strategy, values: Floats, choose: Chooser, against: Strategy | None = None
) -> Strategy:
    """Best play by `values`, changed where it is ahead and could be stalled for ever: by the
    strategy `against`, or else by any."""
    contest, side, where = strategy.contest, strategy.side, slots(strategy.contest)
    sign, unit = -1 if side else 1, scale(contest)
    stalling = np.array([stalling_cells(contest)[turn.cells].any() for turn in contest.turns])
    trapped = sign * (values - contest.endless.worth) > _AHEAD * unit
    trapped[where.count :] = False
    trapped[: where.count] &= stalling[where.positions(np.arange(where.count))[1]]
    changes: dict[int, dict[int, Choices]] = {}

    def release(phase: int, boards: Indices, bonus: float) -> Indices:
        """Free the positions where he gets out, or gains, whatever the other does."""
        turn, own = contest.turns[phase], where.of(boards, phase)
        leaves = _leaves(contest, phase, boards, trapped)
        if bonus:
            payoffs = reference_matrices(contest, values, phase, boards)
            chosen = choose(phase, boards, payoffs + sign * bonus * unit * leaves)
        else:
            chosen = strategy.choices(phase, boards)
        if against:
            his = against.choices(phase, boards)
            played = joint(turn, his, chosen) if side else joint(turn, chosen, his)
            free = (played * leaves).any(axis=(1, 2))
        else:
            met = chosen.answers() if turn.sees is side else chosen.mixes[:, None, :]
            out = (met * (leaves if side else leaves.transpose(0, 2, 1))).sum(axis=2) > 0
            if not out.all():
                payoffs = reference_matrices(contest, values, phase, boards)
                got = (met * (payoffs if side else payoffs.transpose(0, 2, 1))).sum(axis=2)
                out |= sign * (got - values[own, None]) > _AHEAD * unit
            free = out.all(axis=1)
        trapped[own[free]] = False
        for row in np.flatnonzero(free) if bonus else ():
            found = Choices(chosen.mixes[row], chosen.replies[row])
            changes.setdefault(phase, {})[int(boards[row])] = found
        return boards[free]

    tried = np.zeros(contest.boards, dtype=int)  # by board, the passes in a row that freed nothing
    while True:
        boards, phases = where.positions(np.flatnonzero(trapped))
        if not (tried[boards] <= len(_BONUSES)).any():
            return _Amended(contest, side, strategy, changes) if changes else strategy
        tries = tried[boards]
        tried += 1
        for phase, attempt in np.unique(np.column_stack([phases, tries]), axis=0).tolist():
            own = boards[(phases == phase) & (tries == attempt)]
            for some in batches(own, contest.turns[phase].cells.size):
                if attempt <= len(_BONUSES):
                    tried[release(phase, some, (0, *_BONUSES)[attempt])] = 0


def _leaves(contest: Contest, phase: int, boards: Indices, trapped: Bools) -> Bools:
    """[board, row, column]: whether play there may leave the board, or its trapped positions."""
    pool, table = contest.outcomes, contest.turns[phase].cells
    stalls = stalling_cells(contest)[table]
    counts = pool.starts[table[stalls] + 1] - pool.starts[table[stalls]]
    own = spans(pool.starts[table[stalls]], counts)
    after = contest.after[boards].take(pool.event[own], axis=1)
    kept = (after == boards[:, None]) & trapped[slots(contest).of(after, pool.phase[own])]
    chances = np.add.reduceat(kept * pool.chance[own], np.cumsum(counts) - counts, axis=1)
    leaves = np.ones((len(boards), *table.shape), dtype=bool)
    leaves[:, stalls] = chances < CERTAIN
    return leaves


@dataclass(eq=False)
class _Amended(Strategy):
    contest: Contest
    side: Side
    usual: Strategy
    changes: dict[int, dict[int, Choices]]  # by phase and board

    def choices(self, phase: int, boards: Indices) -> Choices:
        mixes, replies = self.usual.choices(phase, boards)
        found = Choices(mixes.copy(), replies.copy())
        changes = self.changes.get(phase, {})
        for row, board in enumerate(boards.tolist() if changes else ()):
            if board in changes:
                found.mixes[row], found.replies[row] = changes[board]
        return found
