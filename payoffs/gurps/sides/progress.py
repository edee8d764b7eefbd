"""Add up how far each side gets, from exact odds or from simulated fights."""

from collections import Counter

import numpy as np

from payoffs.contest.contest import Side
from payoffs.gurps.scoreboards import Numbers
from payoffs.gurps.sides.gauntlet import Gauntlet
from payoffs.gurps.sides.members import Bout, Member
from payoffs.system.lineup_odds import Fall, Progress, Shape, WaveOdds
from payoffs.system.state import SIDE_WORDS


class Ledger:
    def __init__(self, gauntlet: Gauntlet, first: Bout) -> None:
        self._gauntlet, self._first = gauntlet, first
        self._cleared: Counter[tuple[Side, int]] = Counter()
        self._damage: dict[int, list[tuple[Numbers, Numbers]]] = {}  # by the foe's wave
        self._down: Counter[int] = Counter()
        self._falls: Counter[Member] = Counter()
        self._drops = float(not self._is_whole(first))

    def _is_whole(self, bout: Bout) -> bool:
        return bout.of(Side.YOU) == self._gauntlet.waves[Side.YOU][0]

    def add(self, bout: Bout, weight: Numbers, was: Numbers, up: Numbers, damage: Numbers) -> None:
        """Some turns, each with its chance. [member, turn]: who stood, who stands, and wounds."""
        waves, count = self._gauntlet.waves, len(bout.of(Side.YOU))
        if self._is_whole(bout):
            self._drops += float(weight @ (was[:count].all(axis=0) & ~up[:count].all(axis=0)))
        self._falls.update(dict(zip(bout.members, ((was & ~up) @ weight).tolist(), strict=True)))
        gone = ~up[:count].any(axis=0), ~up[count:].any(axis=0)
        for side in Side:
            last = bout.waves[side.other] + 1 == len(waves[side.other])
            cleared = np.flatnonzero(gone[side] & ~(gone[side.other] & last))
            if not len(cleared):
                continue
            self._cleared[side, bout.waves[side]] += weight[cleared].sum()
            if side is Side.FOE:
                wave, standing = bout.waves[side], up[:count, cleared]
                sent = sum(map(len, waves[Side.YOU][: bout.waves[Side.YOU] + 1]))
                self._down[wave] += weight[cleared] @ (sent - standing.sum(axis=0))
                wounds = (damage[:count, cleared] * standing).sum(axis=0)
                self._damage.setdefault(wave, []).append((wounds, weight[cleared]))

    def progress(self) -> Progress:
        falls = [fall for side in Side for fall in self._falls_of(side)]
        return Progress(self._waves(Side.FOE), self._waves(Side.YOU), min(1.0, self._drops), falls)

    def _falls_of(self, side: Side) -> list[Fall]:
        falls = []
        for wave, members in enumerate(self._gauntlet.waves[side]):
            for member in members:
                is_down = wave <= self._first.waves[side] and member not in self._first.members
                chance = 1.0 if is_down else min(1.0, float(self._falls[member]))
                falls.append(
                    Fall(
                        side=SIDE_WORDS[side],
                        wave=wave + 1,
                        number=member.number,
                        name=member.name,
                        chance=chance,
                    )
                )
        return falls

    def _waves(self, side: Side) -> list[WaveOdds]:
        found, reached = [], 1.0
        for wave in range(len(self._gauntlet.waves[side])):
            past = wave < self._first.waves[side]
            cleared = 1.0 if past else min(reached, float(self._cleared[side, wave]))
            shape = self._shape(wave) if side is Side.FOE and cleared and not past else None
            found.append(
                WaveOdds(self._gauntlet.lineups[side].wave_title(wave), reached, cleared, shape)
            )
            reached = cleared
        return found

    def _shape(self, wave: int) -> Shape:
        chances = np.bincount(*map(np.concatenate, zip(*self._damage[wave], strict=True)))
        total = float(chances.sum())
        least, median, most = np.cumsum(chances / total).searchsorted([0.1, 0.5, 0.9]).tolist()
        mean = float(chances @ np.arange(len(chances))) / total
        return Shape(mean, least, median, most, float(self._down[wave]) / total)
