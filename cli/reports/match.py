"""The report of `match`."""

from cli.output.phrases import rules_line
from cli.output.report import Block, Headline, Table
from cli.reports.roster import estimate_line, rough
from payoffs.system.lineup import Lineup
from payoffs.text.spelling import listing, percent
from solver.rosters.foes import Foe, Match

_WARNED = 3  # foes whose swings are spelled out


def match_report(match: Match) -> list[Block]:
    sides = match.foes[0].drops is not None
    heads = ["Foe", "Score", "Win", "Draw", "Lose", *["Drops"] * sides]
    return [
        *_verdict(match),
        Table(heads, [_row(foe) for foe in match.foes], "lrrrrr"[: len(heads)]),
        *["Drops is the chance that at least one hero drops."] * sides,
        *estimate_line((foe.score, foe.interval) for foe in match.foes),
        *_warnings(match),
        *rules_line(match.game),
    ]


def _row(foe: Foe) -> list[str]:
    chances = [*foe.chances[:3], *([] if foe.drops is None else [foe.drops])]
    return [foe.fighter.title, _score(foe), *(percent(c, exact=not foe.interval) for c in chances)]


def _score(foe: Foe) -> str:
    return rough(percent(foe.score)) if foe.interval else percent(foe.score)


def _verdict(match: Match) -> list[Block]:
    best, wanted = match.foes[0], f"{100 * match.target:.4g}%"
    party = "The party" if match.near else "the party"
    name = party if isinstance(match.fighter, Lineup) else match.fighter.title
    answer = f'{name} scores {_score(best)} against "{best.text}".'
    if match.near:
        return [Headline(answer)]
    if match.above is None or match.below is None:
        fault = "weak" if match.below is None else "strong"
        why = f"All {match.tried} that were tried are too {fault}."
    else:
        below, above = map(percent, (match.below, match.above))
        if match.rough:
            below, above = rough(below), rough(above)
        why = (
            f"Odds move in cliffs: among the {match.tried} that were tried, they jump from"
            f" {below} to {above}."
        )
    more = " --no-limit tries more." * match.cut_short
    return [Headline(f"No foe comes near {wanted}. The nearest: {answer}"), why + more]


def _warnings(match: Match) -> list[Block]:
    touchy = [foe for foe in match.foes if foe.swings]
    cause = "one point of a stat"
    if match.foes[0].drops is not None:
        cause = f"one foe more or fewer, or {cause},"
    lines: list[Block] = [f"Careful: {cause} swings the fight."] if touchy else []
    lines += [_swings(foe) for foe in touchy[:_WARNED]]
    if len(touchy) > _WARNED:
        lines.append(f"It does so for {len(touchy) - _WARNED} more: --json lists them.")
    if any(foe.swings is None for foe in match.foes):
        lines.append("Only the first foe was checked for swings: --no-limit checks all.")
    return lines


def _swings(foe: Foe) -> str:
    """The largest swing each way, with every change that comes to the same."""
    ways = []
    for up in (False, True):
        if nudges := [nudge for nudge in foe.swings or () if (nudge.score > foe.score) == up]:
            score = percent(nudges[0].score, 0)
            same = [nudge.change for nudge in nudges if percent(nudge.score, 0) == score]
            ways.append(f"{score if nudges[0].exact else rough(score)} with {listing(same)}")
    return f'Against "{foe.fighter.title}": {", ".join(ways)}.'
