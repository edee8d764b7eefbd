"""Add up how far each side gets and who falls, from exact odds or from simulated fights."""

from collections import Counter

import numpy as np

from payoffs.contest.contest import Numbers, Side
from payoffs.gurps.contest import TacticalLayout
from payoffs.gurps.members import Bout, Member
from payoffs.gurps.scoreboard import Scoreboard
from payoffs.system.referee import PlayOdds
from payoffs.system.state import SIDE_WORDS, Fall, Progress, Shape, WaveOdds


def exact_progress(layout: TacticalLayout, odds: PlayOdds) -> Progress:
    """How far each side gets under the play that has these odds."""
    numbering, (boards, events, times) = layout.boards, odds.steps()
    ledger = Ledger(numbering.scoreboard, numbering.first)
    for bout, run in numbering.runs.items():
        here = np.flatnonzero((boards >= run.start) & (boards < run.stop))
        _, *wounds = np.unravel_index(boards[here] - run.start, numbering.shapes[bout])
        points, to_ht = (each[:, events[here]] for each in layout.events[bout])
        hurt = [
            member.body.hurt(*member.body.parted(wounds[place]), points[place], to_ht[place])
            for place, member in enumerate(bout.members)
        ]
        st, ht, is_down = np.array(hurt).swapaxes(0, 1)
        ledger.add(bout, times[here], np.ones(is_down.shape, bool), is_down == 0, st + ht)
    return ledger.progress()


class Ledger:
    """Running totals over the turns of a fight that starts in one bout."""

    def __init__(self, scoreboard: Scoreboard, first: Bout) -> None:
        self._scoreboard, self._first = scoreboard, first
        self._falls: Counter[Member] = Counter()
        self._drops = 0.0 if self._has_everybody(first) else 1.0
        self._cleared: Counter[tuple[Side, int]] = Counter()  # by side and wave
        # By the foe's wave, as it falls: YOU's wounds with their chances, and how many are down.
        self._damage: dict[int, list[tuple[Numbers, Numbers]]] = {}
        self._down: Counter[int] = Counter()

    def _has_everybody(self, bout: Bout) -> bool:
        """Whether nobody of YOU's side had fallen before this bout."""
        return bout.of(Side.YOU) == self._scoreboard.waves[Side.YOU][0]

    def add(self, bout: Bout, weight: Numbers, was: Numbers, up: Numbers, damage: Numbers) -> None:
        """Count some turns, each with its weight.

        The rest are [member, turn]: whether he stood before it, whether after, and his wounds then.
        """
        count = len(bout.of(Side.YOU))
        if self._has_everybody(bout):
            self._drops += float(weight @ (was[:count].all(axis=0) & ~up[:count].all(axis=0)))
        self._falls.update(dict(zip(bout.members, ((was & ~up) @ weight).tolist(), strict=True)))
        gone = ~up[:count].any(axis=0), ~up[count:].any(axis=0)
        for side in Side:
            is_last = self._scoreboard.is_last_wave(bout, side.other)
            cleared = np.flatnonzero(gone[side] & ~(gone[side.other] & is_last))
            if not len(cleared):
                continue
            wave = bout.waves[side]
            self._cleared[side, wave] += weight[cleared].sum()
            if side is Side.FOE:
                standing = up[:count, cleared]
                sent = sum(map(len, self._scoreboard.waves[Side.YOU][: bout.waves[Side.YOU] + 1]))
                self._down[wave] += weight[cleared] @ (sent - standing.sum(axis=0))
                wounds = (damage[:count, cleared] * standing).sum(axis=0)
                self._damage.setdefault(wave, []).append((wounds, weight[cleared]))

    def progress(self) -> Progress:
        """The totals so far."""
        falls = self._falls_of(Side.YOU) + self._falls_of(Side.FOE)
        return Progress(self._waves(Side.FOE), self._waves(Side.YOU), min(1.0, self._drops), falls)

    def _falls_of(self, side: Side) -> list[Fall]:
        falls, word = [], SIDE_WORDS[side]
        for wave, members in enumerate(self._scoreboard.waves[side]):
            for member in members:
                was_down = wave <= self._first.waves[side] and member not in self._first.members
                chance = 1.0 if was_down else min(1.0, float(self._falls[member]))
                number, name = member.number, member.name
                falls.append(
                    Fall(side=word, wave=wave + 1, number=number, name=name, chance=chance)
                )
        return falls

    def _waves(self, side: Side) -> list[WaveOdds]:
        found, reached = [], 1.0
        for wave in range(len(self._scoreboard.waves[side])):
            is_past = wave < self._first.waves[side]
            cleared = 1.0 if is_past else min(reached, float(self._cleared[side, wave]))
            shape = self._shape(wave) if side is Side.FOE and cleared and not is_past else None
            title = self._scoreboard.lineups[side].wave_title(wave)
            found.append(WaveOdds(title, reached, cleared, shape))
            reached = cleared
        return found

    def _shape(self, wave: int) -> Shape:
        wounds, weights = map(np.concatenate, zip(*self._damage[wave], strict=True))
        chances = np.bincount(wounds, weights)
        total = float(chances.sum())
        least, median, most = np.cumsum(chances / total).searchsorted([0.1, 0.5, 0.9]).tolist()
        mean = float(chances @ np.arange(len(chances))) / total
        return Shape(mean, least, median, most, float(self._down[wave]) / total)
