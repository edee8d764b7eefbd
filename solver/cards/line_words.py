"""A line of a card, in words and as data."""

from payoffs.contest.contest import Gauge, Move, Position, Side
from payoffs.system.state import SIDE_WORDS
from payoffs.text.spelling import listing
from solver.cards.layout import Layout
from solver.cards.line_search import Judge
from solver.cards.lines import FACES, Card, Line, When, without
from solver.cards.npc_card import CardLine, Condition, Reply, Share
from solver.cards.writing import capitalised, phrased
from solver.fights.dice_ranges import Rolling
from solver.fights.matchup import Matchup


def worded(fight: Matchup, judge: Judge, card: Card, line: Line) -> CardLine:
    """One line of a card as people read it, with its data and its worth."""
    layout = judge.layout
    named = {move: _move_label(fight, layout, line, layout.moves[move]) for move in line.moves}
    when = [_condition(fight, layout, line.asks, condition) for condition in line.when]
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


def gauge_label(gauge: Gauge) -> str:
    """A gauge's label for a card, which is read by the GM and not by the fighter."""
    return f"NPC's {gauge.noun}" if gauge.owner is Side.YOU else gauge.label


def _move_label(fight: Matchup, layout: Layout, line: Line, move: Move) -> str:
    """A move with its name. With sides it has one only if all who follow the line call it so."""
    fits = layout.phases(line.asks, line.when)
    referees = [
        fight.referee.at(fight.state_at(Position(int(part.boards[0]), int(part.phases[0]))))
        for part in fight.contest.parts
        if fits[part.phases].any()
    ]
    first, *others = {each.moves[Side.YOU].label(move) for each in referees or [fight.referee]}
    return str(move) if others else first


def _condition(fight: Matchup, layout: Layout, asks: str, condition: When) -> str:
    """`foe's damage 8-12`, `NPC sees`, or `Ogre #2 is down`."""
    key, place = condition.gauge, layout.keys.index(condition.gauge)
    low, high = (layout.ranges([condition])[place] + layout.lowest[place]).tolist()
    gauge = layout.contests[0].gauges[key]
    label = gauge_label(gauge)
    if member := _member_of(fight, gauge):
        label = f"{member}'s {gauge.noun.partition(' ')[2]}"
        if gauge.noun.endswith(" damage"):  # its last reading is that of one who is down
            if low == layout.highest[place]:
                return f"{member} is down"
            if (condition.least, high + 1) == (None, layout.highest[place]):
                return f"{member} stands"
    if gauge.words:
        met = [n for n in range(low, high + 1) if layout.phases(asks, (When(key, n, n),)).any()]
        words = " or ".join("NPC" if gauge.words[n] == "you" else gauge.words[n] for n in met)
        return words + label.removeprefix("who") if label.startswith("who ") else f"{label} {words}"
    if low == high:
        return f"{label} {low}"
    if condition.most is None:
        return f"{label} {low}+"
    return f"{label} {low} to {high}" if low < 0 else f"{label} {low}-{high}"


def _member_of(fight: Matchup, gauge: Gauge) -> str:
    """The name behind a gauge such as `#2 damage`; empty unless it is always the same fighter's."""
    if gauge.owner is None or not gauge.noun.startswith("#"):
        return ""
    statuses = fight.referee.statuses(fight.state)
    own = [each for each in statuses if each["side"] == SIDE_WORDS[gauge.owner]]
    if own[-1]["wave"] > 1:
        return ""
    return next(each["name"] for each in own if gauge.noun.startswith(f"#{each['number']} "))
