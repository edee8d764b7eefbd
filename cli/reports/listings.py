"""The report of `list`."""

from collections.abc import Sequence

from cli.output.report import Block, Headline, Report, Sheet, Table
from payoffs.system.rulebook import Listing
from payoffs.text.spelling import listing

_ALWAYS = ("fighters", "styles", "arts", "rules")
_REPEATED = {"effects": ("extra_damage", "ht_only")}  # columns that `does` says again


def listings_report(listings: Sequence[Listing], everything: bool) -> Report:
    blocks: list[Block] = []
    folded = []
    for key, rows in listings:
        if not rows:
            blocks += [f"There are no {key}."] * (len(listings) == 1)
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
