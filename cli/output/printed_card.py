"""Cards for paper: 4 by 6 inches, held either way. They need no script."""

import math
from itertools import groupby
from typing import NamedTuple

from cli.output.pages import page
from payoffs.system.state import Pool
from solver.cards.lines import When
from solver.cards.npc_card import Axis, CardLine, NpcCard

_MOST_BOXES = 60  # in one track; past that, each box is five points
_MOST_CELLS = 20  # on a side of the map
_SIZES = (11, 10, 9, 8.5, 8, 7.5, 7)  # of type, in points

# A sheet on its side has two columns, which hold a little less than its one when upright.
_COLUMN_WIDTH, _COLUMNS_HEIGHT = 2.7 * 72, 2 * 3.45 * 72
_LETTER_WIDTH, _ROW_HEIGHT = 0.56, 1.2  # as shares of the type's size, for a wide typeface
_NOTE_SIZE = 7


class Sheet(NamedTuple):
    """A card, with the words that go round its lines."""

    card: NpcCard
    preface: list[str]
    stats: list[list[str]]  # each stat block, in parts that read best unbroken
    notes: list[str]


class Map(NamedTuple):
    """Which line he follows at each pair of readings of the two main gauges."""

    caption: str
    across: list[int]
    rows: list[tuple[int, list[int]]]  # a reading, and the line in each column; 0 for none


def boxes(pool: Pool) -> tuple[str, list[str]]:
    """A track's label, and its boxes in groups of five: `o` to tick, and `x` for one ticked."""
    each = 5 if pool["full"] > _MOST_BOXES else 1
    gone = pool["left"] if pool["name"] == "tally" else pool["full"] - pool["left"]
    marks = ("x" * (gone // each)).ljust(math.ceil(pool["full"] / each), "o")
    label = pool["name"] if each == 1 else f"{pool['name']} in 5s"
    return label, [marks[first : first + 5] for first in range(0, len(marks), 5)]


def printed_cards(sheets: list[Sheet]) -> str:
    """The sheets with their styles, as HTML to go in a page."""
    from markupsafe import Markup

    return Markup(page("card-sheets.html", sheets=list(map(_laid_out, sheets)), boxes=boxes))


def print_page(title: str, sheets: str) -> str:
    """A page of `printed_cards` alone, for fights that an offline page cannot run."""
    return page("card-alone.html", title=title, sheets=sheets)


def _laid_out(sheet: Sheet) -> dict[str, object]:
    """A sheet with the largest type that fits, and its map if that leaves the type at 8 points."""
    card, drawn = sheet.card, _map(sheet.card)
    if drawn and _height(sheet, drawn, 8) > _COLUMNS_HEIGHT:
        drawn = None
    fitting = (size for size in _SIZES if _height(sheet, drawn, size) <= _COLUMNS_HEIGHT)
    numbered = groupby(enumerate(card.lines, 1), lambda pair: pair[1]["heading"])
    return {
        "title": card.title,
        "size": next(fitting, _SIZES[-1]),
        "preface": sheet.preface,
        "sections": [(heading, list(lines)) for heading, lines in numbered],
        "blocks": list(zip(card.stat_blocks, sheet.stats, strict=True)),
        "map": drawn,
        "notes": sheet.notes,
    }


def _height(sheet: Sheet, drawn: Map | None, size: float) -> float:
    """About how many points of column a sheet fills, with type of a size."""

    def rows(parts: list[str], size: float, indent: int = 0) -> int:
        room, count, used = _COLUMN_WIDTH / (_LETTER_WIDTH * size) - indent, 1, 0.0
        for part in parts:
            if used and used + len(part) > room:
                count, used = count + 1, 0
            count += int(len(part) // room)
            used += len(part) % room + 1
        return count

    card = sheet.card
    count = 2.6 * rows(card.title.split(), size / 2) + 0.5  # the title is over both columns
    count += sum(rows(text.split(), size) + 0.25 for text in sheet.preface)
    count += sum(rows(line["conditions"] + line["moves"], size, 3) + 0.3 for line in card.lines)
    count += 1.3 * len({line["heading"] for line in card.lines} - {""})
    for block, stats in zip(card.stat_blocks, sheet.stats, strict=True):
        count += rows([block["name"], *stats], size) + 0.6
        for track in block["tracks"]:
            parts = [track["name"]]
            for label, groups in map(boxes, track["pools"]):
                parts += [
                    label,
                    *(group + "..." for group in groups),
                ]  # a box is wider than a letter
            count += rows(parts, size)
    small = rows(" ".join(sheet.notes).split(), _NOTE_SIZE) + 1
    if drawn:
        small += rows(drawn.caption.split(), _NOTE_SIZE) + len(drawn.rows) + 2
    return _ROW_HEIGHT * (count * size + small * _NOTE_SIZE)


def _map(card: NpcCard) -> Map | None:
    """The map of a card's lines. None unless they differ over the main gauges."""
    if len(card.axes) != 2:
        return None
    down, across = card.axes
    lines = [
        (n, line) for n, line in enumerate(card.lines, 1) if line["kind"] in ("exception", "usual")
    ]
    choice = lines[0][1]["choose"]

    def followed(first: int, second: int) -> int:
        readings = card.readings | {down["gauge"]: first, across["gauge"]: second}
        fitting = (n for n, line in lines if line["choose"] == choice and _fits(line, readings))
        return next(fitting, 0)

    rows = [(first, [followed(first, n) for n in _ticks(across)]) for first in _ticks(down)]
    if len({number for _, row in rows for number in row}) == 1:
        return None
    gauges = {condition["gauge"] for line in card.lines for condition in line["when"]}
    others = ", with all else as at the start" if gauges - {down["gauge"], across["gauge"]} else ""
    caption = (
        f"The line for his {choice}{others}. Down: {down['label']}. Across: {across['label']}."
    )
    return Map(caption, _ticks(across), rows)


def _ticks(axis: Axis) -> list[int]:
    step = math.ceil((axis["most"] - axis["least"] + 1) / _MOST_CELLS)
    return list(range(axis["least"], axis["most"] + 1, step))


def _fits(line: CardLine, readings: dict[str, int]) -> bool:
    return all(When(**condition).holds(readings[condition["gauge"]]) for condition in line["when"])
