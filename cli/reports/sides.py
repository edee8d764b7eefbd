"""What `advise` adds for sides: how far he gets, and the report of an estimate."""

from collections.abc import Sequence

from cli.output.phrases import mix_text, rules_line
from cli.output.report import Block, Headline, Table
from payoffs.contest.contest import Side
from payoffs.system.lineup import lineup_of
from payoffs.system.lineup_odds import Progress, Shape, WaveOdds
from payoffs.text.spelling import counted, percent
from solver.fights.brawl_briefing import EstimateBriefing
from solver.fights.matchup import Matchup

_WAVES = 8  # that fit the screen


def estimate_report(briefing: EstimateBriefing, everything: bool) -> list[Block]:
    matchup, found = briefing.matchup, briefing.estimate
    referee, chances = matchup.referee, found.chances
    low, high = map(percent, found.interval)
    return [
        Headline(
            f"Estimate: you score about {percent(found.score)} (95% interval {low} to {high})."
        ),
        f"A sensible move, not a proven best: {mix_text(referee, Side.YOU, briefing.mix)}.",
        "",
        f"{matchup.title}: in {counted(found.fights, 'fight')} with dice you won"
        f" {percent(chances.win)}, drew {percent(chances.draw)} and lost {percent(chances.loss)},"
        f" in {chances.turns:.1f} turns on average.",
        *matchup.standing,
        *referee.commentary.remarks(matchup.state),
        *progress_blocks(matchup, found.progress, everything),
        "",
        f"The policy: {found.policy.name}.",
        "The interval covers the dice alone. Perfect play often differs by a few points, and in a"
        " close fight it can by far more.",
        *rules_line(matchup.game),
    ]


def progress_blocks(matchup: Matchup, progress: Progress | None, everything: bool) -> list[Block]:
    if progress is None:
        return []
    party = len(lineup_of(matchup.referee.fighters[Side.YOU]).members) > 1
    blocks: list[Block] = []
    if party and progress.drops < 1:
        blocks.append(f"At least one of your side drops {percent(progress.drops)} of the time.")
    elif not party and len(progress.waves) == 1 and (shape := progress.waves[0].shape):
        blocks.append(f"If you win, you are likely to have taken {_damage(shape)} damage.")
    if len(progress.waves) > 1:
        heads = ["Wave", "Reach it", "Clear it", "Damage after", *["Yours down"] * party]
        rows = [
            [*row, _damage(shape) if shape else "", *[f"{shape.down:.1f}" if shape else ""] * party]
            for row, (*_, shape) in zip(_rows(progress.waves), progress.waves, strict=True)
        ]
        blocks.append(Table(heads, rows, "lrrrr"[: len(heads)]).cut(None if everything else _WAVES))
    if len(progress.your_waves) > 1:
        rows = [row[:2] for row in _rows(progress.your_waves)]
        table = Table(["Your wave", "Is needed"], rows, "lr")
        blocks.append(table.cut(None if everything else _WAVES))
    return blocks


def _rows(waves: Sequence[WaveOdds]) -> list[list[str]]:
    """Only the waves up to the present one are certain."""
    present = next((n for n, wave in enumerate(waves) if wave.shape or wave.cleared < 1), 0)
    return [
        [
            f"{number + 1} {wave.title}",
            percent(wave.reached, exact=number <= present),
            percent(wave.cleared, exact=number < present),
        ]
        for number, wave in enumerate(waves)
    ]


def _damage(shape: Shape) -> str:
    """`9 (6 to 12)`: the middle, and the range of eight fights in ten."""
    return f"{shape.median}" + f" ({shape.least} to {shape.most})" * (shape.least < shape.most)
