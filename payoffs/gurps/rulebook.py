"""The tactical rules, as the commands meet them."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from itertools import product
from typing import ClassVar, Self, cast

from payoffs.gurps.fighter import Fighter
from payoffs.gurps.positions import OPTIONS
from payoffs.gurps.referee import CONTESTS, TacticalReferee
from payoffs.gurps.repertoire import TEMPERAMENTS
from payoffs.gurps.rules import LIMITS, SKILL_PER_LEVEL, WOUNDING, Rules
from payoffs.gurps.vocabulary import TacticalVocabulary
from payoffs.system.design import Design
from payoffs.system.lineup import Lineup
from payoffs.system.referee import Combatant, Referee
from payoffs.system.rulebook import Fields, Listing, Rulebook, Stat
from payoffs.system.settings import Settings
from payoffs.text.spelling import look_up


class TacticalRulebook(TacticalVocabulary, Rulebook):
    """A fight, boxing, a pursuit, a tug or a race."""

    contests = CONTESTS
    aliases: ClassVar[Mapping[str, str]] = {"chess": "tug", "debate": "tug", "dogfight": "pursuit"}
    combatant = Fighter
    position_options = OPTIONS
    sections = ("styles", "effects", "belts")
    temperaments = TEMPERAMENTS
    rules: Rules

    def under(self, rules: Settings, contest: str) -> Self:
        rules = cast(Rules, rules)
        if (rules.counts_gear(contest), rules.levels) == (self.gear, self.levels):
            return self
        book = copy(self)
        book.gear, book.levels = rules.counts_gear(contest), rules.levels
        return book

    def fighter(self, fields: Fields) -> Fighter:
        return Fighter(**self.keywords(fields))

    def referee(
        self, you: Combatant, foe: Combatant, rules: Settings, contest: str, role: str | None
    ) -> Referee:
        sides = cast(Fighter | Lineup, you), cast(Fighter | Lineup, foe)
        return TacticalReferee(*sides, cast(Rules, rules), contest, role)

    def design(self, rules: Settings, contest: str, role: str | None) -> Design:
        from payoffs.gurps.design import TacticalDesign  # few questions need it

        return TacticalDesign(rules, contest, role, self.styles)

    def rivals(
        self, fighter: Combatant, style: str | None, contest: str
    ) -> Iterator[Sequence[str]]:
        arts = {name: name for name in SKILL_PER_LEVEL} | {
            n: s.name for n, s in self.styles.items()
        }
        chosen = [look_up(style, arts, "style")] if style else list(SKILL_PER_LEVEL)
        own = cast(Fighter, fighter)
        skills = range(3, min(LIMITS["skill"][1], max(24, 2 * own.skill)) + 1)
        builds = [20]  # ST and HT added; only the sum matters, unless blows can aim at HT
        if contest in WOUNDING:
            like_his = [own.st + own.ht + more for more in (0, -2, 2, -4, 4)]
            builds += [22, 18, 24, *like_his, 26, 16, 21, 23, 19, 25, 28, 17, 30, 14, 34, 12, 40]
        gears = dict.fromkeys([(own.weapon, own.armor), (0, 0)])  # armed like him, or not at all
        for build, (weapon, armor) in product(dict.fromkeys(builds), gears):
            if not 2 <= build <= 400:
                continue
            st, ht = build - build // 2, build // 2
            body = Fighter(skill=1, rank=0, st=st, ht=ht, weapon=weapon, armor=armor)
            stats = body.text.removeprefix("skill 1 tactical 0")
            for art in chosen:
                yield [f"{art} {skill}{stats}" for skill in skills]
        # With a bought level, skill moves only the chance to hit, which fills in the cliffs.
        for level in (own.tactical + more for more in (0, 1, -1, 2, -2, 4)):
            if LIMITS["rank"][0] <= level <= LIMITS["rank"][1]:
                art = chosen[0] if style else "skill"
                yield [f"{art} {skill} tactical {level}" for skill in skills]

    def tunable(self, fighter: Combatant, contest: str) -> Mapping[str, Stat]:
        own = cast(Fighter, fighter)
        stats = {"skill": Stat(own.skill, *LIMITS["skill"])}
        if own.rank is not None:
            stats["tactical"] = Stat(own.rank, *LIMITS["rank"])
        if contest in WOUNDING:
            stats |= {"st": Stat(own.st, *LIMITS["st"]), "ht": Stat(own.ht, *LIMITS["ht"])}
            # His gear may be made better or worse, but he is given none that he lacks.
            for gear, value in (("weapon", own.weapon), ("armor", own.armor)):
                if value > 0:
                    stats[gear] = Stat(value, 0, LIMITS[gear][1])
        return stats

    def listings(self) -> list[Listing]:
        styles, effects = self.styles.values(), self.rules.effects
        return [
            Listing("styles", [{"name": s.name, "difficulty": s.difficulty} for s in styles]),
            Listing(
                "maneuvers",
                [
                    {
                        "style": style.name,
                        "maneuver": str(named.maneuver),
                        "name": named.name,
                        "skill": named.skill or None,
                        "note": named.note,
                    }
                    for style in styles
                    for named in style.maneuvers
                ],
            ),
            Listing("effects", [effect.facts for effect in effects]),
            Listing("belts", [{"name": n, "tactical": level} for n, level in self.belts.items()]),
        ]
