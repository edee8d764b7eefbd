"""Rows of sides, each from weak to strong, among which to look for an encounter; and the sides
that are one small change from another."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement, pairwise
from typing import NamedTuple

from payoffs.game import Game
from payoffs.system.lineup import MOST_TOGETHER, Lineup
from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError

_MOST_WAVES = 6
_FINE = 0.03  # a miss that is not worth another step
_STEP = 0.1  # one foe more or fewer nearly always moves a close fight by twice this


class SideLadder(NamedTuple):
    rungs: Sequence[Lineup]  # from weak to strong
    start: int
    close: float = 0  # a miss so small that the next rung is seldom nearer


def side_of(*waves: Sequence[Combatant]) -> Lineup:
    return Lineup(tuple(map(tuple, waves)))


def mixtures(most: Mapping[Combatant, int], heroes: int) -> Iterator[SideLadder]:
    """Leaders with weaker company, beside them or before them; and wave after wave of one kind.

    `most` is how many of each kind are still too few, the weakest kind first.
    """
    kinds = [kind for kind in most if most[kind]]

    def promise(pair: tuple[Combatant, Combatant]) -> int:
        """Small sides are easier to run and to solve. Against a party, equals make coarse steps."""
        minions, bosses = most[pair[0]], most[pair[1]]
        return minions + bosses + 2 * (heroes - 1) * (minions <= bosses)

    for minion, boss in sorted(combinations_with_replacement(kinds, 2), key=promise):
        for leaders in dict.fromkeys([most[boss], (most[boss] + 1) // 2]):
            lead = [boss] * leaders
            guess = most[minion] * (most[boss] + 1 - leaders) // (most[boss] + 1)
            company = [[minion] * number for number in range(1, MOST_TOGETHER + 1)]
            yield SideLadder([side_of(first, lead) for first in company], guess, _STEP)
            if boss is minion:
                yield SideLadder([side_of(*[lead] * n) for n in range(2, _MOST_WAVES + 1)], 0)
            elif leaders < MOST_TOGETHER:
                yield SideLadder(
                    [side_of(lead + rest) for rest in company[:-leaders]], guess - 1, _STEP
                )


def variants(side: Lineup, kinds: Sequence[Combatant], harder: bool) -> Iterator[SideLadder]:
    """Steps finer than a whole foe: one after another gives way to the next kind in strength.

    A side is also made harder by a wave of the weakest before it.
    """
    following = dict(pairwise(kinds if harder else kinds[::-1]))
    waves, rungs = [list(wave) for wave in side.waves], []
    for number, wave in enumerate(side.waves):
        for member in reversed(wave):
            if member in following:
                waves[number].remove(member)
                waves[number].append(following[member])
                rungs.append(side_of(*(sorted(w, key=kinds.index, reverse=True) for w in waves)))
    if rungs:
        yield SideLadder(rungs, 0, _FINE) if harder else SideLadder(rungs[::-1], len(rungs), _FINE)
    if harder and len(side.waves) < 3:
        firsts = ([kinds[0]] * count for count in range(1, MOST_TOGETHER + 1))
        yield SideLadder([side_of(first, *side.waves) for first in firsts], 0, _FINE)


def headcounts(side: Lineup) -> Iterator[tuple[str, Lineup]]:
    """One more and one fewer of each kind of foe, in the last wave that has him."""
    for kind in dict.fromkeys(side.members):
        place = max(number for number, wave in enumerate(side.waves) if kind in wave)
        wave, at = side.waves[place], side.waves[place].index(kind)
        for word, others in (("more", (kind, kind)), ("fewer", ())):
            waves = list(side.waves)
            waves[place] = wave[:at] + others + wave[at + 1 :]
            with suppress(SizeupError):  # nobody is left, or too many stand together
                yield f"one {word} {kind.title}", side_of(*filter(None, waves))


def stat_changes(side: Lineup, game: Game) -> Iterator[tuple[str, Lineup]]:
    """One point of a stat, for all of a kind."""
    kinds = list(dict.fromkeys(side.members))
    for kind in kinds:
        for change, text in game.rulebook.nudges(kind, game.contest).items():
            moved = game.fighter(text)
            waves = ([moved if each == kind else each for each in wave] for wave in side.waves)
            yield f"{kind.title} {change}" if len(kinds) > 1 else change, side_of(*waves)
