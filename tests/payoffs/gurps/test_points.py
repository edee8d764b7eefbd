import pytest

from payoffs.gurps.points import ARTS, RANKS, builds, skill_cost, skills_within
from payoffs.gurps.rules import Rules


@pytest.mark.parametrize(
    ("rules", "art", "first", "costs"),
    [
        (Rules(), "easy", 11, [0.5, 1, 2, 4, 8, 16, 24, 32]),
        (Rules(), "average", 10, [0.5, 1, 2, 4, 8, 16, 24, 32]),
        (Rules(), "hard", 9, [0.5, 1, 2, 4, 8, 16, 24, 32]),
        (Rules(edition=4), "easy", 12, [1, 2, 4, 8, 12, 16]),
        (Rules(edition=4), "average", 11, [1, 2, 4, 8, 12, 16]),
        (Rules(edition=4), "hard", 10, [1, 2, 4, 8, 12, 16]),
        (Rules(skill_costs="1 3 6"), "hard", 9, [1, 3, 6, 9, 12]),
    ],
)
def test_skill_costs_at_dx_12(rules, art, first, costs):
    skills = range(first, first + len(costs))
    assert [skill_cost(rules, art, 12, skill) for skill in skills] == costs
    assert skills_within(rules, art, 12, costs[-1]) == list(skills)


def test_skills_stay_within_the_limits():
    assert skills_within(Rules(), "hard", 1, 10_000) == list(range(1, 41))


@pytest.mark.parametrize(
    ("ranks", "expected"),
    [
        ("off", {"easy 14": 4}),
        ("replace", {"easy 14": 4, "easy 14 tactical 4": 16}),
        ("only", {"easy 14 tactical 4": 16}),
        ("add", {"easy 14": 4, "easy 14 tactical 7": 16}),
    ],
)
def test_what_a_rank_does_to_the_level_from_skill(ranks, expected):
    found = builds(Rules(), "easy", 12, 17, ranks)
    assert {b.fighter.text: b.points for b in found if b.fighter.skill == 14} == expected


@pytest.mark.parametrize("rank_cost", [0, 1, 3])
@pytest.mark.parametrize("ranks", RANKS)
def test_no_build_passes_its_budget(ranks, rank_cost):
    for points in (0.5, 7, 90):
        found = [
            b for art in ARTS for b in builds(Rules(rank_cost=rank_cost), art, 12, points, ranks)
        ]
        assert max(build.points for build in found) <= points
