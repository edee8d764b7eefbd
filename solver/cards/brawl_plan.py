"""What a brawl's card says: whom to attack, and what each kind of monster plays.

Its lines are those of any card, and read these gauges:

- `first_left`: what the first in the order of targets has left.
- `standing`: how many stand on both sides. `friends`: how many stand beside this monster.
- `foes`: how many stand against him.
- `damage`: his own. `most_hurt`: 1 if he is hurt, and no friend who stands is hurt more.
- `target`: the foe whom he attacks, from 1. `target_left`: what that foe has left.

One d6 a turn serves every line and every monster. Until anybody takes damage, an opening may give
each monster's orders outright.
"""

from collections.abc import Sequence
from itertools import groupby, product
from statistics import mode
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Side
from payoffs.game import Game
from payoffs.positions.position import FightPosition
from payoffs.system.brawl import Array, Brawler, pack
from payoffs.system.lineup import lineup_of
from payoffs.system.state import Status
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import listing, quote
from solver.cards.lines import FACES, Card, Line, When, always, of_kind
from solver.cards.writing import kinds_of
from solver.questions.temperaments import suits

TARGET = "target"  # the choice of which foe goes first this turn, by his place in the order

_PLACES = ("the first", "the second", "the third", "the fourth", "the fifth")

TeamMove: TypeAlias = tuple[tuple[int, int, int], ...]
"""Each monster who stands, with his maneuver and his target."""

Opening: TypeAlias = tuple[TeamMove, ...]
"""A team move for each face of the d6, or none at all."""


class Plan(NamedTuple):
    """A brawl's card. What a foe has left is the damage that would drop him."""

    order: tuple[int, ...]  # the foes, the first target first
    lines: Card
    weak_at: int = 0  # a foe with no more than this left goes ahead of the order
    shares: tuple[int, ...] = ()  # [foe]: one attacker for every so many left; with none, all
    opening: Opening = ()

    @property
    def odd_shares(self) -> dict[int, int]:
        """By foe, the shares that differ from the commonest."""
        return {foe: n for foe, n in enumerate(self.shares) if n != mode(self.shares)}


class Standing(NamedTuple):
    """How everybody stands in many positions. Fighters are numbered through all their waves."""

    is_up: Array  # [position, monster]
    damage: Array
    condition: Array
    foe_left: Array  # [position, foe]: 0 unless he is up


class Orders(NamedTuple):
    """What the monsters do, as [position, monster, roll]. Ignore it for one who is not up."""

    maneuvers: Array  # places in his Brawler's
    targets: Array
    chances: Array  # [roll]: each face of the d6, and then each again with a lapse


class Choice(NamedTuple):
    """What some lines settle: the first target, or the maneuver of one kind of monster.

    A condition that takes maneuvers from a kind makes another choice, so every line is legal.
    """

    heading: str
    moves: list[str]
    labels: list[str]  # the same as people are shown them
    options: list[int]  # those of the moves that its lines may name, the boldest first
    exceptions: Sequence[tuple[When, ...]]  # conditions worth trying, as they would be read
    legal: list[int]  # the options, and those that are out of character


class Sides:
    """The monsters and their foes, as a card names them. The fallen are left out of its lines."""

    def __init__(self, game: Game, start: FightPosition, temperament: str | None) -> None:
        statuses, brawl = start.referee.statuses(start.state), pack(start.referee, start.state)
        self.monsters = [each for each in statuses if each["side"] == "you"]
        self.foes = [each for each in statuses if each["side"] == "foe"]
        self.most_monsters = max(map(len, _waves(self.monsters)))  # who fight at once
        self.foe_waves = [wave for wave in _waves(self.foes) if len(wave) > 1]  # with a choice
        self.foe_size = int(np.median([foe["drops_at"] or 0 for foe in self.foes]))
        self.maneuvers = [brawler.maneuvers for brawler in brawl.brawlers(Side.YOU)]
        self.choices = {TARGET: self._target_choice()}
        # [monster, condition]: the choice that he has to make, by its place in `choices`
        self._asked = np.zeros((len(self.monsters), len(brawl.conditions)), int)

        fighters, any_suits = lineup_of(start.referee.fighters[Side.YOU]).members, False
        for members in kinds_of(start):
            name, brawler = fighters[members[0]].title, brawl.brawlers(Side.YOU)[members[0]]
            suiting = _suiting(game, brawler, temperament)
            any_suits |= any(suiting)
            for first, legal in enumerate(brawler.options):
                alike = [n for n, other in enumerate(brawler.options) if other == legal]
                if first != alike[0]:
                    continue
                under = f" under {listing(brawl.conditions[n] for n in alike)}" if first else ""
                self._asked[np.ix_(members, alike)] = len(self.choices)
                self.choices[f"maneuver {len(self.choices)}"] = Choice(
                    heading=name + under,
                    moves=[str(move) for move in brawler.maneuvers],
                    labels=[brawler.moves.label(move) for move in brawler.maneuvers],
                    options=suiting[first] or legal,
                    exceptions=[] if under else self._exceptions(members),
                    legal=legal,
                )
        if not any_suits:
            raise SizeupError(
                f"temperament {quote(str(temperament))}: no maneuver of theirs suits it in a brawl,"
                " where nobody holds back."
            )

    def _target_choice(self) -> Choice:
        places = list(_PLACES[: max(map(len, self.foe_waves), default=1)])
        options = list(range(len(places)))
        found = [When("friends", None, 0)] if self.most_monsters > 1 else []
        found += [When("foes", count, count) for count in range(2, len(places) + 1)]
        found += [When("first_left", None, left) for left in marks(self.foe_size)]
        exceptions = [(when,) for when in found if self.foe_waves]
        return Choice("Targets", places, places, options, exceptions, options)

    def _exceptions(self, members: list[int]) -> list[tuple[When, ...]]:
        """The conditions that the lines of one kind may have."""
        has_friends = any(len(w) > 1 for w in _waves(self.monsters) if set(w) & set(members))
        endgames = [When("standing", None, 2)] if self.foe_waves else []
        endgames += [When("friends", None, 0)] if has_friends else []
        # At the end it often pays to guard and chip away, until one blow will do.
        far_off = [When("target_left", left + 1, None) for left in marks(self.foe_size)]

        found = [*endgames, *(When("target_left", None, left) for left in marks(self.foe_size))]
        found += [When("most_hurt", 1, None)] if has_friends else []
        drops_at = self.monsters[members[0]]["drops_at"] or 0
        found += [When("damage", damage, None) for damage in marks(drops_at)]
        foes = [foe + 1 for wave in _waves(self.foes) for foe in wave]
        found += [When("target", foe, foe) for foe in foes if len(foes) > 1]
        return [*product(endgames, far_off), *((when,) for when in found)]

    def plain_plan(self) -> Plan:
        """All gang up on the foe with the least left, and play their boldest."""
        left = [_left(foe) for foe in self.foes]
        choices = self.choices.items()
        return Plan(
            order=tuple(sorted(range(len(left)), key=left.__getitem__)),
            lines=tuple(Line("usual", asks, (), always(own.options[0])) for asks, own in choices),
        )

    def printed(self, plan: Plan) -> Card:
        """A plan's lines, less one that would only say to start with the first target."""
        aims = [line for line in plan.lines if line.asks == TARGET]
        is_idle = [line.play for line in aims] == [always(0)]
        return plan.lines[1:] if is_idle else plan.lines

    def length(self, plan: Plan) -> int:
        """How many lines a plan takes on the card."""
        on_targets = len(self.foe_waves) + bool(plan.weak_at) + bool(plan.shares)
        return len(set(plan.opening)) + on_targets + len(self.printed(plan))

    def choice_of(self, monster: int) -> Choice:
        """The choice that a monster makes when he is under no condition."""
        return list(self.choices.values())[int(self._asked[monster, 0])]

    def may_open_with(self, move: TeamMove) -> bool:
        """Whether a team move is in character, and stays legal under any condition."""
        choices = list(self.choices.values())
        return all(
            maneuver in choices[asked].options
            for monster, maneuver, _ in move
            for asked in self._asked[monster]
        )

    def follow(self, plan: Plan, now: Standing) -> Orders:
        """What a plan tells the monsters to do."""
        monsters = now.is_up.sum(axis=1)[:, None, None]
        foes = np.count_nonzero(now.foe_left, axis=1)[:, None, None]
        damage = (now.damage * now.is_up)[..., None]
        readings = {
            "standing": monsters + foes,
            "friends": monsters - 1,
            "foes": foes,
            "damage": damage,
            "most_hurt": (damage > 0) & (damage == damage.max(axis=1, keepdims=True)),
        }
        targets = self._targets(plan, now, readings)
        readings["target"] = targets + 1
        readings["target_left"] = now.foe_left[np.arange(len(targets))[:, None, None], targets]
        asked = self._asked[np.arange(len(self.monsters)), now.condition][..., None]
        numbers = {asks: number for number, asks in enumerate(self.choices)}
        maneuvers = np.zeros_like(targets)
        for line in reversed(of_kind(plan.lines, "exception", "usual")):
            if line.asks != TARGET:
                fits = _fits(line, readings) & (asked == numbers[line.asks])
                np.copyto(maneuvers, by_face(line), where=fits)
        if plan.opening:
            monster, maneuver, target = np.array(plan.opening).T
            at = np.ix_(self._is_at_start(now), monster[:, 0])
            maneuvers[at], targets[at] = maneuver, target
        if not (lapses := of_kind(plan.lines, "lapse")):
            return Orders(maneuvers, targets, np.full(6, 1 / 6))

        lapsed, chance = maneuvers.copy(), lapses[0].play[0][1] / FACES  # they share one roll
        for line in lapses:
            np.copyto(lapsed, line.moves[0], where=asked == numbers[line.asks])
        chances = np.repeat([1 - chance, chance], 6) / 6
        return Orders(np.dstack([maneuvers, lapsed]), np.dstack([targets, targets]), chances)

    def _is_at_start(self, now: Standing) -> Array:
        """[position]: whether nobody has taken damage since the start."""
        damage = [each["damage"] if each["status"] == "up" else -1 for each in self.monsters]
        left = [_left(foe) if foe["status"] == "up" else 0 for foe in self.foes]
        alike = np.hstack([np.where(now.is_up, now.damage, -1) == damage, now.foe_left == left])
        return np.asarray(alike.all(axis=1))

    def _targets(self, plan: Plan, now: Standing, readings: dict[str, Array]) -> Array:
        """[position, monster, face]: whom each attacks."""
        left, places = now.foe_left.astype(int), np.arange(len(self.foes))
        positions, standing = np.arange(len(left))[:, None, None], np.count_nonzero(left, axis=1)
        # Of two who are weak, the one with less left goes first.
        ranks = np.argsort(plan.order) + len(places) * np.minimum(left, plan.weak_at + 1)
        lined_up = np.where(left > 0, ranks, np.inf).argsort(axis=1)

        readings = {**readings, "first_left": left[positions, lined_up[:, :1, None]]}
        rolled = np.zeros((len(left), 1, 6), int)
        for line in reversed([line for line in plan.lines if line.asks == TARGET]):
            np.copyto(rolled, by_face(line), where=_fits(line, readings))
        # [position, face, place]: the rolled foe moves to the front of the others.
        first = (rolled[:, 0] % standing[:, None])[..., None]
        queue = lined_up[positions, np.where(places == 0, first, places - (places <= first))]
        if not plan.shares:
            return np.repeat(queue[:, None, :, 0], len(self.monsters), axis=1)

        taken = np.ceil(left / plan.shares)[positions, queue].cumsum(axis=2)  # attackers, so far
        ahead = (now.is_up.cumsum(axis=1) - 1)[..., None] % taken[:, None, :, -1]
        targets: Array = queue[positions, np.arange(6), (ahead[..., None] >= taken[:, None]).sum(3)]
        return targets


def marks(full: int) -> list[int]:
    """Amounts of damage to try as a bound: about every fifth of what drops a fighter."""
    step = max(1, full // 5)
    return list(range(step, full, step))


def by_face(line: Line) -> list[int]:
    """A line's move on each face of the d6."""
    return [move for move, faces in line.play for _ in range(6 * faces // FACES)]


def on_faces(line: Line, moves: Sequence[int]) -> Line:
    """A line with these moves on the faces of the d6."""
    runs = ((move, len(list(run)) * FACES // 6) for move, run in groupby(moves))
    return line._replace(play=tuple(runs))


def _fits(line: Line, readings: dict[str, Array]) -> Array:
    fits = np.array(True)
    for when in line.when:
        fits = fits & when.holds(readings[when.gauge])
    return fits


def _left(foe: Status) -> int:
    return (foe["drops_at"] or 0) - foe["damage"]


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


def _waves(side: Sequence[Status]) -> list[list[int]]:
    """The places of those who have not fallen, wave by wave."""
    waves: dict[int, list[int]] = {}
    for place, each in enumerate(side):
        if each["status"] != "down":
            waves.setdefault(each["wave"], []).append(place)
    return list(waves.values())
