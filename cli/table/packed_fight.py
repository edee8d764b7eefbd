"""One exact fight as fight-tables.js reads it: JSON that points into arrays of whole numbers.

A position is a board and a phase, as in the Contest. A part is one set of fighters on their feet,
and a duel has just one. Fighters are places in the referee's statuses.
"""

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cli.table.screen import Data, chooser_data, roll_data
from payoffs.contest.contest import Ending, Part, Position, Side
from payoffs.system.state import SIDE_WORDS, State, Status, key_of
from payoffs.text.errors import SizeupError
from solver.cards.play_tables import BestPlay, card_play, numbered, parts_of
from solver.cards.roll_trees import Leaf, RollTrees
from solver.engine.strategy import FixedStrategy
from solver.fights.matchup import Matchup
from solver.questions.maps import main_gauges

# A contest forgets any imbalance that can no longer matter, so the page counts these itself.
_COUNTED = ("imbalance", "foe_imbalance")
_MOST_COUNTED = 12


class _Arrays:
    """Arrays of whole numbers, end to end."""

    def __init__(self) -> None:
        self._index: list[tuple[int, int, int, bool]] = []  # offset, length, item size, as steps
        self._bytes = bytearray()
        self._known: dict[tuple[bytes, bool], int] = {}

    def add(self, numbers: ArrayLike, as_steps: bool = False) -> Data:
        """Store an array, flat, unless it is here already. Gives what stands for it in the JSON.

        One that rises evenly packs far better `as_steps`, from each number to the next.
        """
        array = np.asarray(numbers, dtype=np.int32).ravel()
        place = numbered(self._known, (array.tobytes(), as_steps))
        if place == len(self._index):
            if as_steps:
                array = np.diff(array, prepend=np.int32(0))
            largest = int(np.abs(array).max(initial=0))
            size = next(size for size in (1, 2, 4) if largest < 2 ** (8 * size - 1))
            self._bytes += bytes(-len(self._bytes) % size)  # a script reads only aligned numbers
            self._index.append((len(self._bytes), array.size, size, as_steps))
            self._bytes += array.astype(f"<i{size}").tobytes()
        return {"array": place}

    def packed_with(self, data: Data) -> str:
        """The data, the arrays' index and their bytes, as the text that `unpack` takes."""
        texts = [json.dumps(each, separators=(",", ":")).encode() for each in (data, self._index)]
        # Twice, because one pass cannot shorten a long run by more than a thousand to one.
        pieces = [zlib.compress(zlib.compress(each)) for each in (*texts, bytes(self._bytes))]
        return " ".join(base64.b64encode(piece).decode() for piece in pieces)


def packed_best_play(best: BestPlay, boards: int) -> str:
    """Best play is packed apart, so that less of it can be tried where there is no room."""
    arrays = _Arrays()
    places = np.full(boards, -1)
    places[best.boards] = np.arange(len(best.boards))
    phases = [{"first": first, "picks": arrays.add(picks)} for first, picks in best.phases]
    plays = [play._asdict() for play in best.plays]
    return arrays.packed_with(
        {"places": arrays.add(places, as_steps=True), "plays": plays, "phases": phases}
    )


def packed_rules(fight: Matchup, card: FixedStrategy, line_numbers: Sequence[int]) -> str:
    """The contest's tables, its dice, the words for all that is in them, and the card."""
    packer = _RulesPacker(fight)
    plans = [
        {"line": int(line), "play": card_play(mix)._asdict(), "replies": packer.add(replies)}
        for line, mix, replies in zip(line_numbers, card.mixes, card.replies, strict=True)
    ]
    card_data = {"plans": plans, "phases": [packer.add(own) for own in card.plan.T]}
    return packer.packed_with(packer.rules() | {"card": card_data})


def _ending(ending: Ending) -> Data:
    return {"result": ending.result, "how": ending.how}


def _side(fighter: Status) -> Side:
    return Side(SIDE_WORDS.index(fighter["side"]))


class _RulesPacker(_Arrays):
    def __init__(self, fight: Matchup) -> None:
        super().__init__()
        self.fight, self.referee, self.contest = fight, fight.referee, fight.contest
        self.fighters = self.referee.statuses(fight.state)
        self.wounds = {key for each in self.fighters if each["drops_at"] for key in each["gauges"]}
        self.trees = RollTrees(fight)
        # A pair of moves mostly has the same dice in every phase, so a phase stores how it differs.
        self.usual_roots = np.zeros([len(moves) for moves in self.contest.moves], np.int32)
        for phase, roots in self.trees.roots[0].items():
            turn = self.contest.turns[phase]
            self.usual_roots[np.ix_(turn.rows, turn.columns)] = roots

    def rules(self) -> Data:
        contest, add, parts = self.contest, self.add, parts_of(self.contest)
        # A move to another board is stored as the distance, which is the same from most boards.
        after = contest.after.T
        after = np.where(after < contest.boards, after - np.arange(contest.boards), after)
        part_of = np.zeros(contest.boards, np.int32)
        for number, part in enumerate(parts):
            part_of[part.boards] = number
        return {
            "names": [side.title for side in self.referee.fighters],
            "fighters": self.fighters,
            "moves": [[str(move) for move in moves] for moves in contest.moves],
            "unanswered": [self._unanswered(side) for side in Side],
            "gauges": [self._gauge(key) for key in contest.gauges],
            "start": {"board": int(contest.start.board), "phase": int(contest.start.phase)},
            "counts": {key: self.fight.state[key] for key in _COUNTED if key in contest.gauges},
            "after": add(after),
            "endings": [_ending(ending) for ending in contest.endings],
            "outcomes": {
                "starts": add(contest.outcomes.starts, as_steps=True),
                "events": add(contest.outcomes.event),
                "phases": add(contest.outcomes.phase),
            },
            "phases": [
                {
                    "asks": turn.asks,
                    "sees": turn.sees,
                    "length": turn.length,
                    "options": [add(turn.options(side), as_steps=True) for side in Side],
                    "cells": add(turn.cells, as_steps=True),
                }
                for turn in contest.turns
            ],
            "dice": self._dice(),
            "parts": [self._part(number, part) for number, part in enumerate(parts)],
            "partOf": add(part_of),
            "clocks": self._clocks(),
        }

    def _state(self, board: int, phase: int) -> State:
        return self.fight.state_at(Position(int(board), int(phase)))

    def _unanswered(self, side: Side) -> list[int]:
        """A side's moves to which the other, once he is shown them, has no answer to pick."""
        needs_answer = self.referee.moves[side].needs_answer
        return [n for n, move in enumerate(self.contest.moves[side]) if not needs_answer(move)]

    def _gauge(self, key: str) -> Data:
        gauge = self.contest.gauges[key]
        counted = range(self.contest.phases) if key in _COUNTED else ()
        return {
            "key": key,
            "of": "board" if key in self.contest.board_gauges else "phase",
            "words": gauge.words,
            "wound": key in self.wounds,
            "least": int(gauge.readings.min()),
            "most": _MOST_COUNTED if key in _COUNTED else int(gauge.readings.max()),
            "readings": self.add(gauge.readings, as_steps=True),
            "orMore": self.add([self._forgets(key, phase) for phase in counted]),
        }

    def _forgets(self, key: str, phase: int) -> bool:
        """Whether a phase stands for any higher reading of a gauge too."""
        state = self._state(self.contest.start.board, phase)
        try:
            return self.contest.locate({**state, key: state[key] + 1}).phase == phase
        except SizeupError:
            return False

    def _dice(self) -> Data:
        """A node has a kind, and some links.

        A fork's are its children, and a leaf's its outcome and its result. Sentences of why follow.
        """
        forks: dict[Any, int] = {}  # a roll, and the highest total of each branch
        results: dict[Any, int] = {}
        sentences: dict[Any, int] = {}
        kinds, first_links = [], [0]
        links: list[int] = []
        for node in self.trees.nodes:
            if isinstance(node, Leaf):
                kinds.append(-1)
                links += [node.outcome, numbered(results, node.result)]
            else:
                highest, children = zip(*node.branches, strict=True)
                kinds.append(numbered(forks, (node.roll, highest)))
                links += children
            links += [numbered(sentences, sentence) for sentence in node.why]
            first_links.append(len(links))
        return {
            "forks": [{"roll": roll_data(roll), "highest": highest} for roll, highest in forks],
            "results": [result._asdict() for result in results],
            "sentences": list(sentences),
            "kinds": self.add(kinds),
            "firstLinks": self.add(first_links, as_steps=True),
            "links": self.add(links),
            "usualRoots": self.add(self.usual_roots, as_steps=True),
        }

    def _clocks(self) -> Data:
        """The clock's text, by the readings of the boards' gauges that are nobody's own.

        Without a limit no board counts the turns, and it is left to the page.
        """
        own = {key for fighter in self.fighters for key in fighter["gauges"]}
        gauges = {key: gauge for key, gauge in self.contest.board_gauges.items() if key not in own}
        columns = [gauge.readings.tolist() for gauge in gauges.values()]
        boards = {readings: board for board, readings in enumerate(zip(*columns, strict=True))}
        texts = {}
        for readings, board in boards.items():
            clock = self.referee.clock(self._state(board, self.contest.start.phase))
            if clock["last_turn"] or clock["last_round"]:
                texts[",".join(map(str, readings))] = clock["text"]
        return {"keys": list(gauges), "texts": texts}

    def _part(self, number: int, part: Part) -> Data:
        board = part.boards[0]
        state = self._state(board, part.phases[0])
        fighters = self.referee.statuses(state)
        up = {place: each for place, each in enumerate(fighters) if each["status"] == "up"}
        # The map is over the damage of each side's first who stands.
        firsts = [next(each for each in up.values() if _side(each) is side) for side in Side]
        axes = [each["gauges"][0] for each in firsts if each["gauges"]]
        known: dict[tuple[Side, bytes], int] = {}  # phases with the same options share choosers
        choosers: list[list[Data]] = []
        phases = {}
        for phase, roots in self.trees.roots[number].items():
            turn, there = self.contest.turns[phase], self._state(board, phase)
            places = [numbered(known, (side, turn.options(side).tobytes())) for side in Side]
            for side in Side:
                if places[side] == len(choosers):
                    choosers.append(list(map(chooser_data, self.referee.choosers(there, side))))
            uncounted = {key: 0 if key in _COUNTED else n for key, n in there.items()}
            phases[phase] = {
                "roots": self.add(roots - self.usual_roots[np.ix_(turn.rows, turn.columns)]),
                "tags": [each["tags"] for each in self.referee.statuses(uncounted)],
                "choosers": places,
            }
        return {
            "board": int(board),
            "titles": self.referee.titles(state),
            "statuses": [fighter["status"] for fighter in fighters],
            "labels": self._labels(state, list(up.values())),
            "axes": axes if len(axes) == 2 else main_gauges(self.contest),
            "falls": {place: self._fall(part, up[place]) for place in up if up[place]["drops_at"]},
            "entry": {int(named): int(taken_up) for named, taken_up in part.entry.items()},
            "choosers": choosers,
            "phases": phases,
        }

    def _labels(self, state: State, up: list[Status]) -> dict[str, str]:
        """What to call each gauge that means something while these fighters stand."""
        owners = self.referee.titles(state) if len(self.fighters) == 2 else ("NPC", "Foe")
        labels = {
            key: f"{owners[gauge.owner]}'s {gauge.noun}"
            if gauge.owner is not None
            else gauge.noun.capitalize()
            for key, gauge in self.contest.gauges.items()
        }
        for noun in ("damage", "condition"):  # these are one fighter's own
            for each in self.fighters:
                labels.pop(key_of(_side(each), each["number"], noun), None)
            for each in up:
                labels[key_of(_side(each), each["number"], noun)] = f"{each['name']}'s {noun}"
        return labels

    def _fall(self, part: Part, fighter: Status) -> Data:
        """What follows if a fighter collapses by his own split, or of a wound from outside.

        It is an ending, or else a board of the next part, the phase that follows each of this
        part's, and the most that each fighter heals by resting.
        """
        wounds = sum(self.contest.gauges[key].readings[part.boards] for key in self.wounds)
        worst = part.boards[int(np.argmax(wounds))]
        enough = str(sum(pool["full"] for pool in fighter["pools"]))
        phases = {}
        for phase in part.phases:
            state = self._state(worst, phase)
            after, ending = self.referee.hurt(state, _side(fighter), enough, fighter["number"])
            if ending:
                return {"ending": _ending(ending)}
            reached = self.contest.locate(after)
            phases[int(phase)] = int(reached.phase)
        pairs = zip(self.referee.statuses(state), self.referee.statuses(after), strict=True)
        rests = [max(0, was["damage"] - now["damage"]) for was, now in pairs]
        return {"board": int(reached.board), "phases": phases, "rests": rests}
