"""`sizeup dominated`: what to use, what to save for a moment, and what to forget."""

from collections.abc import Sequence

import click

from cli import options
from cli.output.lab_phrases import more_room, sample_line, too_little_room
from cli.output.phrases import amount, rules_line
from cli.output.report import Block, Headline, Verbatim, as_text
from cli.request import Request
from payoffs.text.shell import command_line
from payoffs.text.spelling import counted, fold, listing, percent
from solver.design.dominated import DominatedOptions, Lack, Review, dominated, rival_words
from solver.design.verdicts import KINDEST_FIRST, THRESHOLD, TRAPS, Judged

_SCREEN = 24  # lines
_MOMENTS = 4
_REASONS = 5
_LISTED = 10


@options.command("dominated", DominatedOptions)
@options.fighter_argument("you")
@options.fighter_argument("foes", metavar="FOE...", nargs=-1, required=True)
@options.all_option("Judge every pair, not just the named maneuvers, each on its own line.")
@click.option(
    "--threshold",
    metavar="SCORE",
    help=f"What a maneuver must be worth somewhere to be kept. Default: {THRESHOLD}.",
)
def command(
    request: Request, you: str, foes: tuple[str, ...], everything: bool, threshold: str | None
) -> None:
    """Which of YOU's maneuvers to use, which to save for a moment, and which to forget.

    Each is judged in this position and over the whole fight. With several foes, or a folder of
    them, it gets the kindest verdict that any gives.

    \b
      sizeup dominated louie masque
      sizeup dominated masque louie anvil "hard 14" --preset repaired
      sizeup dominated "skill 2" "skill 2 armor 1" --contest traveller
    """
    review = request.ask(dominated, you, foes, all=everything, threshold=threshold)
    request.answer(review, report(review, everything))


def report(review: Review, everything: bool) -> list[Block]:
    """The report, with as many of the moments as fit the screen."""
    judged = sorted(
        review.maneuvers,
        key=lambda each: (KINDEST_FIRST.index(each["verdict"]), -each["worth"], -each["use"]),
    )
    core = [each for each in judged if each["verdict"] == "core"]
    saved = [each for each in judged if each["verdict"] == "situational"]
    traps = [each for each in judged if each["verdict"] in TRAPS]
    locked = [each for each in judged if each["verdict"] == "locked"]
    foes = counted(len(review.foes), "foe") if _many(review) else review.foe["name"]
    span = "for this turn alone" if review.objective == "damage" else "over the whole contest"
    for moments in range(_MOMENTS, 0, -1):
        blocks = [
            Headline(_answer(core, len(saved), len(traps))),
            f"{review.you['name']} against {foes}, {span}.",
            "",
            *(f"Use {_label(each)}: {_why_use(review, each)}." for each in core),
            *_moments(review, saved, None if everything else moments),
            *_by_reason("Forget", traps, everything),
            *_by_reason("He cannot play", locked, everything),
            "",
            *sample_line(review.sampled),
            *_here(review, judged),
            *_lacks(review),
            *_help(review),
            *rules_line(review),
        ]
        if as_text(blocks).count("\n") <= _SCREEN:
            break
    return blocks


def _answer(core: Sequence[Judged], saved: int, traps: int) -> str:
    parts = [f"Use {_labels(core)}" if core else "None of these is played often"]
    if saved:
        parts.append(f"save {saved} for special moments")
    if traps:
        parts.append(f"forget {traps}")
    return "; ".join(parts) + "."


def _why_use(review: Review, judged: Judged) -> str:
    mean = " on average" if _many(review) else ""
    worst = max(judged["against"], key=lambda each: each["ban_cost"])
    cost = _amount(review, worst["ban_cost"])
    if worst["ban_cost"]:
        cost += _against(review, worst["foe"])
    need = "he has no other choice" if judged["forced"] else f"going without costs {cost}"
    return f"{percent(judged['use'], 0, exact=True)} of best play{mean}; {need}{_twins(judged)}"


def _moments(review: Review, saved: Sequence[Judged], most: int | None) -> list[Block]:
    """When to play each saved move. The options have a line to themselves, to be pasted."""
    lines: list[Block] = []
    for each in saved[:most]:
        worth = f"{_amount(review, each['worth'])} then{_against(review, each['foe'])}"
        when = each["when_text"].removeprefix("at ")
        lines.append(f"Save {_label(each)} for {when}: it is worth {worth}{_twins(each)}.")
        if given := each["when_options"]:
            words = (word for key in given for word in (f"--{fold(key)}", given[key]))
            lines.append(Verbatim(command_line(*words)))
    if most and saved[most:]:
        lines.append(f"Also save {_labels(saved[most:])}: --all says when.")
    return lines


def _by_reason(advice: str, judged: Sequence[Judged], everything: bool) -> list[str]:
    """A line for each reason, with its moves. With `everything`, a line for each move."""
    if everything:
        return [f"{advice} {_label(each)}: {_why_not(each)}." for each in judged]
    shared: dict[str, list[Judged]] = {}
    for each in judged:
        why = "dominated by a mix, which --all shows" if each["instead"][1:] else _why_not(each)
        shared.setdefault(why, []).append(each)
    groups = list(shared.items())
    if rest := [each for _, some in groups[_REASONS:] for each in some]:
        groups[_REASONS:] = [("--all says why", rest)]
    return [f"{advice} {_labels(some)}: {why}." for why, some in groups]


def _why_not(judged: Judged) -> str:
    instead = rival_words(judged["instead"])
    if judged["verdict"] == "dominated":
        return f"dominated, never better than {instead}"
    return judged["needs"] or (f"never needed; play {instead}" if instead else "never needed")


def _twins(judged: Judged) -> str:
    return f"; it is the same as {listing(judged['same_as'], 'and')}" if judged["same_as"] else ""


def _here(review: Review, judged: Sequence[Judged]) -> list[str]:
    playable = [each for each in judged if each["playable_here"]]
    if review.objective == "damage" or not playable:
        return []
    where = "At the start" if review.at_start else "In this position"
    where += _against(review, review.foe["name"])
    sound = [each["maneuver"] for each in playable if each["here"] == "none"]
    if len(sound) == len(playable):
        return [f"{where}, none of them is dominated."]
    but = f" but {listing(sound, 'and', _LISTED)}" if sound else ""
    return [f"{where}, all are dominated{but}."]


def _lacks(review: Review) -> list[str]:
    def told(lack: Lack) -> str:
        why = f"{percent(lack['use'], 0)} of best play{_against(review, lack['foe'])}"
        if lack["gain"] >= THRESHOLD:
            why += f"; alone it adds {_amount(review, lack['gain'])}"
        return f"{lack['maneuver']} ({why})"

    return [f"The style lacks {listing(map(told, review.lacks), 'and')}."] if review.lacks else []


def _help(review: Review) -> list[str]:
    """What to do about traps, or about rules under which choices hardly matter."""
    parts = []
    if room := review.room:
        parts += [too_little_room(room, "his"), more_room(room)]
    if review.try_preset and not (room and room["preset"]):
        parts.append(f"Choices hardly matter here: try --preset {review.try_preset}.")
    if review.tunable:
        parts.append("'sizeup tune' with the same fighters looks for a cure.")
    return [" ".join(parts)] if parts else []


def _many(review: Review) -> bool:
    return len(review.foes) > 1


def _against(review: Review, foe: object) -> str:
    """Whom a figure is against, where there is more than one foe."""
    return f" against {foe}" if _many(review) else ""


def _amount(review: Review, difference: float) -> str:
    return amount(difference, review.objective == "damage")


def _labels(some: Sequence[Judged]) -> str:
    return listing(map(_label, some), "and", _LISTED)


def _label(judged: Judged) -> str:
    move, name = judged["maneuver"], judged["name"]
    return move if name in (None, move) else f"{move} {name}"
