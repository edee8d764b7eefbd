"""A Screen: the facts that the page shows at one moment of a fight, as plain JSON.

fight-view.js words and draws a Screen, and sends back an entry. Under `serve` the next Screen is
made here, from a Playthrough. The offline file makes its own, in fight-screens.js.

A Playthrough asks for the NPC's slip like any other. The page shows the advice instead, and goes
straight on to the next question: to answer that is to take the advice.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias, TypedDict

from cli.output.phrases import amount, estimate_words, score_text
from payoffs.contest.contest import Side
from payoffs.contest.dice import Roll
from payoffs.positions.position import FightPosition
from payoffs.positions.slips import parts_of
from payoffs.positions.wounds import instruction_in
from payoffs.system.state import SIDE_WORDS, Chooser, Status
from payoffs.text.errors import SizeupError
from solver.fights.dice_ranges import rolling
from solver.fights.playthrough import Playthrough

Data: TypeAlias = dict[str, Any]


class Advice(TypedDict):
    """What the NPC's side should play. Any mix has been rolled."""

    source: str  # "Best play"
    slips: list[str]  # one for each member: "6/0 at 2"
    die: str  # that the mix is rolled on
    ranges: list[tuple[str, str]]  # each move of the mix, with its faces
    costs: dict[str, str]  # what a lone NPC's other maneuvers would lose, where that is known


class Turn(TypedDict):
    """The turn at hand. Pairs are by side, the NPC's first."""

    sees: Side | None  # who has the look
    asks: tuple[str, str]  # what each picks; empty if he only waits
    length: float  # 0 for a coin toss
    choosers: list[list[Data]]  # see `chooser_data`
    slips: list[list[str]]  # so far. The NPC's is empty while it is only advised
    advice: Advice | None  # None while the NPC has no choice to make
    # What is asked is one of the next three, or nothing if taking the advice ends the turn.
    asking: Side | None  # for the slip of this side's next member
    roll: Data | None  # see `roll_data`
    result: tuple[str, Mapping[str, str]] | None  # a prompt, and each answer with its label
    last_slip: str  # of the player who is asked, if he may play it again


class Split(TypedDict):
    """Damage of the last turn that its victim may still share between ST and HT."""

    fighter: int  # a place in the screen's `fighters`
    took: int
    least: int  # that must go on HT
    now: int  # that is on HT now


class Screen(TypedDict):
    """The offline file adds `gauges`, `offers` and `card`."""

    version: str  # changes with the fight. An entry names the one that it answers
    note: str  # of the last entry: a mistake in it, or what else it did
    clock: str
    odds: str
    titles: list[str]  # of those who stand on each side
    fighters: list[Status]
    turn: Turn | None  # None once it is over
    ending: str
    splits: list[Split]
    story: list[tuple[str, list[str]]]  # a heading and some lines for each turn or correction
    can_undo: bool
    can_redo: bool


def chooser_data(chooser: Chooser) -> Data:
    """One who stands, with his maneuvers, and his targets' names by number if he has several."""
    maneuvers = [
        {"text": str(move), "name": "" if name == str(move) else name}
        for move, name in zip(chooser.maneuvers, chooser.names, strict=True)
    ]
    return {"name": chooser.name, "maneuvers": maneuvers, "targets": chooser.targets}


def roll_data(roll: Roll) -> Data:
    """A Roll's fields and `needs`, with `succeeds` as the lowest and highest totals that do."""
    good = roll.succeeds
    ends = None if good is None else [good.start, good.stop - 1]
    return roll._asdict() | {"succeeds": ends, "needs": roll.needs}


def take(play: Playthrough, entry: object) -> None:
    """Do what an entry asks. Raises SizeupError, and changes nothing, if it cannot be done."""
    fighters = dict(enumerate(play.position.statuses()))
    match entry:
        case {"kind": "undo"}:
            play.undo()
        case {"kind": "redo"}:
            play.redo()
        case {"kind": "change", "text": str(text)} if _is_only_advised(play):
            play.answer(text)
        case {"kind": "answer", "text": str(text)}:
            takes_advice = _is_only_advised(play) and play.peek("") and not instruction_in(text)
            play.answer(*(["", text] if takes_advice else [text]))
        case {"kind": "split", "fighter": int(place), "shares": [int(st), int(ht)]} if (
            place in fighters
        ):
            play.answer(f"{_typed(fighters[place])} takes {st} st {ht} ht")
        case {"kind": "wound", "fighter": int(place), "pool": int(pool), "left": int(left)} if (
            place in fighters and 0 <= pool < len(fighters[place]["pools"])
        ):
            play.answer(_wound(fighters[place], pool, left))
        case _:
            raise SizeupError("that is nothing that this screen offers.")


def _typed(fighter: Status) -> str:
    return f"{fighter['side']} {fighter['number']}"


def _wound(fighter: Status, pool: int, left: int) -> str:
    """What `track` would be told, to leave a fighter so much of one pool."""
    if fighter["status"] != "up":
        raise SizeupError(f"{fighter['name']} is down. Undo the roll that dropped him first.")
    pools = fighter["pools"]
    lost, stat = pools[pool]["left"] - left, pools[pool]["name"] if len(pools) > 1 else ""
    return f"{'damage' if lost > 0 else 'heal'} {_typed(fighter)} {abs(lost)} {stat}"


def screen_of(play: Playthrough, version: str) -> Screen:
    """What the page shows now. The Playthrough must log its answers."""
    position, turns = play.position, play.history.turns
    clock = play.clock["text"]
    if position.ending and turns:
        clock = _clock_at(turns[-1].before, len(turns) - 1)
    return Screen(
        version=version,
        note=play.log_trouble,
        clock=clock,
        odds="" if position.ending else _odds(play),
        titles=[position.called(side) for side in Side],
        fighters=position.statuses(),
        turn=None if position.ending else _turn(play),
        ending=position.describe_ending() if position.ending else "",
        splits=_splits(play),
        story=_story(play),
        can_undo=play.can_undo,
        can_redo=play.can_redo,
    )


def _is_only_advised(play: Playthrough) -> bool:
    """Whether the NPC's side is to choose, and none of its slips has been given."""
    question = play.question
    if question.kind != "slip" or question.side is not Side.YOU:
        return False
    return question.member == play.position.choosers(Side.YOU)[0].number


def _clock_at(position: FightPosition, turns_played: int) -> str:
    return position.referee.clock(position.state, turns_played)["text"]


def _odds(play: Playthrough) -> str:
    score = play.score
    if score.foes:
        return f"Your score: {score_text(score.value)} on average"
    if score.interval:
        return f"NPCs' estimate: {estimate_words(score.value, score.interval)}"
    return f"NPC's score: {score_text(score.value)}"


def _turn(play: Playthrough) -> Turn:
    position, settled = play.position, play.slips
    choosers = [position.choosers(side) for side in Side]
    slips = [parts_of(settled[side]) if side in settled else [] for side in Side]
    asked = play.peek("") if _is_only_advised(play) else play.question
    asking = asked.side if asked and asked.kind == "slip" else None
    if asked and asking is not None:  # the slips of the members before him are the last answers
        given = [chooser.number for chooser in choosers[asking]].index(asked.member)
        slips[asking] = list(play.log.pending[-given:]) if given else []
    sees, asks, length = position.choosing
    seen = settled.get(Side.FOE) if sees is Side.YOU else None
    waits = sees is Side.YOU and seen is None
    return Turn(
        sees=sees,
        asks=asks,
        length=length,
        choosers=[[chooser_data(chooser) for chooser in own] for own in choosers],
        slips=slips,
        advice=_advice(play) if position.asked_of(Side.YOU, seen) and not waits else None,
        asking=asking,
        roll=roll_data(asked.roll) if asked and asked.roll else None,
        result=(asked.prompt, asked.choices) if asked and asked.kind == "result" else None,
        last_slip=asked.default if asked and asking is Side.FOE else "",
    )


def _advice(play: Playthrough) -> Advice:
    hint = play.hint
    dice = rolling(hint.mix)
    return Advice(
        source="Advice" if hint.score.interval else "Best play",
        slips=parts_of(hint.pick),
        die=dice.die,
        ranges=[(str(move), faces) for move, faces in dice.ranges.items()],
        costs={str(each.maneuver): amount(each.cost) for each in hint.runners_up if each.cost},
    )


def _splits(play: Playthrough) -> list[Split]:
    """Those hurt in the last turn who still stand, and have a choice of where to take it."""
    after = play.position
    if after.ending or not after.last:
        return []
    splits = []
    pairs = zip(play.history.steps[-1].before.statuses(), after.statuses(), strict=True)
    for place, (was, now) in enumerate(pairs):
        if was["status"] == now["status"] == "up" and len(now["pools"]) == 2:
            who = Side(SIDE_WORDS.index(was["side"])), was["number"]
            took, least = after.last.played.taken.get(who, (0, 0))
            if least < took == now["damage"] - was["damage"]:  # a rest would have healed some
                on_ht = was["pools"][1]["left"] - now["pools"][1]["left"]
                splits.append(Split(fighter=place, took=took, least=least, now=on_ht))
    return splits


def _story(play: Playthrough) -> list[tuple[str, list[str]]]:
    """Each entry so far, and then what each must roll, once the slips are all given."""
    story, turns = [], 0
    for step, lines in zip(play.history.steps, play.story, strict=True):
        story.append((_clock_at(step.before, turns) if step.after.last else "Corrected", lines))
        if step.after.last:
            turns += 1
    slips = play.slips
    if len(slips) == 2 and (calls := play.position.calls((slips[Side.YOU], slips[Side.FOE]))):
        story.append((play.clock["text"], calls))
    return story
