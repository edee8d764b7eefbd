"""How one bout follows another: who steps in, who rests, and when it is all over."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations
from typing import cast

import numpy as np

from payoffs.contest.contest import Ending, Side
from payoffs.gurps.conditions import Conditions
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.referee import TacticalReferee
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboards import DRAW
from payoffs.gurps.sides.melee import Melee
from payoffs.gurps.sides.members import Bout, Member, key_of
from payoffs.gurps.wounds import Fight
from payoffs.system.lineup import Lineup
from payoffs.system.state import State
from payoffs.text.spelling import fold

WAVES = ("wave", "foe_wave")
DUEL_KEYS = ("sees", "bank", "foe_bank")  # these read 0 in a brawl


class Gauntlet:
    def __init__(self, lineups: tuple[Lineup, Lineup], rules: Rules) -> None:
        self.lineups, self.rules = lineups, rules
        self.conditions = Conditions.of(rules)
        self.apart = self._aims(Side.FOE), self._aims(Side.YOU)
        self.waves = [[self._wave(side, wave) for wave in lineups[side].waves] for side in Side]
        first = self.waves[0][0][0].fighter, self.waves[1][0][0].fighter
        self.scoreboard = Fight(rules, first, self.apart)  # for its clock and its endings
        self.endings = self.scoreboard.endings
        self._duels: dict[tuple[Member, ...], TacticalReferee] = {}
        self._melees: dict[Bout, Melee] = {}

    def _aims(self, side: Side) -> bool:
        """Whether anybody on a side can force damage onto HT."""
        aimed = {name for name, effect in self.rules.all_effects.items() if effect.ht_only}
        return bool(aimed) and any(
            move.effect in aimed
            for fighter in set(self.lineups[side].members)
            for move in Maneuvers(cast(Fighter, fighter).under(self.rules), self.rules).maneuvers
        )

    def _wave(self, side: Side, wave: Collection[object]) -> tuple[Member, ...]:
        members = []
        names = [fold(cast(Fighter, written).title) for written in wave]
        for number, written in enumerate(wave, 1):
            fighter = cast(Fighter, written).under(self.rules)
            named = (
                replace(fighter, name=f"{fighter.title} #{number}")
                if names.count(fold(fighter.title)) > 1
                else fighter
            )
            members.append(Member.of(named, side, number, self.rules, self.apart[side]))
        return tuple(members)

    def whole(self, waves: tuple[int, int]) -> Bout:
        """The bout of two waves with nobody down."""
        return Bout(waves, self.waves[0][waves[0]] + self.waves[1][waves[1]])

    def present(self, state: State) -> Bout:
        """The two waves that are up, with their fallen."""
        return self.whole((state.get("wave", 1) - 1, state.get("foe_wave", 1) - 1))

    def bout(self, state: State) -> Bout:
        waves, members = self.present(state)
        return Bout(waves, tuple(member for member in members if member.stands(state)))

    def onward(self, bout: Bout, fallen: Collection[Member], late: bool) -> Bout | Ending:
        """What follows a turn in which some fell. It is `late` if that turn was the last."""
        left = Bout(bout.waves, tuple(member for member in bout.members if member not in fallen))
        gone = [not left.of(side) for side in Side]
        if not any(gone):
            return self.endings[len(Fight.hows) + DRAW] if late else left
        yours, his = (bout.waves[side] + gone[side] for side in Side)
        lost, won = yours == len(self.waves[0]), his == len(self.waves[1])
        if lost or won:
            return self.endings[DRAW + lost - won]
        fresh = self.whole((yours, his))
        sides = ((fresh if gone[side] else left).of(side) for side in Side)
        return Bout(fresh.waves, sum(sides, ()))

    def sequels(self, bout: Bout) -> Iterator[tuple[tuple[Member, ...], Bout | Ending]]:
        """Each set of members who could fall on one turn, with what follows."""
        for count in range(len(bout.members) + 1):
            for fallen in combinations(bout.members, count):
                yield fallen, self.onward(bout, fallen, late=False)

    def bouts(self, first: Bout) -> list[Bout]:
        """All that can follow one, each before those that it leads to."""
        found, known = [first], {first}
        for bout in found:  # grows as bouts are found
            for _, later in self.sequels(bout):
                if isinstance(later, Bout) and later not in known:
                    known.add(later)
                    found.append(later)
        return sorted(found, key=lambda bout: (sum(bout.waves), bout.waves, -len(bout.members)))

    def opening(self, bout: Bout) -> dict[str, int]:
        """The state in which a bout's members have just stepped in, and the rest are down."""
        rules = self.rules
        state = {WAVES[s]: bout.waves[s] + 1 for s in Side if len(self.waves[s]) > 1}
        state |= {"turn": 1} if rules.last_turn else {}
        for side in Side:
            nouns = ["damage", *["ht_damage"] * self.apart[side]]
            state |= {key_of(side, n, noun): 0 for n in self.numbers(side) for noun in nouns}
        state |= {"bank": 0, "foe_bank": 0} if rules.bank != "off" else {}
        state |= {"sees": 0} if rules.sizing_up != "off" else {}
        for side in Side if len(self.conditions) > 1 else ():
            state |= {key_of(side, number, "condition"): 0 for number in self.numbers(side)}
        for member in self.whole(bout.waves).members:
            wounds = member.at_first if member in bout.members else member.when_down
            state = member.marked(state, *wounds)
        return state

    def numbers(self, side: Side) -> range:
        """The places in a side's widest wave."""
        return range(1, self.lineups[side].width + 1)

    def settled(self, bout: Bout, struck: State) -> tuple[State, Ending | None]:
        """Where things stand once a bout's members have the wounds of `struck`."""
        fallen = [member for member in bout.members if not member.stands(struck)]
        later = self.onward(bout, fallen, struck.get("turn", 0) > (self.rules.last_turn or 0))
        if isinstance(later, Ending):
            over = (*DUEL_KEYS, *(member.key("condition") for member in bout.members))
            return {key: 0 if key in over else n for key, n in struck.items()}, later
        if not fallen:
            return struck, None
        state = self.opening(later)
        for member in (member for member in later.members if member in bout.members):
            if later.waves == bout.waves:
                state = member.put(state, member.alone(struck))
            else:
                st, ht = np.array(member.lost(struck))
                st, ht = member.body.healed(st, ht, self.rules.rest)
                state = member.marked(state, int(st), int(ht))
        if later.waves == bout.waves and "turn" in struck:
            state["turn"] = struck["turn"]
        return state, None

    def melee(self, bout: Bout) -> Melee:
        if bout not in self._melees:
            self._melees[bout] = Melee(self.rules, bout.members)
        return self._melees[bout]

    def duel(self, bout: Bout) -> TacticalReferee:
        """The ordinary referee, for a bout of two."""
        if bout.members not in self._duels:
            you, foe = (member.fighter for member in bout.members)
            self._duels[bout.members] = TacticalReferee(
                you, foe, self.rules, "fight", None, self.apart
            )
        return self._duels[bout.members]


def duel_state(bout: Bout, state: State) -> State:
    """A state as the referee of a duel reads it."""
    shared = {key: state[key] for key in ("turn", *DUEL_KEYS) if key in state}
    return shared | bout.members[0].alone(state) | bout.members[1].alone(state)


def from_duel(bout: Bout, state: State, duel: State) -> State:
    """The state with the readings of a duel put back."""
    state = {**state, **{key: duel[key] for key in ("turn", *DUEL_KEYS) if key in duel}}
    return bout.members[1].put(bout.members[0].put(state, duel), duel)
