"""Read a position of a fight with sides from the options that describe it."""

import re
from collections.abc import Mapping

from payoffs.contest.contest import Side
from payoffs.gurps.sides.gauntlet import DUEL_KEYS, WAVES, Gauntlet, duel_state, from_duel
from payoffs.gurps.sides.members import Bout, Member, key_of
from payoffs.system.state import State
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import counted, fold, quote, whole

_NOUNS = ("damage", "ht_damage", "condition")
_UNSAID = ("0", "none", "nobody")


def read_state(asked: Mapping[str, object], gauntlet: Gauntlet) -> State:
    asked = dict(asked)
    yours, his = (_wave(asked, gauntlet, side) for side in Side)
    present = gauntlet.whole((yours, his))
    state = gauntlet.opening(present)
    for side in Side:
        wave = present.of(side)
        said = {noun: _each(asked, gauntlet, wave, noun) for noun in _NOUNS}
        for member in wave:
            own = {noun: said[noun][member.number] for noun in said if member.number in said[noun]}
            if len(wave) == 1:
                state = _placed(state, gauntlet, member, own, may_fall=False)
            else:
                with within(member.name):
                    state = _placed(state, gauntlet, member, own, may_fall=True)
        if not any(member.stands(state) for member in wave):
            later = f" Name the next with --{fold(WAVES[side])}." * (WAVES[side] in state)
            raise SizeupError(
                f"--{'foe-' * side}damage leaves nobody of that wave standing.{later}"
            )
    bout = gauntlet.bout(state)
    # What is left is read as for one against one, which refuses whatever does not apply.
    pair = Bout(bout.waves, (bout.of(Side.YOU)[0], bout.of(Side.FOE)[0]))
    own_keys = duel_state(pair, state).keys() - {"turn", *DUEL_KEYS}
    shared = gauntlet.duel(pair).state(asked)
    if not bout.is_duel and (key := next((key for key in DUEL_KEYS if shared.get(key)), None)):
        flag = next(f"--{fold(each)}" for each in (key, *DUEL_KEYS) if each in asked)
        raise SizeupError(f"{flag} does not apply: nobody sizes up or banks while three stand.")
    return from_duel(pair, state, {**shared, **{k: duel_state(pair, state)[k] for k in own_keys}})


def _wave(asked: dict[str, object], gauntlet: Gauntlet, side: Side) -> int:
    key, count = WAVES[side], len(gauntlet.waves[side])
    if count == 1 and str(asked.get(key, 1)) != "1":
        other = f" For the other side's, give --{fold(WAVES[side.other])}."
        raise SizeupError(
            f"--{fold(key)} needs {'FOE' if side else 'YOU'} to come in waves."
            + other * (len(gauntlet.waves[side.other]) > 1)
        )
    return whole(asked.pop(key, 1), f"--{fold(key)}", 1, count) - 1


def _each(
    asked: dict[str, object], gauntlet: Gauntlet, wave: tuple[Member, ...], noun: str
) -> dict[int, str]:
    """By each member's number, what was said of him: in a list, or under his own key."""
    side, said = wave[0].side, {}
    if (listed := asked.pop(key := key_of(side, 1, noun), None)) is not None:
        text = ",".join(map(str, listed)) if isinstance(listed, list | tuple) else str(listed)
        said = dict(enumerate(re.split(r"\s*[,;]\s*|\s+", text.strip()), 1))
        if len(said) > len(wave):
            raise SizeupError(
                f"--{fold(key)} {quote(text)} is for {len(said)} fighters, and that wave has"
                f" {counted(len(wave), 'fighter')}."
            )
    for number in gauntlet.numbers(side)[1:]:
        if (value := asked.pop(key_of(side, number, noun), None)) is None:
            continue
        if number > len(wave) and fold(str(value)) not in _UNSAID:
            raise SizeupError(f"that wave has no fighter {number}.")
        said[number] = str(value)
    return said


def _placed(
    state: State, gauntlet: Gauntlet, member: Member, said: Mapping[str, str], may_fall: bool
) -> dict[str, int]:
    fighter, flag = member.fighter, f"--{'foe-' * member.side}"
    text = said.get("damage", fighter.damage)
    if may_fall and fold(str(text)) in ("down", "out"):
        text = fighter.collapses_at
    damage = whole(text, f"{flag}damage", 0, 1000 if may_fall else fighter.collapses_at - 1)
    if damage >= fighter.collapses_at:
        return member.marked(state, *member.when_down)
    forced = whole(said.get("ht_damage", 0), "the HT lost", 0, min(damage, fighter.ht - 1))
    on_ht = max(forced, damage - fighter.st + 1)
    state = member.marked(state, damage - on_ht, on_ht)
    if condition := gauntlet.conditions.read(said.get("condition", "none"), f"{flag}condition"):
        state[member.key("condition")] = condition
    return state
