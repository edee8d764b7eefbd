"""`sizeup list`: all that a game holds by name."""

from collections.abc import Sequence

import click

from cli import options
from cli.output.report import Block, Headline, Report, Sheet, Table
from cli.request import Request
from payoffs.system.rulebook import Listing
from payoffs.text.spelling import listing, look_up
from solver.questions.list import listings
from solver.questions.options import RuleOptions
from solver.questions.setup import Setup

_ALWAYS = ("fighters", "styles", "arts", "rules")
_REPEATED = {"effects": ("extra_damage", "ht_only")}  # columns that `does` says again


@options.command("list", RuleOptions)
@click.argument("topic", required=False)
@options.all_option("Show the long tables too.")
def command(request: Request, topic: str | None, everything: bool) -> None:
    """Fighters, styles, and every rule with its value.

    TOPIC picks one table, such as fighters, maneuvers, temperaments or rules.

    \b
      sizeup list
      sizeup list maneuvers
      sizeup list rules --contest boxing
    """
    found = listings(request.ask(Setup).game)
    if topic is not None:
        found = [look_up(topic, {listing.key: listing for listing in found}, "topic")]
    request.show(_report(found, everything))


def _report(listings: Sequence[Listing], everything: bool) -> Report:
    blocks: list[Block] = []
    folded = []
    for key, rows in listings:
        if not rows:
            if len(listings) == 1:
                blocks.append(f"There are no {key}.")
        elif everything or len(listings) == 1 or key in _ALWAYS:
            spare = _REPEATED.get(key, ())
            sheet = Sheet.of([{c: row[c] for c in row if c not in spare} for row in rows])
            headers = [header.replace("_", "-") for header in sheet.headers]
            cells = [[_cell(cell) for cell in row] for row in sheet.rows]
            blocks += [Headline(key.capitalize()), Table(headers, cells)]
        else:
            folded.append(key)
    if folded:
        blocks.append(f"More: 'sizeup list TOPIC', for {listing(folded)}.")
    records = [
        {"topic": key, **{column: _flat(cell) for column, cell in row.items()}}
        for key, rows in listings
        for row in rows
    ]
    return Report(blocks, Sheet.of(records), dict(listings))


def _flat(cell: object) -> object:
    return ", ".join(map(str, cell)) if isinstance(cell, list | tuple) else cell


def _cell(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else str(_flat(cell))
