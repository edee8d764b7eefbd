"""Many fighters at once: from text, folders, campaign files and lists."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any, NamedTuple, cast

from payoffs.files.campaign import Campaign
from payoffs.game import Game, Who
from payoffs.notation.fighter_text import read_fighter
from payoffs.notation.side_text import WrittenSide, read_side
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Note, Written
from payoffs.text.disk import named, read_text
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import listing, plain

SHEET, CAMPAIGN, LIST = ".gcs", ".toml", ".txt"
_SHEETS = (SHEET, ".gca4", ".gca5")  # the others are refused by name
_SHEET_NAME = re.compile(r"(?i).*\.gc(s|a[45])(?![^\s,;])")
_FEW = 8  # sheets whose notes are each told
_NAMED = 3  # sheets in a note on many


class Skipped(NamedTuple):
    file: str  # with the line, in a list
    reason: str

    @property
    def name(self) -> str:
        """The sheet's own name, also where a line of a list led to it."""
        sheet = re.search(r"[^/\\]*?\.gc(s|a[45])(?=: )", f"{self.file}: {self.reason}", re.I)
        return re.sub(r"^.*, line \d+: ", "", sheet[0]) if sheet else PurePath(self.file).name


class Gathered(NamedTuple):
    fighters: tuple[Combatant, ...]  # no two have the same title
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]  # how sheets were read
    sources: tuple[str, ...]  # the text that each fighter was read from, if any

    def told(self, everything: bool = False) -> list[str]:
        """The notes, and what was skipped. Past a few sheets, one line for each kind."""
        notes = [*self.notes, *map(_skip_note, self.skipped)]
        if everything or len({note.who for note in notes if isinstance(note, Note)}) <= _FEW:
            return notes
        kinds: dict[str, list[str]] = {}
        for note in notes:
            kinds.setdefault(getattr(note, "kind", note), []).append(note)
        return [
            *map(_as_one, kinds.values()),
            "For each note in full, use roster with --all.",
        ]


def _skip_note(skipped: Skipped) -> Note:
    cause = re.sub(r"^(.*\.gc\w+: )?(line [^:]*: )?", "", skipped.reason, flags=re.I)
    kind = re.sub(r".*(?=is over the limit)", "a skill ", re.split(r"[.:] | \(", cause)[0])
    kind = re.sub(r"^with damage \d+ ", "", kind)
    kind = re.sub(r"(?<!\w)'[^']*', not", "outside", kind).rstrip(".")
    return Note(f"Skipped {skipped.file}: {skipped.reason}", f"Skipped, as {kind}", skipped.name)


def _as_one(notes: list[str]) -> str:
    if len(notes) == 1:
        return notes[0]
    alike = cast(list[Note], notes)
    return f"{alike[0].kind}: {listing((note.who for note in alike), 'and', _NAMED)}."


def gather(
    game: Game, texts: Iterable[Who], recursive: bool = False, sides: bool = False
) -> Gathered:
    """Each text is a fighter, a folder, a .toml campaign, or a .txt of one fighter a line.

    A bad file is skipped. A bad name, a missing file, or nobody at all is an error.
    """
    found, texts = _Found(game, recursive, sides), list(texts)
    for text in texts:
        if isinstance(text, str | os.PathLike):
            found.add(os.fspath(text))
        else:
            found.keep(text, "")
    if texts and not found.fighters:
        if found.skipped:
            raise SizeupError(f"no fighter could be read. {': '.join(found.skipped[0])}")
        raise SizeupError(f"{named(str(texts[0]))}: there is no fighter here for {game.contest}.")
    notes = tuple(dict.fromkeys(found.notes))
    return Gathered(_told_apart(found.fighters), tuple(found.skipped), notes, tuple(found.sources))


def is_many(game: Game, who: Who) -> bool:
    """Whether it names a folder or a file of fighters.

    `louie` is the fighter even beside a folder of that name, which is `louie/`.
    """
    if not isinstance(who, str | os.PathLike) or not (text := os.fspath(who)).strip():
        return False
    if not os.path.isdir(path := Path(os.path.expanduser(text))):
        return path.suffix.lower() in (CAMPAIGN, LIST)
    try:
        game.written_side(text)
    except SizeupError:
        return True
    return False


@dataclass
class _Found:
    game: Game
    recursive: bool
    sides: bool  # whether a side of several may stand for a fighter
    fighters: list[Combatant] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def add(self, text: str) -> None:
        path = Path(os.path.expanduser(text))
        if os.path.isdir(path) and is_many(self.game, text):
            for file in _files(path, self.recursive):
                self._add_file(file)
        elif path.suffix.lower() in (*_SHEETS, CAMPAIGN, LIST) and os.path.lexists(path):
            self._add_file(path)
        elif path.suffix.lower() in (CAMPAIGN, LIST):
            read_text(path)  # refuses it, with the nearest name
        elif text.endswith(("/", os.sep)):
            raise SizeupError(f"{named(text)}: no such folder.")
        else:
            self._keep_side(self.game.written_side(text), text)

    def keep(self, who: Who, source: str, notes: Iterable[str] = ()) -> None:
        self.fighters.append(self.game.side(who) if self.sides else self.game.fighter(who))
        self.sources.append(source)
        self.notes += notes

    def _keep_side(self, side: WrittenSide, source: str) -> None:
        self.keep(self.game.side(side), source, side.notes)

    def _add_file(self, path: Path) -> None:
        try:
            if not path.is_file():  # reading a pipe would wait for ever
                raise SizeupError("this is not a readable file.")
            if path.suffix.lower() == CAMPAIGN:
                self._add_campaign(Campaign.load(path))
            elif path.suffix.lower() == LIST:
                self._add_list(path)
            else:
                fields, notes = self._read(path.parent, path.name)
                self.keep(self.game.side(fields), str(path), notes)
        except SizeupError as mistake:
            reason = mistake.flagged.removeprefix(f"{named(path)}: ")
            self.skipped.append(Skipped(named(path), reason))

    def _add_campaign(self, campaign: Campaign) -> None:
        """Its own fighters and sides, without its rules. Its styles must be known here."""
        contest = self.game.contest
        campaign = campaign.under(contest, self.game.rules)
        entries = {
            name: WrittenSide([[fields]], campaign.sheet_notes[str(fields["name"])])
            for name, fields in campaign.own_fighters(contest).items()
        }
        if self.sides and contest == "fight":
            entries |= campaign.sides
        for name, side in entries.items():
            try:
                self._keep_side(side, name)
            except SizeupError as mistake:
                reason = f"{mistake.flagged} To use this file's styles, give it as --campaign too."
                self.skipped.append(Skipped(f"{campaign.file}, {plain(name)}", reason))

    def _add_list(self, path: Path) -> None:
        read, sides = partial(self._read, path.parent), self.game.campaign.sides
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if (text := line.strip()) and not text.startswith("#"):
                try:
                    if _SHEET_NAME.match(text):
                        self._keep_side(read_side(text, read, sides), str(path.parent / text))
                    else:
                        self._keep_side(self.game.written_side(text), text)
                except SizeupError as mistake:
                    self.skipped.append(Skipped(f"{named(path)}, line {number}", mistake.flagged))

    def _read(self, folder: Path, text: str) -> Written:
        """One fighter, whose sheet's path starts from a folder."""
        if not (sheet := _SHEET_NAME.match(text)):
            return self.game.written(text)
        written = read_fighter(text, self.game.rulebook, {}, folder)
        with within(named(folder / text[: sheet.end()])):
            self.game.rulebook.fighter(written.fields)
        return written


def _files(folder: Path, recursive: bool) -> list[Path]:
    """A folder gives only its sheets: its other files are seldom fighters."""
    with within(named(folder)):
        if sheets := list(_sheets(folder, recursive)):
            return sheets
        if not recursive and (deeper := len(list(_sheets(folder, True)))):
            raise SizeupError(
                f"this folder holds no {SHEET} sheets itself, but its subfolders hold {deeper:,}."
                " Add --recursive to take them."
            )
        raise SizeupError(f"this folder holds no {SHEET} sheets.")


def _sheets(folder: Path, recursive: bool) -> Iterator[Path]:
    """Links to folders are not followed, since they can lead in a circle."""

    def order(name: str) -> tuple[str, str]:
        return name.casefold(), name

    def refuse(trouble: OSError) -> None:
        what = "it" if Path(trouble.filename) == folder else named(trouble.filename)
        raise SizeupError(f"cannot read {what}: {str(trouble.strerror).lower()}.")

    for place, inner, files in os.walk(folder, onerror=refuse):
        names = sorted(files if recursive else files + inner, key=order)
        yield from (Path(place, n) for n in names if n.lower().endswith(_SHEETS) and n[0] != ".")
        inner[:] = sorted((name for name in inner if recursive and name[0] != "."), key=order)


def _told_apart(fighters: list[Combatant]) -> tuple[Combatant, ...]:
    """Namesakes are told apart by their figures, and true twins by a number."""
    builds = Counter(title for title, _ in {(each.title, each.text) for each in fighters})
    used: set[str] = set()
    for place, fighter in enumerate(fighters):
        stem = f"{fighter.title} ({fighter.text})" if builds[fighter.title] > 1 else fighter.title
        title, number = stem, 1
        while title in used:
            number += 1
            title = f"{stem} ({number})"
        used.add(title)
        if title != fighter.title:
            fighters[place] = replace(cast(Any, fighter), name=title)
    return tuple(fighters)
