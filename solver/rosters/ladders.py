"""Where the search looks: ladders of made-up foes, of groups of monsters, and of tuned bosses.

The generators give batches of ladders, and read the search's trials to choose the next batch.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias, cast

from payoffs.system.lineup import MOST_TOGETHER, lineup_of
from payoffs.text.errors import SizeupError
from solver.rosters.foes import Foe, Monster
from solver.rosters.search import Ladder, Search

Batches: TypeAlias = Iterator[list[Ladder]]

_BATCH = 4  # ladders that are climbed at once
_KINDS = 6  # of monster, that are mixed into a group
_MOST_WAVES = 5
_MOST_POINTS = 300  # that a boss's stats are moved by

# In choosing a foe to go on from, each of these counts as a miss of so much.
_STALENESS = 0.03  # a ladder that has been climbed from him already
_CHANGE = 0.3  # having as many points moved as the boss to beat


def _formed(search: Search, monster: Monster, size: int) -> Foe:
    """So many of one kind in the shape asked for, or as near to that many as the shape allows."""
    shape = search.wishes.shape
    if shape == "gauntlet":
        size = max(2, size)
        return Foe.of([monster] * (size // 2), [monster] * (size - size // 2))
    if shape == "boss":
        return Foe.of([monster])
    return Foe.of([monster] * min(MOST_TOGETHER, max(2 if shape == "mob" else 1, size)))


def _best_first(
    promising: Callable[[], dict[Foe, float]], ladders_from: Callable[[Foe], Iterator[Ladder]]
) -> Batches:
    """Ladders from foes already tried, the nearest first. `promising` gives each his distance."""
    ladders: dict[Foe, Iterator[Ladder]] = {}
    used, spent = Counter[Foe](), set[Foe]()
    while distances := {foe: far for foe, far in promising().items() if foe not in spent}:
        batch: list[Ladder] = []
        while distances and len(batch) < _BATCH:
            foe = min(distances, key=lambda foe: distances[foe] + _STALENESS * used[foe])
            if (ladder := next(ladders.setdefault(foe, ladders_from(foe)), None)) is None:
                spent.add(foe)
                del distances[foe]
            elif ladder.rungs:
                batch.append(ladder)
                used[foe] += 1
        yield batch


def _onward(steps: Sequence[Foe], harder: bool) -> Ladder:
    """The ladder of some steps away from a foe, to be climbed from the first."""
    return Ladder(steps) if harder else Ladder(steps[::-1], len(steps) - 1)


# Made-up foes


def made_up(search: Search, style: str | None) -> Batches:
    """The rulebook's ladders of rivals, the plainest first, each in a few numbers."""
    heroes = lineup_of(search.judge.party).width
    sizes = [heroes, (heroes + 1) // 2, 1]
    if search.wishes.shape in ("mob", "gauntlet"):
        sizes = [heroes, max(3, heroes + heroes // 2)]

    def rows() -> Iterator[tuple[Foe, ...]]:
        for texts in _rivals(search, style):
            every = (tuple(_formed(search, Monster(text), n) for text in texts) for n in sizes)
            yield from dict.fromkeys(every)

    waiting = rows()
    while batch := list(islice(waiting, _BATCH)):
        yield [Ladder(rungs, _likeliest_rung(search, rungs)) for rungs in batch]


def plain_rivals(search: Search, style: str | None) -> list[Monster]:
    """A few made-up fighters with the first hero's skill, from whom to make a boss."""
    rows = ([Foe.of([Monster(text)]) for text in texts] for texts in _rivals(search, style))
    return [row[_likeliest_rung(search, row)].members[0] for row in islice(rows, 3)]


def _rivals(search: Search, style: str | None) -> Iterator[Sequence[str]]:
    game = search.judge.scorer.game
    return game.rulebook.rivals(lineup_of(search.judge.party).members[0], style, game.contest)


def _likeliest_rung(search: Search, rungs: Sequence[Foe]) -> int:
    """The rung as skilled as the nearest foe of that art and number, or else as the first hero."""

    def sort_of(foe: Foe) -> tuple[str, int]:
        return foe.members[0].source.split()[0], len(foe.members)

    def skill(foe: Foe) -> int:
        return cast(int, search.judge.sheet(foe.members[0]).facts["skill"])

    aim = cast(int, search.judge.party.facts["skill"])
    if alike := [foe for foe in search.tried if sort_of(foe) == sort_of(rungs[0])]:
        aim = skill(min(alike, key=search.distance))
    return min(max(0, aim - skill(rungs[0])), len(rungs) - 1)


# The GM's own monsters


def ranked(search: Search, monsters: Sequence[Monster]) -> list[Monster]:
    """Monsters from weak to strong, by a screen of one for each hero, or of a boss alone.

    Any who cannot be tried are left out.
    """
    judge, heroes = search.judge, lineup_of(search.judge.party).width
    packs = {monster: _formed(search, monster, heroes) for monster in monsters}
    judge.check_many(list(packs.values()))
    search.screen("Ranking the monsters", packs.values())
    if not search.tried:
        raise SizeupError(next(iter(search.refusals.values())))
    usable = [monster for monster in monsters if packs[monster] in search.tried]
    return sorted(usable, key=lambda monster: -round(search.tried[packs[monster]].lead, 9))


def groups(search: Search, monsters: Sequence[Monster]) -> Batches:
    """Packs of one kind, then mixtures made from the nearest. The monsters run weak to strong."""
    kinds = monsters[:: math.ceil(len(monsters) / _KINDS)]
    heroes, sizes = lineup_of(search.judge.party).width, range(1, 2 * MOST_TOGETHER + 1)
    packs = [list(dict.fromkeys(_formed(search, kind, size) for size in sizes)) for kind in kinds]
    yield [
        Ladder(pack, pack.index(_formed(search, kind, heroes)))
        for kind, pack in zip(kinds, packs, strict=True)
    ]
    yield from _best_first(
        lambda: {foe: search.distance(foe) for foe in search.tried if not search.fits(foe)},
        lambda foe: _regroupings(search, foe, kinds, monsters),
    )


def _regroupings(
    search: Search, foe: Foe, kinds: Sequence[Monster], monsters: Sequence[Monster]
) -> Iterator[Ladder]:
    """The ways to bring a foe nearer, kind by kind: in the place of others, or else added."""
    harder, (*earlier, last) = search.is_weak(foe), foe.waves
    may_add_wave = harder and search.wishes.shape != "mob" and len(foe.waves) < _MOST_WAVES

    def strongest_first(wave: Sequence[Monster]) -> list[Monster]:
        return sorted(wave, key=monsters.index, reverse=True)

    def swaps(kind: Monster) -> Iterator[Foe]:
        waves = [list(wave) for wave in foe.waves]
        for wave, members in zip(waves, foe.waves, strict=True):
            for place, member in reversed(list(enumerate(members))):
                if member != kind and (monsters.index(kind) > monsters.index(member)) == harder:
                    wave[place] = kind
                    yield Foe.of(*map(strongest_first, waves))

    for kind in dict.fromkeys([last[-1], *(kinds if harder else kinds[::-1])]):
        company = [[kind] * count for count in range(1, MOST_TOGETHER + 1)]
        ways = [list(swaps(kind))]
        if harder:
            room = company[: MOST_TOGETHER - len(last)]
            ways.append([Foe.of(*earlier, strongest_first([*last, *more])) for more in room])
        if may_add_wave:
            ways.append([Foe.of(first, *foe.waves) for first in company])
        yield from (_onward(steps, harder) for steps in ways)


# Bosses


def nearest_bosses(search: Search, monsters: Sequence[Monster]) -> list[Foe]:
    """The monsters to tune: those who fit, and those next to where too weak turns too strong."""
    row, count = [Foe.of([monster]) for monster in monsters], search.wishes.count
    if sum(map(search.fits, row)) >= count:
        return []
    weak = sum(map(search.is_weak, row))
    if 0 < weak < len(row):  # either of the two might take the smaller change
        count = max(2, count)
    nearest = sorted(row, key=lambda foe: (not search.fits(foe), abs(row.index(foe) + 0.5 - weak)))
    return nearest[:count]


def tunings(search: Search, sheet: Foe) -> Batches:
    """One boss, with fewer and fewer points of his stats moved.

    All the stats together show how many points will do. Then each is moved alone, from the sheet
    and from every version tried. Left to run out, this tries every smaller change that could fit.
    """
    if search.fits(sheet):
        return
    harder = search.is_weak(sheet)

    def versions() -> list[Foe]:
        return [foe for foe in search.tried if foe.members[0].source == sheet.members[0].source]

    def to_beat() -> int:
        """The least change that fits; or else a few points over the least that went too far."""
        fitting = [foe.points for foe in versions() if search.fits(foe)]
        too_far = [foe.points + 6 for foe in versions() if search.is_weak(foe) != harder]
        return min(fitting or too_far, default=0)

    def promise(foe: Foe, most: int) -> float:
        """One who went too far has points to give back. One who is sure to fall short is last."""
        trial = search.tried[foe]
        if trial.is_sure and search.is_weak(foe) == harder and not search.fits(foe):
            return 1 + search.distance(foe)
        return _CHANGE * (foe.points / most + search.wishes.miss(trial))

    def promising() -> dict[Foe, float]:
        most = to_beat()
        return {foe: promise(foe, most) for foe in versions() if 0 < foe.points <= most}

    def ladders_from(boss: Foe) -> Iterator[Ladder]:
        """Toward the odds by each stat; or if he fits, back toward the sheet."""
        moves, fits, is_weak = dict(boss.members[0].moves), search.fits(boss), search.is_weak(boss)
        first_steps = []
        for stat in moves if fits else _stats(search, boss):
            is_raised = moves[stat] > 0 if stat in moves else is_weak
            up = not is_raised if fits else is_weak
            steps = _moved(search, boss, [stat], up, to_beat() - 1)
            if up != is_raised:  # back as far as the sheet
                steps = steps[: abs(moves[stat])]
            first_steps += steps[:1]
            # The far end first: one trial there shows if the whole ladder falls short.
            rungs = steps if up else steps[::-1]
            yield Ladder(rungs, len(rungs) - 1 if up else 0, lean=1 if is_raised else -1)
        yield from (Ladder([step]) for step in first_steps)

    together = _moved(search, sheet, _stats(search, sheet), harder, _MOST_POINTS)
    yield [_onward(together, harder)]
    yield list(ladders_from(sheet))
    yield from _best_first(promising, ladders_from)


def _stats(search: Search, boss: Foe) -> list[str]:
    """The stats to tune. A point of HT does what one of ST does, so it waits until ST runs out."""
    stats = search.judge.stats(boss.members[0])
    st_has_room = "st" in stats and stats["st"].least < stats["st"].value < stats["st"].most
    return [name for name in stats if not (name == "ht" and st_has_room)]


def _moved(search: Search, boss: Foe, names: Sequence[str], up: bool, most: int) -> list[Foe]:
    """A boss with a point moved each time, from each of some stats in turn, to `most` in all."""
    [monster], steps = boss.members, list[Foe]()
    room = {
        name: stat.most - stat.value if up else stat.value - stat.least
        for name, stat in search.judge.stats(monster).items()
    }
    for name in (name for turn in range(max(room.values())) for name in names if turn < room[name]):
        monster = monster.moved(name, 1 if up else -1)
        if (step := Foe.of([monster])).points > most:
            break
        steps.append(step)
    return steps
