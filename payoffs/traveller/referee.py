"""The referee of a MegaTraveller duel."""

from collections.abc import Mapping

from payoffs.contest.contest import Contest, Ending, Side, Size
from payoffs.contest.dice import Dice, Roll
from payoffs.notation.split import read_split
from payoffs.system.referee import Referee
from payoffs.system.state import (
    SIDE_WORDS,
    Chooser,
    Choosing,
    Clock,
    Facts,
    Pair,
    Played,
    Pool,
    State,
    Status,
    clock_of,
)
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import listing
from payoffs.traveller.arithmetic import damage_why
from payoffs.traveller.commentary import TravellerCommentary
from payoffs.traveller.fighter import Traveller
from payoffs.traveller.phases import DAMAGE, Phase, advance, who
from payoffs.traveller.positions import read_state
from payoffs.traveller.repertoire import Techniques
from payoffs.traveller.resolution import Rolled
from payoffs.traveller.rules import TravellerRules
from payoffs.traveller.scenes import TRY, duel_of
from payoffs.traveller.tables import Tables
from payoffs.traveller.techniques import COIN, WAIT, Technique

_ONE_POOL = "a MegaTraveller fighter has one pool of damage, so there is nothing to split."
_NOTHING: Facts = {
    "modifier": 0,
    "roll": None,
    "hit": False,
    "margin": None,
    "defended": False,
    "damage_roll": None,
    "dealt": 0,
    "footing_roll": None,
    "felled": False,
    "seized": False,
    "disarmed": False,
    "imbalance": 0,
}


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
        self.duel = duel_of(self.fighters, rules, techniques)
        self._tables = Tables(self.duel)
        self.moves = Techniques(self._tables, Side.YOU), Techniques(self._tables, Side.FOE)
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
            if side is Phase.of(state).actor and not self._tables.scoreboard.ending(state):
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
        choice = self._tables.choice(Phase.of(state))
        return Choosing(choice.sees, choice.asks, choice.length)

    def choosers(self, state: State, side: Side) -> list[Chooser]:
        legal = self._tables.options(Phase.of(state), side)
        labels, names = list(map(str, legal)), list(map(self.moves[side].name, legal))
        return [Chooser(1, self.fighters[side].title, legal, labels, names, {})]

    def clock(self, state: State, turns_played: int = 0) -> Clock:
        return clock_of(None, None, min(state["round"], self.rules.rounds), self.rules.rounds)

    def size(self, one_turn: bool = False) -> Size:
        return self._tables.size().of_one_turn() if one_turn else self._tables.size()

    def shrink(self) -> str:
        tips = {
            "allow fewer rounds": True,
            "allow fewer actions": self.rules.actions > TravellerRules.actions,
            "lower Str, Dex and End": True,
            "drop the holds": self.duel.holds,
        }
        return listing(tip for tip, helps in tips.items() if helps)

    def contest(self, at: State | None = None) -> Contest:
        return self._tables.contest(at or self.state())

    def exchange(self, at: State) -> Contest:
        phase = Phase.of(self.leading(at))
        return self._tables.exchange(phase, phase.actor or Side.YOU)

    def leading(self, state: State) -> State:
        return _settled(state, Side.YOU)

    def facing(self, state: State) -> State:
        if self.rules.blows == "secret":
            raise SizeupError("with blows=secret nobody ever sees a blow to counter.")
        phase = Phase.of(state := _settled(state, Side.FOE))
        if phase.actor is Side.YOU:
            raise SizeupError("you are the attacker here, so there is no blow to counter.")
        if plight := self.duel.plight(Side.FOE, phase):
            raise SizeupError(f"your foe is {plight}, so there is no blow to counter.")
        return state

    def staged(self, state: State, moves: Pair) -> State:
        for side in Side:
            move = str(moves[side])
            if move not in (WAIT, COIN) and (kind := self.duel.technique(move).kind) != "defence":
                state = _settled(state, side)
                # No defence works against a try, so the other may as well write Wait.
                return {**state, "tries": 1} if kind == TRY else state
        return state if COIN in moves else _settled(state, Side.YOU)

    def play(
        self, state: State, moves: Pair, dice: Dice, takes: tuple[str, str] = ("", "")
    ) -> Played:
        if any(takes):
            raise SizeupError(_ONE_POOL)
        phase = Phase.of(state)
        if (side := phase.actor) is None:
            return self._toss(state, dice)
        rolled = self.duel.roll(phase, side, str(moves[side]), str(moves[side.other]), dice)
        change, damage = rolled.result
        later = advance(phase, change, self.rules.actions)
        after = {key: state[key] for key in ("round", *DAMAGE)}
        after |= {key: getattr(later, key) for key in self.duel.gauges}
        after[DAMAGE[side.other]] += damage
        if change.fled:
            after["fled"] = 1
        # A knock-out or an escape is over in the round of its action.
        if later.actor is None and not self._tables.scoreboard.ending(after):
            after["round"] += 1
        ending = self._tables.scoreboard.ending(after)
        facts = _facts(rolled, Side.YOU, side), _facts(rolled, Side.FOE, side)
        sees = None if ending else self._tables.choice(later).sees
        taken = {(side, 1): (0, 0), (side.other, 1): (damage, 0)}
        why = damage_why(self.duel, side, moves, rolled)
        return Played(after, ending, facts, sees, after, taken, why)

    def _toss(self, state: State, dice: Dice) -> Played:
        """The coin, for who leads the round."""
        you, foe = (f"{fighter.title} leads" for fighter in self.fighters)
        leads = range(self.rules.lead_on, 7)
        roll = dice(Roll(Side.YOU, 1, "for the lead", succeeds=leads, verdicts=(you, foe)))
        after = _settled(state, self.duel.leader(roll))
        facts: tuple[Facts, Facts] = {**_NOTHING, "roll": roll}, _NOTHING
        return Played(after, None, facts, self._tables.choice(Phase.of(after)).sees, after, {})

    def hurt(
        self, state: State, side: Side, amount: str, member: int = 0
    ) -> tuple[State, Ending | None]:
        after = {**state, DAMAGE[side]: state[DAMAGE[side]] + _points(amount)}
        return after, self._tables.scoreboard.ending(after)

    def heal(self, state: State, side: Side, amount: str, member: int = 0) -> State:
        if not (damage := state[DAMAGE[side]]):
            raise SizeupError(f"{self.fighters[side].title}: there is nothing to heal.")
        return {**state, DAMAGE[side]: max(0, damage - _points(amount))}


def _points(amount: str) -> int:
    """The points in an amount of damage or healing, which may not be split."""
    if not (said := read_split(amount)).free:
        raise SizeupError(_ONE_POOL if any(said) else "say how much, as in '3'.")
    return said.free


def _settled(state: State, leader: Side) -> State:
    """The state once the coin has fallen for a side, unless it has fallen already."""
    return state if state["attacker"] else Phase.of(state).led_by(leader).within(state)


def _facts(rolled: Rolled, side: Side, actor: Side) -> Facts:
    """One side's part in the actor's action."""
    change, damage = rolled.result
    tested = actor if rolled.stopped else actor.other  # whose footing the action tried
    facts: Facts = {
        **_NOTHING,
        "footing_roll": rolled.footing_roll if side is tested else None,
        "felled": change.felled == who(side),
        "seized": change.seized == who(side),
        "disarmed": change.disarmed == who(side),
        "imbalance": change.foe_imbalance if side else change.imbalance,
    }
    if side is actor:
        facts |= {"modifier": rolled.modifier, "roll": rolled.roll, "margin": rolled.margin}
        hit = rolled.margin is not None
        return facts | {"hit": hit, "damage_roll": rolled.damage_roll, "dealt": damage}
    facts |= {"modifier": rolled.defence_modifier, "roll": rolled.defence_roll}
    return facts | {"defended": rolled.stopped}
