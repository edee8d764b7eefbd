"""What a fighter sees of a turn against a foe whose numbers he does not know."""

from collections.abc import Hashable, Sequence

import numpy as np

from payoffs.contest.contest import Contest, Ints, Side
from payoffs.gurps.fighter import LIMITS, SKILL_PER_LEVEL, Fighter
from payoffs.gurps.referee import TacticalReferee
from payoffs.gurps.resolution import Phase
from payoffs.gurps.scoreboards import Strikes
from payoffs.gurps.wounds import Fight
from payoffs.system.candidates import Sights
from payoffs.system.rulebook import Fields
from payoffs.system.state import Played, State
from payoffs.text.spelling import listing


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
    gear = " and gear" * bool(you.weapon or you.armor)
    return figures, f"{kinds}; each with ST {listing(strengths)}, and your HT{gear}"


def in_the_open(state: State) -> dict[str, int]:
    """The look, the banks and the conditions, which both fighters can see."""
    return {key: state[key] for key in Phase._fields if key in state}


def collapsed(referee: TacticalReferee, played: Played) -> bool:
    """Whether the foe went down, alone or with YOU."""
    board = referee.scoreboard
    return isinstance(board, Fight) and played.ending in board.endings[:2]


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
    foe = referee.fighters[Side.FOE]
    figures = foe.skill, foe.tactical, foe.weapon, foe.armor
    return *figures, referee.moves[Side.FOE].maneuvers, referee.scoreboard.shape


def sights(referees: Sequence[TacticalReferee], contests: Sequence[Contest]) -> list[Sights]:
    phases = [_phases(contest) for contest in contests]
    own = [r.turn_tables.phased(each)[3] for r, each in zip(referees, phases, strict=True)]
    blows = np.concatenate([np.transpose(strikes) for strikes in own])
    distinct, numbers = np.unique(blows, axis=0, return_inverse=True)
    shared = np.split(numbers.astype(np.int32), np.cumsum([len(s.dealt) for s in own]))
    afters: dict[tuple[int, ...], Ints] = {}
    found = []
    for n, (referee, contest) in enumerate(zip(referees, contests, strict=True)):
        if (shape := referee.scoreboard.shape) not in afters:
            afters[shape] = referee.turn_tables.after(Strikes(*distinct.T))
        ways = _ways(referee, contest, phases[n])
        found.append(Sights(ways, shared[n][contest.outcomes.event], afters[shape]))
    return found


def _phases(contest: Contest) -> list[Phase]:
    gauges = contest.phase_gauges.items()
    return [
        Phase.of({key: int(gauge.readings[phase]) for key, gauge in gauges})
        for phase in range(contest.phases)
    ]


def _ways(referee: TacticalReferee, contest: Contest, phases: Sequence[Phase]) -> Ints:
    """A cell lists its four ways in order, less any that cannot happen."""
    counts = np.diff(contest.outcomes.starts)
    possible = np.ones((len(counts), 4), dtype=bool)
    for phase, turn in zip(phases, contest.turns, strict=True) if counts.min() < 4 else ():
        chance = referee.turn_tables.clashes(phase).chance
        possible[turn.cells] = chance[np.ix_(turn.rows, turn.columns)] > 0
    possible &= (possible.sum(axis=1) == counts)[:, None] | (np.arange(4) < counts[:, None])
    return np.nonzero(possible)[1].astype(np.int32)
