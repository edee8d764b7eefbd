# mypy: ignore-errors
"""The old names that the array simulation still uses. This folder goes with it."""

from functools import cache

from payoffs.gurps import resolution
from payoffs.gurps.gauntlet import Gauntlet
from payoffs.gurps.members import Member
from payoffs.gurps.referee import TacticalReferee
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.scoreboard import AT_THE_LIMIT, DRAW
from payoffs.gurps.sides.melee import Melee
from payoffs.gurps.wounds import Body

_onward = Gauntlet.onward


def _late_onward(self, bout, fallen, late=False):
    return self.endings[AT_THE_LIMIT + DRAW] if late and not fallen else _onward(self, bout, fallen)


def _member(fighter, side, number, rules, apart):
    known = Maneuvers(fighter, rules, side)
    return Member(side, number, fighter, known, Body(fighter, side, number, apart))


@cache
def _places(m):
    return sorted({p for c in range(len(m.moves.conditions)) for p in m.moves.in_brawl(c)})


resolution.hits = lambda rules, skill, roll: (
    ((skill >= 3) | (rules.under_three == "hit")) & (roll <= skill.clip(4, 16))
)
TacticalReferee.gauntlet = property(lambda self: self.scoreboard)
Gauntlet.onward = _late_onward
Gauntlet.melee = cache(lambda self, bout: Melee(self.rules, bout.members))
Gauntlet.apart = property(lambda self: tuple(waves[0][0].body.apart for waves in self.waves))
Member.of = staticmethod(_member)
Member.alone = lambda m, state: state
Member.stands = lambda m, state: m.body.stands(state)
Member.key = lambda m, noun: m.moves.condition_key
Member.brawl_places = property(_places)
Member.brawl_maneuvers = property(lambda m: [m.moves.maneuvers[p] for p in _places(m)])
Member.brawl_options = lambda m, c: [_places(m).index(p) for p in m.moves.in_brawl(c)]
Member.legal_in_brawl = lambda m, c: [m.moves.maneuvers[p] for p in m.moves.in_brawl(c)]
