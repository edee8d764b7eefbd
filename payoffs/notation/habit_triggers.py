"""Read a condition such as `hurt 12` or `foe prone`, told from one fighter's side."""

import math
import re
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Contest, Gauge, Ints, Side
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, look_up, quote, tidy

_ALIASES = {
    "damage": ("hurt", "wounded", "wounds", "damaged"),
    "bank": ("banked",),
    "lead": ("ahead",),
    "sees": ("look", "seeing", "see"),
    "attacker": ("attacking",),
    "leader": ("leading",),
    "prone": ("down",),
}
_OTHER = {"foe", "foes", "opponent", "opponents", "you", "your", "youre"}
_PADDING = {
    *("he", "she", "they", "hes", "shes", "his", "her", "their", "own"),
    *("is", "are", "has", "have", "taken", "the", "by", "of", "for", "point", "points"),
}
_BOUNDS = {  # each way to bound a number n, with the least and the most that fit, less n
    r"(?:>=|≥|at least|from|at)? ?N ?(?:\+|or more|or later)?": (0, math.inf),
    r"(?:>|over|above|after|more than) ?N": (1, math.inf),
    r"(?:<=|≤|at most|up to) ?N": (-math.inf, 0),
    r"N or (?:less|fewer)": (-math.inf, 0),
    r"(?:<|under|below|before|less than) ?N": (-math.inf, -1),
    r"(?:==?|exactly) ?N": (0, 0),
}
_NUMBER = r"(-?[0-9]{1,4}(?: ?%)?)"
_AMOUNT = (
    r"(?:[<>=≥≤]|-?[0-9]|\b(?:at|from|over|above|after|more|up|under|below|before|less|exactly)\b)"
    r".*"
)


class Trigger(NamedTuple):
    """Where a condition holds."""

    fits: Bools  # [board, 1] or [1, phase]
    meaning: str  # with the fighter's name, so that there is no doubt whose it is


class _Meter(NamedTuple):
    """A gauge, as it reads for one fighter."""

    key: str
    gauge: Gauge
    readings: Ints
    label: str


def read_trigger(text: str, contest: Contest, side: Side, names: tuple[str, str]) -> Trigger:
    """Read a condition. It is about `side`, unless it says `foe` or `you` for the other."""
    said = re.sub(r"['\u2019]", "", tidy(text).casefold())
    found = re.search(_AMOUNT, said)
    words = re.findall(r"[^\s:_-]+", said[: found.start()] if found else said)
    subject = side.other if _OTHER.intersection(words) else side
    name = " ".join(word for word in words if word not in {*_OTHER, *_PADDING, "not"})
    amount = " ".join(word for word in (found[0] if found else "").split() if word not in _PADDING)
    meters = _meters(contest, subject, names)
    if not name and (last := amount.rpartition(" ")[2]).isalpha():  # he has taken 12 damage
        name, amount = last, amount.removesuffix(last).strip()
    if not name:
        raise SizeupError(f"say what {quote(text)} measures, as in 'when {next(iter(meters))} 2'.")
    meter, negated = look_up(name, meters, "condition"), "not" in words
    maybe_not = "not " if negated else ""
    if not meter.gauge.words:  # a number, such as his damage
        least, most = _bounds(amount or "1", int(meter.readings.max()) + 1)
        fits = (meter.readings >= least) & (meter.readings <= most)
        meaning = f"{meter.label} is {maybe_not}{_span(least, most)}"
    elif amount:
        raise SizeupError(f"{quote(name)} takes no number.")
    elif meter.gauge.owner is None:  # one that names a fighter, such as who has the look
        his = (fold(subject.name), "both")
        fits = np.isin(meter.readings, [n for n, w in enumerate(meter.gauge.words) if w in his])
        meaning = f"{meter.label}: {maybe_not}{names[subject]}"
    else:  # a state of his own, such as stunned
        fits, meaning = meter.readings > 0, f"{names[subject]} is {maybe_not}{meter.label}"
    if negated:
        fits = ~fits
    if not fits.any():
        span = f" It runs from {_span(meter.readings.min(), meter.readings.max())}."
        raise SizeupError(f"{quote(text)} never holds.{'' if meter.gauge.words else span}")
    return Trigger(fits[:, None] if meter.key in contest.board_gauges else fits[None], meaning)


def _meters(contest: Contest, subject: Side, names: tuple[str, str]) -> dict[str, _Meter]:
    """What can be asked about one fighter, under each of its names."""
    meters: dict[str, _Meter] = {}
    for key, gauge in contest.gauges.items():
        readings, noun, owned = gauge.readings, gauge.noun, gauge.owner is not None
        if gauge.owner is subject.other:
            if readings.min() >= 0:
                continue
            readings = -readings  # one fighter's lead is the other's, turned round
        if owned and gauge.words:
            meters = _states(key, gauge) | meters
            continue
        meter = _Meter(key, gauge, readings, f"{names[subject]}'s {noun}" if owned else noun)
        for name in (fold(key).removeprefix("foe-"), *([fold(noun)] if owned else [])):
            meters |= dict.fromkeys([name, *_ALIASES.get(name, ())], meter)
    return meters


def _states(key: str, gauge: Gauge) -> dict[str, _Meter]:
    """A fighter's own gauge of words, such as his condition: any of them, or one by name."""
    meters = {gauge.noun: _Meter(key, gauge, gauge.readings, f"under any {gauge.noun}")}
    names = np.array([word.partition(":")[0] for word in gauge.words])
    for name in dict.fromkeys(names[1:].tolist()):
        meter = _Meter(key, gauge, (names == name)[gauge.readings], f"under {name}")
        past = (f"{name.removesuffix('e')}ed", f"{name}{name[-1]}ed")  # gouged, stunned
        meters |= dict.fromkeys([name, *past], meter)
    return meters


def _bounds(amount: str, full: int) -> tuple[float, float]:
    """The least and the most that an amount allows. `full` is what 100% stands for."""

    def value(number: str) -> int:
        return math.ceil(int(number[:-1]) * full / 100) if number.endswith("%") else int(number)

    if found := re.fullmatch(rf"(?:from )?{_NUMBER} ?(?:-|to|\.\.) ?{_NUMBER}", amount):
        return value(found[1]), value(found[2])
    for pattern, (least, most) in _BOUNDS.items():
        if found := re.fullmatch(pattern.replace("N", _NUMBER), amount):
            return value(found[1]) + least, value(found[1]) + most
    raise SizeupError(
        f"cannot read the amount {quote(amount)}. Write 12 (or more), <12, =12, 5-12 or 50%."
    )


def _span(least: float, most: float) -> str:
    if math.isinf(least) or math.isinf(most):
        return f"{most} or less" if math.isinf(least) else f"{least} or more"
    return str(least) if least == most else f"{least} to {most}"
