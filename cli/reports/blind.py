"""What `track` and `spar` say in a fight against an unknown foe."""

import re
from collections.abc import Sequence

from cli.output.phrases import amount, mix_text, options_table, rules_line, score_text
from cli.output.report import Block, Headline, Report, Sheet, Table, by_sentence
from cli.reports.unknown import answer_to, foes_table, what_to_play
from payoffs.contest.contest import Ending, Move, Side
from payoffs.files.blind_log import BlindLog
from payoffs.notation.seen_turn import CLAUSES, EXAMPLE
from payoffs.text.shell import command_line
from payoffs.text.spelling import counted
from solver.fights.coach import Grade
from solver.fights.unknown.answers import foes_data
from solver.fights.unknown.clues import Clues
from solver.fights.unknown.coach import BlindCoach
from solver.fights.unknown.outlook import BlindOutlook
from solver.questions.old_answer import mix_data

TRACK_HELP = (
    f"Type each slip, then what happened, from: {CLAUSES}. A whole turn will do, as in"
    f" {EXAMPLE}. Enter alone takes what is in brackets. 'hint' shows the other maneuvers,"
    " 'status' who he may be, and 'undo' takes a turn back."
)
_ROWS = 12


def standing_blocks(outlook: BlindOutlook, everything: bool = False) -> list[Block]:
    clues, names = outlook.clues, f"{outlook.clues.you.title} against {outlook.clues.guess.title}"
    blocks: list[Block] = [f"{names}: you are sure of a score of {score_text(outlook.score)}."]
    blocks += clues.learned or [f"He is one of {len(clues.suspects)}."] * (not outlook.alone)
    return blocks + [foes_table(clues, outlook.scores, outlook.told, True)] * everything


def hint_blocks(outlook: BlindOutlook, shown: Move | None) -> list[Block]:
    blocks, mix, options = what_to_play(outlook), outlook.advice.mix, outlook.advice.options
    if shown is not None:
        blocks, mix = answer_to(outlook, shown), outlook.answer(shown)
        options = next(r.options for r in outlook.counters.replies if r.seen == shown)
    others = [option for option in options if option.maneuver not in mix][:4]
    return [*blocks, *options_table(outlook.matchup, others, True)]


def news(before: Clues, after: Clues) -> list[Block]:
    """A turn, and what it has shown. Nothing here tells more than YOU saw."""
    needless = r", he stands|, nobody sees|(?<=missed), (dealt|took) 0"
    lines: list[Block] = [re.sub(needless, "", f"{after.turns[-1]}.")]
    if after.ending:
        return lines
    lines.append(_wounds(after))
    if len(after.suspects) < len(before.suspects):
        lines += [line for line in after.learned if line not in before.learned]
    return lines + list(filter(None, [after.settled()[1]]))


def blind_report(coach: BlindCoach, log: BlindLog, path: str | None, everything: bool) -> Report:
    clues, spars = log.clues, log.command == "spar"
    grades: Sequence[Grade | None] = coach.grades(log) if spars else [None] * len(clues.turns)
    records = [
        {"turn": n, "maneuver": turn.slip, "foe_maneuver": turn.foe_slip}
        | {"dealt": turn.dealt or 0, "foe_dealt": turn.taken or 0}
        | ({"cost": grade.chosen.cost, "risky": grade.chosen.risky} if grade else {})
        for n, (turn, grade) in enumerate(zip(clues.turns, grades, strict=True), 1)
    ]
    ending, length = log.hidden.ending if spars else clues.ending, counted(len(records), "turn")
    shown = log.hidden if spars and ending else clues.likeliest
    if ending:
        first, last = f"{_ending(ending)} It took {length}.", f"The log is {path}."
        figures = {"score": ending.worth, "foes": foes_data(clues)}
    else:
        outlook = coach.outlook(clues)
        first = f"Stopped after {length}, sure of a score of {score_text(outlook.score)}."
        last = f"Go on with: {command_line('sizeup', log.command, '--resume', str(path))}"
        figures = {key: getattr(outlook, key) for key in ("score", "ceiling", "if_told")}
        figures["foes"] = foes_data(clues, score=outlook.scores)
    blocks: list[Block] = [Headline(first)]
    if spars and ending:
        blocks.append(f"He was {shown.title}: {shown.candidate.fighter.summary}.")
    else:
        blocks += by_sentence([" ".join(clues.learned)] * bool(clues.learned))
    graded = [grade for grade in grades if grade]
    given_away = sum((grade.chosen.cost for grade in graded), 0.0)
    if graded:
        choices = counted(len(graded), "choice")
        blocks.append(f"You made {choices}, and by what you knew gave away {amount(given_away)}.")
    blocks += [_turns_table(clues, grades, everything)] * bool(records)
    blocks += [last if path else "Nothing was played, so no log is kept.", *rules_line(clues.game)]
    best = [{"best": mix_data(grade.best)} if grade else {} for grade in grades]
    data = {
        "ending": ending and {"result": ending.result, "how": ending.how},
        **figures,
        "exact": True,
        **({"given_away": given_away, "revealed": bool(ending)} if spars else {}),
        "played": [record | mix for record, mix in zip(records, best, strict=True)],
        "learned": clues.learned,
        "log": path,
        "you": clues.you.facts,
        "foe": shown.candidate.fighter.facts,
        **clues.game.facts,
    }
    return Report(blocks, Sheet.of(records), data)


def _turns_table(clues: Clues, grades: Sequence[Grade | None], everything: bool) -> Table:
    rows, referee = [], clues.likeliest.referee
    for number, (turn, grade) in enumerate(zip(clues.turns, grades, strict=True), 1):
        rows.append([str(number), turn.slip, turn.foe_slip])
        if grade is None:
            rows[-1] += [str(turn.dealt or 0), str(turn.taken or 0)]
        else:
            cost, risky = grade.chosen.cost, grade.chosen.risky
            better = mix_text(referee, Side.YOU, grade.best) if cost or risky else ""
            rows[-1] += ["nothing, unless expected" if risky else amount(cost), better]
    own = ["Gave away", "Better"] if any(grades) else ["Dealt", "Took"]
    return Table(["#", "You", "Foe", *own], rows, "r").cut(None if everything else _ROWS)


def _wounds(clues: Clues) -> str:
    def span(key: str) -> str:
        readings = sorted({suspect.state.get(key, 0) for suspect in clues.suspects})
        return " to ".join(dict.fromkeys(map(str, (readings[0], readings[-1]))))

    if "damage" not in clues.likeliest.state:
        return clues.likeliest.referee.commentary.describe(clues.likeliest.state).replace(
            clues.likeliest.candidate.fighter.title, "Your foe"
        )
    return f"You have taken {span('damage')} damage, and he has taken {span('foe_damage')}."


def _ending(ending: Ending) -> str:
    result = {"win": "You win", "draw": "A draw", "loss": "You lose"}[ending.result]
    return f"{result} ({ending.how})."
