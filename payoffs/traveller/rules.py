"""Every setting of the MegaTraveller duel."""

from dataclasses import dataclass

from payoffs.system.settings import MOST_TURNS, Settings, number, one_of, setting
from payoffs.text.spelling import listing, share

CONTEST = "traveller"
MOST_DICE = 20
MODIFIER = number(-20, 20)
AMOUNT = number(0, 20)
PEN = number(0, 200)
DICE = number(0, MOST_DICE)
_OF_SCENES = (
    "caught",
    "try-penalty",
    "try-bal",
    "stun-damage",
    "stun-actions",
    "disarm-df",
    "disarm-atk",
)


@dataclass(frozen=True, kw_only=True)
class TravellerRules(Settings):
    blows: str = setting(
        "declared",
        one_of("declared", "secret"),
        "declared: the defender hears the blow first; secret: both choose at once",
    )
    rounds: int = setting(20, number(1, MOST_TURNS), "rounds before it is a draw")
    draw: float = setting(0.5, share, "what a draw is worth to YOU")
    actions: int = setting(2, number(1, 4), "actions that each fighter takes in a round")
    lead_on: int = setting(4, number(1, 7), "the coin: YOU leads a round on this or more on 1d6")
    target: int = setting(7, number(2, 20), "what 2D + DM must reach")
    dm_limit: int = setting(8, AMOUNT, "largest DM, up or down")
    fumble: int = setting(2, number(0, 12), "a natural roll of this or less always fails")
    stat_step: int = setting(5, number(1, 40), "points of Str or Dex for each +1")
    to_hit_penalty: int = setting(1, MODIFIER, "taken off every roll to hit")
    prone_bonus: int = setting(2, MODIFIER, "to hit a prone fighter")
    held_bonus: int = setting(0, MODIFIER, "to hit a held fighter")
    untrained_penalty: int = setting(4, AMOUNT, "for a move outside the fighter's art")
    full_pen: int = setting(2, number(1, 20), "Pen of this many times the armor does full damage")
    low_pen_share: float = setting(0.5, share, "damage done by less Pen, if it matches the armor")
    block_share: float = setting(0.5, share, "damage that gets past a successful Block")
    catch_share: float = setting(0.25, share, "damage that gets past a successful Catch")
    push_share: float = setting(0.0, share, "damage that gets past a successful Push Away Blow")
    parry_share: float = setting(0.0, share, "damage that gets past a successful Parry")
    feint_imbalance: int = setting(5, AMOUNT, "imbalance that a Feint gives the defender")
    feint_atk: int = setting(0, MODIFIER, "a Feint's Atk")
    gutshot_atk: int = setting(0, MODIFIER, "a Gutshot's Atk")
    pistol_pen: int = setting(2, PEN, "a Gutshot's Pen")
    pistol_dv: int = setting(3, DICE, "a Gutshot's dice of damage")
    slap_damage: int = setting(1, AMOUNT, "points of damage that a Slap starts from")
    out_at: float = setting(0.5, share, "share of Str + Dex + End that puts a fighter out")
    level_teaches: int = setting(4, number(1, 40), "in build, DF of moves that a skill level buys")
    scene: str = setting(
        "off",
        one_of("off", "flee", "pistol"),
        "what a fighter caught in melee is after: off, flee or pistol",
    )
    caught: str = setting("you", one_of("you", "foe"), "in a scene, who is after that: you or foe")
    try_penalty: int = setting(2, MODIFIER, "in a scene, taken off a try to flee, draw or shoot")
    try_bal: int = setting(2, AMOUNT, "in a scene, imbalance that a try costs")
    stun_damage: int = setting(3, number(1, 200), "in a scene, damage that stuns his attacker")
    stun_actions: int = setting(1, number(1, 4), "in a scene, how many of his actions a stun frees")
    disarm_df: int = setting(0, MODIFIER, "in a scene, the DF of the Disarm grapple")
    disarm_atk: int = setting(2, MODIFIER, "in a scene, its Atk")

    def notes(self, contest: str) -> list[str]:
        idle = [key for key in self.differences(contest) if key in _OF_SCENES]
        if self.scene != "off" or not idle:
            return []
        return [f"There is no scene, so {listing(idle, 'and')} cannot matter."]
