"""What every rule system must be able to say about two fighters.

The solver and the commands talk to a Referee and never ask which contest it runs.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Protocol

from payoffs.contest.contest import Contest, Ending, Floats, Move, Position, Side, Size
from payoffs.contest.dice import Dice
from payoffs.system.commentary import Commentary
from payoffs.system.lineup_odds import Fall, Progress
from payoffs.system.repertoire import Repertoire
from payoffs.system.state import SIDE_WORDS, Chooser, Choosing, Clock, Played, State, Status
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, listing, quote


class Combatant(Protocol):
    """A fighter of any rule system."""

    @property
    def title(self) -> str:
        """His name, or his text if he has none."""

    @property
    def text(self) -> str:
        """Fighter text that reads back as him, less his name."""

    @property
    def summary(self) -> str:
        """His figures, on one line."""

    @property
    def facts(self) -> dict[str, object]:
        """His figures for JSON, from `name` on."""


class PlayOdds(Protocol):
    """What comes of two strategies, as the engine works it out."""

    @property
    def endings(self) -> Floats:
        """The chance of each of the contest's endings."""

    def steps(self) -> tuple[Any, Any, Floats]:
        """For each outcome that play reaches: its board, its event, and the times to expect it."""


def members_called(text: str, members: Mapping[int, str]) -> list[int]:
    """The numbers of those whom some text fits best: a number, a name, or a part of a name."""
    said = fold(text.replace("#", " "))
    if said.isdecimal() and len(said) < 4:
        return [int(said)] if int(said) in members else []
    names = {number: fold(name.replace("#", " ")) for number, name in members.items()}
    whole_name = [number for number, name in names.items() if name == said]
    whole_words = [number for number, name in names.items() if f"-{said}-" in f"-{name}-"]
    starts_a_word = [number for number, name in names.items() if f"-{said}" in f"-{name}"]
    anywhere = [number for number, name in names.items() if said in name]
    return whole_name or whole_words or starts_a_word or anywhere


def member_called(text: str, members: Mapping[int, str]) -> int:
    """The number of the one fighter whom some text names. Refuses none, and several."""
    found = members_called(text, members)
    if len(found) == 1:
        return found[0]
    if found:
        raise SizeupError(f"{quote(text)} could be {listing(members[n] for n in found)}.")
    choices = listing(members.values())
    raise SizeupError(f"{quote(text)} is nobody who is standing. Choose from {choices}.")


class Referee(ABC):
    """Two fighters under one set of rules: their tables, and one turn with dice."""

    fighters: tuple[Combatant, Combatant]
    moves: tuple[Repertoire, Repertoire]
    commentary: Commentary
    kept_score: tuple[str, ...]  # the position options that the one-turn game does not read

    @property
    def has_brawl(self) -> bool:
        """Whether three or more will stand at once. Only then is there an estimate."""
        return False

    @abstractmethod
    def state(self, asked: Mapping[str, object] | None = None) -> State:
        """The start, but for the position options asked. Refuses any that do not apply."""

    @abstractmethod
    def size(self) -> Size:
        """About how large `contest` would be, without building it."""

    def exchange_size(self) -> Size:
        """About how large `exchange` would be: one phase on one board."""
        size = self.size()
        return size._replace(boards=1, phases=1, slowness=1, cells=size.cells // size.phases)

    @abstractmethod
    def shrink(self) -> str:
        """What to change to make the contest smaller."""

    @abstractmethod
    def contest(self, at: State | None = None) -> Contest:
        """The whole contest, starting from a state."""

    @abstractmethod
    def exchange(self, at: State) -> Contest:
        """This turn alone, scored as damage dealt less damage taken."""

    def locate(self, contest: Contest, state: State) -> Position:
        return contest.locate(state)

    def tables(self) -> Contest:
        """The whole contest for the library, whose questions name positions as the options do."""
        return replace(self.contest(), finder=self._find)

    def _find(self, contest: Contest, asked: Mapping[str, object]) -> Position:
        return self.locate(contest, self.state(asked))

    def at(self, state: State) -> Referee:
        """The same referee, whose `moves` speak for those who are up in a state."""
        return self

    def members(self, state: State, side: Side) -> dict[int, str]:
        """The names of those who stand, by their numbers from 1."""
        return {1: self.fighters[side].title}

    def parts(self, state: State, side: Side, move: Move) -> list[tuple[Repertoire, Move]]:
        """Each member's part in a side's move, with all that he knows."""
        return [(self.moves[side], move)]

    def titles(self, state: State) -> tuple[str, str]:
        """Who is up on each side."""
        you, foe = (listing(self.members(state, side).values(), "and") for side in Side)
        return you, foe

    @abstractmethod
    def statuses(self, state: State) -> list[Status]:
        """How every fighter of every wave stands, YOU's first. The contest may be over."""

    @abstractmethod
    def choosing(self, state: State) -> Choosing:
        """Who sees, and what each side picks. It needs no Contest."""

    @abstractmethod
    def choosers(self, state: State, side: Side) -> list[Chooser]:
        """Each member of a side who stands, with his legal moves and targets."""

    @abstractmethod
    def clock(self, state: State, turns_played: int = 0) -> Clock:
        """The turn and the round. With no turn limit a state counts none, so the caller does."""

    def progress(self, contest: Contest, odds: PlayOdds) -> Progress:
        """How far each side gets under some play, and each fighter's chance of falling."""
        if callable(odds):
            return None  # type: ignore[return-value]
        chances = {"win": 0.0, "draw": 0.0, "loss": 0.0}
        for ending, chance in zip(contest.endings, odds.endings.tolist(), strict=True):
            if "knock-out" in ending.how:
                chances[ending.result] += chance
        falls = [
            Fall(side=word, wave=1, number=1, name=fighter.title, chance=own + chances["draw"])
            for word, fighter, own in zip(
                SIDE_WORDS, self.fighters, (chances["loss"], chances["win"]), strict=True
            )
        ]
        return Progress([], [], falls[Side.YOU]["chance"], falls)

    def leading(self, state: State) -> State:
        """The state in which YOU has a choice to make, if a coin is still to decide that."""
        return state

    @abstractmethod
    def facing(self, state: State) -> State:
        """The state in which YOU answers a move that the foe has shown."""

    def staged(self, state: State, moves: tuple[Move, Move]) -> State:
        """The state in which these moves are played, if they settle who is attacking."""
        return state

    def unrestricted(self, side: Side) -> Referee:
        """The same fight with a fighter free to leave his style, if the rules keep him to it."""
        return self

    @abstractmethod
    def play(
        self, state: State, moves: tuple[Move, Move], dice: Dice, takes: tuple[str, str] = ("", "")
    ) -> Played:
        """Resolve one turn of legal moves, by the same rule that fills the tables.

        `takes` is how each victim shares his damage between ST and HT, if not the usual way.
        """

    def hurt(
        self, state: State, side: Side, amount: str, member: int = 0
    ) -> tuple[State, Ending | None]:
        """Damage from outside the rules: `3`, or `1 st 2 ht`. Member 0 is the only one standing."""
        raise SizeupError("nobody is wounded in this contest.")

    def heal(self, state: State, side: Side, amount: str, member: int = 0) -> State:
        raise SizeupError("nobody is wounded in this contest.")
