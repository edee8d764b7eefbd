"""Read a position of a tactical contest from the options that describe it."""

from collections.abc import Mapping

import numpy as np

from payoffs.gurps import resolution
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.resolution import LOOKS
from payoffs.gurps.scoreboards import Dial, Scoreboard
from payoffs.system.state import PositionOption, State, refuse_option
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, look_up, whole

OPTIONS = {
    "damage": PositionOption(
        "N", "Damage that YOU has taken, ST first. For several: 5,0 or 5,down."
    ),
    "foe_damage": PositionOption("N", "Damage that the foe has taken."),
    "sees": PositionOption("you|foe|nobody", "Who has the look."),
    "bank": PositionOption("N", "Points that YOU has banked."),
    "foe_bank": PositionOption("N", "Points that the foe has banked."),
    "condition": PositionOption("NAME[:N]", "The effect that YOU is under, and its turns left."),
    "foe_condition": PositionOption("NAME[:N]", "The effect that the foe is under."),
    "turn": PositionOption("N", "The turn about to be played, from 1."),
    "round": PositionOption("N", "The round, from 1."),
    "tally": PositionOption(
        "N", "The evader's tally, YOU's lead in a tug, or his total in a race."
    ),
    "foe_tally": PositionOption("N", "The foe's total."),
    "wave": PositionOption("N", "Which of YOU's waves is up, from 1."),
    "foe_wave": PositionOption("N", "Which of the foe's waves is up."),
}
_SUFFERED = ("condition", "foe_condition")
_NEEDS = {
    "bank": "--rule bank=next-turn or bank=any-time",
    "foe_bank": "--rule bank=next-turn or bank=any-time",
    "turn": "a turn limit, such as --rule turns=20",
    "sees": "sizing up, which is off",
    **dict.fromkeys(["wave", "foe_wave"], "a side in waves, such as 'thug then boss'"),
}


def read_state(
    asked: Mapping[str, object],
    contest: str,
    scoreboard: Scoreboard,
    sides: tuple[Maneuvers, Maneuvers],
) -> State:
    rules, dials, asked = scoreboard.rules, scoreboard.dials, dict(asked)
    if rules.bank != "off":
        dials["bank"] = Dial("your bank", 0, sides[0].bank_limit)
        dials["foe_bank"] = Dial("foe's bank", 0, sides[1].bank_limit)
    if contest == "tug" and "foe_tally" in asked:  # one lead, however it is told
        yours, his = (whole(asked.pop(k, 0), fold(k), -400, 400) for k in ("tally", "foe_tally"))
        asked["tally"] = yours - his
    if contest == "boxing" and "round" in asked and "turn" not in asked:
        rounds = -(-dials["turn"].most // rules.round_length)
        asked["turn"] = (
            whole(asked.pop("round"), "--round", 1, rounds) - 1
        ) * rules.round_length + 1
    conditions = sides[0].conditions
    suffered = {key: conditions.read(asked.pop(key, "none"), f"--{fold(key)}") for key in _SUFFERED}
    suffered = suffered if len(conditions) > 1 else {}
    known = [*dials, *(["sees"] if rules.sizing_up != "off" else []), *suffered]
    for key in asked:
        if key in _NEEDS and key not in known:
            raise SizeupError(f"--{fold(key)} needs {_NEEDS[key]}.")
        if key == "round" and contest == "boxing":
            raise SizeupError("--turn counts from the start of the bout, so drop --round.")
        if key not in known:
            refuse_option(key, contest, (key for key in known if "ht_" not in key))
    state = {
        key: whole(
            asked.get(key, max(dial.start, dial.least)), f"--{fold(key)}", dial.least, dial.most
        )
        for key, dial in dials.items()
    }
    readings = scoreboard.readings(list(np.array(scoreboard.axes(state))))
    state |= {key: int(reading) for key, reading in readings.items()}
    if "sees" in asked:
        looks = {word: index for index, word in enumerate(LOOKS)} | {"none": 0}
        state["sees"] = look_up(str(asked["sees"]), looks, "--sees value")
    elif "sees" in known:
        state["sees"] = _look_from_banks(state, sides) if rules.bank == "next-turn" else 0
    return state | suffered


def _look_from_banks(state: State, sides: tuple[Maneuvers, Maneuvers]) -> int:
    """A next-turn bank is what was held back last turn, so the banks tell who has the look."""
    level, foe_level = sides[0].level, sides[1].level
    spent, foe_spent = np.array([level - state["bank"], foe_level - state["foe_bank"]])
    return int(resolution.look(sides[0].rules, level, spent, foe_level, foe_spent))
