"""Find the table among a file's lines, whatever is written round it."""

import re
from itertools import pairwise

from payoffs.files.matrices.cells import DATE, Line, is_payoff, is_word
from payoffs.files.matrices.game import CORNER
from payoffs.text.spelling import counted, quote

_CORNER = re.compile(
    r"(?i)|(?!\\\w)[^\\]*\\[^\\]*|(?:[\w ]+ )?(?:vs|versus)\.?(?: [\w ]+)?|-{2,}|#|unnamed: 0"
    r"|(?!n/a)[^\W\d][\w ]*/ ?[^\W\d][\w ]*|(?:(?:my|your) )?(?:you|move|maneuver|manoeuvre"
    r"|strategy|action|option|choice|row|name|label|id|index|payoff|player(?: [1ai])?)s?"
)
# A number that may be a maneuver: 4/2, or the day's serial that a spreadsheet made of it.
MANEUVER = re.compile(r"'?(\d\d?) ?[/:] ?(\d\d?)|4[3-9]\d{3}")
_REMARKS = re.compile(r"(?i)(?:note|comment|remark|description|explanation|reason|why|source)s?")


def is_corner(cell: str) -> bool:
    """Whether a cell is blank, or is what people write above the rows' labels."""
    return len(cell) < 100 and bool(_CORNER.fullmatch(cell)) and not is_payoff(cell)


def is_name(cell: str) -> bool:
    """Whether a cell could well be a move's label."""
    return is_word(cell) or bool(MANEUVER.fullmatch(cell))


def _are_different_names(cells: list[str]) -> bool:
    return all(map(is_name, cells)) and len(set(cells)) == len(cells)


def counts(cells: list[str]) -> bool:
    """Whether the cells count up from 0 or 1."""
    return any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def find_blocks(lines: list[Line], separator: str) -> list[list[Line]]:
    """The lines of each matrix, where a size, a gap, a new header or a blank column parts them."""
    size, *rest = lines
    if separator == " " and rest and re.fullmatch(r"\d{1,4} \d{1,4}", " ".join(size.cells)):
        height, width = map(int, size.cells)  # as lrsnash takes them
        if all(len(row.cells) == width for row in rest):
            if len(rest) == 2 * height and (height, width) != (1, 2):
                return [rest[:height], rest[height:]]
            if len(rest) == height and (width != 2 or rest[0].apart):  # else it may be a row
                return [rest]
    rows = [n for n, line in enumerate(lines) if line.figures > 1]
    if not rows:
        return [lines]
    header = lines[0].cells if is_corner(lines[0].cells[0]) else None
    follows = {b for a, b in pairwise(rows) if b == a + 1 and not lines[b].apart}
    follows -= {n for n in rows if lines[n].cells == header}
    ends = [n + 1 for n in sorted(follows) if n + 1 not in follows][:-1]
    names = [lines[n].filled[0] for n in rows]
    if ends and not (ends[0] in rows and _are_different_names(names[1:])):
        return [lines[a:b] for a, b in pairwise([0, *ends, len(lines)])]
    if not _are_different_names(lines[max(0, rows[0] - 1)].filled):
        for gap in range(2, len(lines[rows[-1]].cells) - 2):
            if not any(lines[n].at(gap) for n in rows):
                sides = [_columns(lines, range(gap)), _columns(lines, range(gap, 10**6))]
                if all(side and side[-1].figures > 1 for side in sides):
                    return sides
    return [lines]


def find_table(lines: list[Line], labels: str, notes: list[str]) -> list[Line]:
    """The payoffs, with at most one line of labels above and one column of them before."""
    end = len(lines)
    width = max((len(line.filled) for line in lines if line.figures), default=0)
    for n in range(end - 1, 0, -1):  # Footnotes stand apart, or are sentences.
        first = lines[n].filled[0]
        if not is_word(first) or lines[n].figures >= min(2, max(1, width - 1)):
            break
        if lines[n].apart or len(first.split()) > 3 or ":" in first:
            end = n
    table = _one_label_column(_without_remarks(lines[:end], notes), notes)
    start = 0
    while start + 1 < len(table) and _is_title(table[start], table[start + 1], table[-1]):
        start += 1
    skipped = table[:start] + lines[end:]
    notes += [f"Skipped line {x.number}: {quote(' '.join(x.filled))}." for x in skipped[:3]]
    if len(skipped) > 3:
        notes.append(f"Skipped {counted(len(skipped) - 3, 'more line')} outside the table.")
    return _with_corner(_columns(table[start:], _used(table[start:])), labels, notes)


def _is_title(line: Line, below: Line, last: Line) -> bool:
    """Whether a line at the top is a title or an upper level of headers."""
    first, width = line.filled[0], len(last.filled)
    if "\\" in first or not is_word(first):
        return False
    indent = last.cells.index(last.filled[0])
    full = len(below.cells) >= len(last.cells) and below is not last
    named = all(map(is_name, below.filled))
    if full and is_corner(below.at(indent)) and (named or not line.figures):
        # Under a whole header, a row with no label is only a row.
        return named or below.apart or not len(set(line.filled)) >= width - 1 > 1
    if is_corner(line.at(indent)) and len(line.filled) > 1 and below.figures:
        return False  # the header, even if it is too short
    if len(line.cells) >= len(last.cells) and is_corner(line.at(indent)):
        return len(line.filled) < width - 1 and named
    if len(line.filled) < width - 1 or len(line.cells) == indent + 1:
        return not line.figures or below.apart or named or len(first.split()) > 2
    if full and named and not below.figures:
        return not line.figures or below.apart or len(line.filled) < width
    prose = len(first.split()) > 2 or first.endswith(":")
    return prose and below.apart and line.figures < 2


def _without_remarks(lines: list[Line], notes: list[str]) -> list[Line]:
    """Drop blank columns and those of words, but move the rows' labels to the front if last."""
    rows = [line for line in lines if line.figures]
    if not rows:
        return lines
    top = lines.index(rows[0])
    heads = [line for line in lines[max(0, top - 1) : top + 1] if line.cells[1:]]
    kept = sorted(_used(rows + heads))
    for column in reversed(kept[1:]):
        cells = [line.at(column) for line in rows]
        name = next((x.at(column) for x in heads if _REMARKS.fullmatch(x.at(column))), "")
        headed = name and not all(is_payoff(cell) for cell in cells if cell != name)
        cornered = any(line.at(column).lower().startswith(CORNER) for line in heads)
        if not (headed or cornered):
            words = column == kept[-1] and all(map(is_word, filter(None, cells)))
            words = words and any(re.match(r"\D", cell) for cell in cells)
            if not (words and rows[1:] and Line(0, rows[-1].cells[:column]).figures > 1):
                continue
        kept.remove(column)
        unlabelled = not any(is_name(line.at(kept[0])) for line in rows[1:])
        if cornered or (unlabelled and all(cells) and not headed):
            notes.append(f"Read column {column + 1} as the rows' labels.")
            kept.insert(0, column)
            break
        notes.append(f"Skipped column {column + 1}, which has words: {quote(name or max(cells))}.")
    table = lines[top - 1 :] if top and lines[top - 1] in heads else lines[top:]
    trimmed = (line.holding([line.at(n) for n in kept]) for line in table)
    titles = [line.holding(line.cells[kept[0] :] or line.filled) for line in lines[: -len(table)]]
    return titles + [new if new.cells else old for new, old in zip(trimmed, table, strict=True)]


def _one_label_column(lines: list[Line], notes: list[str]) -> list[Line]:
    """Join two levels of labels, as in `Attacker,Jab`, or an index and a name."""
    rows = [line for line in lines if line.figures and line.at(1)]
    if len(rows) < 2 or len(rows[-1].cells) < 3:
        return lines
    head = lines[max(0, lines.index(rows[0]) - 1)]
    outer = list(dict.fromkeys(line.cells[0] for line in rows if line.cells[0]))
    groups = list(filter(is_word, outer))
    if all(is_word(x.at(1)) and not DATE.fullmatch(x.at(1)) for x in rows):  # or a spoiled 1/2
        fits = (head.cells[0] or is_corner(head.at(1))) and (groups == outer or counts(outer))
    else:  # any moves, under a corner two cells wide
        fits = bool(groups) and not any(head.cells[:2]) and all(head.cells[2:])
        fits = fits and len(head.cells) == len(rows[-1].cells)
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


def _used(lines: list[Line]) -> set[int]:
    return {n for line in lines for n, cell in enumerate(line.cells) if cell}


def _columns(lines: list[Line], columns: range | set[int]) -> list[Line]:
    kept = (x.holding([cell for n, cell in enumerate(x.cells) if n in columns]) for x in lines)
    return [line for line in kept if line.cells]


def _with_corner(lines: list[Line], labels: str, notes: list[str]) -> list[Line]:
    """Put back the corner that R and pandas leave out, or print on a line of its own."""
    head, *rest = lines
    lone = len(rest) > 1 and len(rest[0].cells) == 1 < len(rest[1].cells)
    if lone and is_word(rest[0].cells[0]) and head.cells[0] and all(map(is_name, head.cells)):
        notes.append(f"Skipped line {rest[0].number}: {quote(rest.pop(0).cells[0])}.")
        head = head.holding(["", *head.cells[len(head.cells) == len(rest[0].cells) :]])
    top, side = head.cells, [line.cells[0] for line in rest]
    short = rest and all(len(x.cells) == len(top) + 1 for x in rest[: max(2, len(rest) - 1)])
    named = all(map(is_name, side)) or (counts(side) and (counts(top) or all(map(is_name, top))))
    named = named and labels == "auto" and not is_corner(top[0])
    if short and (named or labels == "both"):
        head = head.holding(["", *top])
    return [head, *rest]
