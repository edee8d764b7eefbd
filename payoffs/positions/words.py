"""A position in a sentence, said to YOU."""

import re
from collections.abc import Mapping

from payoffs.contest.contest import Contest, Position
from payoffs.text.spelling import listing

# By a gauge's noun: what is said of its owner. `has` and `is` agree with him.
_OWNED = {
    "damage": "has taken {} damage",
    "HT lost": "has lost {} HT",
    "bank": "has banked {}",
    "imbalance": "is off balance by {}",
    "condition": "is under {}",
    "total": "has {} points",
    "wave": "is on wave {}",
}
_LABEL = re.compile(r"(your|foe's) (#\d+ )?(.*)")
# By position option: the words for a number, or for each reading.
_AMOUNTS = {"turn": "it is turn {}", "round": "it is round {}", "action": "it is action {}"}
_WORDS = {
    "sees": {"you": "you have the look", "foe": "he has the look", "nobody": "nobody has the look"},
    "attacker": {"you": "you attack", "foe": "he attacks", "nobody": "the coin is to come"},
    "leader": {"you": "you led the round", "foe": "he led the round", "nobody": "nobody leads"},
    "prone": {"you": "you are prone", "foe": "he is prone", "both": "both are prone"},
    "held": {"you": "you are held", "foe": "he is held"},
    "disarmed": {"you": "you are disarmed", "foe": "he is disarmed", "both": "both are disarmed"},
    "drawn": {"yes": "the pistol is out"},
}


def position_text(contest: Contest, position: Position) -> str:
    """`when you have taken 18 damage and he has taken 14`, by how it differs from the start."""
    start, shown = contest.shown(contest.start), contest.shown(position)
    moved = {key: reading for key, reading in shown.items() if reading != start[key]}
    readings = contest.readings(position)
    phrases = {key: contest.gauges[key].phrase(readings[key]) for key in moved}
    return position_words(moved, phrases) if moved else "at the start"


def position_words(readings: Mapping[str, int | str], phrases: Mapping[str, str]) -> str:
    """`when you have taken 18 damage and he has taken 14`."""
    clauses = {key: _clause(key, readings[key], phrases[key]) for key in readings}
    if {"damage", "foe_damage"} <= clauses.keys():
        clauses["foe_damage"] = clauses["foe_damage"].removesuffix(" damage")
    if {readings.get("attacker"), readings.get("leader")} <= {"you", "foe"}:
        clauses["attacker"] += " first" if readings["attacker"] == readings["leader"] else " second"
        del clauses["leader"]
    return f"when {listing(clauses.values(), 'and')}" if readings else "the start"


def _clause(key: str, reading: int | str, phrase: str) -> str:
    """One gauge's reading as a clause, given the gauge's own phrase for it."""
    label = phrase.removesuffix(f" {reading}").removesuffix(":")
    if key in _AMOUNTS:
        return _AMOUNTS[key].format(reading)
    if reading in _WORDS.get(key, {}):
        return _WORDS[key][str(reading)]
    if key == "stunned":
        return "the attacker is stunned" if reading else "nobody is stunned"
    if not (owned := _LABEL.fullmatch(label)):
        return f"nobody is {label}" if reading == "nobody" else f"the {label} is {reading}"
    if owned[3] not in _OWNED:
        return f"{label.replace('foe', 'your foe')} is {reading}"
    said = "is unhampered" if reading == "none" else _OWNED[owned[3]].format(reading)
    if owned[2]:
        return f"{'your' if owned[1] == 'your' else 'foe'} {owned[2]}{said}"
    if owned[1] == "your":
        return "you " + re.sub(r"^is", "are", re.sub(r"^has", "have", said))
    return f"he {said}"
