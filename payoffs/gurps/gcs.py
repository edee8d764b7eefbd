"""A fighter from a character sheet: which attack or art he uses, and what to say of the rest."""

import difflib
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from payoffs.gurps.rules import LIMITS, UNARMED, Levels
from payoffs.gurps.sheet import NEWEST, GcsFile, SheetAttack, Skill, level_of
from payoffs.system.rulebook import Detail, Fields, Written
from payoffs.text.disk import named, read_text
from payoffs.text.errors import OptionName, SizeupError, within
from payoffs.text.spelling import fold, listing, nearest, quote

_RUNNERS_UP = 3
_TYPO = 0.8  # how alike two names must be for one to be a slip for the other
# With one of these typed after its name, a sheet may lack the other.
_SETTLES = {"hp": "st", "style": "difficulty", "rank": "difficulty", "belt": "difficulty"}


def read_sheet(path: Path, typed: Fields, gear: bool, levels: Levels) -> Written:
    """What a sheet gives of a fighter, with one line on what he fights with, and the details.

    `typed` is what will be written over it, which the sheet may lack. Its `art` and `attack` pick
    what he fights with.
    """
    text = read_text(path)
    with within(named(path)):
        return _SheetReader(GcsFile(text, levels), path, typed, gear).read()


class _SheetReader:
    def __init__(self, sheet: GcsFile, path: Path, typed: Fields, gear: bool) -> None:
        self.sheet, self.file, self.typed, self.gear = sheet, named(path), typed, gear
        self.given = {*typed, *(_SETTLES[key] for key in typed if key in _SETTLES)}
        self.name = str(typed.get("name") or sheet.name or named(path.stem))
        self.fields: dict[str, object] = {"name": self.name, "file": str(path)}
        self.details: list[Detail] = []

    def read(self) -> Written:
        self._set_stats()
        art = self._art_named(str(self.typed["art"])) if "art" in self.typed else None
        attacks, others = self._attacks(art), []
        if "attack" in self.typed:
            attacks = self._attacks_named(str(self.typed["attack"]), attacks, art)
        if self.gear and attacks:
            others = self._other_attacks(attacks) if "attack" not in self.typed else []
            fights_with = self._arm(attacks, others)
        else:
            art = attacks[0].art if "attack" in self.typed else art or self._best_art()
            fights_with = self._use(art) if art else "the skill given"
            if not self.gear:
                self._tell_gear_left_out(attacks)
            elif "weapon" not in self.given:
                fights_with += ", and no weapon"
        who = self.file if self.name == Path(self.file).stem else f"{self.name} ({self.file})"
        sentences = [f"{who} fights with {fights_with}.", *self._set_wounds()]
        if self.sheet.version > NEWEST:
            sentences.append(
                f"The sheet is version {self.sheet.version}, and Sizeup knows up to {NEWEST}:"
                " check the figures."
            )
        return Written(self.fields, (" ".join(sentences), *self.details), other_attacks=(*others,))

    def _set(self, field: str, value: object, label: str) -> None:
        """Set a field within its limits. Past them, it must be typed."""
        level, (least, most) = level_of(value), LIMITS[field]
        if least <= level <= most:
            self.fields[field] = level
        elif field not in self.given:
            fault = "is missing" if value is None else f"is {quote(value)}, not {least} to {most}"
            cure = f"{self.file} {field} {most if level > most else 10}"
            raise SizeupError(f'{label} {fault}. Give it after the name: "{cure}".')

    def _set_stats(self) -> None:
        """Set ST, HT, DX and armor from the sheet."""
        pool, other = ("HP", "ST") if self.gear else ("ST", "HP")
        stand_in = self.sheet.level(other)
        # A ghost has no ST, and some sheets no HP.
        if self.sheet.level(pool) < 1 <= stand_in and "st" not in self.given:
            self._detail(f"{self.name} has no {pool}, so {other} {stand_in} stands in for it.")
            pool = other
        self._set("st", self.sheet.value(pool), pool)
        self._set("ht", self.sheet.value("HT"), "HT")
        if self.sheet.level("DX") > 0:
            self.fields["dx"] = self.sheet.level("DX")
        if self.gear:
            self._set("armor", self.sheet.armor, "DR")

    def _set_wounds(self) -> list[str]:
        """Keep the wounds that he was saved with, if gear counts. Returns what to say of it."""
        if not (wounds := self.sheet.wounds) or "damage" in self.given:
            return []
        if not self.gear:
            self._detail(f"{self.name} was saved wounded ({wounds} HP down), and is fresh here.")
            return []
        self.fields["damage"] = wounds
        return [f"Saved with {wounds} damage taken: add 'fresh' to heal it."]

    def _use(self, art: Skill) -> str:
        """Set his skill and its difficulty. Returns them in words."""
        if art.level > (most := LIMITS["skill"][1]) and "skill" not in self.given:
            raise SizeupError(f'{art} is over the limit. Lower it: "{self.file} skill {most}".')
        self.fields |= {"difficulty": art.difficulty, "skill": art.level}
        return art.title if self.given & {"skill", "difficulty"} else str(art)

    def _detail(self, *parts: object) -> None:
        self.details.append(Detail(*parts))

    # With gear

    def _attacks(self, art: Skill | None) -> list[SheetAttack]:
        """Those that have a level and do injury, of one art or of all, the best first."""
        usable = [each for each in self.sheet.attacks if each.level and each.weapon is not None]
        found = [each for each in usable if art is None or art in each.skills]
        return sorted(found, key=lambda each: (-each.worth, -each.level))

    def _attacks_named(
        self, name: str, attacks: Sequence[SheetAttack], art: Skill | None
    ) -> list[SheetAttack]:
        if found := _called(name, attacks):
            return found
        known = [word for each in attacks for word in each.names]
        what = f"{art.title} attack" if art else "attack"
        raise SizeupError(_unknown(what, name, known, [each.title for each in attacks]))

    def _other_attacks(self, attacks: Sequence[SheetAttack]) -> list[str]:
        """The shortest words that pick each attack but the first. A twin in name has none."""
        picks = []
        for attack in attacks[1:]:
            words = filter(None, map(_letters, attack.names))
            fitting = [word for word in words if _called(word, attacks)[0] is attack]
            if fitting:
                picks.append(f"attack {min(fitting, key=len)}")
        return picks

    def _arm(self, attacks: Sequence[SheetAttack], others: Sequence[str]) -> str:
        """Set his skill and weapon from the first attack. Returns them in words."""
        best = attacks[0]
        art = self._use(best.art)
        self._set("weapon", best.weapon, f"the weapon ({best.damage})")
        runners_up: dict[str, str] = {}
        for each in attacks:
            if each.title != best.title:
                runners_up.setdefault(each.title, f"{each.title} {each.level} for {each.damage}")
        if runners_up:
            ahead = listing(runners_up.values(), "and", _RUNNERS_UP)
            hint = f' To change: "{self.file} {others[0]}".' if others else ""
            self._detail(f"{self.name}'s {best.title} was picked ahead of {ahead}.{hint}")
        if "weapon" in self.given:
            return art
        return f"{art}, for {best.damage} (weapon {best.weapon})"

    # Without gear, or with no attack

    def _art_named(self, art: str) -> Skill:
        """The skill of that name. Any will do, since a tug of wits is fought with Games or Law."""
        skills = sorted(self.sheet.skills, key=lambda skill: not skill.is_art)
        for skill in skills:
            if _letters(art) in (_letters(skill.name), _letters(skill.title)):
                return skill
        # Brawling is no slip for Crawling.
        known = [] if fold(art) in UNARMED else [skill.title for skill in skills]
        raise SizeupError(_unknown("art", art, known, [each.title for each in self._arts()]))

    def _arts(self) -> list[Skill]:
        """His melee skills, the best first. A translated sheet has no tags to know them by."""
        tagged = [skill for skill in self.sheet.skills if skill.is_art]
        return tagged or [skill for skill in self.sheet.skills if self._is_armed_for(skill)]

    def _is_armed_for(self, skill: Skill) -> bool:
        return any(skill in attack.skills for attack in self.sheet.attacks)

    def _best_art(self) -> Skill | None:
        """What he fights with when nothing is asked for. None if the typed stats say it all."""
        if self.given >= {"skill", "difficulty"}:
            return None
        if arts := self._arts():
            if "skill" not in self.given:
                self._tell_other_arts(*arts)
            return arts[0]
        if usable := [each for each in self.sheet.attacks if each.level]:
            self._detail(f"{self.name} has no melee skill, so an attack counts as an easy art.")
            return max(usable, key=lambda each: (each.natural, each.level, each.weapon or 0)).art
        if "skill" in self.given:
            return None
        skills = self.sheet.skills
        other = f', or name another skill: "{self.file} art {skills[0].name}"' if skills else ""
        raise SizeupError(
            f'the sheet has no melee skill or attack. Give one: "{self.file} hard 14"{other}.'
        )

    def _tell_other_arts(self, best: Skill, *others: Skill) -> None:
        if others:
            ahead = listing((f"{art.title} {art.level}" for art in others), "and", _RUNNERS_UP)
            self._detail(
                f"{self.name}'s {best.title} was picked ahead of {ahead}."
                f' To change: "{self.file} art {_letters(others[0].title)}".'
            )
        if (top := max([best, *others], key=lambda art: art.level)) is not best:
            self._detail(
                f"{self.name}'s {top.title} {top.level} is a higher skill, but was passed over:"
                f" it gives tactical level {top.tactical}, not {best.tactical}."
            )
        if not self._is_armed_for(best) and fold(best.name.partition("(")[0]) not in UNARMED:
            self._detail(f"{self.name} does not carry a weapon for {best.title}.")

    def _tell_gear_left_out(self, attacks: Sequence[SheetAttack]) -> None:
        parts = {}
        if self.sheet.armor:
            parts["armor"] = f"DR {self.sheet.armor}"
        if attacks and attacks[0].weapon:
            parts["weapon"] = f"{attacks[0].title} for {attacks[0].damage}"
        if (points := self.sheet.level("HP")) > 0 and points != self.fields.get("st"):
            parts["st"] = f"HP {points}"
        if lost := [part for field, part in parts.items() if field not in self.given]:
            text = f"{self.name}'s gear is left out: {listing(lost, 'and')}. Count it with "
            self._detail(text, OptionName("rules", {"gear": "on"}), ".")


def _called(name: str, attacks: Sequence[SheetAttack]) -> list[SheetAttack]:
    """The attacks with that title; failing those, that usage or source; or else those words."""
    wanted = _letters(name)
    return (
        [each for each in attacks if wanted == _letters(each.title)]
        or [each for each in attacks if wanted in map(_letters, each.names)]
        or [each for each in attacks if _dashed(name) in _dashed(each.title)]
    )


def _unknown(what: str, said: str, known: Collection[str], offered: Sequence[str]) -> str:
    """Refuse a name. A sheet's skills have little in common, so only a close one is offered."""
    close = [
        name
        for name in known
        if difflib.SequenceMatcher(None, fold(said), fold(name)).ratio() >= _TYPO
        or (len(said) > 2 and fold(said) in fold(name))
    ]
    has = f"only {listing(dict.fromkeys(offered), 'and', 8)}" if offered else "none"
    hint = nearest(said, close) if close else f"The sheet has {has}."
    return f"unknown {what} {quote(said)}. {hint}"


def _letters(title: str) -> str:
    return re.sub(r"[\W_]", "", fold(title))


def _dashed(title: str) -> str:
    return re.sub(r"[\W_]+", "-", f"-{fold(title)}-")
