"""`sizeup dominated`: what to use, what to save for a moment, and what to forget."""

from collections.abc import Sequence

import click

from cli import options
from cli.output.lab_phrases import more_room, sample_line
from cli.output.phrases import amount, rules_line
from cli.output.report import WIDTH, Block, Headline, Table, as_text
from cli.request import Request
from payoffs.positions.words import position_words
from payoffs.text.shell import command_line
from payoffs.text.spelling import counted, fold, listing, percent
from solver.design.dominated import DominatedOptions, Judged, Lack, Review, dominated, rival_words
from solver.design.verdicts import KINDEST_FIRST, THRESHOLD, TRAPS

_ADVICE = {"core": "use", "redundant": "forget", "dominated": "forget", "locked": "locked"}
_SCREEN = 24  # lines
_TABLE_LINES = 14  # with the moments; past this, sentences take less room
_ROWS = 12  # past this, moves with the same fate share a line
_MOMENTS = 4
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
        key=lambda each: (KINDEST_FIRST.index(each["verdict"]), -each["use"], -each["ban_cost"]),
    )
    foes = counted(len(review.foes), "foe") if _many(review) else review.foe["name"]
    span = "for this turn alone" if review.objective == "damage" else "over the whole contest"
    for moments in range(_MOMENTS, 0, -1):
        blocks = [
            Headline(_answer(judged)),
            f"{review.you['name']} against {foes}, {span}.",
            *_verdicts(review, judged, everything, moments),
            *sample_line(review.sampled),
            *_here(review, judged),
            *_lacks(review),
            *_help(review),
            *rules_line(review),
        ]
        if as_text(blocks).count("\n") <= _SCREEN:
            break
    return blocks


def _answer(judged: Sequence[Judged]) -> str:
    core = [_label(each) for each in judged if each["verdict"] == "core"]
    parts = [f"Use {listing(core, 'and', _LISTED)}" if core else "None of these is played often"]
    if saved := sum(each["verdict"] == "situational" for each in judged):
        parts.append(f"save {saved} for special moments")
    if traps := sum(each["verdict"] in TRAPS for each in judged):
        parts.append(f"forget {traps}")
    return "; ".join(parts) + "."


def _verdicts(
    review: Review, judged: Sequence[Judged], everything: bool, most_moments: int
) -> list[Block]:
    """A table and the moments; or sentences, where its narrow columns would run past the screen."""
    saved = [each for each in judged if each["verdict"] == "situational"]
    others = [each for each in judged if each["verdict"] != "situational"]
    moments = _moments(review, saved, None if everything else most_moments)
    if everything or len(judged) <= _ROWS:
        rows = [[_ADVICE[each["verdict"]], _label(each), _why(review, each)] for each in others]
    else:
        rows = _shared_rows(review, others)
    table = Table(["Advice", "Maneuver", "Why"], rows)
    if rows and (everything or as_text([table, *moments]).count("\n") <= _TABLE_LINES):
        return [table, *moments, ""]

    lines = []
    if core := [f"{_label(each)} {_use(each)}" for each in judged if each["verdict"] == "core"]:
        mean = ", on average" if _many(review) else ""
        lines.append(f"Share of best play{mean}: {listing(core, 'and')}.")
    lines += moments
    for advice, moves, why in rows:
        if advice != _ADVICE["core"]:
            lines.append(f"{advice.title()} {moves}: {why}." if advice else f"{moves}.")
    return ["", *lines, ""]


def _shared_rows(review: Review, judged: Sequence[Judged]) -> list[list[str]]:
    """Rows in which moves with the same advice and reason go together."""
    shared: dict[tuple[str, str], list[Judged]] = {}
    for each in judged:
        by_mix = len(each["instead"]) > 1
        why = "dominated by mixes, which --all shows" if by_mix else _why(review, each)
        shared.setdefault((_ADVICE[each["verdict"]], why), []).append(each)
    rows = []
    for (advice, why), some in shared.items():
        moves = listing((each["maneuver"] for each in some), "and", _LISTED)
        rows.append([advice, _label(some[0]) if len(some) == 1 else moves, why])
    if len(rows) <= _ROWS + 4:
        return rows
    hidden = sum(map(len, list(shared.values())[_ROWS:]))
    return [*rows[:_ROWS], ["", f"{hidden} more with --all", ""]]


def _why(review: Review, judged: Judged) -> str:
    instead = rival_words(judged["instead"])
    if judged["verdict"] == "dominated":
        return f"dominated, never better than {instead}"
    if judged["verdict"] == "redundant":
        return f"never needed; play {instead}" if instead else "never needed"
    if judged["needs"]:
        return judged["needs"]
    parts = [f"{_use(judged)} of best play{' on average' if _many(review) else ''}"]
    if judged["forced"]:
        parts.append("he has no other choice")
    else:
        cost = _amount(review, judged["ban_cost"])
        parts.append(f"going without costs {cost}{_against(review, judged['foe'])}")
    if judged["same_as"]:
        parts.append(f"the same as {listing(judged['same_as'], 'and')}")
    return "; ".join(parts)


def _moments(review: Review, saved: Sequence[Judged], most: int | None) -> list[str]:
    """When to play each saved move. The options have a line to themselves, to be pasted."""
    saved = sorted(saved, key=lambda each: len(_flags(each)) > WIDTH)  # those would wrap
    lines, told = [], saved[:most]
    for each in told:
        phrases, readings = each["when_phrases"], each["when"] or {}
        when = position_words({key: readings[key] for key in phrases}, phrases)
        worth = f"{_amount(review, each['worth'])} then{_against(review, each['foe'])}"
        twins = f" It is the same as {listing(each['same_as'], 'and')}." if each["same_as"] else ""
        lines.append(f"Save {_label(each)} for {when}: it is worth {worth}.{twins}")
        if each["when_options"]:
            lines.append(_flags(each))
    if untold := saved[len(told) :]:
        names = (_label(each) if len(untold) <= 2 else each["maneuver"] for each in untold)
        lines.append(f"Also save {listing(names, 'and', _LISTED)}: --all says when.")
    return lines


def _flags(judged: Judged) -> str:
    """The options that reach the moment to save a move for."""
    given = judged["when_options"] or {}
    return command_line(*(word for key in given for word in (f"--{fold(key)}", given[key])))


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
        his = counted(room["maneuvers"], "maneuver")
        parts.append(f"These rules leave room for only {room['places']} of his {his}.")
    if room and (room["preset"] or not review.try_preset):
        parts.append(more_room(room))
    elif review.try_preset:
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


def _use(judged: Judged) -> str:
    return percent(judged["use"], 0, exact=True)


def _label(judged: Judged) -> str:
    move, name = judged["maneuver"], judged["name"]
    return move if name in (None, move) else f"{move} {name}"
