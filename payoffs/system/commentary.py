"""What every rule system must be able to put into words."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from payoffs.contest.contest import Move
from payoffs.system.state import Played, State

Pair: TypeAlias = tuple[Move, Move]
"""YOU's move and the foe's."""


class Commentary(ABC):
    unit = "turn"  # what Turn.length counts
    points = "damage"  # what the one-turn game counts

    @abstractmethod
    def tell(self, state: State, moves: tuple[Move, Move], played: Played) -> list[str]:
        """The arithmetic of a turn that was played from `state`, for the GM."""

    def calls(self, state: State, moves: tuple[Move, Move]) -> list[str]:
        """What each must roll, said after the slips and before the dice."""
        return []

    def outcome(self, state: State, moves: tuple[Move, Move], played: Played) -> list[str]:
        """How the turn went, for one who has heard the `calls`."""
        return self.tell(state, moves, played)

    @abstractmethod
    def describe(self, state: State) -> str:
        """Where things stand, on a line or two, with the fighters' names."""

    @abstractmethod
    def cause(self, state: State, moves: tuple[Move, Move]) -> str:
        """One sentence, said to YOU, on why the odds are what they are, given the likely moves."""

    @abstractmethod
    def remarks(self, state: State) -> list[str]:
        """Anything else that YOU should know here, such as where to take damage."""

    @abstractmethod
    def milestones(self, state: State) -> Mapping[str, int]:
        """The turns or rounds still to come, each with how many units away its end is."""

    def notes(self) -> list[str]:
        """What was taken for granted about these fighters, and may surprise."""
        return []

    # The rule's side of `--why`, said to YOU. `whole` is false where one turn alone is scored.

    def obvious(self, state: State, moves: Sequence[Move]) -> tuple[list[Move], str]:
        """Those of YOU's moves that a beginner would pick, and what to call one."""
        return [], ""

    def contrast(self, state: State, mine: Pair, other: Pair | None, whole: bool) -> list[str]:
        """What the advised move does, beside a rival. Each comes with the foe's likeliest."""
        return []

    def savings(self, state: State, move: Move) -> list[str]:
        """What a move that holds back keeps for later, the look aside."""
        return []

    def reasons(self, state: State, coin: Sequence[tuple[State, float]], whole: bool) -> list[str]:
        """What else shapes the advice. `coin` has each way that one can fall, with its score."""
        return []
