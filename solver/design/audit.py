"""`audit`: the rules in force, other rules beside them, repairs, traps, and the one-turn game."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations_with_replacement, product
from typing import Any, TypedDict, Unpack, cast

from payoffs.contest.contest import Move, Side
from payoffs.game import Game
from payoffs.system.design import Changes
from payoffs.system.referee import Combatant
from payoffs.text.errors import OptionName, SizeupError, within
from payoffs.text.spelling import fold
from solver.design.lab import (
    BALANCED,
    REPAIRED,
    Lab,
    LabOptions,
    Match,
    MatchesAnswer,
    choose_matches,
)
from solver.design.measures import (
    LEAST_LOSS,
    LOPSIDED,
    MatchDetail,
    Measured,
    MeasuredRules,
    Measures,
    detail,
    opens_at_once,
)
from solver.design.rule_search import (
    Job,
    RuleSearch,
    allowance,
    duel_jobs,
    find_balance,
    find_repairs,
    measure_jobs,
)
from solver.design.verdicts import Use, over_foes, usefulness
from solver.fights.advice import advice_at
from solver.pool import run_all
from solver.questions.answer import Record
from solver.questions.setup import Setup, Several, several
from solver.rosters.scores import Pair

_SHOWCASE_SECONDS = 0.3  # for one solve of a match that nobody asked for


class Figures(TypedDict):
    """The fields of Measures. They are None where a stand-off leaves a score unproved."""

    one_maneuver_loss: float | None
    real_choice: float | None
    mixed: float | None
    sizing_up_worth: float | None
    maneuvers_used: float | None
    double_knock_outs: float | None
    draws: float | None
    turns: float | None


class OneManeuver(TypedDict):
    """A fighter, and how he fares with his best single maneuver."""

    name: str
    maneuver: str
    score: float
    sizing_up_worth: float


class MatchFigures(Figures):
    you: OneManeuver
    foe: OneManeuver
    score: float


class Duel(TypedDict):
    """The best that equal points buy in two arts."""

    points: int
    you: str
    foe: str
    score: float


class Summary(Figures):
    """A rule set in brief."""

    changes: Changes  # from the rules in force
    faults: list[str]
    sound: bool  # choices matter, in fights that neither drag nor stall
    arts: dict[str, float]


class RuleSet(Summary):
    """A rule set in full."""

    matches: list[MatchFigures]
    duels: list[Duel]
    close_up: MatchDetail | None  # of a lone match
    punishes_habit: bool  # one maneuver every turn loses enough to matter
    lopsided: bool  # every match is so uneven that little could matter in it
    arts_stall: bool  # the matches end, but the arts' unarmed duels might not


class Tried(Summary):
    """A rule set that a search measured."""

    matches_tried: int
    cut_short: bool  # there was time for only the quickest matches
    preset: str | None  # that makes just these changes


class Suggestions(TypedDict):
    repairs: list[Tried]  # the best first
    failures: list[Tried]
    untried: list[Changes]  # too large for the time allowed


class Balancing(Tried):
    found: bool  # or else this is only the nearest
    screened: int  # how many sets of changes were tried on the arts


class Traps(TypedDict):
    """The named moves of one style that have a use in none of its matches."""

    style: str
    playable: int
    maneuvers: list[str]
    pairs: list[list[str]]  # the two names in each match


class Sweep(TypedDict):
    """The one-turn game, dealt less taken, for every pairing of skills and arts."""

    pairings: int
    single: int  # those in which neither needs to roll for his maneuver
    all_out: int  # those in which YOU's best is his hardest attack


class Audit(MatchesAnswer):
    """Whether choices matter, fights end, and the arts balance."""

    # The rules in force, as a RuleSet.
    one_maneuver_loss: float | None
    real_choice: float | None
    mixed: float | None
    sizing_up_worth: float | None
    maneuvers_used: float | None
    double_knock_outs: float | None
    draws: float | None
    turns: float | None
    changes: Changes
    faults: list[str]
    sound: bool
    arts: dict[str, float]
    matches: list[MatchFigures]
    duels: list[Duel]
    close_up: MatchDetail | None
    punishes_habit: bool
    lopsided: bool
    arts_stall: bool

    compare: list[RuleSet]
    suggest: Suggestions | None
    balance: Balancing | None
    try_preset: str | None  # one that is meant for the worst fault found
    traps: list[Traps]
    sweep: Sweep | None
    dx: int
    as_written: bool  # no rule, style or move has been changed
    sizes_up: bool  # these rules have sizing up

    @property
    def rule_sets(self) -> list[RuleSet]:
        """The rules in force, and then those compared with them."""
        own = {key: getattr(self, key) for key in RuleSet.__annotations__}
        return [cast(RuleSet, own), *self.compare]

    @property
    def tried(self) -> list[Tried]:
        """The rule sets that the searches measured."""
        found = [*self.suggest["repairs"], *self.suggest["failures"]] if self.suggest else []
        return [*found, self.balance] if self.balance else found

    def records(self) -> Sequence[Record]:
        """One for each rule set."""
        every: list[Summary] = [*self.rule_sets, *self.tried]
        arts = dict.fromkeys(art for each in every for art in each["arts"])
        return [
            {"changes": changes_text(each["changes"]), "faults": " ".join(each["faults"])}
            | {key: each.get(key) for key in Measures._fields}
            | {art: each["arts"].get(art) for art in arts}
            for each in every
        ]


def audit(
    *fighters: Several,
    compare: Mapping[str, object] | Iterable[Mapping[str, object]] = (),
    suggest: bool = False,
    sweep: bool = False,
    standard: bool = False,
    dx: int | str | None = None,
    **options: Unpack[LabOptions],
) -> Audit:
    """Are the rules sound? `compare` sets changed rules beside them; `suggest` seeks repairs.

    It matches the fighters given, or else the campaign's own, or else six standard pairs. In
    `compare`, `{"preset": "repaired"}` stands for the rules that a preset would change.

    >>> import sizeup
    >>> sizeup.audit("masque", "louie").faults
    ['choices', 'arts']
    """
    setup = Setup.of(options, LabOptions)
    lab = Lab.of(setup)
    dx = lab.design.dx(dx)
    with within(OptionName("compare")):
        columns = [_read_changes(lab, each) for each in several(compare)]
    matches = choose_matches(lab, setup.gather(*fighters).fighters, standard)
    pairs = matches.pairs
    (base, in_force), *others = _audit_each(lab, [{}, *columns], pairs, dx)

    def tried(rules: MeasuredRules) -> Tried:
        return {
            **_summary(rules),
            "matches_tried": len(rules.matches),
            "cut_short": 0 < len(rules.matches) < len(pairs),
            "preset": lab.preset_for(rules.changes),
        }

    suggestions: Suggestions | None = None
    balancing: Balancing | None = None
    repair: Changes = {}
    if suggest and not base.sound:
        sound, failures, untried = find_repairs(lab, base, pairs, allowance(lab, pairs))
        repair = sound[0].changes if sound else {}
        suggestions = Suggestions(
            repairs=list(map(tried, sound)), failures=list(map(tried, failures)), untried=untried
        )
    if suggest and "arts" in base.faults:
        found = find_balance(lab, base, repair, pairs, dx, allowance(lab, pairs))
        if found:
            best, screened = found
            balancing = {**tried(best), "found": best.balanced, "screened": screened}

    remedies = {"choices": REPAIRED, "arts": BALANCED}
    presets = [remedies[fault] for fault in base.faults if remedies.get(fault) in lab.presets]
    game = lab.game
    usual = Game.of(contest=game.contest, role=game.role)
    return Audit(
        **in_force,
        compare=[rule_set for _, rule_set in others],
        suggest=suggestions,
        balance=balancing,
        try_preset=presets[0] if presets else None,
        traps=_find_traps(lab, pairs) if base.matches else [],
        sweep=_sweep(lab) if sweep else None,
        dx=dx,
        as_written=not game.differences and game.rulebook.listings() == usual.rulebook.listings(),
        sizes_up=lab.design.sizes_up,
        notes=setup.notes,
        **matches.facts,
        **lab.facts,
    )


def changes_text(changes: Changes) -> str:
    """`bank=next-turn,defense-absorbs=1`."""
    return ",".join(f"{key}={value}" for key, value in changes.items())


def _read_changes(lab: Lab, given: object) -> Changes:
    """One set of changes to compare, checked, with a preset spelled out."""
    if not isinstance(given, Mapping):
        raise SizeupError("each set of changes is a dict of rules and their values.")
    changes = {fold(key): str(value) for key, value in given.items()}
    if "preset" in changes:
        name = changes.pop("preset")
        lab.game.campaign.with_preset(name)  # refuses a typo
        if not (preset := lab.game.preset_changes(name)):
            raise SizeupError(f"the preset {fold(name)} would change none of the rules in force.")
        changes = preset | changes
    lab.changed(changes)
    return changes


def _audit_each(
    lab: Lab, columns: Sequence[Changes], matches: Sequence[Match], dx: int
) -> list[tuple[MeasuredRules, RuleSet]]:
    """Measure each set of changes on the same matches. A lone match is also seen in detail."""
    search = RuleSearch(lab)
    lone = matches if len(matches) == 1 and opens_at_once(lab, matches[0]) else ()
    labs = [lab.changed(changes) for changes in columns]

    def detail_jobs(own: Lab) -> list[Job[MatchDetail]]:
        return [Job(detail, own, match, 3 + len(own.design.bodies(match.foe))) for match in lone]

    # All the work is sized up and shared out at once. Below, the search only recalls it.
    every: list[Job[Any]] = []
    for own in labs:
        every += [*measure_jobs(own, matches), *detail_jobs(own), *duel_jobs(own, dx)]
    search.run("Auditing", every)

    def audited(changes: Changes, own: Lab) -> tuple[MeasuredRules, RuleSet]:
        measured = search.run("Auditing", measure_jobs(own, matches)) or []
        details = search.run("Auditing", detail_jobs(own)) if measured else None
        scores = search.run("Auditing", duel_jobs(own, dx)) if measured else []
        duels = list(zip(own.design.duels(dx), scores, strict=True)) if scores else []
        rules = MeasuredRules(changes, measured, duels)
        return rules, {
            **_summary(rules),
            "matches": list(map(_match_figures, measured)),
            "duels": [
                Duel(points=d.points, you=d.fighters[0].text, foe=d.fighters[1].text, score=score)
                for d, score in duels
            ],
            "close_up": details[0] if details else None,
            "punishes_habit": bool(measured) and rules.measures.one_maneuver_loss >= LEAST_LOSS,
            "lopsided": bool(measured) and all(map(_lopsided, measured)),
            "arts_stall": scores is None,
        }

    return list(map(audited, columns, labs))


def _lopsided(measured: Measured) -> bool:
    return max(measured.score, 1 - measured.score) >= LOPSIDED


def _summary(rules: MeasuredRules) -> Summary:
    figures = rules.measures._asdict() if rules.matches else dict.fromkeys(Measures._fields)
    return {
        "changes": rules.changes,
        "faults": rules.faults,
        "sound": rules.sound,
        **cast(Figures, figures),
        "arts": rules.arts,
    }


def _match_figures(measured: Measured) -> MatchFigures:
    you, foe = (
        OneManeuver(
            name=measured.match[side].title,
            maneuver=measured.habits[side].text,
            score=measured.habits[side].score,
            sizing_up_worth=measured.sides[side].sizing_up_worth,
        )
        for side in Side
    )
    figures = cast(Figures, measured.measures._asdict())
    return {"you": you, "foe": foe, "score": measured.score, **figures}


def _find_traps(lab: Lab, matches: Sequence[Match]) -> list[Traps]:
    """Each style's traps. If none of the fighters has a style, the bundled styles meet."""
    styled = _by_style(lab, matches)
    if not styled:
        with suppress(SizeupError):  # a campaign may have made those fighters unfit
            shown = [Pair(*map(lab.game.fighter, pair)) for pair in lab.design.showcase]
            quick = [match for match in shown if lab.estimate(match).seconds < _SHOWCASE_SECONDS]
            styled = _by_style(lab, quick)
    every = [match for own in styled.values() for match in own]
    found = dict(zip(every, run_all("Finding traps", partial(_uses, lab), every), strict=True))

    def traps(style: str, own: Sequence[Match]) -> Traps:
        uses = over_foes([found[match] for match in own])
        labels = {
            move: referee.moves[Side.YOU].label(move)
            for referee in map(lab.referee, own)
            for move in lab.design.style(referee).moves.values()
            if move in uses
        }
        return Traps(
            style=style,
            playable=len(labels),
            maneuvers=[label for move, label in labels.items() if not uses[move].useful],
            pairs=[[match.you.title, match.foe.title] for match in own],
        )

    return [traps(style, own) for style, own in styled.items()]


def _by_style(lab: Lab, matches: Sequence[Match]) -> dict[str, list[Match]]:
    """For each style, the matches with one of its fighters as YOU."""
    found: dict[str, list[Match]] = {}
    for match in dict.fromkeys(m for you, foe in matches for m in (Pair(you, foe), Pair(foe, you))):
        if style := lab.design.style(lab.referee(match)).name:
            found.setdefault(style, []).append(match)
    return found


def _uses(lab: Lab, match: Match) -> dict[Move, Use]:
    return usefulness(lab.solved(match))


def _sweep(lab: Lab) -> Sweep:
    rules, hardest = lab.design.ladder()
    lab, fighters = lab.under(rules), list(hardest)
    # Where both attack at once, one solve answers for both orders of a pair.
    both = opens_at_once(lab, Pair(fighters[0], fighters[0]))
    pairs = combinations_with_replacement(fighters, 2) if both else product(fighters, fighters)
    matches = [Pair(*pair) for pair in pairs]
    openings = run_all("Playing one turn", partial(_one_turn, lab), matches)
    found = Sweep(pairings=0, single=0, all_out=0)
    for match, (yours, his) in zip(matches, openings, strict=True):
        played: dict[Combatant, list[Move]] = {match.foe: his} if both else {}
        played[match.you] = yours  # twins count once
        for fighter, moves in played.items():
            found["pairings"] += 1
            found["single"] += len(yours) == len(his) == 1
            found["all_out"] += moves == [hardest[fighter]]
    return found


def _one_turn(lab: Lab, match: Match) -> tuple[list[Move], list[Move]]:
    """The moves that each side mixes when only one turn's damage counts."""
    referee = lab.game.referee(*match)
    solved = lab.solve(referee.exchange(referee.state()))
    advice = advice_at(solved, solved.contest.start)
    return list(advice.mix), list(advice.foe_mix)
