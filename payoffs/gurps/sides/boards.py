"""The boards of a fight with sides: a run for each bout, over the turn and its members' wounds."""

import math
from itertools import accumulate

import numpy as np

from payoffs.contest.contest import Ending, Gauge, Ints, Side
from payoffs.gurps.scoreboards import Numbers
from payoffs.gurps.sides.gauntlet import WAVES, Gauntlet
from payoffs.gurps.sides.members import Bout, Member, key_of
from payoffs.system.state import State

_CHUNK = 1 << 21  # entries of `after` worked out at once, to keep the temporaries small


def shape_of(gauntlet: Gauntlet, bout: Bout) -> tuple[int, ...]:
    wounds = (math.prod(member.body.shape) for member in bout.members)
    return (gauntlet.rules.last_turn or 1, *wounds)


def label_of(gauntlet: Gauntlet, side: Side, number: int, noun: str) -> str:
    """`your damage`, or `foe's #2 damage`."""
    whose = "foe's" if side else "your"
    return f"{whose} #{number} {noun}" if gauntlet.lineups[side].width > 1 else f"{whose} {noun}"


class Boards:
    def __init__(self, gauntlet: Gauntlet, first: Bout) -> None:
        self.gauntlet, self.bouts = gauntlet, gauntlet.bouts(first)
        self.shapes = {bout: shape_of(gauntlet, bout) for bout in self.bouts}
        ends = list(accumulate(map(math.prod, self.shapes.values())))
        self.runs = dict(zip(self.bouts, map(range, [0, *ends], ends), strict=False))
        self.count = ends[-1]

    def number(self, bout: Bout, state: State) -> int:
        board = state.get("turn", 1) - 1
        for member in bout.members:
            (free, forced), shape = member.body.axes(member.alone(state)), member.body.shape
            board = (board * shape[0] + free) * shape[1] + forced
        return self.runs[bout][board]

    def gauges(self) -> dict[str, Gauge]:
        gauntlet = self.gauntlet
        labels = {WAVES[0]: "your wave", WAVES[1]: "foe's wave", "turn": "turn"} | {
            key_of(side, number, noun): label_of(gauntlet, side, number, word)
            for side in Side
            for number in gauntlet.numbers(side)
            for noun, word in (("damage", "damage"), ("ht_damage", "HT lost"))
        }
        keys = [key for key in gauntlet.opening(self.bouts[0]) if key in labels]
        readings = {key: np.empty(self.count, np.int32) for key in keys}
        for bout, run in self.runs.items():
            turn, *wounds = np.indices(self.shapes[bout], sparse=True)
            own: dict[str, Numbers | int] = {**gauntlet.opening(bout), "turn": turn + 1}
            for member, axis in zip(bout.members, wounds, strict=True):
                free, forced = np.divmod(axis, member.body.shape[1])
                own |= {member.key("damage"): free + forced, member.key("ht_damage"): forced}
            for key in keys:
                readings[key][run.start : run.stop].reshape(self.shapes[bout])[...] = own[key]
        return {key: Gauge(labels[key], readings[key]) for key in keys}

    def fill(self, after: Ints, bout: Bout, points: Numbers, to_ht: Numbers) -> None:
        """Write where each event leads from each board of a bout."""
        shape, run, landings = self.shapes[bout], self.runs[bout], self._landings(bout)
        strides = [stride // landings.itemsize for stride in landings.strides]
        events = points.shape[1]
        turns = np.arange(shape[0], dtype=np.int32) * strides[0]
        steps = [turns[:, None] + np.zeros(events, np.int32)] + [
            (_hurt(member, *harm) * stride).astype(np.int32)
            for member, stride, *harm in zip(bout.members, strides[1:], points, to_ht, strict=True)
        ]
        # The last axes are added once, and serve every reading of the first.
        tail = steps.pop()
        while len(steps) > 1 and tail.size * len(steps[-1]) <= _CHUNK:
            tail = (steps.pop()[:, None] + tail).reshape(-1, events)
        rows = after[run.start : run.stop].reshape(-1, len(tail), after.shape[1])
        for block, places in zip(rows, np.ndindex(*map(len, steps)), strict=True):
            head = sum(step[place] for step, place in zip(steps, places, strict=True))
            block[:, :events] = landings.take(tail + head)

    def _landings(self, bout: Bout) -> Ints:
        """[turn played, each member's wounds or one more for down]: the board or ending."""
        gauntlet, shape = self.gauntlet, self.shapes[bout]
        landings = np.empty((shape[0], *(span + 1 for span in shape[1:])), np.int32)
        for fallen, later in gauntlet.sequels(bout):
            own = (slice(-1, None) if m in fallen else slice(-1) for m in bout.members)
            corner = landings[(slice(None), *own)]
            corner[...] = self._arrivals(bout, later, corner.shape)
            if gauntlet.rules.last_turn:
                late = gauntlet.onward(bout, fallen, late=True)
                corner[-1] = self._ending(late) if isinstance(late, Ending) else corner[-1]
        return landings

    def _arrivals(self, bout: Bout, later: Bout | Ending, shape: tuple[int, ...]) -> Numbers | int:
        if isinstance(later, Ending):
            return self._ending(later)
        rules, goes_on = self.gauntlet.rules, later.waves == bout.waves
        turn, *axes = np.indices(shape, dtype=np.int32, sparse=True)
        wounds = dict(zip(bout.members, axes, strict=True))
        board = turn + 1 if goes_on and rules.last_turn else np.zeros_like(turn)
        for member in later.members:
            body = member.body
            if member in wounds:
                free, forced = np.divmod(wounds[member], body.shape[1])
                free, forced = body.healed(free, forced, 0 if goes_on else rules.rest)
            else:
                free, forced = np.array(body.axes(body.marked({}, *member.at_first)))
            board = (board * body.shape[0] + free) * body.shape[1] + forced
        return board + self.runs[later].start

    def _ending(self, ending: Ending) -> int:
        return self.count + self.gauntlet.endings.index(ending)


def _hurt(member: Member, points: Numbers, to_ht: Numbers) -> Numbers:
    """[his wounds, event]: his wounds after it, or one past the last if he is down."""
    body, span = member.body, math.prod(member.body.shape)
    free, forced = np.divmod(np.arange(span)[:, None], body.shape[1])
    free, forced, down = body.hurt(free, forced, points, to_ht)
    return np.where(down, span, free * body.shape[1] + forced)
