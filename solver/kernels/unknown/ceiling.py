"""Compiled: bounds on what any strategy can be sure of, from play by which the foe hides.

A belief gives each candidate a mass. If YOU were told who the foe is, it would be worth the masses
times the known-foe values; its secret is how much less it is worth. A point records a secret that
is proven for one belief at one position. Secrets add up, since the foe may always tell YOU which
of two parts he is in, so a point proves a secret for any belief near its own.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats, Ints
from solver.kernels.compiler import compiled, inlined
from solver.kernels.packed import Longs
from solver.kernels.unknown.program import (
    COLUMN,
    PRESENT,
    ROW,
    ROWS,
    THREATS,
    VIEW,
    VIEWS,
    Program,
)
from solver.kernels.unknown.tables import (
    CANDIDATE,
    FIRST_SLOT,
    FITS,
    FOE,
    HEIGHT,
    LAST_SLOT,
    SEES,
    WAYS,
    WIDTH,
    Joint,
    among,
    may_play,
    step,
    worth,
)
from solver.kernels.unknown.turn import against_mix, begin, best_row, new_threat, settle

POINTS, LEADS = range(2)
SHARES, BEST, COSTS, MASSES = range(4)
_ROUNDS = 3  # of looking for threats that several candidates make together
_SLIGHT = 1e-4
_MOST_POINTS = 12  # at one position
_RECENT = 4  # points at a position that are tried as threats


class Points(NamedTuple):
    known: Floats  # [board, slot]: the known-foe values
    floor: Floats  # [board, slot]: what YOU's strategy is sure of
    newest: Ints  # [board, phase]: a point, or -1
    older: Ints  # [point]: the one before it at its position, or -1
    beliefs: Floats  # [point, candidate], adding up to 1
    secrets: Floats  # [point]
    counts: Longs  # [POINTS], [LEADS]
    scratch: Floats  # [SHARES ... MASSES, candidate]


class Visits(NamedTuple):
    """Beliefs at positions, each with how much a lower bound there would help at the start."""

    places: Longs  # [visit]: a board and a phase
    beliefs: Floats  # [visit, candidate], adding up to 1
    weights: Floats  # [visit]
    gaps: Floats  # [visit]: its ceiling less its floor


@compiled
def bound(
    visits: Visits, least: float, leads: Visits, joint: Joint, points: Points, lp: Program
) -> None:
    """Prove a point for each visit, and list in `leads` those that follow and matter this much."""
    for visit in range(len(visits.weights)):
        board, phase, belief = (
            visits.places[visit, 0],
            visits.places[visit, 1],
            visits.beliefs[visit],
        )
        count, told, floor = 0, 0.0, 0.0
        for slot in range(joint.phases[phase, FIRST_SLOT], joint.phases[phase, LAST_SLOT]):
            mass = belief[joint.slots[slot, CANDIDATE]]
            if mass > 0:
                lp.slots[count], lp.weights[count], count = slot, mass, count + 1
                told += mass * points.known[board, slot]
                floor += mass * points.floor[board, slot]
        lp.counts[PRESENT], most = count, told
        begin(joint, phase, lp)
        for done in range(_ROUNDS + 1):
            most = settle(joint, points.known, board, phase, lp)
            if done == _ROUNDS or not _hide(joint, board, phase, points, lp):
                break
        before = secret(joint, board, phase, belief, points)
        if told - most > before + 1e-9 and points.counts[POINTS] < len(points.secrets):
            _record(joint, board, phase, belief, told - most, points)
        visits.gaps[visit] = min(most, told - before) - floor
        if visits.weights[visit] * (most - floor) > least:
            _lead(
                joint, board, phase, visits.weights[visit], most - floor, least, leads, points, lp
            )


@inlined
def _record(
    joint: Joint, board: int, phase: int, belief: Floats, kept: float, points: Points
) -> None:
    """Add a point, and drop those that it makes needless, and the oldest of too many."""
    point = last = points.counts[POINTS]
    for who in range(len(belief)):
        points.beliefs[point, who] = belief[who]
    points.secrets[point], old, count = kept, points.newest[board, phase], 1
    points.newest[board, phase], points.counts[POINTS] = point, point + 1
    while old >= 0 and count < _MOST_POINTS:
        proved = _proved(joint, board, phase, points.beliefs[old], point, points)
        if proved < points.secrets[old] * 0.995:
            points.older[last], last, count = old, old, count + 1
        old = points.older[old]
    points.older[last] = -1


@compiled
def secret(joint: Joint, board: int, phase: int, masses: Floats, points: Points) -> float:
    """The largest secret that any one point proves."""
    point, best = points.newest[board, phase], 0.0
    while point >= 0:
        best = max(best, _proved(joint, board, phase, masses, point, points))
        point = points.older[point]
    return float(best)


@inlined
def _proved(
    joint: Joint, board: int, phase: int, masses: Floats, point: int, points: Points
) -> float:
    """The secret of the best multiple of a point's belief. Where `masses` has less of a candidate
    than that multiple, what is missing is allowed to have been worth nothing to YOU."""
    slope, total, reached = points.secrets[point], 0.0, -1.0
    while slope > 0:
        nearest, loss = np.inf, 0.0
        for slot in range(joint.phases[phase, FIRST_SLOT], joint.phases[phase, LAST_SLOT]):
            who = joint.slots[slot, CANDIDATE]
            if points.beliefs[point, who] > 0:
                multiple = masses[who] / points.beliefs[point, who]
                if reached < multiple <= nearest:
                    loss = loss if multiple == nearest else 0.0
                    nearest = multiple
                    loss += points.beliefs[point, who] * points.known[board, slot]
        if nearest == np.inf:
            break
        total += slope * (nearest - max(reached, 0.0))
        slope, reached = slope - loss, nearest
    return float(total)


@inlined
def _split(
    joint: Joint,
    board: int,
    place: int,
    way: int,
    k: int,
    shares: Floats,
    points: Points,
    lp: Program,
) -> tuple[int, int]:
    """Where one way leads for candidate `k`. MASSES gets all who look the same as he does."""
    _, onward, later = step(joint, board, lp.slots[k], place, way)
    masses = points.scratch[MASSES]
    for who in range(len(masses)):
        masses[who] = 0.0
    for other in range(lp.counts[PRESENT]):
        slot = lp.slots[other]
        if among(joint, slot, joint.phases[later, FITS] & joint.standing[onward]):
            chance = step(joint, board, slot, place, way)[0]
            masses[joint.slots[slot, CANDIDATE]] = shares[other] * chance
    return onward, later


@compiled
def _kept(
    joint: Joint, board: int, place: int, shares: Floats, points: Points, lp: Program
) -> float:
    """The secrets that are left after a cell, when it is played in these shares."""
    total = 0.0
    for way in range(WAYS):
        done = 0
        for k in range(lp.counts[PRESENT]):
            if shares[k] > 0 and not among(joint, lp.slots[k], done):
                chance, onward, later = step(joint, board, lp.slots[k], place, way)
                if chance > 0:
                    done |= joint.phases[later, FITS]
                    if points.newest[onward, later] >= 0:
                        _split(joint, board, place, way, k, shares, points, lp)
                        total += secret(joint, onward, later, points.scratch[MASSES], points)
    return total


@inlined
def _hide(joint: Joint, board: int, phase: int, points: Points, lp: Program) -> bool:
    """Add the threats by which several candidates do better together than each can alone."""
    width, present, grown = joint.phases[phase, WIDTH], lp.counts[PRESENT], False
    shares, best, costs = points.scratch[SHARES], points.scratch[BEST], points.scratch[COSTS]
    for column in range(width):
        willing, able = 0, 0
        for k in range(present):
            if may_play(joint, phase, lp.slots[k], column):
                hope = lp.sure[k] - against_mix(joint, points.floor, board, width, k, column, lp)
                able, willing = able | 1 << k, willing | (hope > -_SLIGHT) << k
                costs[k] = hope
        hope = 0.0
        for k in range(present):
            hope += lp.weights[k] * costs[k] if willing >> k & 1 else 0.0
        if hope < _SLIGHT or not able & (able - 1):
            continue
        for k in range(present):
            costs[k] = -lp.sure[k]
            if able >> k & 1:
                costs[k] += against_mix(joint, points.known, board, width, k, column, lp)
        row, chance = lp.answers[column], 0.0
        for place in range(lp.counts[ROWS]):
            if lp.rows[place, VIEW] == lp.view_of[column] and lp.mix[place] > chance:
                row, chance = lp.rows[place, ROW], lp.mix[place]
        # Tried: all who can, all who are willing, and what would arrive at each recent point.
        most, way, k, point, left = _SLIGHT, -2, 0, -1, 0
        while way < WAYS:
            if way < 0:
                some = able if way == -2 else willing if willing != able else 0
                for n in range(present):
                    shares[n] = lp.weights[n] * (some >> n & 1)
                way += 1
            elif point < 0 or not left:
                if k == present:
                    way, k = way + 1, 0
                    continue
                if able >> k & 1:
                    chance, onward, later = step(
                        joint, board, lp.slots[k], row * width + column, way
                    )
                    leads = chance > 0.05
                    for n in range(k):
                        leads &= not among(joint, lp.slots[n], joint.phases[later, FITS])
                    point, left = int(np.int64(points.newest[onward, later])), _RECENT * leads
                k += 1
                continue
            else:
                for n in range(present):
                    mass = points.beliefs[point, joint.slots[lp.slots[n], CANDIDATE]]
                    shares[n] = 0.0
                    if mass > 0:
                        shares[n] = (
                            mass / step(joint, board, lp.slots[n], row * width + column, way)[0]
                        )
                point, left = int(np.int64(points.older[point])), left - 1
            gain = _gain(joint, board, width, column, points, lp)
            if gain > most:
                most = gain
                for n in range(present):
                    best[n] = shares[n]
        threat = new_threat(column, -1, lp) if most > _SLIGHT else -1
        if threat >= 0:
            grown = True
            for n in range(present):
                lp.shares[threat, n] = best[n]
            for each in range(joint.phases[phase, HEIGHT]):
                at = each * width + column
                total = -_kept(joint, board, at, best, points, lp)
                for n in range(present):
                    if best[n] > 0:
                        total += best[n] * worth(joint, points.known, board, lp.slots[n], at)
                lp.payoffs[threat, each] = total
    return grown


@inlined
def _gain(joint: Joint, board: int, width: int, column: int, points: Points, lp: Program) -> float:
    """Scale SHARES to add up to 1, and say what they would gain the foe against YOU's play."""
    shares, total, gain = points.scratch[SHARES], 0.0, 0.0
    for k in range(lp.counts[PRESENT]):
        total += shares[k]
    if not total > 0:
        return 0.0
    for k in range(lp.counts[PRESENT]):
        shares[k] /= total
        gain -= shares[k] * points.scratch[COSTS, k]
    view = lp.view_of[column]
    for place in range(lp.counts[ROWS] if view >= 0 else 1):
        if view < 0 or (lp.rows[place, VIEW] == view and lp.mix[place] > 0):
            row = lp.rows[place, ROW] if view >= 0 else lp.answers[column]
            kept = _kept(joint, board, row * width + column, shares, points, lp)
            gain += kept * (lp.mix[place] if view >= 0 else 1.0)
    return gain


@inlined
def _lead(
    joint: Joint,
    board: int,
    phase: int,
    weight: float,
    gap: float,
    least: float,
    leads: Visits,
    points: Points,
    lp: Program,
) -> None:
    """List the beliefs that follow the foe's play and the rows that hold the ceiling up."""
    height, width = joint.phases[phase, HEIGHT], joint.phases[phase, WIDTH]
    shares, masses, present = points.scratch[SHARES], points.scratch[MASSES], lp.counts[PRESENT]
    for column in range(width):
        view, made = lp.view_of[column], 0.0
        for k in range(present):
            shares[k] = 0.0
            for threat in range(lp.counts[THREATS]):
                if lp.threats[threat, COLUMN] == column:
                    shares[k] += lp.masses[threat] * lp.shares[threat, k]
            made += shares[k]
        if made < 1e-6 or not 0 <= view < lp.counts[VIEWS]:
            continue
        best_row(view, height, lp)
        scores, top = lp.ceilings if joint.phases[phase, SEES] == FOE else lp.totals, 0.0
        for row in range(height):
            top = max(top, scores[row])
        for row in range(height):
            share = max(0.0, 1 - (top - scores[row]) / gap) ** 3 / 2
            for place in range(lp.counts[ROWS]):
                if lp.rows[place, VIEW] == view and lp.rows[place, ROW] == row:
                    share += lp.mix[place] / 2
            for way in range(WAYS if share > 0.01 else 0):
                done = 0
                for k in range(present):
                    slot, at, lead = lp.slots[k], row * width + column, points.counts[LEADS]
                    if shares[k] <= 0 or among(joint, slot, done) or lead == len(leads.weights):
                        continue
                    if step(joint, board, slot, at, way)[0] == 0:
                        continue
                    onward, later = _split(joint, board, at, way, k, shares, points, lp)
                    done |= joint.phases[later, FITS]
                    total, largest, room = 0.0, 0.0, -secret(joint, onward, later, masses, points)
                    for each in range(
                        joint.phases[later, FIRST_SLOT], joint.phases[later, LAST_SLOT]
                    ):
                        mass = masses[joint.slots[each, CANDIDATE]]
                        total, largest = total + mass, max(largest, mass)
                        room += mass * (points.known[onward, each] - points.floor[onward, each])
                    if largest < total and weight * share * room > least:
                        leads.places[lead, 0], leads.places[lead, 1] = onward, later
                        leads.weights[lead], leads.gaps[lead] = weight * share * total, room / total
                        for who in range(len(masses)):
                            leads.beliefs[lead, who] = masses[who] / total
                        points.counts[LEADS] += 1
