"""Read a habit: `6/0 70%, 3/3 30%; 0/6 when hurt 12`, a temperament, or what logs show."""

import math
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Contest, Gauge, Ints, Move, Side
from payoffs.system.referee import Referee
from payoffs.text.disk import named
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import chance as read_chance
from payoffs.text.spelling import fold, listing, look_up, nearest, quote, tidy

_LONGEST = 1000
_ROUNDING = 0.011  # three thirds are typed as 33% each
_NUMBER = r"(?:[0-9]*\.)?[0-9]+"
_PERCENT = rf"{_NUMBER} ?%"
_WHEN = r"\b(?:when|whenever|if|once|while)\b"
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
_COUNT = r"(-?[0-9]{1,4}(?: ?%)?)"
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


class Clause(NamedTuple):
    """What he plays, and when. He has either a mix or a temperament."""

    text: str
    mix: Mapping[Move, float]  # each kind of move, such as blows, adds up to 1
    temperament: str = ""
    conditions: tuple[Trigger, ...] = ()


class Habit(NamedTuple):
    clauses: tuple[Clause, ...]
    notes: tuple[str, ...]  # what the user should be told about how it was read


def read_habit(
    texts: Sequence[str],
    referee: Referee,
    contest: Contest,
    side: Side,
    temperaments: Collection[str],
    moves_in: Callable[[str], Sequence[str]],
) -> Habit:
    """Each text is the path of a log, or some clauses. Logs are pooled, and are followed first.

    `moves_in` gives his moves in the log at a path.
    """
    reader = _HabitReader(referee, contest, side, temperaments)
    texts = [part for text in texts for part in _logs_apart(text)]
    logs = [text for text in texts if _is_log(text)]
    clauses = [clause for text in texts if text not in logs for clause in reader.clauses(text)]
    if logs:
        clauses.append(reader.logged({path: moves_in(path) for path in logs}))
    return Habit(tuple(clauses), tuple(dict.fromkeys(reader.notes)))


def _logs_apart(text: str) -> list[str]:
    """A log may stand among clauses, as in `fight.json; 0/6 when hurt 12`."""
    parts = [part.strip() for part in text.split(";")]
    return parts if any(map(_is_log, parts)) and not os.path.isfile(text) else [text]


def _is_log(text: str) -> bool:
    return text.lower().endswith((".json", ".log")) or os.path.isfile(text)


class _HabitReader:
    def __init__(
        self, referee: Referee, contest: Contest, side: Side, temperaments: Collection[str]
    ) -> None:
        self.referee, self.contest, self.side = referee, contest, side
        self.temperaments = temperaments
        self.names = referee.fighters[Side.YOU].title, referee.fighters[Side.FOE].title
        self.notes: list[str] = []
        self.kinds = {  # what each move that he can ever choose is chosen as
            move: turn.asks[side]
            for phase, turn in enumerate(contest.turns)
            for move in contest.options(side, phase)
            if turn.asks[side]
        }
        self.known = [*(move.name for move in referee.moves[side].named()), *temperaments]
        spelled = (re.escape(tidy(name)) for name in sorted(self.known, key=len, reverse=True))
        self._whole_names = re.compile(rf"(?<![\w/])(?:{'|'.join(spelled)})(?![\w/])", re.I)

    def clauses(self, text: str) -> list[Clause]:
        if len(text) > _LONGEST:
            raise SizeupError(f"a habit's text is at most {_LONGEST:,} characters.")
        tidied = " ".join(tidy(text).replace("\n", ";").split())
        if not (parts := self._split(tidied, r";|\b(?:else|otherwise|but)\b")):
            raise SizeupError("a habit is a maneuver, a mix, a temperament or a fight log.")
        return [self._clause(part) for part in parts]

    def logged(self, logs: Mapping[str, Sequence[str]]) -> Clause:
        """The mix of all that he played in some logs, which are keyed by path."""
        counts: Counter[Move] = Counter()
        for path, played in logs.items():
            counts.update(self._choices_among(played, path))
        totals = Counter(self.kinds[move] for move in counts.elements())
        mix = {move: count / totals[self.kinds[move]] for move, count in counts.most_common()}
        return Clause(listing(map(named, logs), "and"), mix)

    def _choices_among(self, played: Sequence[str], path: str) -> list[Move]:
        """Those of a log's moves that he can choose here."""
        name = self.names[self.side]
        choices = {fold(str(move)): move for move in self.kinds}
        forced = {fold(str(move)) for move in self.contest.moves[self.side]} - choices.keys()
        moves = [choices[fold(text)] for text in played if fold(text) in choices]
        if not moves:
            lack = f"shows nothing that {name} can play here" if played else "has no turns yet"
            raise SizeupError(f"{named(path)}: the log {lack}.")
        if lost := dict.fromkeys(t for t in played if fold(t) not in {*choices, *forced}):
            self.notes.append(f"{named(path)}: {name} cannot play {listing(lost)} here.")
        return moves

    def _clause(self, text: str) -> Clause:
        with within(f"habit {quote(text)}"):
            play, when = self._halves(text)
            conditions = tuple(
                read_trigger(part, self.contest, self.side, self.names)
                for part in (re.split(r"\band\b|[&,]", when, flags=re.I) if when else ())
            )
            for temperament in self.temperaments:
                if fold(temperament) == fold(play):
                    return Clause(text, {}, temperament, conditions)
            return Clause(text, self._mix(play), "", conditions)

    def _halves(self, text: str) -> tuple[str, str]:
        """What he plays, and when, whichever comes first."""
        if padding := re.match(r"(?:always|usually) ", self._masked(text), re.I):
            text = text[padding.end() :]
        if not (found := re.search(_WHEN, self._masked(text), re.I)):
            return text, ""
        halves = [text[: found.start()].strip(" ,"), text[found.end() :].strip()]
        if not halves[0]:
            halves = re.split(r"(?:,? then\b|[:,])\s*", halves[1], maxsplit=1, flags=re.I)[::-1]
        if len(halves) < 2 or not all(halves):
            raise SizeupError("say both what he plays and when, as in '0/6 when hurt 12'.")
        return halves[0], halves[1]

    def _mix(self, text: str) -> dict[Move, float]:
        text = re.sub(r"(?<![\w/])([0-9]+),([0-9]+)(?![0-9]* ?/)", r"\1.\2", text)
        chances: dict[Move, float | None] = {}
        for listed in self._split(text, r",|\b(?:or|and)\b"):
            between = rf"(?<= )(?={_PERCENT})" if re.match(_PERCENT, listed) else r"(?<=%)\)? "
            for part in self._split(listed, between):
                written, chance = self._weighed(part)
                if (move := self._move(written)) in chances:
                    raise SizeupError(f"{move} is given twice.")
                chances[move] = chance
        if not chances:
            raise SizeupError("it names no maneuver.")
        return self._shared_out(chances)

    def _weighed(self, part: str) -> tuple[str, float | None]:
        """A move with its chance, before it or after it."""
        masked = self._masked(part)
        for pattern in (
            rf"(?P<move>.*?[^/ :=(])[ :=(]+(?P<chance>-?{_NUMBER} ?%?)\)?",
            rf"(?P<chance>-?{_NUMBER}(?: ?%|(?=[ :])))[ :]*(?P<move>[^/ :].*)",
        ):
            if found := re.fullmatch(pattern, masked):
                return part[slice(*found.span("move"))], read_chance(found["chance"], "a chance")
        return part, None

    def _move(self, text: str) -> Move:
        referee, side = self.referee, self.side
        for move in self.kinds:
            if fold(text) in (fold(str(move)), fold(referee.moves[side].label(move))):
                return move
        try:
            return referee.moves[side].read(text)
        except SizeupError:
            if fold(text) in map(fold, self.temperaments):
                raise SizeupError("a temperament cannot be part of a mix.") from None
            hint = nearest(text, self.known)
            if any(hint.endswith(f"'{name}'?") for name in self.temperaments):
                raise SizeupError(f"there is no such maneuver or temperament. {hint}") from None
            raise

    def _shared_out(self, chances: Mapping[Move, float | None]) -> dict[Move, float]:
        """Each move's chance. Those without one share what the others of their kind leave."""
        usual = next(iter(self.kinds.values()), "maneuver")
        groups: dict[str, dict[Move, float | None]] = {}
        for move, chance in chances.items():
            if move in self.kinds or move not in self.contest.moves[self.side]:  # else forced
                groups.setdefault(self.kinds.get(move, usual), {})[move] = chance
        mix = {}
        for kind, group in groups.items():
            given = sum(chance or 0.0 for chance in group.values())
            blanks = sum(chance is None for chance in group.values())
            if (blanks and given > 1 - 1e-9) or (not blanks and abs(given - 1) > _ROUNDING):
                wrong = "which leaves nothing for the rest" if blanks else "not 100%"
                raise SizeupError(f"its {kind}s add up to {given * 100:g}%, {wrong}.")
            total = 1 if blanks else given
            for move, chance in group.items():
                mix[move] = (1 - given) / blanks if chance is None else chance / total
        for move in (move for move in mix if move not in self.kinds):
            self._never(move, alone=not mix.keys() & self.kinds.keys())
        return {move: chance for move, chance in mix.items() if chance}

    def _never(self, move: Move, alone: bool) -> None:
        """Note a move that he can never play, or refuse it if he has no other."""
        if alone:
            self.referee.moves[self.side].check(move, self.contest.readings(self.contest.start))
        name = self.names[self.side]
        self.notes.append(f"{name} can never play {move}, so the rest share its chance.")

    def _masked(self, text: str) -> str:
        """The text with names blotted out, since one may hold a comma, a number or `and`."""
        return self._whole_names.sub(lambda name: "x" * len(name[0]), text)

    def _split(self, text: str, pattern: str) -> list[str]:
        """The text cut at a pattern, but never inside a name."""
        cuts = [end for cut in re.finditer(pattern, self._masked(text), re.I) for end in cut.span()]
        ends = [0, *cuts, len(text)]
        parts = (text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True))
        return [kept for part in parts if (kept := part.strip(" ,").removesuffix("."))]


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

    if found := re.fullmatch(rf"(?:from )?{_COUNT} ?(?:-|to|\.\.) ?{_COUNT}", amount):
        return value(found[1]), value(found[2])
    for pattern, (least, most) in _BOUNDS.items():
        if found := re.fullmatch(pattern.replace("N", _COUNT), amount):
            return value(found[1]) + least, value(found[1]) + most
    raise SizeupError(
        f"cannot read the amount {quote(amount)}. Write 12 (or more), <12, =12, 5-12 or 50%."
    )


def _span(least: float, most: float) -> str:
    if math.isinf(least) or math.isinf(most):
        return f"{most} or less" if math.isinf(least) else f"{least} or more"
    return str(least) if least == most else f"{least} to {most}"
