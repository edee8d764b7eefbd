"""A campaign: one TOML file of rules, styles, effects and fighters."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple

from payoffs.gurps.rulebook import TacticalRulebook
from payoffs.notation.fighter_text import SHEET_TEXT, read_entry, read_fighter, stats_in
from payoffs.notation.guess_text import files_and_stats, offers_a_choice
from payoffs.notation.side_text import WrittenSide, names_several, read_side
from payoffs.system.design import Edit
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Fields, Rulebook, Written
from payoffs.system.settings import Settings, number, one_of, refuse_rule
from payoffs.text.disk import AnyPath, path_text, read_text
from payoffs.text.documents import mended_toml, parse_toml
from payoffs.text.errors import SizeupError, within
from payoffs.text.sections import Section, word_list, words
from payoffs.text.spelling import fold, leading_name, look_up, plain, quote, split
from payoffs.traveller.rulebook import TravellerRulebook

FORMAT = 1
USUAL_FILE, VARIABLE = "sizeup.toml", "SIZEUP_CAMPAIGN"
PRESETS = ("written", "repaired", "balanced")
RULEBOOKS: tuple[type[Rulebook], ...] = (TacticalRulebook, TravellerRulebook)
CONTESTS = {contest: book for book in RULEBOOKS for contest in book.contests}
ALIASES = {alias: contest for book in RULEBOOKS for alias, contest in book.aliases.items()}
POSITION_OPTIONS = {  # one that two systems share is as the first describes it
    key: next(book.position_options[key] for book in RULEBOOKS if key in book.position_options)
    for each in RULEBOOKS
    for key in each.position_options
}
_HEADINGS = 3  # [styles.Zamboni.maneuvers] is the longest
_NAMES_A_ROSTER = re.compile(r"(?i)\ball\s|\.(toml|txt)\b|[/\\](\s|$)")


class Temperament(NamedTuple):
    """A campaign's own temperament: the moves that he keeps to, with `*` for any number."""

    maneuvers: tuple[str, ...]
    note: str


def starter() -> str:
    """The commented campaign that `sizeup init` writes."""
    return Path(__file__).with_name("starter.toml").read_text(encoding="utf-8")


class Campaign:
    """All in the file is checked when it is opened, whichever contest is played.

    A fault in another file that it names, such as a sheet, stops only what needs that file.
    """

    def __init__(self, text: str = "", file: AnyPath = "campaign") -> None:
        if not isinstance(text, str):
            raise SizeupError(
                f"{quote(repr(text))} is not a campaign's text. For a file, use Campaign.load."
            )
        self.text, self.file = text, plain(path_text(file))
        self.folder = Path(os.path.expanduser(file)).parent
        with within(self.file):
            top = Section(parse_toml(text), self.file, text)
        if (version := top.get("format", number(1, 10**6), FORMAT)) > FORMAT:
            with top.at("format"):
                raise SizeupError(f"format {version} needs a newer Sizeup; this reads {FORMAT}.")
        self.contest: str = top.get("contest", one_of(*CONTESTS), "fight")
        self.preset: str = top.get("preset", one_of(*PRESETS), "written")
        self._books = {kind: kind(top, self.preset) for kind in RULEBOOKS}
        self._check_keys(top)
        self._rules = top.section("rules")
        self._check_rules()
        self.temperaments = {
            name: Temperament(
                section.allow(["maneuvers", "note"]).get("maneuvers", word_list),
                section.get("note", words, ""),
            )
            for name, section in top.section("temperaments").sections(short="maneuvers")
        }
        for kind, book in self._books.items():
            contest = self.contest if self.contest in kind.contests else kind.contests[0]
            self._books[kind] = book.under(self.rules(contest), contest)
        self._entries = dict(top.section("fighters").sections(short="like"))
        self._read_fighters()

    @staticmethod
    def load(path: AnyPath) -> Campaign:
        """The campaign in a file."""
        return Campaign(read_text(path), path)

    @staticmethod
    def find(path: AnyPath | None) -> Campaign | None:
        """The one named, else the environment's, else this folder's, if there is one."""
        if path is not None:
            return Campaign.load(path)
        if named := os.environ.get(VARIABLE):
            with within(VARIABLE):
                return Campaign.load(named)
        return Campaign.load(USUAL_FILE) if Path(USUAL_FILE).exists() else None

    def __repr__(self) -> str:
        return f"<Campaign {self.file!r}>"

    def edited(self, edits: Iterable[Edit]) -> Campaign:
        """The campaign with some keys changed, and the rest as its owner wrote it."""
        import tomlkit

        document = tomlkit.parse(mended_toml(self.text).rstrip("\n") + "\n" if self.text else "")
        for edit in edits:
            _apply(document, edit, 1)
        return Campaign(tomlkit.dumps(document), self.file)

    def with_preset(self, preset: str) -> Campaign:
        """The campaign with a preset written into its text, so that a log or a copy keeps it."""
        preset = look_up(preset, {name: name for name in PRESETS}, "preset")
        return self if preset == self.preset else self.edited([Edit(("preset",), preset)])

    def under(self, contest: str, rules: Settings) -> Campaign:
        """The campaign with its fighters read as these rules ask."""
        book = self.rulebook(contest).under(rules, contest)
        if book is self.rulebook(contest):
            return self
        again = copy(self)
        again._books = {**self._books, type(book): book}
        again._read_fighters()
        return again

    def rulebook(self, contest: str) -> Rulebook:
        return self._books[look_up(contest, CONTESTS, "contest")]

    # Rules

    def rules(self, contest: str) -> Settings:
        """A contest's rules: the preset's, then the campaign's for all, then those for it alone."""
        general = {key: self._rules.values[key] for key in self._general(contest, applies=True)}
        own = self._rules.section(contest).values
        return self.rulebook(contest).rules.changed(general).changed(own)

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

    def _check_keys(self, top: Section) -> None:
        for key, value in top.values.items():
            is_rule = any(fold(key) in book.rules.known() for book in self._books.values())
            if is_rule and not isinstance(value, dict):
                with top.at(key):
                    raise SizeupError("this is a rule. Put it under a line [rules].")
        tables = [section for book in RULEBOOKS for section in book.sections]
        top.allow(["format", "contest", "preset", "rules", "fighters", "temperaments", *tables])

    def _check_rules(self) -> None:
        known = [book.rules.known() for book in self._books.values()]
        everywhere = {key: key for keys in known for key in keys} | {c: c for c in CONTESTS}
        for key, value in self._rules.values.items():
            with self._rules.at(key):
                if fold(key) == "preset":
                    raise SizeupError("put this at the top of the file, above any [table].")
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

    # Fighters

    def named(self, contest: str) -> Mapping[str, Written]:
        """The fighters who can enter a contest, bundled or its own, by name."""
        return self._named[type(self.rulebook(contest))]

    def fighters(self, contest: str) -> Mapping[str, Fields]:
        """The fields of each of them."""
        return {name: written.fields for name, written in self.named(contest).items()}

    def own_fighters(self, contest: str) -> Mapping[str, Fields]:
        """Those of them that the campaign itself defines."""
        own = self._own[type(self.rulebook(contest))]
        return {name: fields for name, fields in self.fighters(contest).items() if name in own}

    def unreadable(self, contest: str) -> Mapping[str, SizeupError]:
        """Its own fighters whose sheets cannot be read, with why."""
        return self._unread if isinstance(self.rulebook(contest), TacticalRulebook) else {}

    def read(self, text: str, contest: str, folder: Path = Path()) -> Written:
        """One fighter as written: by name, as text, or by a sheet's path from a `folder`."""
        try:
            return read_fighter(text, self.rulebook(contest), self.named(contest), folder)
        except SizeupError as mistake:
            raise SizeupError(*self._first_fault(text, mistake).message.parts) from None

    def fighter(self, text: str, contest: str) -> Combatant:
        """The same as a fighter, under the campaign's own rules."""
        campaign = self.under(contest, self.rules(contest))
        return campaign.rulebook(contest).fighter(campaign.read(text, contest).fields)

    def title(self, name: str) -> str:
        """The full name of something under `[fighters]`."""
        return self._entries[name].get("name", words, name)

    def note(self, name: str) -> str:
        """The note beside a fighter, a side or an unknown foe."""
        if name in self._entries:
            return self._entries[name].get("note", words, "")
        bundled = (book.bundled[name] for book in self._books.values() if name in book.bundled)
        return next((written.remark for written in bundled), "")

    def at(self, name: str) -> AbstractContextManager[None]:
        """Put the line of something under `[fighters]` in front of any mistake found inside."""
        return self._entries[name].at("like")

    def _read_fighters(self) -> None:
        """Sort all under `[fighters]`. Sides and unknown foes are read when they are fought."""
        self._named = {kind: dict(book.bundled) for kind, book in self._books.items()}
        self._own: dict[type[Rulebook], set[str]] = {kind: set() for kind in RULEBOOKS}
        self.sides: dict[str, str] = {}
        self.guesses: dict[str, str] = {}
        self._unread: dict[str, SizeupError] = {}
        for name, section in self._entries.items():
            like, _ = section.get("like", words, ""), self.note(name)
            if (mistake := self._enrol(name, section)) is None:
                continue
            if offers_a_choice(like):
                section.allow(["like", "note"])
                self.guesses[name] = like
            elif self._is_side(like):
                section.allow(["like", "name", "note"])
                self.sides[name] = like
            elif SHEET_TEXT.fullmatch(like) or leading_name(split(like), self._unread):
                stats_in(section, self._books[TacticalRulebook], beside=("name", "note", "like"))
                self._forget(TacticalRulebook, name)
                self._unread[name] = self._first_fault(like, mistake)
            else:
                raise mistake
        for name in self.sides:  # last, so that a side may stand above its fighters
            self._check_side(name)

    def _first_fault(self, text: str, mistake: SizeupError) -> SizeupError:
        """Why a fighter who is named in text could not be read, or else this mistake."""
        earlier = None if SHEET_TEXT.fullmatch(text) else leading_name(split(text), self._unread)
        return earlier[0] if earlier else mistake

    def _is_side(self, like: str) -> bool:
        several = names_several(like) or _NAMES_A_ROSTER.search(like)
        return bool(several or leading_name(split(like), self.sides))

    def _enrol(self, name: str, section: Section) -> SizeupError | None:
        """Give a fighter to each rule system that can read him. If none can, returns why."""
        mistakes = []
        for kind in sorted(RULEBOOKS, key=lambda kind: self._strangeness(kind, section)):
            book = self._books[kind]
            try:
                written = read_entry(name, section, book, self._named[kind], self.folder)
                with section.at():
                    book.fighter(written.fields)
            except SizeupError as mistake:
                mistakes.append(mistake)
                continue
            self._forget(kind, name)
            self._named[kind][name] = written
            self._own[kind].add(name)
        return mistakes[0] if len(mistakes) == len(RULEBOOKS) else None

    def _forget(self, kind: type[Rulebook], name: str) -> None:
        """Drop any bundled fighter of this name."""
        named = self._named[kind]
        self._named[kind] = {key: named[key] for key in named if fold(key) != fold(name)}

    def _strangeness(self, kind: type[Rulebook], section: Section) -> tuple[bool, int, bool]:
        """Orders the rule systems by how likely a fighter is meant for each."""
        like = section.get("like", words, "")
        lacks_sheets = bool(SHEET_TEXT.fullmatch(like)) and not kind.picks
        familiar = sum(word in kind.stats for word in fold(" ".join([*section, like])).split("-"))
        return lacks_sheets, -familiar, self.contest not in kind.contests

    def _check_side(self, name: str) -> None:
        """Refuse a mistake in a side's own text. One that names a file waits until it is fought."""
        text, names = self.sides[name], list(self.sides)
        if files_and_stats(text)[0] or _NAMES_A_ROSTER.search(text):
            return
        book = self._books[TacticalRulebook]
        read_later = dict.fromkeys([*names[: names.index(name)], *self._unread])

        def term(said: str) -> WrittenSide:
            if (found := leading_name(split(said), read_later)) and found[1] == len(split(said)):
                return WrittenSide.of(Written({}))
            written = read_fighter(said, book, self._named[TacticalRulebook])
            book.fighter(written.fields)
            return WrittenSide.of(written)

        with self.at(name):
            read_side(text, term, after=lambda side, log: side)


def _apply(table: Any, edit: Edit, depth: int, inline: bool = False) -> None:
    """Make one edit in a table that lies `depth` keys down."""
    from tomlkit.items import InlineTable

    inline = inline or isinstance(table, InlineTable)
    first, *rest = edit.path
    key = next((each for each in table if fold(each) == fold(first)), first)
    if rest and isinstance(table.get(key), Mapping):
        _apply(table[key], edit._replace(path=tuple(rest)), depth + 1, inline)
    elif edit.value is None:
        table.pop(key, None)
    elif key not in table:
        value = edit.value
        for inner in reversed(rest):
            value = {inner: value}
        table[key] = _item(value, depth, inline)
    elif not edit.if_absent:
        table[key] = edit.value  # with keys left, this is a bare value that stands for its table


def _item(value: object, depth: int, inline: bool) -> object:
    """A value as TOML. A table takes one line inside another such, or when it lies deep."""
    import tomlkit

    if not isinstance(value, dict):
        return value
    inline = inline or depth > _HEADINGS
    bare = any(not isinstance(inner, dict) for inner in value.values())
    table: Any = tomlkit.inline_table() if inline else tomlkit.table(is_super_table=not bare)
    for key, inner in value.items():
        table[key] = _item(inner, depth + 1, inline)
    return table
