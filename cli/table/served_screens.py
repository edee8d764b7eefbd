"""A Playthrough as the page sees it: its Screen, and what each Entry does to it.

The Playthrough asks for the NPC's slip like any other. The page shows the advice instead, and goes
straight on to the next question: to answer that is to take the advice.
"""

from collections.abc import Sequence

from cli.output.phrases import amount, estimate_words, score_text
from cli.table.screen import (
    Box,
    ChoiceQuestion,
    Entry,
    Key,
    MemberMove,
    Passage,
    RollQuestion,
    Screen,
    SlipQuestion,
    Split,
    Target,
    Usual,
    maneuvers_of,
    roll_of,
)
from payoffs.contest.contest import Side
from payoffs.positions.position import FightPosition, Question
from payoffs.positions.slips import parts_of
from payoffs.positions.wounds import instruction_in
from payoffs.system.state import SIDE_WORDS, Chooser
from solver.fights.dice_ranges import rolling
from solver.fights.playthrough import Playthrough


def screen_of(play: Playthrough, version: str, note: str = "") -> Screen:
    """What the page shows now."""
    question, change = play.question, None
    shown: Question | None = question
    if _is_only_advised(play):
        shown, change = play.peek(""), _slip_question(play, question)
    return Screen(
        version=version,
        clock=_clock(play),
        odds=_odds(play),
        fighters=play.position.statuses(),
        box=_box(play, shown),
        question=_question(play, shown),
        change=change,
        splits=_splits(play),
        story=_story(play),
        note=note,
        can_undo=play.can_undo,
        can_redo=play.can_redo,
    )


def take(play: Playthrough, entry: Entry) -> None:
    """Do what an entry asks. Raises SizeupError, and changes nothing, if it cannot be done."""
    match entry["kind"]:
        case "undo":
            play.undo()
        case "redo":
            play.redo()
        case "change":
            play.answer(entry["text"])
        case "answer":
            text = entry["text"]
            takes_advice = _is_only_advised(play) and play.peek("") and not instruction_in(text)
            play.answer(*(["", text] if takes_advice else [text]))
        case "split":
            fighter = play.position.statuses()[entry["fighter"]]
            on_st, on_ht = entry["shares"]
            play.answer(f"{fighter['side']} {fighter['number']} takes {on_st} st {on_ht} ht")
        case "wound":
            fighter = play.position.statuses()[entry["fighter"]]
            pool = fighter["pools"][entry["pool"]]
            lost = pool["left"] - entry["left"]
            verb, stat = "damage" if lost > 0 else "heal", pool["name"]
            how_much = f"{abs(lost)} {stat}" if len(fighter["pools"]) > 1 else f"{abs(lost)}"
            play.answer(f"{verb} {fighter['side']} {fighter['number']} {how_much}")


def _is_only_advised(play: Playthrough) -> bool:
    """Whether the NPC's side is to choose, and none of its slips has been given."""
    question = play.question
    if question.kind != "slip" or question.side is not Side.YOU:
        return False
    return question.member == play.position.choosers(Side.YOU)[0].number


def _clock(play: Playthrough) -> str:
    """The turn at hand, or the last one once it is over."""
    turns = play.history.turns
    if play.position.ending and turns:
        return _clock_at(turns[-1].before, len(turns) - 1)
    return play.clock["text"]


def _clock_at(position: FightPosition, turns_played: int) -> str:
    return position.referee.clock(position.state, turns_played)["text"]


def _odds(play: Playthrough) -> str:
    if play.position.ending:
        return ""
    score = play.score
    if score.foes:
        return f"Your score: {score_text(score.value)} on average"
    if score.interval:
        return f"Estimate for the NPCs: {estimate_words(score.value, score.interval)}"
    return f"NPC's score: {score_text(score.value)}"


# The box


def _box(play: Playthrough, shown: Question | None) -> Box:
    position = play.position
    if position.ending:
        return _plain_box("The fight is over", position.describe_ending(), over=True)
    npc, foe = position.called(Side.YOU), position.called(Side.FOE)
    sees, asks, length = position.choosing
    seen = play.slips.get(Side.FOE) if sees is Side.YOU else None
    if not length:
        return _plain_box("A new round", "Toss the coin", "It decides who acts first.")
    if sees is Side.YOU and asks[Side.YOU] and seen is None:
        detail = f"Enter {foe}'s, and read the reply here."
        return _plain_box(f"{npc} chooses second", f"Wait for the {asks[Side.FOE]}", detail)
    if not position.asked_of(Side.YOU, seen):
        if shown and shown.kind == "roll" and shown.side is Side.YOU:
            return _plain_box(f"{npc} must play", position.label(Side.YOU, play.slips[Side.YOU]))
        return _plain_box("", f"{npc} waits", f"It is {foe}'s action.")

    hint, choosers = play.hint, position.choosers(Side.YOU)
    slips = parts_of(play.slips.get(Side.YOU, hint.pick))
    if Side.YOU not in play.slips and not _is_only_advised(play):  # some members are changed
        given = next(n for n, each in enumerate(choosers) if each.number == play.question.member)
        slips[:given] = play.log.pending[-given:]
    moves = [
        MemberMove(who=chooser.name, move=_slip_label(chooser, slip))
        for chooser, slip in zip(choosers, slips, strict=True)
    ]
    whom = "the NPCs" if len(choosers) > 1 else npc
    if slips != parts_of(hint.pick):
        return Box(source=f"Your choice for {whom}", moves=moves, detail="", over=False)

    details = []
    if seen is not None:
        details.append(f"The reply to {position.label(Side.FOE, seen)}.")
    is_duel = len(choosers) == 1 and not choosers[0].targets
    if len(hint.mix) > 1 and is_duel:
        dice = rolling(hint.mix)
        ranges = ", ".join(f"{move} on {faces}" for move, faces in dice.ranges.items())
        details.append(f"Rolled on a {dice.die}: {ranges}.")
    if shown and shown.kind == "slip" and is_duel:
        details.append(f"Show it to {foe} first." if sees is Side.FOE else "Keep it hidden.")
    source = "Advice" if hint.score.interval else "Best play"
    return Box(source=f"{source} for {whom}", moves=moves, detail=" ".join(details), over=False)


def _plain_box(source: str, words: str, detail: str = "", over: bool = False) -> Box:
    return Box(source=source, moves=[MemberMove(who="", move=words)], detail=detail, over=over)


def _slip_label(chooser: Chooser, slip: str) -> str:
    """`6/0 Full Resurfacing at Sora`, of the slip `6/0 at 2`."""
    labels = {}
    for maneuver, label in zip(chooser.maneuvers, chooser.labels, strict=True):
        labels[str(maneuver)] = label
        for number, name in chooser.targets.items():
            labels[f"{maneuver} at {number}"] = f"{label} at {name}"
    return labels[slip]


# The question


def _question(
    play: Playthrough, question: Question | None
) -> SlipQuestion | RollQuestion | ChoiceQuestion:
    """`question` is None where taking the advice finishes the turn."""
    if question is None:
        go_on = Key(label="Go on", entry=Entry(kind="answer", text=""), style="main")
        return ChoiceQuestion(kind="choice", text="There is nothing to roll", keys=[go_on])
    if question.kind == "over":
        return ChoiceQuestion(kind="choice", text="", keys=[])
    if question.kind == "slip":
        return _slip_question(play, question)
    if roll := question.roll:
        who = roll.who or play.position.called(roll.side)
        several = roll.side is Side.YOU and len(play.position.choosers(Side.YOU)) > 1
        return RollQuestion(
            kind="roll",
            text=f"{who}'s {roll.dice}d6 {roll.purpose}",
            roll=roll_of(roll),
            for_side="roll side" if several else "",
        )
    keys = [
        Key(label=label, entry=Entry(kind="answer", text=text))
        for text, label in question.choices.items()
    ]
    return ChoiceQuestion(kind="choice", text=question.prompt, keys=keys)


def _slip_question(play: Playthrough, question: Question) -> SlipQuestion:
    side, position = question.side, play.position
    assert side is not None
    choosers = position.choosers(side)
    chooser = next(each for each in choosers if each.number == question.member)
    maneuvers = maneuvers_of(chooser)
    if side is Side.YOU and len(choosers) == 1:
        costs = {str(option.maneuver): option.cost for option in play.hint.runners_up}
        for maneuver in maneuvers:
            if costs.get(maneuver["text"]):
                maneuver["cost"] = f"costs {amount(costs[maneuver['text']])}"
    usual = None
    if question.default:
        why = "as advised" if side is Side.YOU else "as last time"
        usual = Usual(text=question.default, label=_slip_label(chooser, question.default), why=why)
    return SlipQuestion(
        kind="slip",
        text=question.prompt,
        who=chooser.name,
        maneuvers=maneuvers,
        targets=[Target(number=number, name=name) for number, name in chooser.targets.items()],
        usual=usual,
    )


# What has happened


def _splits(play: Playthrough) -> list[Split]:
    """Those hurt in the last turn who still stand, and have a choice of where to take it."""
    if not play.victims:
        return []
    before, _, after = play.history.steps[-1]
    assert after.last
    splits = []
    for place, (was, now) in enumerate(zip(before.statuses(), after.statuses(), strict=True)):
        side = Side(SIDE_WORDS.index(was["side"]))
        for (own_side, member), _, took, ht_left in play.victims:
            stands = was["status"] == now["status"] == "up"
            if stands and own_side is side and member in (0, was["number"]):
                _, least = after.last.played.taken[side, was["number"]]
                on_ht = was["pools"][1]["left"] - ht_left
                splits.append(Split(fighter=place, took=took, least=least, now=on_ht))
    return [split for split in splits if split["took"] > split["least"]]


def _story(play: Playthrough) -> list[Passage]:
    story, turns = [], 0
    for step, lines in zip(play.history.steps, play.story, strict=True):
        if step.after.last:
            story.append(Passage(heading=_clock_at(step.before, turns), lines=lines))
            turns += 1
        else:
            story.append(Passage(heading="Corrected", lines=lines))
    if calls := _calls(play):
        story.append(Passage(heading=play.clock["text"], lines=list(calls)))
    return story


def _calls(play: Playthrough) -> Sequence[str]:
    """The slips of the turn at hand and what each must roll, once they are all given."""
    slips = play.slips
    return play.position.calls((slips[Side.YOU], slips[Side.FOE])) if len(slips) == 2 else []
