"""Read a habit: `6/0 70%, 3/3 30%; 0/6 when hurt 12`, a temperament, or what logs show."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from payoffs.contest.contest import Contest, Move, Side
from payoffs.notation.habit_triggers import Trigger, read_trigger
from payoffs.system.referee import Referee
from payoffs.text.disk import named
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import chance as read_chance
from payoffs.text.spelling import fold, listing, nearest, quote, tidy

_LONGEST = 1000
_ROUNDING = 0.011  # three thirds are typed as 33% each
_NUMBER = r"(?:[0-9]*\.)?[0-9]+"
_PERCENT = rf"{_NUMBER} ?%"
_WHEN = r"\b(?:when|whenever|if|once|while)\b"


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
