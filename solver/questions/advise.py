"""`advise`: what to play, and the odds."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, TypedDict, Unpack

from payoffs.contest.contest import Side
from payoffs.contest.dice import read_seed
from payoffs.game import Foe, Who
from payoffs.positions.position import FightPosition
from payoffs.system.state import Fall
from payoffs.text.errors import Message, OptionName, SizeupError
from solver.fights.advice import Advice, Mix
from solver.fights.fight import Fight, Forecast
from solver.fights.open_fight import open_fight, read_fights
from solver.fights.reasons import Stake, slight
from solver.questions.answer import Record, key, mix_data
from solver.questions.fight_answer import (
    Labels,
    OptionData,
    ScoredAnswer,
    endings_data,
    labels_of,
    members_of,
    options_data,
    repair_for,
    score_keys,
    side_word,
    standing_of,
)
from solver.questions.maps import Map, map_of
from solver.questions.options import FightOptions
from solver.questions.setup import Setup, Turns

_A_POINT = 0.01


class Situation(TypedDict):
    """The choice to make in this position, or on one side of MegaTraveller's coin."""

    chance: float
    choose: str | None  # "maneuver", "blow", ...; None if YOU only waits
    score: float
    sees: str | None
    mix: list[dict[str, Any]]
    foe_mix: list[dict[str, Any]]
    foe_chooses: bool  # whether the foe has a choice that matters against this mix
    holds_back: list[str]  # the moves of the mix that bid for the look
    replies: list[dict[str, Any]]  # to each of the foe's moves, if YOU has the look


class BetterAttack(TypedDict):
    """An attack on a sheet that does better in this duel than the one that was picked."""

    side: str  # whose it is
    words: str  # that pick it: "attack kick"
    fighter: str  # his whole text, with those words
    score: float  # YOU's, if he uses it


class Briefing(ScoredAnswer):
    """What to play, and the odds."""

    win: float
    draw: float
    loss: float
    turns: float
    endless: float  # the part of `draw` in which nobody is ever hurt again
    gap: float
    position: Mapping[str, int | str]
    sees: str | None
    mix: Mix = key(json=mix_data)
    foe_mix: Mix = key(json=mix_data)
    # Every legal move, which the reports count on: those of the mix, then the cheapest first.
    # An estimate has those that its search tried.
    options: list[OptionData]
    endings: list[dict[str, Any]]
    over_by: list[dict[str, Any]]
    situations: list[Situation]  # the other keys describe the first
    better_attacks: list[BetterAttack]
    # For sides
    waves: list[dict[str, Any]] | None = key(default=None)
    your_waves: list[dict[str, Any]] | None = key(default=None)
    drops: float | None = key(default=None)
    falls: list[Fall] | None = key(default=None)
    # For an estimate
    fights: int | None = key(default=None)
    policy: str | None = key(default=None)
    # In words
    labels: Labels
    members: list[str]
    unit: str  # that `turns` counts
    points: str  # what one turn's score counts
    draw_worth: float | None
    standing: str | None
    cause: str | None
    remarks: list[str]
    ties: list[str]  # the first runners-up, as far as they cost next to nothing
    stake: Stake | None  # a later position in which one of those would cost something
    repair: str | None  # a preset under which choices matter more
    why: Sequence[str] | None = key(default=None)
    map: Map | None = key(default=None)

    def records(self) -> Sequence[Record]:
        chances = {str(move): chance for move, chance in self.mix.items()}
        rows: list[dict[str, object]] = [
            {**option, "chance": chances.get(option["maneuver"], 0.0)} for option in self.options
        ]
        if self.interval:
            low, high = self.interval
            rows = [{**row, "exact": False, "low": low, "high": high} for row in rows]
        if self.why:
            rows[0]["why"] = " ".join(self.why)
        return rows


def advise(
    you: Who,
    foe: Foe,
    *,
    fights: int | None = None,
    seed: int | None = None,
    why: bool = False,
    map: bool = False,
    played: Turns = (),
    **options: Unpack[FightOptions],
) -> Briefing:
    """What should `you` play against `foe`, and what are the odds?

    A brawl that is too large to solve is estimated; a number of `fights` asks for that anyway.
    `foe` may be unknown: "easy 16 or hard 12". `played` gives the turns so far, or their log.
    `why` adds the reasons, and `map` the best move and the score over both fighters' wounds.

    >>> import sizeup
    >>> advice = sizeup.advise("hard 13", "easy 16", rules={"bank": "next-turn"})
    >>> {move: round(chance, 2) for move, chance in advice.mix.items()}
    {Maneuver(0, 0): 0.62, Maneuver(6, 0): 0.38}
    >>> round(sizeup.advise("masque", "louie", damage=12).score, 3)
    0.002
    >>> gauntlet = sizeup.advise("hard 13", "easy 12 then easy 12")
    >>> [round(wave["cleared"], 2) for wave in gauntlet.waves]
    [1.0, 0.42]
    """
    setup = Setup.of(options, FightOptions)
    fight = setup.fight(you, foe, played=played, fights=read_fights(fights), seed=read_seed(seed))
    start, words = fight.start, fight.start.referee.commentary
    chart = _map(fight) if map else None
    forecast = fight.forecast(start)
    if seed is not None and not forecast.fights:
        setup.note(Message("This takes no dice for ", OptionName("seed"), " to fix."))

    ways = [(chance, position, fight.advice(position)) for chance, position in fight.ways(start)]
    _, first, advice = ways[0]
    likely = next(iter(advice.mix)), next(iter(advice.foe_mix))
    others = [option for option in advice.options if option.maneuver not in advice.mix]
    ties = [] if forecast.score.interval else slight(others)
    keys = score_keys(fight, start, forecast.score)
    keys["you"] = {**keys["you"], "mix": mix_data(advice.mix)}
    keys["foe"] = {**keys["foe"], "mix": mix_data(advice.foe_mix)}
    return Briefing(
        **keys,
        **_odds_keys(forecast),
        sees=side_word(advice.sees),
        mix=advice.mix,
        foe_mix=advice.foe_mix,
        options=options_data(start, advice.options),
        situations=[_situation(fight, *way) for way in ways],
        better_attacks=[] if played else _better_attacks(setup, fight, (you, foe)),
        labels=labels_of(
            start,
            (option.maneuver for *_, each in ways for option in each.options),
            (move for *_, each in ways for move in each.foe_mix),
        ),
        members=members_of(start),
        unit=words.unit,
        points=words.points,
        standing=standing_of(fight, start),
        cause=None if fight.one_turn else words.cause(first.state, likely),
        remarks=words.remarks(start.state),
        ties=[str(move) for move in ties],
        repair=repair_for(fight.game),
        stake=fight.stake(start, ties[:3]) if ties else None,
        why=fight.reasons(start) if why else None,
        map=chart,
        notes=setup.notes,
    )


def _odds_keys(forecast: Forecast) -> dict[str, Any]:
    """The fields of a Briefing that a forecast gives."""
    draws = {ending.worth for ending, _ in forecast.endings if ending.result == "draw"}
    keys = {
        **forecast.chances._asdict(),
        "endless": forecast.endless,
        "gap": forecast.gap,
        "position": forecast.readings,
        "endings": endings_data(forecast.endings),
        "over_by": [{"end_of": end, "chance": c} for end, c in forecast.over_by.items()],
        "draw_worth": draws.pop() if len(draws) == 1 else None,
        "fights": forecast.fights,
        "policy": forecast.policy,
    }
    if (progress := forecast.progress).waves:
        keys["waves"] = [wave.facts for wave in progress.waves]
        keys["your_waves"] = [wave.facts for wave in progress.your_waves]
        keys |= {"drops": progress.drops, "falls": progress.falls}
    return keys


def _situation(fight: Fight, chance: float, position: FightPosition, advice: Advice) -> Situation:
    known = position.referee.moves[Side.YOU]
    replies = fight.counters(position).replies if advice.sees is Side.YOU else ()
    held = [str(move) for move in advice.mix if known.holds_back(move, position.state)]
    return Situation(
        chance=chance,
        choose=position.choosing.asks[Side.YOU] or None,
        score=advice.score,
        sees=side_word(advice.sees),
        mix=mix_data(advice.mix),
        foe_mix=mix_data(advice.foe_mix),
        foe_chooses=any(position.asked_of(Side.FOE, move) for move in advice.mix),
        holds_back=[] if fight.one_turn else held,
        replies=[{"seen": str(r.seen), "reply": str(r.reply), "score": r.score} for r in replies],
    )


def _better_attacks(setup: Setup, fight: Fight, asked: tuple[Who, Foe]) -> list[BetterAttack]:
    """For each fighter of a duel, the best other attack on his sheet, if it gains a point."""
    start, found = fight.start, []
    score = fight.score(start)
    if fight.one_turn or score.foes or len(start.statuses()) > 2:
        return []
    for side, sign in ((Side.YOU, 1), (Side.FOE, -1)):
        tried = []
        for attack in setup.game.other_attacks(asked[side]):
            pair = list(start.referee.fighters)
            pair[side] = attack.fighter
            with suppress(SizeupError):  # the position may not suit his new tactical level
                other = open_fight(
                    setup.game, pair[0], pair[1], setup.position, effort=setup.effort
                )
                value = other.score(other.start).value
                tried.append(
                    BetterAttack(
                        side=side.name.lower(), words=attack.words, fighter=attack.text, score=value
                    )
                )
        best = max(tried, key=lambda each: sign * each["score"], default=None)
        if best and sign * (best["score"] - score.value) >= _A_POINT:
            found.append(best)
    return found


def _map(fight: Fight) -> Map:
    if fight.one_turn:
        one_turn = OptionName("objective", "damage")
        raise SizeupError("a map draws the whole contest, and ", one_turn, " is one turn.")
    if len(fight.start.statuses()) > 2:
        raise SizeupError("a map draws one against one, and takes no side of several.")
    return map_of(fight.solved(fight.start))
