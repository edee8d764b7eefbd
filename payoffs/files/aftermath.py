"""A side as a fight left it: the survivors keep their wounds, and the fallen stay out."""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import PurePath

from payoffs.gurps.fighter import Fighter
from payoffs.gurps.rules import Rules
from payoffs.notation.side_text import WrittenSide
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Fields, Rulebook, Written
from payoffs.system.settings import Settings
from payoffs.system.state import Status
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, listing, quote


def left_by(
    log: str,
    statuses: Sequence[Status],
    side: WrittenSide,
    rulebook: Rulebook,
    rules: Settings,
    with_stats: Callable[[Written, Fields], Written],
) -> WrittenSide:
    """The side as its members stand in `statuses`, which are the last of the file named `log`."""
    fighters = [rulebook.fighter(member.fields) for member in side.members]
    endings = _endings(fighters, statuses)
    kept: list[Written | None] = []
    hurt, fallen, absent = [], [], []
    for member, fighter, ending in zip(side.members, fighters, endings, strict=True):
        if ending is None:
            absent.append(fighter.title)
            kept.append(member)
        elif ending["status"] == "down":
            fallen.append(fighter.title)
            kept.append(None)
        else:
            wounds = _wounds(fighter, ending, rules)
            unchanged = all(fighter.facts[stat] == value for stat, value in wounds.items())
            kept.append(member if unchanged else with_stats(member, wounds))
            if damage := max(0, ending["damage"] - _rest(rules)):
                hurt.append(f"{fighter.title} ({damage})")
    if not any(kept):
        raise SizeupError(f"nobody is left: {_each(fallen)} fell.")
    notes = []
    if hurt:
        notes.append(f"Damage kept from {log}: {_each(hurt)}.")
    if fallen:
        notes.append(f"Left out, having fallen in {log}: {_each(fallen)}.")
    if absent:
        notes.append(f"Not in {log}, so unhurt by it: {_each(absent)}.")
    in_order = iter(kept)
    waves = [tuple(filter(None, [next(in_order) for _ in wave])) for wave in side.waves]
    return WrittenSide(tuple(filter(None, waves)), (*side.own_notes, *notes), side.name)


def _each(names: Sequence[str]) -> str:
    return listing(dict.fromkeys(names), "and")


def _endings(fighters: Sequence[Combatant], statuses: Sequence[Status]) -> list[Status | None]:
    """How each fighter ended, or None if he was not there."""
    found = [_fitting(fighter, statuses) for fighter in fighters]
    if not any(found):
        names = _each([status["name"] for status in statuses])
        raise SizeupError(f"nobody of this side was in that fight, which had {names}.")
    claims = Counter(found)
    for fighter, places in zip(fighters, found, strict=True):
        ways = [(statuses[n]["status"] == "down", statuses[n]["pools"]) for n in places]
        if any(way != ways[0] and not (way[0] and ways[0][0]) for way in ways):
            raise SizeupError(
                f"{quote(fighter.title)} fits {len(places)} fighters there, who ended differently."
                " Write each with his own wounds, as in 'thug damage 4'."
            )
        if places and claims[places] > len(places):
            raise SizeupError(
                f"{quote(fighter.title)} is {claims[places]} fighters here, but only {len(places)}"
                " there. Put the newcomers after the log: 'thug after fight.json and thug'."
            )
    return [statuses[places[0]] if places else None for places in found]


def _fitting(fighter: Combatant, statuses: Sequence[Status]) -> tuple[int, ...]:
    """The places of those who have a fighter's name, and his file where the name shows one."""
    path = PurePath(os.path.abspath(getattr(fighter, "file", ""))).as_posix()
    by_file, by_name = [], []
    for place, status in enumerate(statuses):
        name = _bare(status["name"])
        told_apart = re.fullmatch(rf"{re.escape(fighter.title)} \((.*)\)", name, re.IGNORECASE)
        if told_apart and path.endswith(f"/{told_apart[1]}"):
            by_file.append(place)
        elif fold(name) == fold(_bare(fighter.title)):
            by_name.append(place)
    return tuple(by_file or by_name)


def _bare(name: str) -> str:
    """A name without a namesake's number, or the wounds in the text of one who has no name."""
    return re.sub(r" #\d+$| damage \d+", "", name)


def _rest(rules: Settings) -> int:
    return rules.rest if isinstance(rules, Rules) else 0


def _wounds(fighter: Combatant, ending: Status, rules: Settings) -> Fields:
    """The stats that carry a survivor's wounds, less rest, into the next fight."""
    damage = max(0, ending["damage"] - _rest(rules))
    pools = {pool["name"]: pool for pool in ending["pools"]}
    if not (isinstance(fighter, Fighter) and isinstance(rules, Rules) and "HT" in pools):
        return {"damage": damage}
    # A fighter's damage comes off ST first. What a blow sent straight to HT lowers his HT instead,
    # as it may have done before that fight too.
    if pools["ST"]["left"] > 1 and any(effect.ht_only for effect in rules.all_effects.values()):
        on_st = pools["ST"]["full"] - pools["ST"]["left"]
        on_ht = max(0, fighter.ht - pools["HT"]["left"])
        healed = min(rules.rest, on_ht)  # rest heals HT first
        return {"damage": max(0, on_st - rules.rest + healed), "ht": fighter.ht - on_ht + healed}
    return {"damage": damage}
