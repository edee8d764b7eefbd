"""The duel as a Contest. A board is the round and the two damages."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from payoffs.contest.builder import explore
from payoffs.contest.contest import Contest, Gauge, Ints, Move, Position, Side, Size
from payoffs.system.state import State
from payoffs.traveller.action import Action
from payoffs.traveller.duel import Duel
from payoffs.traveller.phases import BOARD, NOBODY, WHO, Change, Phase, advance, who

Event: TypeAlias = tuple[bool, Side, int, bool]
"""Whether an action ends the round, who takes its damage, how much, and whether it is a flight."""

_BOARD_GAUGES = {"round": "round", "damage": "your damage", "foe_damage": "foe's damage"}
_PHASE_GAUGES = {
    "attacker": ("attacker", WHO[:3]),
    "leader": ("round led by", WHO[:3]),
    "action": ("action", ()),
    "prone": ("prone", WHO),
    "held": ("held", WHO[:3]),
    "imbalance": ("your imbalance", ()),
    "foe_imbalance": ("foe's imbalance", ()),
    "disarmed": ("disarmed", WHO),
    "stunned": ("actions freed by a stun", ()),
    "drawn": ("pistol drawn", ("no", "yes")),
}


class Tables:
    """The numbering of a duel's boards and phases, and the contest that they make."""

    def __init__(self, duel: Duel) -> None:
        self.duel, self._shape = duel, (duel.rules.rounds, *duel.out_at)
        self._most = [self._most_imbalance(side) for side in Side]
        self._phases: dict[Phase, int] = {}

    def contest(self, at: State) -> Contest:
        """The whole duel from a state on."""
        duel, first = self.duel, Phase.of(at)
        starts = [first, *(first.led_by(side) for side in Side if first.actor is None)]

        @cache  # most outcomes of a phase share a few changes
        def following(phase: Phase, change: Change) -> Phase:
            return self._kept(advance(phase, change, duel.rules.actions))

        def outcomes(phase: Phase, yours: Move, his: Move) -> Iterator[tuple[float, Event, Phase]]:
            if (action := Action.of(duel, phase, (yours, his))) is None:
                faces = 7 - duel.rules.lead_on
                for leader, count in ((Side.YOU, faces), (Side.FOE, 6 - faces)):
                    yield count / 6, (False, Side.FOE, 0, False), self._kept(phase.led_by(leader))
                return
            victim = action.side.other
            most = duel.out_at[victim]  # more than drops him is all the same
            for change, damages in action.odds().items():
                later = following(phase, change)
                ends, fled = later.attacker == NOBODY, change.fled
                for damage, chance in damages.items():
                    yield chance, (ends, victim, damage if damage < most else most, fled), later

        moves = duel.moves(Side.YOU), duel.moves(Side.FOE)
        found = explore(map(self._kept, starts), duel.choice, outcomes, moves)
        self._phases = {phase: number for number, phase in enumerate(found.phases)}
        boards = np.indices(self._shape, dtype=np.int32).reshape(3, -1)
        boards[0] += 1  # rounds count from 1
        phases = np.array(found.phases, dtype=np.int32).T.copy()
        return Contest(
            moves=found.moves,
            turns=found.turns,
            outcomes=found.outcomes,
            after=self._after(boards, found.events),
            endings=duel.endings,
            start=Position(self._board(*(at[key] for key in BOARD)), 0),
            board_gauges={
                key: Gauge(_BOARD_GAUGES[key], row) for key, row in zip(BOARD, boards, strict=True)
            },
            phase_gauges={
                key: Gauge(_PHASE_GAUGES[key][0], row, _PHASE_GAUGES[key][1])
                for key, row in zip(Phase._fields, phases, strict=True)
                if key in duel.gauges
            },
            layout=self,
        )

    def locate(self, readings: State) -> Position | None:
        """The position of a state in `contest`; None if it has none."""
        phase = self._phases.get(self._kept(Phase.of(readings)))
        if phase is None or self.duel.ending(readings):
            return None
        return Position(self._board(*(readings[key] for key in BOARD)), phase)

    def _board(self, round: Any, damage: Any, foe_damage: Any) -> Any:
        """The number of a board, or of many."""
        return ((round - 1) * self._shape[1] + damage) * self._shape[2] + foe_damage

    def _after(self, boards: Ints, events: Sequence[Event]) -> Ints:
        """[board, event]: the board or the ending that follows, given each board's readings."""
        rounds, *damages = boards
        endings = [np.int32(len(rounds) + place) for place in range(len(self.duel.endings))]
        after = np.empty((len(rounds), len(events)), dtype=np.int32)
        for column, (ends, victim, damage, fled) in enumerate(events):
            yours, his = (damages[side] + (damage if side is victim else 0) for side in Side)
            reached = list(map(np.asarray, self.duel.reached(rounds + ends, yours, his, fled)))
            after[:, column] = np.select(reached, endings, self._board(rounds + ends, yours, his))
        return after

    def _most_imbalance(self, side: Side) -> int:
        """The imbalance past which the DM of every blow against a side is at its limit."""
        attacker, postures = side.other, (NOBODY, who(side))
        worst = min(
            Action(self.duel, Phase(prone=prone, held=held), attacker, blow).aim
            for prone in postures
            for held in postures
            for blow in self.duel.blows(attacker, bool(prone))
        )
        return max(0, self.duel.rules.dm_limit - worst)

    def _kept(self, phase: Phase) -> Phase:
        """The phase that plays just like this one, less any imbalance that no blow can meet."""
        kept = [min(phase.imbalance, self._most[0]), min(phase.foe_imbalance, self._most[1])]
        if (side := phase.actor) is not None:
            if not phase.is_leading:
                kept[side] = 0
            if phase.action == self.duel.rules.actions and not phase.can_attack(side):
                kept[1 - side] = 0
        return phase._replace(imbalance=kept[0], foe_imbalance=kept[1])

    def size(self) -> Size:
        """About how large the contest would be."""
        moves = [move for side in Side for move in self.duel.open[side]]
        blows = [move for move in moves if move.attacks]
        defences = [move for move in moves if move.kind == "defence"]
        # The most imbalance that one action can give the attacker, and the defender.
        own = max(m.bal for m in blows) + max(m.abal + m.imbalance for m in defences)
        other = max(m.imbalance for m in blows) + max(m.bal for m in defences)
        actions, most = self.duel.rules.actions, max(self._most)
        balances = sum(
            (min(k * own, most) + 1) * (min(k * other, most) + 1)
            + (min(actions * own + k * other, most) + 1)
            for k in range(actions)
        )
        floored = any(move.knockdown for move in defences)
        phases = balances * (4 if floored else 3) * (2 if self.duel.holds else 1) + 3
        weapons = 2 if "drawn" in self.duel.gauges else 1  # the ways that they can stand
        if "disarmed" in self.duel.gauges:
            weapons += sum(self.duel.armed(side, Phase(drawn=1)) for side in Side)
        phases *= weapons
        if self.duel.caught is not None:
            phases += phases * self.duel.rules.stun_actions // 2
        cells = phases * (len(blows) * len(defences) // 6 + 1)
        hardest = max(6 * move.dv + move.points for move in blows)
        wounds = [min(hardest, out_at) for out_at in self.duel.out_at]
        boards = math.prod(self._shape)
        return Size(boards, phases, 2 * (sum(wounds) + 1), cells, cells * (max(wounds) + 2))


def exchange(duel: Duel, phase: Phase) -> Contest:
    """One action alone. Every point of damage counts, however little the victim has left."""

    def outcomes(_: Phase, yours: Move, his: Move) -> Iterator[tuple[float, int, Phase]]:
        action = Action.of(duel, phase, (yours, his))
        assert action, "the coin has not fallen"
        for damages in action.odds().values():
            for damage, chance in damages.items():
                yield chance, -damage if action.side else damage, phase

    found = explore([phase], duel.choice, outcomes, (duel.moves(Side.YOU), duel.moves(Side.FOE)))
    return Contest.of_one_turn(found.moves, found.turns, found.outcomes, found.events)
