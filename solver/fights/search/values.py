"""What the search has learned of a brawl's positions: a first guess, a network and a table."""

import copy
import os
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


def K(name, default):
    return type(default)(os.environ.get("K_" + name, default))


_FINE, _COARSE = 40, 20  # rows for a reading: one each up to the first, and so many for the rest
_KNOTS = 5
_MOST_LESSONS = 300_000


class Learner:
    """The values of one brawl, and the lessons that they were fitted to."""

    def __init__(self, rules: BrawlRules, rng: np.random.Generator) -> None:
        self.rules = rules
        self._lessons: list[tuple[Array, Array]] = []  # by round: positions and their scores
        self._rounds = 0
        row_of, sources, shares = _lay_out(rules)
        # Only `random` is sure to give the same numbers in every release of numpy.
        shape = sources.max() + 1, UNITS
        weights = (rng.random(shape) - 0.5).astype(np.float32) * np.float32(K("INIT", 0.5))
        weights[: DIRECT + 1] *= np.float32(0)
        weights[LEAD] = np.linspace(-4, 4, UNITS)
        weights[DIRECT, 0] = K("GAIN", 12.0)
        rows = np.zeros((len(sources), UNITS), np.float32)
        self._training = Training(
            sources,
            shares,
            weights,
            momentum=np.zeros_like(weights),
            variance=np.zeros_like(weights),
            slopes=np.zeros_like(weights),
            row_slopes=np.zeros_like(rows),
            sums=np.zeros(UNITS, np.float32),
        )
        strength = _strengths(rules)
        empty = np.zeros(1, np.uint64), np.zeros(1)
        self.values = Values(strength, _reserves(rules, strength), row_of, rows, *empty)
        self._fit(rules.entrances, np.zeros(1), steps=0)

    def copy(self) -> "Learner":
        """One that goes on learning by itself."""
        other = copy.copy(self)
        other._lessons = list(self._lessons[-1:])
        other._training = copy.deepcopy(self._training)
        other.values = self.values._replace(rows=self.values.rows.copy())
        other._listed = self._listed
        return other

    _listed = ()

    def learn(self, positions: Array, scores: Array, listed: Array, visits: Array) -> int:
        """Take in a round's lessons, and forget the oldest. Returns the work done."""
        self._rounds += 1
        self._lessons.append((positions, scores))
        kept = self._lessons[-max(2, min(K("WINDOW", 8), (self._rounds + 1) // 2)) :]
        while len(kept) > 1 and sum(len(each) for _, each in kept) > _MOST_LESSONS:
            kept.pop(0)
        self._lessons = kept
        steps = int(K("STEPS0", 20) + len(scores) * K("EPOCHS", 16.0) / 64)
        self._fit(*map(np.concatenate, zip(*kept, strict=True)), steps)

        few = (positions[:, :-1, LEFT] > 0).sum(axis=1) <= FEW
        few |= visits >= K("VISITS",3)
        self._listed = [*self._listed, (positions[few], listed[few])][
            -max(1, min(K("TWINDOW", 12), (self._rounds + 1) // 2)) :
        ]
        positions, scores = map(np.concatenate, zip(*self._listed, strict=True))
        size = 1 << (2 * len(scores)).bit_length()
        keys, listed = np.zeros(size, np.uint64), np.zeros(size)
        list_positions(positions, scores, keys, listed)
        self.values = self.values._replace(keys=keys, listed=listed)
        return steps * (64 * 30 * positions.shape[1] + 60 * len(self.values.rows))

    def _fit(self, positions: Array, scores: Array, steps: int) -> None:
        seed = np.uint64(self._rounds)
        fit(
            self.rules,
            self.values,
            self._training,
            positions,
            scores,
            steps,
            K("RATE", 0.02),
            K("DECAY", 0.02),
            seed,
        )


def _sides_of_kinds(rules: BrawlRules) -> tuple[list[int], list[int]]:
    sides = np.split(rules.entrances[:, :-1], [rules.split], axis=1)
    first, second = (np.unique(own[own[..., LEFT] > 0][:, KIND]).tolist() for own in sides)
    return first, second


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
        rows = np.concatenate(victims)
        if rate[rows[:, KIND]].all():
            lasts.append(float((rows[:, LEFT] / rate[rows[:, KIND]]).sum()))
    if rules.last_turn:
        lasts.append(rules.last_turn * (len(waves[0]) + len(waves[1]) - 1))
    return min(lasts, default=1.0)  # if nobody can be hurt, that is soon seen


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
            lasts = (left[1:] + K("WASTE", 0.5) * sizes[foes, kind].mean()) / softness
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
            shares.append([1.0, 1 - part, part, K("OWN", 0.4)])
        weights = own + count
    return row_of, np.array(sources, np.int32), np.array(shares, np.float32)
