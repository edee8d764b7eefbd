"""A side's move: a maneuver and a target for each member who stands."""

import re
from dataclasses import dataclass
from typing import NamedTuple, cast

from payoffs.contest.contest import Move, Side
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.sides.gauntlet import Gauntlet, duel_state
from payoffs.gurps.sides.members import Bout, Member
from payoffs.system.repertoire import Named, Repertoire
from payoffs.system.state import State
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import counted, fold, listing, quote, tidy

_AIMED = re.compile(r"(.*?)\s*(?:(?<![a-z])at|@)\s*#?([0-9]{1,3})", re.IGNORECASE | re.DOTALL)
_FALLEN = ("", "-", "down")  # what may hold the place of a member who is down


class MemberOrder(NamedTuple):
    maneuver: Maneuver
    target: int = 0  # his number; 0 while only one foe stands

    @property
    def aim(self) -> str:
        return f" at {self.target}" * bool(self.target)


@dataclass(frozen=True)
class Orders:
    """What a side does in one turn of a brawl: `3/0 at 1; 2/1 at 2`."""

    each: tuple[MemberOrder, ...]

    def __str__(self) -> str:
        return "; ".join(f"{order.maneuver}{order.aim}" for order in self.each)

    def __repr__(self) -> str:
        return f"<Orders {self}>"


def orders_in(move: Move) -> tuple[MemberOrder, ...]:
    return move.each if isinstance(move, Orders) else (MemberOrder(cast(Maneuver, move)),)


def target_of(order: MemberOrder, foes: tuple[Member, ...]) -> Member:
    return next(foe for foe in foes if order.target in (0, foe.number))


class SideMoves(Repertoire):
    """The moves of those who stand in one bout."""

    def __init__(self, gauntlet: Gauntlet, bout: Bout, side: Side) -> None:
        self._gauntlet, self._bout, self._side = gauntlet, bout, side
        self._own, self._foes = bout.of(side), bout.of(side.other)
        self.owner = listing((member.name for member in self._own), "and")

    def read(self, text: str) -> Move:
        parts = [part.strip() for part in tidy(text).strip(";").split(";")]
        if len(parts) == 1 and len(self._own) > 1:
            parts = [part.strip() for part in parts[0].split(",")]
        if len(parts) > len(self._own):
            parts = [part for part in parts if fold(part) not in _FALLEN]
        if len(parts) != len(self._own):
            raise SizeupError(
                f"{quote(text)} is {counted(len(parts), 'maneuver')}, for {self.owner}."
                f" Write one for each who stands, as in '{self._example}'."
            )
        orders = tuple(map(self._order, self._own, parts))
        return orders[0].maneuver if self._bout.is_duel else Orders(orders)

    @property
    def _example(self) -> Orders:
        target = self._foes[0].number * (len(self._foes) > 1)
        return Orders(
            tuple(MemberOrder(member.legal_in_brawl(0)[0], target) for member in self._own)
        )

    def _order(self, member: Member, text: str) -> MemberOrder:
        aimed, numbers = _AIMED.fullmatch(text), [foe.number for foe in self._foes]
        maneuver = member.moves.read(aimed[1] if aimed else text)
        if aimed and int(aimed[2]) not in numbers:
            raise SizeupError(f"no foe {int(aimed[2])} is standing. Aim at {listing(numbers)}.")
        if len(numbers) == 1:
            return MemberOrder(maneuver)
        if not aimed:
            raise SizeupError(
                f"say whom {member.name} attacks: '{maneuver} at {numbers[0]}'."
                f" The foes are {listing(numbers, 'and')}."
            )
        return MemberOrder(maneuver, int(aimed[2]))

    def objection(self, move: Move, state: State) -> str:
        bout, orders = self._gauntlet.bout(state), orders_in(move)
        own, foes = bout.of(self._side), bout.of(self._side.other)
        targets = [foe.number for foe in foes] if len(foes) > 1 else [0]
        fits = len(orders) == len(own) and all(order.target in targets for order in orders)
        if not fits or isinstance(move, Orders) == bout.is_duel:
            return "it does not fit those who stand now"
        if bout.is_duel:
            return own[0].moves.objection(move, duel_state(bout, state))
        for member, (maneuver, _) in zip(own, orders, strict=True):
            alone, whose = member.alone(state), f"for {member.name}, " * (len(own) > 1)
            if objection := member.moves.objection(maneuver, alone):
                return whose + objection
            if maneuver not in member.legal_in_brawl(state.get(member.key("condition"), 0)):
                level = counted(member.moves.level_at(alone), "point")
                return f"{whose}nobody sizes up or banks in a brawl, so spend all {level}"
        return ""

    def named(self) -> tuple[Named, ...]:
        return self._own[0].moves.named() if self._bout.is_duel else ()

    def name(self, move: Move) -> str:
        names = [member.moves.name(order.maneuver) for member, order in self._paired(move)]
        return "; ".join(name or "-" for name in names) if any(names) else ""

    def label(self, move: Move) -> str:
        labels = (member.moves.label(o.maneuver) + o.aim for member, o in self._paired(move))
        return "; ".join(labels) or str(move)

    def _paired(self, move: Move) -> list[tuple[Member, MemberOrder]]:
        """Nothing, for a move of another bout."""
        orders = orders_in(move)
        return list(zip(self._own, orders, strict=True)) if len(orders) == len(self._own) else []

    def holds_back(self, move: Move, state: State | None = None) -> bool:
        bout = self._gauntlet.bout(state) if state else self._bout
        if isinstance(move, Orders) or not bout.is_duel:
            return False
        return bout.members[self._side].moves.holds_back(move, state and duel_state(bout, state))

    def suits(self, temperament: str, move: Move, state: State) -> bool:
        bout = self._gauntlet.bout(state)
        return all(
            member.moves.suits(
                temperament,
                order.maneuver,
                duel_state(bout, state) if bout.is_duel else member.alone(state),
            )
            for member, order in zip(bout.of(self._side), orders_in(move), strict=False)
        )
