"""The party that a brawl's card is scored against. It has read the card, but never sees the d6.

In a brawl that is solved exactly it plays the best response. Otherwise the brawl search plays it.
A `Sample` of its replies is a quick stand-in, by which drafts are ranked.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations_with_replacement
from typing import TypeAlias

import numpy as np

from payoffs.contest.contest import Position, Side
from payoffs.system.brawl import BANK, CONDITION, LEFT, MANEUVER, PLACES, SEES, WAVE, Array
from payoffs.system.state import Status, key_of
from solver.cards.brawl_plan import Opening, Orders, Sides, Standing, TeamMove
from solver.cards.sample import drawn
from solver.engine.arrays import batches
from solver.engine.response import best_response
from solver.engine.strategy import BLIND, FixedStrategy
from solver.fights.fight import Score
from solver.fights.matchup import Matchup
from solver.fights.search.estimate import Search
from solver.fights.search.policies import Policy, Searcher, empty_mixes, places_of
from solver.fights.search.rounds import Budget, play, practise
from solver.kernels.brawl.cells import cell_room, fill_matrix
from solver.kernels.brawl.stage import Mixes
from solver.kernels.brawl.value import Values

Follow: TypeAlias = Callable[[Standing], Orders]
"""A card, as the monsters follow it."""

Met: TypeAlias = tuple[Array, Array, Array]
"""The turns of some fights: each one's position, its score, and its weight in one fight."""

_ROOM = 12  # for team moves: the card's rolls, or the replies that the party tries
_MOST_SAMPLED, _CROWD = 400, 10  # positions; and fighters, past whom each costs too much
_KEPT = 6  # of the team moves that the search plays at one
_GRAIN = 0.02  # an outcome that is rarer is not split by the next roll
_STEPS = 1 << 16  # a score is rounded to one of so many, so that every machine adds them up alike
_CODES = np.random.default_rng(0).bit_generator.random_raw(PLACES).view(np.int64)  # for hashing
_WATCH, _PILOT = Budget(600, 5e8), 12  # fights from which a sample is drawn, and the first few
_STUDY = Budget(4000, 1.5e9)


class ExactParty:
    """The best response, in a brawl that is solved exactly."""

    def __init__(self, fight: Matchup, sides: Sides) -> None:
        self._fight, self._sides, self._contest = fight, sides, fight.contest
        self._moves = {str(move): n for n, move in enumerate(fight.contest.moves[Side.YOU])}
        self._standings = []  # some positions of one part, and how everybody stands in them
        for part in fight.contest.parts:
            for some in batches(np.asarray(part.boards), len(part.phases) * PLACES * _ROOM):
                boards, phases = (each.ravel() for each in np.meshgrid(some, part.phases))
                self._standings.append((boards, phases, self._standing(boards, phases)))

    def score(self, card: Follow) -> float:
        return best_response(self._contest, self.strategy(card), engine=self._fight.engine).score

    def strategy(self, card: Follow) -> FixedStrategy:
        """The card at every position."""
        contest = self._contest
        plan, mixes = np.zeros((contest.boards, contest.phases), np.int32), list[Array]()
        for boards, phases, now in self._standings:
            orders = card(now)
            _, firsts, alike = np.unique(_keys(now, orders), return_index=True, return_inverse=True)
            plan[boards, phases] = len(mixes) + alike
            mixes += [self._mix(now, orders, first) for first in firsts]
        replies = np.full((len(mixes), len(contest.moves[Side.FOE])), BLIND, np.int32)
        return FixedStrategy(Side.YOU, plan, np.array(mixes), replies, contest)

    def _standing(self, boards: Array, phases: Array) -> Standing:
        monsters, foes = self._sides.monsters, self._sides.foes
        state = self._fight.state_at(Position(int(boards[0]), int(phases[0])))
        is_up = np.array([each["status"] == "up" for each in self._fight.referee.statuses(state)])

        def readings(side: Side, fighters: list[Status], noun: str, places: Array) -> Array:
            gauges = [self._contest.gauges.get(key_of(side, f["number"], noun)) for f in fighters]
            return np.column_stack([g.readings[places] if g else 0 * places for g in gauges])

        left = [foe["drops_at"] for foe in foes] - readings(Side.FOE, foes, "damage", boards)
        return Standing(
            is_up=np.tile(is_up[: len(monsters)], (len(boards), 1)),
            damage=readings(Side.YOU, monsters, "damage", boards),
            condition=readings(Side.YOU, monsters, "condition", phases),
            foe_left=left * is_up[len(monsters) :],
        )

    def _mix(self, now: Standing, orders: Orders, position: int) -> Array:
        """The chance of each of the side's moves, at one position."""
        mix, names_target = np.zeros(len(self._moves)), np.count_nonzero(now.foe_left[position]) > 1
        for roll, chance in enumerate(orders.chances):
            parts = []
            for monster in np.flatnonzero(now.is_up[position]):
                maneuver = self._sides.maneuvers[monster][orders.maneuvers[position, monster, roll]]
                target = self._sides.foes[orders.targets[position, monster, roll]]["number"]
                parts.append(f"{maneuver} at {target}" if names_target else str(maneuver))
            mix[self._moves["; ".join(parts)]] += chance
        return mix


class SearchingParty:
    """The brawl search, as a party. It looks for its best reply by values that it has learned."""

    def __init__(self, search: Search, fights: int | None) -> None:
        """The `search` has learned the fight already. A study takes at most so many `fights`."""
        self._budget = _STUDY._replace(fights=fights or _STUDY.fights)
        self.search, self._rules, self._own = search, search.brawl.rules, search.side(Side.YOU)
        self._monsters, foes = (search.brawl.brawlers(side) for side in Side)
        self._waves, self._places = np.array([(m.wave, m.place) for m in self._monsters]).T
        self._foe_waves, self._foe_places = np.array([(foe.wave, foe.place) for foe in foes]).T
        self._unhurt = self._rules.unhurt[[monster.kind for monster in self._monsters], LEFT]
        self._options = self._list_options()

    def _list_options(self) -> Array:
        """[monster, condition, menu, place in his `maneuvers`]: the option that plays it."""
        menus, most = self._rules.menus, max(len(monster.maneuvers) for monster in self._monsters)
        options = np.zeros((len(self._monsters), *menus.shape[1:3], most), np.int32)
        for own, monster in zip(options, self._monsters, strict=True):
            for menu in np.ndindex(menus.shape[1:3]):
                start, stop = menus[monster.kind][menu]
                offered = self._rules.options[start:stop, MANEUVER].tolist()
                for place, number in enumerate(monster.numbers):
                    own[menu][place] = start + (offered.index(number) if number in offered else 0)
        return options

    def study(self, card: Follow) -> tuple[Score, Values]:
        """Learn to beat a card. Returns its score, and those values."""
        search, learner = self.search, self.search.learner.copy()

        def policy_for(values: Values, seed: int) -> Policy:
            return partial(self.replies, card, search.harder(values, seed))

        rng = np.random.default_rng(0)
        played = practise(learner, policy_for, search.start, self._budget, rng, lambda _: None)
        score, dice = search.for_you(played.mean), 2 * played.error + 1 / len(played.scores)
        # A party can only find less than the best reply, the more so the worse its values fit.
        unfound = 0.6 * float(played.scores.std())
        likely = max(0.0, score - dice - unfound), min(1.0, score + dice)
        return Score(score, likely), learner.values

    def watch(self, values: Values, card: Follow | None) -> Met:
        """Some fights against a card, or with None, some in which the search plays both sides."""
        searcher = self.search.searcher(values, 0)
        policy: Policy = partial(self.replies, card, searcher) if card else searcher.solve
        rng, steps, fights, work = np.random.default_rng(0), [], 0, 0
        while fights < min(_WATCH.fights, self._budget.fights) and work < _WATCH.work:
            count = max(_PILOT, fights // 2)
            played = play(self._rules, values, policy, self.search.start, count, rng)
            steps += played.steps
            fights, work = fights + count, work + played.work
        positions = np.concatenate([step.positions[step.at] for step in steps])
        scores = np.concatenate([step.turns.expected for step in steps])
        return positions, scores, np.full(len(scores), 1 / fights)

    def opening(self, sides: Sides) -> Opening:
        """The best way to put the team moves that the search starts with on a d6, if it may."""
        start, own = self.search.start[None], self._own
        searcher = self.search.harder(self.search.learner.values, 0)
        searcher = searcher._replace(effort=searcher.effort._replace(grain=_GRAIN))
        solved, _ = searcher.solve(start)
        plans = solved.plans[0, _likeliest(solved, own)[0]]
        named = {self._move(plan): plan for plan in plans}
        if not (moves := {move: plan for move, plan in named.items() if sides.may_open_with(move)}):
            return ()
        rolls = np.array(list(combinations_with_replacement(range(len(moves)), 6)))
        starts = start.repeat(len(rolls), axis=0)
        mixes = empty_mixes(starts, _ROOM)
        mixes.plans[:, : len(moves)], mixes.counts[:, own] = list(moves.values()), len(moves)
        np.add.at(mixes.weights[:, own], (np.arange(len(rolls))[:, None], rolls), 1 / 6)
        searcher.reply(starts, 1 - own, mixes, np.arange(len(rolls)))
        best = np.argmax(1 - mixes.scores if own else mixes.scores)
        return tuple(list(moves)[number] for number in rolls[best])

    def _move(self, plan: Array) -> TeamMove:
        """The monsters' part of a plan at the start. A maneuver that no card can name is -1."""
        now, orders = self.standing(self.search.start[None]), []
        for monster in np.flatnonzero(now.is_up).tolist():
            option, place = divmod(plan[self._places[monster]], PLACES)
            named = {number: n for n, number in enumerate(self._monsters[monster].numbers)}
            target = np.argmax((self._foe_places == place) & (now.foe_left[0] > 0))
            orders.append(
                (monster, named.get(self._rules.options[option, MANEUVER], -1), int(target))
            )
        return tuple(orders)

    def standing(self, positions: Array) -> Standing:
        rows, waves = positions[:, self._places], positions[:, -1, WAVE : WAVE + 2]
        foe_is_present = waves[:, [1 - self._own]] == self._foe_waves
        return Standing(
            is_up=(rows[..., LEFT] > 0) & (waves[:, [self._own]] == self._waves),
            damage=self._unhurt - rows[..., LEFT],
            condition=rows[..., CONDITION],
            foe_left=positions[:, self._foe_places, LEFT] * foe_is_present,
        )

    def plans(self, positions: Array, now: Standing, orders: Orders) -> Array:
        """[position, roll, place]: some orders as the monsters' part of a plan."""
        at, monster = np.nonzero(now.is_up)  # for each monster who stands in each position
        row = positions[at, self._places[monster]]
        is_duel = np.count_nonzero(positions[:, :-1, LEFT], axis=1)[at] == 2
        options = self._options[monster, row[:, CONDITION], np.where(is_duel, 1 + row[:, BANK], 0)]
        option = np.take_along_axis(options, orders.maneuvers[at, monster], axis=1)
        plans = np.zeros((len(positions), len(orders.chances), positions.shape[1] - 1), np.int32)
        target = self._foe_places[orders.targets[at, monster]]
        plans[at, :, self._places[monster]] = option * PLACES + target
        return plans

    def _by_the_card(self, card: Follow, positions: Array) -> Mixes:
        """The card's team moves, and nothing yet for the party."""
        now, mixes = self.standing(positions), empty_mixes(positions, _ROOM)
        orders = card(now)
        plans = self.plans(positions, now, orders)

        # Neighbouring rolls that give the same move are listed once.
        numbers = np.diff(plans, axis=1, prepend=-1).any(axis=2).cumsum(axis=1) - 1
        each = np.arange(len(positions))[:, None]
        mixes.plans[each, numbers], mixes.counts[:, self._own] = plans, numbers[:, -1] + 1
        np.add.at(mixes.weights[:, self._own], (each, numbers), np.tile(orders.chances, each.shape))
        return mixes

    def replies(self, card: Follow, searcher: Searcher, positions: Array) -> tuple[Mixes, int]:
        """The policy in which the monsters follow a card, and the party finds its best reply."""
        party, own, mixes = 1 - self._own, self._own, self._by_the_card(card, positions)
        sees = positions[:, -1, SEES] == 1 + party
        work = searcher.reply(positions, party, mixes, np.flatnonzero(~sees))
        if not sees.any():
            return mixes, work

        # With the look, the party answers each move by itself, and both go by the card's roll.
        at, number = np.nonzero(sees[:, None] & (mixes.weights[:, own] > 0))
        shown, places = empty_mixes(positions[at], _ROOM), places_of(self._rules, party)
        shown.plans[:, 0] = mixes.plans[at, number]
        shown.weights[:, own, 0] = shown.counts[:, own] = 1
        work += searcher.reply(positions[at], party, shown, np.arange(len(at)))
        replies = shown.plans[np.arange(len(at)), shown.weights[:, party].argmax(axis=1)]
        mixes.plans[at, number, places] = replies[:, places]
        mixes.weights[sees, party] = mixes.weights[sees, own]
        mixes.counts[sees, party] = mixes.counts[sees, own]
        np.add.at(mixes.scores, at, mixes.weights[at, own, number] * shown.scores)
        return mixes, work


class Sample:
    """Some positions, and what any team move scores there against a few replies of the party's.

    The replies are those that the search plays, and the best to each card that it is told to heed.
    """

    def __init__(self, party: SearchingParty, values: Values, watched: Sequence[Met]) -> None:
        met, scores, turns = map(np.concatenate, zip(*watched, strict=True))
        positions, firsts, at = np.unique(met, axis=0, return_index=True, return_inverse=True)
        scores = scores[firsts].clip(1e-6, 1 - 1e-6)
        at_stake = np.sqrt(scores * (1 - scores))  # a fight that is settled needs few positions
        most = int(_MOST_SAMPLED * min(1, _CROWD / (met.shape[1] - 1)) ** 3)
        places, weights = drawn(np.bincount(at, turns) / len(watched) * at_stake, most)
        self.weights = weights / at_stake[places]  # the turns of a fight that each stands for
        self._party, self._own = party, party.search.side(Side.YOU)
        self._positions, self._now = positions[places], party.standing(positions[places])
        self._searcher = party.search.searcher(values, 0)._replace(rules=party.search.brawl.rules)

        mixes, _ = self._searcher.solve(self._positions)
        self._replies = mixes.plans[
            np.arange(len(places))[:, None], _likeliest(mixes, 1 - self._own)
        ]
        # The team moves that have been scored so far, their positions, and their rows in the table.
        self._moves, self._at = self._replies[:0, 0], np.zeros(0, int)
        self._rows, self._table = dict[int, int](), np.zeros((0, _KEPT), np.float32)

    def heed(self, card: Follow) -> None:
        """Add the party's best reply to a card, at each position."""
        mixes, _ = self._party.replies(card, self._searcher, self._positions)
        best = _likeliest(mixes, 1 - self._own)[:, :1]
        new = mixes.plans[np.arange(len(best))[:, None], best]
        self._replies = np.hstack([self._replies, new])
        self._table = np.hstack([self._table, self._scores(self._at, self._moves, new)])

    def cells(self, cards: Sequence[Follow]) -> Array:
        """[card, face, reply, position]: the monsters' score, one turn on."""
        positions, now, known = self._positions, self._now, len(self._rows)
        moves = np.array([self._party.plans(positions, now, card(now)) for card in cards])
        at = np.broadcast_to(np.arange(len(positions))[:, None], moves.shape[:3]).ravel()
        moves = moves.reshape(len(at), -1)
        hashes = at + moves @ _CODES[: moves.shape[1]]
        keys, firsts, alike = np.unique(hashes, return_index=True, return_inverse=True)
        rows = np.array([self._rows.setdefault(key, len(self._rows)) for key in keys.tolist()])
        if len(new := firsts[rows >= known]):
            self._at, self._moves = (
                np.append(self._at, at[new]),
                np.vstack([self._moves, moves[new]]),
            )
            self._table = np.vstack([self._table, self._scores(at[new], moves[new], self._replies)])
        cells = self._table[rows[alike].reshape(len(cards), -1, 6)].transpose(0, 2, 3, 1)
        # With the look, the party answers each face by itself.
        sees = positions[:, -1, SEES] == 2 - self._own
        cells[..., sees] = cells[..., sees].min(axis=2, keepdims=True)
        return np.asarray(cells)

    def _scores(self, at: Array, moves: Array, replies: Array) -> Array:
        """[move, reply]: some team moves, each `at` a position, against the replies there."""
        fill = partial(fill_matrix, self._searcher.rules, self._searcher.values)
        scores, room = np.empty((len(at), replies.shape[1])), cell_room(moves.shape[1], _GRAIN)
        for place in np.unique(at):
            rows = np.flatnonzero(at == place)
            matrix = np.ones((len(rows), replies.shape[1]))
            fill(self._positions[place], self._own, moves[rows], replies[place], matrix, room)
            scores[rows] = 1 - matrix if self._own else matrix
        return (np.round(scores * _STEPS) / _STEPS).astype(np.float32)


def _likeliest(mixes: Mixes, side: int) -> Array:
    """[position, _KEPT]: the numbers of a side's likeliest moves. The first fills any gap."""
    numbers = np.argsort(-mixes.weights[:, side], kind="stable")[:, :_KEPT]
    is_played = np.take_along_axis(mixes.weights[:, side], numbers, axis=1) > 0
    return np.where(is_played, numbers, numbers[:, :1])


def _keys(now: Standing, orders: Orders) -> Array:
    """[position]: bytes that are the same only where the orders are."""
    both = (np.dstack([orders.maneuvers, orders.targets]) * now.is_up[..., None]).astype(np.int16)
    return np.ascontiguousarray(both.reshape(len(both), -1)).view(f"V{both[0].nbytes}").ravel()
