"""The report of `price`: a verdict on each price, and the curve behind it."""

from collections import Counter
from math import inf

from cli.output.phrases import amount, rules_line
from cli.output.plots import Mark, Plot, Series, curves
from cli.output.report import Block, Headline, Table
from cli.reports.lab import points_text, share_text, spread_text
from payoffs.gurps.rules import Rules
from payoffs.text.spelling import counted, listing, percent
from solver.design.effects import EffectPrice
from solver.design.price import Prices
from solver.design.ranks import RankPrice, Trade

_NAMED = 3
_APART = 2  # past this, the effects share one table
_EDITIONS = {3: "3rd", 4: "4th"}
_VERDICTS = {"automatic": "automatic", "choice": "a real choice", "useless": "useless"}
_PRICES = {"cheap": "too cheap", "fair": "about right", "dear": "too dear"}


def price_report(prices: Prices, everything: bool) -> list[Block]:
    rank = prices.rank_price
    tables = everything or len(prices.effect_prices) + (rank is not None) == 1
    blocks: list[Block] = []
    if tables or len(prices.effect_prices) <= _APART:
        for effect in prices.effect_prices:
            blocks += [*_effect_lines(effect), _effect_table(effect, prices.coin) if tables else ""]
    else:
        blocks += _price_list(prices)
    if rank:
        blocks += [*_rank_lines(rank), _rank_table(rank) if tables else ""]
    blocks += [] if tables else ["For the figures, add --all."]
    blocks += [spread_text(prices.spread), *rules_line(prices.game)]

    return blocks


def _span(costs: range) -> str:
    return str(costs[0]) if len(costs) == 1 else f"{costs[0]} to {costs[-1]}"


def _price_list(prices: Prices) -> list[Block]:
    def row(price: EffectPrice) -> list[str]:
        cost, fair = price.ware.cost or 0, price.fair_costs
        if not fair:
            verdict = "no price is fair" if price.useless_from else "useless, even for free"
        else:
            verdict = (
                "fairly priced" if cost in fair else _PRICES["cheap" if cost < fair[0] else "dear"]
            )
        return [price.ware.name, str(cost), _span(fair) if fair else "-", verdict]

    every = prices.effect_prices
    fair = sum(price.ware.cost in price.fair_costs for price in every)
    count = f"All {fair}" if fair == len(every) else f"{fair or 'None'} of {len(every)}"
    opened = [price.ware.name for price in every if price.ware.opened]
    return [
        Headline(f"{count} are fairly priced, in {prices.coin}."),
        Table(["", "Cost", "A real choice at", "Verdict"], list(map(row, every)), "lrrl"),
        *[f"Priced as open to all, since no fighter has them: {listing(opened, 'and')}."]
        * bool(opened),
    ]


def _effect_headline(price: EffectPrice) -> str:
    name, fair = price.ware.name, price.fair_costs
    if not price.useless_from:
        return f"{name} is useless, even for free."
    if not fair:
        return f"No price is fair for {name}."
    costs = _span(fair)
    if price.ware.cost is None:
        return f"{name} is a real choice at a cost of {costs}."
    if price.ware.cost in fair:
        where = f"at {costs}" if len(fair) > 1 else "only there"
        return f"{name} is fairly priced at {price.ware.cost}: it is a real choice {where}."
    fault = "too cheap" if price.ware.cost < fair[0] else "too dear"
    return f"{name} is {fault} at {price.ware.cost}: it is a real choice at {costs}."


def _effect_lines(price: EffectPrice) -> list[Block]:
    lines: list[Block] = [Headline(_effect_headline(price))]
    first, last = price.not_automatic_from, price.useless_from
    if first == last > 0:
        lines.append(
            f"It is automatic at cost {first - 1} and useless at {last}. To leave a choice, make it"
            " stronger, or tie it to a maneuver."
        )
    elif last:
        start = f"stops being automatic at cost {first}" if first else "is never automatic"
        lines.append(f"It {start}, and is useless from cost {last}.")
    if price.ware.opened:
        lines.append(
            "None of these fighters has a maneuver with it, so it is priced as open to all."
        )
    return lines


def _effect_table(price: EffectPrice, coin: str) -> Table:
    rows = [
        [str(w.cost), amount(w.gain), amount(w.best_gain), share_text(w.use), _VERDICTS[w.verdict]]
        for w in price.worths[: max(price.useless_from, price.ware.cost or 0) + 1]
    ]
    return Table(
        ["Cost" if " " in coin else coin, "Gain, if his alone", "At most", "Turns used", "Verdict"],
        rows,
        "rrrr",
    )


def _worth_text(worth: float) -> str:
    return "more than skill can match" if worth == inf else points_text(worth)


def _rank_headline(rank: RankPrice) -> str:
    worth = rank.worth
    price, usually = counted(rank.rules.rank_cost, "point"), "typically " * (len(rank.trades) > 1)
    verdict = _PRICES[rank.verdict(worth)]
    return f"A rank is {verdict} at {price}: it is {usually}worth {_worth_text(worth)}."


def _rank_lines(rank: RankPrice) -> list[Block]:
    worths = rank.worths(rank.rules)
    lines: list[Block] = [Headline(_rank_headline(rank))]
    (other,) = (edition for edition in rank.editions if edition != rank.rules.edition)
    worth, own = rank.worth_under(rank.editions[other]), _costs(rank, rank.rules.edition)
    basis = f"That is{' for the middle fighter,' * (len(worths) > 1)} by {own} at DX {rank.dx}."
    if worth is not None:
        same = round(worth, 1) == round(rank.worth, 1)
        basis += f" By {_costs(rank, other)} it is {'the same' if same else _worth_text(worth)}."
    lines.append(basis)
    if rank.left_out:
        names = listing((fighter.title for fighter in rank.left_out), "and", _NAMED)
        lines.append(f"Left out, since no skill so low is sold at DX {rank.dx}: {names}.")
    if len(verdicts := Counter(map(rank.verdict, worths))) > 1:
        split = listing((f"{_PRICES[word]} for {n}" for word, n in verdicts.most_common()), "and")
        lines.append(f"No one price fits all {len(worths)} fighters: it is {split}.")
    return lines


def _costs(rank: RankPrice, edition: int) -> str:
    own = rank.editions[edition].skill_costs
    return "your own costs" if own else f"{_EDITIONS[edition]} edition costs"


def _rank_table(rank: RankPrice) -> Table:
    def points(trade: Trade, rules: Rules) -> str:
        if (worth := trade.worth(rules, rank.dx)) is None:
            return "-"
        return f">{trade.costs(rules, rank.dx)[-1]:g}" if worth == inf else f"{worth:.1f}"

    def row(trade: Trade) -> list[str]:
        fighter = trade.fighter
        skill = f">{len(trade.scores) - 1}" if trade.skill == inf else f"{trade.skill:.1f}"
        matched = [skill, *(points(trade, rules) for rules in rank.editions.values())]
        levels = f"{fighter.tactical} to {fighter.tactical + 1}"
        return [fighter.title, levels, percent(trade.scores[0]), *matched]

    costs = ["Own" if r.skill_costs else _EDITIONS[n] for n, r in rank.editions.items()]
    headers = ["Fighter", "Rank", "Beats twin", "In skill", *(f"Points, {c}" for c in costs)]
    return Table(headers, [row(trade) for trade in rank.trades], "llrrrr")


def price_plot(prices: Prices) -> Plot:
    """The effects if there are any, since a rank is paid in other coin."""
    if prices.rank_price and not prices.effect_prices:
        return _rank_plot(prices.rank_price)
    series, marks = [], []
    for price in prices.effect_prices:
        name, costs = price.ware.name, [worth.cost for worth in price.worths]
        series += [
            Series(f"{name}: score gained if his alone", costs, [w.gain for w in price.worths]),
            Series(f"{name}: share of turns used", costs, [w.use for w in price.worths]),
        ]
        whose = f"{name}: " * (len(prices.effect_prices) > 1)
        marks.append(Mark(price.useless_from, f"{whose}useless"))
        if price.not_automatic_from:
            marks.append(Mark(price.not_automatic_from, f"{whose}not automatic"))
    title = "\n".join(map(_effect_headline, prices.effect_prices))
    return curves(title, f"Cost in {prices.coin}", "Score gained; share of turns", series, marks)


def _rank_plot(rank: RankPrice) -> Plot:
    series = [
        Series(trade.fighter.title, trade.costs(rank.rules, rank.dx), trade.scores)
        for trade in rank.trades
    ]
    return curves(
        _rank_headline(rank),
        "Character points that his twin spends on skill",
        "Score with one more rank",
        series,
        [Mark(rank.rules.rank_cost, "what a rank costs")],
    )
