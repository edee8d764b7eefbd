"""`sizeup price`: a verdict on each price, and the curve behind it."""

from collections import Counter
from typing import Any, Literal

import click

from cli import options
from cli.output.lab_phrases import dx_option, matches_line, points_text, share_text, standard_option
from cli.output.phrases import amount, rules_line
from cli.output.plots import Mark, Plot, Series, curves
from cli.output.report import Block, Headline, Table
from cli.request import Request
from payoffs.system.design import ALL
from payoffs.text.spelling import counted, listing, percent
from solver.design.lab import LabOptions
from solver.design.price import EffectPrice, Prices, RankPrice, Trade, price

_NAMED = 3
_EDITIONS = {3: "3rd", 4: "4th"}
_VERDICTS = {"automatic": "automatic", "choice": "a real choice", "useless": "useless"}
_FAIRNESS = {"cheap": "too cheap", "fair": "about right", "dear": "too dear"}


@options.command("price", LabOptions)
@click.argument("what", default=ALL, metavar="[EFFECT|rank|all]")
@options.fighter_argument("fighters", nargs=-1, metavar="[FIGHTER]...")
@standard_option
@dx_option
@options.all_option("Show the tables too, when several things are priced.")
@options.plot_option("the effects' curves, or else the rank's,")
def command(
    request: Request,
    what: str,
    fighters: tuple[str, ...],
    everything: bool,
    plot: str | None,
    **own: Any,
) -> None:
    """What should an effect cost in tactical points, or a rank in character points?

    EFFECT is ht-only, one of the campaign's, or one made up from an effect's keys. With none, it
    prices them all and the rank. In MegaTraveller it is a move, whose price is its DF. It matches
    the fighters given, or else the campaign's own, or else six standard pairs.

    \b
      sizeup price
      sizeup price ht-only --plot ht-only.png
      sizeup price extra-damage=3 "hard 12" "hard 13"
      sizeup price daze=4,lasts=2
      sizeup price haymaker --contest traveller
      sizeup price rank --rule edition=4
    """
    prices = request.ask(price, what, fighters, **own)
    if plot:
        _plot(prices).save(plot)
    request.answer(prices, report(prices, everything))


def report(prices: Prices, everything: bool) -> list[Block]:
    """The verdicts, with their tables if only one thing was priced."""
    tables = everything or len(prices.effects) + bool(prices.rank) == 1
    blocks: list[Block] = []
    for effect in prices.effects:
        blocks.append(Headline(_effect_headline(effect)))
        if effect["opened"]:
            blocks.append("None of these fighters has it, so it is priced as open to all.")
        if tables:
            blocks += [*_effect_lines(effect), _effect_table(effect, prices.coin)]
    if rank := prices.rank:
        blocks += ["", *_rank_lines(rank), _rank_table(rank) if tables else ""]
    if not tables:
        blocks += ["", "For the figures, add --all."]
    return [*blocks, matches_line(prices), *rules_line(prices)]


def _effect_headline(effect: EffectPrice) -> str:
    name, cost, costs = effect["name"], effect["cost"], effect["fair_costs"]
    if not effect["useless_from"]:
        return f"{name} is useless, even for free."
    if not costs:
        return f"No price is fair for {name}."
    fair = f"{costs[0]} to {costs[-1]}" if costs[1:] else costs[0]
    if effect["verdict"] is None:
        return f"{name} is a real choice at a cost of {fair}."
    if effect["verdict"] == "fair":
        where = f"at {fair}" if costs[1:] else "only there"
        return f"{name} is fairly priced at {cost}: it is a real choice {where}."
    return f"{name} is {_FAIRNESS[effect['verdict']]} at {cost}: it is a real choice at {fair}."


def _effect_lines(effect: EffectPrice) -> list[str]:
    lines = []
    first, last = effect["not_automatic_from"], effect["useless_from"]
    if first == last > 0:
        lines.append(
            f"It is automatic at cost {first - 1} and useless at {last}. To leave a choice, make it"
            " stronger, or tie it to a maneuver."
        )
    elif last:
        start = f"stops being automatic at cost {first}" if first else "is never automatic"
        lines.append(f"It {start}, and is useless from cost {last}.")
    if effect["verdict"] in ("cheap", "dear"):
        nearest = effect["costs"][effect["fair_costs"][0 if effect["verdict"] == "cheap" else -1]]
        if pairs := [f"{name} {pair}" for name, pair in nearest["maneuvers"].items()]:
            made = listing(pairs, "and", _NAMED)
            lines.append(f"At cost {nearest['cost']}, make {made}, to spend as many points in all.")
    return lines


def _effect_table(effect: EffectPrice, coin: str) -> Table:
    rows = [
        [
            str(each["cost"]),
            amount(each["gain"]),
            amount(each["best_gain"]),
            share_text(each["use"]),
            _VERDICTS[each["verdict"]],
        ]
        for each in effect["costs"]
    ]
    cost = "DF" if coin == "DF" else "Cost"
    return Table([cost, "Gain, if his alone", "At most", "Turns used", "Verdict"], rows, "rrrr")


def _worth_text(worth: float | None) -> str:
    return "more than skill can match" if worth is None else points_text(worth)


def _worth_in(priced: RankPrice | Trade, edition: int) -> float | None:
    return priced["worth_3e"] if edition == 3 else priced["worth_4e"]


def _rank_headline(rank: RankPrice) -> str:
    verdict, cost = _FAIRNESS[rank["verdict"]], counted(rank["cost"], "point")
    worth = "typically worth" if len(rank["trades"]) > 1 else "worth"
    return f"A rank is {verdict} at {cost}: it is {worth} {_worth_text(rank['worth'])}."


def _rank_lines(rank: RankPrice) -> list[Block]:
    trades, dx = rank["trades"], rank["dx"]
    whose = " for the middle fighter," if len(trades) > 1 else ""
    own = "your own" if rank["own_costs"] else f"{_EDITIONS[rank['edition']]} edition"
    basis = f"That is{whose} by {own} costs at DX {dx}."
    (other,) = set(_EDITIONS) - {rank["edition"]}
    if any(trade["costs"][str(other)] for trade in trades):
        worth = _worth_text(_worth_in(rank, other))
        same = worth == _worth_text(rank["worth"])
        basis += f" By {_EDITIONS[other]} edition costs it is {'the same' if same else worth}."
    lines: list[Block] = [Headline(_rank_headline(rank)), basis]
    if rank["left_out"]:
        names = listing(rank["left_out"], "and", _NAMED)
        lines.append(f"Left out, since no skill so low is sold at DX {dx}: {names}.")
    if len(verdicts := Counter(trade["verdict"] for trade in trades)) > 1:
        split = listing((f"{_FAIRNESS[word]} for {n}" for word, n in verdicts.most_common()), "and")
        whom = "both" if len(trades) == 2 else f"all {len(trades)}"
        lines.append(f"No one price fits {whom} fighters: it is {split}.")
    return lines


def _rank_table(rank: RankPrice) -> Table:
    def points(trade: Trade, edition: int) -> str:
        costs, worth = trade["costs"][str(edition)], _worth_in(trade, edition)
        if costs is None:
            return "-"
        return f">{costs[-1]:g}" if worth is None else f"{worth:.1f}"

    def row(trade: Trade) -> list[str]:
        skill, level = trade["skill"], trade["tactical"]
        return [
            trade["fighter"],
            f"{level} to {level + 1}",
            percent(trade["score"]),
            f">{len(trade['scores']) - 1}" if skill is None else f"{skill:.1f}",
            *(points(trade, edition) for edition in _EDITIONS),
        ]

    tables = _EDITIONS | {rank["edition"]: "Own"} if rank["own_costs"] else _EDITIONS
    headers = ["Fighter", "Rank", "Beats twin", "In skill"]
    headers += [f"Points, {name}" for name in tables.values()]
    return Table(headers, list(map(row, rank["trades"])), "llrrrr")


def _plot(prices: Prices) -> Plot:
    """The effects if there are any, since a rank is paid in other coin."""
    if prices.rank and not prices.effects:
        return _rank_plot(prices.rank)

    def curve(label: str, effect: EffectPrice, key: Literal["gain", "use"]) -> Series:
        return Series(label, range(len(effect["costs"])), [each[key] for each in effect["costs"]])

    paid = f"Cost in {prices.coin}"
    if len(prices.effects) != 1:  # several leave room for only one curve each
        series = [curve(f"{e['name']} (costs {e['cost']})", e, "gain") for e in prices.effects]
        return curves("What each is worth at each cost", paid, "Score gained, if his alone", series)
    (effect,) = prices.effects
    series = [
        curve("score gained if his alone", effect, "gain"),
        curve("share of turns", effect, "use"),
    ]
    marks = [Mark(effect["useless_from"], "useless")]
    if effect["not_automatic_from"]:
        marks.append(Mark(effect["not_automatic_from"], "not automatic"))
    return curves(_effect_headline(effect), paid, "Score gained; share of turns", series, marks)


def _rank_plot(rank: RankPrice) -> Plot:
    series = [
        Series(trade["fighter"], trade["costs"][str(rank["edition"])] or [], trade["scores"])
        for trade in rank["trades"]
    ]
    return curves(
        _rank_headline(rank),
        "Character points that his twin spends on skill",
        "Score with one more rank",
        series,
        [Mark(rank["cost"], "what a rank costs")],
    )
