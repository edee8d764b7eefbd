"""Three checks of a solution, each by a method that did not make it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import cast

import numpy as np

from payoffs.contest.contest import Position, Side
from payoffs.contest.dice import read_seed
from payoffs.game import Who
from payoffs.notation.candidates import Foe
from payoffs.text.spelling import whole
from solver.engine.odds import play_out
from solver.engine.response import exploitability
from solver.fights.advice import ways
from solver.fights.checks import TOLERANCE, by_nashpy, fights_to_roll, luck
from solver.fights.matchup import Matchup
from solver.fights.simulate import simulate
from solver.fights.unknown.asked import Turns, clues_for
from solver.fights.unknown.checks import UnknownVerification, verify_unknown
from solver.questions.old_answer import Answer, Record
from solver.questions.setup import FOLDERS, OBJECTIVE, POSITION, SOLVING, Setup, question

_OTHER_POSITIONS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Verification(Answer):
    matchup: Matchup
    score: float
    exploitability: float
    nashpy_score: float
    nashpy_positions: int  # this one, and the likeliest that follow
    nashpy_difference: float  # the largest among them
    simulated: float
    fights: int
    luck: float  # how far the dice may stray from the score
    _columns = "exploitability nashpy_score simulated fights luck"

    @property
    def checks(self) -> dict[str, bool]:
        return {
            "strategy": self.exploitability <= TOLERANCE,
            "matrix": self.nashpy_difference <= TOLERANCE,
            "odds": abs(self.simulated - self.score) <= self.luck,
        }

    def records(self) -> Sequence[Record]:
        figures = {each.name: getattr(self, each.name) for each in fields(self)[2:]}
        return [{**figures, "gap": self.matchup.solved.gap, "passed": all(self.checks.values())}]

    def _gist(self) -> str:
        verdict = "passes" if all(self.checks.values()) else "fails"
        return f"{self.matchup.title}: the score of {self.score:.7f} {verdict}."

    def _figures(self) -> Record:
        return {**self.records()[0], **self.matchup.facts}


@question(*OBJECTIVE, *SOLVING, *POSITION, *FOLDERS)
def verify(
    setup: Setup,
    you: Who,
    foe: Foe,
    *,
    fights: int | None = None,
    seed: int | None = None,
    played: Turns = (),
) -> Verification | UnknownVerification:
    """Check the answer by exact best responses, by Nashpy, and by rolling so many `fights`.

    >>> import sizeup
    >>> sizeup.verify("hard 10 st 4", "easy 12 st 4", fights=200).passed
    True
    """
    fights = None if fights is None else whole(fights, "--fights", 1, 10**8)
    seed = read_seed(seed) or 0
    if clues := clues_for(setup, you, foe, played):
        return verify_unknown(setup, clues, fights, seed)
    matchup = setup.matchup(you, cast(Who, foe), solves=3, sweeps=2)
    solved = matchup.solved
    contest, strategies = solved.contest, (solved.strategy(Side.YOU), solved.strategy(Side.FOE))
    odds = play_out(contest, *strategies)
    fights = fights_to_roll(fights, odds.visits.sum(), setup.no_limit)
    here = ways(contest, contest.start)
    likeliest = np.argsort(-odds.visits, kind="stable")[:_OTHER_POSITIONS]
    others = [Position(*place) for place in np.transpose(odds.positions)[likeliest].tolist()]
    checked = {
        position: by_nashpy(solved, position)
        for position in dict.fromkeys([*(way.position for way in here), *others])
    }
    return Verification(
        matchup,
        solved.score,
        exploitability(solved),
        sum(way.chance * checked[way.position] for way in here),
        len(checked),
        max(abs(score - solved.value(position)) for position, score in checked.items()),
        simulate(matchup.referee, matchup.state, strategies, fights, seed, matchup.one_turn),
        fights,
        luck(odds, fights),
    )
