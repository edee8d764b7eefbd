"""A fight against an unknown foe, solved: one strategy, what it is sure of, and the ceiling."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats, Move, Position, Side
from solver.engine.odds import Odds, play_out
from solver.fights.advice import Advice, Mix, advice_at, as_mix, beyond_tie, rank_options
from solver.fights.counters import Counters, Reply, counters
from solver.fights.matchup import Matchup
from solver.fights.solution import perfect_odds
from solver.fights.unknown.bounds import Bounds, bounds
from solver.fights.unknown.clues import Clues
from solver.fights.unknown.field import Field, Known
from solver.fights.unknown.opening import FirstTurn, leads, opening
from solver.kernels.unknown.floor import flow
from solver.kernels.unknown.tables import CANDIDATE, NOBODY, SEES, WIDTH

_DUST = 1e-14


@dataclass(frozen=True, eq=False)
class _Blended(Odds):
    """The odds over all the candidates. Only the endings and the length are theirs."""

    length: float = field(default=0.0, kw_only=True)

    @property
    def turns(self) -> float:
        return self.length


class Shown(NamedTuple):
    """Those who could have shown a slip, with YOU's scores against each."""

    clues: Clues
    scores: list[float]
    told: list[float]

    @property
    def if_told(self) -> float:
        return float(np.dot([each.chance for each in self.clues.suspects], self.told))


class BlindOutlook:
    """With one candidate left, all of it is the known-foe answer."""

    def __init__(self, clues: Clues, known: Known) -> None:
        self.clues, self.field = clues, Field(clues, known)
        self.alone = len(self.field.chances) == 1
        likeliest = clues.likeliest
        self.matchup = Matchup(clues.game, likeliest.referee, likeliest.state, False, known.engine)
        self.likeliest = self.field.numbers[clues.suspects.index(likeliest)]
        contest = self.field.matchups[0].contest
        self.rows = contest.options(Side.YOU, self.field.starts[0].phase)
        self.sees = contest.turns[self.field.starts[0].phase].sees

    @cached_property
    def bounds(self) -> Bounds:
        return bounds(self.field.layout, self.field.values(), self.field.chances)

    @cached_property
    def opening(self) -> FirstTurn:
        layout = self.field.layout
        return self._opening(int(layout.joint.phases[layout.start, SEES]))

    @property
    def columns(self) -> list[Move]:
        return self.field.layout.columns[self.field.layout.start]

    @cached_property
    def _scores(self) -> Floats:
        return self.field.told if self.alone else np.minimum(self.opening.scores, self.field.told)

    @property
    def scores(self) -> list[float]:
        """What the strategy is sure of against each suspect."""
        return [float(self._scores[k]) for k in self.field.numbers]

    @property
    def told(self) -> list[float]:
        """YOU's score against each suspect, if he were known."""
        return [float(self.field.told[k]) for k in self.field.numbers]

    @property
    def score(self) -> float:
        return float(self._scores[0] if self.alone else self.field.chances @ self._scores)

    @property
    def if_told(self) -> float:
        return self.score if self.alone else float(self.field.chances @ self.field.told)

    @property
    def ceiling(self) -> float:
        return self.score if self.alone else min(self.if_told, max(self.score, self.bounds.ceiling))

    @cached_property
    def advice(self) -> Advice:
        if self.alone:
            return advice_at(self.field.matchups[0].solved, self.field.starts[0])
        first, chances = self.opening, self.field.chances
        his = _dusted(first.expected[self.likeliest])
        foe_mix = as_mix(self.columns, his)
        if self.sees is Side.YOU:
            reply = self._reply(int(his.argmax()))
            return Advice(self.score, self.answer(reply.seen), foe_mix, reply.options, self.sees)
        mix = first.answers[0]
        worst = chances @ np.where(first.legal[:, None], first.payoffs, np.inf).min(axis=2)
        met = np.einsum("kic,kc->i", first.payoffs, first.expected)
        scores = np.where(mix > 0, self.score, np.minimum(worst if self.sees else met, self.score))
        means = np.einsum("kic,kc->ic", first.payoffs, first.legal * chances[:, None])
        options = rank_options(self.rows, mix, self.score, scores, worst, means)
        return Advice(self.score, as_mix(self.rows, mix), foe_mix, options, self.sees)

    def answer(self, seen: Move) -> Mix:
        """YOU's mix when he has the look. It may be a true mix, as the slip may be a bluff."""
        if self.alone:
            return {next(r.reply for r in self.counters.replies if r.seen == seen): 1.0}
        return as_mix(self.rows, self.opening.answers[self.columns.index(seen)])

    def shown(self, seen: Move) -> Shown:
        clues, mix = self.clues.showing(str(seen)), self.answer(seen)
        able = {(each.candidate, each.wounds) for each in clues.suspects}
        scores, told = [], []
        for suspect, k in zip(self.clues.suspects, self.field.numbers, strict=True):
            if (suspect.candidate, suspect.wounds) in able:
                solved, start = self.field.matchups[k].solved, self.field.starts[k]
                known = solved.matrix(start)[
                    :, solved.contest.options(Side.FOE, start.phase).index(seen)
                ]
                own = known if self.alone else self.opening.payoffs[k, :, self.columns.index(seen)]
                scores.append(float(sum(own[self.rows.index(move)] * mix[move] for move in mix)))
                told.append(max(scores[-1], float(known.max())))
        return Shown(clues, scores, told)

    def foe_play(self, suspect: int, seen: Move | None) -> Mix:
        """What one suspect should play. `seen` is YOU's slip, if he has the look."""
        k = self.field.numbers[suspect]
        if self.alone:
            solved, start = self.field.matchups[0].solved, self.field.starts[0]
            his = solved.strategy(Side.FOE)
            mix = his.mix(start) if seen is None else his.reply(start, self.rows.index(seen))
            return as_mix(solved.contest.options(Side.FOE, start.phase), mix)
        first = self.opening
        if seen is None:
            return as_mix(self.columns, _dusted(first.expected[k]))
        scores = np.where(first.legal[k], first.payoffs[k, self.rows.index(seen)], np.inf)
        return {self.columns[scores.round(9).argmin()]: 1.0}

    @cached_property
    def counters(self) -> Counters:
        """Ask only when YOU has the look."""
        if self.alone:
            return counters(self.field.matchups[0].solved, self.field.starts[0])
        blind = float(self.field.chances @ self._opening(NOBODY).scores)
        replies = tuple(map(self._reply, range(len(self.columns))))
        return Counters(replies, self.score, beyond_tie(self.score - blind))

    @cached_property
    def arrivals(self) -> Floats:
        """As `flow` leaves them, when each candidate plays his best against the strategy."""
        layout, plan, first = self.field.layout, self.bounds.plan, self.opening
        arrivals = np.zeros((2, *plan.values.shape))
        for k, column in enumerate(first.against.round(12).argmin(axis=1)):
            places = np.arange(len(self.rows)) * layout.joint.phases[layout.start, WIDTH] + column
            chances, boards, slots = leads(layout.joint, 0, layout.start, k, places)
            shares = self.field.chances[k] * first.answers[column, :, None] * chances
            np.add.at(arrivals[0], (boards, slots), shares)
        flow(layout.joint, plan.play, plan.worst, _DUST, arrivals)
        return arrivals

    @cached_property
    def odds(self) -> Odds:
        """Where one candidate is left, both sides go on as against a known foe."""
        if self.alone:
            return perfect_odds(self.field.matchups[0].solved, self.field.starts[0])
        layout, (stops, visits) = self.field.layout, self.arrivals
        endings, turns = np.zeros(len(self.field.matchups[0].contest.endings)), 1 + visits.sum()
        for k, matchup in enumerate(self.field.matchups):
            contest, starts = matchup.contest, dict[Position, float]()
            his = stops * (layout.joint.slots[:, CANDIDATE] == k)
            for board, slot in np.argwhere(his > 0).tolist():
                own, chance = int(layout.boards[board, k]), float(his[board, slot])
                if own >= contest.boards:
                    endings[own - contest.boards] += chance
                elif chance > _DUST:
                    position = Position(own, int(layout.phases[slot]))
                    starts[position] = starts.get(position, 0.0) + chance
            if starts:
                you, foe = map(matchup.solved.strategy, Side)
                rest = play_out(contest, you, foe, starts)
                endings, turns = endings + rest.endings, turns + rest.turns
        return _Blended(contest, endings / endings.sum(), visits, None, length=float(turns))  # type: ignore[arg-type]

    def _opening(self, sees: int) -> FirstTurn:
        layout, values = self.field.layout, self.bounds.plan.values
        return opening(layout.joint, layout.start, values, self.field.chances, sees)

    def _reply(self, column: int) -> Reply:
        """Scores are over those who can play the slip, by their chances before it."""
        first, layout = self.opening, self.field.layout
        shares = self.field.chances * first.legal[:, column]
        payoffs, mix = first.payoffs[:, :, column], first.answers[column]
        scores = shares @ payoffs / shares.sum()
        score, row = float(mix @ scores), int(mix.argmax())
        # A move that would do better here is passed over if a candidate could then bluff.
        bluff = shares @ (first.scores[:, None] - payoffs).clip(0) / shares.sum()
        worst = np.minimum(scores, score - bluff)
        options = rank_options(
            self.rows, mix, score, np.where(mix, score, scores), worst, payoffs.T
        )
        keeps = True
        for k in np.flatnonzero(shares).tolist():
            place = np.array(row * len(self.columns) + column)
            chances, _, slots = leads(layout.joint, 0, layout.start, k, place)
            turns = self.field.matchups[k].contest.turns
            keeps &= all(turns[p].sees is Side.YOU for p in layout.phases[slots[chances > 0]])
        return Reply(self.columns[column], self.rows[row], score, keeps, options)


def _dusted(masses: Floats) -> Floats:
    """Chances, without those that are only rounding."""
    kept = np.where(masses > 1e-5 * masses.max(), masses, 0)
    chances: Floats = kept / kept.sum()
    return chances
