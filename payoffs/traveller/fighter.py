"""A MegaTraveller fighter."""

from dataclasses import dataclass
from typing import NamedTuple

from payoffs.text.spelling import plain, whole
from payoffs.traveller.techniques import PISTOL, Technique

LIMITS = {"skill": (0, 40), "str": (1, 40), "dex": (1, 40), "end": (1, 40), "armor": (0, 200)}
FIELDS = {"skill": "skill", "str": "strength", "dex": "dex", "end": "end", "armor": "armor"}
_USUAL = {"str": 7, "dex": 7, "end": 7, "armor": 0}


class Art(NamedTuple):
    """The moves that a fighter has trained, beyond those that everyone knows."""

    name: str
    moves: tuple[str, ...] = ()
    note: str = ""


UNTRAINED = Art("none", note="the untrained brawler")


@dataclass(frozen=True, kw_only=True)
class Traveller:
    """One fighter. With no art named, he is trained in every move."""

    skill: int
    strength: int = 7
    dex: int = 7
    end: int = 7
    armor: int = 0
    art: Art | None = None
    pistol: bool = False
    weapon: str = ""
    name: str = ""
    damage: int = 0  # taken before the duel

    def __post_init__(self) -> None:
        for stat, limits in LIMITS.items():
            label = stat.title() if stat in ("str", "dex", "end") else stat
            object.__setattr__(self, FIELDS[stat], whole(self.stat(stat), label, *limits))
        object.__setattr__(self, "damage", whole(self.damage, "damage", 0, 120))
        object.__setattr__(self, "name", plain(str(self.name)))

    def stat(self, key: str) -> int:
        value: int = getattr(self, FIELDS[key])
        return value

    def knows(self, technique: Technique) -> bool:
        """Whether he is trained in a move. Whoever is given a weapon can swing it."""
        if self.art is None or technique.common or technique.name == self.weapon:
            return True
        return technique.name in self.art.moves

    def lacks(self, technique: Technique) -> str:
        """What a technique needs that he does not carry; empty if nothing."""
        if technique.needs == PISTOL:
            return "" if self.pistol else "needs a pistol"
        return "" if technique.needs in ("", self.weapon) else f"needs the weapon {technique.needs}"

    @property
    def title(self) -> str:
        return self.name or self.text

    @property
    def text(self) -> str:
        stats = [f"{key} {self.stat(key)}" for key in LIMITS if self.stat(key) != _USUAL.get(key)]
        return " ".join([*stats, *self._kit])

    @property
    def summary(self) -> str:
        body = f"skill {self.skill}, Str {self.strength}, Dex {self.dex}, End {self.end}"
        return ", ".join([body, *([f"armor {self.armor}"] if self.armor else []), *self._kit])

    @property
    def facts(self) -> dict[str, object]:
        return {
            "name": self.title,
            **{key: self.stat(key) for key in LIMITS},
            "damage": self.damage,
            "art": self.art.name if self.art else None,
            "pistol": self.pistol,
            "weapon": self.weapon or None,
            # Every contest reports these, so that one reader serves them all.
            **dict.fromkeys(("tactical", "st", "ht")),
        }

    @property
    def _kit(self) -> list[str]:
        """His art, weapons and wounds, as fighter text gives them."""
        kit = []
        if self.art:
            kit.append(f"art {self.art.name}")
        if self.weapon:
            kit.append(f"weapon {self.weapon}")
        if self.pistol:
            kit.append(PISTOL)
        if self.damage:
            kit.append(f"damage {self.damage}")
        return kit
