"""The party that a brawl's card is scored against. It has read the card, but never sees the d6.

In a brawl that is solved exactly it plays the best response. Otherwise the brawl search plays it.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from payoffs.contest.contest import Position, Side
from payoffs.positions.position import FightPosition
from payoffs.system.brawl import BANK, CONDITION, LEFT, MANEUVER, PLACES, SEES, WAVE, Array
from payoffs.system.state import Status, key_of
from solver.cards.brawl_plan import FACES, Orders, Sides, Standing
from solver.engine.arrays import batches
from solver.engine.response import best_response
from solver.engine.strategy import BLIND, FixedStrategy
from solver.fights.matchup import Matchup
from solver.fights.search.estimate import AT_THE_TABLE, Search
from solver.fights.search.policies import Policy, empty_mixes, places_of
from solver.fights.search.rounds import Budget, Sample, play, practise
from solver.fights.search.values import Learner
from solver.kernels.brawl.stage import Mixes
from solver.kernels.brawl.value import Values

Follow: TypeAlias = Callable[[Standing], Orders]
"""A card, as the monsters follow it."""

_ROOM = 12  # for team moves: the faces, or the replies that the party tries
_QUICK_FIGHTS = 80
_WATCHED_FIGHTS = 300
_STUDY = Budget(600, 4e8)
_MEASURE = Budget(6000, 3e9)


class ExactParty:
    """The best response, in a brawl that is solved exactly."""

    def __init__(self, fight: Matchup, sides: Sides) -> None:
        self._sides, self._contest = sides, fight.contest
        self._moves = {str(move): n for n, move in enumerate(fight.contest.moves[Side.YOU])}
        self._maneuvers = {
            member: kind.maneuvers for kind in sides.kinds for member in kind.members
        }
        self._is_up = []  # for each part of the contest: the monsters, and then the foes
        for part in fight.contest.parts:
            state = fight.state_at(Position(int(part.boards[0]), int(part.phases[0])))
            self._is_up.append(
                np.array([s["status"] == "up" for s in fight.referee.statuses(state)])
            )

    def score(self, card: Follow) -> float:
        return best_response(self._contest, self.strategy(card)).score

    def strategy(self, card: Follow) -> FixedStrategy:
        """The card at every position."""
        contest = self._contest
        plan = np.zeros((contest.boards, contest.phases), np.int32)
        numbers: dict[tuple[int, ...], int] = {}  # of the plans, by the side's move on each face
        for part, is_up in zip(contest.parts, self._is_up, strict=True):
            for some in batches(np.asarray(part.boards), len(part.phases) * len(is_up) * FACES):
                boards, phases = (each.ravel() for each in np.meshgrid(some, part.phases))
                now = self._standing(is_up, boards, phases)
                up = np.flatnonzero(now.is_up[0])
                orders = np.stack(card(now), axis=3)[:, up].astype(np.int16)
                whole = orders.reshape(len(boards), -1).view(f"V{orders[0].nbytes}").ravel()
                _, firsts, alike = np.unique(whole, return_index=True, return_inverse=True)
                is_choice = np.count_nonzero(now.foe_left[0]) > 1
                moves = [self._by_face(up, orders[first], is_choice) for first in firsts]
                own = [numbers.setdefault(each, len(numbers)) for each in moves]
                plan[boards, phases] = np.take(own, alike)
        mixes = np.array([np.bincount(each, minlength=len(self._moves)) for each in numbers])
        replies = np.full((len(mixes), len(contest.moves[Side.FOE])), BLIND, np.int32)
        return FixedStrategy(Side.YOU, plan, mixes / FACES, replies, contest)

    def _standing(self, is_up: Array, boards: Array, phases: Array) -> Standing:
        monsters, foes = self._sides.monsters, self._sides.foes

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

    def _by_face(self, monsters: Array, orders: Array, names_target: bool) -> tuple[int, ...]:
        """The side's move on each face, from [monster, face, maneuver or target]."""
        moves = []
        for face in orders.swapaxes(0, 1).tolist():
            parts = []
            for monster, (maneuver, target) in zip(monsters.tolist(), face, strict=True):
                aimed = f" at {self._sides.foes[target]['number']}" if names_target else ""
                parts.append(f"{self._maneuvers[monster][maneuver]}{aimed}")
            moves.append(self._moves["; ".join(parts)])
        return tuple(moves)


class SearchingParty:
    """The brawl search, as a party. It looks for its best reply by values that it has learned."""

    def __init__(self, start: FightPosition) -> None:
        self._search = search = Search(start.referee, start.state)
        search.run(AT_THE_TABLE._replace(challenge=0))
        self._learner, self._seed = search.learner.copy(), 0
        self._rules, self._own = search.brawl.rules, search.side(Side.YOU)
        self._monsters, foes = (search.brawl.brawlers(side) for side in Side)
        self._waves, self._places = np.array([(m.wave, m.place) for m in self._monsters]).T
        self._foe_waves, self._foe_places = np.array([(foe.wave, foe.place) for foe in foes]).T
        self._unhurt = self._rules.unhurt[[monster.kind for monster in self._monsters], LEFT]
        self._options = self._list_options()
        self.seconds = search.seconds(Budget(_QUICK_FIGHTS))  # of a score: counted, and not timed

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

    def score(self, card: Follow) -> float:
        """The card's score in a few fights. Until the next study, every card has the same dice."""
        values, rng = self._learner.values, np.random.default_rng(self._seed)
        policy = self._against(card)(values, self._seed)
        played = play(self._rules, values, policy, self._search.start, _QUICK_FIGHTS, rng)
        return self._search.for_you(float(played.scores.mean()))

    def study(self, card: Follow) -> float:
        """Learn to beat a card, and so others that are like it. Returns its score."""
        self._seed += 1
        return self._search.for_you(self._practised(self._learner, card, _STUDY).mean)

    def measure(self, card: Follow) -> tuple[float, tuple[float, float]]:
        """The card's score after a long study of it, and the likely range."""
        played = self._practised(self._learner.copy(), card, _MEASURE)
        score, dice = self._search.for_you(played.mean), 2 * played.error + 1 / len(played.scores)
        # A party can only find less than the best reply, the more so the worse its values fit.
        unfound = 0.3 * float(played.scores.std())
        return score, (max(0.0, score - dice - unfound), min(1.0, score + dice))

    def _practised(self, learner: Learner, card: Follow, budget: Budget) -> Sample:
        rng = np.random.default_rng([self._seed, budget.fights])
        return practise(
            learner, self._against(card), self._search.start, budget, rng, lambda _: None
        )

    def watch(self) -> tuple[Standing, Orders]:
        """The turns of some fights in which the search plays both sides, with what YOU did.

        The orders have one face: the one that came up.
        """
        search, rng = self._search, np.random.default_rng(0)
        values = search.learner.values
        policy = search.searcher(values, 0).solve
        steps = play(self._rules, values, policy, search.start, _WATCHED_FIGHTS, rng).steps
        now = self._standing(np.concatenate([step.positions[step.at] for step in steps]))
        plans = np.concatenate([step.turns.plans for step in steps])
        options, places = np.divmod(plans[:, self._places], PLACES)
        played = self._rules.options[options, MANEUVER]
        maneuvers = [
            (played[:, [number]] == monster.numbers).argmax(axis=1)
            for number, monster in enumerate(self._monsters)
        ]
        is_target = (places[..., None] == self._foe_places) & (now.foe_left[:, None] > 0)
        return now, Orders(
            np.column_stack(maneuvers)[..., None], is_target.argmax(axis=2)[..., None]
        )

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
        """The card's team move for each face, and nothing yet for the party."""
        now, mixes = self._standing(positions), empty_mixes(positions, _ROOM)
        orders = card(now)
        at, monster = np.nonzero(now.is_up)  # for each monster who stands in each position
        row = positions[at, self._places[monster]]
        is_duel = np.count_nonzero(positions[at, :-1, LEFT], axis=1) == 2
        options = self._options[monster, row[:, CONDITION], np.where(is_duel, 1 + row[:, BANK], 0)]
        option = np.take_along_axis(options, orders.maneuvers[at, monster], axis=1)
        target = self._foe_places[orders.targets[at, monster]]
        mixes.plans[at, :FACES, self._places[monster]] = option * PLACES + target
        mixes.weights[:, self._own, :FACES], mixes.counts[:, self._own] = 1 / FACES, FACES
        return mixes

    def _against(self, card: Follow) -> Callable[[Values, int], Policy]:
        """What makes the policy of a round, in which the party replies by some values."""
        party, own = 1 - self._own, self._own

        def policy_for(values: Values, seed: int) -> Policy:
            searcher = self._search.harder(values, seed)

            def policy(positions: Array) -> tuple[Mixes, int]:
                mixes = self._by_the_card(card, positions)
                sees = positions[:, -1, SEES] == 1 + party
                work = searcher.reply(positions, party, mixes, np.flatnonzero(~sees))
                if not sees.any():
                    return mixes, work
                # With the look, the party answers each face by itself.
                each = np.repeat(np.flatnonzero(sees), FACES)
                faces = np.tile(np.arange(FACES), sees.sum())
                shown = empty_mixes(positions[each], _ROOM)
                shown.plans[:, 0] = mixes.plans[each, faces]
                shown.weights[:, own, 0] = shown.counts[:, own] = 1
                work += searcher.reply(positions[each], party, shown, np.arange(len(each)))
                replies = shown.plans[np.arange(len(each)), shown.counts[:, party] - 1]
                places = places_of(self._rules, party)
                mixes.plans[each, faces, places] = replies[:, places]
                mixes.weights[sees, party, :FACES], mixes.counts[sees, party] = 1 / FACES, FACES
                mixes.scores[sees] = shown.scores.reshape(-1, FACES).mean(axis=1)
                return mixes, work

            return policy

        return policy_for
