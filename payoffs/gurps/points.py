"""Character points: what a skill and a bought rank cost, and what a budget can buy."""

from payoffs.gurps.fighter import LIMITS, SKILL_PER_LEVEL, Fighter
from payoffs.gurps.rules import Rules
from payoffs.system.design import Build
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import whole

ARTS = tuple(SKILL_PER_LEVEL)
# A bought rank may `replace` the level that skill gives, `add` to it, or be the `only` source.
RANKS = ("replace", "add", "only", "off")
USUAL_DX = 12

_COSTS = {3: (0.5, 1.0, 2.0, 4.0, 8.0, 16.0), 4: (1.0, 2.0, 4.0, 8.0)}  # the last step repeats
_EASY_STARTS = {3: -1, 4: 0}  # against DX; each harder art starts one lower
EDITIONS = tuple(_COSTS)


def student(rules: Rules, art: str, skill: int, rank: int | None = None) -> Fighter:
    return Fighter(skill=skill, difficulty=art, rank=rank, levels=rules.levels)


def lowest_skill(rules: Rules, art: str, dx: int) -> int:
    return dx + _EASY_STARTS[rules.edition] - ARTS.index(art)


def skill_cost(rules: Rules, art: str, dx: int, skill: int) -> float:
    costs, lowest = rules.skill_costs or _COSTS[rules.edition], lowest_skill(rules, art, dx)
    if (step := skill - lowest) < 0:
        raise SizeupError(
            f"at DX {dx} {art} arts start at skill {lowest}, so {skill} has no price."
        )
    if step < len(costs):
        return costs[step]
    return costs[-1] + (step - len(costs) + 1) * (costs[-1] - costs[-2])


def skills_within(rules: Rules, art: str, dx: int, points: float) -> list[int]:
    """Every skill that the points can buy, rising."""
    least, most = LIMITS["skill"]
    sold = range(max(least, lowest_skill(rules, art, dx)), most + 1)
    return [skill for skill in sold if skill_cost(rules, art, dx, skill) <= points]


def builds(rules: Rules, art: str, dx: int, points: float, ranks: str) -> list[Build]:
    """Each skill within reach, alone and with all the rank that the rest of the points buy."""
    found, top = [], LIMITS["rank"][1]
    for skill in skills_within(rules, art, dx, points):
        cost, earned = skill_cost(rules, art, dx, skill), rules.levels.of(art, skill)
        if ranks != "only":
            found.append(Build(student(rules, art, skill), cost, 0))
        free = earned if ranks == "add" else 0
        bought = int((points - cost) // rules.rank_cost) if rules.rank_cost else top
        level = min(top, free + bought)
        if ranks == "only" or (ranks != "off" and level > earned):
            ranked = student(rules, art, skill, level)
            found.append(Build(ranked, cost, (level - free) * rules.rank_cost))
    return found


def read_dx(dx: object) -> int:
    return USUAL_DX if dx is None else whole(dx, "--dx", 1, 30)
