"""The report of `build`: what to buy, the runners-up, and what to save for."""

from cli.output.phrases import amount, rules_line
from cli.output.report import Block, Headline, Table, grid
from cli.reports.lab import points_text
from payoffs.system.design import Build
from payoffs.text.spelling import listing, percent
from solver.design.build import WORTH_SAVING, BuildPlan, Rated

_SHOWN = 7
_NAMED = 5


def build_report(plan: BuildPlan, everything: bool) -> list[Block]:
    blocks: list[Block] = [*_answer(plan), *_circle(plan), _saving(plan), _table(plan, everything)]
    if everything and len(rivals := _rivals(plan)) > 1:
        rows = [[each.build.fighter.text, *map(percent, each.scores)] for each in plan.rated]
        blocks += grid(Table(["Against", *rivals], rows))
    blocks += [
        plan.lab.design.point_buy.terms(plan.budget),
        _foes(plan, everything),
        *rules_line(plan.lab.game),
    ]

    return blocks


def _quoted(build: Build) -> str:
    return f'"{build.fighter.text}"'


def _answer(plan: BuildPlan) -> list[Block]:
    best = plan.rated[0]
    if plan.foes:
        whom = plan.foes[0].title if len(plan.foes) == 1 else "these foes, on average"
        return [
            Headline(f"Buy {_quoted(best.build)}: it scores {percent(best.score)} against {whom}.")
        ]
    if len(plan.mix) > 1:
        return [Headline("No build is best: each has another that beats it.")]
    points = points_text(plan.budget.points, plan.lab.design.point_buy.unit)
    return [Headline(f"Buy {_quoted(best.build)}: no other build for {points} beats it.")]


def _circle(plan: BuildPlan) -> list[Block]:
    if len(plan.mix) == 1:
        return []
    lines: list[Block] = []
    if ring := plan.circle:
        beats = [
            f"{_quoted(beaten.build)} ({percent(edge.score)})"
            for edge, beaten in zip(ring, (*ring[1:], ring[0]), strict=True)
        ]
        lines.append(
            f"The builds go in a circle: {_quoted(ring[0].build)} beats"
            f" {', which beats '.join(beats)}."
        )
    picks = listing(f"{_quoted(b)} ({percent(chance, 0)})" for b, chance in plan.mix.items())
    return [*lines, f"Against an unknown build, pick at random: {picks}."]


def _saving(plan: BuildPlan) -> str:
    best, step, buy = plan.rated[0].build, plan.threshold, plan.lab.design.point_buy
    if step is None:
        return (
            f"Nothing to save for: {buy.most_saved} more {buy.unit}s would gain him"
            f" less than {WORTH_SAVING:.0%}."
        )
    more = points_text(step.build.points - plan.budget.points, buy.unit).replace(" ", " more ", 1)
    grows = f", grown from {_quoted(best)}" if len(plan.mix) > 1 and not plan.foes else ""
    rivals = "" if plan.foes else f" against today's best build{'s' * (len(plan.mix) > 1)}"
    return (
        f"Save {more} for {_quoted(step.build)}{grows}: it scores"
        f" {percent(step.score)}{rivals}, up {amount(step.gain)}."
    )


def _table(plan: BuildPlan, everything: bool) -> Table:
    several, facts = len(plan.foes) != 1, plan.lab.design.point_buy.facts
    levels = "tactical" in facts(plan.rated[0].build)

    def row(rated: Rated) -> list[str]:
        build = rated.build
        paid = f"{build.skill_points:g}" + (
            f" + {build.other_points}" if build.other_points else ""
        )
        scores = [rated.score, rated.worst] if several else [rated.score]
        level = [str(facts(build)["tactical"])] if levels else []
        return [build.fighter.text, *level, paid, *map(percent, scores)]

    headers = [
        "Build",
        *["Tactical level"] * levels,
        "Points",
        *(["Average", "Worst"] if several else ["Score"]),
    ]
    table = Table(headers, list(map(row, plan.rated)), "lrrrr"[: len(headers)])
    return table.cut(None if everything else _SHOWN)


def _rivals(plan: BuildPlan) -> list[str]:
    return [foe.title for foe in plan.foes] or [each.build.fighter.text for each in plan.rated]


def _foes(plan: BuildPlan, everything: bool) -> str:
    if not plan.foes:
        return "Foes: the builds themselves."
    names = _rivals(plan)
    named = listing(names, "and", None if everything else _NAMED)
    return f"Foe{'s' * (len(names) > 1)}: {named}."
