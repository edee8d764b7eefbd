"""Tell a table's labels from its payoffs, or say that it cannot be told."""

import math
import re
from typing import Literal, NoReturn, TypeAlias

from payoffs.files.matrices import csv_cells as cells
from payoffs.files.matrices.csv_cells import CsvLine, is_corner, is_count, is_name, is_word, split
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import quote

Labels: TypeAlias = Literal["auto", "both", "rows", "columns", "none"]
Edges: TypeAlias = tuple[bool, bool]  # whether the rows, and the columns, have labels
_EDGES = {"both": (True, True), "rows": (True, False), "columns": (False, True)}
_OPTIONS = {edges: word for word, edges in _EDGES.items()} | {(False, False): "none"}
_BOTH = _EDGES["both"]


def with_corner(
    lines: list[CsvLine], labels: Labels, separator: str, notes: list[str]
) -> list[CsvLine]:
    """Put back the corner that R and pandas leave out, or print on a line of its own."""
    head, *rest = lines
    if len(rest) > 1 and len(rest[0].cells) == 1 < len(rest[1].cells) and is_word(rest[0].cells[0]):
        titled = is_word(head.cells[0]) and not is_corner(head.cells[0])
        named = is_count(head.cells[titled:]) or all(map(is_name, head.filled))
        if named and (titled or separator == " "):
            notes.append(f"Skipped line {rest[0].number}: {quote(rest.pop(0).cells[0])}.")
            head = head.holding(["", *head.cells[len(head.cells) == len(rest[0].cells) :]])
    top, side = head.cells, [line.cells[0] for line in rest]
    short = rest and all(len(x.cells) == len(top) + 1 for x in rest[: max(2, len(rest) - 1)])
    named = all(is_count(edge) or all(map(is_name, edge)) for edge in (top, side))
    if short and (labels == "both" or (labels == "auto" and named and not is_corner(top[0]))):
        head = head.holding(["", *top])
    return [head, *rest]


def find_edges(lines: list[CsvLine], labels: Labels, notes: list[str]) -> Edges:
    if labels != "auto":
        return _EDGES.get(labels, (False, False))
    (corner, *top), side = lines[0].cells, [line.cells[0] for line in lines[1:]]
    if not side and top and all(map(is_name, top)) and (is_corner(corner) or is_word(top[-1])):
        return False, True  # a header alone
    if not side or not top:  # a single row or column
        named = is_word(corner) or (bool(top + side) and _are_labels([corner], top + side) is True)
        return named and not side, named and bool(side)

    def refuse(row: int, fault: str, labelled: Edges, bare: Edges | None = None) -> NoReturn:
        way = f"--labels {_OPTIONS[bare]} for payoffs" if bare else "else mend the cell"
        given = f"--labels {_OPTIONS[labelled]} for labels"
        raise SizeupError(f"line {lines[row].number}: {fault}. Give {given}, or {way}.")

    if corner == "-" and corner in side:
        refuse(0, "'-' could be a label or a payoff's sign", _EDGES["rows"])
    if is_corner(corner):  # it marks both edges as labels, unless it is one, as "A vs B" may be
        for names, others in ((side, top), (top, side)) if corner and "\\" not in corner else ():
            if all(map(is_corner, names)) and not any(map(is_word, others)):
                return names is side, names is top
        if not corner and _rises(top) and _rises(side):
            notes.append("The first cell is blank, so the first line and column are labels.")
        elif not (corner or any(map(is_name, top + side))):
            refuse(0, "the first cell is empty, with numbers all round it", _BOTH)
        return _BOTH

    inner = [cell for line in lines[1:40] for cell in line.cells[1:40]]
    across, down = _are_labels(top, inner, corner), _are_labels(side, inner, corner)
    if is_word(corner) and is_count(top) and is_count(side) and len(inner) > 1:
        return _BOTH
    if is_word(corner) and across is down is False:
        refuse(0, f"{quote(corner)} is not a number", _BOTH)
    if (across and down) or (is_word(corner) and across is down is None):
        if split(corner):  # a maneuver is no corner, so one of the edges holds fractions
            raise SizeupError(
                f"line {lines[0].number}: {quote(corner)} could label a row or a column. "
                "Give --labels rows, --labels columns or --labels both."
            )
        return _BOTH
    edges = bool(down), bool(across)
    if across is None or down is None:
        row, cell = (0, top[0]) if across is None else (1, side[0])
        fault = f"{quote(cell)} could be a label or a payoff"
        refuse(row, fault, (down is not False, across is not False), edges)

    # What is about to be read as payoffs may yet be a list of numbered moves.
    names, numbers, what = (side, top, "line") if down else (top, side, "column")
    if not any(edges):
        counts = {way: [corner, *edge] for way, edge in (("columns", top), ("rows", side))}
        counts = {way: edge for way, edge in counts.items() if is_count(edge)}
        unlike = lines[1].apart or not any(re.fullmatch(r"-?\d+", cell) for cell in inner)
        for way, edge in counts.items():
            if len(edge) > 3 - unlike and (unlike or len(counts) == 1):
                refuse(0, f"{', '.join(edge[:3])} could be labels or payoffs", _EDGES[way], edges)
        if counts or split(corner):
            notes.append("Found no labels: every cell is a payoff. If that is wrong, use --labels.")
    elif cells.stem(corner) not in map(cells.stem, names):
        if len(numbers) > 2 and is_count(numbers):
            refuse(not down, f"{', '.join(numbers[:3])} could be labels or payoffs", _BOTH, edges)
        notes.append(f"Read the first {what}'s numbers as payoffs. For labels, use --labels both.")
    return edges


def _are_labels(edge: list[str], inner: list[str], corner: str = "") -> bool | None:
    """Judge the first row or column, less its corner, against the cells inside. None is a doubt."""
    if corner and not is_name(corner):
        return False  # a number in the corner: any word is a slip of the pen
    words, bare = sum(map(is_word, edge)), sum(not is_name(cell) for cell in edge if cell)
    if words or bare:
        return True if words > bare else None if words else False
    if not any(edge):
        return False
    splits = list(filter(None, map(split, [*edge, corner])))
    if any(map(cells.is_serial, edge)):
        odd, alike = bool(splits), any(map(cells.is_serial, inner))
    elif ":" in edge[0]:
        return not any(":" in cell for cell in inner)
    else:  # nobody writes 4/2 or 5/1 as a fraction, except over one denominator, as in 2/6, 4/6
        odd = len({under for _, under in splits}) > 1 or len(splits) == 1
        odd &= any(b < 2 or (a >= b and math.gcd(a, b) > 1) for a, b in splits)
        alike = any("/" in cell for cell in inner)
    return None if odd == alike else odd


def _rises(edge: list[str]) -> bool:
    return "".join(edge).isdecimal() and edge == sorted(set(edge), key=lambda n: (len(n), n))
