"""What a hit can leave on its victim: he is staggered, dazed or disarmed, for some turns."""

from typing import NamedTuple

from payoffs.gurps.maneuvers import WHOLE_FIGHT, Effect
from payoffs.gurps.rules import Rules
from payoffs.system.settings import NOTHING
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import counted, fold, listing, look_up, whole


class Condition(NamedTuple):
    word: str = "none"  # as --condition takes it: `stun`, or `gouge:2` with its turns left
    effect: str = ""
    stagger: int = 0
    daze: int = 0
    disarm: bool = False
    left: int | None = None  # turns, counting this one; None if it never wears off

    def level(self, usual: int) -> int:
        return max(0, usual - self.stagger)

    @property
    def toll(self) -> str:
        parts = {
            f"tactical level -{self.stagger}": self.stagger,
            f"skill -{self.daze}": self.daze,
            "no weapon": self.disarm,
        }
        return listing((part for part in parts if parts[part]), "and")

    @property
    def span(self) -> str:
        return "the rest of the fight" if self.left is None else counted(self.left, "turn")

    @property
    def meaning(self) -> str:
        """`gouge (skill -4) for 2 turns`."""
        return f"{self.effect} ({self.toll}) for {self.span}"


UNHAMPERED = Condition()


class Conditions(tuple[Condition, ...]):
    """Every condition that the rules' effects can leave, by its number in a state. 0 is none."""

    @staticmethod
    def of(rules: Rules) -> "Conditions":
        stages = (stage for effect in rules.all_effects.values() for stage in _stages(effect))
        return Conditions([UNHAMPERED, *stages])

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(condition.word for condition in self)

    def fresh(self, effect: str) -> int:
        """What a hit with an effect leaves; 0 if nothing."""
        return next((n for n, condition in enumerate(self) if condition.effect == effect), 0)

    def later(self, number: int) -> int:
        """What is left of a condition a turn later, if no hit replaces it."""
        left = self[number].left
        return number if left is None else number + 1 if left > 1 else 0

    def read(self, text: object, flag: str) -> int:
        name, colon, turns = str(text).partition(":")
        names = {c.effect: self.fresh(c.effect) for c in self[1:]}
        if fold(str(text)) in NOTHING and fold(name) not in names:
            return 0
        if not names:
            raise SizeupError(
                f"{flag} needs an effect in play that staggers, dazes or disarms."
                " A campaign defines them, and 'sizeup list effects' shows them."
            )
        first = look_up(name, names | {"none": 0}, f"{flag} value")
        left = self[first].left
        if not colon or (left is None and fold(turns) == WHOLE_FIGHT):
            return first
        if left is None:
            raise SizeupError(f"{fold(name)} does not wear off, so write {flag} {fold(name)}.")
        return first + left - whole(turns, f"the turns left of {fold(name)}", 1, left)


def _stages(effect: Effect) -> list[Condition]:
    """From the first turn to the last."""
    if not effect.leaves_condition:
        return []
    whole_fight = Condition(effect.name, effect.name, effect.stagger, effect.daze, effect.disarm)
    if isinstance(effect.lasts, str):
        return [whole_fight]
    return [
        whole_fight._replace(word=effect.name + f":{left}" * (effect.lasts > 1), left=left)
        for left in range(effect.lasts, 0, -1)
    ]
