"""How one side plays, at every position."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Contest, Floats, Ints, Position, Side, Turn
from solver.engine.arrays import Indices
from solver.kernels.packed import BLIND as BLIND

Asked: TypeAlias = Sequence[tuple[int, Indices]]
"""Phases, each with some boards."""


class Choices(NamedTuple):
    """What one side does in one phase, on several boards. Moves are places in the turn's table."""

    mixes: Floats  # [board, own option]
    replies: Indices  # [board, the other's option]: own option or BLIND; read only when he sees

    @classmethod
    def blind(cls, mixes: Floats, others: int) -> Choices:
        """Mixes that he plays whichever of the other's options he sees."""
        return cls(mixes, np.full((len(mixes), others), BLIND, dtype=np.int64))

    @classmethod
    def joined(cls, parts: Sequence[Choices]) -> Choices:
        """The choices on several batches of boards, as one."""
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))

    def answers(self) -> Floats:
        """[board, the other's option, own option]: his chances, once he has seen that option."""
        return _answered(self.mixes[:, None, :], self.replies)

    def answers_to(self, boards: Indices, seen: Indices) -> Floats:
        """`answers()[boards, seen]`, without working out the rest."""
        return _answered(self.mixes[boards], self.replies[boards, seen])


def _answered(mixes: Floats, replies: Indices) -> Floats:
    """His chances: the reply for certain, or the mix where the reply is BLIND."""
    replies = replies[..., None]
    return np.where(replies == BLIND, mixes, replies == np.arange(mixes.shape[-1]))


def facing(side: Side, payoffs: Floats) -> Floats:
    """A matrix, or a stack, as one side has it: his own moves are the rows, and more is better."""
    return payoffs if side is Side.YOU else -payoffs.swapaxes(-1, -2)


def surely(moves: Indices, options: int) -> Floats:
    """[n, option]: single moves, written as mixes."""
    mixes: Floats = (moves[:, None] == np.arange(options)).astype(float)
    return mixes


def joint(turn: Turn, you: Choices, foe: Choices, slip: float = 0.0) -> Floats:
    """[board, row, column]: the chance of each cell. With chance `slip`, a side picks at random."""

    def chances(side: Side, own: Choices) -> Floats:
        meant = own.answers() if turn.sees is side else own.mixes[:, None, :]
        return (1 - slip) * meant + slip / own.mixes.shape[1] if slip else meant

    return chances(Side.YOU, you).transpose(0, 2, 1) * chances(Side.FOE, foe)


class Strategy(ABC):
    """One side's play. When the other sees, he sees the move drawn, and not the mix."""

    contest: Contest
    side: Side

    @abstractmethod
    def choices(self, phase: int, boards: Indices) -> Choices:
        """What he does in a phase, on each of these boards."""

    def all_choices(self, asked: Asked) -> list[Choices]:
        """`choices` for many phases, which may share some of the work."""
        return [self.choices(phase, boards) for phase, boards in asked]

    def mix(self, position: Position) -> Floats:
        """His chance of each option of the turn.

        Where a solved strategy has the look, this is its reply to the move that it expects.
        """
        mix: Floats = self.choices(position.phase, np.array([position.board])).mixes[0]
        return mix

    def reply(self, position: Position, seen: int) -> Floats:
        """His chance of each option when he has the look, and sees the other's option `seen`."""
        mix: Floats = self.choices(position.phase, np.array([position.board])).answers()[0, seen]
        return mix

    def within(self, contest: Contest) -> Strategy:
        """The same play in a contest that forbids less: see `Contest.without`."""
        return self if contest.turns is self.contest.turns else _Widened(self, contest)


@dataclass(eq=False)
class FixedStrategy(Strategy):
    """Play from a list of plans, as cards and habits do. A plan names only legal moves."""

    side: Side
    plan: Ints  # [board, phase]: which plan he follows
    mixes: Floats  # [plan, own move]
    replies: Ints  # [plan, the other's move]: his move when he sees that one, or BLIND
    contest: Contest

    def choices(self, phase: int, boards: Indices) -> Choices:
        turn, plans = self.contest.turns[phase], self.plan[boards, phase]
        own, others = turn.options(self.side), turn.options(self.side.other)
        mixes = self.mixes.take(own, axis=1).take(plans, axis=0)
        if turn.sees is not self.side:
            return Choices.blind(mixes, len(others))
        moves = self.replies.take(others, axis=1)
        places = np.where(moves == BLIND, BLIND, places_of(moves, own))
        return Choices(mixes, places.take(plans, axis=0))


class _Widened(Strategy):
    """Play from a contest with fewer moves. He answers blindly a move that it did not have."""

    def __init__(self, narrow: Strategy, contest: Contest) -> None:
        if not _fits(narrow.contest, contest):
            raise ValueError("this strategy is for another contest.")
        self._narrow, self.contest, self.side = narrow, contest, narrow.side

    def choices(self, phase: int, boards: Indices) -> Choices:
        wide, narrow = self.contest.turns[phase], self._narrow.contest.turns[phase]
        own, others = (
            places_of(narrow.options(side), wide.options(side))
            for side in (self.side, self.side.other)
        )
        found = self._narrow.choices(phase, boards)
        widened = Choices.blind(
            np.zeros((len(boards), len(wide.options(self.side)))),
            len(wide.options(self.side.other)),
        )
        widened.mixes[:, own] = found.mixes
        widened.replies[:, others] = np.where(found.replies == BLIND, BLIND, own[found.replies])
        return widened


def places_of(moves: Indices, options: Indices) -> Indices:
    """Where moves stand among a turn's options."""
    ranked = np.argsort(options)
    return ranked.take(options.searchsorted(moves, sorter=ranked), mode="clip")


def _fits(narrow: Contest, wide: Contest) -> bool:
    """Whether one contest has the positions of another, and no move that the other lacks."""
    return (narrow.boards, narrow.phases) == (wide.boards, wide.phases) and all(
        set(part.options(side).tolist()) <= set(whole.options(side).tolist())
        for part, whole in zip(narrow.turns, wide.turns, strict=True)
        for side in Side
    )
