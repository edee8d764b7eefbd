"""What `advise`, `counter` and `track` all say: the play, the runners-up, and who the foe is."""

from collections.abc import Mapping, Sequence

from cli.output.phrases import amount, die_words, mix_words, roll_text, rules_line, score_text
from cli.output.report import WIDTH, Block, Bullet, Headline, Table, grid
from payoffs.text.spelling import listing, percent
from solver.fights.dice_ranges import rolling
from solver.fights.fight import FoeScore
from solver.questions.advise import Briefing
from solver.questions.counter import CounterPicks
from solver.questions.fight_answer import OptionData, ScoredAnswer

RUNNERS_UP = 5
_FOES = 4  # of the candidates, that fit the screen
_LOPSIDED = 0.01  # from a sure result


def play_blocks(
    mix: Mapping[str, float],
    labels: Mapping[str, str],
    members: Sequence[str],
    lead: str = "",
    tail: str = "",
) -> list[Block]:
    """What to play, and the way to roll it. `lead` and `tail` go before and after the words."""
    mixed = len(mix) > 1
    verb = "mix" if mixed else "play"
    start = f"{lead}{verb}" if lead else verb.title()
    if len(members) == 1 or (not mixed and len(mix_words(mix, labels)) < WIDTH // 2):
        headline = Headline(f"{start} {mix_words(mix, labels)}{tail}.")
        dice = roll_text({brief(move, labels): chance for move, chance in mix.items()})
        return [headline, dice] if mixed else [headline]
    # A side's moves are too long for a sentence, so each gets a column, with a row a member.
    rolled = rolling(mix)
    orders = [labels[str(move)].split("; ") for move in rolled.ranges]
    rows = list(zip(members, *orders, strict=False))
    if len(orders) == 1:
        headline = Headline(f"{lead}play this{tail}:" if lead else f"Play this{tail}:")
        return [headline, *(Bullet(f"{name}: {order}") for name, order in rows)]
    return [
        Headline(f"{start} these{tail}."),
        f"Roll {die_words(rolled.die)} once for the whole side:",
        *grid(Table([rolled.die, *rolled.ranges.values()], rows), align="l"),
    ]


def brief(move: str, labels: Mapping[str, str]) -> str:
    """A move without its name, unless it has a target, who is called by his."""
    return labels.get(move, move) if " at " in move else move


def move_words(move: str, usual: str, labels: Mapping[str, str], members: Sequence[str]) -> str:
    """A move beside the `usual` one. Of a party's, just the members who do something else."""
    if len(members) < 3:
        return labels[move]
    parts = zip(members, labels[move].split("; "), labels[usual].split("; "), strict=False)
    return "; ".join(f"{name}: {part}" for name, part, same in parts if part != same)


def runners_up(
    answer: Briefing | CounterPicks,
    mix: Mapping[str, float],
    everything: bool,
    shown: int = RUNNERS_UP,
    title: str = "Instead",
) -> list[Block]:
    """The moves outside a mix with what each costs, or one line where they all cost nothing."""
    others = [option for option in answer.options or () if option["maneuver"] not in mix]
    if not others:
        return []
    if not everything and len(answer.ties) >= max(2, min(shown, len(others))):
        return ["", _hardly_matters(answer, others), ""]
    rows = [
        [
            move_words(option["maneuver"], next(iter(mix)), answer.labels["you"], answer.members),
            score_text(option["score"], answer.one_turn),
            _cost(option, answer.one_turn),
        ]
        for option in others
    ]
    heads = [title, "Score", "Costs about" if answer.estimated else "Costs"]
    return [Table(heads, rows, "lr").cut(None if everything else shown)]


def _cost(option: OptionData, one_turn: bool) -> str:
    if option["risky"]:
        return f"{amount(option['score'] - option['if_expected'], one_turn)} if your foe expects it"
    return amount(option["cost"], one_turn) if option["cost"] else "nothing: a tie"


def _hardly_matters(answer: Briefing | CounterPicks, others: Sequence[OptionData]) -> str:
    """That the runners-up are as good, and what would make the choice matter."""
    labels = answer.labels["you"]
    named = f"{listing((brief(move, labels) for move in answer.ties), 'and', most=3)} each cost"
    if len(answer.ties) == len(others):
        named = "every other move costs"
    elif len(answer.members) > 1:
        named = f"{len(answer.ties)} other moves each cost"
    cost = "nothing"
    if any(option["cost"] or option["risky"] for option in others[: len(answer.ties)]):
        cost = "next to nothing" if answer.one_turn else "under 0.01%"
    line = f"The choice hardly matters here: {named} {cost} (see --all)."
    if answer.one_turn:
        return f"{line} It may matter over the whole contest: drop --objective damage."
    if stake := answer.stake:
        move = brief(stake["maneuver"], labels)
        line += f" It matters {stake['when']}: there {move} costs {amount(stake['cost'])}."
    elif min(answer.score, 1 - answer.score) < _LOPSIDED:
        line += " It would take a closer match to make it matter."
    if answer.repair:
        line += f" For a game with more real choices, try --preset {answer.repair}."
    return line


def guarantee_words(score: float, foes: Sequence[FoeScore]) -> str:
    """What is sure against an unknown foe: on average, and against the worst that he may be."""
    worst = min(foes, key=lambda foe: foe["score"])
    return (
        f"sure of a score of {score_text(score)} on average, and of {score_text(worst['score'])}"
        f" if he is {worst['name']}, the worst for you"
    )


def scouting_line(answer: ScoredAnswer) -> str:
    """The ceiling against an unknown foe, and what knowing him could add."""
    assert answer.ceiling is not None
    assert answer.if_told is not None
    most = answer.if_told - answer.score
    worth = f"at most {amount(most)}".replace("at most <", "under ") if most > 1e-9 else "nothing"
    return (
        f"No play is sure of more than {score_text(answer.ceiling)}. Scouting him is worth {worth}."
    )


def foes_table(foes: Sequence[FoeScore], everything: bool) -> Table:
    """Who the foe may be: the likeliest first, and of those the most dangerous."""
    rows = [
        [
            foe["name"],
            percent(foe["chance"], 0, exact=True),
            score_text(foe["score"]),
            score_text(foe["if_told"]),
        ]
        for foe in sorted(foes, key=lambda foe: (-round(foe["chance"], 9), foe["score"]))
    ]
    table = Table(["If he is", "Chance", "You are sure of", "If you knew"], rows, "lrrr")
    return table.cut(None if everything or len(rows) == _FOES + 1 else _FOES)


def learned_blocks(answer: ScoredAnswer) -> list[Block]:
    """What the turns have shown of an unknown foe, if anything."""
    return [" ".join(answer.learned)] if answer.learned else []


def closing_blocks(answer: Briefing | CounterPicks) -> list[Block]:
    """The reasons, if they were asked for, and the line of rules."""
    reasons = ["", Headline("Why:"), *map(Bullet, answer.why), ""] if answer.why else []
    return [*reasons, *rules_line(answer)]
