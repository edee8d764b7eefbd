"""What YOU knows of an unknown foe: who still fits the turns so far, and how likely each is."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple, cast

from payoffs.contest.contest import Contest, Ending, Move, Side
from payoffs.contest.dice import Roll, ways
from payoffs.game import Game
from payoffs.gurps import observations
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.referee import TacticalReferee
from payoffs.gurps.resolution import LOOKS
from payoffs.notation.candidates import MOST_CANDIDATES, Candidate, Guess
from payoffs.notation.seen_turn import SeenTurn
from payoffs.system.candidates import RANGE, Sights
from payoffs.system.referee import Combatant, Referee
from payoffs.system.state import Played, State
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import listing, quote, tidy

_WIDEN = "Check it, or widen the guess: add a candidate with 'or', or stretch a range"


class Suspect(NamedTuple):
    """A candidate who still fits, with where the fight stands if it is he."""

    candidate: Candidate
    referee: Referee
    state: State
    chance: float
    wounds: int | None = None  # those he came with, where they were not seen
    ending: Ending | None = None

    @property
    def title(self) -> str:
        hurt = "" if self.wounds is None else f" with {self.wounds} damage"
        return self.candidate.fighter.title + hurt

    @property
    def likeness(self) -> Hashable:
        """Equal for two who can use the same tables."""
        return observations.likeness(cast(TacticalReferee, self.referee))


class Possibility(NamedTuple):
    """One way that a turn can have gone, if the foe is one suspect."""

    suspect: Suspect  # after it, with his chance times that of the dice
    seen: SeenTurn  # with nothing left unsaid


@dataclass(frozen=True)
class Clues:
    game: Game
    you: Combatant
    guess: Guess
    position: Mapping[str, object]  # at the start
    at_first: tuple[Suspect, ...]
    suspects: tuple[Suspect, ...]
    turns: tuple[SeenTurn, ...] = ()

    @staticmethod
    def begin(game: Game, you: Combatant, guess: Guess, position: Mapping[str, object]) -> Clues:
        """A candidate who could not be in the position is ruled out."""
        span, suspects, mistake = wounds_in(position), [], None
        if span and len(span) * len(guess.candidates) > MOST_CANDIDATES:
            wide = replace(guess, ranges=(*guess.ranges, (len(span), "--foe-damage")))
            raise SizeupError(
                f"this is too large: with his wounds the foe could be any of"
                f" {len(span) * len(guess.candidates):,} fighters, so {wide.narrow}."
            )
        for candidate in guess.candidates:
            referee = game.referee(you, candidate.fighter)
            for wounds in span or [None]:
                asked = position if wounds is None else {**position, "foe_damage": wounds}
                try:
                    state = referee.state(asked)
                except SizeupError as refusal:
                    mistake = refusal
                else:
                    suspects.append(Suspect(candidate, referee, state, candidate.chance, wounds))
        if mistake and not suspects:
            said = f"{span[0]}-{span[-1]}" if span else str(position.get("foe_damage"))
            if mistake.flagged.startswith("--foe-damage must") and (span or said.isdecimal()):
                raise SizeupError(
                    f"no candidate is still up with --foe-damage {said}. {_WIDEN} of ST."
                )
            raise mistake
        if span:
            guess = replace(guess, ranges=(*guess.ranges, (len(span), "--foe-damage")))
            position = {**position, "foe_damage": f"{span[0]}-{span[-1]}"}
        return Clues(game, you, guess, position, _scaled(suspects), _scaled(suspects))

    @property
    def likeliest(self) -> Suspect:
        return max(self.suspects, key=lambda suspect: round(suspect.chance, 12))

    @property
    def ending(self) -> Ending | None:
        return self.likeliest.ending

    def ways(self, slip: str, foe_slip: str) -> list[Possibility]:
        """All that could come of two slips. Refuses slips that cannot have been played."""
        if self.ending:
            raise SizeupError("the fight was over by then.")
        able = self.showing(foe_slip).suspects
        yours = able[0].referee.moves[Side.YOU]
        yours.check(move := yours.read(slip), able[0].state)
        return [
            way
            for suspect in able
            for way in _ways(suspect, (move, suspect.referee.moves[Side.FOE].read(foe_slip)))
        ]

    def showing(self, foe_slip: str) -> Clues:
        """Only those who could play a slip now."""
        able, faults = [], []
        for suspect in self.suspects:
            his = suspect.referee.moves[Side.FOE]
            try:
                his.check(his.read(foe_slip), suspect.state)
            except SizeupError as mistake:
                faults.append((len(his.named()), suspect.referee.size().cells, mistake.flagged))
            else:
                able.append(suspect)
        if not able:
            raise SizeupError(
                f"no candidate fits {quote(foe_slip)}. {_sentence(max(faults)[2])} {_WIDEN}"
                " to a higher skill."
            )
        return replace(self, suspects=_scaled(able))

    def fitting(self, seen: SeenTurn) -> list[Possibility]:
        """The ways that agree with what was said of a turn."""
        every = self.ways(seen.slip, seen.foe_slip)
        hit = [way for way in every if seen.fits(way.seen)]
        if not hit and observations.nets(cast(TacticalReferee, self.likeliest.referee)):
            hit = [way for way in every if seen.netted().fits(way.seen)]
        if not hit:
            dealt, taken = (sorted({getattr(w.seen, k) for w in every}) for k in ("dealt", "taken"))
            raise SizeupError(
                f"no candidate fits: with those slips you deal {listing(dealt)}, and take"
                f" {listing(taken)}. {_WIDEN}, such as 'weapon 0-3' or 'armor 0-3'."
            )
        for field, (what, widen) in {
            "sees": ("who has the look", "to another skill"),
            "foe_bank": ("his bank", "to another skill"),
            "fell": ("whether he fell", "of ST"),
        }.items():
            said = getattr(seen, field)
            if not (hit := [way for way in hit if said in (None, getattr(way.seen, field))]):
                if getattr(every[0].seen, field) is None:
                    raise SizeupError(f"these rules have no place for {what}.")
                raise SizeupError(f"no candidate fits {what}. {_WIDEN} {widen}.")
        return hit

    def after(self, seen: SeenTurn) -> Clues:
        """He is weighed by the dice that he would have needed. His choice of slip counts for
        nothing, since he may have made it to mislead."""
        found: dict[object, Suspect] = {}
        fitting = self.fitting(seen)
        going = [way for way in fitting if not way.suspect.ending]
        for suspect, _ in going or fitting:
            key = suspect.candidate, suspect.wounds
            if (same := found.get(key)) and same.state != suspect.state:
                raise SizeupError("say who hit, even for no damage: 'hit', 'missed', 'he hit'.")
            found[key] = suspect._replace(chance=suspect.chance + (same.chance if same else 0))
        return replace(self, suspects=_scaled(list(found.values())), turns=(*self.turns, seen))

    def settled(self) -> tuple[Clues, str]:
        """One look and one bank for all, where a turn left them unsaid; and a note if it did."""
        seen = [observations.in_the_open(suspect.state) for suspect in self.suspects]
        least = min(seen, key=lambda each: (each.get("foe_bank", 0), *each.values()))
        if all(each == least for each in seen):
            return self, ""
        suspects = tuple(each._replace(state={**each.state, **least}) for each in self.suspects)
        look = {"you": "you have", "foe": "he has", "nobody": "nobody has"}[LOOKS[least["sees"]]]
        bank = f" and that his bank is {least['foe_bank']}" if "foe_bank" in least else ""
        say = "'he banks N'" if bank else "'he sees', 'you see' or 'nobody sees'"
        how = f"End the turn with {say}" if self.turns else "Give --sees"
        note = f"This takes it that {look} the look{bank}. {how} to rule more out."
        return replace(self, suspects=suspects), note

    def facing(self) -> Clues:
        """With the look in YOU's hands."""
        suspects = (each._replace(state=each.referee.facing(each.state)) for each in self.suspects)
        return replace(self, suspects=tuple(suspects))

    @property
    def learned(self) -> list[str]:
        """What the turns have shown, in sentences."""
        if not self.turns and len(self.suspects) == len(self.at_first):
            return []
        before, now = (
            [cast(Fighter, suspect.candidate.fighter) for suspect in suspects]
            for suspects in (self.at_first, self.suspects)
        )
        if len(now) == len(before):
            every = "Both" if len(now) == 2 else f"All {len(now)}"
            return [f"{every} candidates still fit."] * (len(now) > 1)
        only = f": he is {self.suspects[0].title}" * (len(now) == 1)
        remain = f"{len(now)} of {len(before)} remain{'s' * (len(now) == 1)}{only}."
        return [*observations.learned(before, now), remain]


def wounds_in(position: Mapping[str, object]) -> range | None:
    """The range that `--foe-damage` gives, if it gives one."""
    given = position.get("foe_damage")
    if isinstance(given, range) and given.step == 1 and given:
        return given
    if not (found := RANGE.fullmatch(tidy(str(given)))):
        return None
    low, high = int(found[1]), int(found[2])
    if low > high:
        raise SizeupError(f"--foe-damage runs backwards. Write {high}-{low}.")
    return range(low, high + 1)


def sights(suspects: Sequence[Suspect], contests: Sequence[Contest]) -> list[Sights]:
    return observations.sights([cast(TacticalReferee, s.referee) for s in suspects], contests)


def as_seen(referee: Referee, moves: tuple[Move, Move], played: Played) -> SeenTurn:
    """All that YOU sees of a turn. Looks and banks end with the fight."""
    yours, his = played.facts
    shown = observations.in_the_open(played.state)
    return SeenTurn(
        str(moves[Side.YOU]),
        str(moves[Side.FOE]),
        hit=bool(yours["hit"]),
        dealt=cast(int, yours["dealt"]),
        foe_hit=bool(his["hit"]),
        taken=cast(int, his["dealt"]),
        sees=LOOKS[shown["sees"]] if "sees" in shown else None,
        foe_bank=shown.get("foe_bank"),
        fell=observations.collapsed(cast(TacticalReferee, referee), played),
    )


def _ways(suspect: Suspect, moves: tuple[Move, Move]) -> Iterator[Possibility]:
    for hits in product((True, False), repeat=2):
        chances: list[float] = []

        def dice(roll: Roll, hits: tuple[bool, ...] = hits, chances: list[float] = chances) -> int:
            throws = ways(roll.dice)
            totals = [n for n in throws if (n in (roll.succeeds or ())) == hits[roll.side]]
            chances.append(sum(throws[total] for total in totals) / 6**roll.dice)
            return totals[0] if totals else roll.dice

        played = suspect.referee.play(suspect.state, moves, dice)
        if chance := suspect.chance * chances[0] * chances[1]:
            after = suspect._replace(state=played.state, chance=chance, ending=played.ending)
            yield Possibility(after, as_seen(suspect.referee, moves, played))


def _scaled(suspects: Sequence[Suspect]) -> tuple[Suspect, ...]:
    total = sum(suspect.chance for suspect in suspects)
    return tuple(suspect._replace(chance=suspect.chance / total) for suspect in suspects)


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]
