"""Read where a duel stands from the options that describe it."""

from collections.abc import Mapping

from payoffs.system.state import PositionOption, State, refuse_option
from payoffs.text.errors import Message, OptionName, SizeupError
from payoffs.text.spelling import fold, look_up, whole, yes
from payoffs.traveller.duel import Duel
from payoffs.traveller.phases import BOARD, DAMAGE, NOBODY, WHO
from payoffs.traveller.rules import CONTEST

OPTIONS = {
    "damage": PositionOption("N", "Damage that YOU has taken."),
    "foe_damage": PositionOption("N", "Damage that the foe has taken."),
    "round": PositionOption("N", "The round, from 1."),
    "attacker": PositionOption("you|foe", "MegaTraveller: who is acting."),
    "leader": PositionOption("you|foe", "MegaTraveller: who won this round's coin."),
    "action": PositionOption("N", "MegaTraveller: which of his actions this is."),
    "prone": PositionOption("you|foe|both", "MegaTraveller: who is down."),
    "held": PositionOption("you|foe", "MegaTraveller: who is in a hold."),
    "imbalance": PositionOption("N", "MegaTraveller: YOU's imbalance."),
    "foe_imbalance": PositionOption("N", "MegaTraveller: the foe's imbalance."),
    "disarmed": PositionOption("you|foe|both", "MegaTraveller: who has lost his weapon."),
    "stunned": PositionOption("N", "In a scene: the attacker is stunned, for N actions."),
    "drawn": PositionOption("yes|no", "In a scene: whether the pistol is out."),
}
_MOST_IMBALANCE = 400
_PEOPLE = {"attacker": WHO[:3], "leader": WHO[:3], "prone": WHO, "held": WHO[:3], "disarmed": WHO}
_NEEDS = {
    "disarmed": "a scene with a weapon in it, or a campaign in which some move has disarm = true",
    "stunned": Message(OptionName("scene", "flee"), " or ", OptionName("scene", "pistol")),
    "drawn": OptionName("scene", "pistol"),
}
_INSTEAD = {
    "turn": Message("it goes by rounds, so give ", OptionName("round")),
    "sees": Message(
        "who sees is a rule, ", OptionName("rules", {"blows": "declared"}), " or blows=secret"
    ),
}


def read_state(asked: Mapping[str, object], duel: Duel) -> State:
    """The start, but for the options asked. Refuses any that does not apply."""
    used = [*BOARD, *duel.gauges]
    _check_options(asked, used)
    said = dict(asked)
    for key, fighter, out_at in zip(DAMAGE, duel.fighters, duel.out_at, strict=True):
        if fighter.damage >= out_at and key not in said:
            raise SizeupError(f"{fighter.title} is out already: it takes {out_at} damage.")
        said.setdefault(key, fighter.damage)
    if (stunned := fold(str(said.get("stunned")))) in ("you", "foe"):
        if stunned == duel.rules.caught:
            raise SizeupError("only the attacker of the fighter who is caught can be stunned.")
        said["stunned"] = duel.rules.stun_actions

    amounts = {
        "round": (1, duel.rules.rounds),
        "damage": (0, duel.out_at[0] - 1),
        "foe_damage": (0, duel.out_at[1] - 1),
        "action": (1, duel.rules.actions),
        "imbalance": (0, _MOST_IMBALANCE),
        "foe_imbalance": (0, _MOST_IMBALANCE),
        "stunned": (0, duel.rules.stun_actions),
    }
    state = {
        key: whole(said.get(key, least), OptionName(key), least, most)
        for key, (least, most) in amounts.items()
    }
    state["drawn"] = int(yes(said.get("drawn", False), OptionName("drawn")))
    state |= {key: _person(said.get(key, NOBODY), key) for key in _PEOPLE}
    state["attacker"] = state["attacker"] or state["leader"]
    state["leader"] = state["leader"] or state["attacker"]
    if state["action"] > 1 and not state["attacker"]:
        you, foe = OptionName("attacker", "you"), OptionName("attacker", "foe")
        raise SizeupError(
            OptionName("action"), " needs ", you, " or ", foe, ", to say whose it is."
        )
    if state["held"] and not duel.holds:
        needs = " needs a campaign in which some move has hold = true."
        raise SizeupError(OptionName("held"), needs)
    return {key: state[key] for key in used}


def _check_options(asked: Mapping[str, object], used: list[str]) -> None:
    """Refuse the first option that this duel has no use for."""
    for key in asked:
        if key in _INSTEAD:
            refusal = f" does not apply to the {CONTEST} contest: "
            raise SizeupError(OptionName(key), refusal, _INSTEAD[key], ".")
        if key in _NEEDS and key not in used:
            raise SizeupError(OptionName(key), " needs ", _NEEDS[key], ".")
        if key not in used:
            refuse_option(key, CONTEST, used)


def _person(value: object, key: str) -> int:
    """A reading of WHO, from its word or from itself, so that a state can be asked for again."""
    words = _PEOPLE[key]
    if isinstance(value, int) and 0 <= value < len(words):
        return value
    if fold(str(value)) == "none":
        return NOBODY
    readings = {word: reading for reading, word in enumerate(words)}
    return look_up(str(value), readings, Message(OptionName(key), " value"))
