"""The closing summaries of `spar` and `track`."""

from collections.abc import Mapping, Sequence

from cli.output.phrases import (
    amount,
    mix_text,
    rules_line,
)
from cli.output.report import Block, Headline, Report, Sheet, Table, by_sentence
from cli.reports.fights import injury_text, length_text, score_words, time_text
from cli.reports.turn import ending_text
from payoffs.contest.contest import Side
from payoffs.files.log import entry_data
from payoffs.text.shell import command_line
from payoffs.text.spelling import counted, listing
from solver.fights.coach import Coach, Grade
from solver.fights.history import History, Injury, Step
from solver.questions.old_answer import mix_data

_ROWS = 12


def spar_report(coach: Coach, history: History, path: str | None, everything: bool) -> Report:
    grades = coach.grades(history)
    graded = {number: grade for number, grade in enumerate(grades, 1) if grade}
    given_away = sum((grade.chosen.cost for grade in graded.values()), 0.0)
    faults = sum(grade.chosen.cost > 0 for grade in graded.values())
    blocks: list[Block] = []
    if graded:
        choices = counted(len(graded), "choice")
        blocks.append(
            f"You made {choices}, and gave away {amount(given_away)} on {faults} of them."
            if faults
            else f"You made {choices}, and gave away nothing."
        )
        blocks.append(_grades_table(history, graded, everything))
    if not coach.matchup.exact and (ungraded := grades.count(None)):
        blocks.append(f"Too large to solve, and so not graded: {counted(ungraded, 'turn')}.")
    records = [
        _record(number, step)
        | {
            "cost": grade and grade.chosen.cost,
            "risky": grade and grade.chosen.risky,
            "best": grade and str(next(iter(grade.best))),
        }
        for number, (step, grade) in enumerate(zip(history.steps, grades, strict=True), 1)
    ]
    mixes = [{"best": grade and mix_data(grade.best)} for grade in grades]
    turns = [record | mix for record, mix in zip(records, mixes, strict=True)]
    data = {"given_away": given_away, "played": turns}
    return _summary("spar", coach, history, path, blocks, records, data)


def track_report(coach: Coach, history: History, path: str | None, everything: bool) -> Report:
    records = [_record(number, step) for number, step in enumerate(history.steps, 1)]
    keys = ("turn", "maneuver", "dealt", "foe_maneuver", "foe_dealt")
    timed = zip(records, coach.lengths(history), strict=True)
    rows = [[str(record[key]) for key in keys] for record, length in timed if length]  # no coins
    if not everything and len(rows) > _ROWS:
        rows = [["", f"{len(rows) - _ROWS} more with --all", "", "", ""], *rows[-_ROWS:]]
    you, foe = coach.matchup.names
    blocks: list[Block] = [Table(["#", you, "Did", foe, "Did"], rows, "rlrlr")] if rows else []
    outside, told, turns, state = [], [], 0, history.start
    for entry in history.entries:
        if isinstance(entry, Step):
            turns += 1
        else:
            outside.append({"after_turn": turns, **entry_data(entry)})
            what = "a correction"
            if isinstance(entry, Injury):
                what = injury_text(history.referee, state, entry)
            told.append(f"{what} ({f'after #{turns}' if turns else 'at the start'})")
        state = entry.after
    if told:
        blocks.append(f"Outside the rules: {listing(told, 'and', None if everything else 3)}.")
    played = [record | _splits(step) for record, step in zip(records, history.steps, strict=True)]
    data = {"played": played, "outside": outside}
    return _summary("track", coach, history, path, blocks, records, data)


def _grades_table(history: History, graded: Mapping[int, Grade], everything: bool) -> Table:
    costliest = sorted(graded, key=lambda number: -graded[number].chosen.cost)
    rows = []
    for number in sorted(costliest if everything else costliest[:_ROWS]):
        (chosen, best), step = graded[number], history.steps[number - 1]
        referee, moves = history.referee.at(step.state), step.moves
        cost = "nothing, unless expected" if chosen.risky else amount(chosen.cost)
        better = mix_text(referee, Side.YOU, best) if chosen.cost or chosen.risky else ""
        rows.append([str(number), *map(str, moves), cost, better])
    return Table(["#", "You", "Foe", "Gave away", "Better"], rows, "r").and_more(
        len(graded) - len(rows)
    )


def _summary(
    command: str,
    coach: Coach,
    history: History,
    path: str | None,
    middle: Sequence[Block],
    records: Sequence[Mapping[str, object]],
    own_data: Mapping[str, object],
) -> Report:
    matchup, ending = coach.matchup, history.ending
    score, length = coach.score(history), length_text(coach, history)
    if ending:
        first = f"{ending_text(history.referee, ending)} It took {length}."
        last = f"The log is {path}."
    else:
        you, when = matchup.names[Side.YOU], time_text(coach, history)
        first = f"Stopped {when}, with {you} to score {score_words(score)}."
        last = f"Go on with: {command_line('sizeup', command, '--resume', str(path))}"
    blocks = [
        Headline(first),
        *by_sentence([history.referee.commentary.describe(history.state)]),
        *middle,
        last if path else "Nothing was played, so no log is kept.",
        *rules_line(matchup.game),
    ]
    data = {
        "ending": ending and {"result": ending.result, "how": ending.how},
        "score": score.value,
        "exact": not score.interval,
        **({"interval": score.interval} if score.interval else {}),
        **own_data,
        "log": path,
        **matchup.facts,
    }
    return Report(blocks, Sheet.of(records), data)


def _record(number: int, step: Step) -> dict[str, object]:
    yours, his = step.played.facts
    return {
        "turn": number,
        "maneuver": str(step.moves[Side.YOU]),
        "foe_maneuver": str(step.moves[Side.FOE]),
        "dealt": yours["dealt"],
        "foe_dealt": his["dealt"],
    }


def _splits(step: Step) -> dict[str, object]:
    """How each split his damage, if he chose to, and what he had left."""
    yours, his = step.played.facts
    left = {"left": yours.get("left"), "foe_left": his.get("left")}
    return {"takes": step.takes[0] or None, "foe_takes": step.takes[1] or None, **left}
