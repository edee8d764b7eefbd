"""What the GM can type at any prompt of `track` to change a fighter's wounds."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, NamedTuple

from payoffs.contest.contest import Side
from payoffs.contest.split import read_split
from payoffs.system.state import State
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, listing, quote, tidy
from solver.fights.history import History, Step

_VERBS = {"damage": "damage", "heal": "heal", "heals": "heal"} | dict.fromkeys(
    ["takes", "take", "split"], "takes"
)
_SIDES = {"you": Side.YOU, "npc": Side.YOU, "foe": Side.FOE, "pc": Side.FOE}
_EXAMPLES = {"damage": "damage foe 3", "heal": "heal you 2 ht", "takes": "foe takes 1 st 3 ht"}


class Target(NamedTuple):
    side: Side
    member: int  # 0 if he stands alone


_YOU = Target(Side.YOU, 0)


class Instruction(NamedTuple):
    verb: str  # damage, heal or takes
    words: Sequence[str]  # the others: whom, and how much
    cut: int = 0  # how many of them came before the verb


def instruction_in(text: str) -> Instruction | None:
    """`damage foe 3`, `louie takes 4 ht`, or a bare `1 st 3 ht`; None if it is none of these."""
    words = re.sub(r"(?<=\w)[-_](?=[^\W\d])|^--|[\"']", " ", tidy(text).casefold()).split()
    for place, word in enumerate(words):
        if word in _VERBS:
            return Instruction(_VERBS[word], [*words[:place], *words[place + 1 :]], place)
    if re.search(r"(?<![a-z])[sh]t\b(?!.?only)", " ".join(words)) and "/" not in text:
        return Instruction("takes", words)
    if text[-1:].isdigit() and (meant := get_close_matches(words[0], _EXAMPLES, 1, 0.75)):
        raise SizeupError(f"did you mean '{meant[0]}'?")
    return None


def obeyed(history: History, told: Instruction) -> History:
    if told.verb == "takes":
        return _split(history, told)
    target, amount = _parts(history, history.state, told)
    split = read_split(amount)
    if not (split.st or split.ht or split.free):
        raise SizeupError(f"say how much, as in '{_EXAMPLES[told.verb]}'.")
    side, member = target or _YOU
    return history.injured(told.verb, side, member, str(split))


def _split(history: History, told: Instruction) -> History:
    """With nobody named it is YOU's, as with --takes, unless it fits only another."""
    if not (history.entries and isinstance(step := history.entries[-1], Step)):
        raise SizeupError("a split follows a turn. For other wounds, type 'damage foe 3'.")
    target, amount = _parts(history, step.state, told)
    mistakes, hurt = [], [victim for victim, *_ in _victims(step)]
    for side, member in [target] if target else hurt or [_YOU]:
        number = member or min(history.referee.members(step.state, side))  # a survivor keeps his
        parts = [*step.takes[side].split(";"), *[""] * number]
        parts[number - 1] = str(read_split(amount))
        try:
            return history.split(side, "; ".join(map(str.strip, parts)).rstrip("; "))
        except SizeupError as mistake:
            mistakes.append(mistake.flagged)
    raise SizeupError(" ".join(dict.fromkeys(mistakes)))


def wounds_help(history: History) -> list[str]:
    """Only what this contest allows, which is found by trying it."""
    referee, lines = history.referee, []
    with suppress(SizeupError):
        members = referee.members(history.start, Side.FOE)
        foe = _label(Target(Side.FOE, min(members) if len(members) > 1 else 0))
        referee.hurt(history.start, Side.FOE, "1", min(members))
        lines.append(f"'damage {foe} 3' and 'heal {foe} 2' are for what happens outside the rules.")
        referee.hurt(history.start, Side.FOE, "1 ht", min(members))
        lines.append(f"'{foe} takes 1 st 3 ht' splits the last turn's damage.")
    return lines


def split_offer(history: History) -> list[str]:
    """Said once, at the first wound that its victim could as well have taken on HT."""
    offers = (
        (step, f"{_label(target)} take{'s' * (target != _YOU)} {taken} ht")
        for step in history.steps
        for target, taken, ht_left in reversed(_victims(step))
        if taken < ht_left
    )
    step, example = next(offers, (None, ""))
    if history.ending or step is not history.steps[-1]:
        return []
    return [f"To split it another way, type '{example}' or the like."]


def _victims(step: Step) -> list[tuple[Target, int, int]]:
    """Each who was hurt in a turn, with what he took and the HT that he has left."""
    found = []
    for side in Side:
        facts: Any = step.played.facts
        own = facts[side].get("members") or [{**facts[side], "taken": facts[side.other]["dealt"]}]
        for each in own:
            if each["taken"] and "left" in each:
                target = Target(side, each["number"] if own[1:] else 0)
                found.append((target, each["taken"], each["left"]["ht"]))
    return found


def _parts(history: History, state: State, told: Instruction) -> tuple[Target | None, str]:
    """Whom and how much, in either order. Names may hold numbers, so every cut is tried."""
    words, example = told.words, _EXAMPLES[told.verb]
    cuts = [(words[:n], words[n:]) for n in range(len(words))]
    cuts += [(words[n:], words[:n]) for n in range(len(words) - 1, 0, -1)]
    if told.cut and words[told.cut :]:
        cuts = [(words[: told.cut], words[told.cut :])]
    unknown = []
    for who, amount in ((" ".join(who), " ".join(amount)) for who, amount in cuts):
        with suppress(SizeupError):
            read_split(amount)
            found = _named(history, state, re.sub(r"^(to|on) ", "", who)) if who else []
            if len(found) == 1 or not who:
                return (found[0] if found else None), amount
            unknown.append((who, found))
    if not unknown:
        raise SizeupError(f"write it as in '{example}'.")
    who, found = unknown[0]
    choices = listing(_label(target) for target in found or _named(history, state, ""))
    fault = "could be several" if found else "is nobody who stands here"
    raise SizeupError(f"{quote(who)} {fault}: say {choices}.")


def _named(history: History, state: State, who: str) -> list[Target]:
    """All who stand and answer to these words: `foe`, `foe 2`, or some of a name."""
    said, exact, partly = fold(who), [], []
    for side in Side:
        members = history.referee.members(state, side)
        for number, name in members.items():
            target = Target(side, number if len(members) > 1 else 0)
            words = [word for word in _SIDES if _SIDES[word] is side]
            if said in ("", fold(name), *words, *(f"{word}-{number}" for word in words)):
                exact.append(target)
            elif f"-{said}-" in f"-{fold(name)}-" and not said.isdigit():
                partly.append(target)
    return exact or partly


def _label(target: Target) -> str:
    return target.side.name.lower() + f" {target.member}" * bool(target.member)
