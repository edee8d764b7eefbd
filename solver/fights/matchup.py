"""The whole contest between two known sides from one position: its tables, values and odds."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from payoffs.contest.contest import Contest, Ending, Floats, Position, Side
from payoffs.game import Game
from payoffs.system.referee import Referee
from payoffs.system.state import State
from solver.engine.backward_induction import Engine, Solved, solve_contest
from solver.engine.odds import Odds, play_out


class Chances(NamedTuple):
    """How the contest ends for YOU when both play perfectly, and its expected length.

    A stand-off that never ends is a draw, and counts as lasting to its first turn.
    """

    win: float
    draw: float
    loss: float
    turns: float


@dataclass(frozen=True)
class Matchup:
    """The tables are built, and solved, when first asked for."""

    game: Game
    referee: Referee
    state: State
    one_turn: bool  # the score is this turn's damage, dealt less taken
    engine: Engine

    @cached_property
    def contest(self) -> Contest:
        """The tables of the whole contest, or of this turn alone."""
        referee = self.referee
        return referee.exchange(self.state) if self.one_turn else referee.contest(self.state)

    @cached_property
    def solved(self) -> Solved:
        """The value of every position."""
        return solve_contest(self.contest, self.engine)

    @cached_property
    def odds(self) -> Odds:
        """What comes of perfect play from the start."""
        return perfect_odds(self.solved)

    def state_at(self, position: Position) -> State:
        """A position of the tables, as the referee knows it."""
        return {**self.state, **self.contest.readings(position)}


def perfect_odds(solved: Solved, start: Position | None = None) -> Odds:
    """What comes of perfect play by both sides."""
    return play_out(solved.contest, solved.strategy(Side.YOU), solved.strategy(Side.FOE), start)


def chances_of(odds: Odds) -> Chances:
    """The figures of some odds that an answer shows."""
    return Chances(odds.win, odds.draw, odds.loss, odds.turns)


def odds_by_ending(odds: Odds) -> list[tuple[Ending, float]]:
    """The endings that can happen, the likeliest first."""
    return likeliest_endings(odds.contest, odds.endings, odds.endless)


def likeliest_endings(
    contest: Contest, chances: Floats, endless: float = 0.0
) -> list[tuple[Ending, float]]:
    """The same from the chance of each of a contest's endings, and that of a stand-off."""
    totals: dict[Ending, float] = {}
    endings = (*contest.endings, contest.endless)
    for ending, chance in zip(endings, [*chances.tolist(), endless], strict=True):
        totals[ending] = totals.get(ending, 0.0) + chance
    return sorted(((e, c) for e, c in totals.items() if c), key=lambda pair: -pair[1])
