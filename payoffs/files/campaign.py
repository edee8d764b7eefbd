"""A campaign: one TOML file of rules, styles, effects and fighters."""

from __future__ import annotations

import os
from collections.abc import Mapping
from copy import copy
from pathlib import Path
from typing import NamedTuple

from payoffs.gurps.rulebook import TacticalRulebook
from payoffs.notation.fighter_text import read_fighter, stats_in
from payoffs.notation.side_text import WrittenSide, names_several, read_side
from payoffs.system.candidates import OR, RANGE
from payoffs.system.rulebook import Fields, Rulebook, Written
from payoffs.system.settings import Settings, number, one_of, refuse_rule
from payoffs.text.disk import read_text
from payoffs.text.documents import parse_toml
from payoffs.text.errors import SizeupError, within
from payoffs.text.sections import Section, word_list, words
from payoffs.text.spelling import fold, look_up, plain, tidy
from payoffs.traveller.rulebook import TravellerRulebook

FORMAT = 1
USUAL_FILE, VARIABLE = "sizeup.toml", "SIZEUP_CAMPAIGN"
RULEBOOKS: tuple[type[Rulebook], ...] = (TacticalRulebook, TravellerRulebook)
CONTESTS = {contest: book for book in RULEBOOKS for contest in book.contests}
ALIASES = {alias: contest for book in RULEBOOKS for alias, contest in book.aliases.items()}
POSITION_OPTIONS = {
    key: next(book.position_options[key] for book in RULEBOOKS if key in book.position_options)
    for each in RULEBOOKS
    for key in each.position_options
}


class Temperament(NamedTuple):
    """A campaign's own temperament: the moves that he keeps to, with `*` for any number."""

    maneuvers: tuple[str, ...]
    note: str


def starter() -> str:
    """The commented campaign that `sizeup init` writes."""
    return Path(__file__).with_name("starter.toml").read_text(encoding="utf-8")


class Campaign:
    """Everything in the file is checked when it is opened, whichever contest is played."""

    def __init__(self, text: str = "", file: str = "campaign", *, _fighters: bool = True) -> None:
        self.text, self.file = text, plain(file)
        with within(self.file):
            top = Section(parse_toml(text), self.file, text)
        if (version := top.get("format", number(1, 10**6), FORMAT)) > FORMAT:
            with top.at("format"):
                raise SizeupError(f"format {version} needs a newer Sizeup; this reads {FORMAT}.")
        tables = [section for book in RULEBOOKS for section in book.sections]
        self._books = {book: book(top) for book in RULEBOOKS}
        for key in top:
            ruled = any(fold(key) in book.rules.known() for book in self._books.values())
            if ruled and not isinstance(top.values[key], dict):
                with top.at(key):
                    raise SizeupError("this is a rule. Put it under a line [rules].")
        top.allow(["format", "contest", "rules", "fighters", "temperaments", *tables])
        self._folder = Path(file).parent
        self._rules = top.section("rules")
        # A log holds its own two fighters, and the campaign's may point at sheets that are gone.
        self._fighters = dict(top.section("fighters").sections(short="like")) if _fighters else {}
        self.contest: str = top.get("contest", one_of(*CONTESTS), "fight")
        self.temperaments = {
            name: Temperament(
                section.allow(["maneuvers", "note"]).get("maneuvers", word_list),
                section.get("note", words, ""),
            )
            for name, section in top.section("temperaments").sections(short="maneuvers")
        }
        self._check_rules()
        for kind, book in self._books.items():
            contest = self.contest if self.contest in kind.contests else kind.contests[0]
            self._books[kind] = book.under(self.rules(contest), contest)
        self._read_fighters()

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Campaign:
        return Campaign(read_text(path), os.fspath(path))

    @staticmethod
    def find(path: str | os.PathLike[str] | None) -> Campaign | None:
        """The one named, else the environment's, else this folder's, if there is one."""
        if path is not None:
            return Campaign.load(path)
        if named := os.environ.get(VARIABLE):
            with within(VARIABLE):
                return Campaign.load(named)
        return Campaign.load(USUAL_FILE) if Path(USUAL_FILE).exists() else None

    def __repr__(self) -> str:
        return f"<Campaign {self.file!r}>"

    def under(self, contest: str, rules: Settings) -> Campaign:
        """The campaign with its fighters read as these rules ask."""
        if (book := self.rulebook(contest).under(rules, contest)) is self.rulebook(contest):
            return self
        again = copy(self)
        again._books = {**self._books, type(book): book}
        again._read_fighters()
        return again

    def rulebook(self, contest: str) -> Rulebook:
        return self._books[look_up(contest, CONTESTS, "contest")]

    def fighters(self, contest: str) -> Mapping[str, Fields]:
        """The named fighters who can enter a contest."""
        return self._known[CONTESTS[contest]]

    def own_fighters(self, contest: str) -> Mapping[str, Fields]:
        """Those of them that the campaign itself defines."""
        known = self.fighters(contest)
        return {name: known[name] for name in self._own[CONTESTS[contest]]}

    def note(self, name: str) -> str:
        return self._notes.get(name, "")

    def rules(self, contest: str) -> Settings:
        """The campaign's rules for a contest: those for all, and over them those for it alone."""
        rules = self.rulebook(contest).rules
        general = {key: self._rules.values[key] for key in self._general(contest, applies=True)}
        return rules.changed(general).changed(self._rules.section(contest).values)

    def check_rule(self, key: str, contest: str) -> None:
        """Refuse a rule that is unknown, or that means nothing in a contest."""
        homes = [name for name in CONTESTS if self.rulebook(name).rules.applies(key, name)]
        if not homes:
            look_up(key, self.rulebook(contest).rules.known(), "rule")
        if contest not in homes:
            refuse_rule(key, contest, homes)

    def idle_rules(self, contest: str) -> list[str]:
        """The rules that the campaign sets for all contests, but that mean nothing in this one."""
        return [fold(key) for key in self._general(contest, applies=False)]

    def _general(self, contest: str, applies: bool) -> list[str]:
        rules = self.rulebook(contest).rules
        keys = (key for key in self._rules if fold(key) not in CONTESTS)
        return [key for key in keys if rules.applies(key, contest) == applies]

    def _check_rules(self) -> None:
        known = [book.rules.known() for book in self._books.values()]
        everywhere = {key: key for keys in known for key in keys} | {c: c for c in CONTESTS}
        for key, value in self._rules.values.items():
            with self._rules.at(key):
                name = look_up(key, everywhere, "rule")
                for settings in known:
                    if name in settings:
                        settings[name].read(value, name)
        for contest in CONTESTS:
            section, rules = self._rules.section(contest), self.rulebook(contest).rules
            for key, value in section.values.items():
                with section.at(key):
                    self.check_rule(key, contest)
                    rules.changed({key: value})

    def _read_fighters(self) -> None:
        """A fighter belongs to every rule system that can read him, and must belong to one."""
        self._known: dict[type[Rulebook], dict[str, Fields]] = {book: {} for book in RULEBOOKS}
        self._own: dict[type[Rulebook], list[str]] = {book: [] for book in RULEBOOKS}
        self._notes: dict[str, str] = {}
        self.sheet_notes: dict[str, tuple[str, ...]] = {}  # by the fighter's full name
        self.sides: dict[str, WrittenSide] = {}
        self.guesses: dict[str, str] = {}  # unknown foes, which are read when they are fought
        sides: dict[str, Section] = {}
        for kind, book in self._books.items():
            for name, section in book.bundled.items():
                self._enrol(kind, name, section)
        for name, section in self._fighters.items():
            mistakes = []
            for kind in sorted(RULEBOOKS, key=lambda kind: self._strangeness(kind, section)):
                try:
                    self._enrol(kind, name, section)
                    self._own[kind].append(name)
                except SizeupError as mistake:
                    mistakes.append(mistake)
            if len(mistakes) == len(RULEBOOKS):
                like = section.get("like", words, "")
                stats = tidy(like).lower().rpartition(".gcs")[2]  # a file's name has no ranges
                if OR.search(like) or RANGE.search(stats):
                    self.guesses[name] = like
                    self._notes[name] = section.allow(["like", "note"]).get("note", words, "")
                elif names_several(like, sides):
                    sides[name] = section
                else:
                    raise mistakes[0]
        for name, section in sides.items():  # last, so that a side may stand above its fighters
            self._enrol_side(name, section)

    def _enrol_side(self, name: str, section: Section) -> None:
        book, known = self._books[TacticalRulebook], self._known[TacticalRulebook]

        def read_one(text: str) -> Written:
            written = read_fighter(text, book, known, self._folder)
            book.fighter(written.fields)
            told = self.sheet_notes.get(str(written.fields.get("name")), ())
            return written._replace(notes=written.notes or told)

        section.allow(["like", "name", "note"])
        with section.at("like"):
            side = read_side(section.get("like", words), read_one, self.sides)
        self.sides[name] = side._replace(name=section.get("name", words, name))
        self._notes[name] = section.get("note", words, "")

    def _strangeness(self, kind: type[Rulebook], section: Section) -> tuple[int, bool]:
        """Orders the rule systems by how likely a fighter is meant for each."""
        said = " ".join([*section, section.get("like", words, "")])
        familiar = sum(word in kind.stats for word in fold(said).split("-"))
        return -familiar, self.contest not in kind.contests

    def _enrol(self, kind: type[Rulebook], name: str, section: Section) -> None:
        book, known = self._books[kind], self._known[kind]
        stats = stats_in(section, book, beside=("name", "note", "like"))
        base = Written({})
        if like := section.get("like", words, ""):
            with section.at("like"):
                base = read_fighter(like, book, known, self._folder)
        fields = book.override(base.fields, {"name": section.get("name", words, name), **stats})
        with section.at():
            book.fighter(fields)
        for earlier in [key for key in known if fold(key) == fold(name)]:
            del known[earlier]
        known[name] = fields
        self.sheet_notes[str(fields["name"])] = base.notes
        self._notes[name] = section.get("note", words, "")
