"""All that one `price` asks: effects, the rank, or both."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from payoffs.game import Game
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, listing
from solver.design.effects import EffectPrice, price_effects
from solver.design.lab import Lab
from solver.design.ranks import RankPrice, Trade, price_rank
from solver.design.spread import Spread, spread_of
from solver.questions.old_answer import Answer, Record
from solver.questions.setup import FOLDERS, SOLVING, Setup, Several, question

ALL, RANK = "all", "rank"


@dataclass(frozen=True, eq=False, repr=False)
class Prices(Answer):
    game: Game
    effect_prices: Sequence[EffectPrice]
    rank_price: RankPrice | None
    spread: Spread
    coin: str  # what the effects' costs are paid in

    def records(self) -> Sequence[Record]:
        rank = self.rank_price
        trades = [{"what": RANK, **_trade_data(rank, t)} for t in rank.trades] if rank else []
        return [
            {"what": price.ware.name, **worth._asdict()}
            for price in self.effect_prices
            for worth in price.worths
        ] + trades

    def _gist(self) -> str:
        parts = [f"{p.ware.name}: {listing(p.fair_costs)}" for p in self.effect_prices]
        parts += [f"{RANK}: {self.rank_price.worth:.1f}"] if self.rank_price else []
        return f"Fair costs. {'; '.join(parts)}."

    def _figures(self) -> Record:
        return {
            "effects": [_effect_data(price) for price in self.effect_prices],
            "rank": self.rank_price and _rank_data(self.rank_price),
            **self.spread.facts,
            **self.game.facts,
        }


@question(*SOLVING, *FOLDERS)
def price(
    setup: Setup, what: str = ALL, *fighters: Several, standard: bool = False, dx: int | None = None
) -> Prices:
    """What should an effect cost in tactical points, or a `"rank"` in character points?

    `what` may be made up: `"stagger=2,lasts=2"`. In MegaTraveller it is a move, priced in DF.

    >>> import sizeup
    >>> sizeup.price("rank", "hard 12 st 4 ht 4").rank["verdict"]
    'cheap'
    """
    lab = Lab.of(setup)
    prices, said = lab.design.prices, fold(what)
    # A campaign's effect keeps its name, even if that is `all` or `rank`.
    if general := said in (ALL, RANK) and said not in prices.wares():
        wares = list(prices.wares().values()) if said == ALL else []
    else:
        wares = [prices.ware(what, (*[RANK] * prices.sells_ranks, ALL))]
    if general and said == RANK and not prices.sells_ranks:
        raise SizeupError(f"the {lab.game.contest} contest has no ranks. Price a move, or all.")
    ranked = general and prices.sells_ranks
    if dx is not None and not ranked:
        raise SizeupError("--dx applies only to the price of a rank: effects cost no skill.")
    spread = spread_of(lab, setup.gather(*fighters).fighters, standard)
    rank = price_rank(lab, spread, lab.design.dx(dx)) if ranked else None
    found = price_effects(lab, wares, spread.matches, setup.note if general else None)
    for ware in wares:
        for idle in prices.idle(ware, spread.fighters):
            setup.note(idle)
    return Prices(lab.game, found, rank, spread, prices.coin)


def _finite(number: float | None) -> float | None:
    return None if number == inf else number


def _effect_data(price: EffectPrice) -> dict[str, object]:
    return {
        "name": price.ware.name,
        "cost": price.ware.cost,
        "not_automatic_from": price.not_automatic_from,
        "useless_from": price.useless_from,
        "fair_costs": list(price.fair_costs),
        "costs": [worth._asdict() for worth in price.worths],
    }


def _trade_data(rank: RankPrice, trade: Trade) -> dict[str, object]:
    return {
        "fighter": trade.fighter.title,
        "score": trade.scores[0],
        "skill": _finite(trade.skill),
        **{f"worth_{n}e": _finite(trade.worth(r, rank.dx)) for n, r in rank.editions.items()},
    }


def _rank_data(rank: RankPrice) -> dict[str, object]:
    worth = rank.worth
    return {
        "cost": rank.rules.rank_cost,
        "worth": _finite(worth),
        "verdict": rank.verdict(worth),
        **{f"worth_{n}e": _finite(rank.worth_under(rules)) for n, rules in rank.editions.items()},
        "dx": rank.dx,
        "trades": [{**_trade_data(rank, trade), "scores": trade.scores} for trade in rank.trades],
    }
