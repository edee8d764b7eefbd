"""Find the table among a file's lines, whatever is written round it."""

import re
from collections.abc import Collection
from itertools import pairwise

from payoffs.files.matrices.csv_cells import (
    CsvLine,
    is_corner,
    is_count,
    is_date,
    is_name,
    is_payoff,
    is_word,
)
from payoffs.text.spelling import counted, quote

_NOTES = re.compile(r"(?i)(?:note|comment|remark|description|explanation|reason|why|source)s?")


def sized(lines: list[CsvLine]) -> list[list[CsvLine]]:
    """The one or two matrices under a line that gives their size, as lrsnash takes them."""
    size, *rows = lines
    if not (rows and re.fullmatch(r"\d{1,4} \d{1,4}", " ".join(size.cells))):
        return []
    height, width = map(int, size.cells)
    sure = width != 2 or rows[0].apart  # else the size may be a row
    if any(len(row.cells) != width for row in rows):
        return []
    if len(rows) == 2 * height and (sure or height > 1):
        return [rows[:height], rows[height:]]
    return [rows] if len(rows) == height and sure else []


def matrices(lines: list[CsvLine]) -> list[list[CsvLine]]:
    """The lines of each matrix, where a gap, a title or a blank column seems to part them."""
    lines = _unindented(lines)
    rows = {n: line for n, line in enumerate(lines) if line.figures > 1}
    names = [line.cells[0] for line in rows.values()]
    again = {n for n in rows if is_corner(lines[n].cells[0]) and lines[n].cells == lines[0].cells}
    joined = {n for n in rows.keys() - again if n - 1 in rows and not lines[n].apart}
    starts = [n + 1 for n in sorted(joined) if n + 1 not in joined][:-1]
    named = all(map(is_name, names)) or any(is_corner(x.cells[0]) for x in lines[:3])
    if starts and not (named and len(set(names)) == len(names) and starts[0] in rows):
        return [lines[a:b] for a, b in pairwise([0, *starts, len(lines)])]
    for gap in range(2, len(rows[max(rows)].cells) - 2 if rows else 0):
        if not any(line.at(gap) for line in rows.values()):
            right = [x.holding(x.cells[gap:]) for x in lines if any(x.cells[gap:])]
            heads = lines[max(0, min(rows) - 1)].filled
            named = all(map(is_name, heads)) and len(set(heads)) == len(heads)
            if not named and (left := _only(lines, range(gap)))[-1].figures > 1 < right[-1].figures:
                return [left, right]
    return [lines]


def find_table(lines: list[CsvLine], notes: list[str]) -> list[CsvLine]:
    """The payoffs, with at most one line of labels above and one column of them before."""
    end = _end(lines)
    above = _one_label_column(_without_remarks(_unindented(lines[:end]), notes), notes)
    start = _start(above)
    skipped, table = above[:start] + lines[end:], above[start:]
    notes += [f"Skipped line {x.number}: {quote(' '.join(x.filled))}." for x in skipped[:3]]
    if len(skipped) > 3:
        notes.append(f"Skipped {counted(len(skipped) - 3, 'more line')} outside the table.")
    return _only(table, {n for line in table for n, cell in enumerate(line.cells) if cell})


def _only(lines: list[CsvLine], columns: Collection[int]) -> list[CsvLine]:
    kept = (x.holding([cell for n, cell in enumerate(x.cells) if n in columns]) for x in lines)
    return [line for line in kept if line.cells]


def _unindented(lines: list[CsvLine]) -> list[CsvLine]:
    """The lines without the blank cells that stand before all the figures."""
    margin = min((line.indent for line in lines if line.figures), default=0)
    return [line.holding(line.cells[min(line.indent, margin) :]) for line in lines]


def _without_remarks(lines: list[CsvLine], notes: list[str]) -> list[CsvLine]:
    """Drop columns of words after the payoffs, but for one that gives the rows their labels."""
    rows = [line for line in lines if line.figures]
    heads = [line for line in lines[: lines.index(rows[0]) + 1] if line.cells[1:]] if rows else []
    kept = set(range(width := max((len(line.cells) for line in rows + heads[-2:]), default=0)))
    for column in range(width - 1, 0, -1):
        name = next((x.at(column) for x in heads[::-1] if _NOTES.fullmatch(x.at(column))), "")
        if not (name or column == max(kept)):
            continue
        cells = [line.at(column) for line in rows]
        said = name and not all(is_payoff(cell) for cell in cells if cell != name)
        words = all(map(is_word, filter(None, cells))) and any(re.match(r"\D", x) for x in cells)
        if not (said or (words and rows[1:] and CsvLine(0, rows[-1].cells[:column]).figures > 1)):
            continue
        if not said and all(cells) and not any(is_name(line.at(0)) for line in rows[1:]):
            notes.append(f"Read column {column + 1} as the rows' labels.")
            return [
                x.holding([x.at(column)] * (len(x.cells) >= column) + x.cells[:column])
                for x in lines
            ]
        kept.remove(column)
        notes.append(f"Skipped column {column + 1}, which has words: {quote(name or max(cells))}.")
    return _only(lines, kept) if len(kept) < width else lines


def _one_label_column(lines: list[CsvLine], notes: list[str]) -> list[CsvLine]:
    """Join two levels of labels, as in `Attacker,Jab`, or an index and a name."""
    rows = [line for line in lines if line.figures and line.at(1)]
    if len(rows) < 2 or (width := max(len(line.cells) for line in rows)) < 3:
        return lines
    head = lines[max(0, lines.index(rows[0]) - 1)]
    outer = list(dict.fromkeys(line.cells[0] for line in rows if line.cells[0]))
    groups = list(filter(is_word, outer))
    if all(is_word(x.at(1)) and not is_date(x.at(1)) for x in rows):  # a date may be a spoiled 1/2
        fits = bool(head.cells[0]) or is_corner(head.at(1))
        fits &= groups == outer or is_count(outer)
    else:  # any moves, under a corner two cells wide
        fits = bool(groups) and head.indent == 2 and len(head.filled) == width - 2
    if not fits:
        return lines
    notes.append("Read the first two columns as the rows' labels.")
    joined, group = [], ""
    for line in lines:
        label = line.at(1) or line.cells[0]
        if len(groups) > 1 and line in rows:
            group = line.cells[0] or group
            label = f"{group} {label}"
        joined.append(line.holding([label, *line.cells[2:]]))
    return joined


def _start(lines: list[CsvLine]) -> int:
    """Where the table starts, under its titles."""
    width, start = len(lines[-1].filled), 0
    for index, (line, below) in enumerate(pairwise(lines)):
        first, *rest = line.filled
        sure = _is_header(below, width) and is_corner(below.cells[0])
        sentence = first.count(" ") > 3 and line.figures == 1 and below.apart
        spans = line.indent > 0 and not line.figures and len(set(line.filled)) < width - 1
        if spans and is_corner(below.cells[0]) and len(below.cells) >= width:
            start = index + 1  # an upper level, with one name for several columns
        elif _is_header(line, width):
            # A title or an upper level can pass for the header, until a likelier one follows.
            upper = len(set(line.filled)) < min(len(line.filled), width - 1) and below.indent > 0
            titled = _is_header(below, width) and not is_corner(line.cells[0])
            if not ((upper or titled or (sure and not below.figures)) and index + 2 < len(lines)):
                return index
            start = index + 1 if upper else start
        elif len(line.filled) >= width and is_payoff(line.cells[-1]) and not sentence:
            # The first payoffs, unless this is the like of "Year,2024" above a sure header.
            if not (sure and is_word(line.cells[0]) and any(map(is_word, below.cells[1:]))):
                break
        elif start == index and is_word(first):
            cornerless = len(rest) == width - 2 and below.figures and all(map(is_name, rest))
            prose = (len(first.split()) > 2 or first.endswith(":")) and not cornerless
            start += not rest or (prose and (below.apart or not all(map(is_payoff, rest))))
    return start


def _is_header(line: CsvLine, width: int) -> bool:
    cells = line.filled
    if len(line.cells) < width or len(cells) < width - 1:
        return False
    cornerless = line.indent > 0 and len(cells) == width - 1
    named = all(map(is_name, cells)) and (cornerless or is_word(cells[-1]))
    return named or "\\" in line.cells[0]


def _end(lines: list[CsvLine]) -> int:
    """Where the footnotes start. A row that has only lost its payoffs must not pass for one."""
    end, width = len(lines), max((len(x.filled) for x in lines if x.figures), default=0)
    for n in range(len(lines) - 1, 0, -1):
        line, (first, *rest) = lines[n], lines[n].filled
        chances = not line.figures and any(re.fullmatch(r"\(?1 ?- ?[a-z].*", x) for x in rest)
        full = line.figures and len(line.cells) >= len(lines[n - 1].cells) >= width - 1
        if not chances and (not is_word(first) or full or any(map(is_payoff, rest[1:]))):
            break
        if chances or line.apart or len(first.split()) > 3 or ":" in first:
            end = n
    return end
