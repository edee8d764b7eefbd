"""What a fighter sees of a turn against a foe whose numbers he does not know."""

from collections.abc import Hashable, Sequence
from typing import cast

import numpy as np

from payoffs.contest.contest import Contest, Ints, Side
from payoffs.gurps.contest import TacticalLayout
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.gauntlet import Gauntlet
from payoffs.gurps.referee import TacticalReferee
from payoffs.gurps.rules import LIMITS, SKILL_PER_LEVEL
from payoffs.gurps.scoreboard import DRAW, WIN
from payoffs.gurps.tables import Events
from payoffs.system.lineup import Sights
from payoffs.system.rulebook import Fields
from payoffs.system.state import Played, State
from payoffs.text.spelling import listing

_IN_THE_OPEN = ("sees", "bank", "foe_bank", "condition", "foe_condition")


def spread(you: Fighter) -> tuple[list[Fields], str]:
    """Foes round a fighter's own strength, and the same in words.

    The points that buy a skill in one art buy one less in the next harder.
    """
    arts = list(SKILL_PER_LEVEL)
    own = arts.index(you.difficulty or "average")

    def near(stat: str, middle: int, step: int) -> list[int]:
        return sorted({int(np.clip(middle + way, *LIMITS[stat])) for way in (-step, step)})

    skills = {art: near("skill", you.skill + own - n, 1) for n, art in enumerate(arts)}
    strengths, same = (
        near("st", you.st, 2),
        {"ht": you.ht, "weapon": you.weapon, "armor": you.armor},
    )
    figures: list[Fields] = [
        {"difficulty": art, "skill": skill, "st": st, **same}
        for art in arts
        for skill in skills[art]
        for st in strengths
    ]
    kinds = "; ".join(f"{art} {listing(skills[art])}" for art in arts)
    gear = " and gear" if you.weapon or you.armor else ""
    return figures, f"{kinds}; each with ST {listing(strengths)}, and your HT{gear}"


def in_the_open(state: State) -> dict[str, int]:
    """The look, the banks and the conditions, which both fighters can see."""
    return {key: state[key] for key in _IN_THE_OPEN if key in state}


def collapsed(referee: TacticalReferee, played: Played) -> bool:
    """Whether the foe went down, alone or with YOU."""
    board = referee.scoreboard
    return isinstance(board, Gauntlet) and played.ending in (
        board.endings[WIN],
        board.endings[DRAW],
    )


def nets(referee: TacticalReferee) -> bool:
    """Whether only the difference between two blows counts."""
    return referee.scoreboard.nets


def learned(before: Sequence[Fighter], now: Sequence[Fighter]) -> list[str]:
    """What is true of all who are left, and was not of all at first."""

    def span(stat: str) -> str:
        was, left = ([getattr(foe, stat) for foe in foes] for foes in (before, now))
        low, high = min(left), max(left)
        if (low, high) == (min(was), max(was)):
            return ""
        if low == high:
            return str(low)
        if high == max(was):
            return f"{low} or more"
        return f"{high} or less" if low == min(was) else f"{low} to {high}"

    levels = {foe.tactical for foe in now}
    fitting = {foe.difficulty for foe in before if min(levels) <= foe.tactical <= max(levels)}
    gone = [art for art in SKILL_PER_LEVEL if art in {f.difficulty for f in before} - fitting]
    so = f", so he is no {listing(gone)} art" if gone and len(now) > 1 else ""
    sentences = {
        "tactical": f"His tactical level is {{}}{so}.",
        "collapses_at": "The damage that drops him is {}.",
        "weapon": "His weapon adds {}.",
        "armor": "His armor stops {}.",
    }
    return [words.format(span(stat)) for stat, words in sentences.items() if span(stat)]


def likeness(referee: TacticalReferee) -> Hashable:
    """Equal for two foes who are the same in this contest, as ST 12, HT 10 and ST 10, HT 12 are."""
    known = referee.bout.members[Side.FOE].moves
    foe = known.fighter
    return foe.skill, foe.tactical, foe.weapon, foe.armor, known.maneuvers, _shape(referee)


def sights(referees: Sequence[TacticalReferee], contests: Sequence[Contest]) -> list[Sights]:
    """What YOU sees of each outcome of each candidate's contest."""
    layouts = [cast(TacticalLayout, contest.layout) for contest in contests]
    own = [np.concatenate(each.events[each.boards.first]).T for each in layouts]
    distinct, numbers = np.unique(np.concatenate(own), axis=0, return_inverse=True)
    shared = np.split(numbers.astype(np.int32), np.cumsum([len(events) for events in own]))
    all_events = Events(distinct.T[:2], distinct.T[2:])
    afters: dict[Hashable, Ints] = {}
    found = []
    for referee, contest, layout, events in zip(referees, contests, layouts, shared, strict=False):
        boards = layout.boards
        if (shape := _shape(referee)) not in afters:
            afters[shape] = boards.after({boards.first: all_events})
        ways = np.flatnonzero(layout.possible).astype(np.int32) % 4
        found.append(Sights(ways, events[contest.outcomes.event], afters[shape]))
    return found


def _shape(referee: TacticalReferee) -> Hashable:
    """Equal for two contests whose boards are laid out alike."""
    if not isinstance(referee.scoreboard, Gauntlet):
        return ()
    return tuple(member.body.shape for member in referee.bout.members)
