"""The card for one against one: a few lines, of which he follows the first that fits."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from payoffs.contest.contest import Contest, Floats, Gauge, Move, Position, Side
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import listing
from solver.cards.layout import Layout
from solver.cards.line_search import Judge, best_card, weakened
from solver.cards.lines import Card, Line, When, without
from solver.cards.npc_card import Axis, CardLine, NpcCard, Reply
from solver.cards.writing import (
    Playable,
    Wishes,
    Written,
    card_line,
    common_fields,
    in_character,
    phrased,
    played,
    refuse_why,
)
from solver.engine.response import best_response
from solver.fights.advice import ways
from solver.fights.fight import Fight, Score
from solver.fights.matchup import Matchup
from solver.questions.maps import main_gauges

USUAL_LINES = 8
_MOST_SEARCHED = 6  # of the fighters that an unknown foe may be; the rest are only scored


def duel_card(fight: Fight, wishes: Wishes) -> Written:
    """The card for one against one. Either side may come in waves of one.

    Against an unknown foe it is one card for all that he may be, and its scores are averages.
    """
    best, room = fight.score(fight.start), wishes.lines or USUAL_LINES
    _refuse_wishes(wishes, best)
    # Candidates who are alike in the fight share one Matchup.
    against_each = fight.against_each(fight.start)
    matchups = list({id(each): each for each in against_each}.values())
    places = [[id(other) for other in matchups].index(id(each)) for each in against_each]
    chances = np.bincount(places, [foe["chance"] for foe in best.foes] or None).astype(float)
    likeliest = matchups[chances.argmax()]

    solved_in = cache(lambda temperament: [in_character(each, temperament) for each in matchups])
    ideals = solved_in(wishes.temperament)
    layout = _layout(matchups, [ideal.contest for ideal in ideals], room)
    judge = Judge(layout, dict(enumerate(chances.tolist())))
    if len(matchups) <= _MOST_SEARCHED:
        card = best_card(judge, ideals, room)
    else:
        typical = _typical(np.array([ideal.score for ideal in ideals]), chances)
        card = judge.pruned(best_card(Judge(layout, typical), ideals, room))
    if wishes.target is not None:
        card = weakened(judge, card, wishes.target, room)
    scores = [
        best_response(each.contest, layout.strategy(card, foe)[0], engine=fight.engine).score
        for foe, each in enumerate(matchups)
    ]

    def score_in(temperament: str | None) -> float:
        return float(chances @ [solved.score for solved in solved_in(temperament)])

    guaranteed, words = Score(float(chances @ scores)), _words(likeliest, judge, card)
    answer = NpcCard(
        score=best.value,
        **_map_fields(likeliest.contest, layout),
        **common_fields(fight, wishes, guaranteed, score_in, **words),
    )
    if best.foes:
        each = [scores[place] for place in places]
        return Written(_against_candidates(answer, fight, best, each, wishes.why))
    strategy, lines = layout.strategy(card)
    numbers = [_as_printed(card).index(line) + 1 if line else 0 for line in lines]
    return Written(answer, Playable(likeliest, ideals[0], strategy, numbers))


def _refuse_wishes(wishes: Wishes, best: Score) -> None:
    """Refuse what cannot be had against an unknown foe, or only against one."""
    if not best.foes:
        refuse_why(wishes)
    elif wishes.target is not None or wishes.every_temperament:
        odds, every = OptionName("odds"), OptionName("all")
        raise SizeupError(odds, " and ", every, " are for a card against a known foe.")
    elif any("foe_damage" in foe for foe in best.foes):
        wounds = OptionName("foe_damage")
        raise SizeupError("a card goes by the foe's damage, so give ", wounds, " as one number.")


def _against_candidates(
    answer: NpcCard, fight: Fight, best: Score, scores: list[float], why: bool
) -> NpcCard:
    """The answer with an unknown foe's keys. `scores` are the card's against each candidate."""
    sure_of = max(answer.score, answer.guaranteed)  # the card is one way to play, too
    each = zip(best.foes, scores, strict=True)
    return replace(
        answer,
        score=sure_of,
        ceiling=max(best.ceiling or 0.0, sure_of),
        if_told=best.if_told,
        why=fight.reasons(fight.start) if why else None,
        foes=[{**foe, "score": score, "guaranteed": score} for foe, score in each],
    )


def _typical(scores: Floats, chances: Floats) -> dict[int, float]:
    """A few foes who stand in for all, with their chances: one from each band of equal chance."""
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


def _map_fields(contest: Contest, layout: Layout) -> dict[str, Any]:
    """The fields of the answer from which a map of the lines is drawn."""
    starts = [way.position for way in ways(contest, contest.start)]
    first = next((at for at in starts if contest.turns[at.phase].asks[Side.YOU]), starts[0])
    axes = [
        Axis(
            gauge=key,
            label=_gauge_label(contest.gauges[key]),
            least=int(layout.lowest[layout.keys.index(key)]),
            most=int(layout.highest[layout.keys.index(key)]),
        )
        for key in main_gauges(contest)
    ]
    return {"axes": axes, "readings": contest.readings(first)}


def _words(fight: Matchup, judge: Judge, card: Card) -> dict[str, Any]:
    """The fields of the answer that say what the card is."""
    nouns = {fight.contest.gauges[when.gauge].noun for line in card for when in line.when}
    has_exceptions = len(card) > len(judge.layout.choices)
    return {
        "preface": ["Use the first line that fits."] if has_exceptions else [],
        "lines": [_worded(fight, judge, card, line) for line in _as_printed(card)],
        "remarks": ["Damage is what each has taken."] if "damage" in nouns else [],
    }


def _worded(fight: Matchup, judge: Judge, card: Card, line: Line) -> CardLine:
    """One line of a card as people read it, with its data and its worth."""
    layout = judge.layout
    labels = [_move_label(fight, layout, line, layout.moves[move]) for move in line.moves]
    when = [_condition(layout, line.asks, condition) for condition in line.when]
    if line.kind == "replies":
        turns = (turn for turn in fight.contest.turns if turn.asks[Side.YOU] == line.asks)
        shown = next(turn.asks[Side.FOE] for turn in turns if turn.asks[Side.FOE])
        when.insert(0, f"seeing the foe's {shown}")
        met: dict[str, list[Move]] = {}
        for (seen, _), label in zip(line.replies, labels, strict=True):
            met.setdefault(label, []).append(layout.shown[seen])
        answers = [f"meet {listing(seen)} with {label}" for label, seen in met.items()]
        moves = phrased([*answers, "else read on"], ";")
    else:
        moves = played(line, labels)
    if line.kind == "lapse":
        when.insert(0, "lapse")
    if not when:
        when = ["always" if [other.asks for other in card].count(line.asks) == 1 else "otherwise"]

    heading = f"His {line.asks}" if len(layout.choices) > 1 else ""
    worded = card_line(line, heading, when, moves, layout.moves)
    worded["replies"] = [
        Reply(seen=str(layout.shown[seen]), reply=str(layout.moves[reply]))
        for seen, reply in line.replies
    ]
    if line.kind != "usual":
        worded["worth"] = judge.score(card) - judge.score(without(card, line))
    return worded


def _gauge_label(gauge: Gauge) -> str:
    """A gauge's label for a card, which is read by the GM and not by the fighter."""
    return f"NPC's {gauge.noun}" if gauge.owner is Side.YOU else gauge.label


def _move_label(fight: Matchup, layout: Layout, line: Line, move: Move) -> str:
    """A move with its name. In waves it has one only if all who follow the line call it so."""
    fits = layout.phases(line.asks, line.when)
    referees = [
        fight.referee.at(fight.state_at(Position(int(part.boards[0]), int(part.phases[0]))))
        for part in fight.contest.parts
        if fits[part.phases].any()
    ]
    first, *others = {each.moves[Side.YOU].label(move) for each in referees or [fight.referee]}
    return str(move) if others else first


def _condition(layout: Layout, asks: str, condition: When) -> str:
    """`foe's damage 8-12`, or `NPC sees`."""
    key, place = condition.gauge, layout.keys.index(condition.gauge)
    low, high = (layout.ranges([condition])[place] + layout.lowest[place]).tolist()
    gauge = layout.contests[0].gauges[key]
    label = _gauge_label(gauge)
    if gauge.words:
        met = [n for n in range(low, high + 1) if layout.phases(asks, (When(key, n, n),)).any()]
        words = " or ".join("NPC" if gauge.words[n] == "you" else gauge.words[n] for n in met)
        return words + label.removeprefix("who") if label.startswith("who ") else f"{label} {words}"
    if low == high:
        return f"{label} {low}"
    if condition.most is None:
        return f"{label} {low}+"
    return f"{label} {low} to {high}" if low < 0 else f"{label} {low}-{high}"
