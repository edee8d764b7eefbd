"""The choice at a search's own position: the mixes, the runners-up, and the cost of any move."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from payoffs.contest.contest import Floats, Move, Side
from payoffs.system.brawl import BANK, CONDITION, KIND, LEFT, PLACES, SEES, Array
from solver.fights.advice import Advice, Counters, Option, Reply, as_mix, beyond_tie, rank_options
from solver.fights.search.estimate import Search
from solver.fights.search.policies import empty_mixes, places_of
from solver.kernels.brawl.cells import cell_room, fill_matrix
from solver.matrix.tie_rule import best_replies, safest_move
from solver.matrix.zero_sum import solve_matrix

_SLIGHT = 0.005  # of score in an even fight, which a mix may give up to be shorter
_SHORT = 6  # moves: a mix that is longer may give up more
_FOR_SHORT = 0.015
_RUNNERS_UP = 12
_GRAIN = 1 / 64  # finer than the search's own, since costs are small differences


class Choice:
    """The matrix game of one turn, over the team moves that the search found worth weighing.

    Its cells are YOU's scores by the search's values.
    """

    def __init__(self, search: Search, score: float) -> None:
        """`score` is YOU's here, by the fights that were played. The cells are shifted to agree."""
        self._search, self._score, self._position = search, score, search.start
        self._brawl, self._rules = search.brawl, search.brawl.rules
        self._searcher = search.harder(search.learner.values, 0)
        self._is_duel = (self._position[:-1, LEFT] > 0).sum() == 2
        looks = [side for side in Side if self._position[-1, SEES] == 1 + search.side(side)]
        self.sees = looks[0] if looks else None

        mixes = self._searcher.solve(self._position[None])[0]
        found = [mixes.plans[0, : mixes.counts[0, search.side(side)]] for side in Side]
        if self._is_duel:
            self._rows, self._columns = (self._variations(side, found[side][0]) for side in Side)
        else:
            self._rows, self._columns = (self._distinct(side, found[side]) for side in Side)
        self.matrix = self._merits(self._rows, self._columns)
        self._yours, self._his = self._solve()
        self._value = float(self._yours @ self.matrix @ self._his)

    def _solve(self) -> tuple[Floats, Floats]:
        """Both mixes. Whoever has the look answers the other's best move."""
        matrix = self.matrix
        if self.sees is None:
            solution = solve_matrix(matrix)
            return solution.row_mix, solution.column_mix
        if self.sees is Side.YOU:
            column = safest_move(-matrix.T)
            row = best_replies(matrix)[column]
        else:
            row = safest_move(matrix)
            column = best_replies(-matrix.T)[row]
        return np.eye(len(matrix))[row], np.eye(matrix.shape[1])[column]

    @cached_property
    def advice(self) -> Advice:
        """The mixes, with YOU's best other moves."""
        yours, his = self._shortened(self.matrix, 1), self._shortened(-self.matrix.T, -1)
        plans = self._rows[np.argsort(-yours, kind="stable")]
        played = int(np.count_nonzero(yours))
        plans = self._with_rivals(plans, played, self._columns, self._his)
        mix = np.zeros(len(plans))
        mix[:played] = np.sort(yours)[::-1][:played]
        options = self._ranked(plans, mix)
        moves, foe_moves = self._moves(Side.YOU, plans), self._moves(Side.FOE, self._columns)
        return Advice(self._score, as_mix(moves, mix), as_mix(foe_moves, his), options, self.sees)

    def option(self, move: Move, seen: Move | None) -> Option:
        """What any move of YOU's scores and costs."""
        plan = self._brawl.plan(self._position, Side.YOU, move)[None]
        if seen is None:
            return self._ranked(plan, np.zeros(1))[0]
        best = self.reply(seen).score
        shown = self._brawl.plan(self._position, Side.FOE, seen)[None]
        score = min(best, float(self._scores(self._merits(plan, shown))[0, 0]))
        return Option(move, score, beyond_tie(best - score), score, False)

    def reply(self, seen: Move) -> Reply:
        """YOU's best answer to a move that the foe has shown, with the next best."""
        shown = self._brawl.plan(self._position, Side.FOE, seen)[None]
        plans = np.concatenate([self._best_replies(Side.YOU, shown), self._rows])
        plans = self._with_rivals(self._distinct(Side.YOU, plans), 1, shown, np.ones(1))
        merits = self._merits(plans, shown)
        scores = self._scores(merits)
        best, moves = int(best_replies(merits)[0]), self._moves(Side.YOU, plans)
        score, mix = float(scores[best, 0]), np.eye(len(plans))[best]
        options = rank_options(moves, mix, score, scores[:, 0], scores[:, 0], scores)
        return Reply(seen, moves[best], score, False, options, {moves[best]: 1.0})

    @cached_property
    def counters(self) -> Counters:
        """YOU's answers. A team has too many moves to list, so these are the foe's likeliest."""
        if self._is_duel:
            listed, seeing = np.arange(len(self._columns)), self.matrix.max(axis=0)
        else:
            answers = self._best_replies(Side.YOU, self._columns)
            seeing = self._merits(np.concatenate([answers, self._rows]), self._columns).max(axis=0)
            his = self._shortened(-self.matrix.T, -1)
            likeliest = np.argsort(-his, kind="stable")[: np.count_nonzero(his)]
            listed = np.array(list(dict.fromkeys([*likeliest, seeing.argmin()])))
        replies = tuple(map(self.reply, self._moves(Side.FOE, self._columns[listed])))
        score = min(reply.score for reply in replies)
        blind = float(self._scores(np.array(solve_matrix(self.matrix).value)))
        return Counters(replies, score, beyond_tie(score - blind))

    def foe_reply(self, seen: Move) -> Move:
        """The foe's best answer to a move that YOU has shown."""
        shown = self._brawl.plan(self._position, Side.YOU, seen)[None]
        return self._moves(Side.FOE, self._best_replies(Side.FOE, shown))[0]

    def _ranked(self, plans: Array, mix: Floats) -> tuple[Option, ...]:
        """YOU's plans with their costs. None can score more than best play, as far as is known."""
        columns = np.concatenate([self._columns, self._best_replies(Side.FOE, plans)])
        merits = self._merits(plans, columns)
        worst = np.minimum(self._score, self._scores(merits.min(axis=1)))
        scores = np.minimum(self._score, self._scores(merits[:, : len(self._his)] @ self._his))
        if self.sees is Side.FOE:
            scores = worst
        if self.sees is Side.YOU:
            worst = scores
        return rank_options(self._moves(Side.YOU, plans), mix, self._score, scores, worst, merits)

    def _shortened(self, matrix: Floats, sign: int) -> Floats:
        """The mix of the side whose moves are the rows, less those that it can well do without."""
        mix = self._yours if sign > 0 else self._his
        stake = max(0.2, 2 * math.sqrt(self._score * (1 - self._score)))
        while np.count_nonzero(mix) > 1:
            kept = np.flatnonzero(mix)
            kept = np.delete(kept, mix[kept].argmin())
            shorter = solve_matrix(matrix[kept])
            loss = sign * (self._score - self._scores(np.array(sign * shorter.value)))
            if loss > stake * (_FOR_SHORT if len(kept) >= _SHORT else _SLIGHT):
                break
            mix = np.zeros(len(mix))
            mix[kept] = shorter.row_mix
        return mix

    def _with_rivals(self, plans: Array, kept: int, columns: Array, his: Floats) -> Array:
        """The first few plans, and the best of the rest and of the first one's variations."""
        plans = self._distinct(
            Side.YOU, np.concatenate([plans, self._variations(Side.YOU, plans[0])])
        )
        if self._is_duel:
            return plans
        merits = self._merits(plans[kept:], columns[his > 0]) @ his[his > 0]
        rivals = plans[kept + np.argsort(-merits, kind="stable")]
        # A move that only swaps alike fighters is no news.
        firsts: dict[object, int] = {}
        for number, plan in enumerate([*plans[:kept], *rivals]):
            firsts.setdefault(self._pattern(plan), number - kept)
        best = [number for number in firsts.values() if number >= 0][:_RUNNERS_UP]
        return np.concatenate([plans[:kept], rivals[best]])

    def _pattern(self, plan: Array) -> object:
        """YOU's plan, with fighters known only by their kinds and wounds."""
        rows, own = self._position.tolist(), places_of(self._rules, self._search.side(Side.YOU))
        gangs: dict[int, list[tuple[int, ...]]] = {}
        for place in range(len(plan))[own]:
            if rows[place][LEFT]:
                option, target = divmod(int(plan[place]), PLACES)
                gangs.setdefault(target, []).append((*rows[place], option))
        return tuple(sorted((*rows[foe], *sorted(gang)) for foe, gang in gangs.items()))

    def _variations(self, side: Side, plan: Array) -> Array:
        """Every team move that differs from one in a single order, and all on each foe."""
        own = self._search.side(side)
        places = np.flatnonzero(self._position[:-1, LEFT])
        is_friend = (places >= self._rules.split) == own
        friends, foes = places[is_friend], places[~is_friend]
        found, boldest = [], plan.copy()
        for place in friends:
            row = self._position[place]
            menu = 1 + row[BANK] if self._is_duel else 0
            start, stop = self._rules.menus[row[KIND], row[CONDITION], menu]
            orders = (np.arange(start, stop)[:, None] * PLACES + foes).ravel()
            found.append(np.repeat(plan[None], len(orders), axis=0))
            found[-1][:, place], boldest[place] = orders, start * PLACES
        return self._distinct(side, np.concatenate([*found, boldest + foes[:, None]]))

    def _distinct(self, side: Side, plans: Array) -> Array:
        """A side's plans in their order, each once."""
        own = places_of(self._rules, self._search.side(side))
        orders = plans[:, own][:, self._position[:-1][own, LEFT] > 0]
        firsts = np.sort(np.unique(orders, axis=0, return_index=True)[1])
        return np.asarray(plans[firsts], np.int32)

    def _best_replies(self, side: Side, shown: Array) -> Array:
        """A side's best reply to each of the other's plans."""
        own, count = self._search.side(side), len(shown)
        positions = np.repeat(self._position[None], count, axis=0)
        mixes = empty_mixes(positions, self._searcher.effort.moves)
        mixes.plans[:, 0] = shown
        mixes.weights[:, 1 - own, 0] = mixes.counts[:, 1 - own] = 1
        self._searcher.reply(positions, own, mixes, np.arange(count))
        return np.asarray(mixes.plans[np.arange(count), mixes.counts[:, own] - 1])

    def _merits(self, rows: Array, columns: Array) -> Floats:
        """[YOU's plan, the foe's]: YOU's score, by the values."""
        matrix, side = np.ones((len(rows), len(columns))), self._search.side(Side.YOU)
        plans, replies = (np.ascontiguousarray(each, np.int32) for each in (rows, columns))
        values, room = self._searcher.values, cell_room(rows.shape[1], _GRAIN)
        fill_matrix(self._rules, values, self._position, side, plans, replies, matrix, room)
        return 1 - matrix if side else matrix

    def _scores(self, merits: Floats) -> Floats:
        """YOU's scores for some merits, such that best play has the search's score."""
        return np.clip(self._score + merits - self._value, 0, 1)

    def _moves(self, side: Side, plans: Array) -> Sequence[Move]:
        return [self._brawl.move(self._position, side, plan) for plan in plans]
