"""The members of two sides, their wounds, and the bouts in which they meet.

A duel is a side of one against a side of one, and so a single bout.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias, cast

import numpy as np

from payoffs.contest.contest import Side
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.rules import Rules
from payoffs.gurps.turn import Amount, Play, Slip
from payoffs.notation.split import read_split
from payoffs.system.lineup import Lineup, told_apart
from payoffs.system.state import Pool, State, key_of
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold

DOUBLE_KNOCK_OUT = "double knock-out"


class Body:
    """A fighter's wounds, in a state and on the boards of a contest.

    The usual way is to take damage on ST, down to 1, and then on HT, which is never worse. The
    players may place it otherwise.
    """

    def __init__(self, fighter: Fighter, side: Side, number: int, apart: bool) -> None:
        """`apart` says that a foe can aim blows at his HT. Else only his total damage matters."""
        self.fighter, self.apart = fighter, apart
        self.damage_key = key_of(side, number, "damage")
        self.ht_key = key_of(side, number, "ht_damage")  # a gauge only if `apart`
        self._st_key = key_of(side, number, "st_damage")  # only once he chose to run out of ST

    # In a state

    def lost(self, state: State) -> tuple[int, int]:
        """The ST and HT that he has lost: the usual way, unless the state says otherwise."""
        damage = state.get(self.damage_key, 0)
        most_on_st = state.get(self._st_key, self.fighter.st - 1)
        on_ht = max(state.get(self.ht_key, 0), damage - most_on_st)
        return damage - on_ht, on_ht

    def damage(self, state: State) -> int:
        return state.get(self.damage_key, 0)

    def left(self, state: State) -> dict[str, int]:
        """His `st` and `ht` now."""
        st, ht = self.lost(state)
        return {"st": max(0, self.fighter.st - st), "ht": max(0, self.fighter.ht - ht)}

    def pools(self, state: State) -> list[Pool]:
        left = self.left(state)
        return [
            Pool(name="ST", left=left["st"], full=self.fighter.st),
            Pool(name="HT", left=left["ht"], full=self.fighter.ht),
        ]

    def stands(self, state: State) -> bool:
        st, ht = self.lost(state)
        return st < self.fighter.st and ht < self.fighter.ht

    def marked(self, state: State, st: int, ht: int) -> dict[str, int]:
        """The state with so much ST and HT lost. It holds only the keys that `lost` needs."""
        marked = {**state, self.damage_key: st + ht, self.ht_key: ht, self._st_key: st}
        usual_on_ht = max(0, st + ht - self.fighter.st + 1)
        if not self.apart and ht <= usual_on_ht:
            del marked[self.ht_key]
        if st < self.fighter.st:
            del marked[self._st_key]
        return marked

    def stepped_in(self, state: State) -> dict[str, int]:
        """The state with just the wounds that he brings to the fight."""
        return self.marked(state, *self.lost({self.damage_key: self.fighter.damage}))

    def fallen(self, state: State) -> dict[str, int]:
        """The state with him down. All who are down are written alike, however they fell."""
        return self.marked(state, self.fighter.st - 1, self.fighter.ht)

    def struck(self, state: State, points: int, to_ht: int, split: str = "") -> dict[str, int]:
        """The state after a turn's damage, placed the usual way or as his `split` says."""
        st, ht = self.lost(state)
        if split:
            on_st, on_ht = read_split(split).of(points)
            if on_ht < to_ht:
                raise SizeupError(f"{to_ht} of it must go on HT.")
        else:
            on_st = int(self._on_st(st, points - to_ht))
        return self.marked(state, st + on_st, ht + points - on_st)

    def wounded(self, state: State, amount: str) -> dict[str, int]:
        """The state after damage from outside the rules: `3`, or `1 st 2 ht`."""
        on_st, on_ht, unplaced = _amounts(amount)
        st, ht = self.lost(self.struck(state, unplaced, 0))
        return self.marked(state, st + on_st, ht + on_ht)

    def tended(self, state: State, amount: str) -> dict[str, int]:
        """The state after healing from outside the rules. A bare amount goes to HT first."""
        to_st, to_ht, unplaced = _amounts(amount)
        lost = self.lost(state)
        st, ht = self.healed(*lost, unplaced)
        healed = max(0, int(st) - to_st), max(0, int(ht) - to_ht)
        if healed == lost:
            raise SizeupError(f"there is nothing to heal{' there' if any(lost) else ''}.")
        return self.marked(state, *healed)

    # On the boards. His wounds are two axes: his lost ST and HT if they are kept `apart`, and else
    # his total damage and 0. These work on arrays.

    @property
    def shape(self) -> tuple[int, int]:
        """How many readings each axis has while he stands."""
        fighter = self.fighter
        return (fighter.st, fighter.ht) if self.apart else (fighter.collapses_at, 1)

    def axes(self, state: State) -> tuple[int, int]:
        return self.lost(state) if self.apart else (self.damage(state), 0)

    def joined(self, st: Amount, ht: Amount) -> Amount:
        """The two axes as one, which counts through them both."""
        return st * self.shape[1] + ht

    def parted(self, wounds: Amount) -> tuple[Amount, Amount]:
        """The two axes again, from what `joined` gives."""
        return wounds // self.shape[1], wounds % self.shape[1]

    def hurt(self, st: Amount, ht: Amount, points: Amount, to_ht: Amount) -> tuple[Amount, ...]:
        """The two axes after some points, `to_ht` of them on HT, and whether he collapses."""
        if not self.apart:
            return st + points, ht, st + points >= self.fighter.collapses_at
        on_st = self._on_st(st, points - to_ht)
        ht = ht + points - on_st
        return st + on_st, ht, ht >= self.fighter.ht

    @staticmethod
    def healed(st: Amount, ht: Amount, points: int) -> tuple[Amount, Amount]:
        """The two axes after some healing, on HT first."""
        to_ht = np.minimum(points, ht)
        return np.maximum(0, st - points + to_ht), ht - to_ht

    def _on_st(self, st_lost: Amount, points: Amount) -> Amount:
        """How many of some points the usual way puts on ST."""
        return np.minimum(points, self.fighter.st - 1 - st_lost)


def _amounts(text: str) -> tuple[int, int, int]:
    """What some text puts on ST, on HT, and on neither."""
    said = read_split(text)
    if not said.st + said.ht + said.free:
        raise SizeupError(f"say how much, as in '3 {said.only or 'ht'}' or just '3'.")
    return said.st, said.ht, said.free


@dataclass(frozen=True, eq=False)
class Member:
    """A fighter in his place on a side."""

    side: Side
    number: int  # in his wave, from 1
    fighter: Fighter
    moves: Maneuvers
    body: Body
    called: str  # his name in a sentence, with his side if a foe has the same

    @property
    def name(self) -> str:
        return self.fighter.title

    def play(
        self,
        slip: Slip,
        condition: int = 0,
        bank: Amount = 0,
        targets: Mapping[int, Amount] | None = None,
    ) -> Play:
        """His part in a turn, as `run_turn` and `blow` take it."""
        known = self.moves
        return Play(
            fighter=self.fighter,
            level=known.level_under(condition),
            bank=bank,
            bank_limit=known.bank_limit,
            suffers=known.conditions[condition].effect,
            fades_to=known.conditions.later(condition),
            slip=slip,
            targets=targets or {},
        )


Waves: TypeAlias = list[tuple[Member, ...]]
"""One side's members, wave by wave."""


class Phase(NamedTuple):
    """What shapes the choice in a bout. In a brawl, only the conditions vary."""

    conditions: tuple[int, ...]  # each member's
    sees: int = 0  # an index into LOOKS
    banks: tuple[int, int] = (0, 0)


class Bout(NamedTuple):
    """The stretch of a fight in which just these members stand."""

    waves: tuple[int, int]  # each side's, from 0
    members: tuple[Member, ...]  # YOU's first

    @property
    def is_duel(self) -> bool:
        return len(self.members) == 2

    def of(self, side: Side) -> tuple[Member, ...]:
        return tuple(member for member in self.members if member.side is side)

    def phase(self, state: State) -> Phase:
        conditions = [state.get(member.moves.condition_key, 0) for member in self.members]
        banks = state.get("bank", 0), state.get("foe_bank", 0)
        return Phase(tuple(conditions), state.get("sees", 0), banks)

    def readings(self, phase: Phase) -> dict[str, int]:
        """A phase under the keys that it has in a state."""
        keys = ["sees", "bank", "foe_bank", *(each.moves.condition_key for each in self.members)]
        return dict(zip(keys, (phase.sees, *phase.banks, *phase.conditions), strict=True))

    def options(self, member: Member, phase: Phase) -> list[int]:
        """The places in a member's `maneuvers` of all that he may play."""
        known, condition = member.moves, phase.conditions[self.members.index(member)]
        if not self.is_duel:
            return known.in_brawl(condition)
        return known.affordable(known.level_under(condition) + phase.banks[member.side])


def line_up(
    lineups: Sequence[Lineup], rules: Sequence[Rules], idle: Collection[str]
) -> list[Waves]:
    """The members of both sides, given each side's rules and the effects that are out of play."""
    known = [
        [_repertoires(wave, rules[side], side, idle) for wave in lineups[side].waves]
        for side in Side
    ]
    aims_at_ht = [any(_aims_at_ht(own) for wave in waves for own in wave) for waves in known]
    names = [{own.owner for wave in waves for own in wave} for waves in known]

    def member(own: Maneuvers, number: int) -> Member:
        body = Body(own.fighter, own.side, number, apart=aims_at_ht[own.side.other])
        called = told_apart(own.owner, own.side, names[own.side.other])
        return Member(own.side, number, own.fighter, own, body, called)

    return [
        [tuple(member(own, number) for number, own in enumerate(wave, 1)) for wave in waves]
        for waves in known
    ]


def _repertoires(
    wave: Sequence[object], rules: Rules, side: Side, idle: Collection[str]
) -> list[Maneuvers]:
    """The maneuvers of each fighter of a wave. Those who share a name get their numbers."""
    fighters = [cast(Fighter, fighter).under(rules) for fighter in wave]
    names = [fold(fighter.title) for fighter in fighters]
    found = []
    for number, fighter in enumerate(fighters, 1):
        is_namesake = names.count(fold(fighter.title)) > 1
        named = replace(fighter, name=f"{fighter.title} #{number}") if is_namesake else fighter
        found.append(Maneuvers(named, rules, side, number, idle))
    return found


def _aims_at_ht(known: Maneuvers) -> bool:
    aimed = {name for name, effect in known.effects.items() if effect.ht_only}
    return bool(aimed) and any(maneuver.effect in aimed for maneuver in known.maneuvers)
