"""What a position is worth to the first side: from a table if it is there, and else by a network.

The network gives log-odds. It adds up a row of weights for each reading of each fighter who stands,
keeps the sums that are above 0, and weighs them. That corrects a first guess from the two sides'
strengths, so a network that has learned nothing still plays sensibly.
"""

import math
from typing import NamedTuple

import numpy as np

from payoffs.system.brawl import FIELDS, GOING, KIND, LEFT, LOST, WAVE, WON, Array, BrawlRules
from solver.kernels.brawl.turn import key_of, places_of, settle, standing
from solver.kernels.compiler import compiled, inlined

UNITS = 32  # the sums
READOUT, LEAD, DIRECT = range(3)  # the first rows: each sum's weight, and the first guess's
FEW = 5  # fighters: while no more stand, every way that their rolls can go is weighed
# A win is worth this much less if it costs the whole side. Without that, all play would tie in a
# fight that is sure to be won, and fighters would be thrown away. The scores reported leave it out.
_TOLL = 0.01
_MOST_LOG_ODDS = 30.0
_DECAY = 0.02  # of the weights, so that what is not learned again is slowly forgotten


class Values(NamedTuple):
    strength: Array  # [kind, LEFT]
    reserves: Array  # [side, wave]: the squared strengths of its later waves, added
    row_of: Array  # [kind, field, reading]: a row of `rows`, or 0 for none
    rows: Array  # [row, unit]
    keys: Array  # the table, open-addressed; 0 marks an empty place
    listed: Array


class Training(NamedTuple):
    """The weights. Each row of the network blends a few, so that like wounds learn alike."""

    sources: Array  # [row, term]: rows of `weights`
    shares: Array
    weights: Array  # [weight, unit]
    momentum: Array
    variance: Array
    slopes: Array  # room for the gradient of `weights`
    row_slopes: Array  # and of `Values.rows`
    sums: Array


@inlined
def worth(rules: BrawlRules, values: Values, position: Array, sums: Array) -> float:
    """The score of a position in which blows have just landed. It is settled in place."""
    ending = settle(rules, position)
    if ending in (WON, LOST):
        start, stop = places_of(rules, position, int(ending == LOST))
        toll = _TOLL * (1 - standing(position, start, stop) / (stop - start))
        return 1 - toll if ending == WON else toll
    if ending != GOING:
        return rules.draw
    slot = _slot(values.keys, key_of(position))
    if values.keys[slot]:
        return float(values.listed[slot])
    return logistic(log_odds(rules, values, position, sums))


@inlined
def _slot(keys: Array, key: np.uint64) -> np.uint64:
    """Where a key is in the table, or would go."""
    mask = np.uint64(len(keys) - 1)
    slot = key & mask
    while keys[slot] and keys[slot] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


@compiled
def list_positions(positions: Array, scores: Array, keys: Array, listed: Array) -> None:
    """Put scores in a table. Of two for one position, the later holds."""
    for number in range(len(positions)):
        key = key_of(positions[number])
        slot = _slot(keys, key)
        keys[slot], listed[slot] = key, scores[number]


@inlined
def logistic(log_odds: float) -> float:
    """Nearly 1 / (1 + exp(-x)), by arithmetic that every machine rounds alike."""
    odds = 1.0 + min(abs(log_odds), _MOST_LOG_ODDS) / 64
    for _ in range(6):
        odds *= odds
    return odds / (1.0 + odds) if log_odds > 0 else 1.0 / (1.0 + odds)


@inlined
def _lead(rules: BrawlRules, values: Values, position: Array) -> float:
    """The first guess. Those who fight together add their strengths, and waves their squares."""
    clock = len(position) - 1
    first = second = 0.0
    for place in range(clock):
        kind, left = np.uint16(position[place, KIND]), np.uint16(position[place, LEFT])
        if place < rules.split:
            first += values.strength[kind, left]
        else:
            second += values.strength[kind, left]
    first = math.sqrt(first * first + values.reserves[0, position[clock, WAVE]])
    second = math.sqrt(second * second + values.reserves[1, position[clock, WAVE + 1]])
    return (first - second) / (first + second + 1e-9)


@inlined
def log_odds(rules: BrawlRules, values: Values, position: Array, sums: Array) -> float:
    """The network's answer. It leaves each unit's sum, or 0, in `sums`."""
    rows, lead = values.rows, np.float32(_lead(rules, values, position))
    for unit in range(UNITS):
        sums[unit] = lead * rows[LEAD, unit]
    for place in range(len(position)):
        if position[place, LEFT]:
            kind = np.uint16(position[place, KIND])
            for field in range(1, FIELDS):
                row = np.uint32(values.row_of[kind, field, np.uint16(position[place, field])])
                if row:
                    for unit in range(UNITS):
                        sums[unit] += rows[row, unit]
    for unit in range(UNITS):
        sums[unit] = max(sums[unit], np.float32(0))
    even = odd = np.float32(0)  # two running totals, which the processor adds side by side
    for unit in range(0, UNITS, 2):
        even += sums[unit] * rows[READOUT, unit]
        odd += sums[unit + 1] * rows[READOUT, unit + 1]
    return float(even + odd + lead * rows[DIRECT, 0])


@compiled
def fit(
    rules: BrawlRules,
    values: Values,
    training: Training,
    positions: Array,
    scores: Array,
    batches: Array,
    rate: float,
) -> None:
    """Move the network towards the scores of each batch of positions: Adam on the cross-entropy."""
    for step in range(len(batches) + 1):
        _blend(training, values.rows)
        if step == len(batches):
            return
        for number in batches[step]:
            position = positions[number]
            error = logistic(log_odds(rules, values, position, training.sums)) - scores[number]
            _add_slopes(rules, values, training, position, np.float32(error / batches.shape[1]))
        _descend(training, np.float32(rate * (1 - step / len(batches))))


@inlined
def _blend(training: Training, rows: Array) -> None:
    for row in range(len(rows)):
        for unit in range(UNITS):
            rows[row, unit] = training.row_slopes[row, unit] = 0
        for term in range(training.sources.shape[1]):
            source, share = np.uint32(training.sources[row, term]), training.shares[row, term]
            for unit in range(UNITS):
                rows[row, unit] += share * training.weights[source, unit]


@inlined
def _add_slopes(
    rules: BrawlRules, values: Values, training: Training, position: Array, error: np.float32
) -> None:
    sums, slopes = training.sums, training.row_slopes
    lead = np.float32(_lead(rules, values, position))
    slopes[DIRECT, 0] += error * lead
    for unit in range(UNITS):
        slopes[READOUT, unit] += error * sums[unit]
        # From here on it holds the slope of the sum.
        sums[unit] = error * values.rows[READOUT, unit] if sums[unit] > 0 else np.float32(0)
        slopes[LEAD, unit] += lead * sums[unit]
    for place in range(len(position)):
        if position[place, LEFT]:
            kind = np.uint16(position[place, KIND])
            for field in range(1, FIELDS):
                row = np.uint32(values.row_of[kind, field, np.uint16(position[place, field])])
                if row:
                    for unit in range(UNITS):
                        slopes[row, unit] += sums[unit]


@inlined
def _descend(training: Training, rate: np.float32) -> None:
    weights, slopes = training.weights, training.slopes
    for row in range(len(training.sources)):
        for term in range(training.sources.shape[1]):
            source, share = np.uint32(training.sources[row, term]), training.shares[row, term]
            for unit in range(UNITS):
                slopes[source, unit] += share * training.row_slopes[row, unit]
    for row in range(len(weights)):
        keep = np.float32(1) - rate * np.float32(_DECAY) if row > DIRECT else np.float32(1)
        for unit in range(UNITS):
            slope = slopes[row, unit] + np.float32(1e-12)  # or the averages fade into denormals
            momentum = np.float32(0.9) * training.momentum[row, unit] + np.float32(0.1) * slope
            variance = np.float32(0.99) * training.variance[row, unit] + np.float32(0.01) * slope**2
            training.momentum[row, unit], training.variance[row, unit] = momentum, variance
            step = rate * momentum / (np.sqrt(variance) + np.float32(1e-4))
            weights[row, unit] = keep * weights[row, unit] - step
            slopes[row, unit] = 0
