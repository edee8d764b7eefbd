"""Rosters, which each name many fighters: a folder of sheets, a .txt list or a .toml campaign."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from payoffs.files.campaign import Campaign
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Detail, Notes
from payoffs.text.disk import named, read_text
from payoffs.text.errors import Message, OptionName, SizeupError, within
from payoffs.text.spelling import listing, plain

CAMPAIGN, LIST = ".toml", ".txt"
SHEETS = (".gcs", ".gca4", ".gca5")  # all but the first are refused by name
_FEW_READ, _FEW_SKIPPED = 8, 3  # so many are each told; more share a line


class Entry(NamedTuple):
    """One fighter or side of a roster, not yet read."""

    text: str
    folder: Path  # where any path in the text starts from
    place: str  # the file, with the line or the name in it


class Skipped(NamedTuple):
    """An entry that could not be read."""

    file: str  # with the line, in a list
    reason: str

    @property
    def name(self) -> str:
        """The file without its folders, and with no comma, to stand in a list."""
        return PurePath(self.file).name.replace(", line ", " line ")


class Gathered(NamedTuple):
    """Many fighters, read one by one."""

    fighters: tuple[Combatant, ...]  # no two have the same title
    skipped: tuple[Skipped, ...]
    notes: Notes
    sources: tuple[str, ...]  # for each fighter, text that reads back as him


def is_roster(path: Path | str) -> bool:
    """Whether a path is a roster's, though there may be nothing there."""
    text = os.path.expanduser(path)
    folder = bool(text.strip()) and os.path.isdir(text)
    return folder or text.lower().endswith((CAMPAIGN, LIST, "/", os.sep))


def sheets_in(folder: Path, recursive: bool) -> list[Entry]:
    """A folder's sheets, by name. Its other files are seldom fighters."""
    with within(named(folder)):
        if not os.path.isdir(folder):
            raise SizeupError("no such folder.")
        if sheets := list(_walk(folder, recursive)):
            return [Entry(sheet.name, sheet.parent, named(sheet)) for sheet in sheets]
        if not recursive and (deeper := len(list(_walk(folder, recursive=True)))):
            raise SizeupError(
                f"this folder holds no .gcs sheets itself, but its subfolders hold {deeper:,}."
                " Add ",
                OptionName("recursive", True),
                " to take them.",
            )
        raise SizeupError("this folder holds no .gcs sheets.")


def _walk(folder: Path, recursive: bool) -> Iterator[Path]:
    """The sheets' paths. Links to folders are not followed, since they can lead in a circle."""

    def order(name: str) -> tuple[str, str]:
        return name.casefold(), name

    def refuse(trouble: OSError) -> None:
        what = "it" if Path(trouble.filename) == folder else named(trouble.filename)
        raise SizeupError(f"cannot read {what}: {str(trouble.strerror).lower()}.")

    for place, inner, files in os.walk(folder, onerror=refuse):
        for name in sorted(files if recursive else files + inner, key=order):
            if name.lower().endswith(SHEETS) and not name.startswith("."):
                yield Path(place, name)
        inner[:] = sorted((name for name in inner if recursive and name[0] != "."), key=order)


def lines_in(path: Path) -> list[Entry]:
    """A list's lines, without comments, bullets, or the quotes that a command line needs."""
    entries = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        text = re.sub(r"^\s*(?:#.*|[-*•]\s)|\s#\s.*", "", line).strip()
        if text := re.sub(r'^["“]([^"“”]*)["”]$', r"\1", text):
            entries.append(Entry(text, path.parent, f"{named(path)}, line {number}"))
    return entries


def names_in(campaign: Campaign, contest: str, sides: bool) -> list[Entry]:
    """A campaign's own fighters for a contest, and perhaps its sides."""
    names = [*campaign.own_fighters(contest), *campaign.unreadable(contest)]
    if sides and contest == "fight":
        names += campaign.sides
    path = Path(campaign.file)
    return [
        Entry(f"{path.name} {name}", path.parent, f"{campaign.file}, {plain(name)}")
        for name in names
    ]


def in_brief(notes: Notes, skips: list[tuple[Skipped, Message]]) -> Notes:
    """The notes on many fighters, and on those skipped. Past a few, they become details."""
    notes = tuple(dict.fromkeys(notes))
    if sum(not isinstance(note, Detail) for note in notes) > _FEW_READ:
        more = Message("To see what each fights with, add ", OptionName("all"), ".")
        notes = (more, *map(Detail, notes))
    told = [Message(f"Skipped {skipped.file}: ", reason) for skipped, reason in skips]
    if len(told) <= _FEW_SKIPPED:
        return (*notes, *told)
    names = listing((skipped.name for skipped, _ in skips), "and", _FEW_SKIPPED)
    summary = Message(f"Skipped {names}. To see why, add ", OptionName("all"), ".")
    return (*notes, summary, *map(Detail, told))
