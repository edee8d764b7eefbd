"""The members of two sides, and the bouts in which they meet.

A duel is a side of one against a side of one, and so a single bout.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias, cast

from payoffs.contest.contest import Side
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.rules import Rules
from payoffs.gurps.turn import Amount, Play, Slip
from payoffs.gurps.wounds import Body
from payoffs.system.lineup import Lineup
from payoffs.system.state import State
from payoffs.text.spelling import fold


@dataclass(frozen=True, eq=False)
class Member:
    """A fighter in his place on a side."""

    side: Side
    number: int  # in his wave, from 1
    fighter: Fighter
    moves: Maneuvers
    body: Body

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
        keys = (member.moves.condition_key for member in self.members)
        conditions = dict(zip(keys, phase.conditions, strict=True))
        return {
            "sees": phase.sees,
            "bank": phase.banks[0],
            "foe_bank": phase.banks[1],
            **conditions,
        }

    def options(self, member: Member, phase: Phase) -> list[int]:
        """The places in a member's `maneuvers` of all that he may play."""
        known, condition = member.moves, phase.conditions[self.members.index(member)]
        if not self.is_duel:
            return known.in_brawl(condition)
        return known.affordable(known.level_under(condition) + phase.banks[member.side])

    @property
    def likeness(self) -> object:
        """Equal for two bouts whose turns go alike, such as two waves of the same thugs."""
        return tuple(
            (m.side, m.number, replace(m.fighter, name="", damage=0)) for m in self.members
        )


def line_up(
    lineups: Sequence[Lineup], rules: Sequence[Rules], idle: Collection[str]
) -> list[Waves]:
    """The members of both sides, given each side's rules and the effects that are out of play."""
    known = [
        [_repertoires(wave, rules[side], side, idle) for wave in lineups[side].waves]
        for side in Side
    ]
    aims_at_ht = [any(_aims_at_ht(own) for wave in waves for own in wave) for waves in known]

    def member(own: Maneuvers, number: int) -> Member:
        body = Body(own.fighter, own.side, number, apart=aims_at_ht[own.side.other])
        return Member(own.side, number, own.fighter, own, body)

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
