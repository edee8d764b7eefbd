"""Solve a whole contest: YOU's score at every position, and perfect play for both sides."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from payoffs.contest.contest import Contest, Floats, Position, Side
from solver.engine.arrays import Indices
from solver.engine.endless import Proof, solve_endless
from solver.engine.fast import solve_quickly
from solver.engine.layout import Valued, slots
from solver.engine.order import can_stall, tie
from solver.engine.play import PerfectPair
from solver.engine.play import matrices as matrices
from solver.engine.reference import solve_by_reference
from solver.engine.strategy import Strategy, facing
from solver.matrix.tie_rule import best_replies
from solver.matrix.zero_sum import Engine as Engine
from solver.matrix.zero_sum import uses_kernels


@dataclass(frozen=True, eq=False)
class Solved(Valued):
    """A contest with the value of every position: YOU's score under perfect play.

    Only the values are kept. `strategy` solves a position's matrix again, under the tie rule.
    """

    gap: float  # the largest certificate gap of any matrix
    engine: Engine
    proof: Proof | None = field(default=None, repr=False)  # where play could go on for ever

    def value(self, position: Position) -> float:
        """YOU's score there. Where play could go on for ever, it is refused unless proved."""
        if self.proof:
            self.proof.check(slots(self.contest).of(*position))
        return super().value(position)

    def matrix(self, position: Position) -> Floats:
        """YOU's score for each pair of moves here, with perfect play after."""
        matrix: Floats = self.matrices(position.phase, np.array([position.board]))[0]
        return matrix

    def matrices(self, phase: int, boards: Indices) -> Floats:
        """[board, row, column]: the matrices of one phase."""
        return matrices(self.contest, self.flat, phase, boards, self.engine)

    def replies(self, position: Position, side: Side) -> Indices:
        """A side's best reply to each of the other's options, whether or not he has the look.

        Each is a place among his own options. With the look, `strategy(side)` plays just these.
        """
        if self.contest.turns[position.phase].sees is side:  # a stall can make him prefer another
            choices = self.strategy(side).choices(position.phase, np.array([position.board]))
            replies: Indices = choices.replies[0]
            return replies
        return best_replies(facing(side, self.matrix(position)), tie(self.contest))

    def strategy(self, side: Side) -> Strategy:
        """Perfect play under the tie rule, worked out only for the positions asked about."""
        return self.proof.strategies[side] if self.proof else self._pair.strategy(side)

    @cached_property
    def _pair(self) -> PerfectPair:
        return PerfectPair(self.contest, self.flat, self.engine)


def solve_contest(contest: Contest, engine: Engine = "fast") -> Solved:
    """Solve every position. A large contest uses all cores."""
    solve = solve_quickly if uses_kernels(engine) else solve_by_reference
    if can_stall(contest):
        found, proof = solve_endless(contest, engine, solve)
        return Solved(contest, found.values, found.gap, engine, proof)
    found = solve(contest)
    return Solved(contest, found.values, found.gap, engine)
