"""The best play against a fixed strategy, over a whole contest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from payoffs.contest.contest import Contest, Floats, Side
from solver.engine.arrays import Indices, batches
from solver.engine.backward_induction import Engine, Solved, matrices
from solver.engine.endless import with_progress
from solver.engine.fast import respond_quickly
from solver.engine.layout import Valued
from solver.engine.order import can_stall, tie
from solver.engine.reference import JointPlay, induct
from solver.engine.strategy import Choices, Strategy, facing, joint, surely
from solver.matrix.tie_rule import best
from solver.matrix.zero_sum import uses_kernels


@dataclass(frozen=True, eq=False)
class Response(Valued):
    """A best response, with its values. Those are YOU's scores, whichever side responds."""

    strategy: Strategy  # the responder's


def best_response(
    contest: Contest, against: Strategy, *, prefer: Solved | None = None, engine: Engine = "fast"
) -> Response:
    """The exact best play against a strategy, at every position.

    Of equally good moves, it takes the safest by the values of `prefer`, if that is given.
    """
    against = against.within(contest)
    [values] = response_values(contest, [against], engine)
    strategy = _Responder(contest, against.side.other, against, values, prefer, engine)
    if can_stall(contest):
        return Response(contest, values, with_progress(strategy, values, strategy.choose, against))
    return Response(contest, values, strategy)


def response_values(
    contest: Contest, strategies: Sequence[Strategy], engine: Engine
) -> list[Floats]:
    """By slot: YOU's score under the best play against each strategy."""
    # Only the kernel weighs endless play. For the reference engine it can run as Python.
    if uses_kernels(engine) or can_stall(contest):
        return respond_quickly(contest, strategies, engine)
    return [_respond_by_reference(contest, against) for against in strategies]


def exploitability(solved: Solved) -> float:
    """What the two best responses to a solution's play gain over the whole contest, added."""
    found = response_values(solved.contest, [*map(solved.strategy, Side)], solved.engine)
    floor, ceiling = (Valued(solved.contest, values).score for values in found)
    # A floor above the ceiling, or a nan, is a fault as well, and must not read as 0.
    return abs(ceiling - floor)


def _respond_by_reference(contest: Contest, against: Strategy) -> Floats:
    """By slot: YOU's score under the best play against a strategy, from whole matrices."""
    side = against.side.other

    def play(phase: int, boards: Indices, payoffs: Floats) -> JointPlay:
        turn, his = contest.turns[phase], against.choices(phase, boards)
        own = _answer(turn.sees, side, his, facing(side, payoffs), None, 0.0)
        you, foe = (own, his) if side is Side.YOU else (his, own)
        return JointPlay(joint(turn, you, foe), np.zeros(len(boards)))

    return induct(contest, play).values


def _answer(
    sees: Side | None, side: Side, his: Choices, own: Floats, perfect: Floats | None, tie: float
) -> Choices:
    """The best choices against `his`, on matrices that face the responder.

    Of equals he takes the safest by the `perfect` matrices, if given, and then the tie rule's.
    """
    _, options, others = own.shape
    means = own.mean(axis=2)
    if sees is side:
        safety = [] if perfect is None else [perfect.transpose(0, 2, 1)]
        replies = best([own.transpose(0, 2, 1), *safety, means[:, None, :]], tie)
        expected = replies[np.arange(len(own)), his.mixes.argmax(axis=1)]
        return Choices(surely(expected, options), replies)
    met = his.mixes[:, None, :] if sees is None else his.answers()
    safety = [] if perfect is None else [perfect.min(axis=2)]
    moves = best([(own * met).sum(axis=2), *safety, means], tie)
    return Choices.blind(surely(moves, options), others)


@dataclass(eq=False)
class _Responder(Strategy):
    """The play that earns a best response's values."""

    contest: Contest
    side: Side
    against: Strategy
    values: Floats
    prefer: Solved | None
    engine: Engine

    def choices(self, phase: int, boards: Indices) -> Choices:
        found = []
        for some in batches(boards, self.contest.turns[phase].cells.size):
            payoffs = matrices(self.contest, self.values, phase, some, self.engine)
            found.append(self.choose(phase, some, payoffs))
        return Choices.joined(found)

    def choose(self, phase: int, boards: Indices, payoffs: Floats) -> Choices:
        """His best choices on some boards, if these are their matrices."""
        safety = None
        if self.prefer:
            safety = matrices(self.contest, self.prefer.flat, phase, boards, self.engine)
            safety = facing(self.side, safety)
        return _answer(
            self.contest.turns[phase].sees,
            self.side,
            self.against.choices(phase, boards),
            facing(self.side, payoffs),
            safety,
            tie(self.contest),
        )
