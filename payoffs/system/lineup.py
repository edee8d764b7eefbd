"""A side of several fighters: some together, and some in waves."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError

MOST_TOGETHER, MOST_WAVES = 8, 30


@dataclass(frozen=True)
class Lineup:
    """Waves that step in one after another. The fighters of a wave fight together."""

    waves: tuple[tuple[Combatant, ...], ...]
    name: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "waves", tuple(map(tuple, self.waves)))
        if not self.waves or not all(self.waves):
            raise SizeupError("every wave of a side needs a fighter.")
        check_counts(len(self.waves), self.width)

    @property
    def members(self) -> list[Combatant]:
        return [member for wave in self.waves for member in wave]

    @property
    def width(self) -> int:
        """The most who fight at once."""
        return max(map(len, self.waves))

    @property
    def title(self) -> str:
        return self.name or self._written(lambda member: member.title)

    @property
    def text(self) -> str:
        return self._written(lambda member: member.text)

    @property
    def summary(self) -> str:
        return self._written(lambda member: f"({member.summary})")

    @property
    def facts(self) -> dict[str, object]:
        side = [[member.facts for member in wave] for wave in self.waves]
        return {**self.waves[0][0].facts, "side": side}

    def wave_title(self, wave: int) -> str:
        """Waves count from 0."""
        return Lineup((self.waves[wave],)).title

    def _written(self, word: Callable[[Combatant], str]) -> str:
        def together(wave: tuple[Combatant, ...]) -> str:
            runs = ((word(member), len(list(run))) for member, run in groupby(wave))
            return " and ".join(f"{count}x {text}" if count > 1 else text for text, count in runs)

        return " then ".join(map(together, self.waves))


def lineup_of(side: Combatant) -> Lineup:
    """A lone fighter is a side of one."""
    return side if isinstance(side, Lineup) else Lineup(((side,),))


def check_counts(waves: int, together: int) -> None:
    if together > MOST_TOGETHER:
        raise SizeupError(
            f"a side is too large with {together:,} fighters at once: at most {MOST_TOGETHER}"
            " fight together. Send the rest in a later wave, with 'then'."
        )
    if waves > MOST_WAVES:
        raise SizeupError(f"a side is too large with {waves:,} waves: it has at most {MOST_WAVES}.")
