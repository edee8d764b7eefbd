"""The text of an unknown foe: `30% boss or thug`, `hard 12-16`, or `unknown`."""

import re
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from payoffs.system.lineup import Candidate
from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import listing, percent, quote, split, tidy

RANGE = re.compile(r"(?<![\d.])(?<!\d[dD])(\d{1,6})(?:-| - )(\d{1,6})(?!\d|\.\d)")  # not 2d6-1
CHANCE = re.compile(r"(?P<chance>-?[\d.,]+ ?%)\s*(?P<who>.*)", re.DOTALL)
UNKNOWN = re.compile(r"unknown(?:[\s,;]+(?P<stats>.*))?", re.IGNORECASE | re.DOTALL)
_OR = re.compile(r"((?<![^\s,;])or(?![^\s,;]))", re.IGNORECASE)
_FILES = re.compile(r".*(?:\.(?:gcs|toml|txt|json)\b|/(?=\s|$))", re.IGNORECASE | re.DOTALL)
_ORS_IN_A_NAME = 2
_LONGEST = 10_000
_ROUNDED = 0.011  # three times 33% will do


class Term(NamedTuple):
    """What stands between two `or`s."""

    chance: float | None  # if one is stated
    fighters: Sequence[tuple[Combatant, str]]  # each with his text


class Range(NamedTuple):
    """One range in a fighter's stats."""

    start: int  # where it stands in the text
    end: int
    values: range
    label: str  # with the word before it: 'st 10-13'


def files_and_stats(text: str) -> tuple[str, str]:
    """Text cut after the last file that it names, since a file's name has no ranges."""
    files = _FILES.match(text)
    end = files.end() if files else 0
    return text[:end], text[end:]


def offers_a_choice(text: str) -> bool:
    """Whether text has an `or` or a range. It may yet be one fighter, whose name has them."""
    return bool(_OR.search(text) or RANGE.search(tidy(files_and_stats(text)[1])))


def looks_unknown(text: str) -> bool:
    """Whether text has any of the words of an unknown foe."""
    return offers_a_choice(text) or any(each.fullmatch(tidy(text)) for each in (CHANCE, UNKNOWN))


def split_at_ors(text: str, is_whole: Callable[[str], bool]) -> list[str]:
    """The parts between the `or`s. A name that `is_whole` with the word in it keeps it."""
    if len(text) > _LONGEST:
        raise SizeupError(f"a foe's text is at most {_LONGEST:,} characters.")
    pieces, terms, place = _OR.split(text), [], 0
    while place < len(pieces):
        for end in range(min(len(pieces), place + 1 + 2 * _ORS_IN_A_NAME), place, -2):
            term = "".join(pieces[place:end]).strip(" ,;\t\n")
            stated = CHANCE.fullmatch(term)
            who = stated["who"] if stated else term
            if end == place + 1 or is_whole(who) or is_whole(RANGE.sub(r"\1", who)):
                break
        if not term:
            raise SizeupError(
                f"{quote(text)} has a stray 'or': it needs a fighter before it and after it."
            )
        terms.append(term)
        place = end + 1
    return terms


def ranges_in(stats: str, is_name: Callable[[str], bool]) -> list[Range]:
    """The ranges in a fighter's stats. The first may be part of a name, as in `agent 7-9`."""
    found = list(RANGE.finditer(stats))
    if len(found) > 1 and is_name(stats[: found[0].end()]):
        del found[0]
    ranges = []
    for each in found:
        low, high = int(each[1]), int(each[2])
        label = quote(" ".join([*split(stats[: each.start()])[-1:], each[0]]))
        if low > high:
            raise SizeupError(f"the range {label} runs backwards. Write {high}-{low}.")
        ranges.append(Range(each.start(), each.end(), range(low, high + 1), label))
    return ranges


def filled_in(stats: str, ranges: Sequence[Range]) -> list[str]:
    """The stats with a value in place of each range, in every way."""
    texts = []
    for values in product(*(each.values for each in ranges)):
        text = stats
        for each, value in zip(reversed(ranges), reversed(values), strict=True):
            text = f"{text[: each.start]}{value}{text[each.end :]}"
        texts.append(text)
    return texts


def weighed(terms: Sequence[Term]) -> list[Candidate]:
    """The candidates. A stated chance is shared within its term, and the rest among the others."""
    stated = [term.chance for term in terms if term.chance is not None]
    others = sum(len(term.fighters) for term in terms if term.chance is None)
    total = sum(stated)
    if (others and total > 1 - 1e-9) or (not others and abs(total - 1) > _ROUNDED):
        shares = listing((f"{share * 100:g}%" for share in stated), "and")
        fault = "leaves nothing for the others" if others else "must be 100%"
        said = f"{total * 100:g}%" if total >= 1 else percent(total, 0)
        raise SizeupError(f"the chances {shares} add up to {said}, which {fault}.")
    whole = 1 if others else total
    found: dict[Combatant, Candidate] = {}
    for chance, fighters in terms:
        each = (1 - total) / others if chance is None else chance / len(fighters) / whole
        for fighter, text in fighters:
            before = found.get(fighter, Candidate(fighter, 0.0, text))
            found[fighter] = before._replace(chance=before.chance + each)
    return list(found.values())
