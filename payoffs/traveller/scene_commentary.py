"""A scene in words: what the caught fighter is after, and what stands in his way."""

from payoffs.contest.contest import Side
from payoffs.text.spelling import counted, percent
from payoffs.traveller.phases import Phase, who
from payoffs.traveller.scenes import DRAW, FLEE, SHOOT, Scene

RESULTS = {  # of a try that fails, and of one that works
    FLEE: ("is still caught", "gets away"),
    DRAW: ("fumbles it", "has the pistol out"),
    SHOOT: ("fires into the air", "hits"),
}


def cause(scene: Scene, phase: Phase) -> str:
    yours = scene.caught is Side.YOU
    he_is, his = ("You are", "your") if yours else ("Your foe is", "his")
    if scene.rules.scene == "pistol" and phase.disarmed & who(scene.caught):
        return f"{he_is} disarmed, so it comes down to blows."
    name = FLEE if scene.rules.scene == "flee" else SHOOT if phase.drawn else DRAW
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


def remarks(scene: Scene, phase: Phase) -> list[str]:
    if not phase.drawn or phase.disarmed & who(scene.caught):
        return []
    shot, name = scene.techniques[SHOOT], scene.fighters[scene.caught].title
    share = scene.armor_share(scene.caught, shot)
    armor = {1.0: "", 0.0: ", but the armor stops it all"}.get(share, f", x {share:.3g} for armor")
    return [f"A shot does {shot.dv}d6{armor}. Disarm takes {name}'s pistol for good."]
