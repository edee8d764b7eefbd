"""A position in a sentence, said to YOU."""

import re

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
_STATES = {"none": "is unhampered", "down": "is down"}  # readings that are no amount
# A member's gauge has his name, or his number where a name would not tell: "foe's #2 damage".
_LABEL = re.compile(r"(your|foe's) (#\d+ )?(.*?)(?: \((.*)\))?")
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
    readings = {key: reading for key, reading in shown.items() if reading != start[key]}
    if not readings:
        return "at the start"
    numbers = contest.readings(position)
    phrases = {key: contest.gauges[key].phrase(numbers[key]) for key in readings}
    clauses = {key: _clause(key, readings[key], phrases[key]) for key in readings}
    if {"damage", "foe_damage"} <= clauses.keys():
        clauses["foe_damage"] = clauses["foe_damage"].removesuffix(" damage")
    if {readings.get("attacker"), readings.get("leader")} <= {"you", "foe"}:
        clauses["attacker"] += " first" if readings["attacker"] == readings["leader"] else " second"
        del clauses["leader"]
    return f"when {listing(clauses.values(), 'and')}"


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
    whose, number, noun, member = owned.groups()
    if noun not in _OWNED:
        return f"{label.replace('foe', 'your foe', 1)} is {reading}"
    said = _STATES.get(str(reading)) or _OWNED[noun].format(reading)
    if member:
        return f"{member} {said}"
    if number:
        return f"{'your' if whose == 'your' else 'foe'} {number}{said}"
    if whose == "your":
        return "you " + re.sub(r"^is", "are", re.sub(r"^has", "have", said))
    return f"he {said}"
