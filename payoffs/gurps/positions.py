"""Read a position of a tactical contest from the options that describe it."""

import re
from collections.abc import Mapping

from payoffs.contest.contest import Side
from payoffs.gurps.effects import NO_EFFECT
from payoffs.gurps.gauntlet import Boxing
from payoffs.gurps.members import Bout, Member
from payoffs.gurps.scoreboard import WAVE_KEYS, Scoreboard
from payoffs.gurps.tallies import Tally, Tug
from payoffs.gurps.turn import Slip, look
from payoffs.system.state import LOOKS, PositionOption, State, key_of, refuse_option
from payoffs.text.errors import Message, OptionName, SizeupError, within
from payoffs.text.spelling import counted, fold, look_up, quote, whole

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
_A_BANK = Message(OptionName("rules", {"bank": "next-turn"}), " or bank=any-time")
_WAVES = "a side in waves, such as 'thug then boss'"
_NEEDS = {
    "bank": _A_BANK,
    "foe_bank": _A_BANK,
    "turn": Message("a turn limit, such as ", OptionName("rules", {"turns": 20})),
    "sees": "sizing up, which is off",
    "wave": _WAVES,
    "foe_wave": _WAVES,
}
_UNSAID = ("0", "none", "nobody")


def read_state(asked: Mapping[str, object], contest: str, scoreboard: Scoreboard) -> State:
    """The start, but for the options asked. Refuses any that does not apply."""
    unread = dict(asked)  # each reader takes its own options out
    yours, his = (_read_wave(unread, scoreboard, side) for side in Side)
    present = scoreboard.whole((yours, his))
    state = scoreboard.opening(present)
    known = [key for key in state if key in OPTIONS]
    if "turn" in state:
        state["turn"] = _read_turn(unread, scoreboard)
    if isinstance(scoreboard, Tally):
        state |= _read_tallies(unread, scoreboard)
    else:
        for side in Side:
            state = _read_wounds(unread, scoreboard, present.of(side), state)
    for side in Side:
        state |= _read_conditions(unread, scoreboard, present.of(side), state)
    state |= _read_banks_and_look(unread, scoreboard.bout(state), state)
    for key in unread:
        if key in _NEEDS:
            raise SizeupError(OptionName(key), " needs ", _NEEDS[key], ".")
        refuse_option(key, contest, known)
    return state


def _read_wave(unread: dict[str, object], scoreboard: Scoreboard, side: Side) -> int:
    """Which of a side's waves is up, from 0."""
    if scoreboard.is_one_on_one:
        return 0
    option, count = OptionName(WAVE_KEYS[side]), len(scoreboard.waves[side])
    wave = unread.pop(option.name, 1)
    if count == 1 and str(wave) != "1":
        fault = Message(option, f" needs {side.name} to come in waves.")
        if len(scoreboard.waves[side.other]) == 1:
            raise SizeupError(fault)
        other = OptionName(WAVE_KEYS[side.other])
        raise SizeupError(fault, " For the other side's, give ", other, ".")
    return whole(wave, option, 1, count) - 1


def _read_turn(unread: dict[str, object], scoreboard: Scoreboard) -> int:
    """The turn, which in boxing may be given by its round."""
    last, length = scoreboard.rules.last_turn or 1, scoreboard.rules.round_length
    if not (isinstance(scoreboard, Boxing) and "round" in unread):
        return whole(unread.pop("turn", 1), OptionName("turn"), 1, last)
    if "turn" in unread:
        turn, round = OptionName("turn"), OptionName("round")
        raise SizeupError(turn, " counts from the start of the bout, so drop ", round, ".")
    rounds = (last - 1) // length + 1
    return (whole(unread.pop("round"), OptionName("round"), 1, rounds) - 1) * length + 1


def _read_tallies(unread: dict[str, object], tally: Tally) -> dict[str, int]:
    if isinstance(tally, Tug) and "foe_tally" in unread:  # one lead, however it is told
        keys = ("tally", "foe_tally")
        yours, his = (whole(unread.pop(key, 0), OptionName(key), -400, 400) for key in keys)
        unread["tally"] = yours - his
    return {
        key: whole(unread.pop(key, 0), OptionName(key), dial.readings[0], dial.readings[-1])
        for key, dial in tally.dials.items()
    }


def _read_wounds(
    unread: dict[str, object], scoreboard: Scoreboard, wave: tuple[Member, ...], state: State
) -> dict[str, int]:
    """The state with the wounds of one side's wave."""
    side, state = wave[0].side, dict(state)
    damages = _said_of_each(unread, scoreboard, wave, "damage")
    on_ht = _said_of_each(unread, scoreboard, wave, "ht_damage")
    for member in wave:
        said = damages.get(member.number, member.fighter.damage), on_ht.get(member.number, 0)
        if len(wave) == 1:
            state = _wounded(state, member, *said, may_be_down=False)
        else:
            with within(member.name):
                state = _wounded(state, member, *said, may_be_down=True)
    if not any(member.body.stands(state) for member in wave):
        option = OptionName(key_of(side, 1, "damage"))
        fault = Message(option, " leaves nobody of that wave standing.")
        if WAVE_KEYS[side] in state:
            raise SizeupError(fault, " Name the next with ", OptionName(WAVE_KEYS[side]), ".")
        raise SizeupError(fault)
    return state


def _wounded(
    state: State, member: Member, damage: object, on_ht: object, may_be_down: bool
) -> dict[str, int]:
    """The state with so much damage on a member, at least `on_ht` of it on HT."""
    fighter, option = member.fighter, OptionName(key_of(member.side, 1, "damage"))
    if may_be_down and fold(str(damage)) in ("down", "out"):
        return member.body.fallen(state)
    total = whole(damage, option, 0, 1000 if may_be_down else fighter.collapses_at - 1)
    if total >= fighter.collapses_at:
        return member.body.fallen(state)
    ht = max(whole(on_ht, "the HT lost", 0, min(total, fighter.ht - 1)), total - fighter.st + 1)
    return member.body.marked(state, total - ht, ht)


def _read_conditions(
    unread: dict[str, object], scoreboard: Scoreboard, wave: tuple[Member, ...], state: State
) -> dict[str, int]:
    """The conditions of those who stand in one side's wave."""
    said = _said_of_each(unread, scoreboard, wave, "condition")
    option, found = OptionName(key_of(wave[0].side, 1, "condition")), {}
    for member in wave:
        condition = scoreboard.conditions.read(said.get(member.number, "none"), option)
        if condition and member.body.stands(state):
            found[member.moves.condition_key] = condition
    return found


def _said_of_each(
    unread: dict[str, object], scoreboard: Scoreboard, wave: tuple[Member, ...], noun: str
) -> dict[int, object]:
    """By each member's number, what was said of him: in a list, or under his own key."""
    side = wave[0].side
    option, said = OptionName(key_of(side, 1, noun)), dict[int, object]()
    listed = unread.pop(option.name, None)
    if listed is not None and scoreboard.is_one_on_one:
        said[1] = listed
    elif listed is not None:
        text = ",".join(map(str, listed)) if isinstance(listed, list | tuple) else str(listed)
        said.update(enumerate(re.split(r"\s*[,;]\s*|\s+", text.strip()), 1))
        if len(said) > len(wave):
            raise SizeupError(
                option,
                f" {quote(text)} is for {len(said)} fighters, and that wave has"
                f" {counted(len(wave), 'fighter')}.",
            )
    for number in range(2, scoreboard.lineups[side].width + 1):
        if (value := unread.pop(key_of(side, number, noun), None)) is None:
            continue
        if number > len(wave) and fold(str(value)) not in _UNSAID:
            raise SizeupError(f"that wave has no fighter {number}.")
        said[number] = value
    return said


def _read_banks_and_look(unread: dict[str, object], bout: Bout, state: State) -> dict[str, int]:
    keys = [key for key in ("sees", "bank", "foe_bank") if key in state]
    if not bout.is_duel:
        for key in keys:
            if fold(str(unread.pop(key, 0))) not in _UNSAID:
                fault = " does not apply: nobody sizes up or banks while three stand."
                raise SizeupError(OptionName(key), fault)
        return {}
    found = {
        key: whole(unread.pop(key, 0), OptionName(key), 0, member.moves.bank_limit)
        for key, member in zip(("bank", "foe_bank"), bout.members, strict=True)
        if key in keys
    }
    rules = bout.members[0].moves.rules
    if "sees" in keys and "sees" in unread:
        looks = {word: index for index, word in enumerate(LOOKS)} | {"none": 0}
        what = Message(OptionName("sees"), " value")
        found["sees"] = look_up(str(unread.pop("sees")), looks, what)
    elif rules.bank == "next-turn":
        # Such a bank is what was held back last turn, so the banks tell who has the look.
        you, foe = (
            member.play(Slip(0, 0, member.moves.level - bank, 0, NO_EFFECT))
            for member, bank in zip(bout.members, (found["bank"], found["foe_bank"]), strict=True)
        )
        found["sees"] = int(look(rules, you, foe))
    return found
