"""What the search has learned of a brawl's positions: a first guess, a network and a table."""

import copy
import math
from itertools import product

import numpy as np

from payoffs.system.brawl import (
    BANK,
    CONDITION,
    FIELDS,
    GUARD,
    HT_LEFT,
    KIND,
    LEFT,
    SEES,
    STRIKE,
    TO_HT,
    TURN,
    WAVE,
    Array,
    BrawlRules,
)
from solver.kernels.brawl.value import (
    DIRECT,
    FEW,
    LEAD,
    UNITS,
    Training,
    Values,
    fit,
    list_positions,
)

_FINE, _COARSE = 40, 20  # rows for a reading: one each up to the first, and so many for the rest
_KNOTS = 5
_OWN_SHARE = 0.4  # of a row's own weights: under 1, so that it learns mostly with its neighbours
_FIRST_GAIN = 12.0  # log-odds for a whole lead in strength, before anything is learned
_BATCH, _EPOCHS, _LEAST_STEPS = 64, 16, 20  # each new lesson brings about _EPOCHS draws
_RATE, _PLENTY = 0.02, 3000  # with fewer lessons the rate is lower, or they are learned by heart
# Old lessons come from worse play, so only the later half of the rounds is kept, up to these.
_NETWORK_ROUNDS, _TABLE_ROUNDS, _MOST_LESSONS = 8, 12, 300_000
_TURN_SECONDS = 3e-7  # times the cube of a position's rows
_OFTEN = 3  # visits in a round, which put a position in the table however many stand


class Learner:
    """The values of one brawl, and the lessons that they were fitted to."""

    def __init__(self, rules: BrawlRules) -> None:
        self.rules, self._rounds = rules, 0
        self._lessons: list[tuple[Array, Array]] = []  # by round: positions and their scores
        self._listed: list[tuple[Array, Array]] = []  # those of them that go in the table
        row_of, sources, shares = _lay_out(rules)
        weights = _first_weights(sources.max() + 1)
        rows = np.zeros((len(sources), UNITS), np.float32)
        momentum, variance, slopes = np.zeros((3, *weights.shape), np.float32)
        self._training = Training(
            sources, shares, weights, momentum, variance, slopes, rows.copy(), rows[0].copy()
        )
        strength = _strengths(rules)
        no_table = np.zeros(1, np.uint64), np.zeros(1)
        self.values = Values(strength, _reserves(rules, strength), row_of, rows, *no_table)
        self._fit(rules.entrances, np.zeros(1), steps=0)

    def copy(self) -> "Learner":
        """One that goes on learning by itself, and so heeds only the last of the old lessons."""
        other = copy.copy(self)
        other._lessons, other._training = self._lessons[-1:], copy.deepcopy(self._training)
        other.values = self.values._replace(rows=self.values.rows.copy())
        return other

    def learn(self, positions: Array, scores: Array, visits: Array) -> int:
        """Take in a round's lessons, and forget the oldest. Returns the work done."""
        self._rounds += 1
        later_half = (self._rounds + 1) // 2
        kept = [*self._lessons, (positions, scores)][-max(2, min(_NETWORK_ROUNDS, later_half)) :]
        while len(kept) > 1 and sum(len(each) for _, each in kept) > _MOST_LESSONS:
            kept.pop(0)
        self._lessons, steps = kept, _LEAST_STEPS + len(scores) * _EPOCHS // _BATCH
        self._fit(*_joined(kept), steps)

        worth_listing = (visits >= _OFTEN) | ((positions[:, :-1, LEFT] > 0).sum(axis=1) <= FEW)
        new = positions[worth_listing], scores[worth_listing]
        self._listed = [*self._listed, new][-min(_TABLE_ROUNDS, later_half) :]
        positions, scores = _joined(self._listed)
        size = 1 << (2 * len(scores)).bit_length()
        keys, listed = np.zeros(size, np.uint64), np.zeros(size)
        list_positions(positions, scores, keys, listed)
        self.values = self.values._replace(keys=keys, listed=listed)
        return steps * (_BATCH * 30 * len(self.rules.entrances[0]) + 60 * len(self.values.rows))

    def _fit(self, positions: Array, scores: Array, steps: int) -> None:
        draws = np.random.default_rng(self._rounds).random((steps, _BATCH))
        batches = (draws * len(scores)).astype(np.int64)
        rate = _RATE * min(1.0, math.sqrt(len(scores) / _PLENTY))
        fit(self.rules, self.values, self._training, positions, scores, batches, rate)


def _joined(lessons: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    positions, scores = zip(*lessons, strict=True)
    return np.concatenate(positions), np.concatenate(scores)


def _first_weights(count: int) -> Array:
    """Small random weights that are not read out yet, so that the first guess stands alone."""
    # Only `random` is sure to give the same numbers in every release of numpy.
    weights = (np.random.default_rng(0).random((count, UNITS)) - 0.5).astype(np.float32) / 2
    weights[: DIRECT + 1] = 0
    weights[LEAD], weights[DIRECT, 0] = np.linspace(-4, 4, UNITS), _FIRST_GAIN
    return weights


def _sides_of_kinds(rules: BrawlRules) -> tuple[list[int], list[int]]:
    sides = np.split(rules.entrances[:, :-1], [rules.split], axis=1)
    first, second = (np.unique(own[own[..., LEFT] > 0][:, KIND]).tolist() for own in sides)
    return first, second


def on_guard(rules: BrawlRules, side: int) -> BrawlRules:
    """The rules, with each of a side held to his safest option while three or more stand."""
    menus, harms = rules.menus.copy(), (rules.chance * rules.points).sum(axis=0)
    for kind in _sides_of_kinds(rules)[side]:
        for menu in menus[kind, :, 0]:
            safest = menu[0] + harms[rules.options[menu[0] : menu[1], GUARD]].argmin()
            menu[:] = safest, safest + 1
    return rules._replace(menus=menus)


def _harm_rates(rules: BrawlRules) -> tuple[Array, Array]:
    """[striker's kind, victim's]: the best mean damage against any guard, and that blow's size."""
    kinds = len(rules.unhurt)
    rates, sizes = np.zeros((kinds, kinds)), np.zeros((kinds, kinds))
    menus = [rules.options[start:stop] for start, stop in rules.menus[:, 0, 0]]
    first, second = _sides_of_kinds(rules)
    for striker, victim in [*product(first, second), *product(second, first)]:
        cells = np.ix_(menus[striker][:, STRIKE], menus[victim][:, GUARD])
        points = np.minimum(rules.points[cells], rules.unhurt[victim, LEFT])
        means = (rules.chance[cells] * points).mean(axis=1)
        rates[striker, victim] = means.max()
        sizes[striker, victim] = points[means.argmax()].mean()
    return rates, sizes


def likely_turns(rules: BrawlRules, position: Array) -> float:
    """About how long the fight will take: until the side that gives way sooner has none left."""
    rates, lasts = _harm_rates(rules)[0], []
    waves = []
    for side, places in enumerate((slice(rules.split), slice(rules.split, -1))):
        rows = [position[places], *rules.entrances[position[-1, WAVE + side] :, places]]
        waves.append([own[own[:, LEFT] > 0] for own in rows if own[:, LEFT].any()])
    for victims, strikers in (waves, waves[::-1]):
        rate = np.mean([rates[wave[:, KIND]].sum(axis=0) for wave in strikers], axis=0)
        kinds, left = np.concatenate(victims)[:, [KIND, LEFT]].T
        if rate[kinds].all():
            lasts.append(float((left / rate[kinds]).sum()))
    if rules.last_turn:
        lasts.append(rules.last_turn * (len(waves[0]) + len(waves[1]) - 1))
    return min(lasts, default=1.0)  # if nobody can be hurt, that is soon seen


def turn_seconds(rules: BrawlRules) -> float:
    """About what the search of one turn takes, on average over a fight."""
    guards = (rules.options[start:stop, GUARD] for start, stop in rules.menus[:, 0, 0])
    # Where a guard lessens damage, it matters greatly who guards, and the mixes are long.
    is_guessing = any(np.ptp(rules.points[:, own], axis=1).any() for own in guards)
    return float(_TURN_SECONDS * rules.entrances.shape[1] ** 3 * (6 if is_guessing else 1))


def _strengths(rules: BrawlRules) -> Array:
    """[kind, LEFT]: the root of the damage that he deals in a turn times what he can still take.

    By Lanchester's square law, such strengths add up within a side.
    """
    rates, sizes = _harm_rates(rules)
    rates = np.maximum(rates, 0.01)
    left = np.arange(rules.unhurt[:, LEFT].max() + 1)
    strength = np.zeros((len(rates), len(left)))
    first, second = _sides_of_kinds(rules)
    for own, foes in ((first, second), (second, first)):
        usual = rates[np.ix_(foes, own)].mean()
        for kind in own:
            softness = rates[foes, kind].mean() / usual
            # The blow that drops him wastes about half of its points.
            lasts = (left[1:] + sizes[foes, kind].mean() / 2) / softness
            strength[kind, 1:] = np.sqrt(rates[kind, foes].mean() * lasts)
    return strength


def _reserves(rules: BrawlRules, strength: Array) -> Array:
    fighters = rules.entrances[:, :-1]
    each = strength[fighters[..., KIND], fighters[..., LEFT]]
    reserves = np.zeros((2, len(fighters) + 1))
    for side, own in enumerate(np.split(each, [rules.split], axis=1)):
        reserves[side, :-1] = np.cumsum(own.sum(axis=1)[::-1] ** 2)[::-1]
    return reserves


def _readings(rules: BrawlRules) -> dict[tuple[int, int], int]:
    """By kind and field, the highest reading. The clock is the last kind."""
    most = {}
    for kind, unhurt in enumerate(rules.unhurt.tolist()):
        most[kind, LEFT] = unhurt[LEFT]
        most[kind, HT_LEFT] = unhurt[HT_LEFT] if rules.options[:, TO_HT].any() else 0
        most[kind, CONDITION] = len(rules.fading) - 1
        most[kind, BANK] = rules.menus.shape[2] - 2
    clock = len(rules.unhurt)
    most[clock, WAVE] = rules.waves
    most[clock, WAVE + 1] = rules.second_waves if rules.second_waves > 1 else 0
    most[clock, TURN], most[clock, SEES] = rules.last_turn, 2
    return most


def _lay_out(rules: BrawlRules) -> tuple[Array, Array, Array]:
    """The network's row for each reading, and the weights that each row blends, with their shares.

    A row blends weights of its own, those of its whole field, and those of the two nearest of a few
    knots along the field. So what is learned of one wound carries over to its neighbours.
    """
    readings = _readings(rules)
    row_of = np.zeros((len(rules.unhurt) + 1, FIELDS, max(readings.values()) + 2), np.int32)
    sources = [[row] * 4 for row in range(DIRECT + 1)]
    shares = [[1.0, 0.0, 0.0, 0.0]] * (DIRECT + 1)
    weights = DIRECT + 1
    for (kind, field), most in readings.items():
        if not most:
            continue
        levels = np.arange(most)
        if most > _FINE + _COARSE:
            levels[_FINE:] = _FINE + (levels[_FINE:] - _FINE) * _COARSE // (most - _FINE)
        row_of[kind, field, 1 : most + 1] = len(sources) + levels
        count = int(levels[-1]) + 1
        whole, knots, own = weights, weights + 1, weights + 1 + _KNOTS
        for level in range(count):
            knot, part = divmod(level * (_KNOTS - 1) / count, 1)
            sources.append([whole, knots + int(knot), knots + int(knot) + 1, own + level])
            shares.append([1.0, 1 - part, part, _OWN_SHARE])
        weights = own + count
    return row_of, np.array(sources, np.int32), np.array(shares, np.float32)
