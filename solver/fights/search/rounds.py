"""Play rounds of fights, all turn by turn together, and learn from each round."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from payoffs.system.brawl import ENDLESS, GOING, LEFT, LOST, WON, Array, BrawlRules
from solver.fights.search.policies import Policy, share_out
from solver.fights.search.values import Learner
from solver.kernels.brawl.cells import cell_room
from solver.kernels.brawl.play import Turns, play_turns
from solver.kernels.brawl.stage import Mixes
from solver.kernels.brawl.value import Values

MOST_TURNS = 3000  # of a fight, after which it is taken for endless
_STAND_OFF = 25  # and so it is after this many turns in a row that could hurt nobody
_WORK_OF_A_STEP = 200_000  # in Python
_PILOT = 4  # fights in the first round, while it is not known what one costs
_MOST_IN_A_ROUND = 4000  # for the sake of memory
_SCORED = 0.4  # the last part of a budget, in which nobody strays and the fights count
_STRAYING = 0.12  # the chance, each turn before that
_TRUST = 0.7  # the lambda of TD(lambda): how far a lesson goes by the fight, and not by the values


class Budget(NamedTuple):
    """How long to go on: until either runs out. Work is counted, so that no clock has a say."""

    fights: int
    work: float = math.inf  # in about nanoseconds of one core
    challenge: float = 0.15  # the share of it for each side's harder search

    def part(self, share: float) -> "Budget":
        return self._replace(fights=int(self.fights * share), work=self.work * share)


class Step(NamedTuple):
    """One turn of the fights that were still going."""

    fights: Array  # their numbers in the round
    positions: Array  # each once
    at: Array  # [fight]: which of those is his
    turns: Turns


class Round(NamedTuple):
    steps: list[Step]
    endings: Array  # [fight]
    scores: Array  # [fight]: the first side's result, less the luck that the values can see
    work: int


def play(
    rules: BrawlRules,
    values: Values,
    policy: Policy,
    start: Array,
    count: int,
    rng: np.random.Generator,
    straying: float = 0.0,
) -> Round:
    """Play so many fights from a position to their ends."""
    fights, now = np.arange(count), np.repeat(start[None], count, axis=0)
    endings, scores, quiet = np.zeros(count, int), np.zeros(count), np.zeros(count, int)
    dice = rng.bit_generator.random_raw(count)
    steps: list[Step] = []
    work = 0
    while len(fights):
        positions, at = _distinct(now)
        mixes, solving = policy(positions)
        seeds = dice[fights] + np.uint64(len(steps) << 32)
        turns, playing = _turn(rules, values, positions, mixes, at, seeds, straying)
        steps.append(Step(fights, positions, at, turns))
        work += solving + playing + _WORK_OF_A_STEP

        quiet[fights] = np.where(turns.harmless, quiet[fights] + 1, 0)
        is_stalled = (quiet[fights] >= _STAND_OFF) & (rules.last_turn == 0)
        turns.endings[(turns.endings == GOING) & (is_stalled | (len(steps) == MOST_TURNS))] = (
            ENDLESS
        )
        going = turns.endings == GOING
        # What the dice and the mixes brought averages 0, so taking it away only lessens the noise.
        scores[fights] += turns.expected - turns.worths
        endings[fights] = turns.endings
        fights, now = fights[going], turns.after[going]
    results = np.select([endings == WON, endings == LOST], [1.0, 0.0], rules.draw)
    return Round(steps, endings, results + scores, work)


def _distinct(positions: Array) -> tuple[Array, Array]:
    """The different positions, and which of them each one is."""
    as_bytes = positions.reshape(len(positions), -1).view(f"V{positions[0].nbytes}").ravel()
    _, first, at = np.unique(as_bytes, return_index=True, return_inverse=True)
    return positions[first], at


def _turn(
    rules: BrawlRules,
    values: Values,
    positions: Array,
    mixes: Mixes,
    at: Array,
    seeds: Array,
    straying: float,
) -> tuple[Turns, int]:
    count, width = len(at), positions.shape[1] - 1
    turns = Turns(
        plans=np.zeros((count, width), np.int32),
        struck=np.empty((count, *positions.shape[1:]), np.int16),
        after=np.empty((count, *positions.shape[1:]), np.int16),
        endings=np.empty(count, np.int64),
        expected=np.empty(count),
        worths=np.empty(count),
        strayed=np.empty(count, bool),
        harmless=np.empty(count, bool),
    )

    def job(part: Array) -> int:
        room = cell_room(width)
        play_turns(rules, values, positions, mixes, at, seeds, part, straying, turns, room)
        return int(room.work[0])

    return turns, share_out(count, job, 64)


def _lessons(played: Round, draw: float) -> tuple[Array, Array, Array]:
    """The positions of a round, the last first, with a better score for each, and their visits.

    It is the score one turn on, plus a share of how wrong the values proved later in those fights.
    """
    later = np.full(len(played.endings), draw)  # each fight's better score, a turn on
    found = []
    for fights, positions, at, turns in reversed(played.steps):
        is_open = np.isin(turns.endings, (GOING, ENDLESS)) & ~turns.strayed
        share = np.where(turns.harmless, 1.0, _TRUST)  # a stand-off must learn where it leads
        scores = turns.expected + np.where(is_open, share * (later[fights] - turns.worths), 0)
        visits = np.bincount(at)
        means = np.bincount(at, scores) / visits
        later[fights] = means[at]
        found.append((positions, means.clip(0, 1), visits))
    positions, scores, visits = map(np.concatenate, zip(*found, strict=True))
    return positions, scores, visits


class Sample(NamedTuple):
    """The fights that were scored."""

    scores: Array  # [fight]: as in a Round
    endings: Array
    turns: float  # on average
    fallen_in: Array  # [turn in which somebody fell]: its fight
    before: Array  # the position before that turn
    struck: Array  # and once its blows had landed
    played: int  # in all, with the fights that were only learned from

    @property
    def mean(self) -> float:
        return float(self.scores.mean().clip(0, 1))

    @property
    def error(self) -> float:
        """The standard error of the mean."""
        return float(self.scores.std() / math.sqrt(len(self.scores)))


def practise(
    learner: Learner,
    policy_for: Callable[[Values, int], Policy],
    start: Array,
    budget: Budget,
    rng: np.random.Generator,
    advance: Callable[[float], object],
    most_rounds: int = 24,
) -> Sample:
    """Play and learn, round after round, and score the last rounds.

    `policy_for` makes a round's policy from the values so far and a seed. The early rounds stray
    from it now and then. `advance` is told each share of the budget that is spent.
    """
    rules, scored = learner.rules, list[Sample]()
    fights, work, spent, cost = 0, 0, 0.0, 0.0  # the cost is that of a fight in the last round
    while spent < 1 or not scored:
        affordable = min(budget.fights, budget.work / cost) if cost else budget.fights
        rounds = min(most_rounds, max(4, math.sqrt(affordable) / 2))
        most = _MOST_IN_A_ROUND if cost or budget.work == math.inf else _PILOT
        count = max(1, min(math.ceil(affordable / rounds), most, budget.fights - fights))
        is_scored = spent >= 1 - _SCORED or fights + count >= budget.fights

        policy = policy_for(learner.values, int(rng.bit_generator.random_raw() >> 1))
        straying = 0.0 if is_scored else _STRAYING
        played = play(rules, learner.values, policy, start, count, rng, straying)
        effort = played.work + learner.learn(*_lessons(played, rules.draw))
        if is_scored:
            scored.append(_sample(played))

        fights, work, cost = fights + count, work + effort, effort / count
        was, spent = spent, min(1.0, max(fights / budget.fights, work / budget.work))
        advance(spent - was)
    return _joined(scored)._replace(played=fights)


def _sample(played: Round) -> Sample:
    falls = []
    for fights, positions, at, turns in played.steps:
        before = positions[at]
        fell = ((before[:, :-1, LEFT] > 0) & (turns.struck[:, :-1, LEFT] == 0)).any(axis=1)
        falls.append((fights[fell], before[fell], turns.struck[fell]))
    count = len(played.scores)
    length = sum(len(step.fights) for step in played.steps) / count
    fallen_in, before, struck = map(np.concatenate, zip(*falls, strict=True))
    return Sample(played.scores, played.endings, length, fallen_in, before, struck, count)


def _joined(samples: list[Sample]) -> Sample:
    counts = [len(sample.scores) for sample in samples]
    firsts = np.cumsum([0, *counts])
    return Sample(
        scores=np.concatenate([sample.scores for sample in samples]),
        endings=np.concatenate([sample.endings for sample in samples]),
        turns=float(np.average([sample.turns for sample in samples], weights=counts)),
        fallen_in=np.concatenate([s.fallen_in + n for s, n in zip(samples, firsts, strict=False)]),
        before=np.concatenate([sample.before for sample in samples]),
        struck=np.concatenate([sample.struck for sample in samples]),
        played=sum(counts),
    )
