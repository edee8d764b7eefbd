"""The tactical rules, as the lab sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import cast

from payoffs.contest.contest import Move
from payoffs.gurps.design_builds import TacticalPointBuy
from payoffs.gurps.design_prices import EffectPrices
from payoffs.gurps.design_style import ManeuverEditor
from payoffs.gurps.fighter import LIMITS, Fighter
from payoffs.gurps.maneuvers import Maneuver, Style
from payoffs.gurps.points import ARTS, read_dx, skills_within, student
from payoffs.gurps.rules import WOUNDING, Rules
from payoffs.gurps.wounds import DOUBLE_KNOCK_OUT
from payoffs.system.design import ArtsPair, Changes, Design
from payoffs.system.referee import Combatant
from payoffs.system.settings import Settings

_BUDGETS = (2, 4, 8, 16, 32)
_SKILLS = range(6, 25)
_REACH = 6  # points of ST and HT to add to a fighter, and to take away
_DIALS = ("attack-accuracy", "defense-weight", "defense-absorbs", "min-damage")
_LEVELS = (*(f"{art}-divisor" for art in ARTS), "base-tactical")
_QUARTERS = range(1, 5)  # by which a divisor is moved
_SWITCHES = {
    "bank": ("off", "next-turn", "any-time"),
    "sizing-up": ("most-held", "least-used", "smallest-share"),
    "under-three": ("hit", "miss"),
}


class TacticalDesign(Design):
    # Equals in tactical level, a point or two apart in skill, stay close whatever the rules.
    standard = (
        ("easy 12", "easy 13"),
        ("average 14", "easy 16"),
        ("hard 10", "hard 11"),
        ("average 15", "average 16"),
        ("hard 12", "hard 13"),
        ("hard 14", "hard 15"),
    )
    showcase = (("masque", "louie"),)
    both_down = DOUBLE_KNOCK_OUT
    sizes_up = True
    arts = ARTS

    def __init__(
        self, rules: Settings, contest: str, role: str | None, styles: Mapping[str, Style]
    ) -> None:
        self.rules, self.contest = cast(Rules, rules), contest
        self.fair = contest != "pursuit" and self.rules.draw == 0.5
        self.prices = EffectPrices(self.rules, contest)
        self.point_buy = TacticalPointBuy(self.rules)
        self.editor = ManeuverEditor(self.rules, contest, role, styles)

    def dx(self, given: object) -> int:
        return read_dx(given)

    def duels(self, dx: int) -> list[ArtsPair]:
        found = []
        # The settings for levels tell only through the levels that they give.
        rest = self.rules.changed({key: Rules().value(key) for key in _LEVELS})
        for points in _BUDGETS:
            skills = {art: skills_within(self.rules, art, dx, points) for art in ARTS}
            best = {art: student(self.rules, art, skills[art][-1]) for art in ARTS if skills[art]}
            for a, b in combinations(best, 2):
                key = rest, *((best[art].skill, best[art].tactical) for art in (a, b))
                found.append(ArtsPair(points, (a, b), (best[a], best[b]), key))
        return found

    def dials(self) -> list[Changes]:
        now = self.rules.written(self.contest)
        return [
            *({key: str(int(now[key]) + step)} for key in _DIALS for step in (-1, 1)),
            *({key: word} for key in _SWITCHES for word in _SWITCHES[key] if word != now[key]),
        ]

    def art_dials(self, scores: Mapping[str, float]) -> list[Changes]:
        """Fewer levels for the best art, more for the worst, or less from each level."""
        rules, (worst, *_, best) = self.rules, sorted(scores, key=scores.__getitem__)

        def divisor(art: str, quarters: int) -> Changes:
            return {f"{art}-divisor": f"{getattr(rules.levels, art) + quarters / 4:g}"}

        steps = sorted(product(_QUARTERS, _QUARTERS), key=sum)
        return [
            *(divisor(art, n * way) for n in _QUARTERS for art, way in ((best, 1), (worst, -1))),
            {"base-tactical": str(rules.base_tactical + 2)},
            {"base-damage": str(rules.base_damage + 2)},
            {"attack-damage": f"{rules.attack_damage / 2:g}"},
            *({**divisor(worst, -down), **divisor(best, up)} for down, up in steps),
            {"attack-damage": "0", "base-damage": str(rules.base_damage + 4)},
        ]

    def ladder(self) -> tuple[Settings, list[Combatant]]:
        # Nothing is banked before a first turn, and a bank would only make the tables larger.
        rules = replace(self.rules, bank="off", bank_cap=None)
        return rules, [student(rules, art, skill) for art in ARTS for skill in _SKILLS]

    def all_out(self, fighter: Combatant) -> Move:
        return Maneuver(cast(Fighter, fighter).tactical, 0)

    def outdone(self, move: Move, moves: Sequence[Move]) -> bool:
        """One who never varies gains nothing by holding back: he uses neither look nor bank."""
        own = cast(Maneuver, move)
        return any(
            other != own
            and other.effect == own.effect
            and other.attack >= own.attack
            and other.defense >= own.defense
            for other in cast(Sequence[Maneuver], moves)
        )

    def brink(self, you: Combatant, foe: Combatant) -> Mapping[str, int] | None:
        yours, his = (cast(Fighter, each).collapses_at - 1 for each in (you, foe))
        return {"damage": yours, "foe_damage": his} if self.contest in WOUNDING else None

    def bodies(self, fighter: Combatant) -> dict[int, Combatant]:
        """The change is shared between ST and HT."""
        own, (least, most) = cast(Fighter, fighter), LIMITS["st"]
        steps = range(-_REACH, _REACH + 1) if self.contest in WOUNDING else ()
        return {
            st + ht - 1: replace(own, st=st, ht=ht)
            for st, ht in ((own.st + n - n // 2, own.ht + n // 2) for n in steps)
            if least <= min(st, ht) and max(st, ht) <= most and st + ht - 1 > own.damage
        }
