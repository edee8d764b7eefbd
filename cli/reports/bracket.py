"""The report of `bracket`."""

from cli.output.phrases import rules_line
from cli.output.plots import short
from cli.output.report import Block, Headline, Table
from cli.reports.roster import skipped_line
from payoffs.text.spelling import counted, percent
from solver.rosters.bracket import Bracket, Entrant

_MOST_ROWS, _MOST_ROUNDS = 16, 3  # that fit one screen
_NAME = 24
_SHORT = {"quarter-final": "Quarters", "semi-final": "Semis"}


def bracket_report(bracket: Bracket, everything: bool) -> list[Block]:
    names = bracket.round_names
    first = 1 if everything else max(1, len(names) - _MOST_ROUNDS)  # all reach the first round

    def row(each: Entrant) -> list[str]:
        # Only a bye is certain: a long shot can round to 0 or 1.
        sure = 1 if each.opponent is None else 0
        reach = [percent(c, exact=number <= sure) for number, c in enumerate(each.rounds)]
        name = each.fighter.title if everything else short(each.fighter.title, _NAME)
        head = [str(each.seed), name, str(each.opponent or "bye")]
        return [*head, *reach[first:], percent(each.title)]

    best = bracket.favorite
    ranked = sorted(bracket.entrants, key=lambda each: -round(each.title, 9))
    heads = [
        "Seed",
        "Fighter",
        "Meets",
        *(_SHORT.get(n, n.capitalize()) for n in names[first:]),
        "Title",
    ]
    table = Table(heads, [row(each) for each in ranked], "rl" + "r" * (len(heads) - 2))
    blocks: list[Block] = [
        Headline(f"{best.fighter.title} is likeliest to take the title: {percent(best.title)}."),
        table.cut(None if everything else _MOST_ROWS),
    ]
    if bracket.tossed:
        (you, foe), others = bracket.tossed[0], len(bracket.tossed) - 1
        more = f" So do {counted(others, 'other pair')}." * bool(others)
        blocks.append(f"{you.title} and {foe.title} can only draw, and toss a coin.{more}")
    return [*blocks, *skipped_line(bracket.skipped), *rules_line(bracket.game)]
