"""Read a foe who is one of several: `30% boss or thug`, `hard 12-16`, a roster, or `unknown`."""

import math
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from payoffs.files.sides import SideReader
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.observations import spread
from payoffs.notation import guess_text
from payoffs.notation.fighter_text import read_stats
from payoffs.notation.guess_text import CHANCE, UNKNOWN, Term
from payoffs.system.lineup import MOST_CANDIDATES, Guess, each_named_apart
from payoffs.system.referee import Combatant
from payoffs.text.errors import Message, SizeupError
from payoffs.text.spelling import chance, plain, quote, tidy


def is_guess(reader: SideReader, text: str) -> bool:
    """Whether FOE's text is an unknown foe. Text that is one fighter or one side stays so."""
    if reader.own_guess(text) or reader.is_roster(text):
        return True
    with suppress(SizeupError):
        if guess_text.looks_unknown(text):
            reader.side(text)
        return False
    return True


def read_guess(reader: SideReader, you: Fighter, foe: str | Sequence[str | Combatant]) -> Guess:
    """The candidates, from text for which `is_guess` holds, or from a list of them."""
    if not isinstance(foe, str):
        title = " or ".join(plain(who) if isinstance(who, str) else who.title for who in foe)
        return _GuessReader(reader, you).guess(foe, title)
    if name := reader.own_guess(foe):
        own = _GuessReader(replace(reader, folder=reader.campaign.folder), you)
        with reader.campaign.at(name):
            return own.guess(own.terms(reader.campaign.guesses[name]), plain(name))
    typed = _GuessReader(reader, you)
    return typed.guess(typed.terms(foe), plain(foe))


class _GuessReader:
    def __init__(self, reader: SideReader, you: Fighter) -> None:
        self.reader, self.you = reader, you
        self.notes: list[str | Message] = []
        self.ranges: list[tuple[int, str]] = []
        self.count = 0  # of the candidates so far

    def terms(self, text: str) -> list[str]:
        """The parts between the `or`s."""

        def is_whole(term: str) -> bool:
            return os.path.exists(self.reader.folder / term) or self.reader.one(term) is not None

        return guess_text.split_at_ors(text, is_whole)

    def guess(self, terms: Sequence[str | Combatant], title: str) -> Guess:
        if not terms:
            raise SizeupError("the list of candidates is empty.")
        found = guess_text.weighed([self._term(term) for term in terms])
        fighters = each_named_apart([each.fighter for each in found])
        named = (each._replace(fighter=f) for each, f in zip(found, fighters, strict=True))
        return Guess(tuple(named), title, tuple(self.ranges), tuple(dict.fromkeys(self.notes)))

    def _term(self, who: str | Combatant) -> Term:
        if not isinstance(who, str):
            return Term(None, [(who, who.text)])
        text, stated = who, None
        if (found := CHANCE.fullmatch(who.strip())) and not self.reader.one(who):
            text, stated = found["who"], chance(found["chance"], "a candidate's chance")
            if not text or not stated:
                raise SizeupError(f"{quote(who)} needs a fighter, and a chance above 0%.")
        fighters = self._fighters(text)
        self._check_room(len(fighters))
        self.count += len(fighters)
        return Term(stated, fighters)

    def _fighters(self, text: str) -> list[tuple[Combatant, str]]:
        """Each fighter that one term stands for, with his text."""
        if self.reader.one(text):
            return [self._one(text)]
        if self.reader.is_roster(text):
            gathered = self.reader.gather([text], sides=False)
            self.notes += gathered.notes
            return [(fighter, fighter.text) for fighter in gathered.fighters]
        if found := UNKNOWN.fullmatch(tidy(text)):
            return [(fighter, fighter.text) for fighter in self._unknown(found["stats"] or "")]
        if re.match(r"\d+( (st|ht)\b|$)", tidy(text), re.IGNORECASE):
            raise SizeupError(
                f"{quote(text)} is no fighter. Write each candidate whole, as in 'hard 12 or hard"
                " 14', or give a range, as in 'hard 12-14'."
            )
        files, stats = guess_text.files_and_stats(text)
        return [self._one(f"{files} {each}".strip()) for each in self._expanded(files, stats)]

    def _one(self, text: str) -> tuple[Combatant, str]:
        side = self.reader.side(text)
        if not side.alone:
            raise SizeupError(
                f"{quote(text)} is a side of several, and an unknown foe is one fighter: 'or' and"
                " ranges do not combine with 'and' or 'then'."
            )
        self.notes += side.notes
        return self.reader.built(side), plain(side.text)

    def _unknown(self, stats: str) -> list[Combatant]:
        """Foes round YOU's own strength. What is known, after the word, holds for every one."""
        book, (figures, words) = self.reader.rulebook, spread(self.you)
        known = [read_stats(book.words(text), book) for text in self._expanded("", stats)]
        self._check_room(len(figures) * len(known))
        but = f", but with {plain(stats)}" if stats else ""
        self.notes.append(f"'unknown' stands for {words}{but}.")
        return [book.fighter(book.override(*pair)) for pair in product(figures, known)]

    def _expanded(self, files: str, stats: str) -> list[str]:
        """The stats with each range filled in, in every way."""
        stats = tidy(stats)
        ranges = guess_text.ranges_in(stats, lambda start: bool(self.reader.one(files + start)))
        self.ranges += [(len(each.values), each.label) for each in ranges]
        self._check_room(math.prod(len(each.values) for each in ranges))
        return guess_text.filled_in(stats, ranges)

    def _check_room(self, more: int) -> None:
        if self.count + more > MOST_CANDIDATES:
            narrow = Guess((), "", tuple(self.ranges)).narrow
            raise SizeupError(
                f"this is too large: the foe could be any of {self.count + more:,} fighters, and"
                f" {MOST_CANDIDATES} is the most. {narrow[0].upper()}{narrow[1:]}."
            )
