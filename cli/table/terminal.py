"""The terminal's front on a Playthrough: questions at a prompt, from a keyboard or a pipe."""

import io
import sys
from collections.abc import Sequence

from cli.output.advice import foes_table, move_words, play_blocks
from cli.output.phrases import amount, rules_words, score_words
from cli.output.report import Block, Bullet, Headline, Table, as_text, by_sentence, echo
from payoffs.contest.contest import Side
from payoffs.notation.seen_turn import CLAUSES, EXAMPLE
from payoffs.positions.position import Question
from payoffs.system.state import Status
from payoffs.text.errors import SizeupError, as_flag
from payoffs.text.spelling import fold, listing, nearest, plain
from solver.fights.fight import Score
from solver.fights.playthrough import Playthrough

_SHORT = {"q": "quit", "exit": "quit", "?": "help", "h": "help", "u": "undo"}
_WORDS = ("hint", "help", "status", "undo", "quit")
_LONGEST = 1000  # characters of one answer
_RUNNERS_UP = 3


class Terminal:
    """Asks a Playthrough's questions, and prints what it tells."""

    def __init__(self, play: Playthrough, aside: bool) -> None:
        """With `aside`, it all goes to stderr, which leaves stdout to the closing summary."""
        self._play, self._aside = play, aside
        self._led: object = None  # the side and turn whose first question has been led in to
        self._offered_split = self._closed = False
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")

    def run(self) -> None:
        """Play until the user quits or the input ends. A sparring match also stops at its end."""
        play = self._play
        self._say(*self._opening())
        if told := play.begin():
            self._say("", *told, self._standing())
        while not (play.spars and play.position.ending):
            question = play.question
            self._lead_in(question)
            text = self._line(self._prompt(question))
            word = _SHORT.get(fold(text or ""), fold(text or ""))
            if text is None or word == "quit" or (question.kind == "over" and not text):
                return
            try:
                self._say(*self._respond(question, word, text))
            except SizeupError as mistake:
                complaint = _mistyped(word) or mistake.message.spelled(as_flag)
                self._say(complaint[0].upper() + complaint[1:])

    def close(self) -> None:
        """Let go of the log, and tell of any trouble with it. A second call does nothing."""
        if not self._closed:
            self._closed = True
            self._say("", *self._play.close())

    def _respond(self, question: Question, word: str, text: str) -> list[Block]:
        """Do what was typed, and give what to say of it."""
        play = self._play
        if word == "status":
            return self._status()
        if word == "hint" and question.kind == "slip":
            return self._hint(question)
        if word in ("help", "hint"):
            return self._help(question)
        if word == "undo":
            told, self._led = play.undo(whole_turn=True), None
            return [*told, self._standing()]
        before = play.history
        told = play.answer(text)
        if play.history is before:
            return list(told)
        return [*told, self._standing(), *self._split_offer()]

    # What is said between the questions.

    def _opening(self) -> list[Block]:
        play, position, game = self._play, self._play.position, self._play.fight.game
        blocks: list[Block] = [
            Headline(f"{position.title}: score {_words(play.opening_score)} at the start."),
            *rules_words(game.contest, game.role, game.differences),
        ]
        if play.opening_score.estimated and not position.ending:
            blocks.append("Until enough have fallen, the advice and the odds are estimates.")
        if play.history.log.entries:
            blocks.append(f"Resumed. {play.clock['text']}.")
        if position.ending:
            blocks.append(self._wounds())
        return [*blocks, self._standing(), f"The log is {play.path}. Type help for help, or quit."]

    def _wounds(self) -> Block:
        position = self._play.position
        fighters = position.statuses()
        up = [each for each in fighters if each["status"] == "up"]
        return wounds_table(fighters) if len(up) > 3 else position.describe()

    def _standing(self) -> Block:
        position = self._play.position
        return Headline(position.describe_ending()) if position.ending else self._wounds()

    def _lead_in(self, question: Question) -> None:
        """Before a side's first slip: a blank line for a new turn, the slip shown, the advice."""
        play = self._play
        here = len(play.history.turns), question.side, play.position
        if question.kind != "slip" or self._led == here:
            return
        blocks: list[Block] = [] if play.slips and self._led else [""]
        self._led = here
        if play.spars and question.seen is not None:
            shown = play.position.label(Side.FOE, question.seen)
            blocks.append(f"{play.position.called(Side.FOE)} shows {shown}.")
        if not play.spars and question.side is Side.YOU:
            blocks += self._advice()
        self._say(*blocks)

    def _advice(self, runners_up: bool = False) -> list[Block]:
        hint, position = self._play.hint, self._play.position
        others = hint.runners_up[:_RUNNERS_UP] if runners_up else []
        moves = [*hint.mix, *(option.maneuver for option in others)]
        labels = {str(move): position.label(Side.YOU, move) for move in moves}
        mix = {str(move): chance for move, chance in hint.mix.items()}
        members = [chooser.name for chooser in position.choosers(Side.YOU)]
        blocks = play_blocks(mix, labels, members, "Advice: ", f", to score {_words(hint.score)}")
        costs = []
        for option in others:
            move = move_words(str(option.maneuver), next(iter(mix)), labels, members)
            about = "about " if hint.score.estimated else ""
            risk = " unless it is expected" if option.risky else ""
            costs.append(f"{move} costs {about}{amount(option.cost)}{risk}")
        if costs and len(members) > 1:
            return [*blocks, "Instead:", *map(Bullet, costs)]
        return [*blocks, f"Instead, {'; '.join(costs)}."] if costs else blocks

    def _prompt(self, question: Question) -> str:
        """The question, with what Enter stands for in brackets."""
        if question.kind == "roll":
            return f"{question.prompt} [roll]"
        usual = question.default
        maneuver, _, target = usual.partition(" at ")
        if target:
            usual = f"{maneuver} at {question.targets[int(target)]}"
        if usual and question.kind == "slip" and question.side is Side.YOU:
            if len(self._play.hint.mix) > 1:
                usual = "roll for it"
            elif question.member != self._play.position.choosers(Side.YOU)[-1].number:
                usual += ", and so on"
        return f"{question.prompt} [{usual}]" if usual else question.prompt

    def _split_offer(self) -> list[Block]:
        """Said once, at the first wound that its victim could as well have taken on HT."""
        play = self._play
        able = [victim for victim in play.victims if victim.taken < victim.ht_left]
        if self._offered_split or play.spars or play.position.ending or not able:
            return []
        self._offered_split, (target, name, taken, _) = True, able[-1]
        who = name if target.member else str(target)
        takes = "take" if who == "you" else "takes"
        return [f"To split it another way, type '{who} {takes} {taken} ht' or the like."]

    # The words that work at any prompt.

    def _status(self) -> list[Block]:
        play, position = self._play, self._play.position
        if position.ending:
            return [self._standing(), self._wounds()]
        score, you = play.score, position.names[Side.YOU]
        blocks: list[Block] = [
            Headline(f"{you}'s score from here is {_words(score)}. {play.clock['text']}."),
            self._wounds(),
            *position.learned,
        ]
        return [*blocks, foes_table(score.foes, everything=True)] if len(score.foes) > 1 else blocks

    def _hint(self, question: Question) -> list[Block]:
        if question.side is Side.FOE:
            return [f"Sizeup advises only {self._play.position.names[Side.YOU]}."]
        return self._advice(runners_up=True)

    def _help(self, question: Question) -> list[Block]:
        play = self._play
        blocks: list[Block] = []
        if question.kind == "slip":
            blocks += [self._wounds(), *self._slip_help(question)]
        elif question.kind == "roll":
            blocks.append(
                "Type the total rolled, or several in order: 7 14. Enter lets Sizeup roll this one,"
                " 'roll side' the rest of this side's, and 'roll' the rest of the turn."
            )
        elif question.kind == "result":
            blocks.append(
                f"Say what you saw, from: {CLAUSES}. A whole turn will do, as in {EXAMPLE}."
            )
        if play.spars:
            return [
                *blocks,
                "'hint' shows the best play, and 'status' the odds. 'quit' stops, and grades you.",
            ]
        fighters = play.position.statuses()
        pools = {(each["side"], pool["name"]) for each in fighters for pool in each["pools"]}
        foes = list(play.position.referee.members(play.position.state, Side.FOE).values())
        foe = foes[0] if len(foes) > 1 else "foe"
        if any(name != "tally" for _, name in pools):
            blocks.append(
                f"'damage {foe} 3' and 'heal {foe} 2' are for what happens outside the rules."
            )
        if ("you", "HT") in pools:
            who = f"{foe} takes" if ("foe", "HT") in pools else "you take"  # his may be hidden
            blocks.append(f"'{who} 1 st 3 ht' splits the last turn's damage.")
        return [
            *blocks,
            "'undo' takes back the last thing. 'status' gives the odds, and 'quit' stops.",
        ]

    def _slip_help(self, question: Question) -> list[Block]:
        assert question.side is not None
        position, moves = self._play.position, list(question.choices)
        asked, choosers = position.choosing.asks[question.side], position.choosers(question.side)
        names = [label for move, label in question.choices.items() if label != move]
        aim = f" at {next(iter(question.targets.values()))}" if question.targets else ""
        blocks: list[Block] = [
            f"Type a {asked} such as {listing(f'{m}{aim}' for m in moves[: 1 if aim else 3])}."
        ]
        if names:
            blocks.append(f"Or name one of {listing(names)}.")
        elif not any("/" in move for move in moves):
            blocks = [f"Type one of {listing(moves)}."]
        if len(choosers) > 1:
            whole = "; ".join(f"{chooser.maneuvers[0]}{aim}" for chooser in choosers)
            blocks.append(
                f"The whole side fits on one line, as in '{whole}'. 'same' repeats every slip."
            )
        else:
            known = position.referee.moves[question.side]
            if bids := [
                move for move in choosers[0].maneuvers if known.holds_back(move, position.state)
            ]:
                blocks.append(
                    f"Holding points back, as with {bids[0]}, bids for the look next turn."
                )
        if question.default:
            advised = question.side is Side.YOU
            blocks.append("Enter takes the advice." if advised else "Enter repeats his last slip.")
        return blocks

    # The keyboard and the screen.

    def _say(self, *blocks: Block) -> None:
        """An empty block at the start gives a blank line."""
        if blocks and blocks[0] == "":
            self._write("\n")
        if any(blocks):
            self._write(as_text(by_sentence(blocks)))

    def _line(self, prompt: str) -> str | None:
        """One answer; None at the end of the input."""
        self._write(f"{plain(prompt)}> ")
        line = sys.stdin.readline() if sys.stdin else ""
        # An arrow key must read as a typo, and not as the bare Enter that takes the advice.
        answer = plain(line[:_LONGEST].lstrip("\ufeff").replace("\x1b", "^["))
        if not (sys.stdin and sys.stdin.isatty()):
            self._write(f"{answer}\n")  # a pipe shows nothing by itself
        elif not line.endswith("\n"):
            self._write("\n")
        return answer if line else None

    def _write(self, text: str) -> None:
        echo(text, sys.stderr if self._aside else sys.stdout)


def wounds_table(fighters: Sequence[Status]) -> Table:
    """A row for each fighter: what he has taken, what he has left, and anything else of note."""
    rows = [
        [
            each["name"],
            str(each["damage"]),
            ", ".join(f"{pool['name']} {pool['left']}/{pool['full']}" for pool in each["pools"]),
            ", ".join(each["tags"]) if each["status"] == "up" else each["status"],
        ]
        for each in fighters
    ]
    width = 4 if any(row[3] for row in rows) else 3
    return Table(["Fighter", "Damage", "Left", ""][:width], [row[:width] for row in rows], "lr")


def _words(score: Score) -> str:
    return score_words(score.value, score.interval, bool(score.foes))


def _mistyped(word: str) -> str:
    """The hint for a mistyped `hint` or `quit`; empty if it was meant as an answer."""
    if word in _WORDS or word.split("-")[0] == "hit":  # as in `hit 4`
        return ""
    alike = [name for name in _WORDS if name[0] == word[:1] and abs(len(name) - len(word)) <= 1]
    guess = nearest(word, alike)
    return guess if guess.endswith("?") else ""
