"""How a tactical fighter is written: his stats, and a campaign's styles, effects and belts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from payoffs.gurps.effects import HT_ONLY, read_effect
from payoffs.gurps.gcs import read_sheet
from payoffs.gurps.gear import is_roll, stat_block_words, typed_armor, typed_weapon
from payoffs.gurps.maneuvers import Maneuver, NamedManeuver, Style
from payoffs.gurps.rules import LIMITS, SKILL_PER_LEVEL, UNARMED, Levels, Rules
from payoffs.notation.fighter_text import bundled_fighters
from payoffs.system.rulebook import Fields, Vocabulary, Written
from payoffs.system.settings import number
from payoffs.text.errors import SizeupError
from payoffs.text.sections import Section, bundled_with, words
from payoffs.text.spelling import fold, leading_name, look_up, quote, whole, yes

_DIFFICULTIES = {
    **{name: name for name in SKILL_PER_LEVEL},
    **{
        f"{base}/{end}": name  # P/H, or DX/Hard
        for name in SKILL_PER_LEVEL
        for base in ("p", "dx", "physical")
        for end in (name[0], name)
    },
    **dict.fromkeys(["very-hard", "p/vh", "dx/vh"], "hard"),
    "avg": "average",
    **UNARMED,
}
# Writing one of these over a fighter drops the other, which would contradict it.
_REPLACES = {
    "style": "difficulty",
    "rank": "belt",
    "belt": "rank",
    "st": "hp",
    "damage": "fresh",
    "art": "attack",
    "attack": "art",
}


class TacticalVocabulary(Vocabulary):
    """Reads as far as a Fighter's keywords, so that `Fighter.parse` needs no referee."""

    stats: ClassVar[Mapping[str, str]] = {
        **{stat: stat for stat in ("skill", "difficulty", "style", "st", "ht", "weapon", "armor")},
        **dict.fromkeys(["tactical", "tactical level", "rank"], "rank"),
        "belt": "belt",
        "dr": "armor",
        **{stat: stat for stat in ("hp", "damage", "fresh")},
    }
    picks = ("art", "attack")
    worded = ("difficulty", "style", "belt", *picks)
    switches = ("fresh",)
    examples = "'hard 13', 'easy 16 st 12' or 'skill 14 tactical 8'"

    def __init__(self, campaign: Section, preset: str) -> None:
        bundled = bundled_with(__file__)
        effects = campaign.section("effects").sections()
        rules = Rules(effects=tuple(read_effect(name, section) for name, section in effects))
        self.rules = rules.changed(bundled.section("presets").section(preset).values)
        self.gear, self.levels = True, Levels()  # how a fighter is read under the rules in force
        self.styles: dict[str, Style] = {}
        self.belts: dict[str, int] = {}
        for source in (bundled, campaign):
            for name, section in source.section("styles").sections():
                self.styles[fold(name)] = self._style(name, section)
            for name, section in source.section("belts").sections(short="tactical"):
                level = section.allow(["tactical"]).get("tactical", number(*LIMITS["rank"]))
                self.belts[name.lower()] = level
        styles = [style.name for style in self.styles.values()]
        self.openers = [*SKILL_PER_LEVEL, *map(str.lower, styles), *UNARMED]
        self._arts: dict[str, Fields] = {
            **{word: {"difficulty": difficulty} for word, difficulty in _DIFFICULTIES.items()},
            **{name: {"style": name} for name in styles},
        }
        self.bundled = bundled_fighters(bundled, self)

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
        difficulty = section.get("difficulty", _difficulty)
        return Style(name, difficulty, maneuvers, section.get("note", words, ""))

    def words(self, text: str) -> list[str]:
        return stat_block_words(text)

    def shorthand(self, words: Sequence[str]) -> tuple[Fields, int] | None:
        """A difficulty or a style, perhaps with the skill after it: `hard 13`."""
        if (found := leading_name(words, self._arts)) is None:
            return None
        fields, used = found
        if used < len(words) and words[used].lstrip("+-")[:1].isdigit():
            return {**fields, "skill": words[used]}, used + 1
        return fields, used

    def override(self, fields: Fields, changes: Fields) -> Fields:
        changes = dict(changes)
        if yes(changes.pop("fresh", False), "fresh"):
            if "damage" in changes:
                raise SizeupError("fresh and damage contradict each other. Give one.")
            changes["damage"] = 0
        dropped = {_REPLACES.get(key) for key in changes}
        return {key: fields[key] for key in fields if key not in dropped} | changes

    def sheet(self, path: Path, changes: Fields) -> Written:
        sheet = read_sheet(path, changes, self.gear, self.levels)
        stats = {key: value for key, value in changes.items() if key not in self.picks}
        return sheet._replace(fields=self.override(sheet.fields, stats), over_sheet=changes)

    def keywords(self, fields: Fields) -> dict[str, Any]:
        """The keywords of the Fighter that these fields stand for."""
        if "skill" not in fields:
            raise SizeupError(f"a fighter needs a skill, as in {self.examples}.")
        given: dict[str, Any] = {**fields, "levels": self.levels}
        if "hp" in given:  # a stat block has both, and HP is the pool of damage
            given["st"] = whole(given.pop("hp"), "HP", *LIMITS["st"])
        if "weapon" in given:
            given["weapon"] = typed_weapon(given["weapon"])
        if "armor" in given:
            given["armor"] = typed_armor(given["armor"])
        if is_roll(given.get("damage")):
            dice = quote(f"weapon {given['damage']}")
            raise SizeupError(f"damage is what he has taken. For what he deals, write {dice}.")
        if "difficulty" in given:
            given["difficulty"] = _difficulty(given["difficulty"], "difficulty")
        if "style" in given:
            given["style"] = look_up(words(given["style"], "style"), self.styles, "style")
        return given | self._rank_and_belt(given.get("rank"), given.get("belt"))

    def _rank_and_belt(self, rank: object, belt: object) -> dict[str, object]:
        """Either gives the other, where the level has a belt."""
        level = None if rank is None else whole(rank, "tactical level", *LIMITS["rank"])
        if belt is None:
            earned = [name for name, needed in self.belts.items() if needed == level]
            return {"rank": level, "belt": earned[-1] if earned else ""}
        name = look_up(words(belt, "belt"), {name: name for name in self.belts}, "belt")
        if level not in (None, self.belts[name]):
            raise SizeupError(f"a {name} belt is tactical level {self.belts[name]}, not {level}.")
        return {"rank": self.belts[name], "belt": name}


def _difficulty(value: object, key: str) -> str:
    said = words(value, key)
    return _DIFFICULTIES.get(fold(said)) or look_up(said, {d: d for d in SKILL_PER_LEVEL}, key)
