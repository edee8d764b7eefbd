from typing import NamedTuple

from payoffs.game import Game, Who
from solver.engine.backward_induction import Engine
from solver.fights.open_fight import Effort, open_fight
from solver.fights.solution import Chances


class Prospect(NamedTuple):
    score: float
    chances: Chances
    exact: bool
    interval: tuple[float, float] | None  # of an estimate
    drops: float  # the chance that at least one of YOU's side falls


def outlook(
    game: Game,
    you: Who,
    foe: Who,
    engine: Engine = "fast",
    no_limit: bool = False,
    fights: int | None = None,
    seed: int = 0,
) -> Prospect:
    """From the start. A number of `fights` asks for an estimate, wherever there is a brawl."""
    fights = fights if game.referee(you, foe).has_brawl else None
    fight = open_fight(game, you, foe, effort=Effort(engine, no_limit, fights=fights, seed=seed))
    found = fight.forecast(fight.start)
    score = found.score
    return Prospect(
        score.value, found.chances, not score.interval, score.interval, found.progress.drops
    )
