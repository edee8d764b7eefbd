"""All that one `price` asks: effects, the rank, or both."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from payoffs.gurps.maneuvers import Effect
from payoffs.spelling import fold
from solver.studies.lab.bench import Bench
from solver.studies.lab.effects import EffectPrice, effect_named, effects_on_sale, price_effect
from solver.studies.lab.ranks import RankPrice, price_rank
from solver.studies.lab.spread import Spread

ALL, RANK = "all", "rank"


class Wares(NamedTuple):
    effects: Sequence[Effect]
    rank: bool


class Prices(NamedTuple):
    effects: Sequence[EffectPrice]
    rank: RankPrice | None
    spread: Spread


def wares(bench: Bench, what: str) -> Wares:
    """A campaign's effect keeps its name, even if that is `all` or `rank`."""
    if fold(what) in (ALL, RANK) and fold(what) not in bench.rules.all_effects:
        return Wares(list(effects_on_sale(bench).values()) if fold(what) == ALL else [], True)
    return Wares([effect_named(bench, what, (RANK, ALL))], False)


def prices(bench: Bench, asked: Wares, spread: Spread, dx: int) -> Prices:
    rank = price_rank(bench, spread, dx) if asked.rank else None
    return Prices(
        [price_effect(bench, each, spread.matches) for each in asked.effects], rank, spread
    )
