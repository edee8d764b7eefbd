# mypy: ignore-errors
"""One turn of a brawl. The tables, the estimate and the dice all go through this.

Arrays have a row for each member. The rest of their shape is the caller's: the cells of a table,
many fights at once, or nothing.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from payoffs.gurps.members import Member
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboards import Numbers
from payoffs.gurps.turn import Blow, blow


class Harm(NamedTuple):
    """What each member suffers in a turn."""

    points: Numbers
    to_ht: Numbers  # how many of those must go to HT
    condition: Numbers  # next turn


class Melee:
    def __init__(self, rules: Rules, members: Sequence[Member]) -> None:
        self.members = members
        self.foes = [
            [place for place, other in enumerate(members) if other.side is not member.side]
            for member in members
        ]
        conditions = members[0].moves.conditions
        self._later = np.array([conditions.later(number) for number in range(len(conditions))])
        # Most conditions differ only in how long they last.
        kinds = {each.name: n for n, each in enumerate(conditions)}
        self.kind = np.array([list(kinds).index(each.name) for each in conditions])
        counts = [len(member.brawl_maneuvers) for member in members]
        self.first = [0, *accumulate(counts)]
        shape = len(kinds), sum(counts), sum(counts)
        # [the striker's kind of condition, his maneuver, the victim's], each in its owner's span
        self._tables: list[Numbers] = [
            np.zeros(shape, float if part == "chance" else np.int32) for part in Blow._fields
        ]
        self.table = Blow(*self._tables)
        self.slips = slips = [
            member.moves.slips(np.array(member.brawl_places)) for member in members
        ]
        for place, striker in enumerate(members):
            own = striker.moves.slips(np.array(striker.brawl_places)[:, None])
            for foe in self.foes[place]:
                for kind, condition in enumerate(kinds.values()):
                    strike = blow(
                        rules, striker.play(own, condition), members[foe].play(slips[foe])
                    )
                    for table, part in zip(self._tables, strike, strict=True):
                        table[kind, self.span(place), self.span(foe)] = part

    def span(self, place: int) -> slice:
        return slice(*self.first[place : place + 2])

    def between(self, striker: int, victim: int) -> Blow:
        """[own maneuver, the victim's]: the blows of a striker who is not hampered."""
        return Blow(*(table[0, self.span(striker), self.span(victim)] for table in self._tables))

    def blows(self, picks: Numbers, targets: Numbers, conditions: Numbers) -> Blow:
        """`picks` are places in `brawl_maneuvers`, and `targets` places among the members."""
        slips: Numbers = (picks.T + self.first[:-1]).T
        where = self.kind[conditions], slips, np.take_along_axis(slips, targets, axis=0)
        return Blow(*(table[where] for table in self._tables))

    def harm(
        self, picks: Numbers, targets: Numbers, conditions: Numbers, hit: Numbers, missed: Numbers
    ) -> Harm:
        """All land together. One who is down has neither `hit` nor `missed`."""
        blows = self.blows(picks, targets, conditions)
        points = blows.riposte * missed
        to_ht = np.zeros_like(points)
        later = self._later[conditions] + to_ht
        for striker, foes in enumerate(self.foes):  # in order, so the later condition wins
            struck, forced = blows.points[striker], blows.to_ht[striker]
            leaves = self.slips[striker].leaves
            own = leaves[picks[striker]] if np.any(leaves) else None
            for victim in foes:
                landed = hit[striker] & (targets[striker] == victim)
                points[victim] += struck * landed
                if forced.any():
                    to_ht[victim] += forced * landed
                if own is not None:
                    later[victim] = np.where(own * landed > 0, own, later[victim])
        return Harm(points, to_ht, later)
