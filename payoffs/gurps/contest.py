"""Join the turn tables and the boards of every bout into one Contest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from payoffs.contest.contest import (
    Bools,
    Contest,
    Gauge,
    Move,
    Outcomes,
    Part,
    Position,
    Side,
    Turn,
)
from payoffs.gurps.boards import Boards
from payoffs.gurps.gauntlet import Gauntlet
from payoffs.gurps.members import Bout, Phase
from payoffs.gurps.orders import orders_in
from payoffs.gurps.scoreboard import Scoreboard
from payoffs.gurps.tables import BoutTables, Events, bout_tables
from payoffs.system.state import LOOKS, State, key_of


@dataclass(frozen=True, eq=False)
class TacticalLayout:
    """What the boards, phases and events of a tactical contest stand for."""

    boards: Boards
    phases: dict[tuple[Bout, Phase], int]
    events: dict[Bout, Events]
    possible: Bools  # of the first bout: see BoutTables

    def locate(self, readings: State) -> Position | None:
        """By arithmetic, since a brawl has too many boards to search."""
        bout = self.boards.scoreboard.bout(readings)
        phase = self.phases.get((bout, bout.phase(readings)))
        board = None if phase is None else self.boards.number(bout, readings)
        return None if phase is None or board is None else Position(board, phase)


def whole_contest(scoreboard: Scoreboard, start: State) -> Contest:
    """The contest from a state on, with a part for each bout."""
    boards = Boards(scoreboard, scoreboard.bout(start))
    tables: dict[Bout, BoutTables] = {}
    numbers: dict[tuple[Bout, Phase], int] = {}
    # For each bout: by the number of an earlier one's phase, the phase in which play arrives.
    entries: dict[Bout, dict[int, Phase]] = {bout: {} for bout in boards.runs}
    built: dict[object, BoutTables] = {}
    for bout in boards.runs:
        first = bout.phase(start if bout == boards.first else {})
        starts = _starts(scoreboard, bout, first, entries[bout])
        key = None if scoreboard.is_one_on_one else (bout.likeness, starts)
        if key not in built:
            built[key] = bout_tables(scoreboard, bout, starts)
        tables[bout] = built[key]
        for phase in tables[bout].phases:
            numbers[bout, phase] = len(numbers)
        for later in _later_bouts(scoreboard, bout):
            for phase in tables[bout].phases:
                entries[later][numbers[bout, phase]] = _carried(phase, bout, later)

    own, parts = tables[boards.first], []
    moves, turns, outcomes = own.moves, own.turns, own.outcomes
    if not scoreboard.is_one_on_one:
        moves, turns, outcomes = _joined(scoreboard, list(tables.values()))
        for bout, run in boards.runs.items():
            lowest = numbers[bout, tables[bout].phases[0]]
            entry = {old: numbers[bout, new] for old, new in entries[bout].items()}
            parts.append(Part(run, range(lowest, lowest + len(tables[bout].phases)), entry))
    events = {bout: each.events for bout, each in tables.items()}
    board = boards.number(boards.first, start)
    assert board is not None, "the contest is over"
    return Contest(
        moves=(tuple(moves[0]), tuple(moves[1])),
        turns=tuple(turns),
        outcomes=outcomes,
        after=boards.after(events),
        endings=scoreboard.endings,
        endless=scoreboard.endless,
        start=Position(board, 0),
        board_gauges=boards.gauges(),
        phase_gauges=_phase_gauges(scoreboard, list(numbers)),
        parts=tuple(parts),
        layout=TacticalLayout(boards, numbers, events, own.possible),
    )


def _starts(
    scoreboard: Scoreboard, bout: Bout, first: Phase, entries: dict[int, Phase]
) -> tuple[Phase, ...]:
    """The phases that a bout can open in, and the look in other hands, to tell what it is worth."""
    starts = [first]
    if bout.is_duel and scoreboard.rules.sizing_up != "off":
        starts += [first._replace(sees=sees) for sees in range(len(LOOKS))]
    return tuple(dict.fromkeys([*starts, *entries.values()]))


def _later_bouts(scoreboard: Scoreboard, bout: Bout) -> set[Bout]:
    """The other bouts that one turn can lead to."""
    if scoreboard.is_one_on_one or not isinstance(scoreboard, Gauntlet):
        return set()
    return {later for _, later in scoreboard.sequels(bout) if isinstance(later, Bout)} - {bout}


def _carried(phase: Phase, bout: Bout, later: Bout) -> Phase:
    """Conditions stay with those who stand, until the next wave. Looks and banks do not."""
    if later.waves != bout.waves:
        return later.phase({})
    return Phase(tuple(phase.conditions[bout.members.index(member)] for member in later.members))


def _joined(
    scoreboard: Scoreboard, bouts: Sequence[BoutTables]
) -> tuple[tuple[Sequence[Move], Sequence[Move]], list[Turn], Outcomes]:
    """The moves, turns and outcomes of several bouts, in one numbering."""
    liking = scoreboard.first.members[0].moves.liking

    def order(move: Move) -> list[object]:
        return [(liking(maneuver), target) for maneuver, target in orders_in(move)]

    moves = [sorted({move for own in bouts for move in own.moves[s]}, key=order) for s in Side]
    places = [{move: place for place, move in enumerate(own)} for own in moves]
    turns: list[Turn] = []
    starts, phases = [np.zeros(1, np.int32)], []
    cells = entries = 0
    for own in bouts:
        rows, columns = (np.array([places[s][m] for m in own.moves[s]], np.int32) for s in Side)
        starts.append(own.outcomes.starts[1:] + entries)
        phases.append(own.outcomes.phase + len(turns))
        turns += [
            replace(
                turn, rows=rows[turn.rows], columns=columns[turn.columns], cells=turn.cells + cells
            )
            for turn in own.turns
        ]
        cells, entries = cells + len(starts[-1]), entries + len(phases[-1])
    chances = np.concatenate([own.outcomes.chance for own in bouts])
    events = np.concatenate([own.outcomes.event for own in bouts])
    outcomes = Outcomes(np.concatenate(starts), chances, events, np.concatenate(phases))
    return (moves[0], moves[1]), turns, outcomes


def _phase_gauges(scoreboard: Scoreboard, phases: list[tuple[Bout, Phase]]) -> dict[str, Gauge]:
    """What the players can read off each phase."""
    names = {"sees": ("who sees", LOOKS), "bank": ("your bank", ()), "foe_bank": ("foe's bank", ())}
    for side, number in scoreboard.places():
        label = scoreboard.label(side, number, "condition")
        names[key_of(side, number, "condition")] = label, scoreboard.conditions.words
    readings = [bout.readings(phase) for bout, phase in phases]
    used = scoreboard.phase_keys()
    return {
        key: Gauge(label, np.array([own.get(key, 0) for own in readings], np.int32), words)
        for key, (label, words) in names.items()
        if key in used
    }
