"""What `spar` and `track` say during a fight."""

from dataclasses import replace

from cli.output.phrases import (
    amount,
    mix_text,
    roll_text,
    rules_line,
    score_text,
)
from cli.output.report import Block, Headline
from cli.reports.turn import ending_text
from payoffs.contest.contest import Side
from payoffs.contest.split import read_split
from payoffs.system.referee import Referee
from payoffs.system.state import State
from payoffs.text.spelling import counted, listing
from solver.fights.advice import TIE
from solver.fights.coach import Call, Coach, Hint, Score
from solver.fights.history import History, Injury

_RUNNERS_UP = 3
_ESTIMATED = (
    "This is too large to solve, so until enough have fallen the play is sensible and not perfect,"
    " and the odds are estimates, with 95% intervals. In it, {}."
)


def score_words(score: Score) -> str:
    if not score.interval:
        return score_text(score.value)
    low, high = map(score_text, score.interval)
    return f"{score_text(score.value)} (an estimate{f': {low} to {high}' * (low != high)})"


def opening_blocks(coach: Coach, history: History) -> list[Block]:
    matchup, referee = coach.matchup, history.referee
    resumed = f"Resumed {time_text(coach, history)}. " if history.entries else ""
    policy = "" if history.ending else coach.policy(history.state)
    score = score_words(coach.score(replace(history, entries=())))
    return [
        Headline(f"{matchup.title}: score {score} at the start."),
        *([_ESTIMATED.format(policy)] if policy else []),
        *rules_line(matchup.game),
        resumed + referee.commentary.describe(history.state),
        *([ending_text(referee, history.ending)] if history.ending else []),
    ]


def status_blocks(coach: Coach, history: History) -> list[Block]:
    referee = history.referee
    if history.ending:
        first = f"{ending_text(referee, history.ending)} It took {length_text(coach, history)}."
    else:
        you, score = coach.matchup.names[Side.YOU], score_words(coach.score(history))
        first = f"{you}'s score from here is {score}, {time_text(coach, history)}."
    return [Headline(first), referee.commentary.describe(history.state)]


def advice_blocks(referee: Referee, hint: Hint) -> list[Block]:
    verb, mix = "mix" if len(hint.mix) > 1 else "play", mix_text(referee, Side.YOU, hint.mix)
    advice = Headline(f"Advice: {verb} {mix}, to score {score_words(hint.score)}.")
    return [advice, roll_text(hint.mix)] if len(hint.mix) > 1 else [advice]


def hint_blocks(referee: Referee, hint: Hint) -> list[Block]:
    others = [
        f"{referee.moves[Side.YOU].label(option.maneuver)} costs {amount(option.cost)}"
        + " unless it is expected" * option.risky
        for option in hint.options
        if option.maneuver not in hint.mix
    ]
    runners_up = [f"Instead, {'; '.join(others[:_RUNNERS_UP])}."] if others else []
    return [*advice_blocks(referee, hint), *runners_up]


def help_blocks(coach: Coach, call: Call) -> list[Block]:
    state, referee = call.history.state, call.history.referee
    known, moves = referee.at(state).moves[call.side], coach.options(state, call.side)
    blocks: list[Block] = [referee.commentary.describe(state)]
    if len(referee.members(state, call.side)) > 1:
        one, whole = str(moves[0]).partition(";")[0], moves[0]
        return [*blocks, f"Type a {call.asked} for each, such as {one}, or all at once: {whole}."]
    names = [known.label(move) for move in moves if known.name(move)]
    if unnamed := [move for move in moves if not known.name(move)]:
        blocks.append(f"Type a {call.asked} such as {listing(moves[:3])}.")
    if names:
        blocks.append(f"{'Or name one' if unnamed else 'Type one'} of {listing(names)}.")
    if bids := [move for move in moves if known.holds_back(move, state)]:
        blocks.append(f"Holding points back, as with {bids[0]}, bids for the look next turn.")
    return blocks


def injury_text(referee: Referee, state: State, injury: Injury) -> str:
    """`Hong Kong Louie takes 3 damage`, given the state before it."""
    members = referee.members(state, injury.side)
    name = members.get(injury.member) or referee.titles(state)[injury.side]
    split = read_split(injury.amount)
    parts = [f"{n} on {stat}" for n, stat in ((split.st, "ST"), (split.ht, "HT")) if n]
    how_much = " and ".join(parts) or f"{split.free} damage"
    healed = sum(state[key] - injury.after[key] for key in state if "damage" in key)
    if injury.kind == "heal" and healed < split.st + split.ht + split.free:
        how_much = f"{healed} damage"
    return f"{name} {'heals' if injury.kind == 'heal' else 'takes'} {how_much}"


def time_text(coach: Coach, history: History) -> str:
    """`after 2 turns`, or `in round 2` while it lasts."""
    if coach.length(history) - sum(coach.lengths(history)) > TIE:
        return f"in {history.referee.commentary.unit} {coach.length(history)}"
    return f"after {length_text(coach, history)}"


def length_text(coach: Coach, history: History) -> str:
    return counted(coach.length(history), history.referee.commentary.unit)
