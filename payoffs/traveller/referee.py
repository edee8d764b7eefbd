"""The referee of a MegaTraveller duel."""

from collections.abc import Mapping

from payoffs.contest.contest import Contest, Ending, Side, Size
from payoffs.contest.dice import Dice
from payoffs.notation.split import read_split
from payoffs.system.referee import Referee
from payoffs.system.state import (
    SIDE_WORDS,
    Chooser,
    Choosing,
    Clock,
    Pair,
    Played,
    Pool,
    State,
    Status,
    clock_of,
)
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import listing
from payoffs.traveller.commentary import TravellerCommentary
from payoffs.traveller.duel import Duel
from payoffs.traveller.fighter import Traveller
from payoffs.traveller.phases import DAMAGE, Phase, led_by
from payoffs.traveller.play import play_action
from payoffs.traveller.positions import read_state
from payoffs.traveller.repertoire import Techniques
from payoffs.traveller.rules import TravellerRules
from payoffs.traveller.tables import Tables, exchange
from payoffs.traveller.techniques import COIN, TRY, Technique

_ONE_POOL = "a MegaTraveller fighter has one pool of damage, so there is nothing to split."


class TravellerReferee(Referee):
    """Two fighters under the MegaTraveller rules. Its turn is one action, or the coin."""

    fighters: tuple[Traveller, Traveller]
    commentary: TravellerCommentary
    kept_score = ("damage", "foe_damage", "round")

    def __init__(
        self,
        you: Traveller,
        foe: Traveller,
        rules: TravellerRules,
        techniques: Mapping[str, Technique],
    ) -> None:
        self.fighters, self.rules = (you, foe), rules
        self.duel = Duel(self.fighters, rules, techniques)
        self.moves = Techniques(self.duel, Side.YOU), Techniques(self.duel, Side.FOE)
        self.commentary = TravellerCommentary(self.duel)

    def state(self, asked: Mapping[str, object] | None = None) -> State:
        return read_state(asked or {}, self.duel)

    def statuses(self, state: State) -> list[Status]:
        found = []
        for side, fighter, out_at in zip(Side, self.fighters, self.duel.out_at, strict=True):
            damage = state[DAMAGE[side]]
            tags = self.commentary.tags(state, side)
            if side is self.duel.caught and self.rules.scene == "flee" and "fled" not in state:
                tags.insert(0, "fleeing")
            if side is Phase.of(state).actor and not self.duel.ending(state):
                tags.append(f"action {state['action']} of {self.rules.actions}")
            found.append(
                Status(
                    side=SIDE_WORDS[side],
                    wave=1,
                    number=1,
                    name=fighter.title,
                    status="up" if damage < out_at else "down",
                    pools=[Pool(name="hits", left=max(0, out_at - damage), full=out_at)],
                    damage=damage,
                    drops_at=out_at,
                    gauges=[DAMAGE[side]],
                    tags=tags if damage < out_at else [],
                )
            )
        return found

    def choosing(self, state: State) -> Choosing:
        choice = self.duel.choice(Phase.of(state))
        return Choosing(choice.sees, choice.asks, choice.length)

    def choosers(self, state: State, side: Side) -> list[Chooser]:
        legal = self.duel.options(Phase.of(state), side)
        labels, names = list(map(str, legal)), list(map(self.moves[side].name, legal))
        return [Chooser(1, self.fighters[side].title, legal, labels, names, {})]

    def clock(self, state: State, turns_played: int = 0) -> Clock:
        return clock_of(None, None, min(state["round"], self.rules.rounds), self.rules.rounds)

    def size(self, one_turn: bool = False) -> Size:
        size = Tables(self.duel).size()
        return size.of_one_turn() if one_turn else size

    def shrink(self) -> str:
        tips = {
            "allow fewer rounds": True,
            "allow fewer actions": self.rules.actions > TravellerRules.actions,
            "lower Str, Dex and End": True,
            "drop the holds": self.duel.holds,
        }
        return listing(tip for tip, helps in tips.items() if helps)

    def contest(self, at: State | None = None) -> Contest:
        return Tables(self.duel).contest(at or self.state())

    def exchange(self, at: State) -> Contest:
        return exchange(self.duel, Phase.of(self.leading(at)))

    def leading(self, state: State) -> State:
        return led_by(state, Side.YOU)

    def facing(self, state: State) -> State:
        if self.rules.blows == "secret":
            raise SizeupError("with blows=secret nobody ever sees a blow to counter.")
        phase = Phase.of(state := led_by(state, Side.FOE))
        if phase.actor is Side.YOU:
            raise SizeupError("you are the attacker here, so there is no blow to counter.")
        if plight := self.duel.plight(Side.FOE, phase):
            raise SizeupError(f"your foe is {plight}, so there is no blow to counter.")
        return state

    def staged(self, state: State, moves: Pair) -> State:
        for side in Side:
            if (kind := self.duel.technique(moves[side]).kind) not in ("wait", "defence"):
                state = led_by(state, side)
                # No defence works against a try, so the other may as well write Wait.
                return {**state, "tries": 1} if kind == TRY else state
        return state if COIN in moves else led_by(state, Side.YOU)

    def play(
        self, state: State, moves: Pair, dice: Dice, takes: tuple[str, str] = ("", "")
    ) -> Played:
        if any(takes):
            raise SizeupError(_ONE_POOL)
        return play_action(self.duel, state, moves, dice)

    def hurt(
        self, state: State, side: Side, amount: str, member: int = 0
    ) -> tuple[State, Ending | None]:
        after = {**state, DAMAGE[side]: state[DAMAGE[side]] + _points(amount)}
        return after, self.duel.ending(after)

    def heal(self, state: State, side: Side, amount: str, member: int = 0) -> State:
        if not (damage := state[DAMAGE[side]]):
            raise SizeupError(f"{self.fighters[side].title}: there is nothing to heal.")
        return {**state, DAMAGE[side]: max(0, damage - _points(amount))}


def _points(amount: str) -> int:
    """The points in an amount of damage or healing, which may not be split."""
    if not (said := read_split(amount)).free:
        raise SizeupError(_ONE_POOL if any(said) else "say how much, as in '3'.")
    return said.free
