"""The turn tables of a brawl: every side's orders against the other's."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from payoffs.contest.contest import Contest, Floats, Move, Outcomes, Side, Size, Turn
from payoffs.gurps.conditions import Conditions
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboards import Numbers
from payoffs.gurps.sides.melee import Harm, Melee
from payoffs.gurps.sides.members import Bout
from payoffs.gurps.sides.orders import MemberOrder, Orders

HOPELESS = 10**9  # boards or outcomes: past this, the rest is not worth counting
_COUNTED = 5000


class Stance(NamedTuple):
    """A phase of a bout. In a brawl, only the conditions vary."""

    conditions: tuple[int, ...]  # each member's
    sees: int = 0
    bank: int = 0
    foe_bank: int = 0


class BoutTables(NamedTuple):
    """The half of a bout that knows nothing of boards."""

    phases: list[Stance]  # the starts come first
    moves: tuple[Sequence[Move], Sequence[Move]]
    turns: Sequence[Turn]
    outcomes: Outcomes
    points: Numbers  # [member, event]
    to_ht: Numbers


class BrawlTables:
    def __init__(self, rules: Rules, bout: Bout) -> None:
        self.rules, self.bout, self.members = rules, bout, bout.members
        self.melee = Melee(rules, bout.members)
        self._conditions = Conditions.of(rules)

    def size(self) -> Size:
        """Of one board. It counts orders and builds no table."""
        cells = phases = 1
        for place, member in enumerate(self.members):
            foes = self.melee.foes[place]
            cells *= len(member.brawl_options(0)) * len(foes)
            left = {n for foe in foes for n in self.melee.slips[foe].leaves.tolist()}
            effects = {self._conditions[number].effect for number in left | {0}}
            phases *= sum(condition.effect in effects for condition in self._conditions)
        outcomes = phases * cells * 2 ** len(self.members)
        events = math.prod(map(self._events, Side)) if outcomes < HOPELESS else 1
        return Size(1, phases, min(events, outcomes), phases * cells, outcomes)

    def _events(self, side: Side) -> int:
        """The ways to hurt a side in one turn. Past a point, they are bounded and not counted."""
        victims = [place for place, member in enumerate(self.members) if member.side is side]
        strikers = self.melee.foes[victims[0]]
        hurts: list[set[tuple[Any, ...]]] = []
        for striker in strikers:
            blows = {victim: self.melee.between(striker, victim) for victim in victims}
            hurts.append(
                {
                    (victim, *amounts)
                    for victim, blow in blows.items()
                    for amounts in zip(blow.points.flat, blow.to_ht.flat, strict=True)
                }
            )
        ripostes = {n for striker in strikers for n in self.melee.slips[striker].riposte if n}
        hurts += [{(victim, n, 0) for n in ripostes} for victim in victims]
        # Each victim's damage and what of it is forced, side by side; at first nobody is hurt.
        most = np.array([(m.fighter.collapses_at, m.fighter.ht) for m in self.members]).ravel()
        ways, uncounted = np.zeros((1, len(most)), int), 1
        for own in hurts:
            if len(ways) * len(own) > _COUNTED:
                uncounted *= len(own) + 1
                continue
            steps = np.zeros((len(own) + 1, len(self.members), 2), int)
            for step, (victim, *amounts) in zip(steps, own, strict=False):
                step[victim] = amounts
            sums = np.minimum(ways[:, None] + steps.reshape(len(steps), -1), most)
            ways = np.array(list(set(map(tuple, sums.reshape(-1, len(most)).tolist()))))
        return len(ways) * uncounted

    def phased(self, starts: Sequence[Stance]) -> BoutTables:
        phases = {start.conditions: number for number, start in enumerate(starts)}
        listed: tuple[dict[Move, int], dict[Move, int]] = {}, {}
        limits = [(member.fighter.collapses_at, member.fighter.ht) for member in self.members]
        most = np.array(limits).T[:, :, None, None]  # more than drops him is the same event
        most[1] *= np.array([member.body.apart for member in self.members])[:, None, None]
        spans, kinds = (most.ravel() + 1).tolist(), [len(self._conditions)] * len(self.members)
        turns, blocks, pooled, waiting = [], [], 0, list(phases)
        for phase in waiting:  # grows as phases are found
            orders, chance, harm = self._table(phase)
            hurts = [*np.minimum(harm.points, most[0]), *np.minimum(harm.to_ht, most[1])]
            possible = chance > 0
            codes, following = _distinct(_codes(harm.condition, kinds)[possible])
            found = list(map(tuple, np.transpose(np.unravel_index(codes, kinds)).tolist()))
            waiting += [each for each in found if each not in phases]
            numbers = np.array([phases.setdefault(each, len(phases)) for each in found], np.int32)
            event = _codes(hurts, spans)[possible]
            blocks.append((possible.sum(axis=1), chance[possible], event, numbers[following]))
            rows, columns = (
                np.array([known.setdefault(move, len(known)) for move in moves], np.int32)
                for known, moves in zip(listed, orders, strict=True)
            )
            cells = np.arange(pooled, pooled + len(chance), dtype=np.int32).reshape(len(rows), -1)
            turns.append(Turn(rows, columns, cells))
            pooled += len(chance)
        counts, chances, codes, onward = map(np.concatenate, zip(*blocks, strict=True))
        codes, event = _distinct(codes)
        points, to_ht = np.split(np.array(np.unravel_index(codes, spans), np.int32), 2)
        return BoutTables(
            list(map(Stance, phases)),
            (list(listed[0]), list(listed[1])),
            turns,
            Outcomes(_starts(counts), chances, event, onward),
            points,
            to_ht,
        )

    def exchange(self, phase: Sequence[int]) -> Contest:
        (rows, columns), chance, harm = self._table(phase)
        signs = np.array([1 if member.side else -1 for member in self.members])
        possible = chance > 0
        margins, event = _distinct(np.tensordot(signs, harm.points, 1)[possible])
        down, across = (np.arange(len(moves), dtype=np.int32) for moves in (rows, columns))
        cells = np.arange(len(chance), dtype=np.int32).reshape(len(rows), -1)
        return Contest.of_one_turn(
            (tuple(rows), tuple(columns)),
            (Turn(down, across, cells),),
            Outcomes(_starts(possible.sum(axis=1)), chance[possible], event, 0 * event),
            margins.tolist(),
        )

    def _table(self, phase: Sequence[int]) -> tuple[list[list[Orders]], Floats, Harm]:
        """Each side's orders; and [cell, who hit] the chance, and [member, ...] the harm."""
        options = [
            np.array(list(product(member.brawl_options(condition), foes)))
            for member, condition, foes in zip(self.members, phase, self.melee.foes, strict=True)
        ]
        count = len(options)
        grid = np.indices([len(own) for own in options]).reshape(count, -1, 1)
        picks, targets = np.moveaxis(
            np.array([own[at] for own, at in zip(options, grid, strict=True)]), -1, 0
        )
        conditions = np.array(phase)[:, None, None]
        hit = np.indices([2] * count).reshape(count, 1, -1) == 0
        blows = self.melee.blows(picks, targets, conditions)
        chance = math.prod(map(np.where, hit, blows.chance, 1 - blows.chance))
        orders = [
            [self._order(place, *option) for option in own.tolist()]
            for place, own in enumerate(options)
        ]
        yours = len(self.bout.of(Side.YOU))
        sides = [list(map(Orders, product(*own))) for own in (orders[:yours], orders[yours:])]
        return sides, np.asarray(chance), self.melee.harm(picks, targets, conditions, hit, ~hit)

    def _order(self, place: int, pick: int, target: int) -> MemberOrder:
        choice = len(self.melee.foes[place]) > 1
        return MemberOrder(
            self.members[place].brawl_maneuvers[pick], self.members[target].number * choice
        )


def _codes(digits: Numbers | list[Numbers], spans: list[int]) -> Numbers:
    return np.asarray(np.ravel_multi_index(tuple(digits), spans))


def _distinct(codes: Numbers) -> tuple[Numbers, Numbers]:
    """The codes that occur, and each entry's place among them."""
    found = np.unique(codes)
    return found, found.searchsorted(codes).astype(np.int32)


def _starts(counts: Numbers) -> Numbers:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
