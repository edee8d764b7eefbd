"""Read where a duel stands from the options that describe it."""

from collections.abc import Mapping

from payoffs.system.state import PositionOption, State, refuse_option
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, look_up, whole, yes
from payoffs.traveller.phases import NOBODY, WHO
from payoffs.traveller.resolution import Duel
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
_NEEDS = {
    "disarmed": "a scene with a weapon in it, or a campaign in which some move has disarm = true",
    "stunned": "--scene flee or --scene pistol",
    "drawn": "--scene pistol",
}
_INSTEAD = {
    "turn": "it goes by rounds, so give --round",
    "sees": "who sees is a rule, --rule blows=declared or blows=secret",
}


def read_state(asked: Mapping[str, object], duel: Duel) -> State:
    amounts = {
        "round": (1, duel.rules.rounds),
        "damage": (0, duel.out_at[0] - 1),
        "foe_damage": (0, duel.out_at[1] - 1),
        "action": (1, duel.rules.actions),
        "imbalance": (0, _MOST_IMBALANCE),
        "foe_imbalance": (0, _MOST_IMBALANCE),
        "stunned": (0, duel.rules.stun_actions),
    }
    start = {"damage": duel.fighters[0].damage, "foe_damage": duel.fighters[1].damage}
    for (key, damage), fighter, out_at in zip(
        start.items(), duel.fighters, duel.out_at, strict=True
    ):
        if damage >= out_at and key not in asked:
            raise SizeupError(f"{fighter.title} is out already: it takes {out_at} damage.")
    used, asked = ["round", *start, *duel.gauges], dict(asked)
    if str(asked.get("stunned")).lower() in ("you", "foe") and duel.caught is not None:
        if fold(str(asked["stunned"])) == duel.rules.caught:
            raise SizeupError("only the attacker of the fighter who is caught can be stunned.")
        asked["stunned"] = duel.rules.stun_actions
    people = {
        "attacker": WHO[:3],
        "leader": WHO[:3],
        "prone": WHO,
        "held": WHO[:3],
        "disarmed": WHO,
    }
    for key in asked:
        if key in _INSTEAD:
            raise SizeupError(f"--{key} does not apply to the {CONTEST} contest: {_INSTEAD[key]}.")
        if key in _NEEDS and key not in used:
            raise SizeupError(f"--{key} needs {_NEEDS[key]}.")
        if key not in used:
            refuse_option(
                key, CONTEST, (key for key in [*amounts, *people, "drawn"] if key in used)
            )
    state = {
        key: whole(asked.get(key, start.get(key, least)), f"--{fold(key)}", least, most)
        for key, (least, most) in amounts.items()
    }
    state["drawn"] = int(yes(asked.get("drawn", False), "--drawn"))
    state |= {key: _person(asked.get(key, NOBODY), key, words) for key, words in people.items()}
    state["attacker"] = state["attacker"] or state["leader"]
    state["leader"] = state["leader"] or state["attacker"]
    if state["action"] > 1 and not state["attacker"]:
        raise SizeupError("--action needs --attacker you or --attacker foe, to say whose it is.")
    if state["held"] and not duel.holds:
        raise SizeupError("--held needs a campaign in which some move has hold = true.")
    return {key: state[key] for key in used}


def _person(value: object, key: str, words: tuple[str, ...]) -> int:
    """A word, or the reading itself, so that a state can be asked for again."""
    if isinstance(value, int) and 0 <= value < len(words):
        return value
    readings = {word: reading for reading, word in enumerate(words)}
    return NOBODY if fold(str(value)) == "none" else look_up(str(value), readings, f"--{key} value")
