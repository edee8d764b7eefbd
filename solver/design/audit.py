"""`audit`: the rules in force, other rules beside them, repairs, traps, and the one-turn game."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations_with_replacement, compress, pairwise, product
from typing import TypedDict, Unpack, cast

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.game import Game
from payoffs.system.design import Changes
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
    own_score,
)
from solver.design.measures import (
    MEASURE_SOLVES,
    Duel,
    MeasuredMatch,
    Measures,
    RuleSet,
    measure_rules,
    proved,
    safe_scores,
)
from solver.design.rule_search import Balance, Repairs, find_balance, find_repairs
from solver.design.verdicts import Use, over_foes, usefulness
from solver.engine.arrays import batches
from solver.engine.backward_induction import Solved
from solver.engine.reach import reachable
from solver.fights.advice import Advice, advice_at
from solver.matrix.tie_rule import TIE
from solver.matrix.zero_sum import solve_matrix
from solver.pool import run_all
from solver.questions.answer import Record
from solver.questions.setup import Setup, Several, several

_SHOWCASE_SECONDS = 0.3  # for one solve of a match that nobody asked for
_CLIFF = 0.1  # in score, for one more point of damage
_CLOSE_UP_SOLVES = 15


class Played(TypedDict):
    """One move of a mix."""

    maneuver: str
    label: str  # with its name, if it has one
    chance: float


class Opening(TypedDict):
    """How one side plays at first and at last."""

    opening: list[Played]
    ties: list[str]  # every single maneuver that is as good, even if it is expected
    holds_back: float  # the chance that the opening sizes up
    last_blow: list[Played] | None  # with both a point from collapse; None without wounds


class Toughness(TypedDict):
    """YOU's score against a frailer or a tougher foe."""

    drops_at: int  # the damage at which the foe collapses
    score: float


class CloseUp(TypedDict):
    """A lone match's opening, its last blow, and how its odds turn on the foe's toughness."""

    you: Opening
    foe: Opening
    mixed_positions: float  # the share of positions where someone must roll for his maneuver
    toughness: list[Toughness]  # empty without wounds
    cliff: list[Toughness]  # the two neighbours that are furthest apart, if by much


class Column(RuleSet):
    """The rules in force, or those compared with them."""

    close_up: CloseUp | None


class Traps(TypedDict):
    """The named moves of one style that have a use in none of its matches."""

    style: str
    playable: int
    maneuvers: list[str]


class Sweep(TypedDict):
    """The one-turn game, dealt less taken, for every pairing of skills and arts."""

    pairings: int
    single: int  # those in which neither needs to roll for his maneuver
    all_out: int  # those in which YOU's best is his hardest attack


class Audit(MatchesAnswer):
    """Whether choices matter, fights end, and the arts balance."""

    # The rules in force, as a Column.
    one_maneuver_loss: float | None
    real_choice: float | None
    mixed: float | None
    sizing_up_worth: float | None
    maneuvers_used: float | None
    double_knock_outs: float | None
    draws: float | None
    turns: float | None
    changes: Changes
    preset: str | None
    faults: list[str]
    sound: bool
    arts: dict[str, float]
    matches_tried: int
    matches: list[MeasuredMatch]
    duels: list[Duel]
    close_up: CloseUp | None

    compare: list[Column]
    suggest: Repairs | None
    balance: Balance | None
    try_preset: str | None  # one that is meant for the worst fault found
    traps: list[Traps]
    sweep: Sweep | None
    dx: int
    as_written: bool  # no rule, style or move has been changed
    sizes_up: bool  # these rules have sizing up

    @property
    def columns(self) -> list[Column]:
        """The rules in force, and then those compared with them."""
        own = {key: getattr(self, key) for key in Column.__annotations__}
        return [cast(Column, own), *self.compare]

    @property
    def tried(self) -> list[RuleSet]:
        """The rule sets that the searches measured."""
        found = [*self.suggest["repairs"], *self.suggest["failures"]] if self.suggest else []
        return [*found, self.balance] if self.balance else found

    def records(self) -> Sequence[Record]:
        """One for each rule set."""
        every: list[RuleSet] = [*self.columns, *self.tried]
        arts = dict.fromkeys(art for each in every for art in each["arts"])
        return [
            {"changes": changes_text(each["changes"]), "faults": " ".join(each["faults"])}
            | {key: each.get(key) for key in Measures.__annotations__}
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
        compared = [_read_changes(lab, each) for each in several(compare)]
    pairs, facts = choose_matches(lab, setup.gather(*fighters).fighters, standard)
    for changes in compared:  # a column that is too large is refused before any is measured
        lab.changed(changes).afford(pairs, MEASURE_SOLVES)
    base, *others = (_column(lab, changes, pairs, dx) for changes in [{}, *compared])
    artless = any(each["matches"] and not each["duels"] for each in (base, *others))
    if artless and lab.design.duels(dx):
        setup.note("The arts are left out where their unarmed duels could stall for ever.")

    repairs = find_repairs(lab, base, pairs) if suggest and not base["sound"] else None
    balance = None
    if suggest and "arts" in base["faults"]:
        repair = repairs["repairs"][0]["changes"] if repairs and repairs["repairs"] else {}
        balance = find_balance(lab, base, repair, pairs, dx)
    remedies = {"choices": REPAIRED, "arts": BALANCED}
    presets = [remedies[fault] for fault in base["faults"] if remedies.get(fault) in lab.presets]
    game = lab.game
    usual = Game.of(contest=game.contest, role=game.role)
    return Audit(
        **base,
        compare=others,
        suggest=repairs,
        balance=balance,
        try_preset=presets[0] if presets else None,
        traps=_find_traps(lab, pairs) if base["matches"] else [],
        sweep=_sweep(lab) if sweep else None,
        dx=dx,
        as_written=not game.differences and game.rulebook.listings() == usual.rulebook.listings(),
        sizes_up=lab.design.sizes_up,
        notes=setup.notes,
        **facts,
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


def _column(lab: Lab, changes: Changes, matches: Sequence[Match], dx: int) -> Column:
    """Measure one set of changes. A lone match is also seen close up."""
    rules, close_ups = measure_rules(lab, changes, matches, dx), []
    if rules["matches_tried"] == 1 and _opens_at_once(lab, matches[0]):
        close_ups = proved(lab.changed(changes), "Looking", _close_up, matches, _CLOSE_UP_SOLVES)
    return {**rules, "close_up": close_ups[0] if close_ups else None}


def _opens_at_once(lab: Lab, match: Match) -> bool:
    """Whether both choose at the start, with no coin before."""
    referee = lab.referee(match)
    return referee.leading(referee.state()) == referee.state()


def _close_up(lab: Lab, match: Match) -> CloseUp:
    referee = lab.referee(match)
    solved = lab.solve(referee.contest())
    first, last = advice_at(solved, solved.contest.start), None
    bodies = [lab.design.bodies(fighter) for fighter in match]
    if all(bodies):
        yours, his = (bodies[side][match[side]] - 1 for side in Side)
        brink = referee.state({"damage": yours, "foe_damage": his})
        last = advice_at(solved, solved.contest.locate(brink))

    def opening(side: Side) -> Opening:
        own, least = referee.moves[side], own_score(side, solved.score) - TIE

        def listed(advice: Advice) -> list[Played]:
            mix = advice.foe_mix if side else advice.mix
            return [Played(maneuver=str(m), label=own.label(m), chance=c) for m, c in mix.items()]

        mix = first.foe_mix if side else first.mix
        return Opening(
            opening=listed(first),
            ties=[str(move) for move, safe in safe_scores(solved, side).items() if safe >= least],
            holds_back=sum((chance for move, chance in mix.items() if own.holds_back(move)), 0.0),
            last_blow=listed(last) if last else None,
        )

    def fall(pair: Sequence[Toughness]) -> float:
        return abs(pair[0]["score"] - pair[1]["score"])

    steps = [
        Toughness(drops_at=drops_at, score=lab.score(Match(match.you, foe)))
        for foe, drops_at in bodies[Side.FOE].items()
    ]
    cliffs = [pair for pair in pairwise(steps) if fall(pair) >= _CLIFF]
    return CloseUp(
        you=opening(Side.YOU),
        foe=opening(Side.FOE),
        mixed_positions=_mixed_positions(solved),
        toughness=steps,
        cliff=list(max(cliffs, key=fall)) if cliffs else [],
    )


def _mixed_positions(solved: Solved) -> float:
    """Of the positions that legal play can reach with no look, the share with no saddle point."""
    mixed, possible = [], reachable(solved.contest)
    for phase, turn in enumerate(solved.contest.turns):
        if turn.sees is None:
            for boards in batches(np.flatnonzero(possible[:, phase]), turn.cells.size):
                payoffs = solved.matrices(phase, boards)
                floor, ceiling = payoffs.min(axis=2).max(axis=1), payoffs.max(axis=1).min(axis=1)
                mixed.append(ceiling - floor > TIE)
    return float(np.concatenate(mixed).mean())


def _find_traps(lab: Lab, matches: Sequence[Match]) -> list[Traps]:
    """Each style's traps. If none of the fighters has a style, the bundled styles meet."""
    styled = _by_style(lab, matches)
    if not styled:
        with suppress(SizeupError):  # a campaign may have made those fighters unfit
            shown = [Match(*map(lab.game.fighter, pair)) for pair in lab.design.showcase]
            quick = [match for match in shown if lab.seconds([match], 1) < _SHOWCASE_SECONDS]
            styled = _by_style(lab, quick)

    def traps(style: str, own: Sequence[Match]) -> Traps:
        uses = over_foes(lab.study("Finding traps", _uses, own, solves=3))
        labels = {
            move: referee.moves[Side.YOU].label(move)
            for referee in map(lab.referee, own)
            for move in lab.design.style(referee).moves.values()
            if move in uses
        }
        idle = [label for move, label in labels.items() if not uses[move].useful]
        return Traps(style=style, playable=len(labels), maneuvers=idle)

    return [traps(style, own) for style, own in styled.items()]


def _by_style(lab: Lab, matches: Sequence[Match]) -> dict[str, list[Match]]:
    """For each style, the matches with one of its fighters as YOU."""
    found: dict[str, list[Match]] = {}
    both_ways = (way for you, foe in matches for way in (Match(you, foe), Match(foe, you)))
    for match in dict.fromkeys(both_ways):
        if style := lab.design.style(lab.referee(match)).name:
            found.setdefault(style, []).append(match)
    return found


def _uses(lab: Lab, match: Match) -> dict[Move, Use]:
    return usefulness(lab.solved(match))


def _sweep(lab: Lab) -> Sweep:
    rules, hardest = lab.design.ladder()
    lab, fighters = lab.under(rules), list(hardest)
    # Where both attack at once, one solve answers for both orders of a pair.
    both = _opens_at_once(lab, Match(fighters[0], fighters[0]))
    pairs = combinations_with_replacement(fighters, 2) if both else product(fighters, fighters)
    matches = [Match(*pair) for pair in pairs]
    openings = run_all("Playing one turn", partial(_one_turn, lab), matches)
    found = Sweep(pairings=0, single=0, all_out=0)
    for match, (yours, his) in zip(matches, openings, strict=True):
        played = {match.foe: his, match.you: yours} if both else {match.you: yours}
        for fighter, moves in played.items():
            found["pairings"] += 1
            found["single"] += len(yours) == len(his) == 1
            found["all_out"] += moves == [hardest[fighter]]
    return found


def _one_turn(lab: Lab, match: Match) -> tuple[list[Move], list[Move]]:
    """The moves that each side mixes when only one turn's damage counts.

    It is one matrix, and there are thousands, so the engine for whole contests is left out.
    """
    referee = lab.game.referee(*match)
    contest = referee.exchange(referee.state())
    turn, outcomes = contest.turns[contest.start.phase], contest.outcomes
    worths = np.array([ending.worth for ending in contest.endings])[contest.after[0] - 1]
    by_cell = np.add.reduceat(outcomes.chance * worths[outcomes.event], outcomes.starts[:-1])
    payoffs = by_cell[turn.cells]
    if turn.sees is Side.FOE:  # he has one best reply to whatever is played
        payoffs = payoffs.min(axis=1, keepdims=True)
    solution = solve_matrix(payoffs, engine=lab.engine)
    yours, his = (contest.options(side, contest.start.phase) for side in Side)
    return list(compress(yours, solution.row_mix)), list(compress(his, solution.column_mix))
