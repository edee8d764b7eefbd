"""The odds of a brawl that is too large to solve, from many fights with dice."""

import math
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Ending
from payoffs.gurps.sides.simulation import dice_for, simulate
from payoffs.system.lineup_odds import Progress
from payoffs.system.referee import Referee
from payoffs.system.state import State
from solver.engine.backward_induction import Engine
from solver.fights.brawl_policy import TRIALS
from solver.fights.brawl_policy import Policy as Policy
from solver.fights.solution import Chances
from solver.progress import progress

MOST_FIGHTS = 500_000
_Z = 1.959964  # for 95%
_FIGHTS = 10_000  # the fewest that are always within one point
_ROUGH = 1000  # for fewer fights than this, trying the plans would be most of the work
_CHEAP = 8  # fighters in all; up to here, four times as many fights halve that


class BrawlEstimate(NamedTuple):
    score: float
    interval: tuple[float, float]  # 95%, for the dice alone: it says nothing of the policy
    chances: Chances
    endings: list[tuple[Ending, float]]  # the likeliest first
    progress: Progress
    fights: int
    policy: Policy


def estimate(
    referee: Referee,
    state: State | None = None,
    fights: int | None = None,
    seed: int = 0,
    engine: Engine = "fast",
) -> BrawlEstimate:
    state = state or referee.state()
    policy = Policy(referee, state, engine, TRIALS * ((fights or _FIGHTS) >= _ROUGH))
    gauntlet, rngs = policy.referee.gauntlet, dice_for(policy.referee.gauntlet, seed)
    fighters = sum(len(lineup.members) for lineup in gauntlet.lineups)
    count = fights or _FIGHTS * (4 if fighters <= _CHEAP else 1)
    with progress("Rolling fights", count) as advance:
        results = simulate(
            gauntlet,
            state,
            lambda bout, some: policy.choose(bout, some, rngs),
            count,
            rngs,
            advance,
        )
    counts = np.bincount(results.ended, minlength=len(results.endings)).tolist()
    met = [(ending, n) for ending, n in zip(results.endings, counts, strict=True) if n]
    score = sum(ending.worth * n for ending, n in met) / count
    variance = sum((ending.worth - score) ** 2 * n for ending, n in met) / count
    win, draw, loss = (
        sum(n for ending, n in met if ending.result == result) / count
        for result in ("win", "draw", "loss")
    )
    return BrawlEstimate(
        score,
        _interval(score, variance, count),
        Chances(win, draw, loss, results.turns),
        [(ending, n / count) for ending, n in sorted(met, key=lambda pair: -pair[1])],
        results.progress,
        count,
        policy,
    )


def _interval(mean: float, variance: float, count: int) -> tuple[float, float]:
    """Wilson's, which keeps a width even when every fight went one way."""
    pull = _Z**2 / count
    centre = (mean + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * variance + pull**2 / 4) / (1 + pull)
    return max(0.0, min(mean, centre - reach)), min(1.0, max(mean, centre + reach))
