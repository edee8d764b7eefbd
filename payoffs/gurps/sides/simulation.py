"""Many fights with sides at once, as arrays. They are played as brawls to the end."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import ENDLESS, Ending, Side
from payoffs.gurps import resolution
from payoffs.gurps.scoreboards import Numbers
from payoffs.gurps.sides.gauntlet import Gauntlet
from payoffs.gurps.sides.members import Bout
from payoffs.gurps.sides.progress import Ledger
from payoffs.system.lineup_odds import Progress
from payoffs.system.state import State

_STAND_OFF = 25  # turns in a row that could hurt nobody, after which a fight is taken for endless


class Fights(NamedTuple):
    """Fights between the same two waves. The last axis of each array is the fight."""

    number: Numbers
    turn: Numbers
    quiet: Numbers  # turns since anybody could have been hurt
    free: Numbers  # [member, fight]: the two axes of his Body
    forced: Numbers
    up: Numbers
    condition: Numbers

    @staticmethod
    def at(bout: Bout, state: State, count: int) -> Fights:
        """`bout` has both waves whole."""
        members = bout.members
        up = np.array([member.stands(state) for member in members])
        free, forced = np.array([m.body.axes(m.alone(state)) for m in members]).T * up
        condition = np.array([state.get(member.key("condition"), 0) for member in members])
        each = (np.repeat(part[:, None], count, axis=1) for part in (free, forced, up, condition))
        turn = np.full(count, state.get("turn", 1))
        return Fights(np.arange(count), turn, np.zeros(count, int), *each)

    def some(self, which: Numbers) -> Fights:
        return Fights(*(part.compress(which, axis=-1) for part in self))


Chooser: TypeAlias = Callable[[Bout, Fights], tuple[Numbers, Numbers]]
"""[member, fight]: places in his `brawl_maneuvers`, and his targets' places in the bout."""


class Results(NamedTuple):
    endings: tuple[Ending, ...]
    ended: Numbers  # [fight]: a place in `endings`
    turns: float  # on average
    progress: Progress


def dice_for(gauntlet: Gauntlet, seed: int) -> list[np.random.Generator]:
    """Each side's own, which follow it: to swap the sides only mirrors the fights."""
    yours, his = (lineup.text for lineup in gauntlet.lineups)
    return [np.random.default_rng([abs(seed), seed < 0, side ^ (yours > his)]) for side in Side]


def simulate(
    gauntlet: Gauntlet,
    state: State,
    choose: Chooser,
    count: int,
    rngs: Sequence[np.random.Generator],
    advance: Callable[[float], None] = lambda _: None,
) -> Results:
    first, ledger = gauntlet.present(state), Ledger(gauntlet, gauntlet.bout(state))
    endings = (*gauntlet.endings, ENDLESS._replace(worth=gauntlet.rules.draw))
    ended, turns = np.full(count, len(endings) - 1), 0
    waiting = {first.waves: [Fights.at(first, state, count)]}
    while waiting:
        bout = gauntlet.whole(min(waiting))
        fights = _joined(waiting.pop(bout.waves))
        while len(fights.number):
            turns, was = turns + len(fights.number), fights.up
            fights = _turn(gauntlet, bout, fights, choose, rngs)
            weight = np.full(len(fights.number), 1 / count)
            ledger.add(bout, weight, was, fights.up, fights.free + fights.forced)
            going = fights.quiet < (np.inf if gauntlet.rules.last_turn else _STAND_OFF)
            for which, later in _departures(gauntlet, bout, fights):
                going &= ~which
                if isinstance(later, Ending):
                    ended[fights.number[which]] = endings.index(later)
                    advance(int(which.sum()))
                else:
                    arrivals = _stepped_in(gauntlet, bout, fights.some(which), later.waves)
                    waiting.setdefault(later.waves, []).append(arrivals)
            fights = fights.some(going)
    return Results(endings, ended, turns / count, ledger.progress())


def _turn(
    gauntlet: Gauntlet,
    bout: Bout,
    fights: Fights,
    choose: Chooser,
    rngs: Sequence[np.random.Generator],
) -> Fights:
    melee, (picks, targets) = gauntlet.melee(bout), choose(bout, fights)
    dice = [
        rngs[member.side].integers(1, 7, (3, picks.shape[1]), np.int8) for member in bout.members
    ]
    rolls = np.array(dice, np.int32).sum(axis=1)
    blows = melee.blows(picks, targets, fights.condition)
    hit = resolution.hits(gauntlet.rules, blows.skill, rolls)
    risky = ((blows.chance * blows.points + blows.riposte > 0) & fights.up).any(axis=0)
    harm = melee.harm(picks, targets, fights.condition, hit & fights.up, ~hit & fights.up)
    wounds = zip(bout.members, fights.free, fights.forced, harm.points, harm.to_ht, strict=True)
    free, forced, down = map(np.array, zip(*(m.body.hurt(*own) for m, *own in wounds), strict=True))
    up, quiet = fights.up & ~down, (fights.quiet + 1) * ~risky
    return Fights(fights.number, fights.turn + 1, quiet, free * up, forced * up, up, harm.condition)


def _departures(
    gauntlet: Gauntlet, bout: Bout, fights: Fights
) -> Iterator[tuple[Numbers, Bout | Ending]]:
    """The fights in which a wave has fallen or the time is up, with what follows."""
    standing = [own.any(axis=0) for own in np.split(fights.up, [len(bout.of(Side.YOU))])]
    late = fights.turn > (gauntlet.rules.last_turn or np.inf)
    for gone in product((False, True), repeat=2):
        which = (standing[0] != gone[0]) & (standing[1] != gone[1]) & (late | any(gone))
        if which.any():
            fallen = [member for member in bout.members if gone[member.side]]
            yield which, gauntlet.onward(bout, fallen, late=True)


def _stepped_in(gauntlet: Gauntlet, bout: Bout, fights: Fights, waves: tuple[int, int]) -> Fights:
    later = gauntlet.whole(waves)
    fresh = Fights.at(later, gauntlet.opening(later), len(fights.number))
    for place, member in enumerate(later.members):
        if member in bout.members:
            old = bout.members.index(member)
            rested = member.body.healed(fights.free[old], fights.forced[old], gauntlet.rules.rest)
            (fresh.free[place], fresh.forced[place]), fresh.up[place] = rested, fights.up[old]
    return fresh._replace(number=fights.number)


def _joined(parts: Sequence[Fights]) -> Fights:
    return Fights(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))
