"""Where the search looks: ladders of made-up foes, of groups of monsters, and of tuned bosses.

Each generator gives batches of ladders, and reads the search's trials to choose the next batch.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, islice, pairwise
from typing import TypeAlias, cast

from payoffs.system.lineup import MOST_TOGETHER, lineup_of
from payoffs.text.errors import SizeupError
from solver.rosters.foes import SCREEN, Foe, Monster
from solver.rosters.scores import Pair
from solver.rosters.search import CLOSE, Ladder, Search

Batches: TypeAlias = Iterator[list[Ladder]]

_BATCH = 6  # ladders that are climbed at once
_SCOUTS = 3  # the first batch of made-up foes, which shows the others where to start
_KINDS = 6  # of monster, that are combined
_MOST_WAVES = 6
_STEP = 0.1  # one foe more or fewer nearly always moves a close fight by twice this
_MENDABLE = 0.3  # a miss that a small change may close
_MOST_POINTS = 300  # that a boss's stats are moved by
_ROUNDS = 2  # of trading one stat for another, that a boss gets even from a tiring search


def _heroes(search: Search) -> int:
    """How many of the party fight at once."""
    return lineup_of(search.judge.party).width


# Made-up foes


def made_up(search: Search, style: str | None) -> Batches:
    """The rulebook's ladders of rivals, the plainest first, each in every formation."""
    rows = (
        [Foe.of(*([Monster(text)] * size for size in sizes)) for text in texts]
        for texts in _rivals(search, style)
        for sizes in _formations(search)
    )
    climbed: list[list[Foe]] = []
    while not search.has_enough() and (batch := list(islice(rows, _BATCH if climbed else _SCOUTS))):
        yield [Ladder(rungs, _start(search, rungs, climbed), CLOSE) for rungs in batch]
        climbed += batch


def plain_rivals(search: Search, style: str | None) -> list[Monster]:
    """A few made-up fighters with the first hero's skill, from whom to make a boss."""
    ladders = islice(_rivals(search, style), _SCOUTS)
    return [Monster(texts[_as_skilled(search, texts)]) for texts in ladders]


def _rivals(search: Search, style: str | None) -> Iterator[Sequence[str]]:
    game = search.judge.scorer.game
    return game.rulebook.rivals(lineup_of(search.judge.party).members[0], style, game.contest)


def _formations(search: Search) -> list[tuple[int, ...]]:
    """The sizes of the waves in which made-up foes come."""
    heroes = _heroes(search)
    half = (heroes + 1) // 2
    formations: list[tuple[int, ...]]
    if search.wishes.shape == "mob":
        formations = [(max(2, heroes),), (min(MOST_TOGETHER, heroes + max(2, half)),)]
    elif search.wishes.shape == "gauntlet":
        formations = [(heroes, heroes), (half, half, half)]
    else:
        formations = [(heroes,), (half,), (1,)]
    return list(dict.fromkeys(formations))


def _start(search: Search, rungs: Sequence[Foe], climbed: Sequence[Sequence[Foe]]) -> int:
    """Where the most similar ladder came nearest, or else at the first hero's skill."""

    def likeness(other: Sequence[Foe]) -> tuple[bool, bool, int]:
        # Fighter text starts with the art, and goes on to the stats.
        own, his = (foe.members[0].source.split() for foe in (rungs[0], other[0]))
        same_size = len(rungs[0].members) == len(other[0].members)
        return same_size, own[0] == his[0], len({*own} & {*his})

    if alike := [other for other in climbed if len(other) == len(rungs)]:
        like = max(alike, key=likeness)
        if tried := [rung for rung, foe in enumerate(like) if foe in search.tried]:
            return min(tried, key=lambda rung: search.wishes.miss(search.tried[like[rung]]))
    return _as_skilled(search, [foe.members[0].source for foe in rungs])


def _as_skilled(search: Search, texts: Sequence[str]) -> int:
    """The place of the fighter whose skill is nearest to the first hero's."""
    own = cast(int, search.judge.party.facts["skill"])
    skills = [cast(int, search.judge.sheet(Monster(text)).facts["skill"]) for text in texts]
    return min(range(len(texts)), key=lambda place: abs(skills[place] - own))


# The GM's own monsters


def ranked(search: Search, monsters: Sequence[Monster]) -> list[Monster]:
    """Monsters from weak to strong, by a screen of one for each hero, or of a boss alone.

    Any who cannot be tried are left out.
    """
    judge, size = search.judge, 1 if search.wishes.shape == "boss" else _heroes(search)
    packs = {monster: Foe.of([monster] * size) for monster in monsters}
    pairs = [Pair(judge.party, judge.side(pack)) for pack in packs.values()]
    judge.scorer.check_time(len(pairs), judge.scorer.needs(pairs, judge.effort(SCREEN)).seconds)
    search.look_at("Ranking the monsters", packs.values(), SCREEN)
    if not search.tried:
        raise SizeupError(next(iter(search.refusals.values())))

    def strength(monster: Monster) -> tuple[float, float, float]:
        """Where the end is sure, the heroes who fall tell them apart, and then the time taken."""
        found = search.tried[packs[monster]].forecast
        assert found
        score, turns = found.score.value, found.chances.turns
        fallen = sum(fall["chance"] for fall in found.progress.falls if fall["side"] == "you")
        return -round(score, 2), round(fallen, 1), turns if score > 0.5 else -turns

    return sorted((each for each in monsters if packs[each] in search.tried), key=strength)


def groups(search: Search, monsters: Sequence[Monster]) -> Batches:
    """Packs of one kind, then mixtures and gauntlets, with variants of the near misses.

    The `monsters` run from weak to strong.
    """
    heroes, kinds = _heroes(search), monsters
    if len(monsters) > _KINDS:  # keep those of whom one, as many, or twice as many are a match
        sizes = sorted({1, max(2, heroes), min(MOST_TOGETHER, max(3, 2 * heroes))})
        rows = [[Foe.of([each] * size) for each in monsters] for size in sizes]
        yield [Ladder(row, len(row) // 2) for row in rows]
        places = {at for row in rows for at in _about_right(search, row, _KINDS // len(sizes))}
        kinds = [monsters[place] for place in sorted(places)]

    packs = [[Foe.of([kind] * n) for n in range(1, MOST_TOGETHER + 1)] for kind in kinds]
    yield [Ladder(pack, heroes - 1) for pack in packs]
    most = {
        kind: max((len(foe.members) for foe in pack if _is_weak(search, foe)), default=0)
        for kind, pack in zip(kinds, packs, strict=True)
    }
    fresh = (each for each in _mixtures(most, heroes) if search.wishes.allows(each.rungs[0]))
    yield list(islice(fresh, _BATCH))

    varied: set[Foe] = set()
    while not search.has_enough():
        misses = [foe for foe in _near_misses(search, kinds) if foe not in varied][:2]
        varied.update(misses)
        batch = [ladder for foe in misses for ladder in _variants(search, foe, kinds)]
        batch += islice(fresh, _BATCH - len(batch))
        if not (batch or misses):
            return
        yield batch


def _is_weak(search: Search, foe: Foe) -> bool:
    return foe in search.tried and search.wishes.is_weak(search.tried[foe])


def _about_right(search: Search, row: Sequence[Foe], count: int) -> list[int]:
    """The places in a row that are nearest to where it turns from too weak to too strong."""
    last_weak = max((place for place, foe in enumerate(row) if _is_weak(search, foe)), default=-1)
    return sorted(range(len(row)), key=lambda place: abs(place - last_weak - 0.5))[:count]


def _mixtures(most: Mapping[Monster, int], heroes: int) -> Iterator[Ladder]:
    """Leaders with weaker company, beside them or before them; and wave after wave of one kind.

    `most` is how many of each kind are still too few, the weakest kind first.
    """
    if not (kinds := [kind for kind in most if most[kind]]):
        # All are too strong, so the nearest that each shape can come is two of the weakest.
        weakest = next(iter(most))
        yield Ladder([Foe.of([weakest], [weakest])])
        yield Ladder([Foe.of([weakest, weakest])])

    def promise(pair: tuple[Monster, Monster]) -> int:
        """Small sides are easier to run and to solve. Against a party, equals make coarse steps."""
        minions, leaders = most[pair[0]], most[pair[1]]
        return minions + leaders + (2 * (heroes - 1) if minions <= leaders else 0)

    for minion, leader in sorted(combinations_with_replacement(kinds, 2), key=promise):
        for count in dict.fromkeys([most[leader], (most[leader] + 1) // 2]):
            lead = [leader] * count
            guess = most[minion] * (most[leader] + 1 - count) // (most[leader] + 1)
            company = [[minion] * number for number in range(1, MOST_TOGETHER + 1)]
            yield Ladder([Foe.of(first, lead) for first in company], guess, _STEP)
            if leader == minion:
                yield Ladder([Foe.of(*[lead] * n) for n in range(2, _MOST_WAVES + 1)])
            elif count < MOST_TOGETHER:
                yield Ladder([Foe.of(lead + rest) for rest in company[:-count]], guess - 1, _STEP)


def _near_misses(search: Search, kinds: Sequence[Monster]) -> list[Foe]:
    """The foes made of these kinds who do not fit, but might after a small change."""
    wishes = search.wishes
    misses = [
        foe
        for foe, trial in search.tried.items()
        if {*foe.members} <= {*kinds} and not wishes.fits(trial) and wishes.miss(trial) < _MENDABLE
    ]
    return sorted(misses, key=lambda foe: wishes.miss(search.tried[foe]))


def _variants(search: Search, foe: Foe, kinds: Sequence[Monster]) -> list[Ladder]:
    """Steps finer than a whole fighter: one after another gives way to the next kind in strength.

    A foe is also made harder by a wave of the weakest before him.
    """
    harder, ladders = _is_weak(search, foe), []
    following = dict(pairwise(kinds if harder else kinds[::-1]))
    waves, rungs = [list(wave) for wave in foe.waves], []
    for number, wave in enumerate(foe.waves):
        for member in reversed(wave):
            if member in following:
                waves[number].remove(member)
                waves[number].append(following[member])
                rungs.append(Foe.of(*(sorted(w, key=kinds.index, reverse=True) for w in waves)))
    if rungs:
        ladders.append(
            Ladder(rungs, 0, CLOSE) if harder else Ladder(rungs[::-1], len(rungs), CLOSE)
        )
    if harder and len(foe.waves) < 3:
        firsts = ([kinds[0]] * count for count in range(1, MOST_TOGETHER + 1))
        ladders.append(Ladder([Foe.of(first, *foe.waves) for first in firsts], 0, CLOSE))
    return [ladder for ladder in ladders if search.wishes.allows(ladder.rungs[0])]


# Bosses


def bosses(search: Search, monsters: Sequence[Monster]) -> Batches:
    """The monsters nearest to the odds, with fewer and fewer points of their stats moved.

    All the stats together show how many points will do, and then each is tried alone. After that,
    near misses get a second stat, and those who fit give back what they do not need.
    """
    row = [Foe.of([monster]) for monster in monsters]
    sheets = [row[place] for place in _about_right(search, row, search.wishes.count + 1)]
    if not (sheets := [foe for foe in sheets if not search.wishes.fits(search.tried[foe])]):
        return
    if search.has_enough():
        return
    yield [_tuning(search, sheet, _stats(search, sheet), _MOST_POINTS) for sheet in sheets]
    yield [
        _from_afar(_tuning(search, sheet, [stat], 2 * _points_to_beat(search, sheet)))
        for sheet in sheets
        for stat in _stats(search, sheet)
    ]

    varied, rounds = set(sheets), 0
    while True:
        rounds += 1
        picked = search.pick(search.tried)
        fitting = [foe for foe in picked if search.wishes.fits(search.tried[foe])]
        batch = [ladder for foe in fitting if foe not in varied for ladder in _retreats(foe)]
        varied.update(fitting)
        if rounds <= _ROUNDS or not (search.is_tiring and fitting):
            wanted = {foe.members[0].source for foe in picked}
            for sheet in (each for each in sheets if each.members[0].source in wanted):
                batch += _second_stats(search, sheet, varied)
        if not batch:
            return
        yield batch


def _stats(search: Search, boss: Foe) -> list[str]:
    return list(search.judge.stats(boss.members[0]))


def _versions(search: Search, sheet: Foe) -> list[Foe]:
    """All that have been tried of one boss."""
    return [foe for foe in search.tried if foe.members[0].source == sheet.members[0].source]


def _points_to_beat(search: Search, sheet: Foe) -> int:
    """The least change that has made a boss fit; or else a few more than took him past the odds."""
    versions = _versions(search, sheet)
    if fitting := [foe.points for foe in versions if search.wishes.fits(search.tried[foe])]:
        return min(fitting)
    past = [foe.points for foe in versions if _is_weak(search, foe) != _is_weak(search, sheet)]
    return min(past) + 5 if past else 0


def _tuning(search: Search, boss: Foe, stats: Sequence[str], points: int) -> Ladder:
    """A boss with up to so many points moved toward the odds, from each of some stats in turn."""
    step, monster = 1 if _is_weak(search, boss) else -1, boss.members[0]
    room = {
        name: stat.most - stat.value if step > 0 else stat.value - stat.least
        for name, stat in search.judge.stats(monster).items()
    }
    in_turn = (name for turn in range(points) for name in stats if turn < room[name])
    rungs = [boss]
    for name in islice(in_turn, points):
        monster = monster.moved(name, step)
        rungs.append(Foe.of([monster]))
    return Ladder(rungs[::step], 0 if step > 0 else len(rungs) - 1, lean=step)


def _from_afar(ladder: Ladder) -> Ladder:
    """The same from its other end, where one trial shows if the whole ladder falls short."""
    return ladder._replace(start=len(ladder.rungs) - 1 - ladder.start)


def _second_stats(search: Search, sheet: Foe, varied: set[Foe]) -> list[Ladder]:
    """Each stat of the nearest miss that could still be the least change. He is then `varied`."""
    wishes, most = search.wishes, _points_to_beat(search, sheet) - 1
    misses = [foe for foe in _versions(search, sheet) if foe.points < most and foe not in varied]
    if not misses:
        return []
    base = min(misses, key=lambda foe: (round(wishes.miss(search.tried[foe]), 2), foe.points))
    varied.add(base)
    return [
        _from_afar(_tuning(search, base, [stat], most - base.points))
        for stat in _stats(search, base)
    ]


def _retreats(boss: Foe) -> Iterator[Ladder]:
    """For each stat that is moved, the way back to the sheet, from one point short of a boss."""
    [monster] = boss.members
    for stat, points in monster.moves:
        step = 1 if points > 0 else -1
        rungs = [Foe.of([monster.moved(stat, -step * back)]) for back in range(abs(points) + 1)]
        yield Ladder(rungs[::-step], len(rungs) - 2 if step > 0 else 1, lean=step)
