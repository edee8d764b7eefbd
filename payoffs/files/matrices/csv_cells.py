"""What a cell of a table looks like: a payoff, a name, or something in between."""

import re
from functools import lru_cache
from typing import NamedTuple

from payoffs.text.numerals import numeral
from payoffs.text.spelling import tidy

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    r"(?i)[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}(?:[ T][0-9:]+)?"
    rf"|[0-9]{{1,2}}[-./ ] ?{_MONTH}(?:[-/ ][0-9]{{2,4}})?|{_MONTH}[-/ ][0-9]{{1,4}}"
)
_BROKEN = re.compile(
    r"(?i)[-+]?(?:nan|inf|infinity|n/?a|null|#[a-z/0]+[!?]|#n/a|[-+.,%?#0-9 ]*|[0-9.]+e[-+]?[0-9]*)"
    r"|.*[(\[{] ?-?[0-9.]+|-?[0-9.]+[\]}].*"  # half of a list
)
_CORNER = re.compile(
    r"(?i)(?!\\\w)[^\\]*\\[^\\]*|(?:[\w ]+ )?(?:vs|versus)\.?(?: [\w ]+)?|-+|#|unnamed: 0"
    r"|[^\W\d][\w ]*/ ?[^\W\d][\w ]*|(?:(?:my|your) )?(?:you|move|maneuver|manoeuvre|strategy"
    r"|action|option|choice|row|name|label|id|index|payoff|player(?: [1ai])?)s?"
)
_SERIALS = range(36526, 73051)  # the days of the years 2000 to 2099, as a spreadsheet counts them


class CsvLine(NamedTuple):
    number: int
    cells: list[str]  # trimmed, with no blank ones at the end
    apart: bool = False  # from the line above

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @property
    def figures(self) -> int:
        """How many payoffs it holds, up to a dozen."""
        return sum(map(is_payoff, self.filled[:12]))

    @property
    def indent(self) -> int:
        return next(n for n, cell in enumerate(self.cells) if cell)

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def holding(self, cells: list[str]) -> "CsvLine":
        while cells and not cells[-1]:
            cells.pop()
        return self._replace(cells=cells)


def halves(cell: str) -> tuple[str, str] | None:
    """The two numbers of a cell, in any brackets or none, though it may also be one: `2,5`."""
    inside = cell[1:-1] if cell[:1] + cell[-1:] in ("()", "[]", "{}", "<>") else cell
    for separator in filter(inside.__contains__, (";", "|", "\\", ":", ", ", ",", "/")):
        mine, theirs, *more = (numeral(part.strip()) for part in inside.split(separator, 2))
        if mine and theirs and not more:
            return mine, theirs
    return None


def is_pair(cell: str) -> bool:
    """Whether a cell can only be both players' payoffs, as `1, -1` and `(2,0)` are."""
    return not (numeral(cell) or cell.endswith("/0")) and bool(halves(cell))


@lru_cache(maxsize=4096)
def is_payoff(cell: str) -> bool:
    return bool(numeral(cell)) or is_pair(cell)


def is_word(cell: str) -> bool:
    """Whether a cell can only be a label: it is neither a payoff nor a spoiled one."""
    return is_date(cell) or not (is_payoff(cell) or _BROKEN.fullmatch(tidy(cell)))


def is_name(cell: str) -> bool:
    """Whether a cell could well be a move's label."""
    return bool(is_word(cell) or split(cell) or is_serial(cell))


def is_corner(cell: str) -> bool:
    """Whether a cell is blank or is what people write above the rows' labels."""
    named = len(cell) < 100 and cell.lower() != "n/a" and _CORNER.fullmatch(cell)
    return not cell or bool(named and not is_payoff(cell))


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def is_serial(cell: str) -> bool:
    return len(cell) == 5 and cell.isdecimal() and int(cell) in _SERIALS


def is_count(cells: list[str]) -> bool:
    return any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def split(cell: str) -> tuple[int, int] | None:
    """The attack and defense, if a cell could be a maneuver such as 4/2."""
    found = re.fullmatch(r"'?([0-9]{1,2}) ?[/:] ?([0-9]{1,2})", cell)
    return (int(found[1]), int(found[2])) if found else None


def stem(label: str) -> str:
    """What a family of labels shares: `r1` and `r2`, `A` and `B`, or `4/2` and `6/0`."""
    return "" if len(label) == 1 else re.sub(r"[0-9]+| \w$|\b[IV]+$", "#", label)
