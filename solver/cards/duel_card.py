"""The card for one against one: a few lines, of which he follows the first that fits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from payoffs.contest.contest import Contest, Floats, Gauge, Move, Position, Side
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import listing
from solver.cards.layout import Layout
from solver.cards.line_search import Judge, best_card, weakened
from solver.cards.lines import FACES, Card, Line, When, without
from solver.cards.npc_card import Axis, CardLine, Condition, NpcCard, Reply, Share
from solver.cards.writing import (
    NEAR,
    Playable,
    Wishes,
    Written,
    capitalised,
    common_fields,
    in_character,
    phrased,
    price_all,
    priced,
)
from solver.engine.response import best_response
from solver.fights.advice import ways
from solver.fights.dice_ranges import Rolling
from solver.fights.fight import Fight
from solver.fights.matchup import Matchup
from solver.questions.maps import main_gauges

USUAL_LINES = 8
_MOST_SEARCHED = 6  # of the fighters that an unknown foe may be; the rest are only scored


def duel_card(fight: Matchup, wishes: Wishes) -> Written:
    """The card against a known foe. Either side may come in waves of one."""
    contest, best = fight.contest, fight.solved.score
    ideal, room = in_character(fight, wishes.temperament), wishes.lines or USUAL_LINES
    layout = _layout([fight], [ideal.contest], room)
    judge = Judge(layout, {0: 1.0})
    card = best_card(judge, [ideal], room)
    if wishes.target is not None:
        card = weakened(judge, card, wishes.target, room)
    strategy, lines = layout.strategy(card)
    guaranteed = best_response(contest, strategy, engine=fight.engine).score
    answer = _answer(fight, judge, card, best, guaranteed)
    if wishes.target is not None:
        reached = abs(guaranteed - wishes.target) <= NEAR
        answer = replace(answer, target=wishes.target, reached=reached)
    if wishes.temperament:
        answer = replace(answer, temperament=priced(fight, wishes.temperament, ideal.score, best))
    if wishes.every_temperament:
        prices = price_all(fight, lambda name: in_character(fight, name).score, best)
        answer = replace(answer, temperaments=prices)
    numbers = {line: number for number, line in enumerate(_as_printed(card), 1)}
    line_numbers = [numbers[line] if line else 0 for line in lines]
    return Written(answer, Playable(fight, ideal, strategy, line_numbers))


def unknown_foe_card(fight: Fight, wishes: Wishes) -> Written:
    """One card against all that the foe may be. Its score is the average of its guarantees."""
    if wishes.target is not None or wishes.every_temperament:
        odds, every = OptionName("odds"), OptionName("all")
        raise SizeupError(odds, " and ", every, " are for a card against a known foe.")
    known = fight.score(fight.start)
    if any("foe_damage" in foe for foe in known.foes):
        wounds = OptionName("foe_damage")
        raise SizeupError("a card goes by the foe's damage, so give ", wounds, " as one number.")
    matchups, room = fight.against_each(fight.start), wishes.lines or USUAL_LINES
    fights = list({id(matchup): matchup for matchup in matchups}.values())
    numbers = [[id(each) for each in fights].index(id(matchup)) for matchup in matchups]
    chances = np.bincount(numbers, [foe["chance"] for foe in known.foes])
    told = np.array([matchup.solved.score for matchup in fights])
    ideals = [in_character(each, wishes.temperament) for each in fights]
    layout = _layout(fights, [ideal.contest for ideal in ideals], room)
    card = best_card(Judge(layout, _typical(told, chances)), ideals, room)
    judge = Judge(layout, dict(enumerate(chances.tolist())))
    card = judge.pruned(card)
    guaranteed, each = judge.score(card), [judge.scores(card)[k] for k in numbers]
    score = max(known.value, guaranteed)
    answer = _answer(fights[chances.argmax()], judge, card, score, guaranteed)
    if wishes.temperament:
        kept = float(chances @ [ideal.score for ideal in ideals])
        price = priced(fights[0], wishes.temperament, kept, known.if_told)
        answer = replace(answer, temperament=price)
    return Written(
        replace(
            answer,
            names=(answer.names[Side.YOU], fight.start.names[Side.FOE]),
            ceiling=max(known.ceiling, score),
            if_told=known.if_told,
            why=fight.reasons(fight.start) if wishes.why else None,
            foes=[
                {**foe, "score": s, "guaranteed": s}
                for foe, s in zip(known.foes, each, strict=True)
            ],
        )
    )


def _typical(scores: Floats, chances: Floats) -> dict[int, float]:
    """A few foes who stand in for all, with their chances: one from each band of equal chance."""
    if len(scores) <= _MOST_SEARCHED:
        return dict(enumerate(chances.tolist()))
    ranked = np.argsort(scores, kind="stable")
    middles = (np.arange(_MOST_SEARCHED) + 0.5) / _MOST_SEARCHED
    picked = ranked[np.cumsum(chances[ranked]).searchsorted(middles)].tolist()
    return {foe: picked.count(foe) / _MOST_SEARCHED for foe in picked}


def _layout(fights: Sequence[Matchup], kept: Sequence[Contest], room: int) -> Layout:
    """Refuses a card too short to give every choice a move."""
    layout = Layout([fight.contest for fight in fights], kept)
    if (needed := len(layout.blank_card())) > room:
        raise SizeupError(
            f"it takes {needed} lines to give every {listing(layout.choices, 'and')} a move.",
            " Ask for ",
            OptionName("lines", needed),
            " or more.",
        )
    return layout


def _as_printed(card: Card) -> list[Line]:
    """One kind of choice after another."""
    return sorted(card, key=lambda line: line.asks)


def _answer(fight: Matchup, judge: Judge, card: Card, score: float, guaranteed: float) -> NpcCard:
    layout, contest = judge.layout, fight.contest
    preface = [f"From: {standing}" for standing in fight.standing]
    if len(card) > len(layout.choices):
        preface.append("Use the first line that fits.")
    remarks = []
    if any(contest.gauges[c.gauge].noun == "damage" for line in card for c in line.when):
        remarks.append("Damage is what each has taken.")
    if any(line.die == "d66" for line in card):
        remarks.append("A d66 is two d6s, as tens and ones.")
    starts = [way.position for way in ways(contest, contest.start)]
    first = next((at for at in starts if contest.turns[at.phase].asks[Side.YOU]), starts[0])
    axes = [
        Axis(
            gauge=key,
            label=_label(contest.gauges[key]),
            least=int(layout.lowest[layout.keys.index(key)]),
            most=int(layout.highest[layout.keys.index(key)]),
        )
        for key in main_gauges(contest)
    ]
    return NpcCard(
        score=score,
        guaranteed=guaranteed,
        exact=True,
        interval=None,
        preface=preface,
        lines=[_worded(fight, judge, card, line) for line in _as_printed(card)],
        remarks=remarks + fight.referee.commentary.remarks(fight.state),
        axes=axes,
        readings=contest.readings(first),
        **common_fields(fight),
    )


def _worded(fight: Matchup, judge: Judge, card: Card, line: Line) -> CardLine:
    layout = judge.layout
    named = {move: _move_label(fight, line, layout.moves[move]) for move in line.moves}
    when = [_condition(layout, line.asks, condition) for condition in line.when]
    faces: list[str | None] = [None] * len(line.play)
    if line.kind == "replies":
        turns = (turn for turn in fight.contest.turns if turn.asks[Side.YOU] == line.asks)
        shown = next(turn.asks[Side.FOE] for turn in turns if turn.asks[Side.FOE])
        when.insert(0, f"seeing the foe's {shown}")
        met: dict[int, list[str]] = {}
        for seen, reply in line.replies:
            met.setdefault(reply, []).append(str(layout.shown[seen]))
        answers = [f"meet {listing(seen)} with {named[reply]}" for reply, seen in met.items()]
        moves = phrased([*answers, "else read on"], ";")
    elif line.die:
        each = 6 if line.die == "d6" else 1
        rolling = Rolling(line.die, {move: count // each for move, count in line.play})
        faces = list(rolling.ranges.values())
        rolls = [f"{named[move]} on {on}" for move, on in zip(line.moves, faces, strict=True)]
        rolls[0] = f"{line.die}: {rolls[0]}"
        if line.kind == "lapse":
            when.insert(0, "lapse")
            rolls.append("else read on")
        moves = phrased(rolls, ",")
    else:
        moves = [named[line.moves[0]]]
    if not when:
        alone = [other.asks for other in card].count(line.asks) == 1
        when = ["always" if alone else "otherwise"]
    conditions = capitalised(phrased(when, ",", ":"))
    worth = None
    if line.kind != "usual":
        worth = judge.score(card) - judge.score(without(card, line))
    return CardLine(
        text=" ".join([*conditions, *moves]),
        heading=f"His {line.asks}" if len(layout.choices) > 1 else "",
        conditions=conditions,
        moves=moves,
        kind=line.kind,
        choose=line.asks,
        when=[Condition(gauge=gauge, least=least, most=most) for gauge, least, most in line.when],
        mix=[
            Share(maneuver=str(layout.moves[move]), chance=count / FACES, on=on)
            for (move, count), on in zip(line.play, faces, strict=True)
        ],
        die=line.die,
        replies=[
            Reply(seen=str(layout.shown[seen]), reply=str(layout.moves[reply]))
            for seen, reply in line.replies
        ],
        worth=worth,
    )


def _move_label(fight: Matchup, line: Line, move: Move) -> str:
    """A move with its name. In waves it has one only if all who follow the line call it so."""
    contest, referees = fight.contest, []
    for part in contest.parts:
        state = fight.state_at(Position(int(part.boards[0]), int(part.phases[0])))
        if all(c.holds(state[c.gauge]) for c in line.when if c.gauge == "wave"):
            referees.append(fight.referee.at(state))
    first, *others = {each.moves[Side.YOU].label(move) for each in referees or [fight.referee]}
    return str(move) if others else first


def _label(gauge: Gauge) -> str:
    """A gauge's label for a card, which is read by the GM and not by the fighter."""
    return f"NPC's {gauge.noun}" if gauge.owner is Side.YOU else gauge.label


def _condition(layout: Layout, asks: str, condition: When) -> str:
    """`foe's damage 8-12`, or `NPC sees`."""
    gauge, place = layout.contests[0].gauges[condition.gauge], layout.keys.index(condition.gauge)
    low, high = (layout.ranges([condition])[place] + layout.lowest[place]).tolist()
    label = _label(gauge)
    if gauge.words:
        met = [
            n
            for n in range(low, high + 1)
            if layout.phases(asks, (When(condition.gauge, n, n),)).any()
        ]
        words = " or ".join("NPC" if gauge.words[n] == "you" else gauge.words[n] for n in met)
        return words + label.removeprefix("who") if label.startswith("who ") else f"{label} {words}"
    if low == high:
        return f"{label} {low}"
    if condition.most is None:
        return f"{label} {low}+"
    return f"{label} {low} to {high}" if low < 0 else f"{label} {low}-{high}"
