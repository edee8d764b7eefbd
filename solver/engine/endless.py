"""Solve a contest that could go on for ever, and prove the answer.

Iteration gives no error bound here. So play is taken from a contest in which a stall ends now and
then, and each side's exact best response, in the real contest, says what that play is sure of.

Where stalling is open, a move that keeps a position's value may still never collect it. So whoever
stands above the worth of endless play must pick, among his best moves, ones that make progress.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Bools, Contest, Ending, Floats, Outcomes, Side
from payoffs.text.errors import OptionName, SizeupError
from solver.engine.arrays import Indices, batches, spans
from solver.engine.fast import respond_quickly
from solver.engine.layout import reference_matrices, slots
from solver.engine.order import Discounted, scale, stalling_cells, tie, too_near_a_stall
from solver.engine.play import PerfectPair, best_play
from solver.engine.reference import Induction
from solver.engine.strategy import Choices, Strategy, joint
from solver.kernels.tolerances import CERTAIN
from solver.matrix.zero_sum import Engine

_LEAKS = (2.0**-30, 2.0**-36, 2.0**-23, 2.0**-12)  # tried until the bounds meet
_MEET = 1e-6  # for each unit of worth
_AHEAD = 1e-8  # a lead over endless play that is more than rounding
_BONUSES = (0.0, 1e-8, 1e-6, 1e-4)  # for a cell that makes progress, tried until one is enough

Chooser: TypeAlias = Callable[[int, Indices, Floats], Choices]
"""Given a phase, boards and their matrices: what one side plays."""


class Proof(NamedTuple):
    """Each side's play, and by slot the score that it makes sure of."""

    strategies: tuple[Strategy, Strategy]
    floor: Floats
    ceiling: Floats

    def check(self, slot: Indices) -> None:
        """Refuse to give one number for a position where the bounds do not meet."""
        floor, ceiling = float(self.floor[slot]), float(self.ceiling[slot])
        if not abs(ceiling - floor) <= _MEET * scale(self.strategies[0].contest):
            raise SizeupError(
                "this contest could go on for ever, and all that can be proved is a score from"
                f" {floor:.7f} to {ceiling:.7f}. For an exact one, give it a limit, such as ",
                OptionName("rules", {"turns": 30}),
                ".",
            )


def solve_endless(
    contest: Contest, engine: Engine, solve: Callable[[Contest], Induction]
) -> tuple[Induction, Proof]:
    """The values, and the play that proves them. It is refused if the start's bounds stay apart."""
    where, tried = slots(contest), []
    start = where.of(*contest.start)
    for leak in _LEAKS:
        with suppress(SizeupError):
            near, values = solve(_discounted(contest, leak)), where.blank()
            values[: where.count] = near.values[: where.count] + contest.endless.worth
            proof = _prove(contest, values, engine)
            found = Induction(np.minimum(np.maximum(values, proof.floor), proof.ceiling), near.gap)
            tried.append((abs(proof.ceiling[start] - proof.floor[start]), found, proof))
            proof.check(start)
            break
    if not tried:
        raise too_near_a_stall()
    _, found, proof = min(tried, key=lambda each: each[0])
    proof.check(start)
    return found, proof


def _prove(contest: Contest, values: Floats, engine: Engine) -> Proof:
    """Take each side's play from rough values, and find what it is really sure of."""

    def choose(side: Side, phase: int, _: Indices, payoffs: Floats) -> Choices:
        return best_play(contest.turns[phase].sees, payoffs, tie(contest), engine)[side]

    pair = PerfectPair(contest, values, engine)
    you, foe = (with_progress(pair.strategy(s), values, partial(choose, s)) for s in Side)
    return Proof((you, foe), *respond_quickly(contest, (you, foe), engine))


def _discounted(contest: Contest, leak: float) -> Discounted:
    """A contest that must end: with chance `leak`, a stalling cell counts as endless play.

    Its worths are measured from that of endless play, which is then 0 with no rounding error.
    """
    pool, leaks = contest.outcomes, stalling_cells(contest)
    counts, places = np.diff(pool.starts), pool.starts[1:][leaks]
    outcomes = Outcomes(
        np.cumsum([0, *(counts + leaks)], dtype=np.int32),
        np.insert(pool.chance * np.where(leaks, 1 - leak, 1.0).repeat(counts), places, leak),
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
    """Best play by `values`, changed wherever it is ahead and could be stalled for ever.

    The staller plays the strategy `against`, if that is given, and else anything.
    """
    contest, where = strategy.contest, slots(strategy.contest)
    traps = _Traps(strategy, values, choose, against)
    tried = np.zeros(contest.boards, dtype=int)  # by board, the passes in a row that freed nothing
    while True:
        boards, phases = where.positions(np.flatnonzero(traps.trapped))
        hopeful = tried[boards] < len(_BONUSES)
        if not hopeful.any():
            break
        boards, phases = boards[hopeful], phases[hopeful]
        tries = tried[boards]
        tried += 1
        for phase, attempt in np.unique(np.column_stack([phases, tries]), axis=0).tolist():
            own = boards[(phases == phase) & (tries == attempt)]
            for some in batches(own, contest.turns[phase].cells.size):
                tried[traps.release(phase, some, _BONUSES[attempt])] = 0
    if not traps.changes:
        return strategy
    return _Amended(contest, strategy.side, strategy, traps.changes)


class _Traps:
    """The positions where a side is ahead of endless play, and not yet sure to get out of it."""

    def __init__(
        self, strategy: Strategy, values: Floats, choose: Chooser, against: Strategy | None
    ) -> None:
        self._usual, self._values, self._choose, self._against = strategy, values, choose, against
        contest, where = strategy.contest, slots(strategy.contest)
        self._sign = 1 if strategy.side is Side.YOU else -1
        stalling = np.array([stalling_cells(contest)[turn.cells].any() for turn in contest.turns])
        self.trapped = self._sign * (values - contest.endless.worth) > _AHEAD * scale(contest)
        self.trapped[where.count :] = False
        self.trapped[: where.count] &= stalling[where.positions(np.arange(where.count))[1]]
        self.changes: dict[int, dict[int, Choices]] = {}  # by phase and board

    def release(self, phase: int, boards: Indices, bonus: float) -> Indices:
        """Free the positions where he gets out, given a bonus for doing so. Gives their boards."""
        contest = self._usual.contest
        leaves = _leaves(contest, phase, boards, self.trapped)
        if bonus:
            payoffs = reference_matrices(contest, self._values, phase, boards)
            payoffs += np.where(leaves, self._sign * bonus * scale(contest), 0.0)
            chosen = self._choose(phase, boards, payoffs)
        else:
            chosen = self._usual.choices(phase, boards)
        free = self._gets_out(phase, boards, chosen, leaves)
        self.trapped[slots(contest).of(boards[free], phase)] = False
        if bonus:
            for row in np.flatnonzero(free):
                changed = Choices(chosen.mixes[row], chosen.replies[row])
                self.changes.setdefault(phase, {})[int(boards[row])] = changed
        return boards[free]

    def _gets_out(self, phase: int, boards: Indices, chosen: Choices, leaves: Bools) -> Bools:
        """By board: whether these choices may leave the trap, or else gain, whatever he meets."""
        contest, side = self._usual.contest, self._usual.side
        turn = contest.turns[phase]
        if self._against:
            his = self._against.choices(phase, boards)
            played = joint(turn, chosen, his) if side is Side.YOU else joint(turn, his, chosen)
            return np.asarray((played * leaves).any(axis=(1, 2)))
        mixes = chosen.answers() if turn.sees is side else chosen.mixes[:, None, :]

        def against_each(figures: Floats | Bools) -> Floats:
            """[board, the other's move]: the mean of a figure that is [board, row, column]."""
            turned = figures.transpose(0, 2, 1) if side is Side.YOU else figures
            return np.asarray((mixes * turned).sum(axis=2))

        out = against_each(leaves) > 0
        if not out.all():
            got = against_each(reference_matrices(contest, self._values, phase, boards))
            due = self._values[slots(contest).of(boards, phase), None]
            out |= self._sign * (got - due) > _AHEAD * scale(contest)
        return np.asarray(out.all(axis=1))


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
    """A strategy, with other choices at a few positions."""

    contest: Contest
    side: Side
    usual: Strategy
    changes: dict[int, dict[int, Choices]]  # by phase and board

    def choices(self, phase: int, boards: Indices) -> Choices:
        mixes, replies = self.usual.choices(phase, boards)
        found = Choices(mixes.copy(), replies.copy())
        changes = self.changes.get(phase, {})
        for row, board in enumerate(boards.tolist()):
            if board in changes:
                found.mixes[row], found.replies[row] = changes[board]
        return found
