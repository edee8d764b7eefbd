"""A foe who is one of several, and what a rule system must say of what YOU sees of him."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from payoffs.contest.contest import Ints
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Notes

MOST_CANDIDATES = 400


class Candidate(NamedTuple):
    """One fighter who the foe may be."""

    fighter: Combatant
    chance: float
    text: str  # that reads back as him


@dataclass(frozen=True)
class Guess:
    """Who the foe may be. The chances add up to 1."""

    candidates: tuple[Candidate, ...]
    title: str
    ranges: tuple[tuple[int, str], ...] = ()  # each as typed, after how many it stands for
    notes: Notes = ()

    @classmethod
    def of(cls, fighter: Combatant) -> Self:
        """A foe who is known after all."""
        return cls((Candidate(fighter, 1.0, fighter.text),), fighter.title)

    @property
    def narrow(self) -> str:
        """How to make it smaller."""
        return f"narrow {max(self.ranges)[1]}" if self.ranges else "name fewer candidates"


class Sights(NamedTuple):
    """What YOU sees of each outcome of one candidate's Contest, beside the moves and the phase."""

    way: Ints  # [outcome]: who hit, from 0 to 3
    event: Ints  # [outcome]: the damage, by a numbering that all the candidates share
    after: Ints  # as Contest.after, for those events
