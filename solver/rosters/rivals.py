"""Make up the single foes who give a fighter the odds that a GM wants."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, cast

from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError
from solver.pool import run_all
from solver.progress import progress
from solver.rosters.foes import NEAR_ENOUGH, Foe, Match, Nudge, swings
from solver.rosters.ladders import climb
from solver.rosters.scores import Pair, Refused, Scorer

_CLOSE = 0.02  # enough foes as near as this end the search
_PLAINNESS = 0.015  # the miss that is forgiven the plainest build
_VARIETY = 0.015  # and the miss that is forgiven a foe unlike those already picked
_ALIKE = 0.002  # scores this near are as good as the same fight
_WAVE = 6  # ladders that are climbed at once
_SCOUTS = 3  # the first wave, which shows the others where to start
_SOLVES = 30  # in a short search
# Effort is counted in estimated seconds, so that the answer is the same on any machine.
_CHEAP_SECONDS, _ENOUGH_SECONDS, _MOST_SECONDS = 0.02, 3.0, 12.0


class _Ladder(NamedTuple):
    foes: Sequence[str]
    start: int
    close: float  # a miss so small that the next rung cannot be nearer


class _Climbed(NamedTuple):
    foes: Sequence[str]
    scores: dict[int, float]
    seconds: float
    refusal: str


class _Candidate(NamedTuple):
    text: str
    score: float
    ladder: int


def rivals(
    scorer: Scorer, fighter: Combatant, target: float, style: str | None, count: int
) -> Match:
    """Climb the rulebook's ladders, the plainest first."""
    game, mirror = scorer.game, Pair(fighter, fighter)
    ladders = list(game.rulebook.rivals(fighter, style, game.contest))
    referee = scorer.referee(mirror, _SOLVES)
    usual = scorer.estimate(mirror)
    climbed: list[_Climbed] = []
    with progress("Trying foes", len(ladders)) as advance:
        scorer.solve(referee.exchange(referee.leading(referee.state())))  # loads the kernels
        scouts = _SCOUTS if usual.seconds < _CHEAP_SECONDS else 1
        while wave := ladders[len(climbed) :][: _WAVE if climbed else scouts]:
            starts = (_start(scorer, fighter, foes, climbed, target) for foes in wave)
            jobs = [_Ladder(*each, _close(climbed)) for each in zip(wave, starts, strict=True)]
            work = partial(_climb, scorer, fighter, target)
            climbed += run_all("", work, jobs, memory=usual.bytes, pace=3 * usual.seconds)
            advance(len(wave))
            found = _candidates(climbed)
            picked = _pick(found, target, count)
            seconds = 0.0 if scorer.no_limit else sum(each.seconds for each in climbed)
            wanted = NEAR_ENOUGH if seconds > _ENOUGH_SECONDS else _CLOSE
            if sum(abs(each.score - target) <= wanted for each in picked) == count:
                break
            if seconds > _MOST_SECONDS or not found:
                break
    if not picked:
        raise SizeupError(climbed[0].refusal)
    return Match(
        game,
        fighter,
        target,
        _examine(scorer, fighter, [game.fighter(each.text) for each in picked], found),
        [each.score for each in found],
        seconds > _MOST_SECONDS and len(climbed) < len(ladders),
    )


def _start(
    scorer: Scorer,
    fighter: Combatant,
    foes: Sequence[str],
    climbed: Sequence[_Climbed],
    target: float,
) -> int:
    """Where the most similar ladder crossed, or else at the foe most like the fighter in size."""
    if known := [each for each in climbed if each.scores and len(each.foes) == len(foes)]:
        like = max(known, key=lambda each: _likeness(each.foes[0], foes[0]))
        return min(like.scores, key=lambda rung: abs(like.scores[rung] - target))
    own = scorer.estimate(Pair(fighter, fighter)).seconds

    def unlikeness(rung: int) -> tuple[float, float]:
        foe = scorer.game.fighter(foes[rung])
        seconds = scorer.estimate(Pair(fighter, foe)).seconds
        skills = cast(int, foe.facts["skill"]) - cast(int, fighter.facts["skill"])
        return round(abs(math.log(seconds / own))), abs(skills)

    return min(range(len(foes)), key=unlikeness)


def _close(climbed: Sequence[_Climbed]) -> float:
    """Half of the least that a rung has moved the score, where a fight is in doubt."""
    steps = (
        abs(score - each.scores[rung + 1])
        for each in climbed
        for rung, score in each.scores.items()
        if rung + 1 in each.scores and 0.1 < (score + each.scores[rung + 1]) / 2 < 0.9
    )
    return max(_CLOSE, min(steps, default=0) / 2)


def _likeness(one: str, other: str) -> tuple[bool, int]:
    """Fighter text starts with the art, and goes on to the stats."""
    return one.split()[0] == other.split()[0], len({*one.split()} & {*other.split()})


def _climb(scorer: Scorer, fighter: Combatant, target: float, ladder: _Ladder) -> _Climbed:
    seconds, refusals = [0.0], [""]

    def pair(rung: int) -> Pair[Combatant]:
        return Pair(fighter, scorer.game.fighter(ladder.foes[rung]))

    def score(rung: int) -> float | None:
        try:
            scorer.referee(pair(rung), _SOLVES)
        except SizeupError as mistake:
            refusals.append(mistake.flagged)
            return None
        if isinstance(found := scorer.attempt(pair(rung)), Refused):
            refusals.append(found.reason)
            return None
        seconds.append(scorer.estimate(pair(rung)).seconds)
        return found

    wary = scorer.no_limit or scorer.estimate(pair(ladder.start)).seconds < _CHEAP_SECONDS
    scores = climb(len(ladder.foes), ladder.start, target, score, wary, ladder.close)
    return _Climbed(ladder.foes, scores, sum(seconds), refusals[-1])


def _candidates(climbed: Sequence[_Climbed]) -> list[_Candidate]:
    found: dict[str, _Candidate] = {}
    for number, ladder in enumerate(climbed):
        for rung, score in sorted(ladder.scores.items()):
            found.setdefault(ladder.foes[rung], _Candidate(ladder.foes[rung], score, number))
    return list(found.values())


def _pick(found: Sequence[_Candidate], target: float, count: int) -> list[_Candidate]:
    """The nearest, with a little favour for the plain and the different."""
    picked: list[_Candidate] = []

    def demerit(each: _Candidate) -> tuple[bool, bool, float]:
        miss = abs(each.score - target)
        same_fight = any(abs(each.score - other.score) < _ALIKE for other in picked)
        same_art = any(_likeness(each.text, other.text)[0] for other in picked)
        oddness = each.ladder / (each.ladder + _WAVE)
        extra = _PLAINNESS * oddness + _VARIETY * (same_art + same_fight)
        again = any(each.ladder == other.ladder for other in picked) or miss > NEAR_ENOUGH
        return miss > NEAR_ENOUGH, same_fight and again, round(miss + extra, 9)

    while len(picked) < min(count, len(found)):
        picked.append(min((each for each in found if each not in picked), key=demerit))
    return sorted(picked, key=lambda each: round(abs(each.score - target), 9))


def _examine(
    scorer: Scorer, fighter: Combatant, foes: Sequence[Combatant], known: Sequence[_Candidate]
) -> tuple[Foe, ...]:
    """Each foe's chances, and the score with each of his stats one point up and down."""
    game, pairs = scorer.game, [Pair(fighter, foe) for foe in foes]
    nudges = [game.rulebook.nudges(foe, game.contest) for foe in foes]
    seconds, memory = max(scorer.estimate(pair) for pair in pairs)
    if not scorer.no_limit and seconds * sum(map(len, nudges)) > _ENOUGH_SECONDS:
        nudges = nudges[:1]
    scores = {each.text: each.score for each in known}
    texts = list(dict.fromkeys(t for own in nudges for t in own.values() if t not in scores))
    results = run_all("Weighing the nearest", scorer.result, pairs, memory=memory, pace=seconds)
    nudged = [Pair(fighter, game.fighter(text)) for text in texts]
    found = run_all("Moving each stat", scorer.attempt, nudged, memory=memory, pace=seconds)
    scores |= {t: s for t, s in zip(texts, found, strict=True) if not isinstance(s, Refused)}
    examined = []
    for place, (foe, result) in enumerate(zip(foes, results, strict=True)):
        if isinstance(result, Refused):
            raise SizeupError(result.reason)
        large = None
        if place < len(nudges):
            moved = (Nudge(c, scores[text]) for c, text in nudges[place].items() if text in scores)
            large = swings(result.score, moved)
        examined.append(Foe(foe, foe.text, *result, large))
    return tuple(examined)
