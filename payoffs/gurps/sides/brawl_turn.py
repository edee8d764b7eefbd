"""One turn of a brawl, with dice."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.contest.dice import Roll
from payoffs.gurps import resolution, splits
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.resolution import Blow
from payoffs.gurps.sides.melee import Melee
from payoffs.gurps.sides.members import Bout, Member
from payoffs.gurps.sides.orders import orders_in, target_of
from payoffs.system.state import State
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import quote


class MemberAttack(NamedTuple):
    """One member's part in a turn, before the dice."""

    striker: Member
    maneuver: Maneuver
    victim: Member
    blow: Blow
    roll: Roll


class BrawlTurn:
    def __init__(
        self, melee: Melee, bout: Bout, conditions: Sequence[int], moves: tuple[Move, Move]
    ) -> None:
        self._melee, self._bout, members = melee, bout, bout.members
        orders = list(zip(members, orders_in(moves[0]) + orders_in(moves[1]), strict=True))
        victims = [target_of(order, bout.of(member.side.other)) for member, order in orders]
        picks = np.array([member.brawl_maneuvers.index(order.maneuver) for member, order in orders])
        self._targets = np.array([members.index(victim) for victim in victims])
        self._conditions = np.array(conditions)
        self._picks, blows = picks, melee.blows(picks, self._targets, self._conditions)
        self.attacks = []
        for place, (member, order) in enumerate(orders):
            blow = Blow(*(part[place] for part in blows))
            modifier = int(blow.skill) - member.fighter.skill
            succeeds = resolution.hitting_rolls(member.moves.rules, blow.skill)
            roll = Roll(member.side, 3, "to hit", member.name, modifier, succeeds)
            self.attacks.append(MemberAttack(member, order.maneuver, victims[place], blow, roll))

    def struck(
        self, state: State, landed: Sequence[bool], takes: tuple[str, str]
    ) -> tuple[State, list[int]]:
        """The state with the turn's wounds and conditions, and what each member took."""
        hit = np.array(landed)
        harm = self._melee.harm(self._picks, self._targets, self._conditions, hit, ~hit)
        placed = [text for side in Side for text in self._splits(side, takes[side])]
        after = {**state, **({"turn": state["turn"] + 1} if "turn" in state else {})}
        for member, text, *suffered in zip(self._bout.members, placed, *harm, strict=True):
            points, to_ht, condition = suffered
            st, ht = np.array(member.lost(state))
            st, ht, _ = member.body._replace(apart=True).hurt(st, ht, points, to_ht)
            after = member.marked(after, int(st), int(ht))
            if text:
                with within(member.name):
                    alone = member.alone(state), member.alone(after)
                    after = member.put(after, splits.split(member.body, *alone, text, int(to_ht)))
            if member.key("condition") in after:
                after[member.key("condition")] = int(condition)
        return after, harm.points.tolist()

    def _splits(self, side: Side, text: str) -> list[str]:
        """A split for each member who stands. They are given by number, with `;` between."""
        said = {n: part.strip() for n, part in enumerate(text.split(";"), 1) if part.strip()}
        own = [said.pop(member.number, "") for member in self._bout.of(side)]
        if said:
            raise SizeupError(f"{quote(text)} has a split for fighter {min(said)}, who is not up.")
        return own
