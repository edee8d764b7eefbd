"""One line of a card, in words and as data."""

from collections.abc import Callable
from typing import NamedTuple

from payoffs.contest.contest import Contest, Gauge, Move, Position, Side
from payoffs.text.spelling import listing
from solver.cards.layout import boards_in
from solver.cards.lines import FACES, Card, Line, Play, When
from solver.fights.dice_ranges import Rolling
from solver.fights.matchup import Matchup


class Wording(NamedTuple):
    """Each half is in parts that read best unbroken."""

    conditions: list[str]
    moves: list[str]

    @property
    def when(self) -> str:
        return " ".join(self.conditions).removesuffix(":")

    @property
    def play(self) -> str:
        return " ".join(self.moves)

    @property
    def text(self) -> str:
        return f"{self.when}: {self.play}"


def wording(matchup: Matchup, card: Card, line: Line) -> Wording:
    his, label = matchup.contest.moves[Side.FOE], _labeller(matchup, line)
    yours = [label(move) for move in matchup.contest.moves[Side.YOU]]
    when = [_condition(matchup.contest, line.asks, condition) for condition in line.box]
    if line.replies:
        shown: dict[int, list[str]] = {}
        for seen, reply in line.replies:
            shown.setdefault(reply, []).append(str(his[seen]))
        then = [f"meet {listing(seen)} with {yours[reply]};" for reply, seen in shown.items()]
        when.insert(0, f"seeing the foe's {_shown(matchup, line)}")
    elif line.die:
        then = [f"{yours[m]} on {on}," for m, on in zip(dict(line.play), _on(line), strict=True)]
        then[0] = f"{line.die}: {then[0]}"
    else:
        then = [f"{yours[line.play[0].move]},"]
    if line == card.lapse:
        when.insert(0, "lapse")
    if line.replies or line == card.lapse:
        then.append("else read on,")
    then[-1] = then[-1][:-1]
    alone = [other.asks for other in card.lines].count(line.asks) == 1
    when = when or ["always" if alone else "otherwise"]
    when[0] = when[0][0].upper() + when[0][1:]
    return Wording([*(f"{part}," for part in when[:-1]), f"{when[-1]}:"], then)


def line_data(matchup: Matchup, card: Card, line: Line) -> dict[str, object]:
    yours, his = matchup.contest.moves
    kinds = {card.strip: "replies", card.lapse: "lapse"}
    rolls = _on(line) if line.die else [None] * len(line.play)
    return {
        "text": wording(matchup, card, line).text,
        "kind": kinds.get(line, "usual" if line in card.usual else "exception"),
        "choose": line.asks,
        "when": [condition._asdict() for condition in line.box],
        "mix": [
            {"maneuver": str(yours[move]), "chance": faces / FACES, "on": on}
            for (move, faces), on in zip(line.play, rolls, strict=True)
        ],
        "die": line.die,
        "replies": [{"seen": str(his[seen]), "reply": str(yours[r])} for seen, r in line.replies],
    }


def play_data(play: Play) -> dict[str, object]:
    """For the page's script, which rolls it."""
    line = Line("", (), play)
    return {"shares": play, "die": line.die, "on": _on(line) if line.die else []}


def gauge_label(gauge: Gauge) -> str:
    """A card is read by the GM, and not by the fighter."""
    return f"NPC's {gauge.noun}" if gauge.owner is Side.YOU else gauge.label


def gauge_words(gauge: Gauge) -> list[str]:
    return ["NPC" if word == "you" else word for word in gauge.words]


def _labeller(matchup: Matchup, line: Line) -> Callable[[Move], str]:
    """In waves, a move has a name only if all who can follow the line give it the same."""
    contest, referee = matchup.contest, matchup.referee
    fits = boards_in(contest, line.box)
    states = (
        matchup.state_at(Position(int(part.boards[0]), int(part.phases[0])))
        for part in contest.parts
        if fits[part.boards].any()
    )
    sides = [referee.at(state).moves[Side.YOU] for state in states] or [referee.moves[Side.YOU]]

    def label(move: Move) -> str:
        first, *others = {side.label(move) for side in sides}
        return str(move) if others else first

    return label


def _condition(contest: Contest, asks: str, condition: When) -> str:
    gauge = contest.gauges[condition.gauge]
    label, (_, least, most) = gauge_label(gauge), condition
    low = int(gauge.readings.min()) if least is None else least
    high = int(gauge.readings.max()) if most is None else most
    if gauge.words:
        readings = gauge.readings
        if condition.gauge in contest.phase_gauges:  # name only what can come with this choice
            readings = readings[[turn.asks[Side.YOU] == asks for turn in contest.turns]]
        named = enumerate(gauge_words(gauge))
        words = " or ".join(word for n, word in named if low <= n <= high and n in readings)
        return words + label[3:] if label.startswith("who ") else f"{label} {words}"
    if _fallen(contest, condition):
        return f"{label.removesuffix(' damage')} is down"
    if low == high:
        return f"{label} {low}"
    if most is None:
        return f"{label} {low}+"
    return f"{label} {low} to {high}" if low < 0 else f"{label} {low}-{high}"


def _fallen(contest: Contest, condition: When) -> bool:
    """Whether it holds just where a member of a side has dropped, so that his damage is fixed."""
    if not (contest.parts and contest.gauges[condition.gauge].noun.endswith(" damage")):
        return False
    readings, fits = contest.gauges[condition.gauge].readings, boards_in(contest, (condition,))
    for part in contest.parts:
        own = readings[part.boards]
        if (fits[part.boards] != (own.min() == own.max() > 0)).any():
            return False
    return True


def _shown(matchup: Matchup, line: Line) -> str:
    turns = (turn for turn in matchup.contest.turns if turn.sees is Side.YOU)
    return next(turn.asks[Side.FOE] for turn in turns if turn.asks[Side.YOU] == line.asks)


def _on(line: Line) -> list[str]:
    each = 6 if line.die == "d6" else 1
    counts = Rolling(str(line.die), {move: faces // each for move, faces in line.play})
    return list(counts.ranges.values())
