"""The one-on-one solutions behind a brawl's policy: every point spent, and nobody seeing."""

import math
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.referee import TacticalReferee
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboards import Numbers
from payoffs.gurps.sides.gauntlet import Gauntlet
from payoffs.gurps.sides.members import Member
from solver.engine.backward_induction import Engine, solve_contest
from solver.engine.limits import estimate

_SECONDS = 10  # for them all; a pair that would take more than its share is left unsolved


class Pairing(NamedTuple):
    mixes: list[Numbers]  # by side: [your wounds, the foe's, brawl maneuver], as running totals
    gap: float


class Duels:
    def __init__(self, gauntlet: Gauntlet, engine: Engine) -> None:
        self._rules = replace(
            gauntlet.rules, sizing_up="off", bank="off", bank_cap=None, turns=None
        )
        self._apart, self._engine, self.gap = gauntlet.apart, engine, 0.0
        self._known: dict[tuple[Member, Member], Pairing | None] = {}
        kinds = ({member.text for member in lineup.members} for lineup in gauntlet.lineups)
        self._seconds = _SECONDS / math.prod(map(len, kinds))

    def mixes(self, member: Member, other: Member) -> Numbers | None:
        pair = (other, member) if member.side else (member, other)
        if pair not in self._known:
            you, foe = (replace(each.fighter, name="", damage=0) for each in pair)
            terms = you, foe, self._rules, self._apart, self._engine
            self._known[pair] = _solved(*terms) if _seconds(*terms) <= self._seconds else None
        if (duel := self._known[pair]) is None:
            return None
        self.gap = max(self.gap, duel.gap)
        return duel.mixes[member.side]


@lru_cache(256)
def _seconds(
    you: Fighter, foe: Fighter, rules: Rules, apart: tuple[bool, bool], engine: Engine
) -> float:
    return estimate(TacticalReferee(you, foe, rules, "fight", None, apart).size(), engine).seconds


@lru_cache(128)  # a search for an encounter meets the same pairs again and again
def _solved(
    you: Fighter, foe: Fighter, rules: Rules, apart: tuple[bool, bool], engine: Engine
) -> Pairing:
    referee = TacticalReferee(you, foe, rules, "fight", None, apart)
    pair = [
        Member.of(each, side, 1, rules, apart[side])
        for side, each in zip(Side, (you, foe), strict=True)
    ]
    contest = referee.contest()
    for member in pair:
        contest = contest.narrowed(member.side, partial(_spends_all, member.legal_in_brawl(0)))
    solved, mixes = solve_contest(contest, engine), []
    for member in pair:
        chances = np.zeros((contest.boards, len(member.brawl_maneuvers)))
        choices = solved.strategy(member.side).choices(0, np.arange(contest.boards))
        chances[:, member.brawl_options(0)] = choices.mixes
        mixes.append(chances.cumsum(axis=1).reshape(*(math.prod(m.body.shape) for m in pair), -1))
    return Pairing(mixes, solved.gap)


def _spends_all(legal: list[Maneuver], move: Move, phase: int) -> bool:
    """Only the first phase is read, in which nobody is under a condition."""
    return phase > 0 or move in legal
