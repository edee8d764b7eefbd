"""The duel as a Contest."""

import math
from collections.abc import Iterator

import numpy as np

from payoffs.contest.builder import Choice, explore
from payoffs.contest.contest import Contest, Gauge, Move, Position, Side, Size
from payoffs.system.state import State
from payoffs.traveller.phases import DRAWN, NOBODY, WHO, Change, Phase, advance, forget, who
from payoffs.traveller.resolution import Duel
from payoffs.traveller.scenes import TRY
from payoffs.traveller.scoreboard import LABELS, Event, Scoreboard
from payoffs.traveller.techniques import COIN, FILLERS, STAND_UP, WAIT, Technique

_GAUGES = {
    "attacker": ("attacker", WHO[:3]),
    "leader": ("round led by", WHO[:3]),
    "action": ("action", ()),
    "prone": ("prone", WHO),
    "held": ("held", WHO[:3]),
    "imbalance": ("your imbalance", ()),
    "foe_imbalance": ("foe's imbalance", ()),
    "disarmed": ("disarmed", WHO),
    "stunned": ("actions freed by a stun", ()),
    "drawn": ("pistol drawn", DRAWN),
}


class Tables:
    def __init__(self, duel: Duel) -> None:
        self.duel, self.rules, self.scoreboard = duel, duel.rules, Scoreboard(duel)
        self._most = self._most_imbalance(Side.YOU), self._most_imbalance(Side.FOE)
        self._choices: dict[Phase, Choice] = {}
        self._numbered: tuple[Contest, dict[Phase, int]] | None = None

    def _most_imbalance(self, side: Side) -> int:
        """Past this, the DM of every blow against him is at its limit."""
        attacker, postures = side.other, (NOBODY, who(side))
        worst = min(
            self.duel.aim(attacker, blow, Phase(prone=prone, held=held))
            for prone in postures
            for held in postures
            for blow in self.duel.blows(attacker, bool(prone))
        )
        return max(0, self.rules.dm_limit - worst)

    def kept(self, phase: Phase) -> Phase:
        """The phase of the tables that plays just like this one."""
        return forget(phase, self.rules.actions, self._most)

    def choice(self, phase: Phase) -> Choice:
        if phase not in self._choices:
            self._choices[phase] = self._choice(phase)
        return self._choices[phase]

    def _choice(self, phase: Phase) -> Choice:
        if (side := phase.actor) is None:
            return Choice([COIN], [COIN], length=0.0, asks=("", ""))
        duel, sees, theirs = self.duel, None, [WAIT]

        def ready(owner: Side, moves: list[Technique]) -> list[str]:
            return [move.name for move in moves if not duel.hindrance(owner, move, phase)]

        if duel.is_stunned(side, phase):
            own, asks = [WAIT], ["", ""]
        elif phase.is_held(side):
            own = ready(side, duel.of_kind(side, "escape"))
            asks = ["escape" if len(own) > 1 else "", ""]
        elif phase.is_prone(side):
            own, asks = [STAND_UP], ["", ""]
        else:
            own = ready(
                side, duel.of_kind(side, TRY) + duel.blows(side, phase.is_prone(side.other))
            )
            theirs = ready(side.other, duel.of_kind(side.other, "defence"))
            asks = ["move" if side is duel.caught else "blow", "defence"]
            sees = side.other if self.rules.blows == "declared" else None
        moves, length = (own, theirs), 1 / (2 * self.rules.actions)
        return Choice(moves[side], moves[side.other], sees, length, (asks[side], asks[side.other]))

    def options(self, phase: Phase, side: Side) -> list[Move]:
        """What a side may play in a phase, best liked first."""
        choice = self.choice(phase)
        return [move for move in self._moves(side) if move in (choice.foe if side else choice.you)]

    def _moves(self, side: Side) -> list[str]:
        usable = (m for m in self.duel.open[side] if m.kind != "escape" or self.duel.holds)
        # A tie goes to the earlier move, which should be the defence that costs less balance.
        liked = sorted(usable, key=lambda m: m.bal if m.kind == "defence" else -1)
        return [*(move.name for move in liked), *FILLERS]

    def contest(self, at: State) -> Contest:
        first = Phase.of(at)
        starts = [first, *(first.led_by(side) for side in Side if first.actor is None)]
        moves = self._moves(Side.YOU), self._moves(Side.FOE)
        found = explore(map(self.kept, starts), self.choice, _Steps(self).outcomes, moves)
        readings = np.ascontiguousarray(np.array(found.phases, dtype=np.int32).T)
        return Contest(
            moves=found.moves,
            turns=found.turns,
            outcomes=found.outcomes,
            after=self.scoreboard.after([Event(*event) for event in found.events]),
            endings=self.scoreboard.endings,
            start=Position(self._board(at), 0),
            board_gauges=self.scoreboard.gauges(),
            phase_gauges={
                key: Gauge(_GAUGES[key][0], row, _GAUGES[key][1])
                for key, row in zip(Phase._fields, readings, strict=True)
                if key in self.duel.gauges
            },
        )

    def exchange(self, phase: Phase, side: Side) -> Contest:
        """One action of a side. Every point of damage counts, however little the foe has left."""

        def outcomes(_: Phase, *moves: str) -> Iterator[tuple[float, int, Phase]]:
            odds = self.duel.odds(phase, side, moves[side], moves[side.other])
            for result, chance in odds.items():
                yield chance, -result.damage if side else result.damage, phase

        moves = self._moves(Side.YOU), self._moves(Side.FOE)
        found = explore([phase], lambda _: self.choice(phase), outcomes, moves)
        return Contest.of_one_turn(found.moves, found.turns, found.outcomes, found.events)

    def _board(self, state: State) -> int:
        return self.scoreboard.board(*(state[key] for key in LABELS))

    def locate(self, contest: Contest, state: State) -> Position:
        """Simulated duels ask at every action, so the last contest's phases are kept by name."""
        if not contest.phase_gauges:
            return contest.start
        if self._numbered is None or self._numbered[0] is not contest:
            rows = zip(*(g.readings.tolist() for g in contest.phase_gauges.values()), strict=True)
            phases = (Phase.of(dict(zip(contest.phase_gauges, row, strict=True))) for row in rows)
            self._numbered = contest, {phase: number for number, phase in enumerate(phases)}
        phase = self.kept(Phase.of(state))
        if phase not in self._numbered[1]:
            return contest.locate(phase.within(state))  # it says what is amiss
        return Position(self._board(state), self._numbered[1][phase])

    def size(self) -> Size:
        moves = [move for side in Side for move in self.duel.open[side]]
        blows = [move for move in moves if move.attacks]
        defences = [move for move in moves if move.kind == "defence"]
        # The most imbalance that one action can give the attacker, and the defender.
        own = max(m.bal for m in blows) + max(m.abal + m.imbalance for m in defences)
        other = max(m.imbalance for m in blows) + max(m.bal for m in defences)
        actions, most = self.rules.actions, max(self._most)
        balances = sum(
            (min(k * own, most) + 1) * (min(k * other, most) + 1)
            + (min(actions * own + k * other, most) + 1)
            for k in range(actions)
        )
        floored = any(move.knockdown for move in defences)
        phases = balances * (3 + floored) * (1 + self.duel.holds) + 3
        phases *= (
            1
            + sum(self.duel.armed(side, Phase(drawn=1)) for side in Side) * self.duel.disarms
            + ("drawn" in self.duel.gauges)
        )
        phases += phases * self.rules.stun_actions * (self.duel.caught is not None) // 2
        cells = phases * (len(blows) * len(defences) // 6 + 1)
        hardest = max(6 * move.dv + move.points for move in blows)
        wounds = [min(hardest, out_at) for out_at in self.duel.out_at]
        boards = math.prod(self.scoreboard.shape)
        return Size(boards, phases, 2 * (sum(wounds) + 1), cells, cells * (max(wounds) + 2))


class _Steps:
    """Where each pair of moves leads. Most results of a phase share a few changes."""

    def __init__(self, tables: Tables) -> None:
        self.tables, self.duel = tables, tables.duel
        self._phase: Phase | None = None
        self._next: dict[Change, Phase] = {}

    def outcomes(self, phase: Phase, *moves: str) -> list[tuple[float, tuple[int, ...], Phase]]:
        if (side := phase.actor) is None:
            leads = sum(self.duel.leader(face) is Side.YOU for face in range(1, 7)) / 6
            you, foe = (self.tables.kept(phase.led_by(side)) for side in Side)
            return [(leads, Event(), you), (1 - leads, Event(), foe)]
        if phase is not self._phase:
            self._phase, self._next = phase, {}
        known, out_at, found = self._next, self.duel.out_at[1 - side], []
        odds = self.duel.odds(phase, side, moves[side], moves[1 - side])
        for (change, damage), chance in odds.items():
            if (later := known.get(change)) is None:
                later = advance(phase, change, self.duel.rules.actions)
                later = known[change] = self.tables.kept(later)
            rounds, damage = 0 if later.attacker else 1, damage if damage < out_at else out_at
            event: tuple[int, ...] = (rounds, damage, 0, 0) if side else (rounds, 0, damage, 0)
            found.append((chance, Event(fled=1) if change.fled else event, later))
        return found
