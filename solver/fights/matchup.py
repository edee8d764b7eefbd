"""The whole contest between two known sides from one position: its tables, and their solution."""

from dataclasses import dataclass
from functools import cached_property

from payoffs.contest.contest import Contest, Position
from payoffs.game import Game
from payoffs.system.referee import Referee
from payoffs.system.state import State
from solver.engine.backward_induction import Engine, Solved, solve_contest
from solver.engine.odds import Odds
from solver.fights.solution import perfect_odds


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
        referee = self.referee
        return referee.exchange(self.state) if self.one_turn else referee.contest(self.state)

    @cached_property
    def solved(self) -> Solved:
        return solve_contest(self.contest, self.engine)

    @cached_property
    def odds(self) -> Odds:
        """What comes of perfect play from the start."""
        return perfect_odds(self.solved)

    def state_at(self, position: Position) -> State:
        return {**self.state, **self.contest.readings(position)}
