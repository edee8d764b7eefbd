"""How far a side gets against another, and in what shape."""

from typing import NamedTuple


class Shape(NamedTuple):
    """How YOU stands when a wave has just fallen, before any rest."""

    damage: float  # on average, of all who still stand
    least: int  # and the range that holds eight fights in ten
    median: int
    most: int
    down: float  # how many of YOU's side have fallen, on average


class WaveOdds(NamedTuple):
    title: str
    reached: float  # it steps in
    cleared: float  # it falls, and the other side still has somebody
    shape: Shape | None = None  # for a wave of the foe's that can be cleared

    @property
    def facts(self) -> dict[str, object]:
        return {**self._asdict(), "shape": self.shape and self.shape._asdict()}


class Progress(NamedTuple):
    waves: list[WaveOdds]  # the foe's
    your_waves: list[WaveOdds]
    drops: float  # the chance that at least one of YOU's side falls
