"""Where a round stands: whose action it is, who is down or held, and who is off balance."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from payoffs.contest.contest import Side
from payoffs.system.state import State

NOBODY, BOTH = 0, 3
WHO = ("nobody", "you", "foe", "both")
SIDES = (None, Side.YOU, Side.FOE)
DAMAGE = ("damage", "foe_damage")  # the keys of each side's wounds in a state
BOARD = ("round", *DAMAGE)


def who(side: int) -> int:
    """A side as a reading of WHO. It doubles as that side's bit in `prone`."""
    return side + 1


class Phase(NamedTuple):
    """The fields are the phase gauges. Until the coin is tossed, nobody leads or attacks."""

    attacker: int = NOBODY
    leader: int = NOBODY
    action: int = 1  # which of the attacker's actions this is
    prone: int = NOBODY
    held: int = NOBODY
    imbalance: int = 0
    foe_imbalance: int = 0
    # These are gauges only of a duel in which they can change.
    disarmed: int = NOBODY
    stunned: int = 0  # for how many more of the caught fighter's actions his attacker is
    drawn: int = 0  # whether the caught fighter has drawn his pistol

    @staticmethod
    def of(state: State) -> Phase:
        return Phase._make([state.get(key, 0) for key in Phase._fields])

    @property
    def actor(self) -> Side | None:
        """Whose action it is; None before the coin."""
        return SIDES[self.attacker]

    @property
    def is_leading(self) -> bool:
        """Whether the actor is he who won the coin, so that the other has yet to act."""
        return self.attacker == self.leader

    def is_disarmed(self, side: int) -> bool:
        return bool(self.disarmed & who(side))

    def is_prone(self, side: int) -> bool:
        return bool(self.prone & who(side))

    def is_held(self, side: int) -> bool:
        return self.held == who(side)

    def can_attack(self, side: int) -> bool:
        return not (self.prone | self.held) & who(side)

    def imbalance_of(self, side: int) -> int:
        return self.foe_imbalance if side else self.imbalance

    def led_by(self, side: Side) -> Phase:
        """The phase once the coin has fallen for a side."""
        return self._replace(attacker=who(side), leader=who(side))


class Change(NamedTuple):
    """What an action does, damage aside."""

    imbalance: int = 0
    foe_imbalance: int = 0
    felled: int = NOBODY
    risen: int = NOBODY
    seized: int = NOBODY
    freed: bool = False
    disarmed: int = NOBODY
    stunned: int = 0  # the whole of the next phase's count
    drawn: int = 0
    fled: bool = False


Odds: TypeAlias = dict[Change, dict[int, float]]
"""The chance of each outcome of an action, by its change and its damage."""


def led_by(state: State, leader: Side) -> State:
    """The state once the coin has fallen for a side, unless it has fallen already."""
    if state["attacker"]:
        return state
    return {**state, "attacker": who(leader), "leader": who(leader)}


def advance(phase: Phase, change: Change, actions: int) -> Phase:
    """The phase after an action. If nobody attacks in it, the round has ended."""
    held = phase.held
    if change.freed or change.felled not in (NOBODY, held):  # whoever falls lets go
        held = NOBODY
    attacker, leader, action = phase.attacker, phase.leader, phase.action + 1
    imbalance = phase.imbalance + change.imbalance
    foe_imbalance = phase.foe_imbalance + change.foe_imbalance
    if action > actions and phase.is_leading:
        attacker, action = BOTH - attacker, 1
    elif action > actions:
        attacker, leader, action, imbalance, foe_imbalance = NOBODY, NOBODY, 1, 0, 0
    return Phase(
        attacker,
        leader,
        action,
        prone=(phase.prone | change.felled) & ~change.risen,
        held=change.seized or held,
        imbalance=imbalance,
        foe_imbalance=foe_imbalance,
        disarmed=phase.disarmed | change.disarmed,
        stunned=change.stunned,
        drawn=phase.drawn | change.drawn,
    )
