"""The members of two sides, and the bouts in which they meet."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from payoffs.contest.contest import Side
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.rules import Rules
from payoffs.gurps.wounds import Body
from payoffs.system.state import State

NOUNS = ("damage", "ht_damage", "st_damage", "condition")  # what a state holds of each member


def key_of(side: Side, number: int, noun: str) -> str:
    """`damage`, `foe_damage`, `foe_damage_2`."""
    return f"{'foe_' * side}{noun}" + f"_{number}" * (number > 1)


@dataclass(frozen=True, eq=False)
class Member:
    """A fighter in his place. The one-on-one code reads him through `alone`."""

    side: Side
    number: int  # in his wave, from 1
    moves: Maneuvers
    body: Body

    @staticmethod
    def of(fighter: Fighter, side: Side, number: int, rules: Rules, apart: bool) -> Member:
        body = Body(fighter, "foe_" * side, apart)
        return Member(side, number, Maneuvers(fighter, rules, side), body)

    @property
    def fighter(self) -> Fighter:
        return self.body.fighter

    @property
    def name(self) -> str:
        return self.fighter.title

    def key(self, noun: str) -> str:
        return key_of(self.side, self.number, noun)

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {self.key(noun): key_of(self.side, 1, noun) for noun in NOUNS}

    def alone(self, state: State) -> dict[str, int]:
        """His readings, under the keys that they have in a fight of one against one."""
        return {short: state[key] for key, short in self._keys.items() if key in state}

    def put(self, state: State, alone: State) -> dict[str, int]:
        """The state with his readings taken from `alone`."""
        own = {key: alone.get(short) for key, short in self._keys.items()}
        return {key: n for key, n in {**state, **own}.items() if n is not None}

    def lost(self, state: State) -> tuple[int, int]:
        return self.body.lost(self.alone(state))

    def marked(self, state: State, st: int, ht: int) -> dict[str, int]:
        return self.put(state, self.body.marked(self.alone(state), st, ht))

    def left(self, state: State) -> dict[str, int]:
        return self.body.left(self.alone(state))

    def stands(self, state: State) -> bool:
        return all(self.left(state).values())

    @property
    def at_first(self) -> tuple[int, int]:
        """The ST and HT that he has lost when he steps in."""
        return self.body.lost({key_of(self.side, 1, "damage"): self.fighter.damage})

    @property
    def when_down(self) -> tuple[int, int]:
        """The same for all who are down, however they fell."""
        return self.fighter.st - 1, self.fighter.ht

    def legal_in_brawl(self, condition: int) -> list[Maneuver]:
        """Every point is spent, unless he is kept to his style."""
        known = self.moves
        level = known.conditions[condition].level(known.level)
        affordable = (known.maneuvers[place] for place in known.affordable(level))
        return [move for move in affordable if known.only_named or known.spent(move) == level]

    @cached_property
    def brawl_maneuvers(self) -> list[Maneuver]:
        """All that he may play in a brawl, under any condition."""
        staggers = {each.stagger: number for number, each in enumerate(self.moves.conditions)}
        legal = {move for number in staggers.values() for move in self.legal_in_brawl(number)}
        return [move for move in self.moves.maneuvers if move in legal]

    def brawl_options(self, condition: int) -> list[int]:
        """Places in `brawl_maneuvers`."""
        return [self.brawl_maneuvers.index(move) for move in self.legal_in_brawl(condition)]


class Bout(NamedTuple):
    """The stretch of a fight in which just these members stand."""

    waves: tuple[int, int]  # each side's, from 0
    members: tuple[Member, ...]  # YOU's first

    @property
    def is_duel(self) -> bool:
        return len(self.members) == 2

    def of(self, side: Side) -> tuple[Member, ...]:
        return tuple(member for member in self.members if member.side is side)
