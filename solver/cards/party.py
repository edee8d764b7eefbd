"""The party that a brawl's card is scored against. It has read the card, but never sees the d6.

In a brawl that is solved exactly it plays the best response. Otherwise the brawl search plays it.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from payoffs.contest.contest import Position, Side
from payoffs.system.brawl import BANK, CONDITION, LEFT, MANEUVER, PLACES, SEES, WAVE, Array
from payoffs.system.state import Status, key_of
from solver.cards.brawl_plan import Orders, Sides, Standing
from solver.cards.sample import drawn
from solver.engine.arrays import batches
from solver.engine.response import best_response
from solver.engine.strategy import BLIND, FixedStrategy
from solver.fights.fight import Score
from solver.fights.matchup import Matchup
from solver.fights.search.estimate import Search
from solver.fights.search.policies import Policy, Searcher, empty_mixes, places_of
from solver.fights.search.rounds import Budget, play, practise
from solver.kernels.brawl.stage import Mixes
from solver.kernels.brawl.value import Values

Follow: TypeAlias = Callable[[Standing], Orders]
"""A card, as the monsters follow it."""

Ranking: TypeAlias = Callable[[Follow], tuple[float, float]]
"""Gives a figure that is higher for a better card, by about its score, and the work it took."""

_ROOM = 12  # for team moves: the card's rolls, or the replies that the party tries
_MOST_SAMPLED, _SAMPLED_PAIRS = 200, 12_000  # positions; and those times the fighters, squared
_WORK_OF_A_CARD = 1e6  # in following it. Work is counted in about nanoseconds.
_WATCH, _AT_A_TIME = Budget(160, 7e8), 8  # fights from which a sample is drawn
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
        self._search, self._rules, self._own = search, search.brawl.rules, search.side(Side.YOU)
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
        search, learner = self._search, self._search.learner.copy()

        def policy_for(values: Values, seed: int) -> Policy:
            return partial(self._replies, card, search.harder(values, seed))

        rng = np.random.default_rng(0)
        played = practise(learner, policy_for, search.start, self._budget, rng, lambda _: None)
        score, dice = search.for_you(played.mean), 2 * played.error + 1 / len(played.scores)
        # A party can only find less than the best reply, the more so the worse its values fit.
        unfound = 0.6 * float(played.scores.std())
        likely = max(0.0, score - dice - unfound), min(1.0, score + dice)
        return Score(score, likely), learner.values

    def sample(self, after: tuple[Follow, Values] | None = None) -> Ranking:
        """A quick way to rank cards: what each gains in one turn, over a sample of positions.

        They come from the search's own fights, or else from those against a card `after` a study.
        """
        search = self._search
        searcher = search.searcher(after[1] if after else search.learner.values, 0)
        policy: Policy = partial(self._replies, after[0], searcher) if after else searcher.solve
        positions, weights = self._watch(searcher.values, policy)
        quick = searcher._replace(effort=searcher.effort._replace(checked=0, careful=3))
        now, known = self._standing(positions), dict[tuple[int, bytes], float]()

        def gain(card: Follow) -> tuple[float, float]:
            # Most drafts give the same orders as an earlier one at most positions.
            keys, work = list(enumerate(_keys(now, card(now)).tolist())), 0
            if new := [key for key in keys if key not in known]:
                mixes, work = self._replies(card, quick, positions[[place for place, _ in new]])
                known.update(zip(new, map(search.for_you, mixes.scores.tolist()), strict=True))
            return float(weights @ [known[key] for key in keys]), work + _WORK_OF_A_CARD

        return gain

    def _watch(self, values: Values, policy: Policy) -> tuple[Array, Array]:
        """Some positions that a policy meets, and how many turns of a fight each stands for."""
        rng, steps, fights, work = np.random.default_rng(0), [], 0, 0
        while fights < _WATCH.fights and work < _WATCH.work:
            played = play(self._rules, values, policy, self._search.start, _AT_A_TIME, rng)
            steps += played.steps
            fights, work = fights + _AT_A_TIME, work + played.work
        met = np.concatenate([step.positions[step.at] for step in steps])
        positions, firsts, turns = np.unique(met, axis=0, return_index=True, return_counts=True)
        scores = np.concatenate([step.turns.expected for step in steps])[firsts].clip(
            1e-6, 1 - 1e-6
        )
        at_stake = np.sqrt(scores * (1 - scores))  # a fight that is settled needs few positions
        places, weights = drawn(
            turns / fights * at_stake, min(_MOST_SAMPLED, _SAMPLED_PAIRS // (met.shape[1] - 1) ** 2)
        )
        return positions[places], weights / at_stake[places]

    def _standing(self, positions: Array) -> Standing:
        rows, waves = positions[:, self._places], positions[:, -1, WAVE : WAVE + 2]
        foe_is_present = waves[:, [1 - self._own]] == self._foe_waves
        return Standing(
            is_up=(rows[..., LEFT] > 0) & (waves[:, [self._own]] == self._waves),
            damage=self._unhurt - rows[..., LEFT],
            condition=rows[..., CONDITION],
            foe_left=positions[:, self._foe_places, LEFT] * foe_is_present,
        )

    def _by_the_card(self, card: Follow, positions: Array) -> Mixes:
        """The card's team moves, and nothing yet for the party."""
        now, mixes = self._standing(positions), empty_mixes(positions, _ROOM)
        orders = card(now)
        at, monster = np.nonzero(now.is_up)  # for each monster who stands in each position
        row = positions[at, self._places[monster]]
        is_duel = np.count_nonzero(positions[at, :-1, LEFT], axis=1) == 2
        options = self._options[monster, row[:, CONDITION], np.where(is_duel, 1 + row[:, BANK], 0)]
        option = np.take_along_axis(options, orders.maneuvers[at, monster], axis=1)
        plans = np.zeros_like(mixes.plans[:, : len(orders.chances)])
        target = self._foe_places[orders.targets[at, monster]]
        plans[at, :, self._places[monster]] = option * PLACES + target

        # Neighbouring rolls that give the same move are listed once.
        numbers = np.diff(plans, axis=1, prepend=-1).any(axis=2).cumsum(axis=1) - 1
        each = np.arange(len(positions))[:, None]
        mixes.plans[each, numbers], mixes.counts[:, self._own] = plans, numbers[:, -1] + 1
        np.add.at(mixes.weights[:, self._own], (each, numbers), np.tile(orders.chances, each.shape))
        return mixes

    def _replies(self, card: Follow, searcher: Searcher, positions: Array) -> tuple[Mixes, int]:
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


def _keys(now: Standing, orders: Orders) -> Array:
    """[position]: bytes that are the same only where the orders are."""
    both = (np.dstack([orders.maneuvers, orders.targets]) * now.is_up[..., None]).astype(np.int16)
    return np.ascontiguousarray(both.reshape(len(both), -1)).view(f"V{both[0].nbytes}").ravel()
