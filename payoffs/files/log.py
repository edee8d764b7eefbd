"""The log of a fight: one JSON file that needs no other file to be read again.

A Log is what the file says. `payoffs.positions.history` plays it again, and so finds any turn
that the rules do not allow.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

from payoffs.contest.contest import Side
from payoffs.contest.dice import MOST_SEED
from payoffs.files.campaign import CONTESTS, Campaign
from payoffs.notation.fighter_text import stats_in
from payoffs.notation.seen_turn import SeenTurn
from payoffs.system.rulebook import Fields, Rulebook
from payoffs.system.settings import NOTHING, number, one_of, optional
from payoffs.text.disk import AnyPath, named
from payoffs.text.documents import read_json
from payoffs.text.errors import SizeupError, within
from payoffs.text.sections import Section, words
from payoffs.text.spelling import fold, quote, share

FORMAT = 2
_KEYS = (
    *("format", "command", "contest", "role", "you", "foe", "candidates"),
    *("start", "seed", "turns", "pending", "rules", "campaign"),
)
_SIDES = ("you", "foe")
_TAKES = ("takes", "foe-takes")
_INJURIES = ("damage", "heal")


@dataclass(frozen=True)
class RolledTurn:
    """A turn by its slips and its dice."""

    slips: tuple[str, str]
    rolls: tuple[object, ...]  # totals; a range, `3-13`, where only what came of one is known
    takes: tuple[str, str] = ("", "")  # how each split his damage, if he chose to


class Injury(NamedTuple):
    """Damage or healing from outside the rules."""

    kind: str  # damage or heal
    side: Side
    member: int  # from 1, where several stand together; else 0
    amount: str


class Correction(NamedTuple):
    """A whole position that the GM has put in place of the one that the turns led to."""

    position: Mapping[str, object]


Entry: TypeAlias = RolledTurn | SeenTurn | Injury | Correction


class Typed(NamedTuple):
    """A fighter as text, which is how the log of a fight against an unknown foe holds them."""

    text: str
    name: str = ""
    chance: float = 1.0  # that the foe is he


class Candidates(NamedTuple):
    """Who an unknown foe may be. The log never says who he is."""

    title: str
    each: Sequence[Typed]


SideFields: TypeAlias = Fields | Sequence[Sequence[Fields]]
"""A side as plain data: one fighter's fields, or waves of them."""


@dataclass(frozen=True)
class Log:
    """Who fights under which rules, and all that has happened."""

    command: str  # which keeps it: spar or track
    campaign: Campaign
    contest: str
    role: str | None
    rules: Mapping[str, object]
    you: SideFields | Typed
    foe: SideFields | Candidates
    start: Mapping[str, object]  # the position options
    seed: int
    entries: tuple[Entry, ...] = ()
    pending: tuple[str, ...] = ()  # the answers so far of a turn that is not finished
    file: str = ""  # as an error names it


def log_document(log: Log) -> dict[str, object]:
    """The log as JSON data."""
    document: dict[str, object] = {"format": FORMAT, "command": log.command, "contest": log.contest}
    if log.role:
        document["role"] = log.role
    document["you"] = _typed_data(log.you) if isinstance(log.you, Typed) else log.you
    if isinstance(log.foe, Candidates):
        document["foe"] = log.foe.title
        document["candidates"] = [{**_typed_data(c), "chance": c.chance} for c in log.foe.each]
    else:
        document["foe"] = log.foe
    document["start"] = _position_data(log.start)
    document["seed"] = str(log.seed)  # many JSON tools would round so long a number
    document["turns"] = [entry_data(entry) for entry in log.entries]
    if log.pending:
        document["pending"] = list(log.pending)
    document["rules"] = dict(log.rules)
    text = log.campaign.text.removesuffix("\n")
    document["campaign"] = text.split("\n") if text else []
    return document


def log_text(log: Log) -> str:
    """The file's text: a line for each turn and each wave, so that a person can mend it."""
    line = partial(json.dumps, ensure_ascii=False)

    def laid_out(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"    {line(item)}" for item in value) + "\n  ]"
        return line(value)

    lines = [f'  "{key}": {laid_out(value)}' for key, value in log_document(log).items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def entry_data(entry: Entry) -> dict[str, object]:
    """One line of `turns`."""
    if isinstance(entry, Correction):
        return {"position": _position_data(entry.position)}
    if isinstance(entry, Injury):
        who = f"{_SIDES[entry.side]} {entry.member}" if entry.member else _SIDES[entry.side]
        return {entry.kind: entry.amount, "who": who}
    takes = {key: split for key, split in zip(_TAKES, entry.takes, strict=True) if split}
    if isinstance(entry, SeenTurn):
        return {"seen": str(entry), **takes}
    return {"you": entry.slips[0], "foe": entry.slips[1], "rolls": list(entry.rolls), **takes}


def _typed_data(fighter: Typed) -> dict[str, object]:
    name = {"name": fighter.name} if fighter.name not in ("", fighter.text) else {}
    return {**name, "fighter": fighter.text}


def _position_data(position: Mapping[str, object]) -> dict[str, object]:
    return {fold(key): value for key, value in position.items()}


def read_log(path: AnyPath) -> Log:
    """Read a log of any format so far. A mistake is named by its place in the file."""
    top = _top_of(path).allow(_KEYS)
    text = "\n".join(map(str, top.get("campaign", _a_list)))
    campaign = Campaign(text, f"{top.file}, campaign")
    contest = top.get("contest", one_of(*CONTESTS))
    you: SideFields | Typed
    foe: SideFields | Candidates
    if "candidates" in top:
        you = _typed(_table(top, "you").allow(["fighter", "name"]))
        each = [_candidate(section) for section in _tables(top, "candidates", "candidate")]
        foe = Candidates(top.get("foe", words), each)
    else:
        you, foe = (_side(top, key, campaign.rulebook(contest)) for key in _SIDES)
    return Log(
        command=top.get("command", one_of("spar", "track")),
        campaign=campaign,
        contest=contest,
        role=top.get("role", optional(words, *NOTHING), None),
        rules=top.get("rules", _a_table),
        you=you,
        foe=foe,
        start=_position(_table(top, "start")),
        seed=top.get("seed", number(-MOST_SEED, MOST_SEED)),
        entries=tuple(_entry(section) for section in _tables(top, "turns", "turn")),
        pending=tuple(map(str, top.get("pending", _a_list, []))),
        file=top.file,
    )


def _top_of(path: AnyPath) -> Section:
    """The file's outer table, if it is a log that this release can read."""
    document = read_json(path)
    top = Section(document if isinstance(document, dict) else {}, named(path))
    if "format" not in top or ("turns" not in top and "command" not in top):
        with top.at():
            raise SizeupError("this is not a fight log. 'sizeup spar' and 'track' write them.")
    if (version := top.get("format", number(1, 10**6))) > FORMAT:
        with top.at():
            raise SizeupError(f"log format {version} needs a newer Sizeup; this reads {FORMAT}.")
    return top


def _entry(line: Section) -> Entry:
    if "position" in line:
        return Correction(_position(_table(line.allow(["position"]), "position")))
    for kind in _INJURIES:
        if kind in line:
            side, member = line.allow([kind, "who"]).get("who", _who)
            return Injury(kind, side, member, line.get(kind, words))
    yours, his = (line.get(key, optional(words, ""), None) or "" for key in _TAKES)
    if "seen" in line:
        seen = line.allow(["seen", *_TAKES]).get("seen", words)
        with line.at():
            return SeenTurn.read(seen, takes=(yours, his))
    line.allow([*_SIDES, "rolls", *_TAKES, "position", "seen", *_INJURIES])
    slips = line.get("you", words), line.get("foe", words)
    return RolledTurn(slips, tuple(line.get("rolls", _a_list)), (yours, his))


def _who(value: object, key: str) -> tuple[Side, int]:
    if not (found := re.fullmatch(r"(you|foe)-?([1-9]\d?)?", fold(words(value, key)))):
        raise SizeupError(f"{key} must be you, foe or a member such as foe 2, not {quote(value)}.")
    return Side(_SIDES.index(found[1])), int(found[2] or 0)


def _side(top: Section, key: str, rulebook: Rulebook) -> SideFields:
    """One fighter, or a list of waves. A wave of one need not be a list."""
    waves = top.get(key, lambda value, _: value)
    if not isinstance(waves, list):
        return _fighter(_table(top, key), rulebook)

    def member(value: object, place: str) -> Fields:
        with top.at(key):
            values = _a_table(value, "each fighter")
        return _fighter(Section(values, f"{top.file}, {key}, {place}"), rulebook)

    return [
        [
            member(value, f"wave {number}, fighter {count}")
            for count, value in enumerate(wave if isinstance(wave, list) else [wave], 1)
        ]
        for number, wave in enumerate(waves, 1)
    ]


def _fighter(section: Section, rulebook: Rulebook) -> Fields:
    written = stats_in(section, rulebook, beside=["name"])
    if "name" in section:
        written = {"name": section.get("name", words), **written}
    with section.at():
        fields = rulebook.override({}, written)
        rulebook.fighter(fields)  # refuses a bad stat here, where its place is known
    return fields


def _typed(section: Section) -> Typed:
    return Typed(section.get("fighter", words), section.get("name", words, ""))


def _candidate(section: Section) -> Typed:
    section.allow(["fighter", "name", "chance"])
    return _typed(section)._replace(chance=section.get("chance", share))


def _position(options: Section) -> dict[str, object]:
    return {fold(key).replace("-", "_"): options.get(key, words) for key in options}


def _table(top: Section, key: str) -> Section:
    return Section(top.get(key, _a_table), top.file, path=(key,))


def _tables(top: Section, key: str, noun: str) -> list[Section]:
    """The tables of a list, each of which an error calls by `noun` and its number."""
    tables = []
    for count, value in enumerate(top.get(key, _a_list), 1):
        place = f"{top.file}, {noun} {count}"
        with within(place):
            values = _a_table(value, f"a {noun}")
        tables.append(Section(values, place))
    return tables


def _a_table(value: object, key: str) -> Mapping[str, object]:
    if not isinstance(value, dict):
        raise SizeupError(f"{key} must be a table in braces, not {quote(value)}.")
    return value


def _a_list(value: object, key: str) -> list[object]:
    if not isinstance(value, list):
        raise SizeupError(f"{key} must be a list in square brackets, not {quote(value)}.")
    return value
