import pytest

from payoffs.gurps.points import first_builds, read_budget, skill_cost, skills_within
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


def builds(rules, points, ranks):
    return first_builds(rules, read_budget(rules, points, None, ranks=ranks, st=None, ht=None))


@pytest.mark.parametrize(
    ("ranks", "expected"),
    [
        ("off", {"easy 16": 16}),
        ("replace", {"easy 16": 16, "easy 14 tactical 4": 16, "easy 13 tactical 5": 17}),
        ("only", {"easy 16 tactical 0": 16, "easy 14 tactical 4": 16, "easy 13 tactical 5": 17}),
        ("add", {"easy 16": 16, "easy 14 tactical 7": 16}),
    ],
)
def test_what_a_rank_does_to_the_level_from_skill(ranks, expected):
    found = {build.fighter.text: build.points for build in builds(Rules(), 17, ranks)}
    assert expected.items() <= found.items()


@pytest.mark.parametrize("rank_cost", [0, 1, 3])
@pytest.mark.parametrize("ranks", ["replace", "add", "only", "off"])
def test_no_build_passes_its_budget(ranks, rank_cost):
    for points in (0.5, 7, 90):
        found = builds(Rules(rank_cost=rank_cost), points, ranks)
        assert max(build.points for build in found) <= points
