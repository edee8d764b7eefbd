"""What a brawl's card says: whom to attack, and what each kind of monster plays.

One d6 a turn serves the whole side, so all that is rolled for is a table of six faces.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.game import Game
from payoffs.positions.position import FightPosition
from payoffs.system.brawl import Array, Brawler, pack
from payoffs.system.lineup import lineup_of
from payoffs.system.state import Status
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import quote
from solver.cards.writing import kind_of
from solver.questions.temperaments import suits

FACES = 6

When: TypeAlias = Literal["hampered", "duel", "finish", "alone", "hurt", "against", "fresh"]
"""When one of a monster's lines fits, in the order that he reads them."""


class Standing(NamedTuple):
    """How everybody stands in many positions. Fighters are numbered through all their waves."""

    is_up: Array  # [position, monster]
    damage: Array
    condition: Array
    foe_left: Array  # [position, foe]: the damage that would drop him; 0 unless he is up


class Orders(NamedTuple):
    """What the monsters do, as [position, monster, face]. Of one who is not up, nothing."""

    maneuvers: Array  # places in his Kind's
    targets: Array


class Entry(NamedTuple):
    """One thing that a card settles. Where its value is None, the card does without it.

    - `order`: the foes, the first target first.
    - `weak_at`: a foe with no more than this left goes ahead of that order.
    - `aim`: a table of which of them goes first this turn: 0 for the first who stands, and so on.
    - `share`: a target takes one attacker for every so many points that he has left, and the other
      monsters go on to the next. Without it, all attack one.
    - A `When`: one kind's table of maneuvers.
    - `hurt_at`, `finish_at`: for its `hurt`, his own damage; for its `finish`, what his target has
      left.
    """

    what: When | Literal["order", "weak_at", "aim", "share", "hurt_at", "finish_at"]
    kind: int = 0  # its place in `Sides.kinds`
    which: int = 0  # the foe of `against`, or the first condition of `hampered`


ORDER, WEAK_AT, AIM, SHARE = Entry("order"), Entry("weak_at"), Entry("aim"), Entry("share")

Plan: TypeAlias = Mapping[Entry, Any]


class Kind(NamedTuple):
    """Monsters who differ in nothing but their wounds, and so share their lines."""

    name: str
    members: list[int]  # their places among all of the side's
    maneuvers: Sequence[Move]
    labels: list[str]
    options: list[list[int]]  # by condition: the maneuvers that he may play, best liked first
    drops_at: int  # damage
    has_friends: bool  # whether one of them ever fights beside another monster

    def hampering(self, condition: int) -> int:
        """The first condition that leaves him the same maneuvers: 0 if it takes none away."""
        return self.options.index(self.options[condition])


class Sides:
    """The monsters and their foes, as a card names them. The fallen are left out of its lines."""

    def __init__(self, game: Game, start: FightPosition, temperament: str | None) -> None:
        statuses, brawl = start.referee.statuses(start.state), pack(start.referee, start.state)
        self.monsters = [each for each in statuses if each["side"] == "you"]
        self.foes = [each for each in statuses if each["side"] == "foe"]
        self.conditions = brawl.conditions
        fighters = lineup_of(start.referee.fighters[Side.YOU]).members
        places: dict[object, list[int]] = {}
        for place, fighter in enumerate(fighters):
            if self.monsters[place]["status"] != "down":
                places.setdefault(kind_of(fighter), []).append(place)

        self.kinds: list[Kind] = []
        any_suits = False
        for members in places.values():
            first = members[0]
            brawler = brawl.brawlers(Side.YOU)[first]
            suiting = _suiting(game, brawler, temperament)
            any_suits |= any(suiting)
            kind = Kind(
                name=fighters[first].title,
                members=members,
                maneuvers=brawler.maneuvers,
                labels=[brawler.moves.label(move) for move in brawler.maneuvers],
                options=[own or legal for own, legal in zip(suiting, brawler.options, strict=True)],
                drops_at=self.monsters[first]["drops_at"] or 0,
                has_friends=any(len(wave_of(self.monsters, place)) > 1 for place in members),
            )
            self.kinds.append(kind)
        if not any_suits:
            raise SizeupError(
                f"temperament {quote(str(temperament))}: no maneuver of theirs suits it in a brawl,"
                " where nobody holds back."
            )

    @cached_property
    def most_monsters(self) -> int:
        """The most who fight at once."""
        return max(len(wave_of(self.monsters, place)) for place in range(len(self.monsters)))

    @cached_property
    def foe_waves(self) -> list[list[int]]:
        """The foes of each wave that offers a choice of target."""
        waves = {tuple(wave_of(self.foes, place)) for place in range(len(self.foes))}
        return [list(wave) for wave in sorted(waves) if len(wave) > 1]

    @cached_property
    def lines(self) -> list[list[Entry]]:
        """The lines that each kind may have, in the order that he reads them."""
        return [self._lines_of(number) for number in range(len(self.kinds))]

    def _lines_of(self, number: int) -> list[Entry]:
        kind = self.kinds[number]
        hampering = sorted(set(map(kind.hampering, range(len(self.conditions)))) - {0})
        lines = [Entry("hampered", number, condition) for condition in hampering]
        lines += [Entry("duel", number), Entry("finish", number)]
        if kind.has_friends and self.foe_waves:  # against one foe, alone is one against one
            lines.append(Entry("alone", number))
        lines.append(Entry("hurt", number))
        foes = [foe for foe, each in enumerate(self.foes) if each["status"] != "down"]
        lines += [Entry("against", number, foe) for foe in foes if len(foes) > 1]
        return [*lines, Entry("fresh", number)]

    def plain_plan(self) -> Plan:
        """All gang up on the foe with the least left, and play the maneuver listed first."""
        left = [(foe["drops_at"] or 0) - foe["damage"] for foe in self.foes]
        order = tuple(sorted(range(len(left)), key=lambda foe: left[foe]))
        plan: dict[Entry, Any] = {ORDER: order, WEAK_AT: None, AIM: (0,) * FACES, SHARE: None}
        for number, kind in enumerate(self.kinds):
            for line in self.lines[number]:
                is_needed = line.what in ("fresh", "hampered")
                plan[line] = (self.options(line)[0],) * FACES if is_needed else None
            plan[Entry("hurt_at", number)] = (kind.drops_at + 1) // 2
            plan[Entry("finish_at", number)] = max(1, self.foe_size // 3)
        return plan

    @cached_property
    def foe_size(self) -> int:
        """The damage that drops a middling foe."""
        return int(np.median([foe["drops_at"] or 0 for foe in self.foes]))

    def options(self, line: Entry) -> list[int]:
        """The maneuvers that a line may name."""
        return self.kinds[line.kind].options[line.which if line.what == "hampered" else 0]

    def follow(self, plan: Plan, now: Standing) -> Orders:
        """What a plan tells the monsters to do."""
        targets = self.targets(plan, now)
        maneuvers = np.zeros_like(targets)
        for number, kind in enumerate(self.kinds):
            own = maneuvers[:, kind.members]
            for line in reversed(self.lines[number]):
                if plan[line] is not None:
                    np.copyto(own, plan[line], where=self.fits(plan, line, now, targets))
            maneuvers[:, kind.members] = own
        return Orders(maneuvers, targets)

    def targets(self, plan: Plan, now: Standing) -> Array:
        """[position, monster, face]: whom each attacks."""
        left, count = now.foe_left.astype(int), len(self.foes)
        ranks = np.tile(np.argsort(plan[ORDER]), (len(left), 1))
        if plan[WEAK_AT] is not None:  # of two who are weak, the one with less left goes first
            ranks += count * np.minimum(left, plan[WEAK_AT] + 1)
        lined_up = np.where(left > 0, ranks, np.inf).argsort(axis=1)
        standing, positions = (left > 0).sum(axis=1)[:, None], np.arange(len(left))[:, None, None]
        # [position, face, choice]: the rolled foe moves to the front, and the others keep their order.
        rolled, choices = (np.array(plan[AIM]) % standing)[..., None], np.arange(count)
        queue = lined_up[positions, np.where(choices == 0, rolled, choices - (choices <= rolled))]
        if plan[SHARE] is None:
            return np.repeat(queue[:, None, :, 0], len(self.monsters), axis=1)
        taken = (-(-left[positions, queue] // plan[SHARE])).cumsum(axis=2)
        ahead = (now.is_up.cumsum(axis=1) - 1)[..., None] % taken[:, None, :, -1]
        choice = (ahead[..., None] >= taken[:, None]).sum(axis=3)
        targets: Array = queue[positions, np.arange(len(plan[AIM])), choice]
        return targets

    def fits(self, plan: Plan, line: Entry, now: Standing, targets: Array) -> Array:
        """Whether a line fits, for each [position, member of its kind, face] or to that effect."""
        kind = self.kinds[line.kind]
        fits = np.array(True)
        if line.what == "hampered":
            hampering = np.array([kind.hampering(n) for n in range(len(self.conditions))])
            fits = hampering[now.condition[:, kind.members, None]] == line.which
        elif line.what in ("alone", "duel"):
            fits = now.is_up.sum(axis=1)[:, None, None] == 1
            if line.what == "duel":
                fits = fits & ((now.foe_left > 0).sum(axis=1)[:, None, None] == 1)
        elif line.what == "finish":
            left = now.foe_left[np.arange(len(targets))[:, None, None], targets[:, kind.members]]
            fits = left <= plan[Entry("finish_at", line.kind)]
        elif line.what == "hurt":
            fits = now.damage[:, kind.members, None] >= plan[Entry("hurt_at", line.kind)]
        elif line.what == "against":
            fits = targets[:, kind.members] == line.which
        return fits


def _suiting(game: Game, brawler: Brawler, temperament: str | None) -> list[list[int]]:
    """By condition: those of a monster's legal maneuvers that suit a temperament."""
    if temperament is None:
        return brawler.options
    return [
        [
            place
            for place in legal
            if suits(game, temperament, brawler.moves, brawler.maneuvers[place], {"condition": n})
        ]
        for n, legal in enumerate(brawler.options)
    ]


def wave_of(side: Sequence[Status], place: int) -> list[int]:
    """The places of those in a fighter's wave who have not fallen."""
    wave = side[place]["wave"]
    return [n for n, each in enumerate(side) if each["wave"] == wave and each["status"] != "down"]
