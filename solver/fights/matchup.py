"""The whole contest between two known sides from one position: its tables, and their solution."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from payoffs.contest.contest import Contest, Move, Position, Side
from payoffs.game import Game
from payoffs.system.referee import Referee
from payoffs.system.state import State
from solver.engine.backward_induction import Engine, Solved, solve_contest
from solver.engine.odds import Odds
from solver.fights.advice import Option
from solver.fights.solution import perfect_odds


@dataclass(frozen=True)
class Matchup:
    """The tables are built, and solved, when first asked for."""

    game: Game
    referee: Referee
    state: State
    one_turn: bool  # --objective damage
    engine: Engine

    @cached_property
    def contest(self) -> Contest:
        referee = self.referee
        return referee.exchange(self.state) if self.one_turn else referee.contest(self.state)

    @cached_property
    def solved(self) -> Solved:
        return solve_contest(self.contest, self.engine)

    @cached_property
    def odds(self) -> Odds:
        """What comes of perfect play from the start."""
        return perfect_odds(self.solved)

    @property
    def names(self) -> tuple[str, str]:
        return self.referee.fighters[Side.YOU].title, self.referee.fighters[Side.FOE].title

    @property
    def standing(self) -> list[str]:
        """Where things stand, unless it is the start."""
        if self.one_turn or self.state == self.referee.state():
            return []
        return [self.referee.commentary.describe(self.state)]

    def state_at(self, position: Position) -> State:
        return {**self.state, **self.contest.readings(position)}

    @property
    def title(self) -> str:
        return " against ".join(self.names)

    @property
    def facts(self) -> dict[str, object]:
        """The JSON keys that every answer about two fighters ends with."""
        you, foe = self.referee.fighters
        return {"you": you.facts, "foe": foe.facts, **self.game.facts}

    def name(self, move: Move) -> str | None:
        """YOU's name for a move, in JSON."""
        return self.referee.moves[Side.YOU].name(move) or None

    def options_data(self, options: Sequence[Option]) -> list[dict[str, object]]:
        return [
            {"maneuver": str(o.maneuver), "name": self.name(o.maneuver)}
            | {key: getattr(o, key) for key in ("score", "cost", "if_expected", "risky")}
            for o in options
        ]
