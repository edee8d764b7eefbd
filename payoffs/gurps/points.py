"""Character points: what a skill and a bought rank cost, and what a budget can buy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from payoffs.gurps.fighter import Fighter
from payoffs.gurps.rules import LIMITS, SKILL_PER_LEVEL, Rules
from payoffs.system.design import Budget, Build, RankLadder
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import counted, decimal, look_up, whole

ARTS = tuple(SKILL_PER_LEVEL)

_USUAL_DX = 12
# What a bought rank does, by each value of the option `ranks`.
_RANKS = {
    "replace": "replaces the tactical level from skill",
    "add": "adds to the tactical level from skill",
    "only": "is the only source of tactical levels",
    "off": "",
}
_COSTS = {3: (0.5, 1.0, 2.0, 4.0, 8.0, 16.0), 4: (1.0, 2.0, 4.0, 8.0)}  # the last step repeats
_EDITIONS = {3: "3rd edition", 4: "4th edition"}
_EASY_STARTS = {3: -1, 4: 0}  # against DX; each harder art starts one lower
_MOST_POINTS = 500
_TOP_RANK = LIMITS["rank"][1]
_SKILL_AGAINST_A_RANK = 8  # the most that is tried


def student(rules: Rules, art: str, skill: int, rank: int | None = None) -> Fighter:
    """A fighter with nothing but an art."""
    return Fighter(skill=skill, difficulty=art, rank=rank, levels=rules.levels)


def lowest_skill(rules: Rules, art: str, dx: int) -> int:
    """The skill that the first points buy."""
    return dx + _EASY_STARTS[rules.edition] - ARTS.index(art)


def skill_cost(rules: Rules, art: str, dx: int, skill: int) -> float:
    """The points that a skill costs in all."""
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


def read_dx(dx: object) -> int:
    """The DX that was given, checked, or else the usual one."""
    return _USUAL_DX if dx is None else whole(dx, OptionName("dx"), 1, 30)


def read_budget(
    rules: Rules,
    points: object,
    fighter: Fighter | None,
    dx: object = None,
    ranks: object = None,
    **body: object,
) -> Budget:
    """Check the options of `build`. A fighter's own DX counts, unless another is given."""
    dexterity = read_dx(fighter.dx if fighter and dx is None else dx)
    mode = look_up(str(ranks or "replace"), {each: each for each in _RANKS}, "ranks")
    st, ht = (
        10 if body[stat] is None else whole(body[stat], OptionName(stat), *LIMITS[stat])
        for stat in ("st", "ht")
    )
    costs = "your own" if rules.skill_costs else _EDITIONS[rules.edition]
    terms = f"Skill is at {costs} costs, for DX {dexterity}."
    if mode == "off":
        terms += " No rank is bought."
    else:
        each = counted(rules.rank_cost, "point")
        terms += f" After the + comes rank, at {each} a level, which {_RANKS[mode]}."
    return Budget(
        decimal(points, OptionName("points"), _MOST_POINTS),
        dexterity,
        mode,
        fighter or replace(student(rules, ARTS[0], 1), st=st, ht=ht),
        fighter is None,
        terms,
        unit="point",
        most_saved=24,
    )


def first_builds(rules: Rules, budget: Budget) -> list[Build]:
    """For a new character: each art's best without a rank, and the best ranked builds."""
    body, dx, every = cast(Fighter, budget.fighter), budget.dx, list[Build]()
    for art in ARTS:
        novice = replace(body, difficulty=art, rank=0 if budget.ranks == "only" else None)
        skills = skills_within(rules, art, dx, budget.points)
        costs = {skill: skill_cost(rules, art, dx, skill) for skill in skills}
        every += _growths(rules, novice, costs, budget.points, budget.ranks)
    if not every:
        cost = skill_cost(rules, ARTS[0], dx, max(1, lowest_skill(rules, ARTS[0], dx)))
        raise SizeupError(f"{budget.points:g} points buy no skill: the cheapest costs {cost:g}.")
    plain = {_fighter(build).difficulty: build for build in every if _fighter(build).rank is None}
    ranked = [build for build in every if _fighter(build).rank is not None]
    return [*plain.values(), *_frontier(ranked)]


def upgrades(rules: Rules, budget: Budget, fighter: Fighter, points: float) -> list[Build]:
    """Each way to add skill and rank, or nothing, that no way as cheap outdoes."""
    art, dx = _art(fighter), budget.dx
    is_sold = fighter.skill >= lowest_skill(rules, art, dx)
    paid = skill_cost(rules, art, dx, fighter.skill) if is_sold else 0
    costs = {fighter.skill: 0.0} | {
        skill: skill_cost(rules, art, dx, skill) - paid
        for skill in skills_within(rules, art, dx, paid + points)
        if skill > fighter.skill
    }
    every = list(_growths(rules, fighter, costs, points, budget.ranks))
    return [
        build
        for price in sorted({build.points for build in every})
        for build in _frontier([each for each in every if each.points <= price])
        if build.points == price
    ]


def _growths(
    rules: Rules, fighter: Fighter, costs: Mapping[int, float], points: float, ranks: str
) -> Iterator[Build]:
    """The fighter at each skill in `costs`: as he is then, and with each rank that he can add."""
    for skill, cost in costs.items():
        grown = _with_skill(rules, fighter, skill, ranks)
        yield Build(grown, cost, 0)
        # A rank that replaces the level from skill is paid for from the first level up.
        held = (fighter.rank or 0) if ranks == "replace" else grown.tactical
        for level in range(grown.tactical + 1, _TOP_RANK + 1):
            price = (level - held) * rules.rank_cost
            if ranks != "off" and cost + price <= points:
                yield Build(replace(grown, rank=level), cost, price)


def rank_ladder(rules: Rules, fighter: Fighter, dx: int) -> RankLadder:
    """Under the rank rule skill gives no level, so each twin's level stays as it is."""
    art, level = _art(fighter), fighter.tactical
    if level == _TOP_RANK:
        raise SizeupError(f"{fighter.title} has the highest tactical level, and can buy no more.")
    most = min(fighter.skill + _SKILL_AGAINST_A_RANK, LIMITS["skill"][1])
    skills = range(fighter.skill, most + 1)

    def extra_costs(edition: int) -> list[float] | None:
        own = edition == rules.edition
        table = rules if own else replace(rules, edition=edition, skill_costs=None)
        if fighter.skill < lowest_skill(table, art, dx):
            return None
        paid = [skill_cost(table, art, dx, skill) for skill in skills]
        return [cost - paid[0] for cost in paid]

    return RankLadder(
        level,
        replace(fighter, rank=level + 1),
        [replace(fighter, skill=skill, rank=level) for skill in skills],
        {edition: extra_costs(edition) for edition in _COSTS},
        dx + fighter.skill - lowest_skill(rules, art, dx),
    )


def _with_skill(rules: Rules, fighter: Fighter, skill: int, ranks: str) -> Fighter:
    """The fighter with more skill, and whatever tactical level that gives him for free."""
    if skill == fighter.skill:
        return fighter
    grown = replace(fighter, skill=skill)
    if ranks == "only":
        return replace(grown, rank=fighter.tactical)
    if fighter.rank is None or not fighter.difficulty:
        return grown
    before, after = (rules.levels.of(fighter.difficulty, each) for each in (fighter.skill, skill))
    if ranks == "add":
        return replace(grown, rank=min(_TOP_RANK, fighter.rank + after - before))
    # Skill can overtake a bought rank.
    return replace(grown, rank=None) if before <= fighter.rank < after else grown


def _frontier(every: Sequence[Build]) -> list[Build]:
    """Those that no other matches in both skill and tactical level. More of either never hurts."""

    def best_first(build: Build) -> tuple[float, ...]:
        return -_fighter(build).skill, -_fighter(build).tactical, build.points

    kept: list[Build] = []
    for build in sorted(every, key=best_first):
        if not kept or _fighter(build).tactical > _fighter(kept[-1]).tactical:
            kept.append(build)
    return kept


def _art(fighter: Fighter) -> str:
    """The difficulty of his art. One who has none is taken to learn an easy one."""
    return fighter.difficulty or ARTS[0]


def _fighter(build: Build) -> Fighter:
    return cast(Fighter, build.fighter)
