"""The payoffs in a table's cells: one player's or both, with either decimal mark."""

import re
from collections.abc import Callable

from payoffs.files.matrices.csv_cells import halves, is_date, is_pair
from payoffs.text.errors import SizeupError
from payoffs.text.numerals import Mark, decimal_marks, numeral, reads_two_ways
from payoffs.text.spelling import quote


def holds_pairs(
    cells: list[str], separator: str, named: bool, place: Callable[[int], str], notes: list[str]
) -> bool:
    """Whether the cells give both players' payoffs. `named` says that the moves have labels."""
    if not all(re.search(r"[,;|\\:/]", cell) for cell in cells):
        return False
    if any(map(is_pair, distinct := set(cells))):
        return True
    if not all(re.fullmatch(r"-?[0-9]{1,9}[,/][0-9]{1,3}", cell) for cell in distinct):
        return False
    mine, theirs = zip(*(re.split("[,/]", cell) for cell in cells), strict=True)
    totals = [sum(map(int, re.split("[,/]", cell))) for cell in distinct]
    shares = sum(99 <= total <= 101 for total in totals) >= max(2, 0.75 * len(totals))
    if not shares and any(re.fullmatch("0.+", half) for half in theirs):
        return False
    fractions, places = "/" in "".join(distinct), set(map(len, theirs))
    idle_zero = not fractions and any(half.endswith("0") for half in theirs)
    constant = len(set(totals)) == 1
    mirrored = sorted(mine) == sorted(theirs) and (named or places != {1}) and not fractions
    # A spreadsheet shows every decimal to the same places, or else drops the idle zeros.
    uneven = len(places) > 1 and any(re.fullmatch(".+0", half) for half in theirs)
    uneven = idle_zero and (uneven or (separator == "," and places == {1}))
    if shares or uneven or ((constant or mirrored) and len(cells) > 3 and len(distinct) > 1):
        one = "a fraction" if fractions else "one decimal"
        raise SizeupError(
            f"{place(0)}: {quote(cells[0])} could be {one} "
            "or both players' payoffs. Give --comma decimal or --comma pair."
        )
    if idle_zero or not (fractions or any(re.match("0,|-", cell) for cell in distinct)):
        notes.append(f"Read {quote(cells[0])} as one decimal. For a pair, give --comma pair.")
    return False


def pairs(cells: list[str], place: Callable[[int], str]) -> tuple[list[str], list[str]]:
    read = {}
    for cell in dict.fromkeys(cells):
        if not (both := halves(cell)):
            fault = f"{quote(cell)} is not a pair of payoffs, as other cells are."
            raise SizeupError(f"{place(cells.index(cell))}: {fault}")
        read[cell] = both
    return [read[cell][0] for cell in cells], [read[cell][1] for cell in cells]


def numerals(
    cells: list[str], separator: str, comma: str, place: Callable[[int], str], notes: list[str]
) -> list[str]:
    distinct = list(dict.fromkeys(cells))
    marks = {"decimal": {","}, "thousands": {"."}}.get(comma) or decimal_marks(distinct)
    mark: Mark = "," if marks == {","} else "."
    read = {cell: numeral(cell, mark) or "" for cell in distinct}
    found = [read[cell] for cell in cells]
    if "" in found:
        index = found.index("")
        raise SizeupError(f"{place(index)}: {_fault(cells[index])}")
    # With nothing to go by, a point is a decimal point, unless semicolons hint at another custom.
    trusted = mark if len(marks) == 1 or (not marks and separator != ";") else None
    for doubted in sorted({".", ","} - {trusted}):
        if cell := next((one for one in distinct if doubted in one and reads_two_ways(one)), None):
            large, small = sorted((numeral(cell, ".") or "", numeral(cell, ",") or ""), key=len)
            if len(marks) != 1:
                raise SizeupError(
                    f"{place(cells.index(cell))}: {quote(cell)} could be {small} or {large}. "
                    "Say what a comma is in this file: --comma decimal or --comma thousands."
                )
            if comma == "auto":
                notes.append(f"Read {quote(cell)} as {large}, going by the other cells' decimals.")
    if 0 < sum("%" in cell for cell in distinct) < len(distinct) - ("0" in read):
        notes.append("Only some cells have a percent sign: 50% was read as 0.5, and 50 as 50.")
    return found


def _fault(cell: str) -> str:
    if not cell:
        return "the cell is empty. Fill every cell, with 0 for nothing."
    if is_date(cell):
        return (
            f"{quote(cell)} is a date, which a spreadsheet may have made of a fraction. "
            "Write it as a decimal, or give --labels if it is a label."
        )
    if is_pair(cell):
        return f"{quote(cell)} holds two payoffs, but other cells hold one. Keep to one way."
    return f"{quote(cell)} is not a number. Mend it, or give --labels if it is a label."
