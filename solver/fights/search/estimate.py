"""The score of a brawl by search, with its range and its odds.

>>> from payoffs import Game
>>> found = estimate(Game.of().referee("hard 13 st 16 ht 12", "2x average 11 st 8"), fights=400)
>>> found.interval[0] < found.score < found.interval[1]
True
"""

import copy
import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Ending, Side
from payoffs.system.brawl import ENDLESS, LEFT, LOST, WON, Array, Brawl, pack
from payoffs.system.referee import Referee
from payoffs.system.state import Progress, State
from payoffs.text.errors import OptionName, SizeupError
from solver.fights.matchup import Chances
from solver.fights.search.policies import Policy, Searcher, exploiting
from solver.fights.search.rounds import Budget, Sample, practise
from solver.fights.search.values import Learner, likely_turns, on_guard, turn_seconds
from solver.kernels.brawl.stage import Effort
from solver.kernels.brawl.value import FEW, Values
from solver.kernels.compiler import prepare
from solver.progress import progress

AT_THE_TABLE = Budget(2000, 4e8)
_QUICK_LOOK = Budget(100, 2e7, challenge=0)
_USUAL_FIGHTS = 40_000  # or fewer, if the usual work runs out first
_USUAL_WORK, _WORK_FOR_EACH_MORE = 6e9, 1.8e9  # for up to eight fighters
_TRIAL = 0.05  # of a budget, for each first trial. It is enough for a fight that is no contest
_NO_CONTEST, _NO_DOUBT = 0.002, 0.05  # its score's distance from 0 or 1, and its range's

# A small brawl gets true cells throughout. In a large one the effort is better spent on fights.
_SMALL = Effort(moves=64, patience=3, careful=FEW, checked=60, grain=0.1, tolerance=0.002)
_LARGE = _SMALL._replace(careful=FEW - 1, tolerance=0.005)
_CHALLENGE_ROUNDS = 8

# Values that fit perfectly would give every fight the same score, so the range takes in a share of
# the scores' spread. It also allows for good play that no search found, most in an even fight.
# Both were set on drawn brawls: see benchmarks/sides.py.
_MISFIT, _UNSEEN = 0.3, 0.015

_ENOUGH_FIGHTS = 200  # for an estimate of any use
_LONGEST = 250  # turns. Past this, too few fights fit in the usual budget to learn from
_MOST_SECONDS = 300
_WORK_IN_A_SECOND = 6e8
_NEVER_SURE = 1e-6


class Estimate(NamedTuple):
    """What a search found, for YOU."""

    score: float
    interval: tuple[float, float]  # where the score of perfect play is likely to lie
    chances: Chances
    endings: list[tuple[Ending, float]]  # the likeliest first
    progress: Progress
    fights: int  # that were played
    gains: tuple[float, float]  # by YOU's harder search against the foe's play, and by the foe's


def estimate(
    referee: Referee, state: State | None = None, fights: int | None = None, seed: int = 0
) -> Estimate:
    """Search a brawl with so many fights, or else with the usual budget."""
    search = Search(referee, state or referee.state(), seed)
    return search.estimate(search.budget(fights))


class Search:
    """The values of a brawl, learned by playing it from one position."""

    def __init__(
        self, referee: Referee, state: State, seed: int = 0, after: "Search | None" = None
    ) -> None:
        """A search `after` another of the same fight starts with all that the other learned."""
        self.brawl: Brawl = after.brawl if after else pack(referee, state)
        self.start: Array = self.brawl.position(state)
        self.rules = self.brawl.rules  # or a narrower menu, where that plays better
        self.rng = np.random.default_rng([abs(seed), seed < 0])
        is_small = np.count_nonzero(self.start[:-1, LEFT]) <= FEW
        self.effort = _SMALL if is_small else _LARGE
        if after:
            self.learner = after.learner.copy()

    @cached_property
    def learner(self) -> Learner:
        prepare(math.inf)  # as plain Python, even the smallest search would take minutes
        return Learner(self.brawl.rules)

    def side(self, side: Side) -> int:
        """A side's number in the arrays."""
        return int(side is not self.brawl.first)

    def for_you(self, score: float) -> float:
        """YOU's score, from the first side's."""
        return score if self.brawl.first is Side.YOU else 1 - score

    def budget(self, fights: int | None, rough: bool = False) -> Budget:
        """Just so many fights; or else the usual budget, or a `rough` one for a quick look."""
        if fights:
            return Budget(fights)
        if rough:
            return _QUICK_LOOK
        width = len(self.start) - 1
        return Budget(_USUAL_FIGHTS, _USUAL_WORK + _WORK_FOR_EACH_MORE * max(0, width - 8))

    @cached_property
    def _turns(self) -> float:
        return likely_turns(self.brawl.rules, self.start)

    def seconds(self, budget: Budget) -> float:
        """About how long a budget takes, on one core."""
        fights = budget.fights * self._turns * turn_seconds(self.brawl.rules)
        return min(fights, budget.work / _WORK_IN_A_SECOND)

    def check_size(self, budget: Budget) -> None:
        """Refuse what would take many minutes, or would to be of any use."""
        if self._turns > _LONGEST or self.seconds(Budget(_ENOUGH_FIGHTS)) > _MOST_SECONDS:
            fault = f"a fight would take about {self._turns:,.0f} turns. Lower ST, HT or armor"
        elif (seconds := self.seconds(budget)) > _MOST_SECONDS:
            fault = f"it would take about {seconds / 60:,.0f} minutes. Roll fewer fights"
        else:
            return
        raise SizeupError(
            f"this brawl is too large even to estimate: {fault}, or go on with ",
            OptionName("no_limit", True),
            ".",
        )

    def searcher(self, values: Values, seed: int) -> Searcher:
        """The play that the search is made of."""
        return Searcher(self.rules, values, self.effort, seed)

    def harder(self, values: Values, seed: int) -> Searcher:
        """A play with more effort at each position, and every move open."""
        effort = self.effort._replace(moves=96, checked=96**2, tolerance=1e-4)
        return Searcher(self.brawl.rules, values, effort, seed)

    def estimate(self, budget: Budget | None = None) -> Estimate:
        """A whole search, from nothing. A budget of work ends early if the fight is no contest."""
        budget = budget or self.budget(None)
        if budget.fights < _ENOUGH_FIGHTS:
            return self.run(budget)
        trial = budget.part(_TRIAL)
        rest = Budget(budget.fights - 3 * trial.fights, budget.work * (1 - 3 * _TRIAL))
        glance = self.run(trial)
        # A long defense that chips away gains too little in any one turn to be found step by step.
        # So each side tries it whole.
        guards = [self._on_guard(side) for side in Side]
        yours, his = (guard.run(trial._replace(challenge=0)) for guard in guards)
        gains = yours.score - glance.score, glance.score - his.score
        fights = glance.fights + yours.fights + his.fights

        if max(gains) > _NO_CONTEST:
            side, half = Side(int(gains[1] > gains[0])), rest.part(0.5)
            held = guards[side].run(half)
            self.learner = guards[side].learner.copy()
            found = self.run(half._replace(fights=rest.fights - half.fights))
            fights += held.fights + found.fights
            if (held.score > found.score) == (side is Side.YOU):
                found, self.learner, self.rules = held, guards[side].learner, guards[side].rules
        elif budget.work < math.inf and _is_no_contest(glance):
            found = glance
        else:
            found = self.run(rest)
            fights += found.fights
        return found._replace(fights=fights)

    def _on_guard(self, side: Side) -> "Search":
        """A search from here on in which a side puts all on defense, until it comes to a duel."""
        other = copy.copy(self)
        other.learner, other.rules = self.learner.copy(), on_guard(self.rules, self.side(side))
        return other

    def run(self, budget: Budget) -> Estimate:
        """Learn the brawl, and then let each side try to beat the other's play."""
        challenge = budget.challenge
        each = budget.part(challenge)
        own = Budget(budget.fights - 2 * each.fights, budget.work * (1 - 2 * challenge))
        learner = self.learner
        with progress("Searching", 100) as advance:
            played = practise(
                learner,
                lambda values, seed: self.searcher(values, seed).solve,
                self.start,
                own,
                self.rng,
                lambda share: advance(100 * share * (1 - 2 * challenge)),
            )
            challenges = [
                self._challenge(side, each, lambda share: advance(100 * share * challenge))
                for side in range(2 if each.fights else 0)
            ]
        return self._estimate(played, challenges)

    def _challenge(self, side: int, budget: Budget, advance: Callable[[float], object]) -> Sample:
        """Fights in which a side learns to beat the other's play, which stays as it is."""
        fixed = self.searcher(self.learner.values, 0)

        def policy_for(values: Values, seed: int) -> Policy:
            return exploiting(fixed._replace(seed=seed), self.harder(values, seed), side)

        learner = self.learner.copy()
        return practise(
            learner, policy_for, self.start, budget, self.rng, advance, _CHALLENGE_ROUNDS
        )

    def _estimate(self, played: Sample, challenges: list[Sample]) -> Estimate:
        score = min(max(played.mean, _NEVER_SURE), 1 - _NEVER_SURE)
        if (played.endings == ENDLESS).all():
            score = self.brawl.rules.draw
        gains = [0.0, 0.0]
        if challenges:
            gains = [max(0.0, challenges[0].mean - score), max(0.0, score - challenges[1].mean)]
        low, high = _likely_range(score, played, challenges)
        if self.brawl.is_mirrored and np.array_equal(self.start, self.brawl.start):
            # Neither side can do better than the other, so only the odds are in doubt.
            reach = min(0.5, 2 * played.error + 1 / len(played.scores))
            score, low, high = 0.5, 0.5 - reach, 0.5 + reach

        shares = _shares_of_endings(played, score, self.brawl.rules.draw)
        endings = [
            (end, share) for end, share in zip(self.brawl.endings, shares, strict=True) if share
        ]
        win, draw, loss = (
            sum(share for ending, share in endings if ending.result == result)
            for result in ("win", "draw", "loss")
        )
        low, high = sorted(map(self.for_you, (low, high)))
        return Estimate(
            score=self.for_you(score),
            interval=(low, high),
            chances=Chances(float(win), float(draw), float(loss), played.turns),
            endings=sorted(endings, key=lambda pair: -pair[1]),
            progress=self._progress(played, shares),
            fights=played.played + sum(each.played for each in challenges),
            gains=(gains[self.side(Side.YOU)], gains[self.side(Side.FOE)]),
        )

    def _progress(self, played: Sample, shares: list[float]) -> Progress:
        """How far each side gets, with the fights weighted so as to agree with the odds."""
        counts = np.bincount(played.endings, minlength=len(shares))
        weights = (np.array(shares) / np.maximum(counts, 1))[played.endings]
        weights = weights[played.fallen_in] / weights.sum()
        return self.brawl.progress(self.start, played.before, played.struck, weights)


def _is_no_contest(found: Estimate) -> bool:
    """Whether one side is all but sure to win, or every fight is drawn."""
    low, high = found.interval
    is_sure = min(found.score, 1 - found.score) < _NO_CONTEST and high - low < _NO_DOUBT
    return is_sure or found.chances.draw == 1


def _likely_range(score: float, played: Sample, challenges: list[Sample]) -> tuple[float, float]:
    """From what the second side's harder search holds the first to, up to what the first's gets."""
    dice = 2 * played.error + 2 / len(played.scores)  # the last is for upsets too rare to be seen
    misfit = _MISFIT * float(played.scores.std())
    doubt = dice + misfit + _UNSEEN * 2 * math.sqrt(score * (1 - score))
    low, high = score - doubt, score + doubt
    if challenges:
        high = max(high, challenges[0].mean + challenges[0].error)
        low = min(low, challenges[1].mean - challenges[1].error)
    return max(0.0, low), min(1.0, high)


def _shares_of_endings(played: Sample, score: float, draw: float) -> list[float]:
    """The chance of each ending. The draws are counted, and the score settles the rest."""
    shares = np.bincount(played.endings, minlength=5) / len(played.endings)
    shares[[WON, LOST]] = 0
    room = min(score / draw if draw else 1, (1 - score) / (1 - draw) if draw < 1 else 1)
    if shares.sum() > room:
        shares *= room / shares.sum()
    drawn = shares.sum()
    shares[WON] = max(0.0, score - draw * drawn)
    shares[LOST] = max(0.0, 1 - score - (1 - draw) * drawn)
    return [float(share) for share in shares]
