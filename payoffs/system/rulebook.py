"""What a rule system offers before there is a fight: how fighters are written, and a referee."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple, Self, TypeAlias

from payoffs.system.design import Design
from payoffs.system.referee import Combatant, Referee
from payoffs.system.settings import Settings
from payoffs.system.state import PositionOption
from payoffs.text.errors import Message, SizeupError
from payoffs.text.sections import Section
from payoffs.text.spelling import quote, split

Fields: TypeAlias = Mapping[str, object]
"""A fighter as he was written down: `name`, and any of his rulebook's stats."""
Notes: TypeAlias = tuple[str | Message, ...]


class Detail(Message):
    """A note that is shown only to one who asks for them all."""


class Written(NamedTuple):
    """One fighter as he was read."""

    fields: Fields
    notes: Notes = ()
    text: str = ""  # that reads back as him, from the working folder
    over_sheet: Fields | None = None  # if he is from a sheet, what was typed over it
    other_attacks: tuple[str, ...] = ()  # the words that pick each from that sheet
    remark: str = ""  # the note beside a bundled fighter


class Listing(NamedTuple):
    """One table of what a rulebook holds, for `sizeup list`."""

    key: str  # "styles"
    rows: Sequence[Mapping[str, object]]


class Stat(NamedTuple):
    """One of a fighter's stats, and how far it may be moved."""

    value: int
    least: int
    most: int


class Vocabulary(ABC):
    """The words in which a rule system's fighters are written. Fighter text asks no more."""

    stats: ClassVar[Mapping[str, str]]  # each way to write a stat, with its field
    worded: ClassVar[tuple[str, ...]]  # the fields whose value is words, not a number
    switches: ClassVar[tuple[str, ...]]  # the fields that need no value
    picks: ClassVar[tuple[str, ...]] = ()  # the words that choose something from a sheet
    examples: ClassVar[str]  # of fighter text, for error messages

    bundled: Mapping[str, Written]  # the fighters that come with it
    openers: Sequence[str] = ()  # words that can start a shorthand, to offer for a typo

    def words(self, text: str) -> list[str]:
        """Fighter text, cut into stats and their values."""
        return split(text)

    @abstractmethod
    def shorthand(self, words: Sequence[str]) -> tuple[Fields, int] | None:
        """The fields that the first words give without naming a stat, and how many were used."""

    @abstractmethod
    def override(self, fields: Fields, changes: Fields) -> Fields:
        """A fighter with some of his fields written over."""

    def sheet(self, path: Path, changes: Fields) -> Written:
        """The fighter on a character sheet, with some of his fields written over."""
        raise SizeupError(f"{quote(path)} is a GURPS sheet. Here, write {self.examples}.")


class Rulebook(Vocabulary):
    """One rule system, with whatever a preset and a campaign add to it."""

    contests: ClassVar[tuple[str, ...]]
    aliases: ClassVar[Mapping[str, str]]  # other names for them
    combatant: ClassVar[type]  # the class of its fighters
    position_options: ClassVar[Mapping[str, PositionOption]]
    sections: ClassVar[tuple[str, ...]]  # the campaign's tables that it reads
    temperaments: ClassVar[Mapping[str, str]]  # each with what it means here

    rules: Settings  # before the campaign changes any

    @abstractmethod
    def __init__(self, campaign: Section, preset: str) -> None: ...

    @abstractmethod
    def under(self, rules: Settings, contest: str) -> Self:
        """The rulebook that reads fighters as these rules ask: itself, if it does already."""

    @abstractmethod
    def fighter(self, fields: Fields) -> Combatant:
        """Check the fields, whose values may be text, and make the fighter."""

    @abstractmethod
    def referee(
        self, you: Combatant, foe: Combatant, rules: Settings, contest: str, role: str | None
    ) -> Referee:
        """The referee of a contest between two sides."""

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
    def tunable(self, fighter: Combatant, contest: str) -> Mapping[str, Stat]:
        """The stats that make a fighter stronger as they rise, by their words in fighter text."""

    @abstractmethod
    def listings(self) -> list[Listing]:
        """Its styles, effects and the like."""
