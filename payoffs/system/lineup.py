"""Sides that are not one known fighter: a Lineup of several, and a Guess at who the foe is."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import PurePath
from typing import Any, NamedTuple, Self, cast

from payoffs.contest.contest import Ints, Side
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Notes
from payoffs.system.state import SIDE_WORDS
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import plain

MOST_TOGETHER, MOST_WAVES, MOST_CANDIDATES = 8, 30, 400


@dataclass(frozen=True)
class Lineup:
    """Waves that step in one after another. The fighters of a wave fight together."""

    waves: tuple[tuple[Combatant, ...], ...]
    name: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        lists = (list, tuple)
        if not isinstance(self.waves, lists) or not all(isinstance(w, lists) for w in self.waves):
            raise SizeupError("a Lineup takes a list of waves, and each is a list of fighters.")
        object.__setattr__(self, "waves", tuple(map(tuple, self.waves)))
        object.__setattr__(self, "name", plain(str(self.name or "")))
        if not self.waves or not all(self.waves):
            raise SizeupError("every wave of a side needs a fighter.")
        check_counts(len(self.waves), self.width)

    @property
    def members(self) -> list[Combatant]:
        return [member for wave in self.waves for member in wave]

    @property
    def width(self) -> int:
        """The most who fight at once."""
        return max(map(len, self.waves))

    @property
    def title(self) -> str:
        return self.name or self._written(lambda member: member.title)

    @property
    def text(self) -> str:
        return self._written(lambda member: member.text)

    @property
    def summary(self) -> str:
        return self._written(lambda member: f"({member.summary})")

    @property
    def facts(self) -> dict[str, object]:
        side = [[member.facts for member in wave] for wave in self.waves]
        return {**self.waves[0][0].facts, "side": side}

    def wave_title(self, wave: int) -> str:
        """Who is in a wave, counted from 0."""
        return Lineup((self.waves[wave],)).title

    def _written(self, word: Callable[[Combatant], str]) -> str:
        return side_text(map(word, wave) for wave in self.waves)


def side_text(waves: Iterable[Iterable[str]]) -> str:
    """A side as it is typed, from the words for each fighter: `2x thug then boss`."""

    def together(wave: Iterable[str]) -> str:
        runs = ((text, len(list(run))) for text, run in groupby(wave))
        return " and ".join(f"{count}x {text}" if count > 1 else text for text, count in runs)

    return " then ".join(map(together, waves))


def lineup_of(side: Combatant) -> Lineup:
    """A side as a Lineup, which a lone fighter is not."""
    return side if isinstance(side, Lineup) else Lineup(((side,),))


def check_counts(waves: int, together: int) -> None:
    """Refuse a side that is too large."""
    if together > MOST_TOGETHER:
        raise SizeupError(
            f"a side is too large with {together:,} fighters at once: at most {MOST_TOGETHER}"
            " fight together. Send the rest in a later wave, with 'then'."
        )
    if waves > MOST_WAVES:
        raise SizeupError(f"a side is too large with {waves:,} waves: it has at most {MOST_WAVES}.")


class Candidate(NamedTuple):
    """One fighter who the foe may be."""

    fighter: Combatant
    chance: float
    text: str  # that reads back as him


@dataclass(frozen=True)
class Guess:
    """Who the foe may be. The chances add up to 1."""

    candidates: tuple[Candidate, ...]
    title: str
    ranges: tuple[tuple[int, str], ...] = ()  # each as typed, after how many it stands for
    notes: Notes = ()

    @classmethod
    def of(cls, fighter: Combatant) -> Self:
        """A foe who is known after all."""
        return cls((Candidate(fighter, 1.0, fighter.text),), fighter.title)

    @property
    def narrow(self) -> str:
        """How to make it smaller."""
        return f"narrow {max(self.ranges)[1]}" if self.ranges else "name fewer candidates"


class Sights(NamedTuple):
    """What YOU sees of each outcome of one candidate's Contest, beside the moves and the phase."""

    way: Ints  # [outcome]: who hit, from 0 to 3
    event: Ints  # [outcome]: the damage, by a numbering that all the candidates share
    after: Ints  # as Contest.after, for those events


# Names that tell fighters apart


def namesakes_by_file(sides: Sequence[Combatant]) -> list[Combatant]:
    """The sides, with his file after the name of each whose sheet shares its name with another."""
    files: dict[str, set[str]] = defaultdict(set)
    for side in sides:
        for member in lineup_of(side).members:
            files[member.title].add(_file_of(member))

    def apart(member: Combatant) -> Combatant:
        file, others = _file_of(member), files[member.title]
        if not file or len(others) == 1:
            return member
        return _renamed(member, f"{member.title} ({_telling_end(file, others - {file})})")

    return [
        replace(side, waves=tuple(tuple(map(apart, wave)) for wave in side.waves))
        if isinstance(side, Lineup)
        else apart(side)
        for side in sides
    ]


def each_named_apart(fighters: Sequence[Combatant]) -> list[Combatant]:
    """The fighters, no two with one title: told apart by file, else by figures, else by number."""
    fighters = namesakes_by_file(fighters)
    builds = Counter(title for title, _ in {(each.title, each.text) for each in fighters})
    named: dict[str, Combatant] = {}
    for fighter in fighters:
        stem = f"{fighter.title} ({fighter.text})" if builds[fighter.title] > 1 else fighter.title
        title, number = stem, 1
        while title in named:
            number += 1
            title = f"{stem} ({number})"
        named[title] = fighter if title == fighter.title else _renamed(fighter, title)
    return list(named.values())


def told_apart(name: str, side: Side, foes: Collection[str]) -> str:
    """A fighter's name for a sentence: `thug (foe)`, if one of his foes has the same."""
    return f"{name} ({SIDE_WORDS[side]})" if name in foes else name


def _file_of(fighter: Combatant) -> str:
    file = getattr(fighter, "file", "")
    return os.path.abspath(file) if file else ""


def _telling_end(file: str, others: Collection[str]) -> str:
    """The file's name, with as many of its folders as set it apart from the others."""
    parts, count = PurePath(file).parts, 1
    while any(PurePath(other).parts[-count:] == parts[-count:] for other in others):
        count += 1
    return "/".join(parts[-count:])


def _renamed(fighter: Combatant, name: str) -> Combatant:
    return cast(Combatant, replace(cast(Any, fighter), name=name))
