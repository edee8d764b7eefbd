"""Check a search by a second one, and by fights that the Referee itself runs."""

import math
import random

import numpy as np

from payoffs.contest.contest import Side
from payoffs.contest.dice import thrown
from payoffs.system.brawl import ENDLESS
from payoffs.system.referee import Referee
from payoffs.system.state import State
from payoffs.text.spelling import percent
from solver.fights.checks import Check, Checks, dice_check, fights_to_roll
from solver.fights.search.estimate import Estimate, Search, estimate
from solver.fights.search.rounds import MOST_TURNS
from solver.kernels.brawl.turn import drawn
from solver.progress import progress

_FALSE_ALARM = 1e-4  # the chance that right odds fail the dice check
_PLAYS_IN_A_TURN = 30  # a turn, with its search, takes as long as this many of a solved duel's


def check_search(
    referee: Referee,
    state: State,
    search: Search,
    found: Estimate,
    fights: int | None,
    seed: int,
    no_limit: bool,
) -> Checks:
    """Whether a second search agrees with what the first `found`, and real dice with its odds."""
    second = estimate(referee, state, found.fights, abs(seed) + 1)
    (low, high), (second_low, second_high) = found.interval, second.interval
    strategy = Check(
        name="strategy",
        passed=second_low <= high and low <= second_high,
        found=f"A second search, with other dice, gives {percent(second.score)}, likely"
        f" {percent(second_low)} to {percent(second_high)}. A harder search against the advised"
        f" play gains the foe {100 * found.gains[Side.FOE]:.1f} points.",
    )
    fights = fights_to_roll(fights, _PLAYS_IN_A_TURN * found.chances.turns, no_limit)
    simulated = _play_by_the_referee(referee, state, search, fights, seed)
    # Bernstein's bound, and what the search's own dice and its last rounds' learning may add.
    surprise = math.log(2 / _FALSE_ALARM) / fights
    luck = math.sqrt(2 * found.score * (1 - found.score) * surprise) + 2 * surprise / 3
    luck += (high - low) / 2
    odds = dice_check(found.score, simulated, fights, luck)
    return Checks([strategy, odds], simulated, fights, luck, 0.0, sum(found.gains))


def _play_by_the_referee(
    referee: Referee, start: State, search: Search, fights: int, seed: int
) -> float:
    """YOU's mean score when both sides play as the search would, and the Referee runs each turn."""
    brawl, rng = search.brawl, random.Random(seed)
    searcher, dice = search.searcher(search.learner.values, 0), thrown(rng)
    states, total = [start] * fights, 0.0
    with progress("Rolling fights", fights) as advance:
        for _ in range(MOST_TURNS):
            positions = np.array([brawl.position(state) for state in states])
            mixes, going = searcher.solve(positions)[0], []
            for state, position, plans, weights in zip(states, positions, *mixes[:2], strict=True):
                yours, his = (
                    brawl.move(
                        position, side, plans[drawn(weights[search.side(side)], rng.random())]
                    )
                    for side in Side
                )
                played = referee.play(state, (yours, his), dice)
                if played.ending:
                    total += played.ending.worth
                    advance(1)
                else:
                    going.append(played.state)
            if not (states := going):
                break
    return (total + len(states) * brawl.endings[ENDLESS].worth) / fights
