"""One exact fight as fight-tables.js reads it: JSON that points into arrays of whole numbers.

A position is a board and a phase, as in the Contest. A part is one set of fighters on their feet,
and a duel has just one. Fighters are places in the referee's statuses.
"""

import base64
import json
import zlib
from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cli.table.screen import maneuvers_of, roll_of
from payoffs.contest.contest import Ending, Ints, Position, Side
from payoffs.system.state import SIDE_WORDS, State, Status, key_of
from solver.cards.parts import Parts
from solver.cards.play_tables import BestPlay, card_play
from solver.cards.roll_trees import Leaf, RollTrees, roll_trees
from solver.engine.strategy import FixedStrategy
from solver.fights.matchup import Matchup
from solver.questions.maps import main_gauges

Data: TypeAlias = dict[str, Any]
Packed: TypeAlias = tuple[str, str]
"""Some JSON and its arrays, as the two texts that `unpack` in fight-tables.js takes."""

# A contest forgets any imbalance that can no longer matter, so the page counts these itself.
_COUNTED = ("imbalance", "foe_imbalance")
_MOST_COUNTED = 12


class Arrays:
    """Arrays of whole numbers, end to end. Each is known by its place in `index`."""

    def __init__(self) -> None:
        self.index: list[tuple[int, int, int, bool]] = []  # offset, length, item size, as steps
        self.bytes = bytearray()
        self._known: dict[tuple[bytes, bool], int] = {}

    def add(self, numbers: ArrayLike, as_steps: bool = False) -> int:
        """Store an array, flat, unless it is here already.

        One that rises evenly packs far better `as_steps`, from each number to the next.
        """
        array = np.asarray(numbers, dtype=np.int32).ravel()
        key = array.tobytes(), as_steps
        if key not in self._known:
            if as_steps:
                array = np.diff(array, prepend=np.int32(0))
            largest = int(np.abs(array).max(initial=0))
            size = next(size for size in (1, 2, 4) if largest < 2 ** (8 * size - 1))
            self.bytes += bytes(-len(self.bytes) % size)  # a script reads only aligned numbers
            self._known[key] = len(self.index)
            self.index.append((len(self.bytes), array.size, size, as_steps))
            self.bytes += array.astype(f"<i{size}").tobytes()
        return self._known[key]


def _packed(data: Data, arrays: Arrays) -> Packed:
    text = json.dumps(data | {"arrays": arrays.index}, separators=(",", ":"))
    return _deflated(text.encode()), _deflated(bytes(arrays.bytes))


def _deflated(data: bytes) -> str:
    """Twice, because one pass cannot shorten a long run by more than a thousand to one."""
    return base64.b64encode(zlib.compress(zlib.compress(data))).decode()


def packed_best_play(best: BestPlay, boards: int) -> Packed:
    """Best play is packed apart, so that less of it can be tried where there is no room."""
    arrays = Arrays()
    places = np.full(boards, -1)
    places[best.boards] = np.arange(len(best.boards))
    phases = [
        {"first": own.first, "plays": arrays.add(own.plays), "replies": arrays.add(own.replies)}
        for own in best.phases
    ]
    data = {
        "places": arrays.add(places, as_steps=True),
        "plays": [play._asdict() for play in best.plays],
        "phases": phases,
    }
    return _packed(data, arrays)


def packed_card(card: FixedStrategy, line_numbers: Sequence[int]) -> Packed:
    """The plan that the card follows at each position, and what each plan plays."""
    arrays = Arrays()
    plans = [
        {"line": int(line), "play": card_play(mix)._asdict(), "replies": arrays.add(replies)}
        for line, mix, replies in zip(line_numbers, card.mixes, card.replies, strict=True)
    ]
    return _packed({"plans": plans, "phases": [arrays.add(own) for own in card.plan.T]}, arrays)


def packed_rules(fight: Matchup) -> Packed:
    """The contest's tables, its dice, and the words for all that is in them."""
    packer = _RulesPacker(fight)
    return _packed(packer.data(), packer.arrays)


def _numbered(known: dict[Any, int], value: Hashable) -> int:
    """A value's number among those `known`, to which a new one is added."""
    return known.setdefault(value, len(known))


def _ending(ending: Ending) -> Data:
    return {"result": ending.result, "how": ending.how}


def _side(fighter: Status) -> Side:
    return Side(SIDE_WORDS.index(fighter["side"]))


def _own_key(fighter: Status, noun: str) -> str:
    return key_of(_side(fighter), fighter["number"], noun)


def _wound_gauges(fighter: Status) -> list[str]:
    """The key of his damage, and of the HT that he has lost if the boards keep that apart."""
    return fighter["gauges"] if fighter["drops_at"] else []


class _RulesPacker:
    def __init__(self, fight: Matchup) -> None:
        self.fight, self.referee, self.contest = fight, fight.referee, fight.contest
        self.parts, self.arrays = Parts(fight.contest), Arrays()
        self.fighters = self.referee.statuses(fight.state)
        self.wounds = {key for fighter in self.fighters for key in _wound_gauges(fighter)}
        self.trees = roll_trees(fight)
        # A pair of moves mostly has the same dice in every phase, so a phase stores how it differs.
        self.usual_roots = np.zeros([len(moves) for moves in self.contest.moves], np.int32)
        for phase, roots in self.trees.roots[0].items():
            self.usual_roots[self._grid(phase)] = roots

    def data(self) -> Data:
        contest, add = self.contest, self.arrays.add
        # A move to another board is stored as the distance, which is the same from most boards.
        after = contest.after.T
        after = np.where(after < contest.boards, after - np.arange(contest.boards), after)
        return {
            "names": [f.title for f in self.referee.fighters],
            "fighters": [each | {"gauges": _wound_gauges(each)} for each in self.fighters],
            "moves": [[str(move) for move in moves] for moves in contest.moves],
            "unanswered": [self._unanswered(side) for side in Side],
            "gauges": [self._gauge(key) for key in contest.gauges],
            "start": {"board": int(contest.start.board), "phase": int(contest.start.phase)},
            "counts": {key: self.fight.state[key] for key in _COUNTED if key in contest.gauges},
            "boards": contest.boards,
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
                    "options": [add(turn.rows, as_steps=True), add(turn.columns, as_steps=True)],
                    "cells": add(turn.cells, as_steps=True),
                }
                for turn in contest.turns
            ],
            "dice": self._dice(self.trees),
            "parts": [self._part(part) for part in range(len(self.parts.boards))],
            "partOf": add(self.parts.of_board),
            **self._clocks(),
        }

    def _grid(self, phase: int) -> tuple[Ints, ...]:
        return np.ix_(self.contest.turns[phase].rows, self.contest.turns[phase].columns)

    def _unanswered(self, side: Side) -> list[int]:
        """A side's moves to which the other, once he is shown them, has no answer to pick."""
        needs_answer = self.referee.moves[side].needs_answer
        return [n for n, move in enumerate(self.contest.moves[side]) if not needs_answer(move)]

    def _gauge(self, key: str) -> Data:
        gauge = self.contest.gauges[key]
        return {
            "key": key,
            "of": "board" if key in self.contest.board_gauges else "phase",
            "words": gauge.words,
            "wound": key in self.wounds,
            "least": int(gauge.readings.min()),
            "most": _MOST_COUNTED if key in _COUNTED else int(gauge.readings.max()),
            "readings": self.arrays.add(gauge.readings, as_steps=True),
        }

    def _dice(self, trees: RollTrees) -> Data:
        """A node has a kind, and some links.

        A fork's are its children. A leaf's are its outcome, its result, and each sentence of why.
        """
        forks: dict[Any, int] = {}  # a roll, and the highest total of each branch
        results: dict[Any, int] = {}
        sentences: dict[Any, int] = {}
        kinds, first_links = [], [0]
        links: list[int] = []
        for number, node in enumerate(trees.nodes):
            if isinstance(node, Leaf):
                kinds.append(-1)
                links += [node.outcome, _numbered(results, node.result)]
                links += [_numbered(sentences, sentence) for sentence in node.why]
            else:
                highest, children = zip(*node.branches, strict=True)
                kinds.append(_numbered(forks, (node.roll, highest)))
                links += [child - number for child in children]  # most are just before it
            first_links.append(len(links))
        return {
            "forks": [{"roll": roll_of(roll), "highest": highest} for roll, highest in forks],
            "results": [result._asdict() for result in results],
            "sentences": list(sentences),
            "kinds": self.arrays.add(kinds),
            "firstLinks": self.arrays.add(first_links, as_steps=True),
            "links": self.arrays.add(links),
            "usualRoots": self.arrays.add(self.usual_roots, as_steps=True),
        }

    def _clocks(self) -> Data:
        """The clock and any tallies, once for each way that a board can read, wounds aside."""
        gauges = [g for key, g in self.contest.board_gauges.items() if key not in self.wounds]
        codes = np.zeros(self.contest.boards, np.int64)
        for gauge in gauges:
            codes = codes * (np.ptp(gauge.readings) + 1) + gauge.readings - gauge.readings.min()
        _, boards, clock_of_board = np.unique(codes, return_index=True, return_inverse=True)
        clocks = []
        for board in boards.tolist():
            state = self._state(board, self.parts.phases[self.parts.of_board[board]][0])
            clock = self.referee.clock(state)
            is_limited = clock["last_turn"] or clock["last_round"]
            tallies = [
                [pool["left"] for pool in fighter["pools"] if pool["name"] == "tally"]
                for fighter in self.referee.statuses(state)
            ]
            clocks.append({"text": clock["text"] if is_limited else "", "tallies": tallies})
        return {"clocks": clocks, "clockOf": self.arrays.add(clock_of_board, as_steps=True)}

    def _state(self, board: int, phase: int) -> State:
        return self.fight.state_at(Position(int(board), int(phase)))

    def _part(self, part: int) -> Data:
        boards, phases = self.parts.boards[part], self.parts.phases[part].tolist()
        state = self._state(boards[0], phases[0])
        fighters = self.referee.statuses(state)
        up = [place for place, fighter in enumerate(fighters) if fighter["status"] == "up"]
        tags: dict[Any, int] = {}
        labels = self._labels(state, [fighters[place] for place in up])
        return {
            "titles": self.referee.titles(state),
            "statuses": [fighter["status"] for fighter in fighters],
            "maneuvers": [self._maneuvers(boards[0], phases, side) for side in Side],
            "labels": labels,
            "axes": self._axes(part, [fighters[place] for place in up]),
            "falls": {place: self._fall(part, place) for place in up if self.wounds},
            "entry": self.arrays.add(self.parts.entry[part], as_steps=True),
            # The next three have an item for each of its phases.
            "phases": phases,
            "roots": [
                self.arrays.add(self.trees.roots[part][phase] - self.usual_roots[self._grid(phase)])
                for phase in phases
            ],
            "tagsOf": [_numbered(tags, self._tags(boards[0], phase)) for phase in phases],
            "tags": list(tags),
        }

    def _tags(self, board: int, phase: int) -> tuple[tuple[str, ...], ...]:
        state = {key: 0 if key in _COUNTED else n for key, n in self._state(board, phase).items()}
        return tuple(tuple(fighter["tags"]) for fighter in self.referee.statuses(state))

    def _maneuvers(self, board: int, phases: list[int], side: Side) -> list[Data]:
        """For each member of a side who stands, the maneuvers that he may play, by their text."""
        members: dict[int, Data] = {}
        # One phase will do of those that give a side the same options.
        distinct = {self.contest.turns[phase].options(side).tobytes(): phase for phase in phases}
        for phase in distinct.values():
            for chooser in self.referee.choosers(self._state(board, phase), side):
                known = members.setdefault(chooser.number, {})
                known.update({each["text"]: each for each in maneuvers_of(chooser)})
        return list(members.values())

    def _labels(self, state: State, up: list[Status]) -> dict[str, str]:
        """What to call each gauge that means something while these fighters stand."""
        nouns = {"damage": "damage", "ht_damage": "HT lost", "condition": "condition"}
        personal = {_own_key(fighter, noun) for fighter in self.fighters for noun in nouns}
        labels = {
            _own_key(fighter, noun): f"{fighter['name']}'s {words}"
            for fighter in up
            for noun, words in nouns.items()
        }
        owners = self.referee.titles(state) if len(self.fighters) == 2 else ("NPC", "Foe")
        for key, gauge in self.contest.gauges.items():
            if key in personal:
                continue
            if gauge.owner is None:
                labels[key] = gauge.noun.capitalize()
            else:
                labels[key] = f"{owners[gauge.owner]}'s {gauge.noun}"
        return labels

    def _axes(self, part: int, up: list[Status]) -> list[Data]:
        """The two gauges of the map: the damage of each side's first who stands, if any is hurt."""
        keys = main_gauges(self.contest)
        if self.wounds:
            firsts = (next(each for each in up if _side(each) is side) for side in Side)
            keys = [_own_key(fighter, "damage") for fighter in firsts]
        readings = [self.contest.gauges[key].readings[self.parts.boards[part]] for key in keys]
        return [
            {"key": key, "least": int(own.min()), "most": int(own.max())}
            for key, own in zip(keys, readings, strict=True)
        ]

    def _fall(self, part: int, place: int) -> Data:
        """What follows if a fighter collapses by his own split, or of a wound from outside.

        It is an ending, or else a board of the next part, the phase that follows each of this
        part's, and the most that each fighter heals by resting.
        """
        boards, fighter = self.parts.boards[part], self.fighters[place]
        wounds = sum(self.contest.gauges[key].readings[boards] for key in self.wounds)
        worst = boards[np.argmax(wounds)]
        enough = str(sum(pool["full"] for pool in fighter["pools"]))
        reached = []
        for phase in self.parts.phases[part]:
            state = self._state(worst, phase)
            after, ending = self.referee.hurt(state, _side(fighter), enough, fighter["number"])
            if ending:
                return {"ending": _ending(ending)}
            reached.append(self.contest.locate(after))
        pairs = zip(self.referee.statuses(state), self.referee.statuses(after), strict=True)
        return {
            "board": int(reached[0].board),
            "phases": [int(position.phase) for position in reached],
            "rests": [max(0, was["damage"] - now["damage"]) for was, now in pairs],
        }
