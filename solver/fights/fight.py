"""A Fight: what every question is asked of, whether it is exact, estimated or against a stranger.

Each method takes a position: `fight.start`, or one that `fight.after` has given.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, NotRequired, TypedDict

from payoffs.contest.contest import Ending, Move
from payoffs.files.log import Entry
from payoffs.game import Game
from payoffs.positions.position import FightPosition
from payoffs.system.state import Progress
from payoffs.text.errors import Message
from solver.engine.backward_induction import Engine
from solver.engine.limits import Estimate, estimate
from solver.fights.advice import Advice, Counters, Mix, Option, Reply
from solver.fights.checks import Checks
from solver.fights.matchup import Chances, Matchup
from solver.fights.reasons import Stake

if TYPE_CHECKING:
    from solver.fights.search.estimate import Search


class FoeScore(TypedDict):
    """One who an unknown foe may be, and how YOU does against him."""

    fighter: str
    name: str
    foe_damage: NotRequired[int]  # the wounds that he came with, where they were not seen
    chance: float
    score: NotRequired[float]  # what the advice is sure of against him
    if_told: NotRequired[float]  # YOU's score if he were known
    held: NotRequired[float]  # from `verify`: what his best response holds the advice to


class Score(NamedTuple):
    """YOU's score, and how well it is known."""

    value: float
    # Where the true score lies, unless it is exact: likely so for an estimate, and for certain
    # against an unknown foe, where it runs from `value` to the ceiling.
    interval: tuple[float, float] | None = None
    foes: Sequence[FoeScore] = ()  # who an unknown foe may be
    if_told: float | None = None  # the average of the scores against each, if he were known

    @property
    def estimated(self) -> bool:
        """Whether it is a search's, with a likely range."""
        return self.interval is not None and not self.foes

    @property
    def ceiling(self) -> float | None:
        """Against an unknown foe, the most that any play can be sure of."""
        if not self.foes:
            return None
        return self.interval[1] if self.interval else self.value


class Forecast(NamedTuple):
    """How the fight goes from a position, if both sides play as advised."""

    score: Score
    chances: Chances
    endings: Sequence[tuple[Ending, float]]  # those that can happen, the likeliest first
    progress: Progress  # how far each side gets, and who falls
    gap: float  # the largest certificate gap of any matrix
    readings: Mapping[str, int | str]  # the position, by the options that would name it
    endless: float = 0.0  # the part of the draws in which nobody is ever hurt again
    over_by: Mapping[str, float] = {}  # by the end of each turn or round, where there is a limit
    fights: int | None = None  # that an estimate rolled
    policy: str | None = None  # how an estimate's play was found, in words


@dataclass(eq=False)
class Fight(ABC):
    """Two sides under the rules in force. Get one from `open_fight`."""

    game: Game
    start: FightPosition
    engine: Engine = "fast"
    one_turn: bool = False  # the score is this turn's damage, dealt less taken

    def after(self, position: FightPosition, entry: Entry) -> FightPosition:
        """The position after a turn, a wound or a correction. It may have an `ending`."""
        return position.after(entry)

    @property
    def notes(self) -> list[str | Message]:
        """What the user should know of how this fight is answered."""
        return [*self.start.referee.commentary.notes(), *self.start.assumptions]

    @property
    def needs(self) -> Estimate:
        """About what a forecast from the start takes, on one core. It builds nothing."""
        solve = estimate(self.start.referee.size(), self.engine)
        # Following best play takes about as long again, and even the smallest fight is set up.
        return solve._replace(seconds=2 * solve.seconds + 0.005)

    @abstractmethod
    def score(self, position: FightPosition, seen: Move | None = None) -> Score:
        """YOU's score here, or once the foe has shown `seen`. It is quicker than a forecast."""

    @abstractmethod
    def forecast(self, position: FightPosition) -> Forecast:
        """The score and the odds."""

    @abstractmethod
    def advice(self, position: FightPosition) -> Advice:
        """Best play, and the runners-up. With the look, it answers the foe's best move."""

    @abstractmethod
    def counters(self, position: FightPosition) -> Counters:
        """YOU's reply to each move that the foe could show, and what seeing it is worth."""

    def reply(self, position: FightPosition, seen: Move) -> Reply:
        """YOU's reply to one move that the foe has shown."""
        return next(each for each in self.counters(position).replies if each.seen == seen)

    def best(self, position: FightPosition, seen: Move | None) -> Advice | Reply:
        """YOU's best play by what he knows: the advice, or the reply if he was shown `seen`."""
        return self.advice(position) if seen is None else self.reply(position, seen)

    def option(self, position: FightPosition, move: Move, seen: Move | None) -> Option:
        """What any legal move of YOU's scores and costs. `seen` is the foe's, if it was shown."""
        return next(each for each in self.best(position, seen).options if each.maneuver == move)

    @abstractmethod
    def foe_mix(self, position: FightPosition, seen: Move | None, seed: int) -> Mix:
        """A sparring partner's play. `seen` is YOU's move if he has the look; `seed` draws him."""

    @abstractmethod
    def reasons(self, position: FightPosition) -> list[str]:
        """Why the advice is what it is, in sentences."""

    @abstractmethod
    def reply_reasons(self, position: FightPosition, seen: Move | None) -> list[str]:
        """The same for the reply to `seen`, or else to the foe's best move."""

    @abstractmethod
    def check(
        self, position: FightPosition, fights: int | None, seed: int, no_limit: bool
    ) -> Checks:
        """Test the answer by methods that did not make it, rolling so many `fights`."""

    def ways(self, position: FightPosition) -> list[tuple[float, FightPosition]]:
        """The positions with a choice to make, by chance: this one, or those after a coin."""
        return [(1.0, position)]

    def stake(self, position: FightPosition, moves: Collection[Move]) -> Stake | None:
        """A later position in which one of these moves would cost something, if one is known."""
        return None

    def search(self, position: FightPosition) -> Search:
        """A search that has learned a brawl: the one behind an estimate, or else a short one."""
        from solver.fights.search.estimate import AT_THE_TABLE, Search

        search = Search(position.referee, position.state)
        search.run(AT_THE_TABLE._replace(challenge=0))
        return search

    @abstractmethod
    def solved(self, position: FightPosition) -> Matchup:
        """The whole contest from a position, as tables. Refuses where it cannot be had."""

    @abstractmethod
    def against_each(self, position: FightPosition) -> list[Matchup]:
        """The same against each foe that it may be, in the order of a Score's `foes`.

        A known foe has one, and a brawl that is too large to solve has none.
        """
