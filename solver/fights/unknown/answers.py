"""What `advise` and `counter` tell of a fight against an unknown foe."""

from collections.abc import Sequence
from dataclasses import dataclass

from payoffs.contest.contest import Move, Side
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import listing
from solver.fights.advice import Mix
from solver.fights.counters import Reply
from solver.fights.matchup import Matchup
from solver.fights.solution import chances_of, odds_by_ending
from solver.fights.unknown.asked import standing
from solver.fights.unknown.clues import Clues
from solver.fights.unknown.field import Known
from solver.fights.unknown.outlook import BlindOutlook
from solver.fights.unknown.reasons import reasons, reasons_for_slip
from solver.fights.why import Explained, why_options, why_reply
from solver.questions.old_answer import Record, mix_data, side_data
from solver.questions.setup import Setup


@dataclass(frozen=True, eq=False, repr=False)
class AgainstUnknown(Explained):
    outlook: BlindOutlook

    @property
    def matchup(self) -> Matchup:
        """Against the likeliest candidate."""
        return self.outlook.matchup

    @property
    def title(self) -> str:
        return f"{self.outlook.clues.you.title} against {self.outlook.clues.guess.title}"

    def _guess(self) -> dict[str, object]:
        """The JSON keys that every answer about an unknown foe has."""
        outlook = self.outlook
        return {
            "ceiling": outlook.ceiling,
            "if_told": outlook.if_told,
            "foes": foes_data(outlook.clues, score=outlook.scores, if_told=outlook.told),
            "learned": outlook.clues.learned,
        }


@dataclass(frozen=True, eq=False, repr=False)
class UnknownBriefing(AgainstUnknown):
    _columns = "maneuver name chance score cost"

    @property
    def score(self) -> float:
        """What the strategy is sure of. The fight's value lies from here to `ceiling`."""
        return self.outlook.score

    @property
    def mix(self) -> Mix:
        return self.outlook.advice.mix

    @property
    def foe_mix(self) -> Mix:
        """The likeliest candidate's."""
        return self.outlook.advice.foe_mix

    def records(self) -> Sequence[Record]:
        options = self.outlook.advice.options
        rows = zip(self.matchup.options_data(options), options, strict=True)
        return [{**row, "chance": self.mix.get(option.maneuver, 0.0)} for row, option in rows]

    def _gist(self) -> str:
        most = f"to be sure of {self.score:.4f}; no play is sure of over {self.outlook.ceiling:.4f}"
        return f"{self.title}: play {listing(self.mix)}, {most}."

    def _figures(self) -> Record:
        outlook, matchup, advice = self.outlook, self.matchup, self.outlook.advice
        you, foe = matchup.referee.fighters
        replies = outlook.counters.replies if advice.sees is Side.YOU else ()
        ends = matchup.referee.commentary.milestones(matchup.state) if outlook.alone else {}
        over = outlook.odds.over_by(max(ends.values())).tolist() if ends else []
        endings = odds_by_ending(outlook.odds)
        situation = {
            "chance": 1.0,
            "choose": "maneuver",
            "score": self.score,
            "mix": mix_data(advice.mix),
            "foe_mix": mix_data(advice.foe_mix),
            "replies": [_reply_data(reply) for reply in replies],
        }
        contest = outlook.field.matchups[outlook.likeliest].contest
        return {
            "score": self.score,
            **self._guess(),
            "exact": True,
            **chances_of(outlook.odds)._asdict(),
            "endless": outlook.odds.endless,
            "gap": max(each.solved.gap for each in outlook.field.matchups),
            **matchup.facts,
            "you": {**you.facts, "mix": mix_data(advice.mix)},
            "foe": {**foe.facts, "mix": mix_data(advice.foe_mix)},
            "position": contest.shown(outlook.field.starts[outlook.likeliest]),
            "sees": side_data(advice.sees),
            "options": matchup.options_data(advice.options),
            "endings": [{"result": e.result, "how": e.how, "chance": c} for e, c in endings],
            "over_by": [{"end_of": end, "chance": over[n - 1]} for end, n in ends.items()],
            "situations": [situation],
        }


@dataclass(frozen=True, eq=False, repr=False)
class UnknownCounters(AgainstUnknown):
    answer: Reply | None  # to the move that was seen, if one was

    def records(self) -> Sequence[Record]:
        if self.answer:
            return self.matchup.options_data(self.answer.options)
        return [{k: v for k, v in reply.items() if k != "mix"} for reply in self._replies()]

    def _gist(self) -> str:
        reply = f"against {self.answer.seen} play {self.answer.reply}; " if self.answer else ""
        return f"{self.title}: {reply}with the look you are sure of {self.outlook.score:.4f}."

    def _figures(self) -> Record:
        guess = self._guess()
        if self.answer:  # the score is then that of the slip, so the rest must be too
            shown = self.outlook.shown(self.answer.seen)
            guess |= {
                "ceiling": shown.if_told,
                "if_told": shown.if_told,
                "foes": foes_data(shown.clues, score=shown.scores, if_told=shown.told),
                "learned": shown.clues.learned,
            }
        return {
            "score": self.answer.score if self.answer else self.outlook.score,
            **guess,
            "replies": self._replies(),
            "look_worth": self.outlook.counters.look_worth,
            **({"options": self.records()} if self.answer else {}),
            **self.matchup.facts,
        }

    def _replies(self) -> list[Record]:
        holds_back = self.matchup.referee.moves[Side.YOU].holds_back
        return [
            {
                **_reply_data(reply),
                "name": self.matchup.name(reply.reply),
                "keeps_look": reply.keeps_look and holds_back(reply.reply, self.matchup.state),
                "mix": mix_data(self.outlook.answer(reply.seen)),
            }
            for reply in ([self.answer] if self.answer else self.outlook.counters.replies)
        ]


def advise_unknown(setup: Setup, clues: Clues, why: bool) -> UnknownBriefing:
    outlook = outlook_for(setup, standing(setup, clues))
    return UnknownBriefing(outlook, why=_why(outlook) if why else [])


def counter_unknown(setup: Setup, clues: Clues, seen: Move | None, why: bool) -> UnknownCounters:
    clues = standing(setup, clues) if clues.ending else clues
    facing = clues.facing()
    if "sees" in setup.position and facing.likeliest.state != clues.likeliest.state:
        raise SizeupError("counter is for when YOU has the look. Drop --sees, or use advise.")
    facing = standing(setup, facing)
    able = None if seen is None else facing.showing(str(seen)).likeliest
    move = able and able.referee.moves[Side.FOE].read(str(seen))
    outlook = outlook_for(setup, facing)
    answer = next((reply for reply in outlook.counters.replies if reply.seen == move), None)
    return UnknownCounters(outlook, answer, why=_why_reply(outlook, answer) if why else [])


def _why(outlook: BlindOutlook) -> list[str]:
    gains = [] if outlook.alone else why_options(outlook.matchup, outlook.advice.options)
    return gains + reasons(outlook)


def _why_reply(outlook: BlindOutlook, answer: Reply | None) -> list[str]:
    if outlook.alone:
        return why_reply(outlook.field.matchups[0], outlook.counters, answer)
    if answer is None:
        return _why(outlook)
    return why_options(outlook.matchup, answer.options) + reasons_for_slip(outlook, answer.seen)


def outlook_for(setup: Setup, clues: Clues, times: int = 1) -> BlindOutlook:
    """Refuses what is too large to solve that many times."""
    known = Known(setup.engine, setup.no_limit)
    known.check(clues, times)
    outlook = BlindOutlook(clues, known)
    if setup.engine != "fast" and not outlook.alone:
        setup.note("--engine highs solves each candidate; the play against them all is compiled.")
    return outlook


def foes_data(clues: Clues, **figures: Sequence[float]) -> list[Record]:
    return [
        {
            "fighter": suspect.candidate.text,
            "name": suspect.title,
            **({} if suspect.wounds is None else {"foe_damage": suspect.wounds}),
            "chance": suspect.chance,
            **{key: each[number] for key, each in figures.items()},
        }
        for number, suspect in enumerate(clues.suspects)
    ]


def _reply_data(reply: Reply) -> dict[str, object]:
    return {"seen": str(reply.seen), "reply": str(reply.reply), "score": reply.score}
