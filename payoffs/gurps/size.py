"""An upper bound on the size of a tactical contest. It counts slips and builds no table."""

import math
from collections.abc import Iterable
from functools import cache, partial
from itertools import product

import numpy as np

from payoffs.contest.contest import Side, Size
from payoffs.gurps.members import Bout, Member
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboard import Scoreboard
from payoffs.gurps.turn import blow

_HOPELESS = 10**9  # boards or outcomes: past this, the rest is not worth counting
_MOST_SUMS = 5000  # past this, the ways to hurt a side are bounded and not counted


def size_of(scoreboard: Scoreboard, first: Bout) -> Size:
    """The size of the contest from a bout on."""
    if scoreboard.is_one_on_one:
        return bout_size(scoreboard, first)
    size = cache(partial(bout_size, scoreboard))
    # A large brawl has too many bouts to list, so the largest of each two waves are tried first.
    largest, work = [], 0
    for waves in product(*(range(first.waves[s], len(scoreboard.waves[s])) for s in Side)):
        whole = scoreboard.whole((waves[0], waves[1]))
        yours, his = (first.of(s) if waves[s] == first.waves[s] else whole.of(s) for s in Side)
        largest.append(size(Bout(whole.waves, yours + his)))
        work += largest[-1].boards + 10 * largest[-1].outcomes
        if work > _HOPELESS:
            return Size.of_parts(largest)
    return Size.of_parts([size(bout) for bout in scoreboard.bouts(first)])


def bout_size(scoreboard: Scoreboard, bout: Bout) -> Size:
    """The size of one bout."""
    boards = math.prod(scoreboard.board_shape(bout))
    if bout.is_duel:
        return _duel_size(scoreboard, bout, boards)
    phases = math.prod(len(_conditions_met(bout, member)) for member in bout.members)
    cells = phases
    for member in bout.members:
        cells *= len(member.moves.in_brawl(0)) * len(bout.of(member.side.other))
    outcomes = cells * 2 ** len(bout.members)
    events = 1
    if outcomes < _HOPELESS:
        events = math.prod(_ways_to_hurt(scoreboard.rules, bout, side) for side in Side)
    return Size(boards, phases, min(events, outcomes), cells, outcomes)


def _duel_size(scoreboard: Scoreboard, bout: Bout, boards: int) -> Size:
    rules = scoreboard.rules
    options, blows = [], []  # each side's: how many maneuvers by [condition, bank], and harms
    for member, foe in (bout.members, bout.members[::-1]):
        known, met = member.moves, _conditions_met(bout, member)
        levels = np.array([known.level_under(condition) for condition in met])
        points = levels[:, None] + np.arange(known.bank_limit + 1)
        spent = known.slips(np.arange(len(known.maneuvers))).spent
        options.append(np.searchsorted(spent[::-1], points, "right"))
        kinds = {known.conditions.fresh(known.conditions[condition].name) for condition in met}
        harms = {(0, 0)} | _harms(rules, bout, member, foe, kinds)
        ripostes = {0} | _ripostes(bout, member)
        blows.append(len({(dealt + more, to_ht) for dealt, to_ht in harms for more in ripostes}))
    # A next-turn bank is what was held back, so as a rule the banks tell who has the look.
    staggers = any(condition.effect.stagger for condition in scoreboard.conditions)
    by_banks = rules.bank == "next-turn" and (rules.sizing_up == "most-held" or not staggers)
    looks = 1 if by_banks or rules.sizing_up == "off" else 3
    cells = math.prod(int(counts.sum()) for counts in options)
    with_full_banks = math.prod(int(counts[:, -1].sum()) for counts in options)
    return Size(
        boards=boards,
        phases=looks * options[0].size * options[1].size,
        events=sum(blows) if scoreboard.nets else math.prod(blows),
        cells=looks * cells,
        outcomes=4 * (cells if rules.bank == "any-time" else with_full_banks),
        slowness=_slowness(rules),
    )


def _slowness(rules: Rules) -> float:
    """Measured: fighters who can hide behind their defense circle through every bank."""
    if rules.bank == "off" or rules.last_turn:
        return 1
    weight = min(3, max(1, rules.defense_weight))
    return (2, 4, 60)[weight - 1] if rules.bank == "any-time" else weight


def _ever_legal(bout: Bout, member: Member) -> list[int]:
    """The places of the maneuvers that a member may play in a bout, under any condition."""
    known = member.moves
    if bout.is_duel:
        return list(range(len(known.maneuvers)))
    by_level = {known.level_under(number): number for number in range(len(known.conditions))}
    return sorted({place for number in by_level.values() for place in known.in_brawl(number)})


def _effects_played(bout: Bout, member: Member) -> set[str]:
    if not member.moves.effects:
        return set()
    return {member.moves.maneuvers[place].effect for place in _ever_legal(bout, member)} - {""}


def _conditions_met(bout: Bout, member: Member) -> list[int]:
    """The conditions that his foes can put a member under, and none."""
    effects = {""}.union(*(_effects_played(bout, foe) for foe in bout.of(member.side.other)))
    return [n for n, condition in enumerate(member.moves.conditions) if condition.name in effects]


def _ripostes(bout: Bout, member: Member) -> set[int]:
    """What a member's ripostes can do."""
    return {member.moves.effects[name].riposte for name in _effects_played(bout, member)} - {0}


def _harms(
    rules: Rules, bout: Bout, striker: Member, victim: Member, conditions: Iterable[int] = (0,)
) -> set[tuple[int, int]]:
    """All that one hit can do: its points, and how many of them go to HT."""
    # One maneuver for each attack and effect will do, against one for each defense and effect.
    own, theirs = striker.moves.maneuvers, victim.moves.maneuvers
    rows = {(own[n].attack, own[n].effect): [n] for n in _ever_legal(bout, striker)}
    columns = {(theirs[n].defense, theirs[n].effect): n for n in _ever_legal(bout, victim)}
    slips = striker.moves.slips(np.array(list(rows.values())))
    answer = victim.play(victim.moves.slips(np.array(list(columns.values()))))
    harms: set[tuple[int, int]] = set()
    for condition in conditions:
        strike = blow(rules, striker.play(slips, condition), answer)
        points, to_ht = strike.points.ravel().tolist(), strike.to_ht.ravel().tolist()
        harms.update(zip(points, to_ht, strict=True))
    return harms


def _ways_to_hurt(rules: Rules, bout: Bout, side: Side) -> int:
    """How many different things one turn of a brawl can do to a side."""
    victims, strikers = bout.of(side), bout.of(side.other)
    # Each of these is one fighter's blow or one's miss, with all that it can do, and to whom.
    sources = [
        {(n, *harm) for n, v in enumerate(victims) for harm in _harms(rules, bout, striker, v)}
        for striker in strikers
    ]
    ripostes = set[int]().union(*(_ripostes(bout, striker) for striker in strikers))
    sources += [{(n, points, 0) for points in ripostes} for n in range(len(victims))]

    most = np.array([(v.fighter.collapses_at, v.fighter.ht) for v in victims]).ravel()
    sums, uncounted = np.zeros((1, len(most)), int), 1
    for harms in sources:
        if len(sums) * len(harms) > _MOST_SUMS:
            uncounted *= len(harms) + 1
            continue
        steps = np.zeros((len(harms) + 1, len(victims), 2), int)  # the last does nothing
        for step, (victim, *harm) in zip(steps, harms, strict=False):
            step[victim] = harm
        added = np.minimum(sums[:, None] + steps.reshape(len(steps), -1), most)
        sums = np.array(list(set(map(tuple, added.reshape(-1, len(most)).tolist()))))
    return len(sums) * uncounted
