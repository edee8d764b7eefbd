"""A duel in words: where it stands, and why one move beats another. `play.py` tells an action."""

from collections.abc import Mapping, Sequence

from payoffs.contest.contest import Move, Side
from payoffs.system.referee import Commentary
from payoffs.system.state import Pair, Played, State
from payoffs.text.spelling import counted, listing, percent
from payoffs.traveller import play
from payoffs.traveller.action import Action, footing_chance
from payoffs.traveller.duel import Duel
from payoffs.traveller.phases import DAMAGE, Phase, who
from payoffs.traveller.techniques import DRAW, FLEE, SHOOT, TRY

_WHOSE = ("your", "your foe's")


class TravellerCommentary(Commentary):
    """The words for a duel, or a scene."""

    unit = "round"

    def __init__(self, duel: Duel) -> None:
        self.duel = duel

    def describe(self, state: State) -> str:
        phase, parts = Phase.of(state), []
        if not self.duel.ending(state):
            clock = f"Round {state['round']} of {self.duel.rules.rounds}"
            if (actor := phase.actor) is None:
                parts.append(f"{clock}, before the coin.")
            else:
                order = "leading" if phase.is_leading else "going second"
                action = f"action {phase.action} of {self.duel.rules.actions}"
                parts.append(f"{clock}: {self.duel.names[actor]}, {order}, takes {action}.")
        for side in Side:
            damage = f"{state[DAMAGE[side]]} damage (out at {self.duel.out_at[side]})"
            notes = ", ".join([damage, *self.tags(state, side)])
            parts.append(f"{self.duel.names[side]}: {notes}.")
        return " ".join(parts)

    def tags(self, state: State, side: Side) -> list[str]:
        """A fighter's posture, weapon and imbalance, each in a word or two."""
        phase, is_caught = Phase.of(state), side is self.duel.caught
        is_disarmed = phase.is_disarmed(side)
        applies = {
            "prone": phase.is_prone(side),
            "held": phase.is_held(side),
            "stunned": self.duel.is_stunned(side, phase),
            "disarmed": is_disarmed,
            "pistol drawn": is_caught and phase.drawn and not is_disarmed,
            "away": is_caught and "fled" in state,
            f"imbalance {phase.imbalance_of(side)}": phase.imbalance_of(side),
        }
        return [tag for tag in applies if applies[tag]]

    def cause(self, state: State, moves: Pair) -> str:
        if self.duel.caught is not None:
            return _scene_cause(self.duel, self.duel.caught, Phase.of(state))
        yours, his = (_harmless(self.duel, side) for side in Side)
        if yours and his:
            return f"Nobody can be hurt, so it is a draw: {yours}, and {his}."
        if yours or his:
            return f"You cannot {'win' if yours else 'lose'}: {yours or his}."
        left = [self.duel.out_at[side] - state[DAMAGE[side]] for side in Side]
        you, foe = (_best_average(self.duel, side) for side in Side)
        return (
            f"You need {left[1]} damage and your foe {left[0]}; at a steady, standing target"
            f" your best blow averages {you:.1f} and your foe's {foe:.1f}."
        )

    def remarks(self, state: State) -> list[str]:
        def chance(side: Side) -> str:
            return percent(footing_chance(self.duel, side), 0, exact=True)

        phase, lines = Phase.of(state), []
        you, foe = names = self.duel.names
        for side, name in zip(Side, names, strict=True):
            if phase.is_held(side):
                lines.append(f"{name} is held: each action goes on escaping.")
            if phase.is_prone(side):
                lines.append(
                    f"{name} is prone: each try at standing works {chance(side)} of the time."
                )
        if self.duel.caught is not None:
            return lines + _scene_remarks(self.duel, self.duel.caught, phase)
        caught = f"Caught in melee, any other action works {chance(Side.YOU)} of the time for {you}"
        return [*lines, f"{caught}, and {chance(Side.FOE)} for {foe}."]

    def notes(self) -> list[str]:
        return [
            f"{fighter.title} has no art named, so even at skill 0 he is taken to know every"
            " move. Add 'art none' for an untrained brawler."
            for fighter in self.duel.fighters
            if fighter.skill == 0 and fighter.art is None
        ]

    def obvious(self, state: State, moves: Sequence[Move]) -> tuple[list[Move], str]:
        options = [self.duel.technique(move) for move in moves]
        if tries := [option.name for option in options if option.kind == TRY]:
            return list(tries), "the straight try"
        if any(option.attacks for option in options):
            most = max(option.dv for option in options)
            return [option.name for option in options if option.dv == most], "the heaviest blow"
        least = min(option.df for option in options)
        return [o.name for o in options if o.df == least], f"the easiest {options[0].kind}"

    def contrast(self, state: State, mine: Pair, other: Pair | None, whole: bool) -> list[str]:
        actions = (Action.of(self.duel, Phase.of(state), pair) for pair in (mine, other) if pair)
        told = (_prospects(action, whole) for action in actions if action)
        return list(dict.fromkeys(filter(None, told)))

    def reasons(self, state: State, coin: Sequence[tuple[State, float]], whole: bool) -> list[str]:
        armor = [line for side in Side for line in _stopped_blows(self.duel, side)]
        return _lead(state, coin) + armor if whole else armor

    def calls(self, state: State, moves: Pair) -> list[str]:
        action = Action.of(self.duel, Phase.of(state), moves)
        return play.calls(action) if action else []

    def tell(
        self, state: State, moves: Pair, played: Played, heard_calls: bool = False
    ) -> list[str]:
        if action := Action.of(self.duel, Phase.of(state), moves):
            return play.tell(action, state["round"], played)
        leader = self.duel.names[Phase.of(played.state).actor or Side.YOU]
        roll = played.facts[Side.YOU]["roll"]
        return [f"The coin (1d6) shows {roll}: {leader} leads round {state['round']}."]

    def milestones(self, state: State) -> Mapping[str, int]:
        phase, rounds = Phase.of(state), range(state["round"], self.duel.rules.rounds + 1)
        if phase.action > 1 or not phase.is_leading:  # whole rounds end mid-round too
            return {counted(away, "more round"): away for away in range(1, len(rounds) + 1)}
        return {f"round {number}": away for away, number in enumerate(rounds, 1)}


def _prospects(action: Action, whole: bool) -> str:
    """What may come of a blow or a try, said to YOU. Its sequel counts only in the `whole` duel."""
    phase, side, move, answer = action.phase, action.side, action.move, action.answer
    works = f"{percent(action.chance, 0, exact=True)} of the time"
    average = f"{action.average():.2f} damage on average"
    if move.kind == TRY:
        name = f"His {move.name}" if side is Side.FOE else move.name
        return f"{name} works {works}, for {average}." if move.dv else f"{name} works {works}."
    if not move.attacks:
        return ""
    if side is Side.YOU:
        lead, parts = move.name, [f"hits {works}", f"does {average} against {answer.name}"]
        costs = [f"costs you {move.bal or 'no'} imbalance"] if phase.is_leading else []
    else:
        lead, parts = f"Against {move.name}, {answer.name}", [f"lets through {average}"]
        his = f" and him {answer.abal}" if answer.abal else ""
        costs = [f"on a hit costs you {answer.bal or 'no'} imbalance{his}"]
    if whole:
        parts += [*_effects(action, Side.YOU), *_effects(action, Side.FOE), *costs]
    return f"{lead} {listing(parts, 'and')}."


def _effects(action: Action, victim: Side) -> list[str]:
    """How often a blow, or its defence, has each effect on a side: `floors him 20% of the time`."""
    chances = dict.fromkeys(["floors", "seizes", "disarms", "stuns"], 0.0)
    for change, damages in action.odds().items():
        for damage, chance in damages.items():
            stunned = who(action.side.other) if action.stuns(damage) else None
            befallen = change.felled, change.seized, change.disarmed, stunned
            for verb, whom in zip(chances, befallen, strict=True):
                chances[verb] += chance if whom == who(victim) else 0
    by, him = "", "him"
    if victim is Side.YOU:
        by, him = "the blow " if action.side is Side.FOE else "his defence ", "you"
    return [f"{by}{verb} {him} {percent(n, 0)} of the time" for verb, n in chances.items() if n]


def _lead(state: State, coin: Sequence[tuple[State, float]]) -> list[str]:
    """What leading is worth. Before the coin, `coin` has each way that it falls, with its score."""
    phase = Phase.of(state)
    stays = "the leader's imbalance is still on him when the other strikes back"
    cleared = "whoever goes second has his cleared by the round's end"
    if not coin:
        if phase.actor is not Side.YOU:
            return []
        if phase.is_leading:
            return [
                "Leading can hurt: any imbalance that you take now makes you that much easier to"
                " hit when he strikes back."
            ]
        return ["You go second, so your imbalance is free: it clears before he strikes again."]
    scores = {Phase.of(fallen).actor: score for fallen, score in coin}
    gain = scores[Side.YOU] - scores[Side.FOE]
    first, second = (percent(scores[side], 2) for side in Side)
    both = f" ({first}, against {second} going second)" if first != second else ""
    if gain < -1e-9:
        return [f"Leading hurts you here{both}: {stays}, but {cleared}."]
    worth = f"helps you here{both}" if gain > 1e-9 else "makes no difference here"
    return [f"Leading {worth}, though {stays}."]


def _best_average(duel: Duel, side: Side) -> float:
    """The average damage of his best blow at a steady foe, against the best defence."""
    defences = duel.of_kind(side.other, "defence")
    return max(
        min(Action(duel, Phase(), side, blow, defence).average() for defence in defences)
        for blow in duel.blows(side, at_prone=False)
    )


def _wounding(duel: Duel, side: Side) -> list[Action]:
    """Each of his moves that has damage to do."""
    return [Action(duel, Phase(), side, move) for move in duel.open[side] if move.dv or move.points]


def _harmless(duel: Duel, side: Side) -> str:
    """Why he can do no damage, said to YOU; empty if he can."""
    blows = _wounding(duel, side)
    if any(blow.outcome(works=True, thrown=6 * blow.move.dv)[1] for blow in blows):
        return ""
    armor, pen = duel.fighters[side.other].armor, max((b.move.pen for b in blows), default=0)
    return f"{_WHOSE[side.other]} armor {armor} stops all {_WHOSE[side]} blows (Pen {pen} at best)"


def _stopped_blows(duel: Duel, side: Side) -> list[str]:
    """Which of his blows the other's armor makes useless."""
    if reason := _harmless(duel, side):
        return [f"No blow of {('yours', 'his')[side]} gets through: {reason}."]
    names = [b.move.name for b in _wounding(duel, side) if b.move.attacks and not b.share()]
    if not names:
        return []
    worn = f"{_WHOSE[side.other].capitalize()} armor {duel.fighters[side.other].armor}"
    return [f"{worn} stops all damage from {_WHOSE[side]} {listing(names, 'and')}."]


def _scene_cause(duel: Duel, caught: Side, phase: Phase) -> str:
    """What the caught fighter is after, and what stands in his way."""
    yours = caught is Side.YOU
    he_is, his = ("You are", "your") if yours else ("Your foe is", "his")
    if duel.rules.scene == "pistol" and phase.is_disarmed(caught):
        return f"{he_is} disarmed, so it comes down to blows."
    name = SHOOT if phase.drawn else DRAW
    if duel.rules.scene == "flee":
        name = FLEE
    aim, attacker = name.lower(), "your foe is" if yours else "you are"
    if phase.stunned:
        return f"While {attacker} stunned, {his} {aim} cannot fail."
    chance = percent(Action(duel, phase, caught, duel.techniques[name]).chance, 0, exact=True)
    actions = duel.rules.stun_actions
    freed = "next try" if actions == 1 else f"next {counted(actions, 'action')}"
    return (
        f"{he_is} caught in melee: a {aim} works {chance} of the time, and no defence counts."
        f" A blow of {duel.rules.stun_damage} damage stuns, and makes {his} {freed} certain."
    )


def _scene_remarks(duel: Duel, caught: Side, phase: Phase) -> list[str]:
    """What a drawn pistol can do."""
    if not phase.drawn or phase.is_disarmed(caught):
        return []
    shot, name = duel.techniques[SHOOT], duel.names[caught]
    share = Action(duel, phase, caught, shot).share()
    armor = {1.0: "", 0.0: ", but the armor stops it all"}.get(share, f", x {share:.3g} for armor")
    return [f"A shot does {shot.dv}d6{armor}. Disarm takes {name}'s pistol for good."]
