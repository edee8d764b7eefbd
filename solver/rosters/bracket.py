"""Who takes the title: each fighter's chances in a knock-out tournament."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TypedDict, Unpack

from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError
from solver.questions.answer import Answer, Record
from solver.questions.setup import Setup, Several, several
from solver.rosters.roster import RosterOptions
from solver.rosters.scores import Refused, Scorer, SkippedFile, skipped_files

_LAST_ROUNDS = ("quarter-final", "semi-final", "final")


class Entrant(TypedDict):
    """One fighter's way through the tournament."""

    fighter: str
    seed: int  # from 1
    rounds: list[float]  # his chance of reaching each, from the first
    title: float
    opponent: int | None  # the seed whom he meets first; None for a bye


class Bracket(Answer):
    """Each fighter's chance of reaching each round, and of the title."""

    fighters: list[Entrant]  # in seeding order
    round_names: list[str]
    tossed: list[tuple[str, str]]  # the pairs who can only draw
    skipped: list[SkippedFile]
    contest: str
    role: str | None
    rules: Mapping[str, str]

    def records(self) -> Sequence[Record]:
        """A row for each fighter, with a column for each round."""
        return [
            {
                "seed": each["seed"],
                "fighter": each["fighter"],
                **dict(zip(self.round_names, each["rounds"], strict=True)),
                "title": each["title"],
            }
            for each in self.fighters
        ]


def bracket(*fighters: Several, **options: Unpack[RosterOptions]) -> Bracket:
    """Who takes the title? Give the fighters in seeding order; the top seeds get any byes.

    >>> import sizeup
    >>> [round(each["title"], 2) for each in sizeup.bracket("masque", "anvil", "louie").fighters]
    [0.51, 0.49, 0.0]
    """
    setup = Setup.of(options, RosterOptions)
    scorer, game = Scorer.of(setup), setup.game
    given = [who for group in fighters for who in several(group)]
    scorer.check_count(math.comb(game.count(given), 2))
    gathered = setup.gather(given)
    if len(field := gathered.fighters) < 2:
        raise SizeupError("a bracket needs a second fighter.")

    seeds = list(combinations(range(len(field)), 2))
    results = scorer.results("Solving the bouts", [(field[a], field[b]) for a, b in seeds])
    beats, tossed = {}, []
    for (high, low), result in zip(seeds, results, strict=True):
        you, foe = field[high].title, field[low].title
        if isinstance(result, Refused):
            raise SizeupError(f"{you} against {foe}: ", result.reason)
        win, loss = result.chances.win, result.chances.loss  # a drawn bout is fought again
        if not win + loss:
            win = loss = 0.5
            tossed.append((you, foe))
        beats[high, low], beats[low, high] = win / (win + loss), loss / (win + loss)

    entrants = _entrants(field, beats)
    rounds = len(entrants[0]["rounds"])
    early = [f"round {number + 1}" for number in range(rounds - len(_LAST_ROUNDS))]
    return Bracket(
        fighters=entrants,
        round_names=[*early, *_LAST_ROUNDS[-rounds:]],
        tossed=tossed,
        skipped=skipped_files(gathered),
        contest=game.contest,
        role=game.role,
        rules=game.differences,
        notes=setup.notes,
    )


def _entrants(field: Sequence[Combatant], beats: Mapping[tuple[int, int], float]) -> list[Entrant]:
    """Everybody's chances, from the chance that each seed (from 0) beats each other."""
    places = [0]
    while len(places) < len(field):  # the best seed left meets the worst
        places = [seed for high in places for seed in (high, 2 * len(places) - 1 - high)]
    reached = [[1.0] for _ in field]
    # A group is those of whom one reaches a place in the present round. A bye is an empty one.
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
        entrants.append(
            Entrant(fighter=fighter.title, seed=seed, rounds=rounds, title=title, opponent=opponent)
        )
    return entrants
