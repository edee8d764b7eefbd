"""Where a fight against an unknown foe stands: who still fits what YOU saw, and how likely."""

from __future__ import annotations

import random
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Self

from payoffs.contest.contest import Contest, Move, Side
from payoffs.contest.dice import Dice, Given, Roll, ways
from payoffs.files.log import Candidates, Correction, Entry, Injury, SideFields, Typed
from payoffs.gurps import observations
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.referee import TacticalReferee
from payoffs.notation.guess_text import RANGE
from payoffs.notation.seen_turn import LOOK_CLAUSES, VERSUS, SeenTurn
from payoffs.positions.position import FightPosition, Moves, Question
from payoffs.system.lineup import MOST_CANDIDATES, Candidate, Guess, Sights
from payoffs.system.referee import Combatant, Referee
from payoffs.system.state import Chooser, Status
from payoffs.text.errors import Message, OptionName, SizeupError
from payoffs.text.spelling import listing, look_up, quote, tidy, whole, yes

_WIDEN = "Check it, or widen the guess: add a candidate with 'or', or stretch a range"
_FOE = "Your foe"


class Suspect(NamedTuple):
    """A candidate who still fits, with where the fight stands if it is he."""

    candidate: Candidate
    position: FightPosition
    chance: float
    wounds: int | None = None  # those he came with, where they were not seen

    @property
    def who(self) -> tuple[Candidate, int | None]:
        """The same for him at every turn of the fight."""
        return self.candidate, self.wounds

    @property
    def fighter(self) -> Fighter:
        """Who he is. Only the tactical rules have unknown foes."""
        assert isinstance(self.candidate.fighter, Fighter)
        return self.candidate.fighter

    @property
    def title(self) -> str:
        """His name, with any wounds that he came with unseen."""
        hurt = "" if self.wounds is None else f" with {self.wounds} damage"
        return self.fighter.title + hurt

    @property
    def likeness(self) -> Hashable:
        """Equal for two who can use the same tables."""
        return observations.likeness(_tactical(self.position))


class _Way(NamedTuple):
    """One way that a turn can have gone, if the foe is one suspect."""

    suspect: Suspect  # before it
    moves: Moves
    rolls: list[int]  # totals that make it go so
    chance: float  # his, times that of the dice
    after: FightPosition
    seen: SeenTurn  # with nothing left unsaid


@dataclass(frozen=True, kw_only=True)
class Clues(FightPosition):
    """A position that is one of several. Its own `referee` and `state` are the likeliest's."""

    guess: Guess
    at_first: tuple[Suspect, ...]
    suspects: tuple[Suspect, ...]
    turns: tuple[SeenTurn, ...] = ()

    @staticmethod
    def begin(
        referee: Callable[[Combatant], Referee], guess: Guess, options: Mapping[str, object]
    ) -> Clues:
        """The start, given a referee for each foe. One who could not be there is ruled out."""
        span = wounds_in(options)
        if span:
            guess = replace(guess, ranges=(*guess.ranges, (len(span), "his range of wounds")))
            if (count := len(span) * len(guess.candidates)) > MOST_CANDIDATES:
                raise SizeupError(
                    f"this is too large: with his wounds the foe could be any of {count:,}"
                    f" fighters, so {guess.narrow}."
                )
        suspects, mistakes = [], []
        for candidate in guess.candidates:
            own = referee(candidate.fighter)
            for wounds in span or [None]:
                asked = options if wounds is None else {**options, "foe_damage": wounds}
                try:
                    position = FightPosition.of(own, asked)
                except SizeupError as mistake:
                    mistakes.append(mistake)
                else:
                    suspects.append(Suspect(candidate, position, candidate.chance, wounds))
        if not suspects:
            _refuse_wounds(own, options)
            raise mistakes[-1]
        first = suspects[0].position
        blank = Clues(
            referee=first.referee, state=first.state, guess=guess, at_first=(), suspects=()
        )
        return replace(blank, at_first=_scaled(suspects))._among(suspects)

    def _among(self, suspects: Sequence[Suspect]) -> Self:
        """The same fight with just these suspects, whose chances are scaled to add up to 1."""
        scaled = _scaled(suspects)
        shown = _likeliest(_settled(scaled)).position
        return replace(
            self,
            suspects=scaled,
            referee=shown.referee,
            state=shown.state,
            ending=shown.ending,
            last=shown.last,
        )

    @property
    def likeliest(self) -> Suspect:
        """The suspect with the highest chance; of equals, the first."""
        return _likeliest(self.suspects)

    @cached_property
    def settled(self) -> Clues:
        """The same with one look and one bank for all, where a turn left them unsaid."""
        return replace(self, suspects=_settled(self.suspects))

    @property
    def assumptions(self) -> list[Message]:
        if self.settled.suspects == self.suspects:
            return []
        shown = observations.in_the_open(self.state)
        sees = self.choosing.sees
        look = {Side.YOU: "you have", Side.FOE: "he has", None: "nobody has"}[sees]
        bank = f" and that his bank is {shown['foe_bank']}" if "foe_bank" in shown else ""
        say = "'he banks N'" if bank else "'he sees', 'you see' or 'nobody sees'"
        how = f"End the turn with {say}" if self.turns else Message("Give ", OptionName("sees"))
        return [Message(f"This takes it that {look} the look{bank}. ", how, " to rule more out.")]

    @property
    def names(self) -> tuple[str, str]:
        you, foe = super().names
        return you, self.guess.title if len(self.guess.candidates) > 1 else foe

    @property
    def learned(self) -> list[str]:
        before, now = len(self.at_first), len(self.suspects)
        if now == before:
            if now == 1 or not self.turns:
                return []
            return [f"{'Both' if now == 2 else f'All {now}'} candidates still fit."]
        remain = f"{now} of {before} remain."
        if now == 1:
            remain = f"1 of {before} remains: he is {self.suspects[0].title}."
        first, left = ([each.fighter for each in some] for some in (self.at_first, self.suspects))
        return [*observations.learned(first, left), remain]

    def statuses(self) -> list[Status]:
        """Of the foe, only what YOU can see: his ST and HT are left out until he is known."""
        yours, his = super().statuses()
        if len(self.suspects) > 1:
            his = his.copy()
            his["name"] = _FOE
            his["pools"] = [pool for pool in his["pools"] if pool["name"] == "tally"]
            if not his["pools"]:
                his["tags"] = [f"has taken {self._foe_wounds()}", *his["tags"]]
                his["drops_at"] = None
        return [yours, his]

    def describe(self) -> str:
        if len(self.suspects) == 1:
            return super().describe()
        yours = self.statuses()[Side.YOU]
        if not any(pool["name"] == "ST" for pool in yours["pools"]):  # a tally gives nothing away
            return super().describe().replace(super().names[Side.FOE], _FOE)
        return f"You have taken {yours['damage']} damage, and he has taken {self._foe_wounds()}."

    def _foe_wounds(self) -> str:
        """`6`, or `3 to 8` where the suspects differ."""
        wounds = [suspect.position.statuses()[Side.FOE]["damage"] for suspect in self.suspects]
        return str(wounds[0]) if len(set(wounds)) == 1 else f"{min(wounds)} to {max(wounds)}"

    def called(self, side: Side, member: int = 0) -> str:
        return _FOE if side is Side.FOE else self.names[Side.YOU]

    def choosers(self, side: Side) -> list[Chooser]:
        """The foe may play whatever any suspect could."""
        if side is Side.YOU:
            return super().choosers(side)
        each = [suspect.position.choosers(side)[0] for suspect in self.settled.suspects]
        moves = list(dict.fromkeys(move for chooser in each for move in chooser.maneuvers))
        return [
            Chooser(
                1,
                _FOE,
                moves,
                labels=[str(move) for move in moves],
                names=[""] * len(moves),
                targets={},
            )
        ]

    def read(self, side: Side, text: str) -> Move:
        able = self if side is Side.YOU else self.settled.showing(text)
        return FightPosition.read(able, side, text)

    def label(self, side: Side, move: Move) -> str:
        """A name for the foe's maneuver would give away his style."""
        return super().label(side, move) if side is Side.YOU else str(move)

    def facing(self) -> Self:
        return self._among([s._replace(position=s.position.facing()) for s in self.suspects])

    def logged_sides(self, as_data: Callable[[Combatant], SideFields]) -> tuple[Typed, Candidates]:
        you = self.referee.fighters[Side.YOU]
        each = [Typed(c.fighter.text, c.fighter.title, c.chance) for c in self.guess.candidates]
        return Typed(you.text, you.title), Candidates(self.guess.title, each)

    def hidden(self, seed: int) -> FightPosition:
        return self.drawn(seed).position

    def drawn(self, seed: int) -> Suspect:
        """The sparring partner. The seed draws him, so the log need not name him."""
        chances = [suspect.chance for suspect in self.at_first]
        [drawn] = random.Random(f"{seed} foe").choices(self.at_first, chances)
        for suspect in self.suspects:
            if suspect.who == drawn.who:
                return suspect
        raise SizeupError("these turns were not played by the foe whom this seed draws.")

    def showing(self, foe_slip: str) -> Self:
        """The same with only those who could play a slip now."""
        able, faults = [], []
        for suspect in self.suspects:
            try:
                suspect.position.read(Side.FOE, foe_slip)
            except SizeupError as mistake:
                faults.append((suspect, mistake))
            else:
                able.append(suspect)
        if not able:
            reason = str(max(faults, key=lambda fault: _reach(fault[0]))[1])
            raise SizeupError(
                f"no candidate fits {quote(foe_slip)}. {reason[0].upper()}{reason[1:]} {_WIDEN}"
                " to a higher skill."
            )
        return self._among(able)

    def after(self, entry: Entry) -> Clues:
        if isinstance(entry, Injury | Correction):
            return self._stepped_in(entry)
        if not isinstance(entry, SeenTurn):
            raise SizeupError("a turn against an unknown foe is written as it was seen.")
        if entry.takes[Side.FOE]:
            raise SizeupError("you do not see how an unknown foe splits his damage.")
        # He is weighed by the dice that he would have needed. His choice of slip counts for
        # nothing, since he may have made it to mislead.
        fitting = self._fitting(entry)
        found: dict[tuple[Candidate, int | None], Suspect] = {}
        for way in [way for way in fitting if not way.after.ending] or fitting:
            later, same = way.after, found.get(way.suspect.who)
            if any(entry.takes):
                later = way.suspect.position.played(way.moves, Given(way.rolls), entry.takes)
            if same and same.position.state != later.state:
                raise SizeupError("say who hit, even for no damage: 'hit', 'missed', 'he hit'.")
            chance = way.chance + (same.chance if same else 0)
            found[way.suspect.who] = way.suspect._replace(position=later, chance=chance)
        return replace(self, turns=(*self.turns, entry))._among(list(found.values()))

    def _stepped_in(self, entry: Injury | Correction) -> Clues:
        """After a wound or a correction. The foe is taken to stand if any suspect would."""
        suspects, mistakes = [], []
        for suspect in self.suspects:
            try:
                suspects.append(suspect._replace(position=suspect.position.after(entry)))
            except SizeupError as mistake:
                mistakes.append(mistake)
                if isinstance(entry, Injury):  # he had nothing to heal, which YOU cannot see
                    suspects.append(suspect)
        if len(mistakes) == len(self.suspects):
            raise mistakes[0]
        return self._among([each for each in suspects if not each.position.ending] or suspects)

    def _ways(self, slip: str, foe_slip: str) -> list[_Way]:
        """All that could come of two slips. Refuses slips that cannot have been played."""
        if self.ending:
            raise SizeupError("the fight was over by then.")
        able = self.showing(foe_slip).suspects
        yours = able[0].position.read(Side.YOU, slip)
        return [
            way
            for suspect in able
            for way in _ways(suspect, (yours, suspect.position.read(Side.FOE, foe_slip)))
        ]

    def _fitting(self, seen: SeenTurn) -> list[_Way]:
        """The ways that agree with what was said of a turn. Refuses a turn that has none."""
        every = self._ways(seen.slip, seen.foe_slip)
        fitting = [way for way in every if seen.fits(way.seen)]
        if not fitting and observations.nets(_tactical(self)):
            fitting = [way for way in every if seen.netted().fits(way.seen)]
        if not fitting:
            dealt = sorted({way.seen.dealt or 0 for way in every})
            taken = sorted({way.seen.taken or 0 for way in every})
            raise SizeupError(
                f"no candidate fits: with those slips you deal {listing(dealt)}, and take"
                f" {listing(taken)}. {_WIDEN}, such as 'weapon 0-3' or 'armor 0-3'."
            )
        for key, detail in _DETAILS.items():
            said = getattr(seen, key)
            fitting = [way for way in fitting if said in (None, getattr(way.seen, key))]
            if not fitting and getattr(every[0].seen, key) is None:
                raise SizeupError(f"these rules have no place for {detail.what}.")
            if not fitting:
                raise SizeupError(f"no candidate fits {detail.what}. {_WIDEN} {detail.widen}.")
        return fitting

    # Playing a turn at the table, where YOU is a player who tells what he saw.

    def whole_turn(self, text: str) -> Entry | None:
        return SeenTurn.read(text) if VERSUS.search(text) else None

    def calls(self, moves: Moves) -> list[str]:
        return []

    def follow_up(self, moves: Moves, answers: Sequence[str]) -> Question | Entry:
        """It asks what happened, and then only for what would tell the suspects apart."""
        slips = str(moves[Side.YOU]), str(moves[Side.FOE])
        if not answers:
            results = [way.seen.blows for way in self._ways(*slips)]
            return Question("result", "What happened", {text: text for text in results})
        seen, left = SeenTurn.of(*slips, answers[0]), list(answers[1:])
        for key, detail in _DETAILS.items():
            possible = {getattr(way.seen, key) for way in self._fitting(seen)}
            if len(possible) == 1:
                continue
            if not left:
                words = [detail.write(each) for each in sorted(possible)]
                return Question("result", detail.prompt, {w: w for w in words}, detail.default)
            seen = replace(seen, **{key: detail.read(left.pop(0))})
        return seen

    def sparred(self, moves: Moves, dice: Dice, seed: int) -> Entry:
        return as_seen(self.hidden(seed).played(moves, dice))

    def tell(self, later: FightPosition, heard_calls: bool) -> list[str]:
        """The turn, and what it has shown. Nothing here tells more than YOU saw."""
        assert isinstance(later, Clues)
        seen = later.turns[-1]
        look = None if seen.sees == "nobody" else seen.sees
        lines = [f"{replace(seen, sees=look, fell=seen.fell or None)}."]
        if later.ending:
            return lines
        if len(later.suspects) < len(self.suspects):
            lines += [line for line in later.learned if line not in self.learned]
        return lines + [str(note) for note in later.assumptions]


class _Detail(NamedTuple):
    """Something beside the blows that a turn shows, and how to ask for it."""

    what: str
    widen: str  # the way to widen a guess that it does not fit
    prompt: str
    default: str
    read: Callable[[str], Any]
    write: Callable[[Any], str] = str


def read_look(text: str) -> str:
    """Who has the look: you, foe or nobody."""
    others = {"me": "you", "i": "you", "he": "foe", "him": "foe", "none": "nobody"}
    return look_up(text, {word: word for word in LOOK_CLAUSES} | others, "holder of the look")


def _read_yes(text: str) -> bool:
    return yes({"y": "yes", "n": "no"}.get(text.lower(), text), "that")


_DETAILS = {  # by their fields of a SeenTurn
    "fell": _Detail(
        "whether he fell",
        "of ST",
        "Did he fall?",
        "no",
        _read_yes,
        {True: "yes", False: "no"}.__getitem__,
    ),
    "foe_bank": _Detail(
        "his bank", "to another skill", "His bank", "", lambda text: whole(text, "his bank", 0, 400)
    ),
    "sees": _Detail(
        "who has the look",
        "to another skill",
        "Who has the look: you, foe or nobody?",
        "nobody",
        read_look,
    ),
}


def wounds_in(options: Mapping[str, object]) -> range | None:
    """The range that `foe_damage` gives, if it gives one."""
    given = options.get("foe_damage")
    if isinstance(given, range) and given.step == 1 and given:
        return given
    if not (found := RANGE.fullmatch(tidy(str(given)))):
        return None
    low, high = int(found[1]), int(found[2])
    if low > high:
        raise SizeupError(OptionName("foe_damage"), f" runs backwards. Write {high}-{low}.")
    return range(low, high + 1)


def sights(suspects: Sequence[Suspect], contests: Sequence[Contest]) -> list[Sights]:
    """What YOU sees of each outcome of each suspect's contest."""
    return observations.sights([_tactical(suspect.position) for suspect in suspects], contests)


def as_seen(after: FightPosition) -> SeenTurn:
    """All that YOU saw of the turn that led to a position."""
    assert after.last
    moves, played = after.last
    yours, his = played.facts
    sees = {Side.YOU: "you", Side.FOE: "foe", None: "nobody"}[played.sees]
    shown = observations.in_the_open(played.state)
    return SeenTurn(
        str(moves[Side.YOU]),
        str(moves[Side.FOE]),
        hit=yours["hit"],
        dealt=yours["dealt"],
        foe_hit=his["hit"],
        taken=his["dealt"],
        sees=sees if "sees" in shown else None,
        foe_bank=shown.get("foe_bank"),
        fell=observations.collapsed(_tactical(after), played),
    )


def _ways(suspect: Suspect, moves: Moves) -> Iterator[_Way]:
    """The ways that a turn can go: each fighter hits or misses."""
    for hits in product((True, False), repeat=2):
        rolls: list[int] = []
        chances: list[float] = []
        after = suspect.position.played(moves, _loaded(hits, rolls, chances))
        if chance := suspect.chance * chances[0] * chances[1]:
            yield _Way(suspect, moves, rolls, chance, after, as_seen(after))


def _loaded(hits: Sequence[bool], rolls: list[int], chances: list[float]) -> Dice:
    """Dice with which each side hits or misses as told. They note each total, and its chance."""

    def dice(roll: Roll) -> int:
        throws = ways(roll.dice)
        totals = [n for n in throws if (n in (roll.succeeds or ())) == hits[roll.side]]
        chances.append(sum(throws[total] for total in totals) / 6**roll.dice)
        rolls.append(totals[0] if totals else roll.dice)
        return rolls[-1]

    return dice


def _refuse_wounds(referee: Referee, options: Mapping[str, object]) -> None:
    """Where the foe's wounds are all that is wrong with a position, say to widen the guess."""
    span = wounds_in(options)
    said = f"{span[0]}-{span[-1]}" if span else str(options.get("foe_damage"))
    unhurt = None
    with suppress(SizeupError):
        unhurt = referee.state({**options, "foe_damage": 0})
    if unhurt and (span or said.isdecimal()):
        wounds = OptionName("foe_damage", said)
        raise SizeupError("no candidate is still up with ", wounds, f". {_WIDEN} of ST.")


def _reach(suspect: Suspect) -> tuple[int, int]:
    """How much he can play. The ablest suspect best explains why nobody can play a slip."""
    position = suspect.position
    named = position.referee.moves[Side.FOE].named()
    return len(named), len(position.choosers(Side.FOE)[0].maneuvers)


def _settled(suspects: tuple[Suspect, ...]) -> tuple[Suspect, ...]:
    """The suspects, all with the least bank and the plainest look that any of them has."""
    shown = [observations.in_the_open(suspect.position.state) for suspect in suspects]
    least = min(shown, key=lambda each: (each.get("foe_bank", 0), *each.values()))
    if all(each == least for each in shown):
        return suspects
    return tuple(
        each._replace(position=replace(each.position, state={**each.position.state, **least}))
        for each in suspects
    )


def _likeliest(suspects: Sequence[Suspect]) -> Suspect:
    return max(suspects, key=lambda suspect: round(suspect.chance, 12))


def _scaled(suspects: Sequence[Suspect]) -> tuple[Suspect, ...]:
    total = sum(suspect.chance for suspect in suspects)
    return tuple(suspect._replace(chance=suspect.chance / total) for suspect in suspects)


def _tactical(position: FightPosition) -> TacticalReferee:
    """Its referee. Only the tactical rules have unknown foes."""
    assert isinstance(position.referee, TacticalReferee)
    return position.referee
