"""Who takes the title: each fighter's chances in a knock-out tournament."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from payoffs.files.folders import Skipped
from payoffs.game import Game
from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError
from solver.questions.old_answer import Answer, Record
from solver.questions.setup import FOLDERS, SOLVING, Setup, Several, question
from solver.rosters.scores import Pair, Refused, Scorer


class Entrant(NamedTuple):
    fighter: Combatant
    seed: int  # from 1
    rounds: tuple[float, ...]  # his chance of reaching each, from the first
    title: float
    opponent: int | None  # the seed whom he meets first; None for a bye


@dataclass(frozen=True, eq=False, repr=False)
class Bracket(Answer):
    game: Game
    entrants: Sequence[Entrant]  # in seeding order
    tossed: Sequence[Pair[Combatant]]  # those who can only draw
    skipped: Sequence[Skipped]

    @property
    def round_names(self) -> list[str]:
        count, last = len(self.entrants[0].rounds), ["quarter-final", "semi-final", "final"]
        return [*(f"round {number}" for number in range(1, count - 2)), *last[-count:]]

    @property
    def favorite(self) -> Entrant:
        return max(self.entrants, key=lambda entrant: round(entrant.title, 9))

    def records(self) -> Sequence[Record]:
        return [
            {"seed": each.seed, "fighter": each.fighter.title}
            | dict(zip(self.round_names, each.rounds, strict=True))
            | {"title": each.title}
            for each in self.entrants
        ]

    def _gist(self) -> str:
        return f"{self.favorite.fighter.title} is likeliest to take the title."

    def _figures(self) -> Record:
        return {
            "fighters": [
                each._asdict() | {"fighter": each.fighter.title} for each in self.entrants
            ],
            "skipped": [each._asdict() for each in self.skipped],
            **self.game.facts,
        }


@question(*SOLVING, *FOLDERS)
def bracket(setup: Setup, *fighters: Several, all_notes: bool = False) -> Bracket:
    """Who takes the title? Give the fighters in seeding order; the top seeds get any byes.

    >>> import sizeup
    >>> [round(each["title"], 2) for each in sizeup.bracket("masque", "anvil", "louie").fighters]
    [0.51, 0.49, 0.0]
    """
    field, skipped, *_ = setup.gather(*fighters, all_notes=all_notes)
    if len(field) < 2:
        raise SizeupError("a bracket needs a second fighter.")
    seeds = list(combinations(range(len(field)), 2))
    pairs = [Pair(field[high], field[low]) for high, low in seeds]
    results = Scorer.of(setup).results("Solving the bouts", pairs)
    beats, tossed = {}, []
    for (high, low), pair, result in zip(seeds, pairs, results, strict=True):
        if isinstance(result, Refused):
            raise SizeupError(f"{pair.you.title} against {pair.foe.title}: {result.reason}")
        win, _, loss, _ = result.chances  # a drawn bout is fought again
        if not win + loss:
            win = loss = 0.5
            tossed.append(pair)
        beats[high, low], beats[low, high] = win / (win + loss), loss / (win + loss)
    return Bracket(setup.game, _entrants(field, beats), tossed, skipped)


def _entrants(field: Sequence[Combatant], beats: Mapping[tuple[int, int], float]) -> list[Entrant]:
    places = [0]
    while len(places) < len(field):  # the best seed left meets the worst
        places = [seed for high in places for seed in (high, 2 * len(places) - 1 - high)]
    reached = [[1.0] for _ in field]
    groups = [[seed] if seed < len(field) else [] for seed in places]
    while len(groups) > 1:
        halves = list(zip(groups[::2], groups[1::2], strict=True))
        standing = [chances[-1] for chances in reached]
        for own, others in (*halves, *(half[::-1] for half in halves)):
            for seed in own:
                wins = sum(standing[foe] * beats[seed, foe] for foe in others) if others else 1.0
                reached[seed].append(standing[seed] * wins)
        groups = [upper + lower for upper, lower in halves]
    entrants = []
    for seed, (fighter, (*rounds, title)) in enumerate(zip(field, reached, strict=True), 1):
        first = len(places) + 1 - seed
        opponent = first if first <= len(field) else None
        entrants.append(Entrant(fighter, seed, tuple(rounds), title, opponent))
    return entrants
