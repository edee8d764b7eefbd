"""Sensible play for a brawl that is too large to solve: whom to hit, and with what."""

import random
from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import cast

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.gurps.scoreboards import Numbers
from payoffs.gurps.sides.members import Bout
from payoffs.gurps.sides.orders import MemberOrder, Orders
from payoffs.gurps.sides.referee import SideReferee
from payoffs.gurps.sides.simulation import Fights, dice_for, simulate
from payoffs.system.referee import Referee
from payoffs.system.state import State
from solver.engine.backward_induction import Engine
from solver.fights.brawl_duels import Duels
from solver.fights.brawl_replies import Replies
from solver.fights.brawl_threats import Threats

PLANS = (
    "each counts the blows that he expects, and takes the best trade for his side",
    "those under attack play their one-on-one best, and the rest hit as hard as they can",
    "those under attack put all on defense, and the rest hit as hard as they can",
    "all put everything on defense",
)
_TRADE, _AS_IN_A_DUEL, _COVER, _ALL_COVER = range(len(PLANS))
_CHUNK = 2000  # positions weighed at once, to keep the temporaries small
TRIALS = 400  # fights for each pair of plans
_TRIAL_SEED = 10**18  # no seed of a user: the policy is the same whatever dice follow


class Policy:
    """Each side plays by the plan that held up best in some trial fights from the start."""

    def __init__(
        self,
        referee: Referee,
        start: State | None = None,
        engine: Engine = "fast",
        trials: int = TRIALS,
    ) -> None:
        self.referee = cast(SideReferee, referee)
        self.duels, self._gauntlet = Duels(self.referee.gauntlet, engine), self.referee.gauntlet
        self._start, self._trials = start or referee.state(), trials
        self._threats = cache(partial(Threats, self._gauntlet))
        self._one = cache(
            lambda bout, row: Replies(self._threats(bout), *np.reshape(row, (2, -1, 1))).rounds()
        )

    @cached_property
    def plans(self) -> tuple[int, int]:
        if not self._trials:
            return _TRADE, _TRADE
        you, foe = self._gauntlet.lineups
        pairs = np.indices([len(PLANS)] * 2).reshape(2, -1).repeat(self._trials, axis=1)
        pairs = pairs[::-1] if you.text > foe.text else pairs  # as the dice, they follow the side
        rngs = dice_for(self._gauntlet, _TRIAL_SEED)
        results = simulate(
            self._gauntlet,
            self._start,
            lambda bout, fights: self.choose(bout, fights, rngs, pairs[:, fights.number]),
            pairs.shape[1],
            rngs,
        )
        worths = np.array([ending.worth for ending in results.endings])[results.ended]
        scores = np.zeros([len(PLANS)] * 2)
        np.add.at(scores, tuple(pairs), worths / self._trials)
        if you.text == foe.text and self._start == self.referee.state():  # twins play alike
            scores = (scores - scores.T) / 2
        # Another plan must beat the first by more than the dice explain.
        doubt = (np.arange(len(PLANS)) != _TRADE) * 0.7 / self._trials**0.5
        worsts = scores.min(axis=1) - doubt, -scores.max(axis=0) - doubt
        return int(worsts[0].round(9).argmax()), int(worsts[1].round(9).argmax())

    @property
    def name(self) -> str:
        yours, his = (PLANS[plan] for plan in self.plans)
        how = yours if yours == his else f"on your side {yours}; on the foe's {his}"
        return f"both sides go for whoever does most harm for the time he takes to drop; {how}"

    def pick(self, state: State, side: Side, rng: random.Random | None = None) -> Move:
        """A side's move. Without `rng`, a mix always gives the same one."""
        whole, standing = self._gauntlet.present(state), self._gauntlet.bout(state)
        dice = dice_for(self._gauntlet, rng.getrandbits(64)) if rng else None
        picks, targets = self.choose(whole, Fights.at(whole, state, 1), dice)
        choice = len(standing.of(side.other)) > 1
        orders = tuple(
            MemberOrder(member.brawl_maneuvers[pick], whole.members[target].number * choice)
            for member, pick, target in zip(whole.members, picks[:, 0], targets[:, 0], strict=True)
            if member in standing.of(side)
        )
        return orders[0].maneuver if standing.is_duel else Orders(orders)

    def choose(
        self,
        bout: Bout,
        fights: Fights,
        rngs: Sequence[np.random.Generator] | None,
        plans: Numbers | None = None,
    ) -> tuple[Numbers, Numbers]:
        """A Chooser. `plans` is [side, fight], for trials."""
        plans = np.array(self.plans)[:, None] if plans is None else plans
        waves = self._gauntlet.waves
        if all(bout.waves[side] + 1 == len(waves[side]) for side in Side):  # nothing to save for
            plans = np.where(fights.up.sum(axis=0) == 2, _AS_IN_A_DUEL, plans)
        threats, (rounds, alike) = self._threats(bout), self._weighed(bout, fights)
        # A side that trades tosses a coin for how far it thinks, so that it is hard to guess.
        coins = [rngs[side].integers(2, size=len(alike)) if rngs else 1 for side in Side]
        aims = rounds[0, 1][:, alike]
        picks, targets = np.empty_like(aims), np.empty_like(aims)
        for place, member in enumerate(bout.members):
            plan, rng = plans[member.side], rngs[member.side] if rngs else None
            depth = (plan == _TRADE) * (1 + coins[member.side])
            picks[place], targets[place] = rounds[depth, :, place, alike].T
            attacked = ((aims == place) & fights.up).any(axis=0)
            guard = threats.guard[place][fights.condition[place]]
            covers = attacked & (plan == _COVER) | (plan == _ALL_COVER)
            picks[place] = np.where(covers, guard, picks[place])
            dueling = attacked & (plan == _AS_IN_A_DUEL)
            self._as_in_a_duel(bout, fights, place, targets[place], dueling, picks[place], rng)
        return picks, targets

    def _weighed(self, bout: Bout, fights: Fights) -> tuple[Numbers, Numbers]:
        """The rounds of replies in each position that occurs, and each fight's position."""
        threats = self._threats(bout)
        left = (threats.limits[:, None] - fights.free - fights.forced) * fights.up
        rows = np.ascontiguousarray(np.vstack([left, fights.condition]).T, np.int16)
        if len(rows) == 1:  # `pick` comes back to the same positions
            return self._one(bout, tuple(rows[0].tolist())), np.zeros(1, int)
        codes = rows.view(f"V{rows[0].nbytes}").ravel()  # far quicker to sort than rows
        _, firsts, alike = np.unique(codes, return_index=True, return_inverse=True)
        chunks = np.split(firsts, range(_CHUNK, len(firsts), _CHUNK))
        found = [Replies(threats, left[:, at], fights.condition[:, at]).rounds() for at in chunks]
        return np.concatenate(found, axis=-1), alike

    def _as_in_a_duel(
        self,
        bout: Bout,
        fights: Fights,
        place: int,
        targets: Numbers,
        which: Numbers,
        picks: Numbers,
        rng: np.random.Generator | None,
    ) -> None:
        """Write over `picks`, wherever he can afford his one-on-one best."""
        member, legal = bout.members[place], self._threats(bout).legal[place]
        for foe in self._gauntlet.melee(bout).foes[place]:
            at = np.flatnonzero(which & (targets == foe) & fights.up[place])
            if len(at) and (mixes := self.duels.mixes(member, bout.members[foe])) is not None:
                yours, his = (
                    fights.free[n, at] * bout.members[n].body.shape[1] + fights.forced[n, at]
                    for n in sorted((place, foe))
                )
                luck = rng.uniform(1e-9, 1 - 1e-9, (len(at), 1)) if rng else 0.5
                pick = (mixes[yours, his] < luck).sum(axis=1)
                picks[at] = np.where(legal[fights.condition[place, at], pick], pick, picks[at])
