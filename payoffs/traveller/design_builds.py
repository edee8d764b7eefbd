"""The builds that skill levels can buy: some go to skill, and the rest to learning moves."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from math import ceil
from typing import cast

from payoffs.contest.contest import Move
from payoffs.system.design import Budget, Build, PointBuy
from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import whole
from payoffs.traveller.fighter import FIELDS, LIMITS, UNTRAINED, Art, Traveller
from payoffs.traveller.rules import TravellerRules
from payoffs.traveller.techniques import Technique

_PLAYED = 0.02  # the least share of best play for which a move may be learned
_MOST_MOVES = 8
_ARTS_TRIED = (2, 1)  # with one level spent on moves, and with two


class TravellerPointBuy(PointBuy):
    unit = "skill level"
    most_saved = 2

    def __init__(
        self, rules: TravellerRules, moves: Mapping[str, Technique], arts: Sequence[Art]
    ) -> None:
        self.rules, self.moves, self.arts = rules, moves, arts

    def budget(self, points: object, dx: object, st: object, ht: object, ranks: object) -> Budget:
        if ranks is not None:
            raise SizeupError("--ranks does not apply to the traveller contest: it has no ranks.")
        return Budget(
            float(whole(points, "--points", *LIMITS["skill"])),
            read_stat(dx, "--dx", "dex"),
            "off",
            read_stat(st, "--st", "str"),
            read_stat(ht, "--ht", "end"),
        )

    def builds(
        self, budget: Budget, shares: Callable[[Combatant], Mapping[Move, float]]
    ) -> list[Build]:
        """No art, the campaign's arts, and the sets of moves that a master would play most."""
        levels = int(budget.points)
        master = Traveller(
            skill=max(0, levels - 1), strength=budget.st, dex=budget.dx, end=budget.ht
        )
        arts = [UNTRAINED, *self.arts, *(self._favourites(shares(master)) if levels else ())]
        costs = {art: self._levels(art.moves) for art in arts}
        return [
            Build(replace(master, skill=levels - cost, art=art), float(levels - cost), cost)
            for art, cost in costs.items()
            if cost <= levels
        ]

    def _favourites(self, shares: Mapping[Move, float]) -> list[Art]:
        played = [n for n, m in self.moves.items() if not m.common and shares.get(n, 0) >= _PLAYED]
        played = sorted(played, key=lambda name: -shares[name])[:_MOST_MOVES]
        sets = [each for size in range(len(played)) for each in combinations(played, size + 1)]
        sets.sort(key=lambda each: -sum(shares[name] for name in each))
        return [
            Art("/".join(each), each)
            for levels, tried in enumerate(_ARTS_TRIED, 1)
            for each in [each for each in sets if self._levels(each) == levels][:tried]
        ]

    def _levels(self, names: Sequence[str]) -> int:
        moves = (self.moves[name] for name in names)
        return ceil(sum(max(1, m.df) for m in moves if not m.common) / self.rules.level_teaches)

    def grown(self, budget: Budget, best: Build) -> Collection[Build]:
        own = cast(Traveller, best.fighter)
        skills = range(own.skill + 1, min(own.skill + self.most_saved, LIMITS["skill"][1]) + 1)
        return [Build(replace(own, skill=n), float(n), best.other_points) for n in skills]

    def facts(self, build: Build) -> dict[str, object]:
        own = cast(Traveller, build.fighter)
        return {
            "fighter": own.text,
            "skill": own.skill,
            "moves": list(own.art.moves if own.art else ()),
            "points": build.points,
            "move_points": build.other_points,
        }

    def terms(self, budget: Budget) -> str:
        return (
            "Points are levels for skill + moves. By our ruling a level teaches"
            f" {self.rules.level_teaches} DF of moves (level-teaches). Only the sets that a master"
            " plays most are tried."
        )


def read_stat(given: object, flag: str, stat: str) -> int:
    usual: int = getattr(Traveller, FIELDS[stat])
    return usual if given is None else whole(given, flag, *LIMITS[stat])
