"""Check a guarantee against an unknown foe, by methods that did not make it."""

import random
from functools import cache

import numpy as np

from payoffs.contest.contest import Floats, Position, Side
from payoffs.contest.dice import thrown
from payoffs.positions.position import Moves
from payoffs.system.state import State
from payoffs.text.spelling import counted
from solver.engine.response import best_response
from solver.fights.checks import (
    TOLERANCE,
    Check,
    Checks,
    Player,
    by_nashpy,
    dice_check,
    fights_to_roll,
    luck,
    small,
)
from solver.fights.unknown.opening import leads
from solver.fights.unknown.strategy import BlindStrategy
from solver.kernels.unknown.tables import (
    FIRST_COLUMN,
    FIRST_PLAY,
    FIRST_SLOT,
    FITS,
    FOE,
    MIX,
    REPLY,
    SEES,
    WIDTH,
    YOU,
    places_of,
)
from solver.progress import progress

_SETTLED = 1e-11


def check_guarantee(play: BlindStrategy, fights: int | None, seed: int, no_limit: bool) -> Checks:
    """Check the guarantee by best responses and by dice, and the known-foe scores by Nashpy."""
    known = play.known
    fights = fights_to_roll(fights, play.odds.chances.turns, no_limit)
    held = held_to(play)[known.numbers]
    miss = float(np.abs(held - play.scores).max())
    second = [by_nashpy(m.solved, at) for m, at in zip(known.matchups, known.starts, strict=True)]
    second_score, difference = (
        float(known.chances @ second),
        float(np.abs(known.told - second).max()),
    )
    simulated = _simulate(play, fights, seed)
    allowed = luck(known.matchups[0].contest, play.odds.endings, fights)
    each = [
        Check(
            name="guarantee",
            passed=miss <= TOLERANCE,
            found=f"The best replies of {counted(len(held), 'candidate')} differ from it by"
            f" {small(miss)}; {TOLERANCE:f} is allowed.",
        ),
        Check(
            name="matrix",
            passed=difference <= TOLERANCE,
            found=f"If you were told who he is, Nashpy gives {second_score:.7f}, and differs by"
            f" {small(difference)}.",
        ),
        dice_check(play.score, simulated, fights, allowed),
    ]
    gap = max(matchup.solved.gap for matchup in known.matchups)
    return Checks(
        each,
        simulated,
        fights,
        allowed,
        gap,
        miss,
        second_score,
        len(second),
        difference,
        held.tolist(),
    )


def held_to(play: BlindStrategy) -> Floats:
    """Each candidate's best response to the strategy, by value iteration on every column."""
    known = play.known
    alone = [
        best_response(m.contest, m.solved.strategy(Side.YOU), engine=m.engine).values
        for m in known.matchups
    ]
    layout, plan, first = known.layout, play.bounds.plan, play.opening
    joint, values = layout.joint, known.values(alone)
    places = np.argwhere(joint.occurs)
    with progress("Finding the best responses", len(places)) as advance:
        for board, stage in places[np.lexsort((places[:, 1], -places[:, 0]))].tolist():
            _respond(play, values, plan.values, board, np.arange(*joint.stages[stage]))
            advance(1)
    cells, held = np.arange(first.payoffs[0].size).reshape(len(play.rows), -1), []
    for k, legal in enumerate(first.legal):
        chances, boards, slots = leads(joint, 0, layout.start, k, cells)
        payoffs = (chances * values[boards, slots]).sum(axis=-1)
        held.append((payoffs * first.answers.T).sum(axis=0)[legal].min())
    return np.array(held)


def _respond(
    play: BlindStrategy, values: Floats, claimed: Floats, board: int, phases: np.ndarray
) -> None:
    """Value one stage. It starts from the claimed values, and leaves them if they are wrong."""
    joint, moves = play.known.layout.joint, play.bounds.plan.play
    widths = joint.phases[phases, WIDTH]
    firsts = np.cumsum(widths) - widths
    phase, column = phases.repeat(widths), np.arange(widths.sum()) - firsts.repeat(widths)
    shape = joint.phases[phase]
    sees = shape[:, SEES, None] == YOU
    places = (
        shape[:, FIRST_PLAY, None] + np.where(sees, column[:, None] * REPLY, 0) + np.arange(MIX)
    )
    used = np.arange(MIX) < np.where(sees, REPLY, MIX)
    mixes = np.where(used, moves.chances[board].take(places, mode="clip"), 0)
    slip, n = np.nonzero(mixes)
    cells = moves.rows[board, places[slip, n]] * shape[slip, WIDTH] + column[slip]
    shown = shape[slip, SEES] == FOE
    present = int(joint.phases[phases[0], FITS] & joint.standing[board])
    for k in (k for k in range(present.bit_length()) if present >> k & 1):
        chances, boards, slots = leads(joint, board, phase[slip], k, cells)
        barred = np.where(joint.able[shape[:, FIRST_COLUMN] + column] >> k & 1, 0, np.inf)
        own, change = joint.slot_of[phases, k], np.inf
        values[board, own] = claimed[board, own]
        while change > _SETTLED:
            each = (chances * values[boards, slots]).sum(axis=1)
            scores = np.bincount(slip, mixes[slip, n] * each, len(column))
            np.minimum.at(scores, slip[shown], each[shown])  # a mix hides nothing from one who sees
            least = np.minimum.reduceat(scores + barred, firsts)
            change, values[board, own] = np.abs(least - values[board, own]).max(), least


def _simulate(play: BlindStrategy, fights: int, seed: int) -> float:
    """YOU's mean score over seeded fights, in which each candidate plays his best response."""
    rng, chances, total = random.Random(seed), play.known.chances.tolist(), 0.0
    foes = [_Opponent(play, k, rng) for k in range(len(chances))]
    with progress("Rolling fights", fights) as advance:
        for foe in rng.choices(foes, chances, k=fights):
            total += foe.fight()
            advance(1)
    return total / fights


class _Opponent:
    """One candidate, who fights the strategy through his referee, with real dice."""

    def __init__(self, play: BlindStrategy, k: int, rng: random.Random) -> None:
        self._play, self._k, self._rng, self._dice = play, k, rng, thrown(rng)
        self._start, matchup = play.known.suspects[k].position, play.known.matchups[k]
        self._contest, self._players = (
            matchup.contest,
            [Player(matchup.solved.strategy(s)) for s in Side],
        )
        self._positions: dict[tuple[int, ...], Position] = {}
        self._choices, self._onward = cache(self._list_choices), cache(self._follow)

    def fight(self) -> float:
        """The worth to YOU of one whole fight."""
        state, first = self._start.state, True
        shared: Position | None = Position(0, self._play.known.layout.start)
        while True:
            if shared:
                [(moves, place)] = self._rng.choices(*self._choices(shared, first))
            else:
                moves, place = self._as_known(state), 0
            played = self._start.referee.play(state, moves, self._dice)
            if played.ending:
                return played.ending.worth
            way = 2 * (not played.facts[0]["hit"]) + (not played.facts[1]["hit"])
            state, first, shared = played.state, False, shared and self._onward(shared, place, way)

    def _as_known(self, state: State) -> Moves:
        """Both moves, once he is the only candidate left."""
        if (key := tuple(state.values())) not in self._positions:
            self._positions[key] = self._contest.locate(state)
        position, (you, foe) = self._positions[key], self._players
        if (sees := self._contest.turns[position.phase].sees) is Side.FOE:
            yours = you.pick(position, None, self._rng)
            return yours, foe.pick(position, yours, self._rng)
        his = foe.pick(position, None, self._rng)
        return you.pick(position, None if sees is None else his, self._rng), his

    def _list_choices(
        self, at: Position, first: bool
    ) -> tuple[list[tuple[Moves, int]], list[float]]:
        """Each pair of moves with its place in the table, and their chances."""
        play, layout, (board, phase) = self._play, self._play.known.layout, at
        plan, slot = play.bounds.plan, layout.joint.slot_of[phase, self._k]
        if first:
            column = play.his_openings[self._k]
            rows, chances = list(range(len(play.rows))), play.opening.answers[column]
        else:
            column = int(plan.worst.columns[board, slot, 0])
            kept = slice(*places_of(layout.joint, phase, column))
            rows, chances = plan.play.rows[board, kept].tolist(), plan.play.chances[board, kept]
        yours, his = self._contest.options(Side.YOU, layout.phases[slot]), layout.columns[phase]
        return [((yours[r], his[column]), r * len(his) + column) for r in rows], chances.tolist()

    def _follow(self, at: Position, place: int, way: int) -> Position | None:
        """The next position of the joint contest; None once he is the only candidate left."""
        joint = self._play.known.layout.joint
        _, boards, slots = leads(joint, *at, self._k, np.array(place))
        later = int(joint.phases[:, FIRST_SLOT].searchsorted(slots[way], "right")) - 1
        present = int(joint.phases[later, FITS] & joint.standing[boards[way]])
        return Position(int(boards[way]), later) if present.bit_count() > 1 else None
