"""Verdicts against their definitions, worked out the slow way."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog

import sizeup
from cli.commands.dominated import report
from cli.output.report import as_text
from payoffs import Game, Maneuver, Side
from payoffs.contest.contest import Position
from solver.design.survey import Survey
from solver.design.verdicts import judge, usefulness
from solver.engine.backward_induction import solve_contest
from solver.engine.reach import likelihood, reachable
from solver.matrix.zero_sum import solve_matrix

SMALL = [
    ("hard 8 st 3 ht 3", "easy 12 st 3 ht 4", {}),
    ("hard 8 st 3 ht 3", "easy 12 st 3 ht 4", {"attack-accuracy": 0}),
    ("hard 9 st 4 ht 2", "average 9 st 3 ht 3", {"defense-absorbs": 1}),
    ("average 12 st 3 ht 3", "hard 7 st 2 ht 3", {"sizing-up": "off", "defense-weight": 2}),
    ("skill 9 tactical 2 st 3 ht 2", "skill 8 tactical 2 st 2 ht 3", {"bank": "next-turn"}),
]


def judged(you, foe, rules):
    solved = solve_contest(Game.of(rules=rules).tables(you, foe))
    return solved, judge(Survey(solved), solved.contest.moves[Side.YOU])


def matrices_with(solved, move):
    """Each reachable position where a move can be played, with its rows by move."""
    for place in map(Position._make, np.argwhere(reachable(solved.contest))):
        options = solved.contest.options(Side.YOU, place.phase)
        if move in options:
            yield place, dict(zip(options, solved.matrix(place), strict=True))


def cost_of_going_without(solved, place, rows, moves):
    left = np.array([row for move, row in rows.items() if move not in moves])
    sees = solved.contest.turns[place.phase].sees
    in_turn = left.max(axis=0).min() if sees is Side.YOU else left.min(axis=1).max()
    return solved.values[place] - (solve_matrix(left).value if sees is None else in_turn)


@pytest.mark.parametrize("case", SMALL)
def test_every_verdict_meets_its_definition(case):
    solved, verdicts = judged(*case)
    visits = likelihood(solved.contest, *map(solved.strategy, Side))
    for move, verdict in verdicts.items():
        found = list(matrices_with(solved, move))
        rivals = [m for m in found[0][1] if all(m in rows for _, rows in found)]
        edges = np.array([np.concatenate([r[m] - r[move] for _, r in found]) for m in rivals])
        if verdict["verdict"] == "dominated":
            mix = {Maneuver.parse(each["maneuver"]): each["chance"] for each in verdict["instead"]}
            gains = sum(chance * edges[rivals.index(m)] for m, chance in mix.items())
            assert gains.min() >= -1e-11
            assert gains.max() > 1e-9
            continue
        zeros, ones = np.zeros(edges.shape[1]), np.ones((1, len(rivals)))
        best = linprog(-edges.sum(axis=1), -1e4 * edges.T, zeros, ones, [1])
        assert -best.fun < 1e-6
        costs = {
            place: cost_of_going_without(
                solved, place, rows, [move, *map(Maneuver.parse, verdict["same_as"])]
            )
            for place, rows in found
        }
        needed = "situational" if max(costs.values()) >= 0.001 else "redundant"
        assert verdict["verdict"] == ("core" if verdict["use"] >= 0.1 else needed)
        if verdict["verdict"] == "situational":
            named, worth = solved.contest.position(**verdict["when"]), verdict["worth"]
            assert costs[named] == pytest.approx(worth)
            assert visits[named] == max(visits[at] for at, cost in costs.items() if cost >= 0.001)


@pytest.mark.parametrize("case", SMALL)
def test_a_ban_costs_what_a_second_solve_says(case):
    solved, verdicts = judged(*case)
    for move, verdict in verdicts.items():
        banned = solve_contest(
            solved.contest.without(Side.YOU, [move, *map(Maneuver.parse, verdict["same_as"])])
        )
        assert verdict["ban_cost"] == pytest.approx(solved.score - banned.score, abs=1e-8)


def test_of_a_huge_contest_only_dominance_is_an_estimate():
    solved, exact = judged("hard 9 st 6 ht 6", "hard 8 st 6 ht 6", {"bank": "next-turn"})
    sample = Survey(solved, cell_budget=1e5)
    assert Survey(solved).sampled == 0 < sample.sampled < 1000
    rough = judge(sample, list(exact))
    misses = []
    for move, verdict in exact.items():
        for key in ("use", "ban_cost", "same_as"):
            assert verdict[key] == rough[move][key]
        assert {verdict["verdict"], rough[move]["verdict"]} in (
            {verdict["verdict"]},
            {"redundant", "dominated"},
        )
        misses.append(verdict["dominated_in"] - rough[move]["dominated_in"])
    assert 0 < np.abs(misses).mean() < 0.05


def test_an_estimate_is_labelled():
    exact = sizeup.dominated("hard 6 st 2 ht 2", "hard 6 st 2 ht 2")
    for review, labelled in ((exact, False), (replace(exact, sampled=700), True)):
        assert ("estimate" in as_text(report(review, False))) == labelled
        assert ("estimate" in repr(review)) == labelled
        assert ("dominance_estimated_from" in review.records()[0]) == labelled


@pytest.mark.parametrize(
    "rules",
    [{}, {"attack-accuracy": 0}, {"bank": "next-turn", "defense-absorbs": 1}, {"ht-only": 1}],
)
def test_the_quick_verdicts_are_those_of_dominated(rules):
    solved, verdicts = judged("easy 13 st 3 ht 4", "easy 12 st 4 ht 3", rules)
    slow = {
        move: verdict["verdict"] in ("core", "situational") for move, verdict in verdicts.items()
    }
    assert {move: use.useful for move, use in usefulness(solved).items()} == slow


def test_those_cases_meet_every_kind_of_verdict():
    kinds = {verdict["verdict"] for case in SMALL for verdict in judged(*case)[1].values()}
    assert kinds == {"core", "situational", "redundant", "dominated"}


def test_the_combat_cringe_is_for_a_special_moment():
    solved, verdicts = judged("louie", "masque", {})
    assert verdicts[Maneuver(0, 4)]["verdict"] == "situational"
    assert verdicts[Maneuver(3, 1)]["verdict"] == "core"
    assert sum(verdict["use"] for verdict in verdicts.values()) == pytest.approx(1)
    last_point = solved.contest.position(damage=18, foe_damage=18)
    played = solved.strategy(Side.YOU).mix(last_point).argmax()
    assert solved.contest.options(Side.YOU, last_point.phase)[played] == Maneuver(0, 4)


def test_twins_are_judged_as_one():
    """With no worth in defense or in the look, only the attack tells maneuvers apart."""
    _, verdicts = judged("hard 6 st 3", "hard 6 st 3", {"sizing-up": "off", "defense-weight": 0})
    assert verdicts[Maneuver(2, 1)]["same_as"] == ["2/0"]
    for twin in (Maneuver(2, 0), Maneuver(2, 1)):
        assert verdicts[twin]["instead"] == [{"maneuver": "3/0", "chance": 1}]
