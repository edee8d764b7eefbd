"""Fight an unknown foe with real dice, through each candidate's referee."""

import random
from functools import cache

import numpy as np

from payoffs.contest.contest import Move, Position, Side
from payoffs.contest.dice import thrown
from payoffs.system.state import State
from solver.fights.simulate import Player
from solver.fights.unknown.opening import leads
from solver.fights.unknown.outlook import BlindOutlook
from solver.kernels.unknown.tables import FIRST_SLOT, FITS, places_of
from solver.progress import progress

Moves = tuple[Move, Move]


def simulate(outlook: BlindOutlook, fights: int, seed: int) -> float:
    """YOU's mean score over seeded fights, in which each candidate plays his best response."""
    rng, chances, total = random.Random(seed), outlook.field.chances.tolist(), 0.0
    foes = [_Opponent(outlook, k, rng) for k in range(len(chances))]
    with progress("Rolling fights", fights) as advance:
        for foe in rng.choices(foes, chances, k=fights):
            total += foe.fight()
            advance(1)
    return total / fights


class _Opponent:
    def __init__(self, outlook: BlindOutlook, k: int, rng: random.Random) -> None:
        self._outlook, self._k, self._rng, self._dice = outlook, k, rng, thrown(rng)
        self._suspect, matchup = outlook.field.suspects[k], outlook.field.matchups[k]
        self._contest, self._players = (
            matchup.contest,
            [Player(matchup.solved.strategy(s)) for s in Side],
        )
        self._positions: dict[tuple[int, ...], Position] = {}
        self._choices, self._onward = cache(self._list_choices), cache(self._follow)

    def fight(self) -> float:
        state, first = self._suspect.state, True
        shared = None if self._outlook.alone else Position(0, self._outlook.field.layout.start)
        while True:
            if shared:
                [(moves, place)] = self._rng.choices(*self._choices(shared, first))
            else:
                moves, place = self._as_known(state), 0
            played = self._suspect.referee.play(state, moves, self._dice)
            if played.ending:
                return played.ending.worth
            way = 2 * (not played.facts[0]["hit"]) + (not played.facts[1]["hit"])
            state, first, shared = played.state, False, shared and self._onward(shared, place, way)

    def _as_known(self, state: State) -> Moves:
        if (key := tuple(state.values())) not in self._positions:
            self._positions[key] = self._suspect.referee.locate(self._contest, state)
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
        outlook, layout, (board, phase) = self._outlook, self._outlook.field.layout, at
        plan, slot = outlook.bounds.plan, layout.joint.slot_of[phase, self._k]
        if first:
            column = int(outlook.opening.against[self._k].argmin())
            rows, chances = list(range(len(outlook.rows))), outlook.opening.answers[column]
        else:
            column = int(plan.worst.columns[board, slot, 0])
            kept = slice(*places_of(layout.joint, phase, column))
            rows, chances = plan.play.rows[board, kept].tolist(), plan.play.chances[board, kept]
        yours, his = self._contest.options(Side.YOU, layout.phases[slot]), layout.columns[phase]
        return [((yours[r], his[column]), r * len(his) + column) for r in rows], chances.tolist()

    def _follow(self, at: Position, place: int, way: int) -> Position | None:
        """None once he is the only candidate left."""
        joint = self._outlook.field.layout.joint
        _, boards, slots = leads(joint, *at, self._k, np.array(place))
        later = int(joint.phases[:, FIRST_SLOT].searchsorted(slots[way], "right")) - 1
        present = int(joint.phases[later, FITS] & joint.standing[boards[way]])
        return Position(int(boards[way]), later) if present.bit_count() > 1 else None
