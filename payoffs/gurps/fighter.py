"""A fighter under the tactical rules."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, cast

from payoffs.gurps.maneuvers import Style
from payoffs.gurps.rules import Levels, Rules
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import look_up, plain, whole

if TYPE_CHECKING:
    from payoffs.files.campaign import Campaign

SKILL_PER_LEVEL = {"easy": 4, "average": 3, "hard": 2}
UNARMED = {  # the unarmed skills of GURPS, with their difficulties
    "brawling": "easy",
    **dict.fromkeys(["boxing", "sumo-wrestling", "wrestling"], "average"),
    **dict.fromkeys(["judo", "karate"], "hard"),
}
LIMITS = {
    "skill": (1, 40),
    "rank": (0, 20),
    "st": (1, 200),
    "ht": (1, 200),
    "weapon": (-20, 200),
    "armor": (0, 200),
    "damage": (0, 400),
}
_USUAL = {"st": 10, "ht": 10, "weapon": 0, "armor": 0, "damage": 0}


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

    def __post_init__(self) -> None:
        for stat, limits in LIMITS.items():
            if (value := getattr(self, stat)) is not None:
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
                " (For MegaTraveller, add --contest traveller.)"
            )
        object.__setattr__(self, "name", plain(self.name))

    @staticmethod
    def parse(text: str, campaign: Campaign | None = None) -> Fighter:
        """Read a name, text such as `easy 16 st 12`, or the path of a character sheet."""
        from payoffs.game import (
            Game,  # reading a fighter needs all that is built on this class
        )

        return cast(Fighter, Game.of(campaign, contest="fight").fighter(text))

    def under(self, rules: Rules) -> Fighter:
        return self if rules.levels == self.levels else replace(self, levels=rules.levels)

    @property
    def tactical(self) -> int:
        return self.levels.of(self.difficulty, self.skill) if self.rank is None else self.rank

    @property
    def collapses_at(self) -> int:
        """He takes damage on ST down to 1 and then on HT, so one point of ST is never used."""
        return self.st + self.ht - 1

    @property
    def title(self) -> str:
        return self.name or self.text

    @property
    def text(self) -> str:
        """What `parse` reads back as this fighter, less his name."""
        words = [f"{self.style.name if self.style else self.difficulty or 'skill'} {self.skill}"]
        if self.style and self.style.difficulty != self.difficulty:
            words.append(self.difficulty)
        if self.rank is not None:
            words.append(f"tactical {self.rank}")
        words += [f"{k} {getattr(self, k)}" for k in _USUAL if getattr(self, k) != _USUAL[k]]
        return " ".join(words)

    @property
    def summary(self) -> str:
        art = self.style.name if self.style else self.difficulty or "skill"
        belt = f" ({self.belt} belt)" if self.belt else ""
        gear = "".join(f", {k} {getattr(self, k)}" for k in ("weapon", "armor") if getattr(self, k))
        wounds = f", {self.damage} damage taken" * bool(self.damage)
        return (
            f"{art} {self.skill}, tactical level {self.tactical}{belt},"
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
