"""A fighter caught in melee, who wants to get away or to draw his pistol.

The page tells both scenes but gives no figures, so all of this is our ruling.
"""

from collections import defaultdict
from collections.abc import Mapping

from payoffs.contest.contest import Side
from payoffs.contest.dice import Dice, Roll, ways
from payoffs.text.spelling import fold
from payoffs.traveller.fighter import Traveller
from payoffs.traveller.phases import Phase
from payoffs.traveller.resolution import Duel, Odds, Outcome, Rolled
from payoffs.traveller.rules import TravellerRules
from payoffs.traveller.techniques import PISTOL, WAIT, Technique

TRY = "try"
FLEE, DRAW, SHOOT, DISARM = "Try to Flee", "Try to Draw", "Try to Shoot", "Disarm"


def duel_of(
    fighters: tuple[Traveller, Traveller], rules: TravellerRules, moves: Mapping[str, Technique]
) -> Duel:
    """The plain duel, or the scene that the rules ask for."""
    return (Duel if rules.scene == "off" else Scene)(fighters, rules, moves)


def scene_moves(rules: TravellerRules, known: Mapping[str, Technique]) -> dict[str, Technique]:
    """The known moves with the scene's. A campaign's own Disarm keeps its figures."""
    if rules.scene == "off":
        return dict(known)
    attempt = Technique(FLEE, TRY, rules.try_penalty, bal=rules.try_bal, common=True, note="ours")
    shot = attempt._replace(name=SHOOT, pen=rules.pistol_pen, dv=rules.pistol_dv, needs=PISTOL)
    tries = [attempt] if rules.scene == "flee" else [attempt._replace(name=DRAW), shot]
    ours = Technique(
        DISARM, "grapple", rules.disarm_df, rules.disarm_atk, bal=1, common=True, note="ours"
    )
    disarm = next((move for move in known.values() if fold(move.name) == fold(DISARM)), ours)
    first = {move.name: move for move in tries}  # of equally good moves, he should try
    return first | dict(known) | first | {disarm.name: disarm._replace(disarm=True)}


class Scene(Duel):
    """A duel in which one fighter may also try to flee, or to draw and shoot."""

    caught: Side

    def __init__(
        self,
        fighters: tuple[Traveller, Traveller],
        rules: TravellerRules,
        techniques: Mapping[str, Technique],
    ) -> None:
        self.caught, self._holstered = Side[rules.caught.upper()], rules.scene == "pistol"
        super().__init__(fighters, rules, scene_moves(rules, techniques))
        self.disarms = any(move.disarm for side in Side for move in self.open[side])

    @property
    def gauges(self) -> list[str]:
        return [*super().gauges, "stunned", *(["drawn"] if self._holstered else [])]

    def _draws(self, side: Side) -> bool:
        """Whether he is the one who has a pistol to draw."""
        return self._holstered and side is self.caught

    def lacks(self, side: Side, move: Technique) -> str:
        if move.kind == TRY and side is not self.caught:
            return "is for the fighter who is caught"
        if move.needs == PISTOL and self._draws(side):
            return ""
        return super().lacks(side, move)

    def hindrance(self, side: Side, move: Technique, phase: Phase) -> str:
        if move.name == DRAW and (phase.drawn or phase.is_disarmed(side)):
            return "he is disarmed" if phase.is_disarmed(side) else "he has drawn already"
        if move.needs == PISTOL and self._draws(side) and not phase.drawn:
            return "he has not drawn his pistol"
        return super().hindrance(side, move, phase)

    def armed(self, side: Side, phase: Phase) -> bool:
        if not self._draws(side):
            return super().armed(side, phase)
        return bool(phase.drawn or self.fighters[side].weapon) and not phase.is_disarmed(side)

    def try_chance(self, phase: Phase, move: Technique) -> float:
        """The chance that a try works. It is certain while the attacker is stunned."""
        return 1.0 if phase.stunned else self.chance(self.footing_dm(self.caught, move))

    def stuns(self, move: Technique, damage: int) -> bool:
        """Whether a move stuns, by doing so much damage."""
        # Not a shot: it could not miss a stunned man, so one stun would settle the scene.
        return move.attacks and damage >= self.rules.stun_damage

    def _tried(self, move: Technique, works: bool, thrown: int = 0) -> Outcome:
        """What comes of a try, given any roll for its damage."""
        change = self._spent(self.caught, move.bal)
        if not works:
            return Outcome(change)
        change = change._replace(fled=move.name == FLEE, drawn=int(move.name == DRAW))
        return Outcome(change, self.damage(move, thrown, self.armor_share(self.caught, move)))

    def _with_stun(self, phase: Phase, side: Side, move: Technique, result: Outcome) -> Outcome:
        """An outcome with the stun that it starts, or what is left of one."""
        left = phase.stunned
        if side is self.caught:
            stuns = self.stuns(move, result.damage)
            left = self.rules.stun_actions if stuns else max(0, left - 1)
        return Outcome(result.change._replace(stunned=left), result.damage)

    def roll(self, phase: Phase, side: Side, own: str, other: str, dice: Dice) -> Rolled:
        move = self.technique(own)
        if own == WAIT:
            rolled = Rolled(Outcome(self._spent(side, 0)), 0, None, None)
        elif move.kind == TRY:
            rolled = self._roll_try(phase, move, dice)
        else:
            rolled = super().roll(phase, side, own, other, dice)
        return rolled._replace(result=self._with_stun(phase, side, move, rolled.result))

    def _roll_try(self, phase: Phase, move: Technique, dice: Dice) -> Rolled:
        side = self.caught
        dm = self.footing_dm(side, move)
        roll = (
            None
            if phase.stunned
            else dice(self.task(side, move.name.removeprefix("Try ").lower(), dm))
        )
        margin = 0 if roll is None else self.margin(roll, dm)
        wounds = margin is not None and move.dv and self.armor_share(side, move)
        thrown = dice(Roll(side, move.dv, "for damage")) if wounds else None
        result = self._tried(move, margin is not None, thrown or 0)
        return Rolled(result, dm, roll, margin, damage_roll=thrown)

    def _weighed(self, phase: Phase, side: Side, move: Technique, other: str, dm: int) -> Odds:
        plain: list[tuple[Outcome, float]]
        if move.name == WAIT:
            plain = [(Outcome(self._spent(side, 0)), 1.0)]
        elif move.kind == TRY:
            works = self.try_chance(phase, move)
            plain = [(self._tried(move, False), 1 - works)] + [
                (self._tried(move, True, thrown), works * count / 6**move.dv)
                for thrown, count in ways(move.dv).items()
            ]
        else:
            plain = list(super()._weighed(phase, side, move, other, dm).items())
        odds: defaultdict[Outcome, float] = defaultdict(float)
        for result, chance in plain:
            odds[self._with_stun(phase, side, move, result)] += chance
        return odds
