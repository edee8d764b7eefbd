"""One result in every format. A command builds a Report and never prints for itself."""

from __future__ import annotations

import csv
import io
import json
import os
import re
import sys
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TextIO, TypeAlias

import click

from payoffs.text.disk import write_whole
from payoffs.text.spelling import plain

FORMATS = ("table", "markdown", "csv", "json")
WIDTH = 80
_GAP = 2  # between columns
_NARROWEST = 12


class Headline(str):
    """A line in bold: the answer, or a heading."""

    __slots__ = ()


class Bullet(str):
    """One item of a list."""

    __slots__ = ()


class Verbatim(str):
    """A line to copy, which is never wrapped."""

    __slots__ = ()


class Table(NamedTuple):
    """Rows of text under their headers."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str = ""  # l or r for each column; left where it runs out

    def cut(self, shown: int | None) -> Table:
        """The first rows, and a count of the rest. None keeps them all."""
        if shown is None or len(self.rows) <= shown:
            return self
        return self._replace(rows=self.rows[:shown]).and_more(len(self.rows) - shown)

    def and_more(self, hidden: int) -> Table:
        """A last row for those left out, in the first column of words."""
        row = [""] * len(self.headers)
        row[f"{self.align}l".index("l") % len(row)] = f"{hidden:,} more with --all"
        return self._replace(rows=[*self.rows, row]) if hidden else self


Block: TypeAlias = str | Table
"""A paragraph, a Headline or a Table. An empty string is a blank line on a terminal."""


class Sheet(NamedTuple):
    """Unrounded figures for a spreadsheet."""

    headers: Sequence[str]
    rows: Sequence[Sequence[object]]

    @staticmethod
    def of(records: Sequence[Mapping[str, object]]) -> Sheet:
        """A column for each key that any record has."""
        headers = list(dict.fromkeys(key for record in records for key in record))
        return Sheet(headers, [[record.get(key) for key in headers] for record in records])


@dataclass(frozen=True)
class Report:
    """One result, ready for each format."""

    blocks: Sequence[Block]  # for table and markdown
    sheet: Sheet  # for csv
    data: Mapping[str, object]  # for json


def grid(table: Table, align: str = "r") -> list[Block]:
    """A labelled grid of figures, cut into as many tables as it takes to fit the screen."""
    widths = _widths([table.headers, *table.rows])
    parts: list[list[int]] = []
    for column in range(1, len(widths)):
        if not parts or sum(widths[c] + _GAP for c in parts[-1]) + widths[column] > WIDTH:
            parts.append([0])
        parts[-1].append(column)
    return [
        Table(
            [table.headers[c] for c in part],
            [[row[c] for c in part] for row in table.rows],
            "l" + align * (len(part) - 1),
        )
        for part in parts
    ]


def by_sentence(blocks: Sequence[Block]) -> list[Block]:
    """Break long lines between sentences, so that a fighter's wounds stay on one line."""
    broken: list[Block] = []
    for block in blocks:
        if isinstance(block, Table | Headline | Bullet):
            broken.append(block)
            continue
        sentences = re.split(r"(?:(?<=\S{3}\.)|(?<=[\d)]\.)) ", block)
        first, *rest = (part for sentence in sentences for part in _halves(sentence))
        lines = [first]
        for sentence in rest:
            joined = f"{lines[-1]} {sentence}"
            lines[-1:] = [joined] if len(joined) <= WIDTH else [lines[-1], sentence]
        broken += lines
    return broken


def _halves(sentence: str) -> list[str]:
    """One too long for a line breaks at its colon, if that is enough."""
    head, colon, tail = sentence.partition(": ")
    fits = colon and max(len(head) + 1, len(tail)) <= WIDTH < len(sentence)
    return [f"{head}:", tail] if fits else [sentence]


def render(report: Report, form: str) -> str:
    """A report as text, in one of FORMATS."""
    if form == "json":
        return json.dumps(report.data, indent=2, allow_nan=False) + "\n"
    if form == "csv":
        return as_csv(report.sheet)
    return as_markdown(report.blocks) if form == "markdown" else as_text(report.blocks)


def write(text: str, path: str | None = None) -> None:
    """Write text to a file, whole, or to stdout if there is no path or it is `-`."""
    if path is None or path == "-":
        echo(text, sys.stdout)
    else:
        write_whole(path, click.unstyle(text))
        note(f"Wrote {path}.")


def echo(text: str, stream: TextIO) -> None:
    """Bold survives only on a terminal, and never with NO_COLOR."""
    click.echo(text, stream, nl=False, color=False if os.environ.get("NO_COLOR") else None)


def note(text: str) -> None:
    """Tell the user something that is not part of the result."""
    text = plain(text)
    if sys.stderr.isatty():  # a log keeps one note to a line
        text = textwrap.fill(text, WIDTH, break_long_words=False, break_on_hyphens=False)
    click.echo(text, sys.stderr)


def as_text(blocks: Sequence[Block], width: int = WIDTH) -> str:
    """Blocks for a terminal, wrapped to its width."""
    lines = []
    for block in blocks:
        if isinstance(block, Table):
            lines += ["", _text_table(block, width), ""]
            continue
        wrapped = _filled(block, width)
        lines.append(click.style(wrapped, bold=True) if isinstance(block, Headline) else wrapped)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n") + "\n"


def _filled(text: str, width: int) -> str:
    if isinstance(text, Verbatim):
        return plain(text)
    first, rest = ("- ", "  ") if isinstance(text, Bullet) else ("", "")
    return textwrap.fill(
        plain(text), width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def as_markdown(blocks: Sequence[Block]) -> str:
    """Blocks as Markdown, in which a name stays plain text."""
    parts = []
    for block in filter(None, blocks):
        if isinstance(block, Table):
            cells = [[_escaped(cell) for cell in row] for row in (block.headers, *block.rows)]
            parts.append(_tabulated(block._replace(headers=cells[0], rows=cells[1:]), "pipe"))
        elif isinstance(block, Verbatim):
            parts.append(f"    {plain(block)}")
        elif isinstance(block, Bullet):
            parts.append(f"- {_escaped(block)}")
        else:
            parts.append(
                f"**{_escaped(block)}**" if isinstance(block, Headline) else _escaped(block)
            )
    return "\n\n".join(parts) + "\n"


def as_csv(sheet: Sheet) -> str:
    """A sheet as CSV, in which no cell is a formula."""
    out = io.StringIO()
    rows = ([_inert(cell) for cell in row] for row in (sheet.headers, *sheet.rows))
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue()


def _text_table(table: Table, width: int) -> str:
    """Wraps the widest columns until the table fits."""
    cells = [[plain(cell) for cell in row] for row in (table.headers, *table.rows)]
    widths = _widths(cells)
    while sum(widths) + _GAP * (len(widths) - 1) > width and max(widths) > _NARROWEST:
        widths[widths.index(max(widths))] -= 1
    # Without the space, tabulate's wrapping fails on 1,000, and turns False into True.
    headers, *rows = ([f"{cell} " for cell in row] for row in cells)
    text = _tabulated(Table(headers, rows, table.align), "simple", widths)
    return "\n".join(line.rstrip() for line in text.splitlines())


def _widths(cells: Sequence[Sequence[str]]) -> list[int]:
    """The layout keeps a header a gap clear of its column's edge."""
    return [max([len(head) + _GAP, *map(len, rest)]) for head, *rest in zip(*cells, strict=True)]


def _tabulated(table: Table, style: str, widths: list[int] | None = None) -> str:
    from tabulate import tabulate

    sides = ["right" if side == "r" else "left" for side in table.align.ljust(len(table.headers))]
    return tabulate(
        table.rows,
        table.headers,
        style,
        colalign=sides if table.rows else None,
        disable_numparse=True,
        maxcolwidths=widths,
        maxheadercolwidths=widths and [max(1, most - _GAP) for most in widths],
        break_on_hyphens=False,
    )


def _escaped(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]|~]|^[#+=-])", r"\\\1", plain(text))
    text = re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _inert(cell: object) -> object:
    """A cell for CSV. An apostrophe keeps a spreadsheet from running a name as a formula."""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, Fraction):  # by way of Decimal, since `str` refuses over 4,300 digits
        top, bottom = (f"{Decimal(part):f}" for part in cell.as_integer_ratio())
        return top if bottom == "1" else f"{top}/{bottom}"
    if not isinstance(cell, str):
        return cell
    text = plain(cell)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
