"""What one more tactical level is worth, in the character points of skill that match it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from math import inf
from statistics import median_low
from typing import NamedTuple, cast

from payoffs.gurps.fighter import LIMITS, Fighter
from payoffs.gurps.points import ARTS, EDITIONS, lowest_skill, skill_cost
from payoffs.gurps.rules import Rules
from payoffs.text.errors import SizeupError
from solver.design.lab import POINT, Lab
from solver.design.spread import Spread
from solver.pool import run_all
from solver.rosters.scores import Pair, afford

MOST_SKILL = 8
"""The most skill that is set against a rank."""

_LEEWAY = 1.5  # a price is about right within this factor


class Trade(NamedTuple):
    """A fighter with one more tactical level meets himself with more skill."""

    fighter: Fighter
    scores: tuple[float, ...]  # the ranked one's, against 0, 1, 2, ... more skill

    @property
    def skill(self) -> float:
        """How much skill brings him within a POINT of even; infinite if none that was tried."""
        return self._evened(range(len(self.scores)))

    def costs(self, rules: Rules, dx: int) -> list[float]:
        """What each amount of skill costs."""
        art, skill = _art(self.fighter), self.fighter.skill
        paid = [skill_cost(rules, art, dx, skill + more) for more in range(len(self.scores))]
        return [cost - paid[0] for cost in paid]

    def worth(self, rules: Rules, dx: int) -> float | None:
        """None if these costs start above his skill."""
        return (
            self._evened(self.costs(rules, dx)) if _short_by(self.fighter, rules, dx) <= 0 else None
        )

    def _evened(self, amounts: Sequence[float]) -> float:
        even = 0.5 + POINT
        if self.scores[0] <= even:
            return 0.0
        for (low, above), (high, below) in pairwise(zip(amounts, self.scores, strict=True)):
            if below <= even:
                return low + (high - low) * (above - even) / (above - below)
        return inf


@dataclass(frozen=True)
class RankPrice:
    rules: Rules
    dx: int
    trades: tuple[Trade, ...]
    left_out: tuple[Fighter, ...]  # their skill is below the lowest that is sold

    @property
    def editions(self) -> dict[int, Rules]:
        """The rules under each edition's costs. A campaign's own costs stand for its edition."""
        other = replace(self.rules, skill_costs=None)
        return {n: replace(other, edition=n) for n in EDITIONS} | {self.rules.edition: self.rules}

    def worths(self, rules: Rules) -> list[float]:
        worths = (trade.worth(rules, self.dx) for trade in self.trades)
        return [worth for worth in worths if worth is not None]

    def worth_under(self, rules: Rules) -> float | None:
        """For the middle fighter: a mean would be infinite if skill fails any one of them."""
        return median_low(worths) if (worths := self.worths(rules)) else None

    @property
    def worth(self) -> float:
        return median_low(self.worths(self.rules))

    def verdict(self, worth: float) -> str:
        if worth > self.rules.rank_cost * _LEEWAY:
            return "cheap"
        return "dear" if worth < self.rules.rank_cost / _LEEWAY else "fair"


def price_rank(lab: Lab, spread: Spread, dx: int) -> RankPrice:
    """Skill that is not sold has no price. One who was named is refused, and others left out."""
    rules, every = cast(Rules, lab.game.rules), cast(Sequence[Fighter], spread.fighters)
    short = {fighter: _short_by(fighter, rules, dx) for fighter in every}
    fighters = [fighter for fighter in short if short[fighter] <= 0]
    left_out = tuple(fighter for fighter in short if short[fighter] > 0)
    if left_out and (spread.source == "named" or not fighters):
        worst = max(left_out, key=short.__getitem__)
        raise SizeupError(
            f"at DX {dx} {_art(worst)} arts start at skill {worst.skill + short[worst]}, so"
            f" {worst.title} has no price to set against a rank. Give his DX with --dx"
            f" ({dx - short[worst]} or less)."
        )
    ladders = [_ladder(fighter) for fighter in fighters]
    jobs = [match for ladder in ladders for match in ladder]
    memory = afford(map(lab.even_work, jobs))
    scores = iter(run_all("Pricing a rank", lab.even_score, jobs, memory=memory))
    trades = (
        Trade(fighter, tuple(islice(scores, len(ladder))))
        for fighter, ladder in zip(fighters, ladders, strict=True)
    )
    return RankPrice(rules, dx, tuple(trades), left_out)


def _art(fighter: Fighter) -> str:
    """A fighter with no art is taken to learn the easy one."""
    return fighter.difficulty or ARTS[0]


def _short_by(fighter: Fighter, rules: Rules, dx: int) -> int:
    return lowest_skill(rules, _art(fighter), dx) - fighter.skill


def _ladder(fighter: Fighter) -> list[Pair[Fighter]]:
    """Under the rank rule skill gives no level, so the rival's stays as it is."""
    level, most = fighter.tactical, min(fighter.skill + MOST_SKILL, LIMITS["skill"][1])
    if level == LIMITS["rank"][1]:
        raise SizeupError(f"{fighter.title} has the highest tactical level, and can buy no more.")
    ranked = replace(fighter, rank=level + 1)
    skills = range(fighter.skill, most + 1)
    return [Pair(ranked, replace(fighter, skill=skill, rank=level)) for skill in skills]
