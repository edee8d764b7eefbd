"""Which blows and defences a fighter may play, and which each temperament likes."""

from collections.abc import Sequence

from payoffs.contest.contest import Move, Side
from payoffs.system.referee import Repertoire
from payoffs.system.state import Named, State
from payoffs.text.spelling import in_full, listing, look_up
from payoffs.traveller.duel import Duel
from payoffs.traveller.phases import Phase
from payoffs.traveller.techniques import FILLERS, TRY, WAIT, Technique

TEMPERAMENTS = {  # these are ours; the page has none
    "berserker": "throws only his heaviest blows, and defends the simplest way",
    "cautious": "never risks more than 1 imbalance, and turns blows fully aside",
    "tactician": "feints or fells a steady foe, and defends to unbalance him",
    "show-off": "scorns any move with a DF under 2",
}


class Techniques(Repertoire):
    """One fighter's blows, defences and escapes. A move is a technique's name."""

    def __init__(self, duel: Duel, side: Side) -> None:
        self.duel, self.side, self.owner = duel, side, duel.fighters[side].title

    def read(self, text: str) -> Move:
        names = [*self.duel.techniques, *FILLERS]
        return look_up(in_full(text, names), {name: name for name in names}, "move")

    def objection(self, move: Move, state: State) -> str:
        phase = Phase.of(state)
        options = self._options(phase)
        awaits_a_try = move == WAIT and state.get("tries") and self.side is not phase.actor
        if move in options or awaits_a_try:
            return ""
        known = self.duel.techniques.get(str(move))
        if known and (lack := self.duel.lacks(self.side, known)):
            return f"it {lack}"
        if known and (hindrance := self.duel.hindrance(self.side, known, phase)):
            return hindrance
        if phase.actor is None:
            return "the coin has not yet said who attacks"
        if plight := self.duel.plight(phase.actor, phase):
            return f"the attacker is {plight}, which leaves only {listing(options)}"
        if self.side is not phase.actor:
            return f"the defender picks {listing(options)}"
        if known and known.attacks:
            posture = "prone" if phase.is_prone(self.side.other) else "standing"
            return f"it cannot be thrown at a {posture} fighter"
        return f"the attacker picks a blow, such as {self.duel.blows(self.side, False)[0].name}"

    def _options(self, phase: Phase) -> Sequence[Move]:
        choice = self.duel.choice(phase)
        return choice.foe if self.side else choice.you

    def named(self) -> tuple[Named, ...]:
        duel = self.duel
        idle = {"escape": not duel.holds, TRY: self.side is not duel.caught}
        moves = (move for move in duel.techniques.values() if not idle.get(move.kind))
        return tuple(Named(move.name, move.name, duel.lacks(self.side, move)) for move in moves)

    def needs_answer(self, move: Move) -> bool:
        return move not in [each.name for each in self.duel.of_kind(self.side, TRY)]

    def name(self, move: Move) -> str:
        return str(move) if move in self.duel.techniques else ""

    def suits(self, temperament: str, move: Move, state: State) -> bool:
        phase = Phase.of(state)
        if move in FILLERS or move not in (names := self._options(phase)):
            return move in FILLERS
        options = [self.duel.technique(name) for name in names]
        steady = phase.can_attack(self.side.other) and not phase.imbalance_of(self.side.other)
        return _suits(temperament, self.duel.technique(move), options, steady)


def _suits(temperament: str, move: Technique, options: Sequence[Technique], steady: bool) -> bool:
    """Whether a temperament likes a move among its `options`.

    A `steady` foe is upright, free and balanced.
    """
    if move.kind == TRY:  # whatever his temper, it is what he is here for
        return True
    options = [option for option in options if option.kind != TRY]
    if temperament == "berserker":
        if move.attacks:
            return move.dv == max(option.dv for option in options)
        return move.df == min(option.df for option in options)
    if temperament == "cautious":
        return move.bal <= 1 and not move.share
    if temperament == "tactician":
        upsets = bool(move.knockdown or move.imbalance or move.hold or move.disarm or move.abal)
        return upsets or (move.attacks and not steady)
    return move.df >= 2
