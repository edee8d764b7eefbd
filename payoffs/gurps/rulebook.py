"""The tactical rules, with a campaign's styles, effects and belts."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, ClassVar, Self, cast

from payoffs.gurps.effect_text import read_effect
from payoffs.gurps.fighter import LIMITS, SKILL_PER_LEVEL, UNARMED, Fighter
from payoffs.gurps.gcs import read_sheet
from payoffs.gurps.gear import typed_weapon, weapon_of
from payoffs.gurps.maneuvers import HT_ONLY, Maneuver, NamedManeuver, Style
from payoffs.gurps.positions import OPTIONS
from payoffs.gurps.referee import CONTESTS, TacticalReferee
from payoffs.gurps.repertoire import TEMPERAMENTS
from payoffs.gurps.rules import WOUNDING, Levels, Rules
from payoffs.notation.fighter_text import leading_name, read_stats
from payoffs.system.design import Design
from payoffs.system.referee import Combatant, Referee
from payoffs.system.rulebook import Fields, Listing, Rulebook, Written
from payoffs.system.settings import Settings, number
from payoffs.text.errors import SizeupError
from payoffs.text.sections import Section, bundled_with, words
from payoffs.text.spelling import fold, look_up, quote, whole, yes

_DIFFICULTIES = {
    **{name: name for name in SKILL_PER_LEVEL},
    **{
        f"{base}/{end}": name
        for name in SKILL_PER_LEVEL
        for base in ("p", "dx", "physical")
        for end in (name[0], name)
    },
    **dict.fromkeys(["very-hard", "p/vh", "dx/vh"], "hard"),
    "avg": "average",
    **UNARMED,
}
# Writing one of these over a fighter drops the other, which would contradict it.
_REPLACES = {"style": "difficulty", "rank": "belt", "belt": "rank", "st": "hp"}

# With one of these after a sheet's name, the sheet may lack the other.
_SETTLES = {"hp": "st", **dict.fromkeys(["style", "rank", "belt"], "difficulty")}


class TacticalRulebook(Rulebook):
    contests = CONTESTS
    aliases: ClassVar[Mapping[str, str]] = {"chess": "tug", "debate": "tug", "dogfight": "pursuit"}
    combatant = Fighter
    position_options = OPTIONS
    sections = ("styles", "effects", "belts")
    stats: ClassVar[Mapping[str, str]] = {
        **{stat: stat for stat in ("skill", "difficulty", "style", "st", "ht", "weapon", "armor")},
        **dict.fromkeys(["tactical", "tactical level", "rank"], "rank"),
        "belt": "belt",
        "dr": "armor",
        **{stat: stat for stat in ("hp", "damage", "fresh")},
    }
    worded = ("difficulty", "style", "belt", "art", "attack")
    switches = ("fresh",)
    examples = "'hard 13', 'easy 16 st 12' or 'skill 14 tactical 8'"
    temperaments = TEMPERAMENTS
    rules: Rules
    _gear = False  # whether a sheet is read with it
    _levels = Levels()

    def __init__(self, campaign: Section) -> None:
        bundled = bundled_with(__file__)
        effects = campaign.section("effects").sections()
        self.rules = Rules(effects=tuple(read_effect(name, section) for name, section in effects))
        self.bundled = dict(bundled.section("fighters").sections())
        self.styles: dict[str, Style] = {}
        self.belts: dict[str, int] = {}
        for source in (bundled, campaign):
            for name, section in source.section("styles").sections():
                self.styles[fold(name)] = self._style(name, section)
            for name, section in source.section("belts").sections(short="tactical"):
                level = section.allow(["tactical"]).get("tactical", number(*LIMITS["rank"]))
                self.belts[name.lower()] = level

    def _style(self, name: str, section: Section) -> Style:
        effects = {effect: effect for effect in (HT_ONLY, *self.rules.all_effects)}

        def pair(value: object, key: str) -> Maneuver:
            maneuver = Maneuver.parse(words(value, key))
            if maneuver.effect:
                look_up(maneuver.effect, effects, "effect")
            return maneuver

        section.allow(["difficulty", "maneuvers", "note"])
        maneuvers = tuple(
            NamedManeuver(
                title,
                entry.allow(["pair", "skill", "note"]).get("pair", pair),
                entry.get("skill", number(0, LIMITS["skill"][1]), 0),
                entry.get("note", words, ""),
            )
            for title, entry in section.section("maneuvers").sections(short="pair")
        )
        return Style(
            name, section.get("difficulty", _difficulty), maneuvers, section.get("note", words, "")
        )

    def shorthand(self, words: Sequence[str]) -> tuple[Fields, int] | None:
        arts: dict[str, Fields] = {word: {"difficulty": d} for word, d in _DIFFICULTIES.items()}
        arts |= {style.name: {"style": style.name} for style in self.styles.values()}
        if (found := leading_name(words, arts)) is None:
            return None
        fields, used = found
        if used < len(words) and words[used].lstrip("+-")[:1].isdigit():
            return {**fields, "skill": words[used]}, used + 1
        return fields, used

    def shorthands(self) -> list[str]:
        return [*SKILL_PER_LEVEL, *(style.name.lower() for style in self.styles.values()), *UNARMED]

    def under(self, rules: Settings, contest: str) -> Self:
        rules = cast(Rules, rules)
        gear = rules.gear == "on" or (rules.gear is None and contest == "fight")
        levels = rules.levels
        if (gear, levels) == (self._gear, self._levels):
            return self
        book = copy(self)
        book._gear, book._levels = gear, levels
        return book

    def sheet(self, path: Path, words: list[str]) -> Written:
        changes = read_stats(words, self, {**self.stats, "art": "art", "attack": "attack"})
        art, attack = (cast(str | None, changes.pop(key, None)) for key in ("art", "attack"))
        given = self.override({}, changes)
        settled = {*given, *(_SETTLES[key] for key in given if key in _SETTLES)}
        sheet = read_sheet(path, art, settled, attack, self._gear, self._levels)
        return Written(self.override(sheet.fields, changes), sheet.notes)

    def override(self, fields: Fields, changes: Fields) -> Fields:
        changes = dict(changes)
        if yes(changes.pop("fresh", False), "fresh"):
            if "damage" in changes:
                raise SizeupError("fresh and damage contradict each other. Give one.")
            changes["damage"] = 0
        dropped = {_REPLACES.get(key) for key in changes}
        return {**{key: fields[key] for key in fields if key not in dropped}, **changes}

    def fighter(self, fields: Fields) -> Fighter:
        if "skill" not in fields:
            raise SizeupError(f"a fighter needs a skill, as in {self.examples}.")
        given: dict[str, Any] = dict(fields)
        if "hp" in given:  # a stat block has both, and HP is the pool of damage
            given["st"] = whole(given.pop("hp"), "HP", *LIMITS["st"])
        if "weapon" in given:
            given["weapon"] = typed_weapon(given["weapon"])
        if isinstance(given.get("armor"), str):  # a stat block stars flexible armor
            given["armor"] = given["armor"].removesuffix("*")
        if weapon_of(str(given.get("damage"))) is not None:
            dice = quote(f"weapon {given['damage']}")
            raise SizeupError(f"damage is what he has taken. For what he deals, write {dice}.")
        if "difficulty" in given:
            given["difficulty"] = _difficulty(given["difficulty"], "difficulty")
        if "style" in given:
            given["style"] = look_up(words(given["style"], "style"), self.styles, "style")
        if "belt" in given:
            belts = {name: name for name in self.belts}
            given["belt"] = look_up(words(given["belt"], "belt"), belts, "belt")
            level = self.belts[given["belt"]]
            if whole(given.setdefault("rank", level), "tactical level", *LIMITS["rank"]) != level:
                raise SizeupError(
                    f"a {given['belt']} belt is tactical level {level}, not {given['rank']}."
                )
        fighter = Fighter(**given, levels=self._levels)
        earned = [belt for belt, level in self.belts.items() if level == fighter.rank]
        return replace(fighter, belt=fighter.belt or earned[-1]) if earned else fighter

    def referee(
        self, you: Combatant, foe: Combatant, rules: Settings, contest: str, role: str | None
    ) -> Referee:
        fighters = cast(Fighter, you), cast(Fighter, foe)
        return TacticalReferee(*fighters, cast(Rules, rules), contest, role)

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

    def nudges(self, fighter: Combatant, contest: str) -> Mapping[str, str]:
        own, nudged = cast(Fighter, fighter), {}
        for stat in ("skill", "rank", *(("st", "ht") if contest in WOUNDING else ())):
            if (now := getattr(own, stat)) is None:
                continue
            for value in (now - 1, now + 1):
                standing = stat not in ("st", "ht") or own.damage < own.collapses_at + value - now
                if standing and LIMITS[stat][0] <= value <= LIMITS[stat][1]:
                    word = "tactical" if stat == "rank" else stat
                    nudged[f"{word} {value}"] = replace(own, **{stat: value}).text
        return nudged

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


def _difficulty(value: object, key: str) -> str:
    said = words(value, key)
    return _DIFFICULTIES.get(fold(said)) or look_up(said, {d: d for d in SKILL_PER_LEVEL}, key)
