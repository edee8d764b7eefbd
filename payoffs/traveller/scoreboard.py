"""The scoreboard of a duel: the round, and the damage that each has taken."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from payoffs.contest.contest import Ending, Gauge, Ints, Side
from payoffs.traveller.resolution import Duel

N = TypeVar("N", int, Ints)
DAMAGE = ("damage", "foe_damage")  # by side
LABELS = {"round": "round", "damage": "your damage", "foe_damage": "foe's damage"}


class Event(NamedTuple):
    """What an action adds to each of the LABELS, and whether the caught fighter got away."""

    rounds: int = 0
    damage: int = 0
    foe_damage: int = 0
    fled: int = 0


class Scoreboard:
    def __init__(self, duel: Duel) -> None:
        self.shape = duel.rules.rounds, duel.out_at[0], duel.out_at[1]
        win, loss = Ending(1.0, "win", "knock-out"), Ending(0.0, "loss", "knock-out")
        self.endings: tuple[Ending, ...] = win, loss, Ending(duel.rules.draw, "draw", "time")
        self._flight: bool = duel.rules.scene == "flee"
        if self._flight:
            away = win if duel.caught is Side.YOU else loss
            still = loss if duel.caught is Side.YOU else win
            self.endings = win, loss, away._replace(how="escape"), still._replace(how="no escape")

    def ends(self, round: N, damage: N, foe_damage: N, fled: int) -> list[object]:
        """For each ending, whether it has come. The first that has is the one that counts."""
        gone: list[object] = [bool(fled)] * self._flight
        return [foe_damage >= self.shape[2], damage >= self.shape[1], *gone, round > self.shape[0]]

    def ending(self, round: int, damage: int, foe_damage: int, fled: int = 0) -> Ending | None:
        come = self.ends(round, damage, foe_damage, fled)
        return self.endings[come.index(True)] if any(come) else None

    def board(self, round: N, damage: N, foe_damage: N) -> N:
        return ((round - 1) * self.shape[1] + damage) * self.shape[2] + foe_damage

    def gauges(self) -> dict[str, Gauge]:
        readings = np.indices(self.shape, dtype=np.int32).reshape(3, -1)
        readings[0] += 1
        return {key: Gauge(LABELS[key], row) for key, row in zip(LABELS, readings, strict=True)}

    def after(self, events: Sequence[Event]) -> Ints:
        now = [gauge.readings for gauge in self.gauges().values()]
        boards = len(now[0])
        endings = [np.int32(boards + k) for k in range(len(self.endings))]
        after = np.empty((boards, len(events)), dtype=np.int32)
        for column, event in enumerate(events):
            ahead = [readings + step for readings, step in zip(now, event[:3], strict=True)]
            come = [
                np.asarray(has_come)
                for has_come in self.ends(ahead[0], ahead[1], ahead[2], event.fled)
            ]
            after[:, column] = np.select(come, endings, self.board(*ahead))
        return after
