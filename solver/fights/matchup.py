"""Two fighters at a position, under the rules in force."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from payoffs.contest.contest import Contest, Move, Position, Side
from payoffs.game import Game
from payoffs.system.referee import Referee
from payoffs.system.state import State
from payoffs.text.errors import SizeupError
from solver.engine.backward_induction import Engine, Solved, solve_contest
from solver.engine.limits import check_size, estimate
from solver.fights.advice import Option

_HOPELESS = 64 * 2**30  # bytes: a brawl that needs more is not tried even with --no-limit


@dataclass(frozen=True)
class Matchup:
    game: Game
    referee: Referee
    state: State
    one_turn: bool  # --objective damage
    engine: Engine
    exact: bool = True  # else it is too large for `contest` and `solved`

    @cached_property
    def contest(self) -> Contest:
        referee = self.referee
        return referee.exchange(self.state) if self.one_turn else referee.contest(self.state)

    @cached_property
    def solved(self) -> Solved:
        return solve_contest(self.contest, self.engine)

    @property
    def names(self) -> tuple[str, str]:
        return self.referee.fighters[Side.YOU].title, self.referee.fighters[Side.FOE].title

    @property
    def standing(self) -> list[str]:
        """Where things stand, unless it is the start."""
        moved = self.state != self.referee.state() and not self.one_turn
        return [self.referee.commentary.describe(self.state)] * moved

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


def is_solvable(
    referee: Referee,
    engine: Engine,
    no_limit: bool,
    *,
    or_estimate: bool = False,
    one_turn: bool = False,
    solves: int = 1,
    sweeps: int = 0,
) -> bool:
    """What is too large is refused, unless it is a brawl and an estimate will do."""
    if no_limit and not referee.has_brawl:
        return True
    size = referee.exchange_size() if one_turn else referee.size()
    hopeless = referee.has_brawl and estimate(size, engine).bytes > _HOPELESS
    try:
        if hopeless:
            raise SizeupError(f"this brawl is too large to solve exactly: {referee.shrink()}.")
        if not no_limit:
            check_size(size, engine, solves, referee.shrink(), sweeps)
    except SizeupError as refusal:
        if not referee.has_brawl or one_turn:
            raise
        if not or_estimate:
            raise SizeupError(f"{refusal.flagged} 'sizeup advise' gives an estimate.") from None
        return False
    return True
