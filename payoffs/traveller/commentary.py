"""A duel in words, for the referee at the table."""

from collections.abc import Mapping, Sequence

from payoffs.contest.contest import Move, Side
from payoffs.system.referee import Commentary
from payoffs.system.state import Pair, Played, State
from payoffs.text.spelling import counted, percent
from payoffs.traveller import arithmetic, contrast
from payoffs.traveller.phases import DAMAGE, Phase
from payoffs.traveller.resolution import Duel
from payoffs.traveller.scenes import DRAW, FLEE, SHOOT, Scene
from payoffs.traveller.tables import Scoreboard


class TravellerCommentary(Commentary):
    """The words for a duel, or a scene."""

    unit = "round"

    def __init__(self, duel: Duel) -> None:
        self.duel = duel

    def describe(self, state: State) -> str:
        phase, parts = Phase.of(state), []
        if not Scoreboard(self.duel).ending(state):
            clock = f"Round {state['round']} of {self.duel.rules.rounds}"
            if (actor := phase.actor) is None:
                parts.append(f"{clock}, before the coin.")
            else:
                order = "leading" if phase.is_leading else "going second"
                action = f"action {phase.action} of {self.duel.rules.actions}"
                parts.append(
                    f"{clock}: {self.duel.fighters[actor].title}, {order}, takes {action}."
                )
        for side in Side:
            damage = f"{state[DAMAGE[side]]} damage (out at {self.duel.out_at[side]})"
            notes = ", ".join([damage, *self.tags(state, side)])
            parts.append(f"{self.duel.fighters[side].title}: {notes}.")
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
        if isinstance(self.duel, Scene):
            return _scene_cause(self.duel, Phase.of(state))
        yours, his = (contrast.harmless(self.duel, side) for side in Side)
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
            return percent(self.duel.chance(self.duel.footing_dm(side)), 0, exact=True)

        phase, lines = Phase.of(state), []
        you, foe = (fighter.title for fighter in self.duel.fighters)
        you, foe = names = (you, foe) if you != foe else (f"{you} (you)", f"{foe} (foe)")
        for side, name in zip(Side, names, strict=True):
            if phase.is_held(side):
                lines.append(f"{name} is held: each action goes on escaping.")
            if phase.is_prone(side):
                lines.append(
                    f"{name} is prone: each try at standing works {chance(side)} of the time."
                )
        if isinstance(self.duel, Scene):
            return lines + _scene_remarks(self.duel, phase)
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
        return contrast.obvious(self.duel, moves)

    def contrast(self, state: State, mine: Pair, other: Pair | None, whole: bool) -> list[str]:
        pairs = filter(None, (mine, other))
        told = (contrast.action(self.duel, Phase.of(state), pair, whole) for pair in pairs)
        return list(dict.fromkeys(line for lines in told for line in lines))

    def reasons(self, state: State, coin: Sequence[tuple[State, float]], whole: bool) -> list[str]:
        armor = [line for side in Side for line in contrast.armor(self.duel, side)]
        return contrast.lead(state, coin) + armor if whole else armor

    def calls(self, state: State, moves: Pair) -> list[str]:
        return arithmetic.calls(self.duel, state, moves)

    def tell(
        self, state: State, moves: Pair, played: Played, heard_calls: bool = False
    ) -> list[str]:
        return arithmetic.tell(self.duel, state, moves, played)

    def milestones(self, state: State) -> Mapping[str, int]:
        phase, rounds = Phase.of(state), range(state["round"], self.duel.rules.rounds + 1)
        if phase.action > 1 or not phase.is_leading:  # whole rounds end mid-round too
            return {counted(away, "more round"): away for away in range(1, len(rounds) + 1)}
        return {f"round {number}": away for away, number in enumerate(rounds, 1)}


def _best_average(duel: Duel, side: Side) -> float:
    """The average damage of his best blow at a steady foe, against the best defence."""
    defences = duel.of_kind(side.other, "defence")
    return max(
        min(duel.average(Phase(), side, blow.name, defence.name) for defence in defences)
        for blow in duel.blows(side, at_prone=False)
    )


def _scene_cause(scene: Scene, phase: Phase) -> str:
    """What the caught fighter is after, and what stands in his way."""
    yours = scene.caught is Side.YOU
    he_is, his = ("You are", "your") if yours else ("Your foe is", "his")
    if scene.rules.scene == "pistol" and phase.is_disarmed(scene.caught):
        return f"{he_is} disarmed, so it comes down to blows."
    name = SHOOT if phase.drawn else DRAW
    if scene.rules.scene == "flee":
        name = FLEE
    aim, attacker = name.lower(), "your foe is" if yours else "you are"
    if phase.stunned:
        return f"While {attacker} stunned, {his} {aim} cannot fail."
    chance = percent(scene.try_chance(phase, scene.techniques[name]), 0, exact=True)
    actions = scene.rules.stun_actions
    freed = "next try" if actions == 1 else f"next {counted(actions, 'action')}"
    return (
        f"{he_is} caught in melee: a {aim} works {chance} of the time, and no defence counts."
        f" A blow of {scene.rules.stun_damage} damage stuns, and makes {his} {freed} certain."
    )


def _scene_remarks(scene: Scene, phase: Phase) -> list[str]:
    """What a drawn pistol can do."""
    if not phase.drawn or phase.is_disarmed(scene.caught):
        return []
    shot, name = scene.techniques[SHOOT], scene.fighters[scene.caught].title
    share = scene.armor_share(scene.caught, shot)
    armor = {1.0: "", 0.0: ", but the armor stops it all"}.get(share, f", x {share:.3g} for armor")
    return [f"A shot does {shot.dv}d6{armor}. Disarm takes {name}'s pistol for good."]
