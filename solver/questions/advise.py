"""All that `advise` tells about the position where a contest starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, cast

from payoffs.contest.contest import Side
from payoffs.contest.dice import read_seed
from payoffs.game import Who
from payoffs.notation.candidates import Foe
from payoffs.system.lineup_odds import Progress
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import listing, whole
from solver.engine.odds import Odds
from solver.fights.advice import Advice, Mix, Way, advice_at, ways
from solver.fights.brawl_briefing import EstimateBriefing, progress_data
from solver.fights.brawl_estimate import MOST_FIGHTS, estimate
from solver.fights.counters import Counters, counters
from solver.fights.matchup import Matchup
from solver.fights.solution import chances_of, odds_by_ending, perfect_odds
from solver.fights.unknown.asked import Turns, clues_for
from solver.fights.waves import progress_of
from solver.fights.why import Explained, why_advice, why_estimate
from solver.questions.old_answer import Record, mix_data, side_data
from solver.questions.setup import FOLDERS, OBJECTIVE, POSITION, SOLVING, Setup, question

if TYPE_CHECKING:
    from solver.fights.unknown.answers import UnknownBriefing


class Situation(NamedTuple):
    way: Way
    advice: Advice
    counters: Counters | None  # if YOU has the look


@dataclass(frozen=True, eq=False, repr=False)
class Briefing(Explained):
    matchup: Matchup
    situations: Sequence[Situation]  # one, or one for each way that a coin can fall
    odds: Odds
    chance_over: Mapping[str, float]  # by the end of each turn or round, where there is a limit
    progress: Progress | None = None  # for sides
    _columns = "maneuver name chance score cost"

    @property
    def score(self) -> float:
        return self.matchup.solved.score

    @property
    def mix(self) -> Mix:
        return self.situations[0].advice.mix

    @property
    def foe_mix(self) -> Mix:
        return self.situations[0].advice.foe_mix

    def records(self) -> Sequence[Record]:
        options = self.situations[0].advice.options
        rows = zip(self.matchup.options_data(options), options, strict=True)
        return [{**row, "chance": self.mix.get(option.maneuver, 0.0)} for row, option in rows]

    def _gist(self) -> str:
        return f"{self.matchup.title}: play {listing(self.mix)}, to score {self.score:.4f}."

    def _figures(self) -> Record:
        matchup, advice = self.matchup, self.situations[0].advice
        you, foe = matchup.referee.fighters
        endings = odds_by_ending(self.odds)
        return {
            "score": self.score,
            "exact": True,
            **chances_of(self.odds)._asdict(),
            "endless": self.odds.endless,
            "gap": matchup.solved.gap,
            **matchup.facts,
            "you": {**you.facts, "mix": mix_data(advice.mix)},
            "foe": {**foe.facts, "mix": mix_data(advice.foe_mix)},
            "position": matchup.contest.shown(matchup.contest.start),
            "sees": side_data(advice.sees),
            "options": matchup.options_data(advice.options),
            "endings": [{"result": e.result, "how": e.how, "chance": c} for e, c in endings],
            "over_by": [{"end_of": end, "chance": c} for end, c in self.chance_over.items()],
            "situations": [_situation(matchup, *each) for each in self.situations],
            **progress_data(self.progress),
        }


@question(*OBJECTIVE, *SOLVING, *POSITION, *FOLDERS)
def advise(
    setup: Setup,
    you: Who,
    foe: Foe,
    *,
    fights: int | None = None,
    seed: int | None = None,
    why: bool = False,
    played: Turns = (),
) -> "Briefing | EstimateBriefing | UnknownBriefing":
    """What should `you` play against `foe`, and what are the odds?

    A brawl that is too large to solve is estimated; a number of `fights` asks for that anyway.
    `foe` may be unknown: "easy 16 or hard 12". `played` gives the turns so far, or their log.
    With `why`, the answer's `why` gives the reasons, in sentences.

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
    if clues := clues_for(setup, you, foe, played):
        if fights is not None or seed is not None:
            raise SizeupError("--fights and --seed are for a brawl: an unknown foe takes no dice.")
        from solver.fights.unknown.answers import advise_unknown  # a plain duel starts sooner

        return advise_unknown(setup, clues, why)
    count = None if fights is None else whole(fights, "--fights", 1, MOST_FIGHTS)
    matchup = setup.matchup(you, cast(Who, foe), solves=0 if count else 1, estimate=True)
    if count and (matchup.one_turn or not matchup.referee.has_brawl):
        raise SizeupError(
            "--fights is for an estimate of a whole brawl, and this is solved exactly."
        )
    if matchup.exact and not count:
        if read_seed(seed) is not None:
            setup.note("This is solved exactly, with no dice for --seed to fix.")
        return replace(brief(matchup), why=why_advice(matchup) if why else [])
    if not count:
        setup.note("This brawl is too large to solve exactly, so the odds are an estimate.")
    found = estimate(matchup.referee, matchup.state, count, read_seed(seed) or 0, matchup.engine)
    guess = EstimateBriefing(replace(matchup, exact=False), found)
    moves = next(iter(guess.mix)), next(iter(guess.foe_mix))
    return replace(guess, why=why_estimate(matchup, moves) if why else [])


def brief(matchup: Matchup) -> Briefing:
    solved, situations = matchup.solved, []
    for way in ways(solved.contest, solved.contest.start):
        advice = advice_at(solved, way.position)
        replies = counters(solved, way.position) if advice.sees is Side.YOU else None
        situations.append(Situation(way, advice, replies))
    odds = perfect_odds(solved)
    milestones = {} if matchup.one_turn else matchup.referee.commentary.milestones(matchup.state)
    over = odds.over_by(max(milestones.values())).tolist() if milestones else []
    over_by = {end: over[n - 1] for end, n in milestones.items()}
    progress = None if matchup.one_turn else progress_of(matchup, odds)
    return Briefing(matchup, situations, odds, over_by, progress)


def _situation(
    matchup: Matchup, way: Way, advice: Advice, counters: Counters | None
) -> dict[str, object]:
    replies = counters.replies if counters else ()
    return {
        "chance": way.chance,
        "choose": matchup.contest.turns[way.position.phase].asks[Side.YOU] or None,
        "score": advice.score,
        "mix": mix_data(advice.mix),
        "foe_mix": mix_data(advice.foe_mix),
        "replies": [
            {"seen": str(r.seen), "reply": str(r.reply), "score": r.score} for r in replies
        ],
    }
