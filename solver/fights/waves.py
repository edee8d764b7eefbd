"""How far a side gets, and the odds of any fight: exact where they can be, and else estimated."""

from typing import NamedTuple

from payoffs.game import Game, Who
from payoffs.system.lineup_odds import Progress
from solver.engine.backward_induction import Engine
from solver.engine.odds import Odds
from solver.fights.brawl_estimate import estimate
from solver.fights.matchup import Matchup, is_solvable
from solver.fights.solution import Chances, chances_of, odds_by_ending, perfect_odds


class Prospect(NamedTuple):
    score: float
    chances: Chances
    exact: bool
    interval: tuple[float, float] | None  # of an estimate
    drops: float  # the chance that at least one of YOU's side falls


def progress_of(matchup: Matchup, odds: Odds) -> Progress | None:
    """None for one against one."""
    return matchup.referee.progress(matchup.contest, odds.steps)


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
    referee = game.referee(you, foe)
    state = referee.state()
    if (fights and referee.has_brawl) or not is_solvable(
        referee, engine, no_limit, or_estimate=True
    ):
        found = estimate(referee, state, fights, seed, engine)
        return Prospect(found.score, found.chances, False, found.interval, found.progress.drops)
    matchup = Matchup(game, referee, state, False, engine)
    odds = perfect_odds(matchup.solved)
    if progress := progress_of(matchup, odds):
        drops = progress.drops
    else:
        endings = odds_by_ending(odds)
        drops = sum(c for end, c in endings if end.result != "win" and "knock-out" in end.how)
    return Prospect(matchup.solved.score, chances_of(odds), True, None, drops)
