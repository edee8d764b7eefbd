"""The builds that character points can buy."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import cast

from payoffs.contest.contest import Move
from payoffs.gurps.fighter import LIMITS, Fighter
from payoffs.gurps.points import ARTS, RANKS, builds, lowest_skill, read_dx, skill_cost
from payoffs.gurps.rules import Rules
from payoffs.system.design import Budget, Build, PointBuy
from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import counted, decimal, look_up, whole

_MOST_POINTS = 500


class TacticalPointBuy(PointBuy):
    unit = "point"
    most_saved = 24

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def budget(self, points: object, dx: object, st: object, ht: object, ranks: object) -> Budget:
        return Budget(
            decimal(points, "--points", _MOST_POINTS),
            read_dx(dx),
            RANKS[0] if ranks is None else look_up(str(ranks), {r: r for r in RANKS}, "ranks"),
            Fighter.st if st is None else whole(st, "--st", *LIMITS["st"]),
            Fighter.ht if ht is None else whole(ht, "--ht", *LIMITS["ht"]),
        )

    def builds(
        self, budget: Budget, shares: Callable[[Combatant], Mapping[Move, float]]
    ) -> list[Build]:
        """Each art's best without a rank, and every ranked build that no other such outdoes."""
        every = [build for art in ARTS for build in self._of_art(budget, art)]
        if not every:
            least = max(1, lowest_skill(self.rules, ARTS[0], budget.dx))
            cost = skill_cost(self.rules, ARTS[0], budget.dx, least)
            raise SizeupError(
                f"{budget.points:g} points buy no skill: the cheapest costs {cost:g}."
            )
        plain = {_of(build).difficulty: build for build in every if _of(build).rank is None}
        return [*plain.values(), *_frontier([b for b in every if _of(b).rank is not None])]

    def grown(self, budget: Budget, best: Build) -> Collection[Build]:
        own, halves = _of(best), range(1, 2 * self.most_saved + 1)
        found = {
            build
            for later in (budget._replace(points=budget.points + n / 2) for n in halves)
            for build in _frontier(
                [
                    build
                    for build in self._of_art(later, own.difficulty)
                    if _of(build).skill >= own.skill and build.other_points >= best.other_points
                ]
            )
            if build.points > budget.points
        }
        return sorted(found, key=lambda build: -_of(build).skill)

    def _of_art(self, budget: Budget, art: str) -> list[Build]:
        return [
            build._replace(fighter=replace(_of(build), st=budget.st, ht=budget.ht))
            for build in builds(self.rules, art, budget.dx, budget.points, budget.ranks)
        ]

    def facts(self, build: Build) -> dict[str, object]:
        fighter = _of(build)
        return {
            "fighter": fighter.text,
            "difficulty": fighter.difficulty,
            "skill": fighter.skill,
            "tactical": fighter.tactical,
            "points": build.points,
            "rank_points": build.other_points,
        }

    def terms(self, budget: Budget) -> str:
        price = f"Points are for skill at DX {budget.dx}"
        each = (
            f"{price} + rank. A bought rank, at {counted(self.rules.rank_cost, 'point')} a level,"
        )
        return {
            "replace": f"{each} replaces the tactical level from skill; --ranks off leaves it out.",
            "add": f"{each} adds to the tactical level from skill.",
            "only": f"{each} is the only source of tactical levels.",
            "off": f"{price}. No rank is bought.",
        }[budget.ranks]


def _of(build: Build) -> Fighter:
    return cast(Fighter, build.fighter)


def _frontier(every: Sequence[Build]) -> list[Build]:
    """Those that no other matches in both skill and tactical level. More of either never hurts."""
    kept: list[Build] = []
    for build in sorted(every, key=lambda b: (-_of(b).skill, -_of(b).tactical, b.points)):
        if not kept or _of(build).tactical > _of(kept[-1]).tactical:
            kept.append(build)
    return kept
