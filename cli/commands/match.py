"""`sizeup match`: its options, and the wording of its answer."""

from typing import Any, get_args

import click

from cli import options
from cli.commands.roster import skipped_line
from cli.output.phrases import rules_line
from cli.output.report import WIDTH, Block, Headline, Table, Verbatim
from cli.parsing import Word
from cli.request import Request
from payoffs.text.spelling import listing, percent
from solver.rosters.foes import Shape
from solver.rosters.match import Match, MatchOptions, Offer, Swing, match

_WARNED = 3  # foes whose swings are spelled out
_FALLS = "Likeliest to fall"
_HEADS = ("Score", "Range", "Win", "Draw", "Lose", "Drops", _FALLS)


@options.command("match", MatchOptions)
@options.fighter_argument("pc")
@click.option("--odds", required=True, metavar="N%", help="PC's score: 70%, 70 or 0.7.")
@options.many_option(
    "--from",
    "from_",
    metavar="FOLDER|FIGHTER...",
    shell_complete=options.complete_fighter,
    help="Use these monsters: every one after it.",
)
@click.option(
    "--shape",
    type=Word(get_args(Shape)),
    help="One wave of several, two waves or more, or one monster tuned to the odds.",
)
@click.option("--max-drops", metavar="N%", help="Cap the chance that any hero falls.")
@click.option("--style", metavar="NAME", help="A made-up foe's style, difficulty or art.")
@click.option("--count", metavar="N", help="How many foes. Default: 3.")
@click.option("--fights", metavar="N", help="Estimate a slow brawl from N fights.")
@options.all_option("Show every note on the sheets.")
def command(request: Request, pc: str, everything: bool, **own: Any) -> None:
    """Which foe gives PC these odds?

    The odds are PC's score: the chance of a win, with a draw as half of one unless the rules say
    otherwise. Each foe is text that any other command takes. PC may be a party: fighters joined
    by "and", or a folder.

    \b
      sizeup match masque --odds 70%
      sizeup match "skill 3" --odds 70% --contest traveller
      sizeup match party/ --odds 80% --from monsters/ --shape boss
      sizeup match "all party/ after ambush.json" --odds 90% --max-drops 30%
    """
    found = request.ask(match, pc, **own)
    request.answer(found, _report(found))


def _report(found: Match) -> list[Block]:
    return [
        *_verdict(found),
        *_foes(found),
        *_legend(found),
        *_warnings(found),
        *skipped_line(found.skipped),
        *rules_line(found),
    ]


def _verdict(found: Match) -> list[Block]:
    """The best foe, or the wish that none meets."""
    best, what, odds = found.foes[0], found.shape or "foe", _asked(found.odds)
    who = "the party" if "side" in found.you else found.you["name"]
    answer = f"scores {_figure(best, best['score'])} against {_called(best)}."
    if found.near:
        return [Headline(f"{'The party' if 'side' in found.you else who} {answer}")]

    if found.max_drops is None or found.failed == "odds":
        headline = Headline(f"No {what} comes near {odds}. The nearest: {who} {answer}")
        more = " --no-limit tries more." if found.cut_short else ""
        return [headline, _why_not_the_odds(found) + more]

    cap = f"--max-drops {_asked(found.max_drops)}"
    failure = f"No {what} keeps within {cap}. The nearest is past it"
    if best["within_cap"]:
        failure = f"No {what} gives {odds} within {cap}. The nearest within it"
    lines: list[Block] = [Headline(f"{failure}: {who} {answer}")]
    if past := found.past_cap:
        lines.append(
            f"Past the cap, {_called(past)} gives {_figure(past, past['score'])}, but a hero drops"
            f" in {_figure(past, past['drops'])} of fights."
        )
    return lines


def _called(foe: Offer) -> str:
    """A foe's name. It is in quotes only if it is text that a command would take."""
    return f'"{foe["name"]}"' if foe["name"] == foe["fighter"] else foe["name"]


def _why_not_the_odds(found: Match) -> str:
    if found.above is None or found.below is None:
        fault = "weak" if found.below is None else "strong"
        return f"All {found.tried} that were tried are too {fault}."
    below, above = percent(found.below), percent(found.above)
    if not found.foes[0]["exact"]:
        below, above = _about(found.below), _about(found.above)
    return (
        f"Odds move in cliffs: among the {found.tried} that were tried, they jump from {below} to"
        f" {above}."
    )


def _foes(found: Match) -> list[Block]:
    """A table of the foes. Where their text would not fit it, that stands before it, by number."""
    foes, lines = found.foes, list[Block]()
    rows = [_figures(foe) for foe in foes]
    heads = [head for head in _HEADS if any(head in row for row in rows)]
    labels = [foe["fighter"] for foe in foes]
    is_long = max(map(len, labels)) + 9 * len(heads) > WIDTH
    if is_long or _FALLS in heads or any(foe["changes"] for foe in foes):
        labels = [str(number) for number in range(1, len(foes) + 1)]
        lines.append("")
        for label, foe in zip(labels, foes, strict=True):
            lines.append(Verbatim(f'{label}. "{foe["fighter"]}"'))
            if changes := [f"{c['stat']} {c['was']} to {c['now']}" for c in foe["changes"]]:
                lines.append(f"Changed: {', '.join(changes)}.")
    body = [
        [label, *(row.get(head, "") for head in heads)]
        for label, row in zip(labels, rows, strict=True)
    ]
    align = "".join("l" if head == _FALLS else "r" for head in heads)
    return [*lines, Table(["Foe", *heads], body, f"l{align}")]


def _figures(foe: Offer) -> dict[str, str]:
    """A foe's row of the table, by heading."""
    row = {"Score": _figure(foe, foe["score"])}
    chances = {"Win": foe["win"], "Draw": foe["draw"], "Lose": foe["loss"], "Drops": foe["drops"]}
    for head, chance in chances.items():
        if chance is not None:
            row[head] = _figure(foe, chance, sure=True)
    if foe["interval"]:
        low, high = (percent(end, 0) for end in foe["interval"])
        row["Range"] = low if low == high else f"{low.rstrip('%')}-{high}"
    if hero := foe["likeliest"]:
        row[_FALLS] = f"{hero['name']} {_figure(foe, hero['chance'], sure=True)}"
    return row


def _legend(found: Match) -> list[Block]:
    lines: list[Block] = []
    if found.foes[0]["drops"] is not None:
        past = "" if found.foes[0]["within_cap"] else " All are past the cap."
        lines.append(f"Drops is the chance that at least one hero drops.{past}")
    if not all(foe["exact"] for foe in found.foes):
        lines.append("A row with a Range is an estimate: the true score likely lies in that range.")
    return lines


def _warnings(found: Match) -> list[Block]:
    """The foes whom a small change would make much harder or easier."""
    touchy, lines = [foe for foe in found.foes if foe["swings"]], list[Block]()
    if touchy:
        by_stats = found.foes[0]["drops"] is None or found.shape == "boss"
        cause = "one point of a stat" if by_stats else "one small change"
        lines += [f"Careful: {cause} swings the fight.", *map(_swings, touchy[:_WARNED])]
    if len(touchy) > _WARNED:
        lines.append(f"It does so for {len(touchy) - _WARNED} more: --json lists them.")
    if any(foe["swings"] is None for foe in found.foes):
        lines.append("Only the first foe was checked for swings: --no-limit checks all.")
    return lines


def _swings(foe: Offer) -> str:
    """The largest swing each way, with every change that comes to the same."""
    ways = []
    for up in (False, True):
        if swings := [each for each in foe["swings"] or () if (each["score"] > foe["score"]) == up]:
            same = [each["change"] for each in swings if _swung(each) == _swung(swings[0])]
            ways.append(f"{_swung(swings[0])} with {listing(same)}")
    return f"Against {_called(foe)}: {', '.join(ways)}."


def _swung(swing: Swing) -> str:
    """The score after a change. An estimate of it is rough, and is told only to a tenth."""
    if swing["exact"]:
        return percent(swing["score"], 0)
    ends = {0: "under 10%", 10: "over 90%"}
    tenths = round(10 * swing["score"])
    return ends.get(tenths, f"roughly {10 * tenths}%")


def _figure(foe: Offer, chance: float | None, sure: bool = False) -> str:
    """One of a foe's chances, marked if it is an estimate. If it is `sure`, 0 means never."""
    if foe["exact"]:
        return percent(chance or 0, exact=sure)
    return _about(chance or 0)


def _about(chance: float) -> str:
    """An estimate, in whole points. `>99%` is plainly no exact figure, and needs no mark."""
    figure = percent(chance, 0)
    return figure if figure[0] in "<>" else f"~{figure}"


def _asked(chance: float) -> str:
    return f"{100 * chance:.4g}%"
