"""What every rule system must be able to say about one side's moves."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from payoffs.contest.contest import Move
from payoffs.system.state import State
from payoffs.text.errors import SizeupError


class Named(NamedTuple):
    """A move that has a name in a fighter's style."""

    move: Move
    name: str
    locked: str = ""  # what it needs, if he can never play it: "needs skill 14; he has 13"


class Repertoire(ABC):
    owner: str  # the fighter's title

    @abstractmethod
    def read(self, text: str) -> Move:
        """Read a move as a player writes it."""

    @abstractmethod
    def objection(self, move: Move, state: State) -> str:
        """Why a move may not be played now; empty if it may."""

    def check(self, move: Move, state: State) -> None:
        if objection := self.objection(move, state):
            raise SizeupError(f"{self.owner} cannot play {move}: {objection}.")

    @abstractmethod
    def named(self) -> tuple[Named, ...]:
        """The moves of his style, locked ones too."""

    @abstractmethod
    def name(self, move: Move) -> str:
        """His style's name for a move; empty if it has none."""

    def label(self, move: Move) -> str:
        """A move as people are shown it: `0/4 Combat Cringe`."""
        name = self.name(move)
        return str(move) if name in ("", str(move)) else f"{move} {name}"

    def holds_back(self, move: Move, state: State | None = None) -> bool:
        """Whether a move bids for the look. A state may lower what he has to spend."""
        return False

    def needs_answer(self, move: Move) -> bool:
        """Whether it matters what the other plays, once he has been shown this move."""
        return True

    @abstractmethod
    def suits(self, temperament: str, move: Move, state: State) -> bool:
        """Whether a fighter of this temperament would play a move. Reads phase gauges only."""
