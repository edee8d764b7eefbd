"""The duel as a Contest. A board is the round and the two damages."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from payoffs.contest.builder import Choice, explore
from payoffs.contest.contest import Contest, Ending, Gauge, Ints, Move, Position, Side, Size
from payoffs.system.state import State
from payoffs.traveller.phases import DRAWN, NOBODY, WHO, Change, Phase, advance, forget, who
from payoffs.traveller.resolution import Duel
from payoffs.traveller.scenes import TRY
from payoffs.traveller.techniques import COIN, FILLERS, STAND_UP, WAIT, Technique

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
    "drawn": ("pistol drawn", DRAWN),
}


class Event(NamedTuple):
    """What an action adds to each gauge of the board, and whether the caught fighter got away."""

    rounds: int = 0
    damage: int = 0
    foe_damage: int = 0
    fled: int = 0


class Scoreboard:
    """The boards of a duel, and how it can end. Readings may be numbers, or arrays of them."""

    def __init__(self, duel: Duel) -> None:
        self.shape = duel.rules.rounds, duel.out_at[0], duel.out_at[1]
        win, loss = Ending(1.0, "win", "knock-out"), Ending(0.0, "loss", "knock-out")
        self.endings: tuple[Ending, ...] = win, loss, Ending(duel.rules.draw, "draw", "time")
        self._is_flight = duel.rules.scene == "flee"
        if self._is_flight:
            away, still = (win, loss) if duel.caught is Side.YOU else (loss, win)
            self.endings = win, loss, away._replace(how="escape"), still._replace(how="no escape")

    def _reached(self, round: Any, damage: Any, foe_damage: Any, fled: int) -> list[Any]:
        """For each ending, whether it has come. The first that has is the one that counts."""
        rounds, out_at, foe_out_at = self.shape
        escape = [bool(fled)] if self._is_flight else []
        return [foe_damage >= foe_out_at, damage >= out_at, *escape, round > rounds]

    def ending(self, state: State) -> Ending | None:
        """How the duel has ended; None if it goes on."""
        round, damage, foe_damage = (state[key] for key in _BOARD_GAUGES)
        reached = self._reached(round, damage, foe_damage, state.get("fled", 0))
        return self.endings[reached.index(True)] if any(reached) else None

    def board(self, round: Any, damage: Any, foe_damage: Any) -> Any:
        return ((round - 1) * self.shape[1] + damage) * self.shape[2] + foe_damage

    def gauges(self) -> dict[str, Gauge]:
        readings = np.indices(self.shape, dtype=np.int32).reshape(3, -1)
        readings[0] += 1
        each = zip(_BOARD_GAUGES.items(), readings, strict=True)
        return {key: Gauge(label, row) for (key, label), row in each}

    def after(self, events: Sequence[Event]) -> Ints:
        """[board, event]: the board or the ending that follows."""
        now = [gauge.readings for gauge in self.gauges().values()]
        boards = len(now[0])
        endings = [np.int32(boards + place) for place in range(len(self.endings))]
        after = np.empty((boards, len(events)), dtype=np.int32)
        for column, event in enumerate(events):
            ahead = now[0] + event.rounds, now[1] + event.damage, now[2] + event.foe_damage
            reached = list(map(np.asarray, self._reached(*ahead, event.fled)))
            after[:, column] = np.select(reached, endings, self.board(*ahead))
        return after


class _Layout(NamedTuple):
    """How one contest numbers its boards and phases."""

    scoreboard: Scoreboard
    phases: dict[Phase, int]
    actions: int
    most_imbalance: tuple[int, int]

    def locate(self, readings: State) -> Position | None:
        phase = self.phases.get(forget(Phase.of(readings), self.actions, self.most_imbalance))
        if phase is None or self.scoreboard.ending(readings):
            return None
        return Position(self.scoreboard.board(*(readings[key] for key in _BOARD_GAUGES)), phase)


class Tables:
    """What each may choose in a phase of a duel, and the contests that follow from that."""

    def __init__(self, duel: Duel) -> None:
        self.duel, self.rules, self.scoreboard = duel, duel.rules, Scoreboard(duel)
        self._most = self._most_imbalance(Side.YOU), self._most_imbalance(Side.FOE)
        self._choices: dict[Phase, Choice] = {}

    def _most_imbalance(self, side: Side) -> int:
        """The imbalance past which the DM of every blow against a side is at its limit."""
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
        """What each side may play in a phase, and who sees."""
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
        """All that a side may ever play, best liked first."""
        usable = (m for m in self.duel.open[side] if m.kind != "escape" or self.duel.holds)
        # A tie goes to the earlier move, which should be the defence that costs less balance.
        liked = sorted(usable, key=lambda m: m.bal if m.kind == "defence" else -1)
        return [*(move.name for move in liked), *FILLERS]

    def contest(self, at: State) -> Contest:
        """The whole duel from a state on."""
        first = Phase.of(at)
        starts = [first, *(first.led_by(side) for side in Side if first.actor is None)]
        moves = self._moves(Side.YOU), self._moves(Side.FOE)
        found = explore(map(self.kept, starts), self.choice, _Steps(self).outcomes, moves)
        numbers = {phase: number for number, phase in enumerate(found.phases)}
        readings = np.ascontiguousarray(np.array(found.phases, dtype=np.int32).T)
        return Contest(
            moves=found.moves,
            turns=found.turns,
            outcomes=found.outcomes,
            after=self.scoreboard.after([Event(*event) for event in found.events]),
            endings=self.scoreboard.endings,
            start=Position(self.scoreboard.board(*(at[key] for key in _BOARD_GAUGES)), 0),
            board_gauges=self.scoreboard.gauges(),
            phase_gauges={
                key: Gauge(_PHASE_GAUGES[key][0], row, _PHASE_GAUGES[key][1])
                for key, row in zip(Phase._fields, readings, strict=True)
                if key in self.duel.gauges
            },
            layout=_Layout(self.scoreboard, numbers, self.rules.actions, self._most),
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

    def size(self) -> Size:
        """About how large the contest would be."""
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
        phases = balances * (4 if floored else 3) * (2 if self.duel.holds else 1) + 3
        weapons = 2 if "drawn" in self.duel.gauges else 1  # the ways that they can stand
        if self.duel.disarms:
            weapons += sum(self.duel.armed(side, Phase(drawn=1)) for side in Side)
        phases *= weapons
        if self.duel.caught is not None:
            phases += phases * self.rules.stun_actions // 2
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
        """Each (chance, event, next phase), as `explore` takes them."""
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
            rounds = 0 if later.attacker else 1
            taken = damage if damage < out_at else out_at  # more than drops him is all the same
            # A plain tuple equals an Event, and is several times quicker to make.
            event: tuple[int, ...] = (rounds, taken, 0, 0) if side else (rounds, 0, taken, 0)
            found.append((chance, Event(fled=1) if change.fled else event, later))
        return found
