"""A fighter under the tactical rules."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Protocol, cast, runtime_checkable

from payoffs.gurps.maneuvers import Style
from payoffs.gurps.rules import LIMITS, SKILL_PER_LEVEL, Levels, Rules
from payoffs.gurps.vocabulary import TacticalVocabulary
from payoffs.notation.fighter_text import read_fighter
from payoffs.system.referee import Combatant
from payoffs.text.disk import AnyPath, path_text
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.sections import Section
from payoffs.text.spelling import look_up, plain, quote, whole

_USUAL = {"st": 10, "ht": 10, "weapon": 0, "armor": 0, "damage": 0}


@runtime_checkable
class _Campaign(Protocol):
    """What `Fighter.parse` needs of a Campaign."""

    def fighter(self, text: str, contest: str) -> Combatant: ...


@cache
def _usual_vocabulary() -> TacticalVocabulary:
    return TacticalVocabulary(Section(), "written")


@dataclass(frozen=True, kw_only=True)
class Fighter:
    """His tactical level is his bought `rank`, or else comes from his skill and its difficulty."""

    skill: int
    difficulty: str = ""
    rank: int | None = None
    st: int = 10
    ht: int = 10
    weapon: int = 0
    armor: int = 0
    style: Style | None = None
    belt: str = ""
    name: str = ""
    damage: int = 0  # taken before the fight
    levels: Levels = field(default_factory=Levels, repr=False)  # by the rules in force
    file: str = field(default="", compare=False, repr=False)  # of his sheet, if he has one
    dx: int | None = field(default=None, compare=False, repr=False)  # by that sheet

    def __post_init__(self) -> None:
        for stat, limits in LIMITS.items():
            if (value := getattr(self, stat)) is not None or stat != "rank":
                label = {"rank": "tactical level", "st": "ST", "ht": "HT"}.get(stat, stat)
                object.__setattr__(self, stat, whole(value, label, *limits))
        if self.damage >= self.collapses_at:
            raise SizeupError(
                f"with damage {self.damage} he is down already: he collapses at"
                f" {self.collapses_at}. Give less, or add 'fresh'."
            )
        if not isinstance(self.style, Style | None):
            raise SizeupError(f"to name a style, write Fighter.parse('{self.style} {self.skill}').")
        difficulty = self.difficulty or (self.style.difficulty if self.style else "")
        if difficulty:
            names = {name: name for name in SKILL_PER_LEVEL}
            object.__setattr__(self, "difficulty", look_up(difficulty, names, "difficulty"))
        elif self.rank is None:
            raise SizeupError(
                f"skill {self.skill} needs a difficulty or a tactical level: write"
                f" 'hard {self.skill}' or 'skill {self.skill} tactical 5'."
                " (For MegaTraveller, add ",
                OptionName("contest", "traveller"),
                ".)",
            )
        if not isinstance(self.levels, Levels):
            raise SizeupError("levels come from the rules. Give those to the fight instead.")
        for words in ("name", "belt", "file"):
            object.__setattr__(self, words, plain(str(getattr(self, words) or "")))

    @staticmethod
    def parse(text: AnyPath, campaign: _Campaign | None = None) -> Fighter:
        """Read a name, text such as `easy 16 st 12`, or the path of a character sheet."""
        if not isinstance(text, str):
            text = path_text(text)
        if isinstance(campaign, _Campaign):
            return cast(Fighter, campaign.fighter(text, "fight"))
        if campaign is not None:
            raise SizeupError(
                f"{quote(repr(campaign))} is no Campaign. Open one with Campaign.load."
            )
        vocabulary = _usual_vocabulary()
        written = read_fighter(text, vocabulary, vocabulary.bundled)
        return Fighter(**vocabulary.keywords(written.fields))

    def under(self, rules: Rules) -> Fighter:
        """The same fighter, with the tactical level that these rules give him."""
        return self if rules.levels == self.levels else replace(self, levels=rules.levels)

    @property
    def tactical(self) -> int:
        return self.levels.of(self.difficulty, self.skill) if self.rank is None else self.rank

    @property
    def collapses_at(self) -> int:
        """The damage that drops him. It goes on ST down to 1, and then on HT."""
        return self.st + self.ht - 1

    @property
    def title(self) -> str:
        return self.name or self.text

    @property
    def text(self) -> str:
        """What `parse` reads back as this fighter, less his name."""
        words = [f"{self._art} {self.skill}"]
        if self.style and self.style.difficulty != self.difficulty:
            words.append(self.difficulty)
        if self.rank is not None:
            words.append(f"tactical {self.rank}")
        words += [f"{k} {getattr(self, k)}" for k in _USUAL if getattr(self, k) != _USUAL[k]]
        return " ".join(words)

    @property
    def summary(self) -> str:
        belt = f" ({self.belt} belt)" if self.belt else ""
        gear = "".join(f", {k} {getattr(self, k)}" for k in ("weapon", "armor") if getattr(self, k))
        wounds = f", {self.damage} damage taken" if self.damage else ""
        return (
            f"{self._art} {self.skill}, tactical level {self.tactical}{belt},"
            f" ST {self.st}, HT {self.ht}{gear}{wounds}"
        )

    @property
    def facts(self) -> dict[str, object]:
        return {
            "name": self.title,
            "skill": self.skill,
            "tactical": self.tactical,
            **{stat: getattr(self, stat) for stat in _USUAL},
            "difficulty": self.difficulty or None,
            "style": self.style.name if self.style else None,
            "belt": self.belt or None,
        }

    @property
    def _art(self) -> str:
        """The word that stands before his skill."""
        return self.style.name if self.style else self.difficulty or "skill"
