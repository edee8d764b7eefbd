"""The MegaTraveller rules, with a campaign's arts, weapons and moves."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, ClassVar, Self, TypeVar, cast

from payoffs.notation.fighter_text import bundled_fighters
from payoffs.system.design import Design
from payoffs.system.referee import Combatant, Referee
from payoffs.system.rulebook import Fields, Listing, Rulebook, Stat
from payoffs.system.settings import Settings
from payoffs.text.errors import SizeupError
from payoffs.text.sections import Section, bundled_with, word_list, words
from payoffs.text.spelling import fold, leading_name, look_up, quote, split, yes
from payoffs.traveller.fighter import FIELDS, LIMITS, UNTRAINED, Art, Traveller
from payoffs.traveller.positions import OPTIONS
from payoffs.traveller.repertoire import TEMPERAMENTS
from payoffs.traveller.rules import CONTEST, TravellerRules
from payoffs.traveller.techniques import (
    COLUMNS,
    NEVER,
    PISTOL,
    TABLES,
    TRY,
    Technique,
    read_techniques,
    scene_moves,
)

T = TypeVar("T")

_UPP = re.compile(r"[0-9A-F]{6}", re.IGNORECASE)
_BODY = ("str", "dex", "end")  # the first three digits of a UPP
_ANY, _BARE = "any", "none"  # for art and weapon: as if none were named


class TravellerRulebook(Rulebook):
    """The duel, and its scenes."""

    contests = (CONTEST,)
    aliases: ClassVar[Mapping[str, str]] = {"megatraveller": CONTEST}
    combatant = Traveller
    position_options = OPTIONS
    sections = ("arts", *TABLES)
    stats: ClassVar[Mapping[str, str]] = {
        **{stat: stat for stat in (*LIMITS, "upp", "art", "weapon", PISTOL, "damage")},
        **dict(zip(("strength", "dexterity", "endurance"), _BODY, strict=True)),
    }
    worded = ("upp", "art", "weapon")
    switches = (PISTOL,)
    examples = "'skill 3', 'skill 2 str 9 armor 1' or '978777 skill 3'"
    temperaments = TEMPERAMENTS
    rules: TravellerRules

    def __init__(self, campaign: Section, preset: str) -> None:
        bundled = bundled_with(__file__)
        self.rules = self._staged = TravellerRules()  # the second may hold a scene to list
        self.weapons = {name: name for name, _ in self._nameable(campaign, "weapons")}
        repair = Section() if preset == "written" else bundled.section("repair")
        self.techniques = read_techniques((bundled, repair, campaign), self.weapons)
        self.arts = {UNTRAINED.name: UNTRAINED}
        for name, section in self._nameable(campaign, "arts", short="moves"):
            self.arts[name] = self._art(name, section)
        with campaign.at():
            self._check_basics()
        self.bundled = bundled_fighters(bundled, self)

    def _nameable(
        self, campaign: Section, table: str, short: str | None = None
    ) -> Iterator[tuple[str, Section]]:
        """The entries of a table, whose names must be fit for fighter text."""
        for name, section in campaign.section(table).sections(short):
            parts = split(name)
            clashes = [part for part in parts[1:] if fold(part) in self.stats.keys() - {"damage"}]
            if clashes or not parts or fold(name) in (_ANY, _BARE, PISTOL):
                with section.at():
                    word = quote(clashes[0] if clashes else name)
                    raise SizeupError(f"{word} means something else in fighter text. Rename it.")
            yield name, section

    def _art(self, name: str, section: Section) -> Art:
        def moves(value: object, key: str) -> tuple[str, ...]:
            return tuple(look_up(m, self.techniques, "move").name for m in word_list(value, key))

        section.allow(["moves", "note"])
        return Art(name, section.get("moves", moves), section.get("note", words, ""))

    def _check_basics(self) -> None:
        """A campaign may change the bundled moves, but must leave an unarmed fighter something."""
        bare = [move for move in self.techniques.values() if not (move.needs or move.only_disarms)]
        wanted = {
            "blow at a standing fighter": any(m.attacks and m.stand != NEVER for m in bare),
            "blow at a prone fighter": any(m.attacks and m.prone != NEVER for m in bare),
            **{kind: any(m.kind == kind for m in bare) for kind in ("defence", "escape")},
        }
        for what, found in wanted.items():
            if not found:
                raise SizeupError(f"an unarmed fighter is left with no {what}.")

    def shorthand(self, words: Sequence[str]) -> tuple[Fields, int] | None:
        """An art with its skill, or a UPP. `Brawling-2` names no art, and Facade may name one."""
        upp = _leading_upp(words)
        arts: dict[str, Fields] = {"brawling": {}, **{name: {"art": name} for name in self.arts}}
        if (found := leading_name(words, arts)) is None:
            return upp
        fields, used = found
        following = words[used] if used < len(words) else ""
        if following.lstrip("+-")[:1].isdigit():
            return {**fields, "skill": following}, used + 1
        return found if upp or fold(following) == "skill" else None

    def override(self, fields: Fields, changes: Fields) -> Fields:
        """A UPP stands for Str, Dex and End. A faulty one is left for `fighter` to refuse."""
        upp = "".join(str(changes.get("upp")).split())
        if not _UPP.fullmatch(upp):
            return {**fields, **changes}
        body = {stat: int(digit, 16) for stat, digit in zip(_BODY, upp, strict=False)}
        return {**fields, **body, **{key: changes[key] for key in changes if key != "upp"}}

    def fighter(self, fields: Fields) -> Traveller:
        if "upp" in fields:
            upp = quote(fields["upp"])
            raise SizeupError(f"a UPP is six digits, 0-9 or A-F, such as 9A8777, not {upp}.")
        if "skill" not in fields:
            raise SizeupError(f"a fighter needs a skill, as in {self.examples}.")
        if strange := fields.keys() & {"file", "dx"}:
            raise SizeupError(f"a Traveller has no {min(strange)}.")
        given: dict[str, Any] = {FIELDS.get(key, key): value for key, value in fields.items()}
        if "art" in given:
            given["art"] = self._named_art(words(given["art"], "art"))
        if "weapon" in given:
            weapon = _find(given["weapon"], {**self.weapons, PISTOL: PISTOL, _BARE: ""}, "weapon")
            given |= {"weapon": "", PISTOL: True} if weapon == PISTOL else {"weapon": weapon}
        given[PISTOL] = yes(given.get(PISTOL, False), PISTOL)
        return Traveller(**given)

    def _named_art(self, said: str) -> Art | None:
        """An art by its name, or by its moves: `Snap Kick/Parry`."""
        try:
            return _find(said, {**self.arts, _ANY: None}, "art")
        except SizeupError:
            if fold(said) == "brawling":  # the skill itself, which names no art
                return None
            if "/" not in said and fold(said) not in map(fold, self.techniques):
                raise
        names = tuple(_find(part, self.techniques, "move").name for part in said.split("/"))
        return Art("/".join(names), names)

    def under(self, rules: Settings, contest: str) -> Self:
        if cast(TravellerRules, rules).scene == self._staged.scene == "off":
            return self
        book = copy(self)
        book._staged = cast(TravellerRules, rules)
        return book

    def design(self, rules: Settings, contest: str, role: str | None) -> Design:
        from payoffs.traveller.design import TravellerDesign  # few questions need it

        return TravellerDesign(rules, self.techniques, self.arts)

    def referee(
        self, you: Combatant, foe: Combatant, rules: Settings, contest: str, role: str | None
    ) -> Referee:
        from payoffs.traveller.referee import TravellerReferee  # few questions need it

        fighters = cast(Traveller, you), cast(Traveller, foe)
        return TravellerReferee(*fighters, cast(TravellerRules, rules), self.techniques)

    def rivals(
        self, fighter: Combatant, style: str | None, contest: str
    ) -> Iterator[Sequence[str]]:
        own, art = cast(Traveller, fighter), _find(style, self.arts, "art") if style else None
        skills = range(max(0, own.skill - 6), min(LIMITS["skill"][1], own.skill + 8) + 1)
        usual = Traveller(skill=0, art=art)
        twin = replace(usual, strength=own.strength, dex=own.dex, end=own.end, armor=own.armor)
        builds = [usual, twin, *(replace(usual, end=end) for end in (9, 5, 11, 3))]
        builds += [replace(usual, strength=10), replace(usual, dex=10), replace(usual, armor=1)]
        for build in dict.fromkeys(builds):
            yield [replace(build, skill=skill).text for skill in skills]

    def tunable(self, fighter: Combatant, contest: str) -> Mapping[str, Stat]:
        own = cast(Traveller, fighter)
        return {name: Stat(own.stat(name), *limits) for name, limits in LIMITS.items()}

    def listings(self) -> list[Listing]:
        moves = [m.under(self.rules) for m in scene_moves(self._staged, self.techniques).values()]
        tries = [_row(move._replace(kind="blow")) for move in moves if move.kind == TRY]
        arts = [
            {"name": art.name, "moves": ", ".join(art.moves), "note": art.note}
            for art in self.arts.values()
        ]
        return [
            *(Listing(f"{kind}s", [_row(m) for m in moves if m.kind == kind]) for kind in COLUMNS),
            *([Listing("tries", tries)] if tries else []),
            Listing("arts", arts),
        ]


def _leading_upp(words: Sequence[str]) -> tuple[Fields, int] | None:
    """The UPP that the words start with, and how many it takes: `split` cuts 9A8777 in two."""
    for used in range(1, min(len(words), 4) + 1):
        if _UPP.fullmatch(upp := "".join(words[:used])):
            return {"upp": upp}, used
        if not words[used - 1][-1].isalpha():
            break
    return None


def _find(value: object, known: Mapping[str, T], what: str) -> T:
    """Look up a name that may have been through `split`, which drops its punctuation."""
    said = words(value, what)
    cut = {fold(" ".join(split(name))): name for name in known}
    return look_up(cut.get(fold(said), said), known, what)


def _row(move: Technique) -> dict[str, object]:
    """A move as `sizeup list` shows it."""
    special = {
        f"damage {move.points}": move.points,
        "knockdown": move.knockdown,
        f"imbalance {move.imbalance}": move.imbalance,
        "hold": move.hold,
        "disarm": move.disarm,
        f"needs {move.needs}": move.needs,
    }
    figures = {
        key: getattr(move, column.field)
        for key, column in COLUMNS[move.kind].items()
        if key != "points"
    }
    note = move.note or ("by default" if move.ruled else "")  # a rule may change the figures
    effects = ", ".join(word for word, applies in special.items() if applies)
    return {"name": move.name, "df": move.df, **figures, "special": effects, "note": note}
