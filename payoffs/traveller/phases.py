"""Where a round stands: whose action it is, who is down or held, and who is off balance."""

from __future__ import annotations

from typing import NamedTuple

from payoffs.contest.contest import Side
from payoffs.system.state import State

NOBODY = 0
WHO = ("nobody", "you", "foe", "both")
DRAWN = ("no", "yes")
SIDES = (None, Side.YOU, Side.FOE)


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

    def within(self, state: State) -> State:
        """The state with this phase in place of its own."""
        return {key: getattr(self, key) if key in self._fields else state[key] for key in state}

    @property
    def actor(self) -> Side | None:
        return SIDES[self.attacker]

    def is_prone(self, side: int) -> bool:
        return bool(self.prone & who(side))

    def is_held(self, side: int) -> bool:
        return self.held == who(side)

    def can_attack(self, side: int) -> bool:
        return not (self.prone | self.held) & who(side)

    def imbalance_of(self, side: int) -> int:
        return self.foe_imbalance if side else self.imbalance

    def led_by(self, side: Side) -> Phase:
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


def advance(phase: Phase, change: Change, actions: int) -> Phase:
    """The phase after an action. If nobody attacks in it, the round has ended."""
    attacker, leader, action, prone, held, imbalance, foe_imbalance = phase[:7]
    lasting = phase.disarmed | change.disarmed, change.stunned, phase.drawn | change.drawn
    prone = (prone | change.felled) & ~change.risen
    if change.freed or change.felled not in (NOBODY, held):  # whoever falls lets go
        held = NOBODY
    held = change.seized or held
    if action < actions:
        action += 1
    elif attacker == leader:
        attacker, action = who(0) + who(1) - attacker, 1
    else:
        return Phase(NOBODY, NOBODY, 1, prone, held, 0, 0, *lasting)
    imbalance, foe_imbalance = imbalance + change.imbalance, foe_imbalance + change.foe_imbalance
    return Phase(attacker, leader, action, prone, held, imbalance, foe_imbalance, *lasting)


def forget(phase: Phase, actions: int, most: tuple[int, int]) -> Phase:
    """Drop the imbalance that no blow can meet this round, and any past the `most` that counts."""
    attacker, leader, action, _, _, imbalance, foe_imbalance = phase[:7]
    kept = [min(imbalance, most[0]), min(foe_imbalance, most[1])]
    if attacker:
        side = attacker - 1
        if attacker != leader:
            kept[side] = 0
        if action == actions and not phase.can_attack(side):
            kept[1 - side] = 0
    return Phase._make([*phase[:5], *kept, *phase[7:]])
