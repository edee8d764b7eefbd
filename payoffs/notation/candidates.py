"""Read a foe who is one of several: `30% boss or thug`, `hard 12-16`, a folder, or `unknown`."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple, TypeAlias, cast

from payoffs.files.folders import CAMPAIGN, LIST, SHEET, gather
from payoffs.game import Game, Who
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.observations import spread
from payoffs.gurps.rulebook import TacticalRulebook
from payoffs.notation.fighter_text import read_stats, split
from payoffs.system.candidates import OR, RANGE
from payoffs.system.lineup import Lineup
from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import chance, fold, listing, percent, plain, quote, tidy

Foe: TypeAlias = Who | Sequence[Who]
"""One fighter or side, or the candidates for one: as text, or as a list."""

MOST_CANDIDATES = 400
_CHANCE = re.compile(r"(-?[\d.,]+ ?%)\s*(.*)", re.DOTALL)
_UNKNOWN = re.compile(r"unknown(?:[\s,;]+(.*))?", re.IGNORECASE | re.DOTALL)
_LONGEST = 10_000
_ROUNDED = 0.011  # three times 33% will do


class Candidate(NamedTuple):
    fighter: Combatant
    chance: float
    text: str  # that reads back as him


@dataclass(frozen=True)
class Guess:
    """Who the foe may be. The chances add up to 1."""

    candidates: tuple[Candidate, ...]
    title: str
    ranges: tuple[tuple[int, str], ...] = ()  # each as typed, after how many it stands for
    notes: tuple[str, ...] = ()

    @staticmethod
    def of(fighter: Combatant) -> "Guess":
        """A foe who is known after all."""
        return Guess((Candidate(fighter, 1.0, fighter.text),), fighter.title)

    @property
    def narrow(self) -> str:
        """How to make it smaller."""
        return f"narrow {max(self.ranges)[1]}" if self.ranges else "name fewer candidates"


def read_guess(game: Game, you: Who, foe: Foe, recursive: bool = False) -> Guess | None:
    """None if `foe` is known. Text that is one fighter or one side stays so."""
    if isinstance(foe, str | os.PathLike):
        if found := _named(game, text := os.fspath(foe)):
            return _own_guess(game, you, *found)
        if not names_candidates(text):
            return None
        with suppress(SizeupError):
            game.written_side(text)
            return None
        terms: Sequence[Who] = _terms(game, text)
        title = plain(text)
    elif isinstance(foe, list | tuple) and not any(isinstance(f, list | tuple) for f in foe):
        terms = foe
        title = " or ".join(
            plain(os.fspath(t)) if isinstance(t, str | os.PathLike) else game.fighter(t).title
            for t in terms
        )
    else:
        return None
    check_guessable(game, you)
    if not terms:
        raise SizeupError("the list of candidates is empty.")
    reader = _Reader(game, game.fighter(you), recursive)
    candidates = _weighed([reader.term(term) for term in terms])
    fighters = gather(game, [each.fighter for each in candidates]).fighters  # tells namesakes apart
    named = (each._replace(fighter=f) for each, f in zip(candidates, fighters, strict=True))
    return Guess(tuple(named), title, tuple(reader.ranges), tuple(dict.fromkeys(reader.notes)))


def _named(game: Game, text: str) -> tuple[str, str] | None:
    """The name and the text of a campaign's guess, if this is one."""
    return next(
        (pair for pair in game.campaign.guesses.items() if fold(pair[0]) == fold(text)), None
    )


def _own_guess(game: Game, you: Who, name: str, text: str) -> Guess | None:
    """Its files are found from the campaign's folder."""

    def placed(term: str) -> str:
        stated, rest = found.groups() if (found := _CHANCE.fullmatch(term)) else ("", term)
        path = os.path.join(os.path.dirname(game.campaign.file), os.path.expanduser(rest))
        return f"{stated} {path}".strip() if _after_sheet(rest) or _is_roster(path) else term

    with within(f"{game.campaign.file}, {plain(name)}"):
        guess = read_guess(game, you, [placed(term) for term in _terms(game, text)])
    return guess and replace(guess, title=plain(name))


def names_candidates(text: str) -> bool:
    """Whether text has the marks of a guess. It may yet be one fighter, whose name has them."""
    typed = tidy(text)
    marked = OR.search(typed) or _CHANCE.fullmatch(typed) or _UNKNOWN.fullmatch(typed)
    return bool(marked or RANGE.search(typed[_after_sheet(typed) :]) or _is_roster(text))


@contextmanager
def one_fighter(game: Game, *whos: object) -> Iterator[None]:
    """Where the foe must be known, a guess deserves better than "unknown stat 'or'"."""
    try:
        yield
    except SizeupError:
        texts = (who for who in whos if isinstance(who, str) and not _is_roster(who))
        if not (text := next((text for text in texts if _is_guess(game, text)), "")):
            raise
        raise SizeupError(
            f"{quote(text)} is an unknown foe. Only FOE can be one, and only in advise, counter,"
            " verify, card, track and spar."
        ) from None


def _is_guess(game: Game, text: str) -> bool:
    with suppress(SizeupError):
        return read_guess(game, Fighter(skill=12, difficulty="hard"), text) is not None
    return False


def check_guessable(game: Game, you: Who) -> None:
    if not isinstance(game.rulebook, TacticalRulebook):
        raise SizeupError(f"the {game.contest} contest cannot have an unknown foe. Name one.")
    if isinstance(game.side(you), Lineup):
        raise SizeupError("an unknown foe is fought one against one, and YOU is a side of several.")


def _alone(game: Game, who: Who) -> Combatant | None:
    with suppress(SizeupError):
        return game.fighter(who)
    return None


def _after_sheet(text: str) -> int:
    """Where the stats start: a file's name has no ranges."""
    place = text.lower().rfind(SHEET)
    return 0 if place < 0 else place + len(SHEET)


def _is_roster(text: str) -> bool:
    folder = bool(text.strip()) and os.path.isdir(os.path.expanduser(text))
    return folder or text.lower().endswith((CAMPAIGN, LIST, "/"))


def _terms(game: Game, text: str) -> list[str]:
    """The parts between the `or`s, where a name or a file that has the word keeps it."""
    if len(text) > _LONGEST:
        raise SizeupError(f"a foe's text is at most {_LONGEST:,} characters.")
    pieces, terms, place = OR.split(text), [], 0
    while place < len(pieces):
        for end in range(min(len(pieces), place + 5), place, -2):
            term = "".join(pieces[place:end]).strip(" ,;\t\n")
            bare = found[2] if (found := _CHANCE.fullmatch(term)) else term
            if os.path.exists(bare) or _alone(game, RANGE.sub(r"\1", bare)) or _alone(game, bare):
                break
        if not term:
            raise SizeupError(
                f"{quote(text)} has a stray 'or': it needs a fighter before it and after it."
            )
        terms.append(term)
        place = end + 1
    return terms


class _Reader:
    def __init__(self, game: Game, you: Combatant, recursive: bool) -> None:
        self.game, self.you, self.recursive = game, you, recursive
        self.notes: list[str] = []
        self.ranges: list[tuple[int, str]] = []
        self.count = 0

    def term(self, who: Who) -> tuple[float | None, list[tuple[Combatant, str]]]:
        """The chance, if one is stated, and each fighter with his text."""
        if not isinstance(who, str | os.PathLike):
            fighter = self.game.fighter(who)
            return None, [(fighter, fighter.text)]
        text, stated = os.fspath(who), None
        if not _alone(self.game, text) and (found := _CHANCE.fullmatch(text.strip())):
            text, stated = found[2], chance(found[1], "a candidate's chance")
            if not text or not stated:
                raise SizeupError(f"{quote(who)} needs a fighter, and a chance above 0%.")
        fighters = self._fighters(text)
        self._count(len(fighters))
        self.count += len(fighters)
        return stated, fighters

    def _fighters(self, text: str) -> list[tuple[Combatant, str]]:
        if _alone(self.game, text):
            return [self._one(text)]
        if _is_roster(text):
            gathered = gather(self.game, [text], self.recursive)
            self.notes += gathered.told()
            return [(fighter, fighter.text) for fighter in gathered.fighters]
        if found := _UNKNOWN.fullmatch(tidy(text)):
            return [(fighter, fighter.text) for fighter in self._unknown(found[1] or "")]
        if re.match(r"\d+( (st|ht)\b|$)", tidy(text), re.IGNORECASE):
            raise SizeupError(
                f"{quote(text)} is no fighter. Write each candidate whole, as in 'hard 12 or hard"
                " 14', or give a range, as in 'hard 12-14'."
            )
        sheet = text[: _after_sheet(text)]
        return [self._one(sheet + stats) for stats in self._expanded(sheet, text[len(sheet) :])]

    def _one(self, text: str) -> tuple[Combatant, str]:
        side = self.game.written_side(text)
        if not side.alone:
            raise SizeupError(
                f"{quote(text)} is a side of several, and an unknown foe is one fighter: 'or' and"
                " ranges do not combine with 'and' or 'then'."
            )
        self.notes += side.notes
        return self.game.rulebook.fighter(side.waves[0][0]), plain(text)

    def _unknown(self, stats: str) -> list[Combatant]:
        """What is known of him, after the word, holds for every one."""
        book, (figures, words) = self.game.rulebook, spread(cast(Fighter, self.you))
        known = [read_stats(split(text), book, book.stats) for text in self._expanded("", stats)]
        self._count(len(figures) * len(known))
        self.notes.append(f"'unknown' stands for {words}{stats and f', but with {plain(stats)}'}.")
        return [book.fighter(book.override(*pair)) for pair in product(figures, known)]

    def _expanded(self, sheet: str, stats: str) -> list[str]:
        """The stats with each range filled in, in every way. A name may look like a range."""
        stats = " " * bool(sheet) + tidy(stats)
        found = list(RANGE.finditer(stats))
        if len(found) > 1 and _alone(self.game, sheet + stats[: found[0].end()]):
            del found[0]
        spans = []
        for each in found:
            low, high = int(each[1]), int(each[2])
            name = quote(" ".join([*split(stats[: each.start()])[-1:], each[0]]))
            if low > high:
                raise SizeupError(f"the range {name} runs backwards. Write {high}-{low}.")
            self.ranges.append((high - low + 1, name))
            spans.append(range(low, high + 1))
        self._count(math.prod(map(len, spans)))
        edges = [0, *(edge for each in found for edge in each.span()), len(stats)]
        between = [stats[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        return [
            "".join(f"{text}{n}" for text, n in zip(between, [*numbers, ""], strict=True))
            for numbers in product(*spans)
        ]

    def _count(self, more: int) -> None:
        if self.count + more > MOST_CANDIDATES:
            narrow = Guess((), "", tuple(self.ranges)).narrow
            raise SizeupError(
                f"this is too large: the foe could be any of {self.count + more:,} fighters, and"
                f" {MOST_CANDIDATES} is the most. {narrow[0].upper()}{narrow[1:]}."
            )


def _weighed(terms: list[tuple[float | None, list[tuple[Combatant, str]]]]) -> list[Candidate]:
    """A stated chance is shared within its term, and what is left among all the rest."""
    stated = [share for share, _ in terms if share is not None]
    others = sum(len(fighters) for share, fighters in terms if share is None)
    left = 1 - sum(stated)
    if left < 1e-9 if others else abs(left) > _ROUNDED:
        shares = listing((f"{share * 100:g}%" for share in stated), "and")
        fault = "leaves nothing for the others" if others else "must be 100%"
        total = f"{sum(stated) * 100:g}%" if sum(stated) >= 1 else percent(sum(stated), 0)
        raise SizeupError(f"the chances {shares} add up to {total}, which {fault}.")
    found: dict[Combatant, Candidate] = {}
    for share, fighters in terms:
        each = left / others if share is None else share / len(fighters)
        each /= 1 if others else sum(stated)
        for fighter, text in fighters:
            before = found.get(fighter, Candidate(fighter, 0.0, text))
            found[fighter] = before._replace(chance=before.chance + each)
    return list(found.values())
