"""Small contests of every kind, with random fighters, rules, effects and positions."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from sizeup import Campaign
from solver.fights.playthrough import Playthrough

_QUICK = ("fight", "stall", "effects", "other", "unknown")
KINDS = (*_QUICK, "waves", "brawl", "estimate", "traveller")
_ORDER = (*KINDS, *KINDS[:-2], *_QUICK)  # the kinds that take longest come up least

_TACTICAL: dict[str, Sequence[object]] = {
    "sizing-up": ("least-used", "smallest-share", "off"),
    "bank": ("next-turn", "any-time"),
    "repertoire": ("named",),
    "attack-accuracy": (0, 0, 2),
    "defense-weight": (0, 2, 4),
    "defense-absorbs": (1, 2),
    "attack-damage": (0.5, 1.5),
    "base-damage": (1,),
    "min-damage": (1, 2),
    "easy-divisor": (3.5, 6),
    "hard-divisor": (2.5, 3),
}
_STALLS: tuple[dict[str, object], ...] = (
    {"min-damage": 0},
    {"min-damage": 0, "defense-absorbs": 1},
    {"min-damage": 0, "defense-absorbs": 2, "attack-accuracy": 0},
    {"under-three": "miss", "defense-weight": 6},
    {"min-damage": 0, "under-three": "miss", "defense-weight": 3},
)
_EFFECTS: dict[str, Sequence[object]] = {
    "extra-damage": (1, 2),
    "ht-only": ("true",),
    "pierce": (1, 2),
    "accuracy": (-2, 3),
    "soak": (1, 2),
    "riposte": (1, 2),
}
_CONDITIONS = {"stagger": (1, 3), "daze": (2, 5), "disarm": ("true",)}
_TRAVELLER: dict[str, Sequence[object]] = {
    "blows": ("secret",),
    "draw": (0, 0.3, 1),
    "lead-on": (1, 3, 7),
    "target": (5, 9),
    "fumble": (0, 4),
    "block-share": (0, 1),
    "parry-share": (0.5,),
    "feint-imbalance": (0, 2),
    "scene": ("flee", "pistol"),
}
_ARTS = ("none", "Snap Kick/Parry", "Sweep Kick/Feint/Catch", "Falling Leaf", "gunjutsu", "any")
_TRAVELLER_CAMPAIGN = Path(__file__).parents[1] / "examples" / "traveller.toml"
_campaign = lru_cache(Campaign)


class Case(NamedTuple):
    kind: str
    you: str
    foe: str
    options: dict[str, Any]
    campaign: str = ""  # its text

    @property
    def keywords(self) -> dict[str, Any]:
        return {**self.options, "campaign": _campaign(self.campaign)}


def random_case(number: int) -> Case:
    dice, kind = Random(number), _ORDER[number % len(_ORDER)]
    return _traveller(dice) if kind == "traveller" else _tactical(dice, kind)


def random_entry(play: Playthrough, dice: Random) -> None:
    """Do what a GM might: mostly answer, but also wound, split, undo, or mistype."""
    question, luck = play.question, dice.random()
    who = dice.choice(["you", "foe", "you 1", "foe 1", "foe 2"])
    amount = dice.choice(["1", "2", "1 ht", "1 st", "1 st 1 ht", "ht"])
    if luck < 0.1:
        play.undo(whole_turn=luck < 0.03)
    elif luck < 0.13:
        play.redo()
    elif luck < 0.3:
        play.answer(
            dice.choice([f"damage {who} {amount}", f"heal {who} {amount}", f"{who} takes {amount}"])
        )
    elif luck < 0.45 or not question.choices:
        play.answer(
            dice.choice(["", "", "roll", "roll side", "same", "9/9", "7 8", ";", "x", "7,"])
        )
    else:
        aim = f" at {dice.choice(list(question.targets))}" if question.targets else ""
        play.answer(dice.choice(list(question.choices)) + aim)


def _some(dice: Random, choices: Mapping[str, Sequence[object]], share: float) -> dict[str, Any]:
    return {key: dice.choice(values) for key, values in choices.items() if dice.random() < share}


def _tactical(dice: Random, kind: str) -> Case:
    others, several = ("boxing", "pursuit", "tug", "race"), kind in ("waves", "brawl", "estimate")
    contest = "fight"
    if kind == "other" or (kind in ("effects", "unknown") and dice.random() < 0.3):
        contest = dice.choice(others)
    rules = _rules(dice, kind, contest)
    options: dict[str, Any] = {"contest": contest, "rules": rules}
    campaign, conditions = "", list[str]()
    if kind == "effects" or dice.random() < 0.15:
        campaign, conditions = _effects(dice, contest in ("fight", "boxing"), kind == "effects")
    if campaign and (several or kind == "unknown"):  # all three at once are no longer small
        rules = {key: value for key, value in rules.items() if not key.startswith("bank")}
        options["rules"] = rules
    small = several or bool(campaign) or "bank" in rules
    you, foe = (_fighter(dice, small) for _ in range(2))
    places: dict[str, Sequence[object]] = {}
    if several:
        sides = [you, foe]
        for _ in range(dice.choice((1, 1, 1, 2))):
            word = "then" if kind == "waves" or " and " in "".join(sides) else "and"
            sides[dice.random() < 0.7] += f" {word} {_fighter(dice, small)}"
        if kind == "estimate":
            sides = [f"{_fighter(dice, small)} and {side}" for side in sides]
            options["fights"] = 20
        you, foe = sides
        places |= {"foe_wave": (2,)} if " then " in foe else {}
        rules |= _some(dice, {"rest": (1, 5)}, 0.4)
    if kind == "unknown":
        foes = " or ".join(_fighter(dice, small) for _ in range(dice.randint(1, 2)))
        foe = dice.choice([f"{foe} or {foes}", f"20% {foe} or {foes}", "average 8-9 st 2-3 ht 2"])
    if contest in ("fight", "boxing"):
        places |= {"damage": (1,), "foe_damage": (1,)}
    else:
        places |= {"tally": (1,)} | ({"foe_tally": (1,)} if contest == "race" else {})
    if kind not in ("brawl", "estimate") and rules.get("sizing-up") != "off":
        places |= {"sees": ("you", "foe")}
    if rules.get("turns", 1) > 1:
        places |= {"turn": (2,)}
    if conditions and kind != "unknown":
        places |= {dice.choice(("condition", "foe_condition")): conditions}
    options |= _some(dice, places, 0.25)
    if "bank" in rules and options.get("sees") == "you" and dice.random() < 0.5:
        options["bank"] = 1
    if contest == "pursuit":
        options["role"] = dice.choice(("evader", "pursuer"))
    return Case(kind, you, foe, options, campaign)


def _rules(dice: Random, kind: str, contest: str) -> dict[str, Any]:
    rules = _some(dice, _TACTICAL, 0.22)
    if rules.get("sizing-up") == "off":
        rules.pop("bank", None)
    if rules.get("bank") == "any-time":
        rules["bank-cap"] = dice.randint(1, 2)
    if contest != "pursuit":
        rules |= _some(dice, {"draw": (0, 0.25, 1)}, 0.4)
    if contest in ("fight", "boxing") and kind in ("fight", "stall", "other", "unknown"):
        rules |= _some(dice, {"ht-only": (0, 1, 2)}, 0.15)
    if contest not in ("fight", "boxing"):
        rules["goal"] = dice.randint(2, 4)
    stalls = kind == "stall" or dice.random() < 0.15
    rules |= dice.choice(_STALLS) if stalls else {}
    if contest == "boxing" and dice.random() < 0.5:
        rules |= {"rounds": 2, "round-length": dice.randint(1, 2)}
    elif contest != "fight" or (stalls and kind == "unknown"):
        rules["turns"] = dice.randint(1, 4)
    elif kind != "stall":
        rules |= _some(dice, {"turns": (1, 2, 4)}, 0.15)
    return rules


def _fighter(dice: Random, small: bool) -> str:
    art = dice.choice(
        [
            f"easy {dice.randint(4, 11 if small else 18)}",
            f"average {dice.randint(6, 11 if small else 14)}",
            f"hard {dice.randint(4, 7 if small else 11)}",
            f"skill {dice.randint(3, 20)} tactical {dice.randint(1, 2 if small else 4)}",
            *([] if small else ["louie"]),
        ]
    )
    stats = {key: dice.randint(2, 3 if small else 5) for key in ("st", "ht")}
    stats |= _some(dice, {"weapon": (1, 2), "armor": (1, 2)}, 0.2)
    return " ".join([art, *(f"{key} {value}" for key, value in stats.items())])


def _effects(dice: Random, wounds: bool, many: bool) -> tuple[str, list[str]]:
    """A campaign's text, and those of its effects that leave a condition."""
    lines, conditions = [], []
    for name in ("jab", "hook")[: dice.randint(1, 1 + many)]:
        does = _some(dice, _EFFECTS, 0.25)
        if not does or (not conditions and dice.random() < 0.6):
            key = dice.choice(list(_CONDITIONS))
            does |= {key: dice.choice(_CONDITIONS[key]), "lasts": dice.choice((1, 2, '"fight"'))}
            conditions += [name] * (key != "disarm" and wounds)
        lines += [f"[effects.{name}]", f"cost = {dice.choice((0, 1, 1, 2))}"]
        lines += [f"{key} = {value}" for key, value in does.items()]
    return "\n".join(lines), conditions


def _traveller(dice: Random) -> Case:
    extras = dice.random() < 0.15

    def fighter() -> str:
        art = dice.choice([art for art in _ARTS if extras or art not in _ARTS[3:5]])
        stats = " ".join(f"{key} {dice.choice((1, 2, 3, 5))}" for key in ("str", "dex", "end"))
        gear = dice.choice(["", "", "armor 1", "pistol", "weapon cutlass" * extras])
        return f"skill {dice.randint(0, 5)} {stats} {gear} art {art}"

    rules = {"rounds": dice.randint(1, 3), "actions": dice.choice((*[1] * 7, 2))}
    rules |= _some(dice, _TRAVELLER, 0.25)
    places = {"damage": (1,), "foe_damage": (1,), "attacker": ("you", "foe"), "prone": ("foe",)}
    options = {"contest": "traveller", "rules": rules} | _some(dice, places, 0.2)
    campaign = _TRAVELLER_CAMPAIGN.read_text(encoding="utf-8") if extras else ""
    return Case("traveller", fighter(), fighter(), options, campaign)
