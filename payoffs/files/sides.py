"""Read fighters and sides from text that may name a campaign's own, a sheet, a roster or a log."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

from payoffs.files import folders
from payoffs.files.aftermath import left_by
from payoffs.files.campaign import CONTESTS, Campaign
from payoffs.files.folders import Entry, Gathered, Skipped
from payoffs.notation.fighter_text import SHEET_TEXT, read_fighter, with_full_names
from payoffs.notation.guess_text import files_and_stats, looks_unknown
from payoffs.notation.side_text import WrittenSide, names_several, read_side
from payoffs.system.lineup import Lineup, check_counts, each_named_apart, namesakes_by_file
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Fields, Notes, Rulebook, Written
from payoffs.system.settings import Settings
from payoffs.system.state import Status
from payoffs.text.disk import named, same_file
from payoffs.text.errors import Message, OptionName, SizeupError, within
from payoffs.text.spelling import fold, leading_name, look_up, quote, split

_ALL = re.compile(r"all(?:\s+of)?\s+(?P<rest>.+)", re.IGNORECASE | re.DOTALL)
_IN_CAMPAIGN = re.compile(r"(?P<path>.*?\.toml)\s+(?P<rest>.+)", re.IGNORECASE | re.DOTALL)
_OTHER_WORDS = {"st": "st|hp", "armor": "armou?r|dr", "damage": "damage|fresh"}


@dataclass(frozen=True)
class SideReader:
    """Reads for one contest, under the rules in force."""

    campaign: Campaign
    contest: str
    rules: Settings
    statuses_after: Callable[[Path], Sequence[Status]]  # how a log left everybody
    recursive: bool = False  # whether a folder's subfolders count
    folder: Path = Path()  # where paths start from
    inside: tuple[str, ...] = ()  # the named sides and the rosters now being read
    loaded: dict[Path, Campaign] = field(default_factory=dict)  # rosters that are campaigns

    @property
    def rulebook(self) -> Rulebook:
        return self.campaign.rulebook(self.contest)

    def side(self, text: str) -> WrittenSide:
        """The side that text stands for, which may be one fighter."""
        try:
            side = read_side(text, self._term, self._after)
        except SizeupError:
            self._refuse_stranger(text)
            raise
        if not side.alone and self.contest != "fight":
            refuse_side(text, self.contest)
        return side

    def one(self, text: str) -> Written | None:
        """The one fighter that text stands for; None if it is a side, a roster or a mistake."""
        with suppress(SizeupError):
            if not self.is_roster(text) and (side := self.side(text)).alone:
                return side.members[0]
        return None

    def built(self, side: WrittenSide) -> Combatant:
        """A Lineup if there are several, and else the one fighter."""
        waves = [[self.rulebook.fighter(member.fields) for member in wave] for wave in side.waves]
        if side.alone:
            return waves[0][0]
        return namesakes_by_file([Lineup(tuple(map(tuple, waves)), side.name)])[0]

    def with_stats(self, member: Written, stats: Fields) -> Written:
        """A fighter with some stats written over, whose text still reads back as him."""
        book = self.rulebook
        changes = {look_up(stat, book.stats, "stat"): value for stat, value in stats.items()}
        fields = book.override(member.fields, changes)
        figures = book.fighter(fields).text
        files, typed = files_and_stats(member.text)
        for stat, value in stats.items():
            earlier = _OTHER_WORDS.get(stat, stat)
            typed = re.sub(rf"(?i)[\s,;]*\b(?:{earlier})\b[\s:=]*-?\d*", "", typed)
            typed += f" {stat} {value}"
        found = replace(self, folder=Path()).one(files + typed)
        if found and book.fighter(found.fields).text == figures:
            return found
        # His text gives that stat in other words, as `hard 13` gives his skill.
        return Written(fields, member.notes, figures)

    # One term of a side

    def _term(self, text: str) -> WrittenSide:
        """One fighter, a named side, or everyone in a roster."""
        words = split(text)
        sides = {name: name for name in self.campaign.sides if name not in self.inside}
        side_name, used = leading_name(words, sides) or ("", 0)
        if side_name and used == len(words) and not text.endswith(("/", os.sep)):
            return self._named_side(side_name)
        try:
            return WrittenSide.of(self._fighter(text))
        except SizeupError:
            if (everyone := _ALL.fullmatch(text)) and not self.is_roster(text):
                return self._everyone(*self._roster_and_stats(everyone["rest"]))
            if folders.is_roster(self._path(text)):
                return self._everyone(text, "")
            if other := _IN_CAMPAIGN.fullmatch(text):
                return self._from_campaign(self.folder / other["path"], other["rest"])
            if side_name:
                raise SizeupError(
                    f"{quote(side_name)} is a side of several, and takes no stats after it."
                ) from None
            raise

    def _fighter(self, text: str) -> Written:
        written = self.campaign.read(text, self.contest, self.folder)
        sheet = SHEET_TEXT.fullmatch(text)
        with within(named(Path(self._path(sheet["path"]))) if sheet else f"fighter {quote(text)}"):
            self.rulebook.fighter(written.fields)
        return written

    def _named_side(self, name: str) -> WrittenSide:
        if self.contest != "fight":
            refuse_side(name, self.contest)
        # It may name only the sides above it, so that none can contain itself.
        names = list(self.campaign.sides)
        inside = (*self.inside, *names[names.index(name) :])
        reader = replace(self, folder=self.campaign.folder, inside=inside)
        with self.campaign.at(name):
            side = read_side(self.campaign.sides[name], reader._term, reader._after)
        return side._replace(name=self.campaign.title(name))

    def _from_campaign(self, path: Path, text: str) -> WrittenSide:
        """A fighter or side of another campaign, without its rules: `gang.toml thug`."""
        if same_file(path, self.campaign.file):
            return self._term(text)
        theirs = replace(self, campaign=self._campaign_at(path), inside=self._opening(path))
        side = theirs._term(text)

        def as_here(member: Written) -> Written:
            try:
                self.rulebook.fighter(member.fields)
            except SizeupError as mistake:
                hint = " To use this file's styles, give it as ", OptionName("campaign"), " too."
                raise SizeupError(mistake.message, *hint) from None
            if files_and_stats(member.text)[0]:
                return member
            return member._replace(text=f"{path} {member.text}")

        return side._replace(waves=tuple(tuple(map(as_here, wave)) for wave in side.waves))

    def _campaign_at(self, path: Path) -> Campaign:
        if path not in self.loaded:
            self.loaded[path] = Campaign.load(path).under(self.contest, self.rules)
        return self.loaded[path]

    def _after(self, side: WrittenSide, log: str) -> WrittenSide:
        path = Path(self._path(log))
        statuses = self.statuses_after(path)
        with within(named(path)):
            return left_by(named(path), statuses, side, self.rulebook, self.rules, self.with_stats)

    def own_guess(self, text: str) -> str | None:
        """The name of the campaign's own unknown foe, if text is one."""
        return next((name for name in self.campaign.guesses if fold(name) == fold(text)), None)

    def _refuse_stranger(self, text: str) -> None:
        """Refuse an unknown foe, or a fighter or side of another contest, as what it is."""
        if self.own_guess(text) or looks_unknown(text):
            raise SizeupError(
                f"{quote(text)} is an unknown foe. Only FOE can be one, and only in advise,"
                " counter, verify, card, track and spar."
            ) from None
        if names_several(text) and self.contest != "fight":
            refuse_side(text, self.contest)
        if leading_name(split(text), with_full_names(self.campaign.named(self.contest))):
            return
        for contest in CONTESTS:
            book, names = self.campaign.rulebook(contest), self.campaign.named(contest)
            if book is self.rulebook:
                continue
            try:
                book.fighter(read_fighter(text, book, names, self.folder).fields)
            except SizeupError:
                continue
            raise SizeupError(
                f"{quote(text)} is a fighter for ",
                OptionName("contest", contest),
                f", not {self.contest}. Here, write {self.rulebook.examples}.",
            ) from None

    # Rosters

    def is_roster(self, text: str) -> bool:
        """Whether text names a roster. `louie` is the fighter even beside a folder `louie/`."""
        if not folders.is_roster(path := self._path(text)):
            return False
        if not os.path.exists(path) and (_ALL.fullmatch(text) or names_several(text)):
            return False  # a side, which ends with a roster
        if text.endswith(("/", os.sep)):
            return True
        known = {**with_full_names(self.campaign.named(self.contest)), **self.campaign.sides}
        words = split(text)
        name = leading_name(words, known)
        return name is None or name[1] < len(words)

    def _path(self, text: str) -> str:
        """A path as it leads from the working folder. A closing slash is kept."""
        path = os.path.expanduser(text)
        return os.path.join(self.folder, path) if path and self.folder != Path() else path

    def _opening(self, path: Path) -> tuple[str, ...]:
        """What `inside` becomes while a roster is read."""
        if (place := os.path.realpath(path)) in self.inside:
            raise SizeupError(f"{named(path)} names itself.")
        return (*self.inside, place)

    def _roster_and_stats(self, text: str) -> tuple[str, str]:
        """`party/ fresh` in its two parts."""
        for space in reversed(list(re.finditer(r"\s+|$", text))):
            if folders.is_roster(self._path(text[: space.start()])):
                return text[: space.start()], text[space.end() :]
        raise SizeupError(
            f"'all' takes a folder, a .txt list or a .toml campaign, and {quote(text)} is none."
        )

    def _entries(self, text: str, sides: bool) -> list[Entry]:
        path = Path(self._path(text))
        if os.path.isdir(path) or text.endswith(("/", os.sep)):
            return folders.sheets_in(path, self.recursive)
        if path.suffix.lower() == folders.LIST:
            return folders.lines_in(path)
        return folders.names_in(self._campaign_at(path), self.contest, sides)

    def size(self, text: str) -> int:
        """How many entries a roster has, with none of them read. Anything else is one."""
        return len(self._entries(text, sides=True)) if self.is_roster(text) else 1

    def _entry(self, entry: Entry, roster: str, stats: str = "") -> WrittenSide:
        """Read one entry of a roster. Its mistakes do not name its place."""
        path, reader = Path(self._path(roster)), replace(self, folder=entry.folder)
        if path.suffix.lower() == folders.LIST:
            reader = replace(reader, inside=self._opening(path))
        text, file = f"{entry.text} {stats}".strip(), entry.folder / entry.text
        if not (SHEET_TEXT.fullmatch(entry.text) and os.path.lexists(file)):
            return read_side(text, reader._term, reader._after)
        if not os.path.isfile(file):  # a pipe would be read for ever
            raise SizeupError("this is not a readable file.")
        return WrittenSide.of(reader._fighter(text))

    def _everyone(self, roster: str, stats: str) -> WrittenSide:
        """All the fighters of a roster, together. One that cannot be read spoils the side."""
        if not (entries := self._entries(roster, sides=False)):
            raise SizeupError(f"{named(roster)}: there is no fighter here for {self.contest}.")
        with within(named(roster)):
            check_counts(1, len(entries))
        members: list[Written] = []
        notes: Notes = ()
        for entry in entries:
            try:
                side = self._entry(entry, roster, stats)
                if len(side.waves) > 1:
                    raise SizeupError("this comes in waves, and all of a roster stand together.")
            except SizeupError as mistake:
                raise SizeupError(f"{entry.place}: ", _reason(mistake, entry)) from None
            members += side.members
            notes += side.own_notes
        check_counts(1, len(members))
        return WrittenSide((tuple(members),), notes)

    def gather(self, whos: Iterable[str | Combatant], sides: bool) -> Gathered:
        """Each fighter, and each of every roster, on his own. With `sides`, a side may be one.

        An entry that cannot be read is skipped. A bad name, a missing file or nobody is an error.
        """
        found: list[tuple[Combatant, str]] = []
        notes: list[str | Message] = []
        skips: list[tuple[Skipped, Message]] = []

        def keep(side: WrittenSide, text: str) -> None:
            if not side.alone and self.contest != "fight":
                refuse_side(text, self.contest)
            if not side.alone and not sides:
                refuse_several(text)
            found.append((self.built(side), side.text))
            notes.extend(side.notes)

        whos = list(whos)
        for who in whos:
            if not isinstance(who, str):
                found.append((who, who.text))
                continue
            if self.is_roster(who):
                entries = self._entries(who, sides)
            elif who.lower().endswith(folders.SHEETS) and os.path.lexists(self._path(who)):
                entries = [Entry(who, self.folder, named(Path(self._path(who))))]
            else:
                keep(self.side(who), who)
                continue
            for entry in entries:
                try:
                    keep(self._entry(entry, who), entry.text)
                except SizeupError as mistake:
                    reason = _reason(mistake, entry)
                    skips.append((Skipped(entry.place, str(reason)), reason))
        if skips and not found:
            raise SizeupError(f"no fighter could be read. {skips[0][0].file}: ", skips[0][1])
        if whos and not found:
            raise SizeupError(
                f"{named(str(whos[0]))}: there is no fighter here for {self.contest}."
            )
        return Gathered(
            tuple(each_named_apart([fighter for fighter, _ in found])),
            tuple(skipped for skipped, _ in skips),
            folders.in_brief(tuple(notes), skips),
            tuple(text for _, text in found),
        )


def _reason(mistake: SizeupError, entry: Entry) -> Message:
    """What is wrong with an entry, less its place if the mistake starts with that."""
    parts = mistake.message.parts
    return Message(*parts[2:]) if parts[:2] == (entry.place, ": ") else mistake.message


def refuse_side(text: str, contest: str) -> NoReturn:
    """Refuse a side of several in a contest that has none."""
    raise SizeupError(
        f"{quote(text)} is a side of several, and the {contest} contest is one against one. Only ",
        OptionName("contest", "fight"),
        " takes sides.",
    ) from None


def refuse_several(text: str) -> NoReturn:
    """Refuse a side of several where one fighter is wanted."""
    raise SizeupError(f"{quote(text)} is a side of several, and this takes one fighter.")
