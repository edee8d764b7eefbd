"""A fighter from a character sheet: which art or attack he uses, and what to say of the rest."""

import difflib
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from payoffs.gurps.fighter import LIMITS, UNARMED
from payoffs.gurps.rules import Levels
from payoffs.gurps.sheet import NEWEST, GcsFile, SheetAttack, Skill, level_of
from payoffs.system.rulebook import Note, Written
from payoffs.text.disk import AnyPath, named, read_text
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import fold, listing, nearest, quote

_RUNNERS_UP = 3
_TYPO = 0.8  # how alike two names must be for one to be a slip for the other
_HOW = "Count it with --rule gear=on."


def read_sheet(
    path: AnyPath,
    art: str | None = None,
    given: Collection[str] = (),
    attack: str | None = None,
    gear: bool = False,
    levels: Levels | None = None,
) -> Written:
    """Read a sheet. It may lack the `given` fields, which the user's overrides supply."""
    text = read_text(path)
    with within(named(path)):
        sheet = GcsFile(text, levels or Levels())
        return _SheetReader(sheet, path, given).read(art, attack, gear)


class _SheetReader:
    def __init__(self, sheet: GcsFile, path: AnyPath, given: Collection[str]) -> None:
        self.sheet, self.file, self.given = sheet, named(path), given
        self.name = sheet.name or named(Path(path).stem)
        self.fields: dict[str, str | int] = {"name": self.name}
        self.notes: list[Note] = []

    def read(self, art: str | None, attack: str | None, gear: bool) -> Written:
        sheet = self.sheet
        if sheet.version > NEWEST:
            self._note(
                f"Newer than version {NEWEST}, so check the figures",
                f"{self.file} is a version {sheet.version} sheet, and Sizeup knows up to"
                f" {NEWEST}. Check the figures.",
            )
        self._body(gear)
        chosen = None if art is None else self._art_named(art)
        attacks = self._attacks(chosen, attack)
        if gear and attacks:
            self._arm(attacks, hint=attack is None)
        elif attack is not None:
            self._use(attacks[0].art)
        elif chosen:
            self._use(chosen)
        else:
            self._pick_art()
        if gear and not attacks and "weapon" not in self.given:
            lack = f"no {chosen.title if chosen else 'melee'} attack with a level and dice"
            self._note("No attack, so no weapon", f"{self.name} has {lack}, so no weapon counts.")
        if not gear:
            self._left_out(attacks)
        self._wounds(gear)
        return Written(self.fields, tuple(self.notes))

    def _note(self, kind: str, text: str) -> None:
        self.notes.append(Note(text, kind, self.name))

    def _set(self, field: str, value: object, label: str) -> None:
        level, (least, most) = level_of(value), LIMITS[field]
        if least <= level <= most:
            self.fields[field] = level
        elif field not in self.given:
            fault = "is missing" if value is None else f"is {quote(value)}, not {least} to {most}"
            cure = f"{self.file} {field} {most if level > most else 10}"
            raise SizeupError(f'{label} {fault}. Give it after the name: "{cure}".')

    def _body(self, gear: bool) -> None:
        """A ghost has no ST, and some sheets no HP. Then the other stands in."""
        pool, other = ("HP", "ST") if gear else ("ST", "HP")
        levels = [level_of(self.sheet.value(key.lower())) for key in (pool, other)]
        if levels[0] < 1 <= levels[1] and "st" not in self.given:
            text = f"{self.name} has no {pool}, so {other} {levels[1]} stands in for it."
            self._note(f"No {pool}, so {other} stands in", text)
            pool = other
        self._set("st", self.sheet.value(pool.lower()), pool)
        self._set("ht", self.sheet.value("ht"), "HT")
        if gear:
            self._set("armor", self.sheet.armor, "DR")

    def _wounds(self, gear: bool) -> None:
        if not (wounds := self.sheet.wounds) or "damage" in self.given:
            return
        saved = f"{self.name} was saved wounded ({wounds} HP down)"
        if gear:
            self.fields["damage"] = wounds
            text = f'{saved}, and starts with {wounds} damage taken. To heal: "{self.file} fresh".'
            self._note("Saved wounded, and kept so unless 'fresh' follows the file", text)
        else:
            self._note("Saved wounded, but fresh here", f"{saved}, and starts fresh here.")

    def _use(self, art: Skill) -> None:
        if art.level > (most := LIMITS["skill"][1]) and "skill" not in self.given:
            raise SizeupError(f'{art} is over the limit. Lower it: "{self.file} skill {most}".')
        self.fields |= {"difficulty": art.difficulty, "skill": art.level}

    def _attacks(self, art: Skill | None, name: str | None) -> list[SheetAttack]:
        """Those with a level and dice that fit what was asked, the best first."""
        usable = [each for each in self.sheet.attacks if each.level and each.weapon is not None]
        found = [each for each in usable if art is None or art in each.skills]
        found.sort(key=lambda each: (-each.art.tactical - (each.weapon or 0), -each.level))
        if name is None:
            return found
        titled = [each for each in found if _letters(name) == _letters(each.title)]
        whole = titled or [each for each in found if _letters(name) in map(_letters, _names(each))]
        part = [each for each in found if f"-{_dashed(name)}-" in f"-{_dashed(each.title)}-"]
        if not (whole or part):
            titles = [each.title for each in found]
            known = [word for each in found for word in _names(each) if word]
            raise SizeupError(
                _unknown(f"{art.title} attack" if art else "attack", name, known, titles)
            )
        return whole or part

    def _arm(self, attacks: Sequence[SheetAttack], hint: bool) -> None:
        best = attacks[0]
        self._use(best.art)
        self._set("weapon", best.weapon, f"the weapon ({best.damage})")
        text = f"{self.name} fights with {best.art}, for {best.damage} (weapon {best.weapon})"
        others = {each.title: each for each in reversed(attacks) if each.title != best.title}
        if rest := [each for each in attacks if others.get(each.title) is each]:
            ahead = (f"{each.title} {each.level} for {each.damage}" for each in rest)
            text += f", ahead of {listing(ahead, 'and', _RUNNERS_UP)}"
            names = filter(None, map(_letters, _names(rest[0])))
            words = (word for word in names if self._attacks(None, word)[0] is rest[0])
            if hint and (word := min(words, key=len, default="")):
                text += f'. To change: "{self.file} attack {word}"'
        self._note("The best attack was picked", f"{text}.")

    def _art_named(self, art: str) -> Skill:
        """Any skill may be asked for, since a tug of wits is fought with Games or Law."""
        skills = sorted(self.sheet.skills, key=lambda skill: not skill.is_art)
        for skill in skills:
            if _letters(art) in (_letters(skill.name), _letters(skill.title)):
                return skill
        # Brawling is no slip for Crawling.
        known = [] if fold(art) in UNARMED else [skill.title for skill in skills]
        raise SizeupError(_unknown("art", art, known, [each.title for each in self._arts()]))

    def _arts(self) -> list[Skill]:
        """The best first. A translated sheet has no tags, and a monster may have no skills."""
        sheet = self.sheet
        arts = [skill for skill in sheet.skills if skill.is_art]
        if arts or {"skill", "difficulty"} <= {*self.given}:
            return arts
        return [s for s in sheet.skills if any(s in attack.skills for attack in sheet.attacks)]

    def _pick_art(self) -> None:
        arts, skills = self._arts(), self.sheet.skills
        if not arts and not {"skill", "difficulty"} <= {*self.given}:
            usable = (each for each in self.sheet.attacks if each.level)
            if best := max(usable, key=lambda e: (e.natural, e.level, e.weapon or 0), default=None):
                self._use(best.art)
                text = f"{self.name} has no melee skill, and fights with {best.art}."
                return self._note("No melee skill, so an attack counts as an easy art", text)
        if arts:
            self._use(arts[0])
        if "skill" in self.given:
            return None
        if not arts:
            other = f', or name another skill: "{self.file} art {skills[0].name}"' if skills else ""
            raise SizeupError(
                f'the sheet has no melee skill or attack. Give one: "{self.file} hard 14"{other}.'
            )
        return self._tell_art(*arts)

    def _tell_art(self, best: Skill, *others: Skill) -> None:
        text = f"{self.name} fights with {best}"
        if others:
            ahead = listing((f"{art.title} {art.level}" for art in others), "and", _RUNNERS_UP)
            text += f', ahead of {ahead}. To change: "{self.file} art {_letters(others[0].title)}"'
        self._note("The best art was picked", f"{text}.")
        if (top := max([best, *others], key=lambda art: art.level)) is not best:
            self._note(
                "A higher skill was passed over, for its lower tactical level",
                f"{self.name}'s {top.title} {top.level} is a higher skill, but was passed over:"
                f" it gives tactical level {top.tactical}, not {best.tactical}.",
            )
        armed = any(best in attack.skills for attack in self.sheet.attacks)
        if not armed and fold(best.name.partition("(")[0]) not in UNARMED:
            text = f"{self.name} does not carry a weapon for {best.title}."
            self._note("The art is a weapon that is not carried", text)

    def _left_out(self, attacks: Sequence[SheetAttack]) -> None:
        armor, points = self.sheet.armor, level_of(self.sheet.value("hp"))
        parts = {
            "armor": armor and f"DR {armor}",
            "weapon": attacks
            and attacks[0].weapon
            and f"{attacks[0].title} for {attacks[0].damage}",
            "st": points > 0 and points != self.fields.get("st") and f"HP {points}",
        }
        if lost := [part for field, part in parts.items() if part and field not in self.given]:
            text = f"{self.name}'s gear is left out: {listing(lost, 'and')}. {_HOW}"
            self._note("Gear left out (--rule gear=on counts it)", text)


def _unknown(what: str, said: str, known: Sequence[str], offered: Sequence[str]) -> str:
    """A sheet's skills have little in common, so only a close spelling is taken for a slip."""
    close = [
        name
        for name in known
        if difflib.SequenceMatcher(None, fold(said), fold(name)).ratio() >= _TYPO
        or (len(said) > 2 and fold(said) in fold(name))
    ]
    has = f"only {listing(dict.fromkeys(offered), 'and', 8)}" if offered else "none"
    hint = nearest(said, close) if close else f"The sheet has {has}."
    return f"unknown {what} {quote(said)}. {hint}"


def _names(attack: SheetAttack) -> tuple[str, ...]:
    return attack.title, attack.usage, attack.source


def _letters(title: str) -> str:
    return re.sub(r"[\W_]", "", fold(title))


def _dashed(title: str) -> str:
    return re.sub(r"[\W_]+", "-", fold(title))
