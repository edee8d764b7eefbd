"""`verify`: check an answer by methods that did not make it."""

from typing import Unpack

from payoffs.contest.dice import read_seed
from payoffs.game import Foe, Who
from payoffs.text.errors import OptionName
from payoffs.text.spelling import whole
from solver.fights.checks import Check
from solver.questions.fight_answer import ScoredAnswer, score_keys
from solver.questions.options import FightOptions
from solver.questions.setup import Setup, Turns


class Verification(ScoredAnswer):
    """Whether a score passes its checks. A figure is None where its check cannot be made."""

    passed: bool
    exploitability: float | None  # what exact best responses gain
    nashpy_score: float | None
    nashpy_positions: int | None  # this one, and the likeliest that follow
    nashpy_difference: float | None  # the largest among them
    simulated: float  # the mean score of fights with dice
    fights: int
    luck: float  # how far the dice may stray from the score
    gap: float
    checks: list[Check]


def verify(
    you: Who,
    foe: Foe,
    *,
    fights: int | None = None,
    seed: int | None = None,
    played: Turns = (),
    **options: Unpack[FightOptions],
) -> Verification:
    """Check the answer by best responses, by Nashpy, and by rolling so many `fights`.

    >>> import sizeup
    >>> sizeup.verify("hard 10 st 4", "easy 12 st 4", fights=200).passed
    True
    """
    setup = Setup.of(options, FightOptions)
    count = None if fights is None else whole(fights, OptionName("fights"), 1, 10**8)
    dice = read_seed(seed) or 0
    fight = setup.fight(you, foe, played=played, solves=3, sweeps=2)
    found = fight.check(fight.start, count, dice, setup.no_limit)
    keys = score_keys(fight, fight.start, fight.score(fight.start))
    if found.held:
        keys["foes"] = [
            {**foe, "held": held} for foe, held in zip(keys["foes"], found.held, strict=True)
        ]
    return Verification(
        **keys,
        passed=all(check["passed"] for check in found.each),
        exploitability=found.exploitability,
        nashpy_score=found.nashpy_score,
        nashpy_positions=found.nashpy_positions,
        nashpy_difference=found.nashpy_difference,
        simulated=found.simulated,
        fights=found.fights,
        luck=found.luck,
        gap=found.gap,
        checks=found.each,
        notes=setup.notes,
    )
