"""The whole of a tactical contest: its boards, joined to the turn tables of `tables.py`.

Every bout has a run of boards, which counts through the turn and then its scoreboard's axes.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Contest, Ending, Gauge, Ints, Numbers, Part, Position
from payoffs.gurps.gauntlet import Gauntlet
from payoffs.gurps.members import Bout, Member, Phase
from payoffs.gurps.scoreboard import AT_THE_LIMIT, GOING, Scoreboard
from payoffs.gurps.tables import Events, Tables
from payoffs.gurps.tallies import Tally
from payoffs.gurps.turn import Amount
from payoffs.system.state import LOOKS, State, key_of

_CHUNK = 1 << 21  # entries of `after` worked out at once, to keep the temporaries small
_CLOCKS = {"wave": "your wave", "foe_wave": "foe's wave", "turn": "turn"}


def whole_contest(scoreboard: Scoreboard, start: State) -> Contest:
    """The contest from a state on. Where there are several bouts, each is a part."""
    boards, tables, parts = Boards(scoreboard, scoreboard.bout(start)), Tables(scoreboard), []
    # For each bout: by the number of an earlier one's phase, the phase in which play arrives.
    entries: dict[Bout, dict[int, Phase]] = {bout: {} for bout in boards.runs}
    for bout, run in boards.runs.items():
        starts = [bout.phase(start if bout == boards.first else {})]
        if bout.is_duel and scoreboard.rules.sizing_up != "off":  # to tell what the look is worth
            starts += [starts[0]._replace(sees=sees) for sees in range(len(LOOKS))]
        numbers = tables.add(bout, [*starts, *entries[bout].values()])
        entry = {old: numbers[new] for old, new in entries[bout].items()}
        parts.append(Part(run, list(numbers.values()), entry))
        for later in scoreboard.next_bouts(bout):
            entries[later] |= {n: _carried(bout, phase, later) for phase, n in numbers.items()}

    (moves, turns), (outcomes, possible) = tables.finished(), tables.outcomes()
    board = boards.number(boards.first, start)
    assert board is not None, "the contest is over"
    return Contest(
        moves=moves,
        turns=turns,
        outcomes=outcomes,
        after=boards.after(tables.events),
        endings=scoreboard.endings,
        endless=scoreboard.endless,
        start=Position(board, 0),
        board_gauges=boards.gauges(),
        phase_gauges=_phase_gauges(scoreboard, tables.phases),
        parts=() if scoreboard.is_one_on_one else tuple(parts),
        layout=TacticalLayout(boards, tables.phases, tables.events, possible),
    )


def _carried(bout: Bout, phase: Phase, later: Bout) -> Phase:
    """Conditions stay with those who stand, until the next wave. Looks and banks do not."""
    if later.waves != bout.waves:
        return later.phase({})
    return Phase(tuple(phase.conditions[bout.members.index(member)] for member in later.members))


def _phase_gauges(scoreboard: Scoreboard, phases: dict[Bout, dict[Phase, int]]) -> dict[str, Gauge]:
    """What the players can read off each phase."""
    names = {"sees": ("who sees", LOOKS), "bank": ("your bank", ()), "foe_bank": ("foe's bank", ())}
    for side, number in scoreboard.places():
        label = scoreboard.label(side, number, "condition")
        names[key_of(side, number, "condition")] = label, scoreboard.conditions.words
    readings = [bout.readings(phase) for bout, own in phases.items() for phase in own]
    used = scoreboard.phase_keys()
    return {
        key: Gauge(label, np.array([own.get(key, 0) for own in readings], np.int32), words)
        for key, (label, words) in names.items()
        if key in used
    }


class Boards:
    """The numbering of the boards, from one bout on."""

    def __init__(self, scoreboard: Scoreboard, first: Bout) -> None:
        self.scoreboard, self.first = scoreboard, first
        self.shapes = {bout: scoreboard.board_shape(bout) for bout in scoreboard.bouts(first)}
        self.runs: dict[Bout, range] = {}
        self.count = 0
        for bout, shape in self.shapes.items():
            self.runs[bout] = range(self.count, self.count + math.prod(shape))
            self.count = self.runs[bout].stop

    def number(self, bout: Bout, state: State) -> int | None:
        """The board of a state; None if it is on none, as when the contest is over."""
        axes, board = [state.get("turn", 1) - 1, *self.scoreboard.axes(bout, state)], 0
        for axis, span in zip(axes, self.shapes[bout], strict=True):
            if not 0 <= axis < span:
                return None
            board = board * span + axis
        return self.runs[bout][board]

    def gauges(self) -> dict[str, Gauge]:
        """What the players can read off each board."""
        labels = _CLOCKS | self.scoreboard.labels()
        readings: dict[str, Ints] = {}
        for bout, run in self.runs.items():
            turn, *axes = np.indices(self.shapes[bout], np.int32, sparse=True)
            opening = self.scoreboard.opening(bout)
            own: dict[str, Amount] = {**opening, "turn": turn + 1}
            own |= self.scoreboard.readings(bout, axes)
            for key in (key for key in opening if key in labels):
                if key not in readings:
                    readings[key] = np.empty(self.count, np.int32)
                readings[key][run.start : run.stop].reshape(self.shapes[bout])[...] = own[key]
        return {key: Gauge(labels[key], each) for key, each in readings.items()}

    def after(self, events: dict[Bout, Events]) -> Ints:
        """[board, event]: the board or the ending that follows, as `Contest.after` has it."""
        width = max(own.points.shape[1] for own in events.values())
        after = np.full((self.count, width), self.count, np.int32)
        for bout, own in events.items():
            rows = after[self.runs[bout].start : self.runs[bout].stop]
            if isinstance(self.scoreboard, Tally):
                self._fill_tallies(rows, self.scoreboard, own)
            elif isinstance(self.scoreboard, Gauntlet):
                self._fill_wounds(rows, self.scoreboard, bout, own)
        return after

    def _fill_tallies(self, after: Ints, tally: Tally, events: Events) -> None:
        turns, *shape = self.shapes[self.first]
        axes = [axis[..., None] for axis in np.indices(shape, np.int32, sparse=True)]
        before = tally.readings(self.first, axes)
        tallies = tally.step(list(before.values()), events.points[1], events.points[0])
        board: Amount = 0
        for reading, dial in zip(tallies, tally.dials.values(), strict=True):
            board = board * len(dial.readings) + reading - dial.readings.start
        early, late = (tally.ending(tallies, is_late) for is_late in (False, True))
        by_turn = after.reshape(turns, *shape, -1)
        for turn in range(turns - 1):
            onward = board + (turn + 1) * math.prod(shape)
            by_turn[turn] = np.where(early == GOING, onward, self.count + early)
        by_turn[-1] = self.count + late

    def _fill_wounds(self, after: Ints, gauntlet: Gauntlet, bout: Bout, events: Events) -> None:
        """Each member's wounds move on their own, so a place in `_landings` is a sum of steps."""
        landings, count = self._landings(gauntlet, bout), events.points.shape[1]
        strides = [stride // landings.itemsize for stride in landings.strides]
        turns = np.arange(len(landings), dtype=np.intp)[:, None] * strides[0]
        steps = [turns.repeat(count, axis=1)]  # for each axis: [its reading, event]
        for member, stride, points, to_ht in zip(bout.members, strides[1:], *events, strict=True):
            steps.append(_wounds_after(member, points, to_ht) * stride)
        # The last axes are added once, and serve every reading of the first.
        last = steps.pop()
        while len(steps) > 1 and last.size * len(steps[-1]) <= _CHUNK:
            last = (steps.pop()[:, None] + last).reshape(-1, count)
        blocks = after.reshape(-1, len(last), after.shape[1])
        for block, heads in zip(blocks, product(*steps), strict=True):
            block[:, :count] = landings.take(sum(heads) + last)

    def _landings(self, gauntlet: Gauntlet, bout: Bout) -> Ints:
        """[turn played, each member's wounds or one more for down]: the board or the ending."""
        turns, *spans = self.shapes[bout]
        landings = np.empty((turns, *(span + 1 for span in spans)), np.int32)
        for fallen, later in gauntlet.sequels(bout):
            own = (slice(-1, None) if m in fallen else slice(-1) for m in bout.members)
            corner = landings[(slice(None), *own)]
            if isinstance(later, Ending):
                corner[...] = self.count + gauntlet.endings.index(later)
                continue
            turn, *axes = np.indices(list(corner.shape), np.int32, sparse=True)
            wounds = {m: m.body.parted(axis) for m, axis in zip(bout.members, axes, strict=True)}
            if later.waves != bout.waves:
                corner[...] = self._arrivals(later, 0, wounds, gauntlet.rules.rest)
            elif not gauntlet.rules.last_turn:
                corner[...] = self._arrivals(later, 0, wounds)
            else:
                corner[...] = self._arrivals(later, turn + 1, wounds)
                damages = [sum(wounds[member]) for member in later.members]
                corner[-1:] = self.count + AT_THE_LIMIT + gauntlet.decision(damages)
        return landings

    def _arrivals(
        self, bout: Bout, turn: Amount, wounds: dict[Member, tuple[Amount, Amount]], rest: int = 0
    ) -> Amount:
        """The boards of a bout at which survivors arrive with these wounds, less some rest."""
        board = turn
        for member, span in zip(bout.members, self.shapes[bout][1:], strict=True):
            body = member.body
            if member in wounds:
                st, ht = body.healed(*wounds[member], rest) if rest else wounds[member]
            else:
                st, ht = body.axes(body.stepped_in({}))
            board = board * span + body.joined(st, ht)
        return board + self.runs[bout].start


def _wounds_after(member: Member, points: Numbers, to_ht: Numbers) -> Numbers:
    """[his wounds, event]: his wounds after it, or one past the last if he is down."""
    body, span = member.body, math.prod(member.body.shape)
    st, ht, is_down = body.hurt(*body.parted(np.arange(span)[:, None]), points, to_ht)
    return np.where(is_down, span, body.joined(st, ht))


class TacticalLayout(NamedTuple):
    """What the boards, phases and events of a tactical contest stand for."""

    boards: Boards
    phases: dict[Bout, dict[Phase, int]]
    events: dict[Bout, Events]
    possible: Bools  # for each cell's each way of the dice, whether it is among the outcomes

    def locate(self, readings: State) -> Position | None:
        """By arithmetic, since a brawl has too many boards to search."""
        bout = self.boards.scoreboard.bout(readings)
        phase = self.phases.get(bout, {}).get(bout.phase(readings))
        board = None if phase is None else self.boards.number(bout, readings)
        return None if phase is None or board is None else Position(board, phase)
