"""`price`: what an effect or a move is worth at each cost, and a rank in points of skill."""

from collections.abc import Sequence
from functools import partial
from itertools import compress, islice, pairwise
from math import inf
from statistics import fmean, median_low
from typing import Literal, NamedTuple, TypeAlias, TypedDict, Unpack

from payoffs.contest.contest import Side
from payoffs.system.design import ALL, RANK, RankTerms, Ware
from payoffs.system.referee import Combatant
from payoffs.text.errors import Message, OptionName, SizeupError
from payoffs.text.spelling import fold
from solver.design.lab import (
    POINT,
    Lab,
    LabOptions,
    Match,
    MatchesAnswer,
    choose_matches,
    fighters_in,
    own_score,
    shares,
)
from solver.fights.advice import beyond_tie
from solver.fights.matchup import perfect_odds
from solver.progress import progress
from solver.questions.answer import Record
from solver.questions.setup import Setup, Several

AUTOMATIC = 2 / 3
"""The share of turns from which an effect is an automatic pick."""

_LEEWAY = 1.5  # a rank's price is fair within this factor
_SOLVES = 4  # for one match at one cost

Fairness: TypeAlias = Literal["cheap", "fair", "dear"]
Usefulness: TypeAlias = Literal["automatic", "choice", "useless"]


class AtCost(TypedDict):
    """An effect at one cost, over the fighters who know it."""

    cost: int
    gain: float  # in score, on average, when he alone has it
    best_gain: float  # for the fighter who gains most
    use: float  # its share of turns when both have it
    verdict: Usefulness
    maneuvers: dict[str, str]  # by name, what each named maneuver that carries it becomes


class EffectPrice(TypedDict):
    """An effect, or a move, at every cost."""

    name: str
    cost: int | None  # now; None for one that was made up
    verdict: Fairness | None  # on that cost; None without one, or if no cost is fair
    not_automatic_from: int
    useless_from: int
    fair_costs: list[int]
    costs: list[AtCost]  # from 0 until it is useless, and as far as its cost now
    opened: bool  # priced as open to all, since none of the fighters can play a maneuver with it


class Trade(TypedDict):
    """A fighter with one more tactical level meets himself with more skill.

    An amount is None where no skill on sale is a match for the rank.
    """

    fighter: str
    tactical: int  # before the rank
    score: float  # against his twin
    scores: list[float]  # against 0, 1, 2, ... more skill
    skill: float | None  # that brings him within a POINT of even
    worth_3e: float | None  # the cost of that skill
    worth_4e: float | None
    costs: dict[str, list[float] | None]  # by edition, of each amount of skill; None if not sold
    verdict: Fairness


class RankPrice(TypedDict):
    """What a rank is worth to the middle fighter. A worth is None where skill cannot match it."""

    cost: int
    worth: float | None
    verdict: Fairness
    worth_3e: float | None
    worth_4e: float | None
    edition: int  # whose costs give `worth`
    own_costs: bool  # the campaign's table stands for that edition's
    dx: int
    trades: list[Trade]
    left_out: list[str]  # their skill is below the lowest that is sold


class Prices(MatchesAnswer):
    """What effects and ranks should cost."""

    effects: list[EffectPrice]
    rank: RankPrice | None
    coin: str  # what the effects' costs are paid in

    def records(self) -> Sequence[Record]:
        """One for each effect at each cost, and for each fighter's rank."""
        figures = ("cost", "gain", "best_gain", "use", "verdict")
        records: list[Record] = [
            {"what": effect["name"]} | {key: each.get(key) for key in figures}
            for effect in self.effects
            for each in effect["costs"]
        ]
        for trade in self.rank["trades"] if self.rank else []:
            keys = ("fighter", "score", "skill", "worth_3e", "worth_4e")
            records.append({"what": RANK} | {key: trade.get(key) for key in keys})
        return records


def price(
    what: str = ALL,
    *fighters: Several,
    standard: bool = False,
    dx: int | str | None = None,
    **options: Unpack[LabOptions],
) -> Prices:
    """What should an effect cost in tactical points, or a `"rank"` in character points?

    `what` may be made up: `"stagger=2,lasts=2"`. In MegaTraveller it is a move, priced in DF.

    >>> import sizeup
    >>> sizeup.price("rank", "hard 12 st 4 ht 4").rank["verdict"]
    'cheap'
    """
    setup = Setup.of(options, LabOptions)
    lab, what = Lab.of(setup), str(what)
    lab.design.wares(what, ())  # a typo is refused before close matches are sought
    matches, facts = choose_matches(lab, setup.gather(*fighters).fighters, standard)
    everyone = fighters_in(matches)
    wares = lab.design.wares(what, everyone)
    general = fold(what) in (ALL, RANK) and all(fold(ware.name) != fold(what) for ware in wares)
    rank = None
    if general and lab.design.rank_terms:
        named = facts["source"] == "named"
        rank = _price_rank(lab, everyone, named, lab.design.rank_terms, lab.design.dx(dx))
    elif dx is not None:
        raise SizeupError(
            OptionName("dx"), " applies only to the price of a rank: effects cost no skill."
        )
    effects = []
    with progress("Pricing", len(wares)) as advance:
        for ware in wares:
            if effect := _price_ware(lab, ware, matches):
                effects.append(effect)
            elif general:
                setup.note(Message("Left out: ", ware.out_of_reach))
            else:
                raise SizeupError(ware.out_of_reach)
            setup.note(*ware.notes)
            advance(1)
    return Prices(effects=effects, rank=rank, coin=lab.design.coin, notes=setup.notes, **facts)


class Tried(NamedTuple):
    """What a ware did for one fighter."""

    has_it: bool = False
    gain: float = 0.0
    use: float = 0.0


def _price_ware(lab: Lab, ware: Ware, matches: Sequence[Match]) -> EffectPrice | None:
    """Try each cost from 0 up. None if no fighter could use it, even for free."""
    costs: list[AtCost] = []
    for cost, offer in enumerate(ware.offers):
        own = lab.edited(offer.edits).under(offer.rules)
        pairs = [Match(*(offer.fighters.get(each, each) for each in match)) for match in matches]
        if not cost:  # it is the slowest, and about half of the others are tried too
            own.afford(pairs, _SOLVES * len(ware.offers) / 2)
        found = own.study(f"Pricing {ware.name}", partial(try_ware, ware.name), pairs, _SOLVES)
        sides = [tried for both in found for tried in both]
        if not cost:  # the means are over those who could use it for free
            counted = [tried.has_it for tried in sides]
        if not (known := list(compress(sides, counted))):
            return None
        best_gain, use = max(each.gain for each in known), fmean(each.use for each in known)
        verdict: Usefulness = "choice"
        if best_gain < POINT:
            verdict = "useless"
        # A free effect goes unused only on turns where it changes nothing.
        elif use >= AUTOMATIC or (lab.design.free_is_automatic and not cost):
            verdict = "automatic"
        costs.append(
            AtCost(
                cost=cost,
                gain=fmean(each.gain for each in known),
                best_gain=best_gain,
                use=use,
                verdict=verdict,
                maneuvers=_named_carriers(own, pairs, ware.name),
            )
        )
        if verdict == "useless" and cost >= (ware.cost or 0):
            break

    first = max((each["cost"] + 1 for each in costs if each["verdict"] == "automatic"), default=0)
    last = max((each["cost"] + 1 for each in costs if each["verdict"] != "useless"), default=0)
    judged = ware.cost is not None and first < last
    return EffectPrice(
        name=ware.name,
        cost=ware.cost,
        verdict=_fairness(ware.cost or 0, first, last - 1) if judged else None,
        not_automatic_from=first,
        useless_from=last,
        fair_costs=list(range(first, last)),
        costs=costs,
        opened=ware.opened,
    )


def try_ware(name: str, lab: Lab, match: Match) -> list[Tried]:
    """For each side, what he gains by having a ware alone, and how often he uses it."""
    both = lab.referee(match).contest()
    moves = [{move for move in own if lab.design.carries(move, name)} for own in both.moves]
    if not any(moves):
        return [Tried(), Tried()]
    alone = [both.without(side.other, moves[side.other]) for side in Side]
    mirrored = match.you == match.foe and lab.design.fair
    neither = 0.5 if mirrored else lab.solve(alone[0].without(Side.YOU, moves[0])).score
    odds = perfect_odds(lab.solve(both))

    def tried(side: Side) -> Tried:
        gain = own_score(side, lab.solve(alone[side]).score) - own_score(side, neither)
        used = sum(share for move, share in shares(odds, side).items() if move in moves[side])
        return Tried(bool(moves[side]), beyond_tie(gain), min(1.0, float(used)))

    return [tried(Side.YOU)] * 2 if mirrored else list(map(tried, Side))


def _named_carriers(lab: Lab, matches: Sequence[Match], name: str) -> dict[str, str]:
    """The named maneuvers that carry a ware, but not a move that is the ware itself."""
    return {
        each.name: str(each.move)
        for match in matches
        for own in lab.referee(match).moves
        for each in own.named()
        if lab.design.carries(each.move, name) and str(each.move) != name
    }


def _fairness(cost: float, least: float, most: float) -> Fairness:
    if cost < least:
        return "cheap"
    return "dear" if cost > most else "fair"


def _price_rank(
    lab: Lab, fighters: Sequence[Combatant], named: bool, terms: RankTerms, dx: int
) -> RankPrice:
    """Skill that is not sold has no price. One who was named is refused, and others left out."""
    every = {fighter: lab.design.rank_ladder(fighter, dx) for fighter in fighters}
    ladders = {fighter: own for fighter, own in every.items() if own.most_dx >= dx}
    left_out = [fighter for fighter in every if fighter not in ladders]
    if left_out and (named or not ladders):
        worst = min(left_out, key=lambda fighter: every[fighter].most_dx)
        raise SizeupError(
            f"at DX {dx} no skill as low as {worst.title}'s is sold, so he has no price to set"
            " against a rank. Give his DX with ",
            OptionName("dx"),
            f" ({every[worst].most_dx} or less).",
        )
    jobs = [Match(own.ranked, twin) for own in ladders.values() for twin in own.twins]
    results = iter(lab.study("Pricing a rank", Lab.even_score, jobs, solves=1))

    def fairness(worth: float) -> Fairness:
        return _fairness(terms.cost, worth / _LEEWAY, worth * _LEEWAY)

    trades, worths = [], []
    for fighter, ladder in ladders.items():
        scores = list(islice(results, len(ladder.twins)))
        worth = {n: _to_even(costs, scores) for n, costs in ladder.costs.items() if costs}
        worths.append(worth)
        trades.append(
            Trade(
                fighter=fighter.title,
                tactical=ladder.level,
                score=scores[0],
                scores=scores,
                skill=_finite(_to_even(range(len(scores)), scores)),
                worth_3e=_finite(worth.get(3)),
                worth_4e=_finite(worth.get(4)),
                costs={str(edition): costs for edition, costs in ladder.costs.items()},
                verdict=fairness(worth[terms.edition]),
            )
        )
    # The middle fighter's: a mean would be infinite if skill fails any one of them.
    editions = {edition for own in worths for edition in own}
    middle = {n: median_low(own[n] for own in worths if n in own) for n in editions}
    return RankPrice(
        cost=terms.cost,
        worth=_finite(middle[terms.edition]),
        verdict=fairness(middle[terms.edition]),
        worth_3e=_finite(middle.get(3)),
        worth_4e=_finite(middle.get(4)),
        edition=terms.edition,
        own_costs=terms.own_costs,
        dx=dx,
        trades=trades,
        left_out=[fighter.title for fighter in left_out],
    )


def _to_even(amounts: Sequence[float], scores: Sequence[float]) -> float:
    """The amount, interpolated, at which the score is within a POINT of even; else infinity."""
    even = 0.5 + POINT
    if scores[0] <= even:
        return 0.0
    for (low, above), (high, below) in pairwise(zip(amounts, scores, strict=True)):
        if below <= even:
            return low + (high - low) * (above - even) / (above - below)
    return inf


def _finite(number: float | None) -> float | None:
    return None if number == inf else number
