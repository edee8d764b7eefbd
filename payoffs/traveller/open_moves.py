"""Which moves are open to each fighter of a duel: at all, and in a phase."""

from collections.abc import Mapping

from payoffs.contest.contest import Side
from payoffs.traveller.fighter import Traveller
from payoffs.traveller.phases import Phase, who
from payoffs.traveller.rules import TravellerRules
from payoffs.traveller.techniques import NEVER, STAND_UP, WAIT, Technique

RISING = Technique(STAND_UP, "escape", common=True)
_FILLERS = {STAND_UP: RISING, WAIT: Technique(WAIT, "wait")}


class OpenMoves:
    caught: Side | None = None  # in a scene, he who wants to flee or draw

    def __init__(
        self,
        fighters: tuple[Traveller, Traveller],
        rules: TravellerRules,
        techniques: Mapping[str, Technique],
    ) -> None:
        self.fighters, self.rules = fighters, rules
        self.techniques = {name: move.under(rules) for name, move in techniques.items()}
        self.open = [[m for m in self.techniques.values() if not self.lacks(s, m)] for s in Side]
        self.disarms = any(move.disarm for move in techniques.values())
        self.holds = any(move.hold for move in techniques.values())

    def blows(self, side: Side, at_prone: bool) -> list[Technique]:
        return [m for m in self.open[side] if m.attacks and m.location(at_prone) != NEVER]

    def of_kind(self, side: Side, kind: str) -> list[Technique]:
        return [move for move in self.open[side] if move.kind == kind]

    def technique(self, name: str) -> Technique:
        return _FILLERS.get(name) or self.techniques[name]

    def lacks(self, side: Side, move: Technique) -> str:
        """Why he can never play a move; empty if he can."""
        if move.only_disarms and not self.armed(side.other, Phase(drawn=1)):
            return "needs an armed foe"
        return self.fighters[side].lacks(move)

    def hindrance(self, side: Side, move: Technique, phase: Phase) -> str:
        """Why a move that is open to him is not so now, posture aside; empty if it is."""
        if move.needs and phase.disarmed & who(side):
            return "he is disarmed"
        if move.only_disarms and not self.armed(side.other, phase):
            return "his foe holds no weapon"
        return ""

    def armed(self, side: Side, phase: Phase) -> bool:
        fighter = self.fighters[side]
        return bool(fighter.weapon or fighter.pistol) and not phase.disarmed & who(side)

    def is_stunned(self, side: Side, phase: Phase) -> bool:
        return bool(phase.stunned) and side is not self.caught

    def plight(self, side: Side, phase: Phase) -> str:
        """What keeps him from attacking; empty if nothing."""
        plights = {
            "stunned": self.is_stunned(side, phase),
            "held": phase.is_held(side),
            "prone": phase.is_prone(side),
        }
        return next((plight for plight, applies in plights.items() if applies), "")

    @property
    def gauges(self) -> list[str]:
        """The fields of a Phase that this duel uses."""
        return [*Phase._fields[:7], *["disarmed"] * self.disarms]
