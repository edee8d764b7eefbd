"""All that `advise` tells of a brawl that is too large to solve."""

from collections.abc import Sequence
from dataclasses import dataclass

from payoffs.contest.contest import ENDLESS, Side
from payoffs.system.lineup_odds import Progress
from solver.fights.advice import Mix, Option
from solver.fights.brawl_estimate import BrawlEstimate
from solver.fights.matchup import Matchup
from solver.fights.why import Explained
from solver.questions.old_answer import Record, mix_data


@dataclass(frozen=True, eq=False, repr=False)
class EstimateBriefing(Explained):
    """It has the keys of an exact Briefing. Its moves are the policy's, not perfect play."""

    matchup: Matchup
    estimate: BrawlEstimate
    _columns = "maneuver name chance score"

    @property
    def score(self) -> float:
        return self.estimate.score

    @property
    def mix(self) -> Mix:
        return {self.estimate.policy.pick(self.matchup.state, Side.YOU): 1.0}

    @property
    def foe_mix(self) -> Mix:
        return {self.estimate.policy.pick(self.matchup.state, Side.FOE): 1.0}

    def records(self) -> Sequence[Record]:
        low, high = self.estimate.interval
        more = {"chance": 1.0, "exact": False, "low": low, "high": high}
        return [{**option, **more} for option in self._options()]

    def _options(self) -> list[dict[str, object]]:
        score = self.score
        return self.matchup.options_data([Option(m, score, 0.0, score, False) for m in self.mix])

    def _gist(self) -> str:
        low, high = self.estimate.interval
        return (
            f"{self.matchup.title}: an estimate of {self.score:.3f} (95% interval {low:.3f} to"
            f" {high:.3f}), by a sensible policy that opens with {next(iter(self.mix))}."
        )

    def _figures(self) -> Record:
        matchup, found = self.matchup, self.estimate
        you, foe = matchup.referee.fighters
        return {
            "score": self.score,
            "exact": False,
            "interval": found.interval,
            "fights": found.fights,
            "policy": found.policy.name,
            **found.chances._asdict(),
            "endless": sum((c for end, c in found.endings if end.how == ENDLESS.how), 0.0),
            "gap": found.policy.duels.gap,
            **matchup.facts,
            "you": {**you.facts, "mix": mix_data(self.mix)},
            "foe": {**foe.facts, "mix": mix_data(self.foe_mix)},
            "position": found.policy.referee.shown(matchup.state),
            "sees": None,
            "options": self._options(),
            "endings": [{"result": e.result, "how": e.how, "chance": c} for e, c in found.endings],
            "over_by": [],
            "situations": [],
            **progress_data(found.progress),
        }


def progress_data(progress: Progress | None) -> Record:
    if progress is None:
        return {}
    return {
        "waves": [wave.facts for wave in progress.waves],
        "your_waves": [wave.facts for wave in progress.your_waves],
        "drops": progress.drops,
    }
