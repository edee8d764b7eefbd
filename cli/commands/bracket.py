"""`sizeup bracket`: its options, and the wording of its answer."""

from cli import options
from cli.commands.roster import NAME_WIDTH, skipped_line
from cli.output.phrases import rules_line
from cli.output.plots import short_apart
from cli.output.report import Block, Headline, Table
from cli.request import Request
from payoffs.text.spelling import counted, percent
from solver.rosters.bracket import Bracket, Entrant, bracket
from solver.rosters.roster import RosterOptions

_MOST_ROWS, _MOST_ROUNDS = 16, 3  # that fit one screen
_SHORT = {"quarter-final": "Quarters", "semi-final": "Semis"}


@options.command("bracket", RosterOptions)
@options.fighter_argument("fighters", nargs=-1, required=True, metavar="FIGHTER...")
@options.all_option("Show every fighter and round, and every note on the sheets.")
def command(request: Request, fighters: tuple[str, ...], everything: bool) -> None:
    """Who takes the title? Each FIGHTER's chances in a knock-out tournament.

    Give them in seeding order, the best first: the top seeds get any byes. Wounds do not carry
    over from bout to bout, and a drawn bout is fought again. It takes folders, as roster does.

    \b
      sizeup bracket masque anvil goldstein louie
      sizeup bracket "sora.gcs damage 6" dojo/
    """
    found = request.ask(bracket, fighters)
    request.answer(found, _report(found, everything))


def _report(found: Bracket, everything: bool) -> list[Block]:
    ranked = sorted(found.fighters, key=lambda each: -round(each["title"], 9))
    # Everybody reaches the first round, so it is never shown.
    first = 1 if everything else max(1, len(found.round_names) - _MOST_ROUNDS)
    rounds = [_SHORT.get(name, name.capitalize()) for name in found.round_names[first:]]
    heads = ["Seed", "Fighter", "Meets", *rounds, "Title"]
    names = [each["fighter"] for each in ranked]
    if not everything:
        names = short_apart(names, NAME_WIDTH)
    rows = [_row(each, name, first) for each, name in zip(ranked, names, strict=True)]
    best = ranked[0]
    return [
        Headline(f"{best['fighter']} is likeliest to take the title: {percent(best['title'])}."),
        Table(heads, rows, "rl".ljust(len(heads), "r")).cut(None if everything else _MOST_ROWS),
        *_tosses(found),
        *skipped_line(found.skipped),
        *rules_line(found),
    ]


def _row(entrant: Entrant, name: str, first_round: int) -> list[str]:
    # Only a bye is certain: a long shot can round to 0 or 1.
    last_sure = 1 if entrant["opponent"] is None else 0
    reach = [percent(chance, exact=n <= last_sure) for n, chance in enumerate(entrant["rounds"])]
    return [
        str(entrant["seed"]),
        name,
        str(entrant["opponent"] or "bye"),
        *reach[first_round:],
        percent(entrant["title"]),
    ]


def _tosses(found: Bracket) -> list[Block]:
    if not found.tossed:
        return []
    (you, foe), *others = found.tossed
    more = f" So do {counted(len(others), 'other pair')}." if others else ""
    return [f"{you} and {foe} can only draw, and toss a coin.{more}"]
