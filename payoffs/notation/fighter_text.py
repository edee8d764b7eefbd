"""Read a fighter from text or from a table: a name or a sheet, then any stats that override it."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from payoffs.system.rulebook import Fields, Vocabulary, Written
from payoffs.text.disk import named
from payoffs.text.errors import SizeupError
from payoffs.text.sections import Section
from payoffs.text.sections import words as read_words
from payoffs.text.spelling import SWITCHES, fold, leading_name, look_up, nearest, plain, quote

SHEET_TEXT = re.compile(
    r"\s*(?P<path>.*\.gc(?:s|a[45]))(?:[\s,;]+(?P<stats>.*))?", re.IGNORECASE | re.DOTALL
)
_LONGEST = 1000
_NO_STATS = {  # words of a side, or slips for them
    **dict.fromkeys(["&", "+", "x"], "For several fighters, write 'thug and boss' or '2x thug'."),
    "or": "It makes an unknown foe, who cannot stand here.",
}


def read_fighter(
    text: str,
    vocabulary: Vocabulary,
    names: Mapping[str, Written],
    folder: Path = Path(),
    changes: Fields | None = None,
) -> Written:
    """The fighter that text stands for, with any further `changes` written over him.

    `names` are the fighters known by name, and `folder` is where the path of a sheet starts from.
    """
    if len(text) > _LONGEST:
        raise SizeupError(f"a fighter's text is at most {_LONGEST:,} characters.")
    if sheet := SHEET_TEXT.fullmatch(text):
        path, stats = folder / os.path.expanduser(sheet["path"]), sheet["stats"] or ""
        if path.suffix.lower() != ".gcs":
            raise SizeupError(
                f"{named(path)}: this is a GURPS Character Assistant file, which"
                f" Sizeup cannot read. Type the fighter instead, as in {vocabulary.examples}."
            )
        base, words = Written({"file": str(path)}, over_sheet={}), vocabulary.words(stats)
        text = f"{path} {stats}"
    else:
        base, words = _named(text, vocabulary, names, folder)
    typed = read_stats(words, vocabulary, from_sheet=base.over_sheet is not None)
    typed = vocabulary.override(typed, changes) if changes else typed
    if base.over_sheet is not None and (sheet or typed):
        # What is typed can change which attack is picked, so the sheet is read with it.
        path = Path(str(base.fields["file"]))
        written = vocabulary.sheet(path, vocabulary.override(base.over_sheet, typed))
    else:
        written = base._replace(fields=vocabulary.override(base.fields, typed))
    return written._replace(text=text.strip())


def _named(
    text: str, vocabulary: Vocabulary, names: Mapping[str, Written], folder: Path
) -> tuple[Written, list[str]]:
    """The fighter whose name the text starts with, or a blank one, and the words that follow."""
    words = vocabulary.words(text)
    if not words:
        raise SizeupError(f"a fighter is a name or text such as {vocabulary.examples}.")
    names = with_full_names(names)
    base, used = leading_name(words, names) or (Written({}), 0)
    shorthand = vocabulary.shorthand(words)
    if shorthand and shorthand[1] > used:  # a fighter may be named like a style
        return Written({}), words
    if not used and not leading_name(words, vocabulary.stats):
        raise SizeupError(_unknown(text.strip(), words[0], vocabulary, names, folder))
    return base, words[used:]


def with_full_names(fighters: Mapping[str, Written]) -> dict[str, Written]:
    """Each fighter under his full name too, so that what Sizeup prints can be typed back."""
    full = {}
    for written in fighters.values():
        name = str(written.fields["name"])
        full[name] = full[name.removeprefix("The ")] = written
    return {name: written for name, written in full.items() if name not in fighters} | {**fighters}


def _unknown(
    text: str, word: str, vocabulary: Vocabulary, names: Collection[str], folder: Path
) -> str:
    if os.path.isfile(folder / f"{text}.gcs"):
        return f"unknown fighter {quote(text)}. Did you mean {quote(f'{text}.gcs')}?"
    hint = nearest(word, [*names, *vocabulary.openers, "skill"])
    guess = hint if hint.endswith("?") else "'sizeup list' has the names."
    return f"unknown fighter {quote(text)}. {guess} Or write one, as in {vocabulary.examples}."


def read_stats(words: list[str], vocabulary: Vocabulary, from_sheet: bool = False) -> Fields:
    """The fields that words such as `hard 13 st 12` give."""
    stats = dict(vocabulary.stats)
    if from_sheet:
        stats |= {pick: pick for pick in vocabulary.picks}
    fields: dict[str, object] = {}
    while words:
        # The longer reading wins, since a style's name may start like a stat.
        readings = filter(None, [_stat(words, vocabulary, stats), vocabulary.shorthand(words)])
        found = max(readings, key=lambda reading: reading[1], default=None)
        if found is None:
            raise SizeupError(_no_stat(words[0], vocabulary, stats))
        more, used = found
        if twice := sorted(fields.keys() & more.keys()):
            said = words[0] if leading_name(words, stats) else twice[0]
            raise SizeupError(f"{plain(said)} is given twice.")
        fields |= more
        words = words[used:]
    return fields


def _no_stat(word: str, vocabulary: Vocabulary, stats: Collection[str]) -> str:
    if word.lstrip("+-").isdigit():
        return f"say what {quote(word)} is, as in {vocabulary.examples}."
    if fold(word) in vocabulary.picks:
        return f"{fold(word)} picks from a sheet, so put it after the file."
    hint = _NO_STATS.get(fold(word)) or nearest(word, [*stats, *vocabulary.openers])
    return f"unknown stat {quote(word)}. {hint}"


def _stat(
    words: list[str], vocabulary: Vocabulary, stats: Mapping[str, str]
) -> tuple[Fields, int] | None:
    """A stat's field with its value, and how many words they take."""
    if (found := leading_name(words, stats)) is None:
        return None
    field, start = found
    if field in vocabulary.switches:
        said = fold(words[start]) if start < len(words) else ""
        return ({field: said}, start + 1) if said in SWITCHES else ({field: True}, start)
    if start == len(words):
        raise SizeupError(f"{quote(' '.join(words))} needs a value after it.")
    end = start + 1
    # A worded value runs on to the next stat, or to a shorthand with a number in it.
    while field in vocabulary.worded and end < len(words):
        rest = words[end:]
        _, used = vocabulary.shorthand(rest) or ({}, 0)
        if leading_name(rest, stats) or re.search(r"\d", "".join(rest[:used])):
            break
        end += 1
    return {field: " ".join(words[start:end])}, end


def stats_in(
    section: Section, vocabulary: Vocabulary, beside: Collection[str]
) -> dict[str, object]:
    """The stats in a fighter's table, which may hold some other keys `beside` them."""
    fields: dict[str, object] = {}
    for key, value in section.allow([*beside, *vocabulary.stats]).values.items():
        if fold(key) not in beside:
            with section.at(key):
                if (field := look_up(key, vocabulary.stats, "key")) in fields:
                    raise SizeupError(f"{plain(key)} is given twice.")
                fields[field] = value if isinstance(value, int) else read_words(value, key)
    return fields


def read_entry(
    name: str, section: Section, vocabulary: Vocabulary, names: Mapping[str, Written], folder: Path
) -> Written:
    """A fighter under `[fighters]`: his stats, over any fighter that he is `like`."""
    stats = stats_in(section, vocabulary, beside=("name", "note", "like"))
    changes = {"name": section.get("name", read_words, name), **stats}
    if like := section.get("like", read_words, ""):
        with section.at("like"):
            return read_fighter(like, vocabulary, names, folder, changes)._replace(text=name)
    with section.at():
        return Written(vocabulary.override({}, changes), text=name)


def bundled_fighters(bundled: Section, vocabulary: Vocabulary) -> dict[str, Written]:
    """The fighters in a rule system's own bundled.toml."""
    fighters = {}
    for name, section in bundled.section("fighters").sections():
        written = read_entry(name, section, vocabulary, {}, Path())
        fighters[name] = written._replace(remark=section.get("note", read_words, ""))
    return fighters
