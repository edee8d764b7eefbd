"""Score a script that a GM can follow with a d6, against a party that has read it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Side
from payoffs.system.brawl import (
    BANK,
    CONDITION,
    LEFT,
    MANEUVER,
    PLACES,
    SEES,
    WAVE,
    Array,
)
from payoffs.system.referee import Referee
from payoffs.system.state import State
from solver.fights.search.estimate import AT_THE_TABLE, Search
from solver.fights.search.policies import Policy, empty_mixes, places_of
from solver.fights.search.rounds import Budget, play, practise
from solver.kernels.brawl.stage import Mixes
from solver.kernels.brawl.value import Values
from solver.progress import progress

FACES = 6
_ROOM = 12  # for team moves: the faces, or the replies that the party tries


class Script(NamedTuple):
    """YOU's play. One secret d6 a turn picks every member's maneuver and target.

    Members and foes are numbered from 0 through all their side's waves, as they were listed.
    """

    order: Array  # [member, choice]: the foes, his first choice first
    aim: Array  # [his place among those who stand, face]: which standing choice, round and round
    hurt_at: Array  # [member]: the damage from which he is hurt
    # [member, company, is hurt, condition, face]: a place in his Brawler's `maneuvers`. Company is
    # 0 while a friend stands, 1 alone against several, and 2 one against one.
    plays: Array


class Habits(NamedTuple):
    """How often the search itself did each thing as YOU."""

    maneuvers: Array  # [member, company, is hurt, place in his Brawler's `maneuvers`]
    targets: Array  # [foe]: blows aimed at him while he was one of several, over his turns so


class _Situations(NamedTuple):
    """[position, member]: how YOU's members and the foes stand."""

    rows: Array  # each member's row of the position
    is_up: Array
    foe_is_up: Array
    damage: Array
    company: Array  # [position]


class Party:
    """The foe, who knows YOU's script, though not the roll, and searches for his reply."""

    def __init__(
        self, referee: Referee, state: State, seed: int = 0, no_limit: bool = False
    ) -> None:
        self._search = search = Search(referee, state, seed)
        if not no_limit:
            search.check_size(AT_THE_TABLE)
        search.run(AT_THE_TABLE._replace(challenge=0))
        self.brawl, self._seed = search.brawl, abs(seed)
        self._rules, self._own = search.brawl.rules, search.side(Side.YOU)
        self._members, foes = (search.brawl.brawlers(side) for side in Side)
        self._waves, self._places = np.array([(m.wave, m.place) for m in self._members]).T
        self._foe_waves, self._foe_places = np.array([(foe.wave, foe.place) for foe in foes]).T
        self._unhurt = self._rules.unhurt[[member.kind for member in self._members], LEFT]
        self._options = self._list_options()

    def _list_options(self) -> Array:
        """[member, condition, menu, place in his `maneuvers`]: the option that plays it."""
        menus, most = self._rules.menus, max(len(member.maneuvers) for member in self._members)
        options = np.zeros((len(self._members), *menus.shape[1:3], most), np.int32)
        for own, member in zip(options, self._members, strict=True):
            for menu in np.ndindex(menus.shape[1:3]):
                start, stop = menus[member.kind][menu]
                offered = self._rules.options[start:stop, MANEUVER].tolist()
                for place, number in enumerate(member.numbers):
                    own[menu][place] = start + (offered.index(number) if number in offered else 0)
        return options

    def score(self, script: Script, fights: int = 60) -> float:
        """YOU's score, quickly. Each call has the same dice, so that scripts can be compared."""
        values, rng = self._search.learner.values, np.random.default_rng(self._seed)
        policy = self._against(script)(values, self._seed)
        played = play(self._rules, values, policy, self._search.start, fights, rng)
        return self._search.for_you(float(played.scores.mean().clip(0, 1)))

    def measure(self, script: Script, fights: int = 3000) -> tuple[float, tuple[float, float]]:
        """YOU's score once the party has learned to beat the script, and its likely range."""
        search, rng = self._search, np.random.default_rng([self._seed, 1])
        with progress("Testing the card", 100) as advance:
            played = practise(
                search.learner.copy(),
                self._against(script),
                search.start,
                Budget(fights),
                rng,
                lambda share: advance(100 * share),
            )
        score, dice = search.for_you(played.mean), 2 * played.error + 1 / len(played.scores)
        # A party can only find less than the best reply, the more so the worse its values fit.
        unfound = 0.3 * float(played.scores.std())
        return score, (max(0.0, score - dice - unfound), min(1.0, score + dice))

    def habits(self, hurt_at: Array | None = None, fights: int = 200) -> Habits:
        """What the search plays against itself. By default a member is hurt from half way down."""
        search, rng = self._search, np.random.default_rng([self._seed, 2])
        values = search.learner.values
        played = play(
            self._rules, values, search.searcher(values, 0).solve, search.start, fights, rng
        )
        positions = np.concatenate([step.positions[step.at] for step in played.steps])
        plans = np.concatenate([step.turns.plans for step in played.steps])
        now = self._situations(positions)
        is_hurt = now.damage >= ((self._unhurt + 1) // 2 if hurt_at is None else hurt_at)
        has_choice = now.foe_is_up & (now.foe_is_up.sum(axis=1, keepdims=True) > 1)

        maneuvers = np.zeros((len(self._members), 3, 2, self._options.shape[-1]), int)
        blows = np.zeros(len(self._foe_places))
        for number, member in enumerate(self._members):
            is_up = now.is_up[:, number]
            option, target = np.divmod(plans[:, member.place], PLACES)
            for place, maneuver in enumerate(member.numbers):
                turns = is_up & (self._rules.options[option, MANEUVER] == maneuver)
                situation = now.company[turns], is_hurt[turns, number].astype(int), place
                np.add.at(maneuvers[number], situation, 1)
            blows += (has_choice & (target[:, None] == self._foe_places))[is_up].sum(axis=0)
        return Habits(maneuvers, blows / np.maximum(1, has_choice.sum(axis=0)))

    def _situations(self, positions: Array) -> _Situations:
        rows, waves = positions[:, self._places], positions[:, -1, WAVE : WAVE + 2]
        is_up = (rows[..., LEFT] > 0) & (waves[:, [self._own]] == self._waves)
        foe_is_up = positions[:, self._foe_places, LEFT] > 0
        foe_is_up &= waves[:, [1 - self._own]] == self._foe_waves
        company = np.where(is_up.sum(axis=1) > 1, 0, 1 + (foe_is_up.sum(axis=1) == 1))
        return _Situations(rows, is_up, foe_is_up, self._unhurt - rows[..., LEFT], company)

    def _scripted(self, script: Script, positions: Array) -> Mixes:
        """The script's team move for each face, and nothing yet for the party."""
        now, mixes = self._situations(positions), empty_mixes(positions, _ROOM)
        at, member = np.nonzero(now.is_up)  # a line for each member who stands in each position
        row, company = now.rows[at, member], now.company[at]
        is_hurt = (now.damage[at, member] >= script.hurt_at[member]).astype(int)
        maneuver = script.plays[member, company, is_hurt, row[:, CONDITION]]
        menu = np.where(company == 2, 1 + row[:, BANK], 0)
        option = np.take_along_axis(self._options[member, row[:, CONDITION], menu], maneuver, 1)

        order = script.order[member]
        standing = np.take_along_axis(now.foe_is_up[at], order, 1).cumsum(axis=1)
        rank = script.aim[now.is_up.cumsum(axis=1)[at, member] - 1] % standing[:, -1:]
        choice = (standing[:, None] > rank[..., None]).argmax(axis=2)
        target = self._foe_places[np.take_along_axis(order, choice, 1)]

        mixes.plans[at, :FACES, self._places[member]] = option * PLACES + target
        mixes.weights[:, self._own, :FACES], mixes.counts[:, self._own] = 1 / FACES, FACES
        return mixes

    def _against(self, script: Script) -> Callable[[Values, int], Policy]:
        """What makes the policy of a round, in which the party replies by some values."""
        party, own = 1 - self._own, self._own

        def policy_for(values: Values, seed: int) -> Policy:
            searcher = self._search.harder(values, seed)

            def policy(positions: Array) -> tuple[Mixes, int]:
                mixes = self._scripted(script, positions)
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
