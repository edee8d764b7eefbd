"""What every rule system must offer before there is a fight: fighters, rules and a referee."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple, Self, TypeAlias

from payoffs.system.design import Design
from payoffs.system.referee import Combatant, Referee
from payoffs.system.settings import Settings
from payoffs.system.state import PositionOption
from payoffs.text.errors import SizeupError
from payoffs.text.sections import Section
from payoffs.text.spelling import quote

Fields: TypeAlias = Mapping[str, object]
"""A fighter as he was written down: `name`, and any of his rulebook's stats."""


class Note(str):
    """A note on how a sheet was read. Many of one `kind` can be told as one."""

    kind: str
    who: str

    def __new__(cls, text: str, kind: str = "", who: str = "") -> Self:
        note = super().__new__(cls, text)
        note.kind, note.who = kind, who
        return note


class Written(NamedTuple):
    """A fighter's fields, with what the user should be told about how they were read."""

    fields: Fields
    notes: tuple[str, ...] = ()


class Listing(NamedTuple):
    """One table of what a rulebook holds, for `sizeup list`."""

    key: str  # "styles"
    rows: Sequence[Mapping[str, object]]


class Rulebook(ABC):
    """One rule system, with whatever a campaign adds to it."""

    contests: ClassVar[tuple[str, ...]]
    aliases: ClassVar[Mapping[str, str]]  # other names for them
    combatant: ClassVar[type]  # the class of its fighters
    position_options: ClassVar[Mapping[str, PositionOption]]
    sections: ClassVar[tuple[str, ...]]  # the campaign's tables that it reads
    stats: ClassVar[Mapping[str, str]]  # each way to write a stat, with its field
    worded: ClassVar[tuple[str, ...]]  # the fields whose value is words, not a number
    switches: ClassVar[tuple[str, ...]] = ()  # the fields that need no value
    temperaments: ClassVar[Mapping[str, str]]  # each with what it means here
    examples: ClassVar[str]  # of fighter text, for error messages

    rules: Settings  # the defaults
    bundled: Mapping[str, Section]  # the fighters that come with it

    @abstractmethod
    def __init__(self, campaign: Section) -> None: ...

    @abstractmethod
    def shorthand(self, words: Sequence[str]) -> tuple[Fields, int] | None:
        """The fields that the first words give without naming a stat, and how many were used."""

    def shorthands(self) -> list[str]:
        """Words that can start a shorthand, to offer for a typo."""
        return []

    def under(self, rules: Settings, contest: str) -> Self:
        """The rulebook that reads fighters as these rules ask: itself, if it does already."""
        return self

    def sheet(self, path: Path, words: list[str]) -> Written:
        """The fighter on a character sheet, with the words that override it."""
        raise SizeupError(f"{quote(path)} is a GURPS sheet. Here, write {self.examples}.")

    def override(self, fields: Fields, changes: Fields) -> Fields:
        """A fighter with some of his fields written over."""
        return {**fields, **changes}

    @abstractmethod
    def fighter(self, fields: Fields) -> Combatant:
        """Check the fields, whose values may be text, and make the fighter."""

    @abstractmethod
    def referee(
        self, you: Combatant, foe: Combatant, rules: Settings, contest: str, role: str | None
    ) -> Referee: ...

    @abstractmethod
    def design(self, rules: Settings, contest: str, role: str | None) -> Design:
        """What the lab needs to know."""

    @abstractmethod
    def rivals(
        self, fighter: Combatant, style: str | None, contest: str
    ) -> Iterator[Sequence[str]]:
        """Ladders of possible foes as fighter text, the plainest ladder first.

        Each ladder runs from weak to strong, so that a search can halve it.
        """

    @abstractmethod
    def nudges(self, fighter: Combatant, contest: str) -> Mapping[str, str]:
        """The fighter with one stat moved by one point: the override ("st 11") and his text."""

    @abstractmethod
    def listings(self) -> list[Listing]:
        """Its styles, effects and the like."""
