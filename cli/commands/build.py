"""`sizeup build`: what to buy, the runners-up, and what to save for."""

from typing import Any

import click

from cli import options, parsing
from cli.output.lab_phrases import dx_option, points_text
from cli.output.phrases import amount, rules_line
from cli.output.report import Block, Headline, Table, grid, note
from cli.request import Request
from payoffs.text.shell import command_line
from payoffs.text.spelling import listing, percent
from solver.design.build import WORTH_SAVING, Bought, BuildPlan, Now, Rated, build
from solver.design.lab import LabOptions

_SHOWN = 7
_NAMED = 5


@options.command("build", LabOptions)
@options.fighter_argument("foes", nargs=-1, metavar="[FOE]...")
@click.option("--points", required=True, metavar="N", help="Character points, or skill levels.")
@click.option(
    "--for",
    "for_",
    metavar="FIGHTER",
    shell_complete=options.complete_fighter,
    help="Spend this fighter's next points, from his DX, art and present skill.",
)
@dx_option
@click.option("--st", metavar="N", help="Default: 10. In MegaTraveller, Str: 7.")
@click.option("--ht", metavar="N", help="Default: 10. In MegaTraveller, End: 7.")
@click.option(
    "--ranks",
    type=parsing.Word(["replace", "add", "only", "off"]),
    help="A bought rank may replace the tactical level from skill (the default), add to it, be"
    " the only way to get one, or be left out.",
)
@options.many_option(
    "--vs",
    metavar="FOE...",
    shell_complete=options.complete_fighter,
    help="Another way to name the foes.",
)
@options.all_option("Show every build, and its score against each foe.")
def command(request: Request, foes: tuple[str, ...], everything: bool, **own: Any) -> None:
    """Where do my character points go: which art, how much skill, what rank?

    A FOE is an enemy to build against: a fighter, a folder of sheets, or a roster file. Your own
    character goes after --for. With no FOE, new builds meet each other, and your character meets
    himself as he is. Each build is fighter text, ready to paste. In MegaTraveller it spends skill
    levels, on skill and on an art's moves.

    \b
      sizeup build --points 24 --dx 12
      sizeup build --points 8 --for "hard 12" masque
      sizeup build --points 30 --vs npcs/ "hard 14 st 12"
      sizeup build --points 3 --contest traveller guard
    """
    plan = request.ask(build, foes, **own)
    blocks = report(plan, everything)
    if len(foes) == 1 and ".gcs" in foes[0].lower() and not plan.now:
        option = command_line("--for", foes[0])
        blocks.insert(1, f"That is a new character. If the sheet is your own, write {option}.")
    if ".gcs" in (own["for_"] or "").lower() and "edition" not in plan.rules:
        note("For the 4th edition's costs, which GCS charges, add --rule edition=4.")
    request.answer(plan, blocks)


def report(plan: BuildPlan, everything: bool) -> list[Block]:
    answer = _next_points(plan, plan.now) if plan.now else _new_character(plan)
    blocks: list[Block] = [Headline(answer), *_no_best(plan)]
    if plan.now and plan.builds[0]["points"]:
        blocks.append(f'He is then "{plan.builds[0]["fighter"]}".')
    blocks += [_saving(plan), _table(plan).cut(None if everything else _SHOWN)]
    foes = [str(foe["name"]) for foe in plan.foes]
    rivals = foes or [each["fighter"] for each in plan.builds]
    if everything and len(rivals) > 1:
        rows = [[each["fighter"], *map(percent, each["scores"])] for each in plan.builds]
        blocks += grid(Table(["Against", *rivals], rows))
    blocks.append(plan.terms + (" --ranks off leaves it out." if plan.ranks == "replace" else ""))
    if not foes:
        blocks.append("Foes: the builds themselves.")
    elif len(foes) > 1:
        blocks.append(f"Foes: {listing(foes, 'and', None if everything else _NAMED)}.")
    return [*blocks, *rules_line(plan)]


def _against(plan: BuildPlan) -> str:
    if len(plan.foes) > 1:
        return f"Against these {len(plan.foes)} foes"
    name = plan.foes[0]["name"]
    if plan.now and plan.now["name"] == name:
        return "Against a twin who spends nothing"
    return f"Against {name}"


def _score(plan: BuildPlan, score: float) -> str:
    return percent(score) + (" on average" if len(plan.foes) > 1 else "")


def _new_character(plan: BuildPlan) -> str:
    best = plan.builds[0]
    if plan.foes:
        score = _score(plan, best["score"])
        return f'{_against(plan)}, buy "{best["fighter"]}": it scores {score}.'
    if len(plan.mix) > 1:
        return "No build is best: each has another that beats it."
    points = points_text(plan.points, plan.unit)
    return f'Buy "{best["fighter"]}": no other build for {points} beats it.'


def _next_points(plan: BuildPlan, now: Now) -> str:
    best, who = plan.builds[0], now["name"]
    if not best["points"]:
        points, score = points_text(plan.points, plan.unit), _score(plan, now["score"])
        return f"{_against(plan)}, {points} would gain {who} less than 1%: he scores {score}."
    return (
        f"{_against(plan)}, {who} should {_steps(best, now)}, for"
        f" {points_text(best['points'], plan.unit)}: he then scores {_score(plan, best['score'])},"
        f" up from {percent(now['score'])}."
    )


def _steps(bought: Bought, now: Now) -> str:
    """What a fighter does with his points."""
    steps = []
    if bought["skill"] != now["skill"]:
        steps.append(f"raise skill to {bought['skill']}")
    if bought.get("rank_points"):
        steps.append(f"buy rank {bought['tactical']}")
    if learned := [move for move in bought.get("moves", ()) if move not in now["moves"]]:
        steps.append(f"learn {listing(learned, 'and')}")
    return listing(steps, "and") if steps else "stay as he is"


def _no_best(plan: BuildPlan) -> list[str]:
    """For a new character, where the builds beat each other, how to choose."""
    if len(plan.mix) <= 1:
        return []
    lines = []
    if ring := plan.circle:
        beats = ", which beats ".join(
            f'"{beaten["fighter"]}" ({percent(edge["score"])})'
            for edge, beaten in zip(ring, [*ring[1:], ring[0]], strict=True)
        )
        lines.append(f'The builds go in a circle: "{ring[0]["fighter"]}" beats {beats}.')
    picks = listing(f'"{each["fighter"]}" ({percent(each["chance"], 0)})' for each in plan.mix)
    return [*lines, f"Against an unknown build, pick at random: {picks}."]


def _saving(plan: BuildPlan) -> str:
    step, unit = plan.next, f"more {plan.unit}"
    if step is None:
        more = points_text(plan.most_saved, unit)
        return f"Nothing to save for: {more} would gain him less than {WORTH_SAVING:.0%}."
    what = f"to {_steps(step, plan.now)}" if plan.now else f'for "{step["fighter"]}"'
    score = percent(step["score"])
    if not plan.foes and len(plan.mix) > 1:
        what += f', grown from "{plan.builds[0]["fighter"]}"'
        score += " against today's best builds"
    elif not plan.foes:
        score += " against today's best build"
    more = points_text(step["more_points"], unit)
    return f"Save {more} {what}: it scores {score}, up {amount(step['gain'])}."


def _table(plan: BuildPlan) -> Table:
    def row(rated: Rated) -> dict[str, str]:
        cells = {"Build": _steps(rated, plan.now) if plan.now else rated["fighter"]}
        if "tactical" in rated:
            cells["Level" if plan.now else "Tactical level"] = str(rated["tactical"])
        other = rated.get("rank_points") or rated.get("move_points")
        cells["Points"] = f"{rated['skill_points']:g}" + (f" + {other}" if other else "")
        if len(plan.foes) == 1:
            return cells | {"Score": percent(rated["score"])}
        return cells | {"Average": percent(rated["score"]), "Worst": percent(rated["worst"])}

    rows = list(map(row, plan.builds))
    return Table(list(rows[0]), [list(each.values()) for each in rows], "lrrrr"[: len(rows[0])])
