"""YOU's strategy against several candidates: what it plays, what it is sure of, and its odds."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from payoffs.contest.contest import Ending, Floats, Move, Position, Side
from payoffs.positions.clues import Clues, Suspect
from solver.engine.odds import play_out
from solver.fights.advice import Advice, Counters, Mix, Reply, as_mix, beyond_tie, rank_options
from solver.fights.matchup import Chances, likeliest_endings
from solver.fights.unknown.bounds import Bounds, bounds
from solver.fights.unknown.known_fights import KnownFights
from solver.fights.unknown.opening import FirstTurn, leads, opening
from solver.kernels.unknown.floor import flow
from solver.kernels.unknown.tables import CANDIDATE, NOBODY, SEES, WIDTH
from solver.matrix.tie_rule import best

_DUST = 1e-14
_CLOSE_TIE = 1e-12  # the odds follow the very reply that the guarantee is worked out from


class BlendedOdds(NamedTuple):
    """The odds over all the candidates."""

    endings: list[tuple[Ending, float]]  # those that can happen, the likeliest first
    # How often each turn is played, counted from this one; with no turn limit, all count as 0.
    by_turn: Counter[int]

    @property
    def chances(self) -> Chances:
        """How it ends for YOU, and its expected length."""
        win, draw, loss = (
            sum((chance for ending, chance in self.endings if ending.result == result), 0.0)
            for result in ("win", "draw", "loss")
        )
        return Chances(win, draw, loss, float(self.by_turn.total()))

    def over_after(self, turns: int) -> float:
        """The chance that it is over after so many turns, where there is a turn limit."""
        return max(0.0, 1.0 - self.by_turn[turns])


class Shown(NamedTuple):
    """Those who could have shown a slip, with YOU's scores against each."""

    suspects: tuple[Suspect, ...]
    scores: list[float]
    told: list[float]  # if he were known


class BlindStrategy:
    """One strategy from one position, against suspects who differ."""

    def __init__(self, clues: Clues, known: KnownFights) -> None:
        self.clues, self.known = clues, known
        self.likeliest = known.numbers[clues.suspects.index(clues.likeliest)]
        contest, phase = known.matchups[0].contest, known.starts[0].phase
        self.rows, self.sees = contest.options(Side.YOU, phase), contest.turns[phase].sees

    @cached_property
    def bounds(self) -> Bounds:
        """The play for the later turns, and the ceiling."""
        return bounds(self.known.layout, self.known.values(), self.known.chances)

    @cached_property
    def opening(self) -> FirstTurn:
        """The turn at hand."""
        layout = self.known.layout
        return self._opening(int(layout.joint.phases[layout.start, SEES]))

    @cached_property
    def his_openings(self) -> list[int]:
        """The column of each candidate's best reply to this turn's play."""
        return [int(best([-scores], _CLOSE_TIE)) for scores in self.opening.against]

    @property
    def columns(self) -> list[Move]:
        """The moves that any suspect could play now."""
        return self.known.layout.columns[self.known.layout.start]

    @cached_property
    def _scores(self) -> Floats:
        scores: Floats = np.minimum(self.opening.scores, self.known.told)
        return scores

    @property
    def scores(self) -> list[float]:
        """What the strategy is sure of against each suspect."""
        return [float(self._scores[k]) for k in self.known.numbers]

    @property
    def told(self) -> list[float]:
        """YOU's score against each suspect, if he were known."""
        return [float(self.known.told[k]) for k in self.known.numbers]

    @property
    def score(self) -> float:
        """What the strategy is sure of, on average over the suspects."""
        return float(self.known.chances @ self._scores)

    @property
    def if_told(self) -> float:
        """The average of YOU's scores against each, if he were known."""
        return float(self.known.chances @ self.known.told)

    @property
    def ceiling(self) -> float:
        """The most that any strategy can be sure of."""
        return min(self.if_told, max(self.score, self.bounds.ceiling))

    @cached_property
    def advice(self) -> Advice:
        """The play for this turn. The foe's mix is the likeliest suspect's."""
        first, chances = self.opening, self.known.chances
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
        return as_mix(self.rows, self.opening.answers[self.columns.index(seen)])

    def shown(self, seen: Move) -> Shown:
        """The figures over just those suspects who could have shown a slip."""
        clues, mix = self.clues.showing(str(seen)), self.answer(seen)
        able = {each.who for each in clues.suspects}
        scores, told = [], []
        for suspect, k in zip(self.clues.suspects, self.known.numbers, strict=True):
            if suspect.who in able:
                solved, start = self.known.matchups[k].solved, self.known.starts[k]
                known = solved.matrix(start)[
                    :, solved.contest.options(Side.FOE, start.phase).index(seen)
                ]
                own = self.opening.payoffs[k, :, self.columns.index(seen)]
                scores.append(float(sum(own[self.rows.index(move)] * mix[move] for move in mix)))
                told.append(max(scores[-1], float(known.max())))
        return Shown(clues.suspects, scores, told)

    def foe_mix(self, suspect: int, seen: Move | None) -> Mix:
        """What one suspect should play. `seen` is YOU's slip, if he has the look."""
        k = self.known.numbers[suspect]
        first = self.opening
        if seen is None:
            return as_mix(self.columns, _dusted(first.expected[k]))
        scores = np.where(first.legal[k], first.payoffs[k, self.rows.index(seen)], np.inf)
        return {self.columns[best([-scores])]: 1.0}

    @cached_property
    def counters(self) -> Counters:
        """The reply to each slip. Ask only when YOU has the look."""
        blind = float(self.known.chances @ self._opening(NOBODY).scores)
        replies = tuple(map(self._reply, range(len(self.columns))))
        return Counters(replies, self.score, beyond_tie(self.score - blind))

    @cached_property
    def arrivals(self) -> Floats:
        """As `flow` leaves them, when each candidate plays his best against the strategy."""
        layout, plan, first = self.known.layout, self.bounds.plan, self.opening
        arrivals = np.zeros((2, *plan.values.shape))
        for k, column in enumerate(self.his_openings):
            places = np.arange(len(self.rows)) * layout.joint.phases[layout.start, WIDTH] + column
            chances, boards, slots = leads(layout.joint, 0, layout.start, k, places)
            shares = self.known.chances[k] * first.answers[column, :, None] * chances
            np.add.at(arrivals[0], (boards, slots), shares)
        flow(layout.joint, plan.play, plan.worst, _DUST, arrivals)
        return arrivals

    @cached_property
    def odds(self) -> BlendedOdds:
        """What comes of the strategy. With one candidate left, both go on as if he were known."""
        layout, (stops, visits) = self.known.layout, self.arrivals
        endings, by_turn = np.zeros(len(self.known.matchups[0].contest.endings)), Counter({0: 1})
        for k, matchup in enumerate(self.known.matchups):
            contest, starts = matchup.contest, dict[Position, float]()
            his_slots = layout.joint.slots[:, CANDIDATE] == k
            his, going = stops * his_slots, layout.boards[:, k] < contest.boards
            by_turn.update(self._by_turn(k, layout.boards[going, k], visits[going] @ his_slots))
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
                endings += rest.endings
                by_turn.update(self._by_turn(k, rest.positions.boards, rest.visits))
        return BlendedOdds(likeliest_endings(contest, endings / endings.sum()), by_turn)

    def _by_turn(self, k: int, boards: NDArray[np.integer], visits: Floats) -> dict[int, float]:
        """Visits to some boards of one candidate's contest, added up by the turn that they show."""
        clock = self.known.matchups[k].contest.board_gauges.get("turn")
        if clock is None:
            return {0: float(visits.sum())}
        turns = (clock.readings[boards] - clock.readings[self.known.starts[k].board]).clip(0)
        return dict(enumerate(np.bincount(turns, visits).tolist()))

    def _opening(self, sees: int) -> FirstTurn:
        layout, values = self.known.layout, self.bounds.plan.values
        return opening(layout.joint, layout.start, values, self.known.chances, sees)

    def _reply(self, column: int) -> Reply:
        """Scores are over those who can play the slip, by their chances before it."""
        first, layout = self.opening, self.known.layout
        shares = self.known.chances * first.legal[:, column]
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
            turns = self.known.matchups[k].contest.turns
            keeps &= all(turns[p].sees is Side.YOU for p in layout.phases[slots[chances > 0]])
        return Reply(
            self.columns[column], self.rows[row], score, keeps, options, as_mix(self.rows, mix)
        )


def _dusted(masses: Floats) -> Floats:
    """Chances, without those that are only rounding."""
    kept = np.where(masses > 1e-5 * masses.max(), masses, 0)
    chances: Floats = kept / kept.sum()
    return chances
