"""Where a contest stands, the options that say so, and what one turn makes of it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, NoReturn, TypeAlias, cast

from payoffs.contest.contest import Ending, Side
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, listing

State: TypeAlias = Mapping[str, int]
"""A reading for each of the contest's gauges."""


class PositionOption(NamedTuple):
    """A keyword in Python, and a flag on the command line."""

    value: str  # as the help shows it: "N", "you|foe"
    meaning: str


class Played(NamedTuple):
    """One turn, resolved with dice."""

    state: State  # where things stand after it; not a position if it has ended
    ending: Ending | None
    facts: tuple[Mapping[str, object], Mapping[str, object]]  # `modifier`, `hit`, `dealt`, ...
    sees: Side | None  # who has the look next

    @property
    def margin(self) -> int:
        """What YOU dealt, less what he took."""
        return cast(int, self.facts[0]["dealt"]) - cast(int, self.facts[1]["dealt"])


def refuse_option(key: str, contest: str, known: Iterable[str]) -> NoReturn:
    """A position option that means nothing in a contest is a mistake, never ignored."""
    options = listing((f"--{fold(name)}" for name in known), "and")
    raise SizeupError(f"--{fold(key)} does not apply to the {contest} contest; it takes {options}.")
