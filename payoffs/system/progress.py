"""How far a side gets against another, and in what shape."""

from typing import Literal, NamedTuple, TypedDict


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


class Fall(TypedDict):
    """The chance that one fighter is down by the end. It is 1 if he is already."""

    side: Literal["you", "foe"]
    wave: int  # from 1
    number: int  # in his wave, from 1
    name: str
    chance: float


class Progress(NamedTuple):
    """How far each side gets. One against one has no waves."""

    waves: list[WaveOdds]  # the foe's
    your_waves: list[WaveOdds]
    drops: float  # the chance that at least one of YOU's side falls
    falls: list[Fall]  # everybody, in the order of `Referee.statuses`
