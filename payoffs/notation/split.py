"""Damage as a player shares it between ST and HT: `1 st 3 ht`, `ht`, or a bare `4`."""

import re
from typing import NamedTuple

from payoffs.text.errors import SizeupError
from payoffs.text.spelling import quote, tidy, whole

_MOST = 1000
_FILLERS = ("on", "to", "from", "off", "and", "all")
_FORMS = "1 st 3 ht, 4 ht or 4"


class Split(NamedTuple):
    """Some damage, and where a player says that it goes."""

    st: int = 0
    ht: int = 0
    free: int = 0  # an amount with no stat named, which goes the usual way
    only: str = ""  # a stat with no amount named, which takes it all

    def __str__(self) -> str:
        parts = [f"{n} {stat}" for n, stat in ((self.st, "st"), (self.ht, "ht")) if n]
        return " ".join(parts) or self.only or str(self.free)

    def of(self, total: int) -> tuple[int, int]:
        """What ST and HT each lose, of the damage that a turn did."""
        if self.only:
            return (total, 0) if self.only == "st" else (0, total)
        placed = self.st + self.ht + self.free
        if placed != total:
            raise SizeupError(
                f"the turn did {total or 'no'} damage, but '{self}' adds up to {placed}."
            )
        if self.free:
            raise SizeupError(f"say where it goes, as in '{total} ht' or '{total} st'.")
        return self.st, self.ht


def read_split(text: str) -> Split:
    """Read `1 st 3 ht`, `st 1, ht 3`, `all on ht` or `4`."""
    found = re.findall(r"[a-z]+|[^\s,:=&+a-z]+", tidy(text).casefold())
    words = [word for word in found if word not in _FILLERS]
    if words in (["st"], ["ht"]):
        return Split(only=words[0])
    if len(words) == 1 and not words[0].isalpha():
        return Split(free=whole(words[0], "the amount", 0, _MOST))
    first, second = words[::2], words[1::2]
    stats, amounts = (first, second) if words and words[0].isalpha() else (second, first)
    if len(stats) != len(amounts) or sorted(stats) not in (["st"], ["ht"], ["ht", "st"]):
        raise SizeupError(f"write damage as {_FORMS}, not {quote(text)}.")
    lost = {
        s: whole(n, f"damage on {s.upper()}", 0, _MOST) for s, n in zip(stats, amounts, strict=True)
    }
    return Split(lost.get("st", 0), lost.get("ht", 0))
