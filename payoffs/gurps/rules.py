"""Every setting of the tactical rules, and the limits of a fighter under them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

from payoffs.gurps.effects import BODILY_KEYS, HT_ONLY, Effect
from payoffs.system.settings import MOST_TURNS, NOTHING, Settings, number, one_of, optional, setting
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import decimal, fold, listing, quote, share, tidy

WOUNDING = ("fight", "boxing")
SCORING = ("pursuit", "tug", "race")
MOST_LEVEL = 20
SKILL_PER_LEVEL = {"easy": 4, "average": 3, "hard": 2}
UNARMED = {  # the unarmed skills of GURPS, with their difficulties
    "brawling": "easy",
    **dict.fromkeys(["boxing", "sumo-wrestling", "wrestling"], "average"),
    **dict.fromkeys(["judo", "karate"], "hard"),
}
LIMITS = {  # of a fighter's stats
    "skill": (1, 40),
    "rank": (0, MOST_LEVEL),
    "st": (1, 200),
    "ht": (1, 200),
    "weapon": (-20, 200),
    "armor": (0, 200),
    "damage": (0, 400),
}


class Levels(NamedTuple):
    """How skill gives a tactical level: a divisor for each difficulty, and a base."""

    easy: float = 4
    average: float = 3
    hard: float = 2
    base: int = 0

    def of(self, difficulty: str, skill: int) -> int:
        """The tactical level that a skill gives."""
        earned = int(skill / getattr(self, difficulty) + 1e-9)  # 11 / 2.2 is a hair under 5
        return max(0, min(MOST_LEVEL, self.base + earned))


def _divisor(value: object, key: str) -> float:
    with suppress(SizeupError):
        if (divisor := decimal(value, key, 40)) >= 1:
            return divisor
    raise SizeupError(f"{key} must be from 1 to 40, not {quote(value)}.")


def _factor(value: object, key: str) -> float:
    return decimal(value, key, 10)


def _costs(value: object, key: str) -> tuple[float, ...]:
    text = tidy(value)
    parts = value if isinstance(value, list | tuple) else re.split(r"[\s,;]+", text)
    if isinstance(value, str) and re.search(r"\d,\d", text) and re.search(r"\d[\s;]+\d", text):
        raise SizeupError(f"in {key}, a comma could part two costs or be a decimal point. Use 0.5.")
    costs = tuple(decimal(part, f"each of {key}", 10_000) for part in parts)
    if len(costs) < 2 or any(later <= earlier for earlier, later in pairwise(costs)):
        raise SizeupError(f"{key} must rise, such as '1 2 4 8 12', not {quote(value)}.")
    return costs


def _switch(value: object, key: str) -> str:
    return "on" if fold(value) in ("yes", "true") else one_of("off", "on")(value, key)


@dataclass(frozen=True, kw_only=True)
class Rules(Settings):
    """The rules in force. Those left as None take the contest's own default."""

    sizing_up: str = setting(
        "most-held",
        one_of("most-held", "least-used", "smallest-share", "off"),
        "who sees when both hold back: most-held, least-used, smallest-share or off",
    )
    bank: str = setting(
        "off",
        one_of("off", "next-turn", "any-time"),
        "when points held back can be spent: off, next-turn or any-time",
    )
    bank_cap: int | None = setting(
        None, optional(number(1, 40)), "most points in an any-time bank; default: tactical level"
    )
    ht_only: int | None = setting(
        None,
        optional(number(0, 40), *NOTHING),
        "cost of sending a hit to HT, or off",
        WOUNDING,
        "off",
    )
    repertoire: str = setting(
        "any", one_of("any", "named"), "any pair, or only the style's named maneuvers"
    )
    attack_accuracy: int = setting(1, number(0, 10), "skill gained for each point of attack")
    defense_weight: int = setting(1, number(0, 10), "skill lost to each point of their defense")
    defense_absorbs: int = setting(0, number(0, 10), "damage stopped by each point of defense")
    attack_damage: float = setting(1.0, _factor, "damage for each point of attack, rounded down")
    base_damage: int = setting(0, number(0, 40), "damage added to every hit")
    min_damage: int | None = setting(None, optional(number(0, 400)), "least that a hit does")
    under_three: str = setting(
        "hit", one_of("hit", "miss"), "whether 3 and 4 hit below effective skill 3: hit or miss"
    )
    draw: float = setting(0.5, share, "what a draw is worth to YOU", (*WOUNDING, "tug", "race"))
    turns: int | None = setting(
        None, optional(number(1, MOST_TURNS), *NOTHING), "turn limit", unset="none"
    )
    rounds: int | None = setting(
        None, optional(number(1, MOST_TURNS)), "rounds in a bout", ("boxing",)
    )
    round_length: int = setting(5, number(1, MOST_TURNS), "turns in a round", ("boxing",))
    goal: int | None = setting(None, optional(number(1, 400)), "points that end it", SCORING)
    easy_divisor: float = setting(4.0, _divisor, "skill for each tactical level in an easy art")
    average_divisor: float = setting(3.0, _divisor, "the same in an average art")
    hard_divisor: float = setting(2.0, _divisor, "the same in a hard art")
    base_tactical: int = setting(0, number(0, 10), "tactical level added to what skill gives")
    rank_cost: int = setting(3, number(0, 100), "character points for a bought tactical level")
    edition: int = setting(3, number(3, 4), "whose skill costs to use: 3 or 4")
    skill_costs: tuple[float, ...] | None = setting(
        None,
        optional(_costs),
        "your own skill costs, from the lowest level; the last step repeats",
    )
    gear: str | None = setting(
        None, optional(_switch), "whether a sheet's weapon, armor and HP count: on or off"
    )
    rest: int = setting(0, number(0, 400), "damage that a survivor heals between waves", ("fight",))
    effects: tuple[Effect, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        effects = self.effects
        if not isinstance(effects, list | tuple) or not all(isinstance(e, Effect) for e in effects):
            raise SizeupError(f"effects must be a tuple of Effects, not {quote(repr(effects))}.")
        object.__setattr__(self, "effects", tuple(effects))

    def changed(self, changes: Mapping[str, object]) -> Self:
        """These rules with some changed. A bout's turns replace its rounds, and the reverse."""
        rules, given = super().changed(changes), set(map(fold, changes))
        if rules.turns and rules.rounds and not given >= {"turns", "rounds"}:
            return replace(rules, rounds=None) if "turns" in given else replace(rules, turns=None)
        return rules

    def settled(self, contest: str) -> Self:
        super().settled(contest)
        if self.bank != "off" and self.sizing_up == "off":
            raise SizeupError(
                f"bank={self.bank} contradicts sizing-up=off: points are banked by sizing up."
            )
        if self.bank_cap is not None and self.bank != "any-time":
            raise SizeupError(f"bank-cap needs bank=any-time, and bank is {self.bank}.")
        if self.ht_only is not None and any(e.name == HT_ONLY for e in self.effects):
            raise SizeupError("ht-only is both a rule and one of the effects. Keep one.")
        if self.rounds is not None and self.turns is not None:
            raise SizeupError("turns and rounds both set the length of the bout. Give one.")
        rounds = self.rounds
        if contest == "boxing" and rounds is None and self.turns is None:
            rounds = 3
        if rounds and rounds * self.round_length > MOST_TURNS:
            raise SizeupError(
                f"{rounds} rounds of {self.round_length} turns pass the limit of {MOST_TURNS}."
            )
        return replace(
            self,
            min_damage=int(contest == "fight") if self.min_damage is None else self.min_damage,
            turns=self.turns or (10 if contest in SCORING else None),
            rounds=rounds,
            gear="on" if self.counts_gear(contest) else "off",
            goal=self.goal or {"pursuit": 5, "tug": 5, "race": 12}.get(contest),
        )

    def counts_gear(self, contest: str) -> bool:
        """Whether a sheet's gear counts. By default it does only in a fight."""
        return contest == "fight" if self.gear is None else self.gear == "on"

    def in_play(self, contest: str) -> "Rules":
        """These rules, settled, with their effects cut down to what works in the contest."""
        return _in_play(self, contest)

    def notes(self, contest: str) -> list[str]:
        notes = []
        for effect in self.effects if contest in SCORING else ():
            if idle := [key for key in effect.does if key in BODILY_KEYS]:
                fate = "keeps only the rest" if effect.without(idle) else "is out of play"
                notes.append(
                    f"In a {contest}, {listing(idle, 'and')} can do nothing, so the effect"
                    f" {effect.name} {fate}."
                )
        return notes

    @property
    def levels(self) -> Levels:
        divisors = self.easy_divisor, self.average_divisor, self.hard_divisor
        return Levels(*divisors, self.base_tactical)

    @property
    def last_turn(self) -> int | None:
        """The turn limit, however it was given."""
        return self.rounds * self.round_length if self.rounds else self.turns

    @property
    def all_effects(self) -> dict[str, Effect]:
        """The effects by name, with the one that the rule ht-only makes."""
        ruled = () if self.ht_only is None else (Effect(HT_ONLY, self.ht_only, ht_only=True),)
        return {effect.name: effect for effect in (*ruled, *self.effects)}


@lru_cache(maxsize=256)  # every referee asks, and a search makes thousands
def _in_play(rules: Rules, contest: str) -> Rules:
    rules = rules.settled(contest)
    if contest in WOUNDING:
        return rules
    kept = (effect.without(BODILY_KEYS) for effect in rules.effects)
    return replace(rules, effects=tuple(filter(None, kept)))
