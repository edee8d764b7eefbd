"""A side's move: a maneuver and a target for each member who stands."""

import re
from dataclasses import dataclass
from typing import NamedTuple, cast

from payoffs.contest.contest import Move, Side
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.sides.gauntlet import Gauntlet, duel_state
from payoffs.gurps.sides.members import Bout, Member
from payoffs.system.referee import member_called, members_called
from payoffs.system.repertoire import Named, Repertoire
from payoffs.system.state import State
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import counted, fold, listing, quote, tidy

_AT = re.compile(r"(?<![a-z])at(?![a-z])|@", re.IGNORECASE)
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
        self._wave_of_foes = gauntlet.whole(bout.waves).of(side.other)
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
        """Read `6/0 at sora`. The name of a maneuver, or of a foe, may have an `at` of its own."""
        foes = {foe.number: foe.name for foe in self._foes}
        cuts = [(text[: at.start()], text[at.end() :]) for at in _AT.finditer(text)]
        if not cuts or fold(text) in (fold(named.name) for named in member.moves.taught):
            maneuver = member.moves.read(text)
            if len(foes) > 1:
                raise SizeupError(
                    f"say whom {member.name} attacks: '{maneuver} at {self._foes[0].name}'."
                    f" The foes are {listing(foes.values(), 'and')}."
                )
            return MemberOrder(maneuver)
        slip, whom = next((cut for cut in cuts if members_called(cut[1], foes)), cuts[-1])
        maneuver = member.moves.read(slip.strip())
        for fallen in self._wave_of_foes:  # `orc` is never the Orc Chief because the Orc is down
            if fallen not in self._foes and fold(whom) == fold(fallen.name):
                raise SizeupError(f"{fallen.name} is down. Aim at {listing(foes.values())}.")
        target = member_called(whom.strip(), foes)
        return MemberOrder(maneuver, target if len(foes) > 1 else 0)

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
        names, labels = {foe.number: foe.name for foe in self._wave_of_foes}, []
        for member, (maneuver, target) in self._paired(move):
            aim = f" at {names.get(target, target)}" if target else ""
            labels.append(member.moves.label(maneuver) + aim)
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
