"""A side's move: a maneuver and a target for each member who stands.

Between two fighters a move is just a Maneuver. While more stand, it is Orders.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple, cast

from payoffs.contest.contest import Move, Side
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.members import Bout, Member
from payoffs.gurps.scoreboard import Scoreboard
from payoffs.system.referee import Repertoire, member_called, members_called
from payoffs.system.state import Named, State
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import counted, fold, listing, quote, tidy

_AT = re.compile(r"(?<![a-z])at(?![a-z])|@", re.IGNORECASE)
_FALLEN = ("", "-", "down")  # what may hold the place of a member who is down


class MemberOrder(NamedTuple):
    """What one member does."""

    maneuver: Maneuver
    target: int = 0  # his victim's number; 0 while only one foe stands

    def __str__(self) -> str:
        return f"{self.maneuver} at {self.target}" if self.target else str(self.maneuver)


@dataclass(frozen=True)
class Orders:
    """What a side does in one turn of a brawl: `3/0 at 1; 2/1 at 2`."""

    each: tuple[MemberOrder, ...]

    def __str__(self) -> str:
        return "; ".join(map(str, self.each))

    def __repr__(self) -> str:
        return f"<Orders {self}>"


def orders_in(move: Move) -> tuple[MemberOrder, ...]:
    """Each member's part in a move, whether of a duel or of a brawl."""
    return move.each if isinstance(move, Orders) else (MemberOrder(cast(Maneuver, move)),)


def targets_of(bout: Bout, side: Side) -> list[int]:
    """What a side's orders may have for a `target`: one for each foe."""
    foes = bout.of(side.other)
    return [foe.number for foe in foes] if len(foes) > 1 else [0]


class SideMoves(Repertoire):
    """The moves of one side of a bout. It leaves each maneuver to its member's repertoire."""

    def __init__(self, scoreboard: Scoreboard, bout: Bout, side: Side) -> None:
        self._scoreboard, self._bout, self._side = scoreboard, bout, side
        self._own = bout.of(side)
        self._foes = {foe.number: foe.name for foe in bout.of(side.other)}
        self._whole_wave = {f.number: f.name for f in scoreboard.whole(bout.waves).of(side.other)}
        self.owner = listing((member.name for member in self._own), "and")

    def read(self, text: str) -> Move:
        """Read `6/0 at sora; 3/1 at 2`. A target is a number, or any telling part of a name."""
        parts = [part.strip() for part in tidy(text).strip(";").split(";")]
        if len(parts) == 1 and len(self._own) > 1:
            parts = [part.strip() for part in parts[0].split(",")]
        if len(parts) > len(self._own):
            parts = [part for part in parts if fold(part) not in _FALLEN]
        if len(parts) != len(self._own):
            raise SizeupError(
                f"{quote(text)} is {counted(len(parts), 'maneuver')}, for {self.owner}."
                f" Write one for each who stands, as in '{self._example()}'."
            )
        orders = tuple(map(self._read_order, self._own, parts))
        return orders[0].maneuver if self._bout.is_duel else Orders(orders)

    def _example(self) -> str:
        target = targets_of(self._bout, self._side)[0]
        plain = (member.moves.maneuvers[member.moves.in_brawl(0)[0]] for member in self._own)
        return "; ".join(f"{maneuver}{self._aim(target)}" for maneuver in plain)

    def _read_order(self, member: Member, text: str) -> MemberOrder:
        # The name of a maneuver, or of a foe, may have an `at` of its own.
        cuts = [(text[: at.start()], text[at.end() :].strip()) for at in _AT.finditer(text)]
        cuts = [(slip, whom) for slip, whom in cuts if whom]
        is_name = any(fold(text) == fold(named.name) for named in member.moves.taught)
        if is_name or not cuts:
            maneuver = member.moves.read(text)
            if len(self._foes) > 1:
                aim = self._aim(min(self._foes))
                raise SizeupError(
                    f"say whom {member.name} attacks: '{maneuver}{aim}'."
                    f" The foes are {listing(self._foes.values(), 'and')}."
                )
            return MemberOrder(maneuver)
        slip, whom = next((cut for cut in cuts if members_called(cut[1], self._foes)), cuts[-1])
        maneuver, target = member.moves.read(slip.strip()), self._read_target(whom)
        return MemberOrder(maneuver, target if len(self._foes) > 1 else 0)

    def _read_target(self, text: str) -> int:
        # With the Orc down, `orc` must not come to mean the Orc Chief.
        meant = members_called(text, self._whole_wave)
        if len(meant) == 1 and meant[0] not in self._foes:
            fallen = self._whole_wave[meant[0]]
            raise SizeupError(f"{fallen} is down. Aim at {listing(self._foes.values())}.")
        return member_called(text, self._foes)

    def objection(self, move: Move, state: State) -> str:
        bout, orders = self._scoreboard.bout(state), orders_in(move)
        own, targets = bout.of(self._side), targets_of(bout, self._side)
        fits = len(orders) == len(own) and all(order.target in targets for order in orders)
        if not fits or isinstance(move, Orders) == bout.is_duel:
            return "it does not fit those who stand now"
        for member, (maneuver, _) in zip(own, orders, strict=True):
            known, whose = member.moves, f"for {member.name}, " if len(own) > 1 else ""
            if objection := known.objection(maneuver, state):
                return whose + objection
            if known.maneuvers.index(maneuver) not in bout.options(member, bout.phase(state)):
                level = counted(known.level_at(state), "point")
                return f"{whose}nobody sizes up or banks in a brawl, so spend all {level}"
        return ""

    def named(self) -> tuple[Named, ...]:
        return self._own[0].moves.named() if self._bout.is_duel else ()

    def name(self, move: Move) -> str:
        names = [member.moves.name(order.maneuver) for member, order in self._paired(move)]
        return "; ".join(name or "-" for name in names) if any(names) else ""

    def label(self, move: Move) -> str:
        """`6/0 Haymaker at Sora; 3/1 at thug #2`."""
        each = self._paired(move)
        labels = (member.moves.label(o.maneuver) + self._aim(o.target) for member, o in each)
        return "; ".join(labels) or str(move)

    def brief(self, move: Move) -> str:
        return "; ".join(f"{maneuver}{self._aim(target)}" for maneuver, target in orders_in(move))

    def _aim(self, target: int) -> str:
        """` at Sora`. Namesakes who have only their figures for a name go by their numbers."""
        if not target:
            return ""
        foes = self._scoreboard.whole(self._bout.waves).of(self._side.other)
        foe = foes[target - 1] if target <= len(foes) else None
        if foe is None or foe.name == f"{foe.fighter.text} #{target}":
            return f" at {target}"
        return f" at {foe.name}"

    def _paired(self, move: Move) -> list[tuple[Member, MemberOrder]]:
        """Each member with his order; nothing, for a move of another bout."""
        orders = orders_in(move)
        return list(zip(self._own, orders, strict=True)) if len(orders) == len(self._own) else []

    def holds_back(self, move: Move, state: State | None = None) -> bool:
        bout = self._scoreboard.bout(state) if state else self._bout
        if isinstance(move, Orders) or not bout.is_duel:
            return False
        return bout.members[self._side].moves.holds_back(move, state)

    def suits(self, temperament: str, move: Move, state: State) -> bool:
        each = zip(self._scoreboard.bout(state).of(self._side), orders_in(move), strict=False)
        return all(member.moves.suits(temperament, o.maneuver, state) for member, o in each)
