"""The score of a brawl by search, with its range and its odds.

>>> from payoffs import Game
>>> found = estimate(Game.of().referee("hard 13 st 16 ht 12", "2x average 11 st 8"), fights=400)
>>> found.interval[0] < found.score < found.interval[1]
True
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Ending, Side
from payoffs.system.brawl import ENDLESS, LEFT, LOST, WAVE, WON, Array, Brawl, pack
from payoffs.system.referee import Referee
from payoffs.system.state import Progress, State
from payoffs.text.errors import OptionName, SizeupError
from solver.fights.search.policies import Policy, Searcher, exploiting
from solver.fights.search.rounds import MOST_TURNS, Budget, Sample, practise
from solver.fights.search.values import Learner, likely_turns
from solver.fights.solution import Chances
from solver.kernels.brawl.stage import Effort
from solver.kernels.brawl.value import FEW, Values
from solver.matrix.warm_up import prepare
from solver.progress import progress

_USUAL_FIGHTS = 40_000  # or fewer, if the usual work runs out first
_USUAL_WORK, _WORK_FOR_EACH_MORE = 11e9, 3e9  # for up to eight fighters
AT_THE_TABLE = Budget(4000, 1.5e9)
_QUICK_LOOK = Budget(150, 1e8, challenge=0)
_ENOUGH_FIGHTS = 2000  # to learn a large brawl passably
_MOST_SECONDS = 300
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
    error: float  # the standard error that the dice leave in the score


def estimate(
    referee: Referee, state: State | None = None, fights: int | None = None, seed: int = 0
) -> Estimate:
    """Search a brawl with so many fights, or else with the usual budget."""
    search = Search(referee, state or referee.state(), seed)
    return search.run(search.budget(fights))


class Search:
    """The values of a brawl, learned by playing it from one position."""

    def __init__(
        self, referee: Referee, state: State, seed: int = 0, after: "Search | None" = None
    ) -> None:
        """A search `after` another of the same fight starts with all that the other learned."""
        self.brawl: Brawl = after.brawl if after else pack(referee, state)
        self.start: Array = self.brawl.position(state)
        self.rng = np.random.default_rng([abs(seed), seed < 0])
        self._learner = after.learner.copy() if after else None
        self._standing = int((self.start[:-1, LEFT] > 0).sum())
        # Careful cells are dear, so a large brawl keeps them for its very end.
        careful = FEW if self.brawl.start.shape[0] - 1 <= FEW or self._standing <= FEW else FEW - 1
        self.effort = Effort(
40, 2, careful, 60, 0.08, 0.002, 1
        )

    @property
    def learner(self) -> Learner:
        if self._learner is None:
            prepare(math.inf)  # as plain Python, even the smallest search would take minutes
            self._learner = Learner(self.brawl.rules)
        return self._learner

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

    def _seconds_for(self, fights: int) -> float:
        return fights * self._turns * 2e-6 * (len(self.start) - 1) ** 2

    def seconds(self, budget: Budget) -> float:
        """About how long a budget takes, on one core."""
        return min(self._seconds_for(budget.fights), budget.work / 1e9)

    def check_size(self, budget: Budget) -> None:
        """Refuse what would take many minutes, or would to be of any use."""
        if self._turns > MOST_TURNS / 3 or self._seconds_for(_ENOUGH_FIGHTS) > _MOST_SECONDS:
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
        return Searcher(self.brawl.rules, values, self.effort, seed)

    def harder(self, values: Values, seed: int) -> Searcher:
        """The same with more effort at each position."""
        effort = self.effort._replace(moves=96, patience=3, checked=9999, tolerance=1e-4, flags=1, careful=min(self.effort.careful,5))
        return Searcher(self.brawl.rules, values, effort, seed)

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
        self.parts = played, challenges
        return self._estimate(played, challenges)

    def _challenge(self, side: int, budget: Budget, advance: Callable[[float], object]) -> Sample:
        """Fights in which a side learns to beat the other's play, which stays as it is."""
        fixed = self.searcher(self.learner.values, 0)

        def policy_for(values: Values, seed: int) -> Policy:
            return exploiting(fixed._replace(seed=seed), self.harder(values, seed), side)

        return practise(
            self.learner.copy(), policy_for, self.start, budget, self.rng, advance, 8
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
            # Neither side can do better than the other, so each fight stands for its mirror too.
            played, score, gains = _with_mirror(played), 0.5, [sum(gains) / 2] * 2
            reach = min(0.5, 2 * played.error + 1 / len(played.scores))
            low, high = score - reach, score + reach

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
            error=played.error,
        )

    def _progress(self, played: Sample, shares: list[float]) -> Progress:
        """How far each side gets, with the fights weighted so as to agree with the odds."""
        counts = np.bincount(played.endings, minlength=len(shares))
        weights = (np.array(shares) / np.maximum(counts, 1))[played.endings]
        weights = weights[played.fallen_in] / weights.sum()
        found = self.brawl.progress(self.start, played.before, played.struck, weights)

        # Which of two alike fighters falls is the luck of the order, so they share their chances.
        likenesses = []
        for side in Side:
            for member in self.brawl.brawlers(side):
                is_up = member.wave == self.start[-1, WAVE + self.side(side)]
                position = self.start if is_up else self.brawl.rules.entrances[member.wave - 1]
                likenesses.append((side, member.wave, *position[member.place].tolist()))
        chances: dict[object, list[float]] = {}
        for likeness, fall in zip(likenesses, found.falls, strict=True):
            chances.setdefault(likeness, []).append(fall["chance"])
        for likeness, fall in zip(likenesses, found.falls, strict=True):
            fall["chance"] = math.fsum(chances[likeness]) / len(chances[likeness])
        return found


def _likely_range(score: float, played: Sample, challenges: list[Sample]) -> tuple[float, float]:
    """From what the second side's harder search holds the first to, up to what the first's gets."""
    doubt = 2 * played.error + 0.3 * float(played.scores.std()) + 2 / len(played.scores)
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


def _with_mirror(played: Sample) -> Sample:
    """The fights of a side against itself, and each again with the sides changed over."""

    def both(positions: Array) -> Array:
        mirror = positions.copy()
        mirror[:, :-1] = np.roll(positions[:, :-1], positions.shape[1] // 2, axis=1)
        mirror[:, -1, [WAVE, WAVE + 1]] = positions[:, -1, [WAVE + 1, WAVE]]
        return np.concatenate([positions, mirror])

    endings = played.endings
    reversed_endings = np.where(np.isin(endings, (WON, LOST)), WON + LOST - endings, endings)
    return played._replace(
        scores=np.concatenate([played.scores, 1 - played.scores]),
        endings=np.concatenate([endings, reversed_endings]),
        fallen_in=np.concatenate([played.fallen_in, played.fallen_in + len(endings)]),
        before=both(played.before),
        struck=both(played.struck),
    )
