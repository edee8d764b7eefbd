"""The contests that are fought to a knock-out: the fight, and boxing.

A fight is a gauntlet of bouts. When somebody falls, the rest fight on; when a wave has fallen, the
survivors rest and the next wave steps in.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from payoffs.contest.contest import Ending, Numbers, Side
from payoffs.gurps.members import DOUBLE_KNOCK_OUT, Bout, Member
from payoffs.gurps.scoreboard import (
    AT_THE_LIMIT,
    DRAW,
    LOSS,
    WIN,
    Force,
    Scoreboard,
    compare,
    hits_needed,
)
from payoffs.gurps.turn import Amount
from payoffs.system.state import Clock, State, Status, clock_of, key_of
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import quote


class Gauntlet(Scoreboard):
    """A fight, of one bout or many."""

    hows = ("knock-out", DOUBLE_KNOCK_OUT, "knock-out")
    hows_at_the_limit = ("time", "time", "time")
    points, hit, finishes = "damage", "hit", ("drops him", "drops you")

    # From bout to bout

    def onward(self, bout: Bout, fallen: Collection[Member]) -> Bout | Ending:
        """What follows a turn in which some fell, if there is time for more."""
        left = Bout(bout.waves, tuple(member for member in bout.members if member not in fallen))
        gone = [not left.of(side) for side in Side]
        lost, won = (gone[side] and self.is_last_wave(bout, side) for side in Side)
        if lost and won:
            return self.endings[DRAW]
        if lost or won:
            return self.endings[WIN if won else LOSS]
        fresh = self.whole((bout.waves[0] + gone[0], bout.waves[1] + gone[1]))
        yours, his = (fresh.of(side) if gone[side] else left.of(side) for side in Side)
        return Bout(fresh.waves, yours + his)

    def sequels(self, bout: Bout) -> Iterator[tuple[tuple[Member, ...], Bout | Ending]]:
        """Each set of members who could fall on one turn, with what follows."""
        for count in range(len(bout.members) + 1):
            for fallen in combinations(bout.members, count):
                yield fallen, self.onward(bout, fallen)

    def next_bouts(self, bout: Bout) -> list[Bout]:
        return [later for fallen, later in self.sequels(bout) if fallen and isinstance(later, Bout)]

    def decision(self, damages: Sequence[Amount]) -> Amount:
        """WIN, DRAW or LOSS when the turns run out, given the damage of each who stands."""
        return DRAW

    # States

    def opening(self, bout: Bout) -> dict[str, int]:
        state = super().opening(bout)
        for member in self.whole(bout.waves).members:
            body = member.body
            state = body.stepped_in(state) if member in bout.members else body.fallen(state)
        return state

    def scored(
        self, bout: Bout, state: State, harms: Sequence[tuple[int, int]], takes: tuple[str, str]
    ) -> State:
        splits = [""] * len(bout.members)
        if any(takes):
            splits = [split for side in Side for split in _splits(bout.of(side), takes[side])]
        for member, harm, split in zip(bout.members, harms, splits, strict=True):
            if split:
                with within(member.name):
                    state = member.body.struck(state, *harm, split)
            elif any(harm):
                state = member.body.struck(state, *harm)
        return state

    def settled(self, bout: Bout, state: State) -> tuple[State, Ending | None]:
        fallen = [member for member in bout.members if not member.body.stands(state)]
        later = self.onward(bout, fallen) if fallen else bout
        if isinstance(later, Ending):
            return self.ended(state, later)
        same_waves = later.waves == bout.waves
        if same_waves and self.is_late(state):
            result = self.decision([member.body.damage(state) for member in later.members])
            return self.ended(state, self.endings[AT_THE_LIMIT + result])
        if not fallen:
            return state, None

        # Wounds carry over. The turn and the conditions do so only while the waves are the same.
        after = self.opening(later)
        kept = ["turn", *(m.moves.condition_key for m in later.members)] if same_waves else []
        after |= {key: state[key] for key in kept if key in state}
        for body in (member.body for member in later.members if member in bout.members):
            st, ht = body.healed(*body.lost(state), 0 if same_waves else self.rules.rest)
            after = body.marked(after, int(st), int(ht))
        return after, None

    # Boards. Each member's wounds are one axis, which counts through the two of his Body.

    def labels(self) -> dict[str, str]:
        labels = {}
        for side, number in self.places():
            labels[key_of(side, number, "damage")] = self.label(side, number, "damage")
            if self.waves[side][0][0].body.apart:
                labels[key_of(side, number, "ht_damage")] = self.label(side, number, "HT lost")
        return labels

    def shape(self, bout: Bout) -> tuple[int, ...]:
        return tuple(math.prod(member.body.shape) for member in bout.members)

    def axes(self, bout: Bout, state: State) -> list[int]:
        return [member.body.joined(*member.body.axes(state)) for member in bout.members]

    def readings(self, bout: Bout, axes: Sequence[Numbers]) -> dict[str, Numbers]:
        readings: dict[str, Numbers] = {}
        for member, axis in zip(bout.members, axes, strict=True):
            st, ht = member.body.parted(axis)
            readings |= {member.body.damage_key: st + ht, member.body.ht_key: ht}
        return readings

    # For people

    def status(self, member: Member, wave: int, state: State) -> Status:
        """A state forgets just how the fallen fell, so once play goes on they have nothing left."""
        body, up = member.body, self.present(state).waves[member.side]
        if wave != up:
            state = body.fallen({}) if wave < up else body.stepped_in({})
        stands = body.stands(state)
        status = super().status(member, wave, state if stands else {})
        status["pools"], status["damage"] = body.pools(state), body.damage(state)
        status["drops_at"] = member.fighter.collapses_at
        status["gauges"] = [body.damage_key, body.ht_key] if body.apart else [body.damage_key]
        if wave > up:
            status["status"] = "waiting"
        elif not stands:
            status["status"] = "down"
        return status

    def standing(self, state: State) -> str:
        def health(member: Member) -> str:
            if not (self.is_one_on_one or member.body.stands(state)):
                return "down"
            left = member.body.left(state)
            return f"{member.body.damage(state)} damage (ST {left['st']}, HT {left['ht']})"

        return " ".join(f"{each.called}: {health(each)}." for each in self.present(state).members)

    def needs(self, state: State, side: Side, force: Force) -> float:
        """Through all that the victim has, or through his HT alone."""
        victim = self.bout(state).members[side.other]
        st, ht = victim.body.lost(state)
        return min(
            hits_needed(victim.fighter.collapses_at - st - ht, force.now, force.later),
            hits_needed(victim.fighter.ht - ht, force.now_to_ht, force.later_to_ht),
        )


class Boxing(Gauntlet):
    """One against one, in rounds. Only the harder punch counts, and the less hurt wins at time."""

    nets = True
    hows_at_the_limit = ("decision", "level cards", "decision")

    def decision(self, damages: Sequence[Amount]) -> Amount:
        return compare(damages[Side.FOE] - damages[Side.YOU])

    def _round(self, turn: int) -> int:
        return (turn - 1) // self.rules.round_length + 1

    def clock(self, state: State, turns_played: int = 0) -> Clock:
        last = self.rules.last_turn or 0
        turn = min(state["turn"], last)
        return clock_of(turn, last, self._round(turn), self._round(last))

    def milestones(self, state: State) -> Mapping[str, int]:
        turns = super().milestones(state).values()
        return {f"round {self._round(state['turn'] + away - 1)}": away for away in turns}

    def cause(self, state: State, yours: Force, his: Force) -> str:
        return f"Only the harder punch counts, and yours does up to {yours.now} against {his.now}"


def _splits(members: Sequence[Member], text: str) -> list[str]:
    """A split for each who stands on a side. Several are given by number, with `;` between."""
    said = {number: part.strip() for number, part in enumerate(text.split(";"), 1) if part.strip()}
    if len(members) == len(said) == 1:
        return list(said.values())
    splits = [said.pop(member.number, "") for member in members]
    if said:
        raise SizeupError(f"{quote(text)} has a split for fighter {min(said)}, who is not up.")
    return splits
