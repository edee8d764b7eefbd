"""Bounds on what any strategy can be sure of, from play by which the foe hides.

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

_SHARES, _BEST, _COSTS, _MASSES = range(4)
_ROUNDS = 3  # of looking for threats that several candidates make together
_SLIGHT = 1e-4  # a gain that is not worth a threat
_MOST_POINTS = 12  # at one position
_RECENT = 4  # points at a position that are tried as threats
_LIKELY = 0.05  # the least chance of a way whose points are tried


class Points(NamedTuple):
    """The secrets proven so far. Each position has a list of points, newest first."""

    known: Floats  # [board, slot]: the known-foe values
    floor: Floats  # [board, slot]: what YOU's strategy is sure of
    newest: Ints  # [board, phase]: a point, or -1
    older: Ints  # [point]: the one before it at its position, or -1
    beliefs: Floats  # [point, candidate], adding up to 1
    secrets: Floats  # [point]
    scratch: Floats  # [_SHARES ... _MASSES, candidate]; each thread needs its own


class Visits(NamedTuple):
    """Beliefs at positions, each with how much a lower bound there would help at the start."""

    places: Longs  # [visit]: a board and a phase
    beliefs: Floats  # [visit, candidate], adding up to 1
    weights: Floats  # [visit]
    gaps: Floats  # [visit]: its ceiling less its floor


class Leads(NamedTuple):
    """Room to list the visits that could follow."""

    least: float  # how much one must matter, to be listed
    visits: Visits
    listed: Longs  # one number: how many there are


@compiled
def prove(
    visits: Visits, spare: Longs, leads: Leads, joint: Joint, points: Points, lp: Program
) -> None:
    """Solve each visit's turn, fill in its gap, and list its leads.

    If that proves more than is known there, it is recorded as the point `spare[visit]`.
    """
    for visit, belief in enumerate(visits.beliefs):
        board, phase = visits.places[visit, 0], visits.places[visit, 1]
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
        before = _secret(joint, board, phase, belief, points)
        if told - most > before + 1e-9:
            points.secrets[spare[visit]] = told - most
            _record(joint, board, phase, belief, spare[visit], points)
        visits.gaps[visit] = min(most, told - before) - floor
        if visits.weights[visit] * (most - floor) > leads.least:
            _lead(joint, board, phase, visits.weights[visit], most - floor, leads, points, lp)


@inlined
def _record(
    joint: Joint, board: int, phase: int, belief: Floats, point: int, points: Points
) -> None:
    """List a new point, and drop those that it makes needless, and the oldest of too many."""
    for who in range(len(belief)):
        points.beliefs[point, who] = belief[who]
    last, old, count = point, points.newest[board, phase], 1
    points.newest[board, phase] = point
    while old >= 0 and count < _MOST_POINTS:
        proved = _proved(joint, board, phase, points.beliefs[old], point, points)
        if proved < points.secrets[old] * 0.995:
            points.older[last], last, count = old, old, count + 1
        old = points.older[old]
    points.older[last] = -1


@compiled
def _secret(joint: Joint, board: int, phase: int, masses: Floats, points: Points) -> float:
    """The largest secret that any one point proves for these masses."""
    point, best = int(np.int64(points.newest[board, phase])), 0.0
    while point >= 0:
        best = max(best, _proved(joint, board, phase, masses, point, points))
        point = int(np.int64(points.older[point]))
    return float(best)


@inlined
def _proved(
    joint: Joint, board: int, phase: int, masses: Floats, point: int, points: Points
) -> float:
    """The secret of the best multiple of a point's belief.

    Where `masses` has less of a candidate than that multiple, what is missing is allowed to have
    been worth nothing to YOU.
    """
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
    """Where one way leads for candidate `k`. _MASSES gets all who look the same as he does."""
    _, onward, later = step(joint, board, lp.slots[k], place, way)
    masses = points.scratch[_MASSES]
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
                        total += _secret(joint, onward, later, points.scratch[_MASSES], points)
    return total


@inlined
def _hide(joint: Joint, board: int, phase: int, points: Points, lp: Program) -> bool:
    """Add the threats by which several candidates do better together than each can alone.

    Gives whether there were any.
    """
    width, grown, shares = joint.phases[phase, WIDTH], False, points.scratch[_BEST]
    for column in range(width):
        if _best_shares(joint, board, phase, column, points, lp) <= _SLIGHT:
            continue
        threat = new_threat(column, -1, lp)
        if threat < 0:
            continue
        grown = True
        for k in range(lp.counts[PRESENT]):
            lp.shares[threat, k] = shares[k]
        for row in range(joint.phases[phase, HEIGHT]):
            at = row * width + column
            total = -_kept(joint, board, at, shares, points, lp)
            for k in range(lp.counts[PRESENT]):
                if shares[k] > 0:
                    total += shares[k] * worth(joint, points.known, board, lp.slots[k], at)
            lp.payoffs[threat, row] = total
    return grown


@inlined
def _best_shares(
    joint: Joint, board: int, phase: int, column: int, points: Points, lp: Program
) -> float:
    """Find, as _BEST, the shares in which to play a column. Gives what that gains the foe.

    It tries all who can, all who might gain by it, and what would arrive at each recent point.
    """
    width, present, shares = joint.phases[phase, WIDTH], lp.counts[PRESENT], points.scratch[_SHARES]
    able, willing, hope = 0, 0, 0.0  # the sets have a bit for each who is present
    for k in range(present):
        if may_play(joint, phase, lp.slots[k], column):
            able |= 1 << k
            most = lp.sure[k] - against_mix(joint, points.floor, board, width, k, column, lp)
            if most > -_SLIGHT:
                willing, hope = willing | 1 << k, hope + lp.weights[k] * most
    if hope < _SLIGHT or able & (able - 1) == 0:  # a lone candidate has no one to hide among
        return 0.0
    for k in range(present):
        points.scratch[_COSTS, k] = -lp.sure[k]
        if able >> k & 1:
            points.scratch[_COSTS, k] += against_mix(
                joint, points.known, board, width, k, column, lp
            )

    gain = _SLIGHT
    for some in (able, willing):
        for k in range(present):
            shares[k] = lp.weights[k] if some >> k & 1 else 0.0
        gain = _try_shares(joint, board, width, column, gain, points, lp)
        if willing == able:
            break
    at = _likeliest_row(column, lp) * width + column
    for way in range(WAYS):
        for k in range(present):
            if not able >> k & 1:
                continue
            point = _newest_point_after(joint, board, at, way, k, points, lp)
            for _ in range(_RECENT):
                if point < 0:
                    break
                for n in range(present):
                    mass = points.beliefs[point, joint.slots[lp.slots[n], CANDIDATE]]
                    chance = step(joint, board, lp.slots[n], at, way)[0]
                    shares[n] = mass / chance if mass > 0 else 0.0
                gain = _try_shares(joint, board, width, column, gain, points, lp)
                point = int(np.int64(points.older[point]))
    return gain


@inlined
def _likeliest_row(column: int, lp: Program) -> int:
    """The row that YOU most often plays against a column."""
    row, chance = int(lp.answers[column]), 0.0
    for place in range(lp.counts[ROWS]):
        if lp.rows[place, VIEW] == lp.view_of[column] and lp.mix[place] > chance:
            row, chance = lp.rows[place, ROW], lp.mix[place]
    return row


@inlined
def _newest_point_after(
    joint: Joint, board: int, place: int, way: int, k: int, points: Points, lp: Program
) -> int:
    """The newest point where a way leads for candidate `k`.

    It is -1 if there is none, the way is unlikely, or it leads there for an earlier candidate too.
    """
    chance, onward, later = step(joint, board, lp.slots[k], place, way)
    if chance <= _LIKELY:
        return -1
    for earlier in range(k):
        if among(joint, lp.slots[earlier], joint.phases[later, FITS]):
            return -1
    return int(np.int64(points.newest[onward, later]))


@inlined
def _try_shares(
    joint: Joint, board: int, width: int, column: int, best: float, points: Points, lp: Program
) -> float:
    """Copy _SHARES to _BEST if they gain the foe more than `best`. Gives the greater gain."""
    shares, total, gain = points.scratch[_SHARES], 0.0, 0.0
    for k in range(lp.counts[PRESENT]):
        total += shares[k]
    if not total > 0:
        return best
    for k in range(lp.counts[PRESENT]):
        shares[k] /= total
        gain -= shares[k] * points.scratch[_COSTS, k]
    view = lp.view_of[column]
    if view < 0:
        gain += _kept(joint, board, lp.answers[column] * width + column, shares, points, lp)
    for place in range(lp.counts[ROWS]):
        if lp.rows[place, VIEW] == view and lp.mix[place] > 0:
            at = lp.rows[place, ROW] * width + column
            gain += _kept(joint, board, at, shares, points, lp) * lp.mix[place]
    if not gain > best:
        return best
    for k in range(lp.counts[PRESENT]):
        points.scratch[_BEST, k] = shares[k]
    return gain


@inlined
def _lead(
    joint: Joint,
    board: int,
    phase: int,
    weight: float,
    gap: float,
    leads: Leads,
    points: Points,
    lp: Program,
) -> None:
    """List the beliefs that follow the foe's play and the rows that hold the ceiling up."""
    height, width = joint.phases[phase, HEIGHT], joint.phases[phase, WIDTH]
    scores = lp.ceilings if joint.phases[phase, SEES] == FOE else lp.totals
    for column in range(width):
        view = lp.view_of[column]
        if _shares_played(column, points, lp) < 1e-6 or not 0 <= view < lp.counts[VIEWS]:
            continue
        best_row(view, height, lp)
        top = 0.0
        for row in range(height):
            top = max(top, scores[row])
        for row in range(height):
            # Half of a row's weight is for being near the best, and half for being played.
            share = max(0.0, 1 - (top - scores[row]) / gap) ** 3 / 2
            for place in range(lp.counts[ROWS]):
                if lp.rows[place, VIEW] == view and lp.rows[place, ROW] == row:
                    share += lp.mix[place] / 2
            if share > 0.01:
                _lead_from_cell(
                    joint, board, row * width + column, weight * share, leads, points, lp
                )


@inlined
def _shares_played(column: int, points: Points, lp: Program) -> float:
    """Write, as _SHARES, how much of each candidate plays a column. Gives their sum."""
    shares, total = points.scratch[_SHARES], 0.0
    for k in range(lp.counts[PRESENT]):
        shares[k] = 0.0
        for threat in range(lp.counts[THREATS]):
            if lp.threats[threat, COLUMN] == column:
                shares[k] += lp.masses[threat] * lp.shares[threat, k]
        total += shares[k]
    return total


@inlined
def _lead_from_cell(
    joint: Joint, board: int, place: int, weight: float, leads: Leads, points: Points, lp: Program
) -> None:
    """List each belief that YOU could hold after a cell that is played in _SHARES."""
    shares = points.scratch[_SHARES]
    for way in range(WAYS):
        done = 0
        for k in range(lp.counts[PRESENT]):
            slot = lp.slots[k]
            possible = shares[k] > 0 and step(joint, board, slot, place, way)[0] != 0
            if possible and not among(joint, slot, done):
                onward, later = _split(joint, board, place, way, k, shares, points, lp)
                done |= joint.phases[later, FITS]
                _list_lead(joint, onward, later, weight, leads, points)


@inlined
def _list_lead(
    joint: Joint, board: int, phase: int, weight: float, leads: Leads, points: Points
) -> None:
    """List _MASSES at a position, if they hold several candidates and leave enough in doubt."""
    masses, lead, visits = points.scratch[_MASSES], leads.listed[0], leads.visits
    total, largest, doubt = 0.0, 0.0, -_secret(joint, board, phase, masses, points)
    for slot in range(joint.phases[phase, FIRST_SLOT], joint.phases[phase, LAST_SLOT]):
        mass = masses[joint.slots[slot, CANDIDATE]]
        total, largest = total + mass, max(largest, mass)
        doubt += mass * (points.known[board, slot] - points.floor[board, slot])
    if largest < total and weight * doubt > leads.least and lead < len(visits.weights):
        visits.places[lead, 0], visits.places[lead, 1] = board, phase
        visits.weights[lead], visits.gaps[lead] = weight * total, doubt / total
        for who in range(len(masses)):
            visits.beliefs[lead, who] = masses[who] / total
        leads.listed[0] += 1
