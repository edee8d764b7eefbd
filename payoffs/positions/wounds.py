"""What a GM can type at any question to change a fighter's wounds: `damage foe 3` and the like."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import NamedTuple

from payoffs.contest.contest import Side
from payoffs.files.log import Correction, Injury
from payoffs.notation.split import read_split
from payoffs.positions.history import History, Step
from payoffs.positions.position import FightPosition
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, listing, quote, tidy

_VERBS = {
    "damage": "damage",
    "heal": "heal",
    "heals": "heal",
    "takes": "takes",
    "take": "takes",
    "split": "takes",
}
_SIDES = {"you": Side.YOU, "npc": Side.YOU, "foe": Side.FOE, "pc": Side.FOE}
_EXAMPLES = {"damage": "damage foe 3", "heal": "heal you 2 ht", "takes": "foe takes 1 st 3 ht"}


class Target(NamedTuple):
    """A fighter who stands. It prints as a GM would type him: `foe`, or `foe 2`."""

    side: Side
    member: int  # 0 if he stands alone

    def __str__(self) -> str:
        word = self.side.name.lower()
        return f"{word} {self.member}" if self.member else word


_YOU = Target(Side.YOU, 0)


class Victim(NamedTuple):
    """One who was hurt in a turn, and may say how it falls on ST and HT."""

    target: Target
    name: str
    taken: int
    ht_left: int


class Instruction(NamedTuple):
    """A typed line about wounds, cut into words."""

    verb: str  # damage, heal or takes
    words: Sequence[str]  # the others: whom, and how much
    before: int = 0  # how many of them came before the verb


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
    """The fight with an instruction carried out."""
    if told.verb == "takes":
        return _split(history, told)
    target, amount = _whom_and_how_much(history.position, told)
    split = read_split(amount)
    if not (split.st or split.ht or split.free):
        raise SizeupError(f"say how much, as in '{_EXAMPLES[told.verb]}'.")
    side, member = target or _YOU
    return history.after(Injury(told.verb, side, member, str(split)))


def victims(turn: Step) -> list[Victim]:
    """Those who were hurt in a turn, and whose ST and HT are known."""
    if not turn.after.last:
        return []
    facts, found = turn.after.last.played.facts, []
    seen = {status["side"] for status in turn.before.statuses() if status["pools"]}
    for side in Side:
        if "left" not in facts[side] or side.name.lower() not in seen:
            continue
        members = facts[side].get("members", [])
        if len(members) > 1:
            found += [
                Victim(Target(side, m["number"]), m["name"], m["taken"], m["left"]["ht"])
                for m in members
            ]
        else:
            taken, name = facts[side.other]["dealt"], turn.before.called(side)
            found.append(Victim(Target(side, 0), name, taken, facts[side]["left"]["ht"]))
    return [victim for victim in found if victim.taken]


def _split(history: History, told: Instruction) -> History:
    """Place the last turn's damage. With nobody named, it is the first victim's whom it fits."""
    step = history.steps[-1] if history.steps else None
    if step is None or isinstance(step.entry, Injury | Correction):
        raise SizeupError("a split follows a turn. For other wounds, type 'damage foe 3'.")
    target, amount = _whom_and_how_much(step.before, told)
    targets = [target] if target else [victim.target for victim in victims(step)]
    mistakes = []
    for side, member in targets or [_YOU]:
        # The splits of a side go by member's number, which a survivor keeps.
        number = member or min(step.before.referee.members(step.before.state, side))
        parts = [part.strip() for part in step.entry.takes[side].split(";")] + [""] * number
        parts[number - 1] = str(read_split(amount))
        try:
            return history.split(side, "; ".join(parts).rstrip("; "))
        except SizeupError as mistake:
            mistakes.append(str(mistake))
    raise SizeupError(" ".join(dict.fromkeys(mistakes)))


def _whom_and_how_much(position: FightPosition, told: Instruction) -> tuple[Target | None, str]:
    """They may come in either order, and a name may hold numbers, so every cut is tried."""
    words = told.words
    cuts = [(words[:n], words[n:]) for n in range(len(words))]
    cuts += [(words[n:], words[:n]) for n in range(len(words) - 1, 0, -1)]
    if told.before and words[told.before :]:
        cuts = [(words[: told.before], words[told.before :])]
    unclear = []
    for who, amount in ((" ".join(who), " ".join(amount)) for who, amount in cuts):
        with suppress(SizeupError):
            read_split(amount)
            if not who:
                return None, amount
            found = _answering_to(position, re.sub(r"^(to|on) ", "", who))
            if len(found) == 1:
                return found[0], amount
            unclear.append((who, found))
    if not unclear:
        raise SizeupError(f"write it as in '{_EXAMPLES[told.verb]}'.")
    who, found = unclear[0]
    if found:
        raise SizeupError(f"{quote(who)} could be several: say {listing(found)}.")
    everybody = listing(_answering_to(position, ""))
    raise SizeupError(f"{quote(who)} is nobody who stands here: say {everybody}.")


def _answering_to(position: FightPosition, who: str) -> list[Target]:
    """All who stand and answer to these words: `foe`, `foe 2`, or some of a name."""
    said, exactly, partly = fold(who.replace("#", " ")), [], []
    for side in Side:
        members = position.referee.members(position.state, side)
        words = [word for word in _SIDES if _SIDES[word] is side]
        for number, name in members.items():
            target, name = (
                Target(side, number if members.keys() - {number} else 0),
                fold(name.replace("#", " ")),
            )
            if said in ("", name, *words, *(f"{word}-{number}" for word in words)):
                exactly.append(target)
            elif f"-{said}" in f"-{name}" and not said.isdigit():
                partly.append(target)
    return exactly or partly
