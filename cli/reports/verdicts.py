"""The report of `dominated`: what to use, what to save for a moment, and what to forget."""

from collections.abc import Sequence

from cli.output.phrases import amount, rules_line
from cli.output.report import WIDTH, Block, Headline, Table, as_text
from cli.reports.lab import room_text
from payoffs.contest.contest import Side
from payoffs.positions.words import position_words
from payoffs.text.spelling import counted, listing, percent
from solver.design.dominated import Gap, Judged, Review, mix_words
from solver.design.verdicts.verdict import KINDEST_FIRST, THRESHOLD
from solver.fights.matchup import Matchup

_ADVICE = {
    "core": "use",
    "situational": "save",
    "redundant": "forget",
    "dominated": "forget",
    "locked": "locked",
}
_ROWS = 12  # past this, moves with the same fate share a line
_LINES = 14  # of the table and the moments
_OCCASIONS = 4
_SCREEN = 24
_LISTED = 10


def review_report(review: Review, everything: bool) -> list[Block]:
    """It tells as many of the moments as fit the screen."""
    reports = [_report(review, everything, told) for told in range(_OCCASIONS, 0, -1)]
    return next((each for each in reports if as_text(each).count("\n") <= _SCREEN), reports[-1])


def _report(review: Review, everything: bool, told: int) -> list[Block]:
    matchup, many = review.matchups[0], len(review.matchups) > 1
    judged = sorted(
        review.judged,
        key=lambda j: (KINDEST_FIRST.index(j.verdict.kind), -j.verdict.use, -j.verdict.ban_cost),
    )
    foes = counted(len(review.matchups), "foe") if many else matchup.names[Side.FOE]
    return [
        Headline(_answer(judged)),
        f"{matchup.names[Side.YOU]} against {foes}, "
        + ("for this turn alone." if matchup.one_turn else "over the whole contest."),
        *_verdicts(matchup, judged, many, everything, told),
        *sample_line(review),
        *_here(matchup, judged, many),
        *_lacks(matchup, review, many),
        *_cure(review),
        *rules_line(matchup.game),
    ]


def _verdicts(
    matchup: Matchup, judged: Sequence[Judged], many: bool, everything: bool, most: int
) -> list[Block]:
    """A table, or sentences where its narrow columns would run past the screen."""
    rows = [[_ADVICE[j.verdict.kind], _label(j), _why(matchup, j, many)] for j in judged]
    saved = [j for j in judged if j.verdict.kind == "situational"]
    saved.sort(key=lambda j: len(j.flags) > WIDTH)  # options that wrap are hard to paste
    told = saved if everything else saved[:most]
    moments = [line for each in told for line in _moment(matchup, each, many)]
    if untold := saved[len(told) :]:
        also = listing(map(_label if len(untold) <= 2 else _move, untold), "and", _LISTED)
        moments.append(f"Also save {also}: --all says when.")
    rows = [row for row, j in zip(rows, judged, strict=True) if j not in saved]
    judged = [j for j in judged if j not in saved]
    if len(rows) + len(saved) > _ROWS and not everything:
        rows = _folded(judged, rows)
    table = Table(["Advice", "Maneuver", "Why"], rows)
    if rows and (everything or as_text([table, *moments]).count("\n") <= _LINES):
        return [table, *moments, ""]
    core = [j for j in judged if j.verdict.kind == "core"]
    uses = (f"{_label(j)} {percent(j.verdict.use, 0, exact=True)}" for j in core)
    lines = [f"Share of best play: {listing(uses, 'and')}."] * bool(core)
    lines += moments
    lines += [
        f"{advice.title()} {moves}: {why}." if advice else f"{moves}."
        for advice, moves, why in rows
        if advice != _ADVICE["core"]
    ]
    return ["", *lines, ""]


def _answer(judged: Sequence[Judged]) -> str:
    core = [_label(j) for j in judged if j.verdict.kind == "core"]
    saved, forgotten = (
        sum(_ADVICE[j.verdict.kind] == advice for j in judged) for advice in ("save", "forget")
    )
    parts = [f"Use {listing(core, 'and', _LISTED)}" if core else "None of these is played often"]
    parts += [f"save {saved} for special moments"] * bool(saved)
    parts += [f"forget {forgotten}"] * bool(forgotten)
    return "; ".join(parts) + "."


def _why(matchup: Matchup, judged: Judged, many: bool) -> str:
    verdict = judged.verdict
    foe = f" against {judged.foe}" if many else ""
    twins = f"; the same as {listing(verdict.twins, 'and')}" if verdict.twins else ""
    if verdict.kind == "core":
        cost = amount(verdict.ban_cost, matchup.one_turn)
        use = percent(verdict.use, 0, exact=True)
        without = "he has no other choice" if judged.forced else f"going without costs {cost}"
        return f"{use} of best play{foe}; {without}{twins}"
    if verdict.kind == "dominated":
        return f"dominated, never better than {mix_words(verdict.instead)}"
    if verdict.kind == "redundant":
        return "never needed" + (f"; play {mix_words(verdict.instead)}" if verdict.instead else "")
    return verdict.needs


def _moment(matchup: Matchup, judged: Judged, many: bool) -> list[str]:
    """The options have a line to themselves, to be pasted."""
    verdict, foe = judged.verdict, f" against {judged.foe}" * many
    twins = f" It is the same as {listing(verdict.twins, 'and')}." if verdict.twins else ""
    readings, phrases, _ = judged.occasions[judged.foe]
    when, worth = position_words(readings, phrases), amount(verdict.worth, matchup.one_turn)
    sentence = f"Save {_label(judged)} for {when}: it is worth {worth} then{foe}.{twins}"
    return [sentence, *[judged.flags] * bool(judged.flags)]


def _cure(review: Review) -> list[str]:
    if not review.traps or review.matchups[0].one_turn or not review.one_on_one:
        return []
    lack = f" {room_text(review.lack_of_room)}" if review.lack_of_room else ""
    return [f"'sizeup tune' with the same fighters looks for changes that cure the traps.{lack}"]


def _folded(judged: Sequence[Judged], rows: list[list[str]]) -> list[list[str]]:
    shared: dict[tuple[str, str], list[Judged]] = {}
    for each, (advice, _, why) in zip(judged, rows, strict=True):
        by_mix = len(each.verdict.instead) > 1
        reason = "dominated by mixes, which --all shows" if by_mix else why
        shared.setdefault((advice, reason), []).append(each)
    folded = [
        [
            advice,
            _label(some[0]) if len(some) == 1 else listing((j.move for j in some), "and", _LISTED),
            why,
        ]
        for (advice, why), some in shared.items()
    ]
    if len(folded) <= _ROWS + 4:
        return folded
    hidden = sum(len(some) for some in list(shared.values())[_ROWS:])
    return [*folded[:_ROWS], ["", f"{hidden} more with --all", ""]]


def _here(matchup: Matchup, judged: Sequence[Judged], many: bool) -> list[Block]:
    playable = [j for j in judged if j.here]
    sound = [str(j.move) for j in playable if j.here and j.here.kind == "none"]
    if matchup.one_turn or not playable:
        return []
    where = "At the start" if matchup.state == matchup.referee.state() else "In this position"
    where += f" against {matchup.names[Side.FOE]}" if many else ""
    if len(sound) == len(playable):
        return [f"{where}, none of them is dominated."]
    but = f" but {listing(sound, 'and', _LISTED)}" if sound else ""
    return [f"{where}, all are dominated{but}."]


def _lacks(matchup: Matchup, review: Review, many: bool) -> list[Block]:
    def told(gap: Gap) -> str:
        gain = f"; alone it adds {amount(gap.gain, matchup.one_turn)}" * (gap.gain >= THRESHOLD)
        return (
            f"{gap.move} ({percent(gap.use, 0)} of best play{f' against {gap.foe}' * many}{gain})"
        )

    return [f"The style lacks {listing(map(told, review.gaps), 'and')}."] if review.gaps else []


def _move(judged: Judged) -> str:
    return str(judged.move)


def _label(judged: Judged) -> str:
    return " ".join(dict.fromkeys(filter(None, [str(judged.move), judged.name])))


def sample_line(review: Review) -> list[str]:
    line = (
        "This contest is so large that telling dominated from never needed is an estimate, from"
        f" {review.sampled:,} of its positions."
    )
    return [line] if review.sampled else []
