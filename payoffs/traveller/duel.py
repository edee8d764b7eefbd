"""Two fighters under the MegaTraveller rules: what each may play, and when the duel ends.

In a scene, one of them is caught in melee, and may also try to flee, or to draw and shoot.
"""

import math
from collections.abc import Hashable, Mapping
from typing import Any

from payoffs.contest.builder import Choice
from payoffs.contest.contest import Ending, Move, Side
from payoffs.system.lineup import told_apart
from payoffs.system.state import State
from payoffs.traveller.fighter import Traveller
from payoffs.traveller.phases import BOARD, Odds, Phase
from payoffs.traveller.rules import TravellerRules
from payoffs.traveller.techniques import (
    COIN,
    DRAW,
    FILLERS,
    NEVER,
    PISTOL,
    STAND_UP,
    TRY,
    WAIT,
    Technique,
    scene_moves,
)

DUST = 1e-9  # a share such as 1/3 is not exact, and three thirds must not round down to 0


class Duel:
    """The fighters, the rules and the techniques."""

    def __init__(
        self,
        fighters: tuple[Traveller, Traveller],
        rules: TravellerRules,
        techniques: Mapping[str, Technique],
    ) -> None:
        self.fighters, self.rules = fighters, rules
        titles = [fighter.title for fighter in fighters]
        self.names = [told_apart(titles[side], side, [titles[side.other]]) for side in Side]
        self.caught = None if rules.scene == "off" else Side[rules.caught.upper()]
        self._draws = self.caught if rules.scene == "pistol" else None  # his pistol is holstered
        moves = scene_moves(rules, techniques)
        self.techniques = {name: move.under(rules) for name, move in moves.items()}
        self.open = [[m for m in self.techniques.values() if not self.lacks(s, m)] for s in Side]
        self.holds = any(move.hold for move in moves.values())
        self.known_odds: dict[Hashable, Odds] = {}  # that actions have worked out
        self._choices: dict[Phase, Choice] = {}

        in_play = moves.values() if self.caught is None else self.open[0] + self.open[1]
        used = {
            "disarmed": any(move.disarm for move in in_play),
            "stunned": self.caught is not None,
            "drawn": self._draws is not None,
        }
        self.gauges = [key for key in Phase._fields if used.get(key, True)]

        bodies = (fighter.strength + fighter.dex + fighter.end for fighter in fighters)
        self.out_at = [max(1, math.ceil(body * rules.out_at - DUST)) for body in bodies]
        win, loss = Ending(1.0, "win", "knock-out"), Ending(0.0, "loss", "knock-out")
        self.endings: tuple[Ending, ...] = win, loss, Ending(rules.draw, "draw", "time")
        if rules.scene == "flee":
            away, still = (win, loss) if self.caught is Side.YOU else (loss, win)
            self.endings = win, loss, away._replace(how="escape"), still._replace(how="no escape")

    # The end

    def reached(self, round: Any, damage: Any, foe_damage: Any, fled: int) -> list[Any]:
        """For each ending, whether it has come. The first counts. It works on arrays too."""
        escape = [bool(fled)] if self.rules.scene == "flee" else []
        knock_outs = foe_damage >= self.out_at[Side.FOE], damage >= self.out_at[Side.YOU]
        return [*knock_outs, *escape, round > self.rules.rounds]

    def ending(self, state: State) -> Ending | None:
        """How the duel has ended; None if it goes on."""
        round, damage, foe_damage = (state[key] for key in BOARD)
        reached = self.reached(round, damage, foe_damage, state.get("fled", 0))
        return self.endings[reached.index(True)] if any(reached) else None

    # What may be played

    def choice(self, phase: Phase) -> Choice:
        """What each side may play in a phase, and who sees."""
        if phase not in self._choices:
            self._choices[phase] = self._choice(phase)
        return self._choices[phase]

    def _choice(self, phase: Phase) -> Choice:
        if (side := phase.actor) is None:
            return Choice([COIN], [COIN], length=0.0, asks=("", ""))

        def ready(owner: Side, moves: list[Technique]) -> list[str]:
            return [move.name for move in moves if not self.hindrance(owner, move, phase)]

        plight, sees, theirs, asks = self.plight(side, phase), None, [WAIT], ("", "")
        if plight == "stunned":
            own = [WAIT]
        elif plight == "held":
            own = ready(side, self.of_kind(side, "escape"))
            asks = "escape" if len(own) > 1 else "", ""
        elif plight == "prone":
            own = [STAND_UP]
        else:
            blows = self.blows(side, phase.is_prone(side.other))
            own = ready(side, self.of_kind(side, TRY) + blows)
            theirs = ready(side.other, self.of_kind(side.other, "defence"))
            asks = "move" if side is self.caught else "blow", "defence"
            sees = side.other if self.rules.blows == "declared" else None
        moves, length = (own, theirs), 1 / (2 * self.rules.actions)
        return Choice(moves[side], moves[side.other], sees, length, (asks[side], asks[side.other]))

    def options(self, phase: Phase, side: Side) -> list[Move]:
        """What a side may play in a phase, best liked first."""
        choice = self.choice(phase)
        return [move for move in self.moves(side) if move in (choice.foe if side else choice.you)]

    def moves(self, side: Side) -> list[str]:
        """All that a side may ever play, best liked first."""
        usable = (move for move in self.open[side] if move.kind != "escape" or self.holds)
        # A tie goes to the earlier move, which should be the defence that costs less balance.
        liked = sorted(usable, key=lambda move: move.bal if move.kind == "defence" else -1)
        return [*(move.name for move in liked), *FILLERS]

    def blows(self, side: Side, at_prone: bool) -> list[Technique]:
        """His attacks that can be thrown at a standing foe, or at a prone one."""
        return [m for m in self.open[side] if m.attacks and m.location(at_prone) != NEVER]

    def of_kind(self, side: Side, kind: str) -> list[Technique]:
        return [move for move in self.open[side] if move.kind == kind]

    def technique(self, move: Move) -> Technique:
        return FILLERS.get(str(move)) or self.techniques[str(move)]

    def lacks(self, side: Side, move: Technique) -> str:
        """Why he can never play a move; empty if he can."""
        if move.kind == TRY and side is not self.caught:
            return "is for the fighter who is caught"
        if move.needs == PISTOL and side is self._draws:
            return ""
        if move.only_disarms and not self.armed(side.other, Phase(drawn=1)):
            return "needs an armed foe"
        return self.fighters[side].lacks(move)

    def hindrance(self, side: Side, move: Technique, phase: Phase) -> str:
        """Why a move that is open to him is not so now, posture aside; empty if it is."""
        if move.needs == PISTOL and side is self._draws and not phase.drawn:
            return "he has not drawn his pistol"
        is_draw = move.kind == TRY and move.name == DRAW
        if (move.needs or is_draw) and phase.is_disarmed(side):
            return "he is disarmed"
        if is_draw and phase.drawn:
            return "he has drawn already"
        if move.only_disarms and not self.armed(side.other, phase):
            return "his foe holds no weapon"
        return ""

    def armed(self, side: Side, phase: Phase) -> bool:
        """Whether he holds a weapon that could be taken from him."""
        pistol = phase.drawn if side is self._draws else self.fighters[side].pistol
        return bool(pistol or self.fighters[side].weapon) and not phase.is_disarmed(side)

    def is_stunned(self, side: Side, phase: Phase) -> bool:
        return bool(phase.stunned) and side is not self.caught

    def plight(self, side: Side, phase: Phase) -> str:
        """What keeps him from attacking; empty if nothing."""
        if self.is_stunned(side, phase):
            return "stunned"
        if phase.is_held(side):
            return "held"
        return "prone" if phase.is_prone(side) else ""
