"""Gambit's strategic-form (.nfg) files, read and written."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import islice
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from payoffs.files.matrices import game
from payoffs.text.errors import SizeupError
from payoffs.text.numerals import numeral
from payoffs.text.spelling import counted, plain, quote, tidy

_TOKEN = re.compile(r'[^\s,{}"“”]+|[{}]|"(?:[^"\\]|\\.)*+"|[“”][^“”"]*+[”"]|["“”]', re.DOTALL)
_QUOTES = ('"', "“", "”")


def is_nfg(text: str) -> bool:
    """Whether the text opens as a Gambit game does, even with a slip in its first words."""
    opening = r'(?i)\s*+(?:.{0,12}[NE]FG\s++\d+\s++[RD]\b|[\w ]{0,12}"[^"]*+"\s*+\{)'
    return bool(re.match(opening, text))


def parse_nfg(text: str) -> game.MatrixGame:
    """The two-player game in the text, whether it lists payoffs or outcomes."""
    tokens = _Tokens(text)
    if tokens.next.upper() == "EFG":
        raise SizeupError("this is a game tree (.efg). Export it from Gambit as an .nfg file.")
    tokens.expect("NFG")
    tokens.expect("1")
    tokens.expect("R", "D")
    tokens.optional_name()
    players = tokens.names("a player's name in quotes")
    if len(players) != 2:
        raise SizeupError(f"the game has {counted(len(players), 'player')}; Sizeup solves for two.")
    tokens.expect("{")
    rows, columns = _moves(tokens), _moves(tokens)
    tokens.expect("}")
    sees = game.who_sees(tokens.optional_name() or "")  # the game's comment

    height, width = len(rows), len(columns)
    if max(height, width) > game.MOST_MOVES:
        raise SizeupError(game.TOO_MANY_MOVES)
    if tokens.next == "{":
        payoffs = _by_outcome(tokens, height * width)
    else:
        payoffs = tokens.payoffs(2 * height * width, "payoff")
    if tokens.next:
        tokens.refuse(f"the end of the {height} x {width} game")

    def by_rows(cells: list[str]) -> list[str]:  # the file runs down the columns
        return [cell for row in range(height) for cell in cells[row::height]]

    mine, theirs = by_rows(payoffs[0::2]), by_rows(payoffs[1::2])
    return game.checked_game(rows, columns, mine, theirs, (), sees)


class _Tokens:
    """The file's words in order. Only a mistake pays for finding its line and column."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words: list[str] = _TOKEN.findall(text)
        self._at = 0

    @property
    def next(self) -> str:
        return self._words[self._at] if self._at < len(self._words) else ""

    def refuse(self, wanted: str) -> NoReturn:
        token = next(islice(_TOKEN.finditer(self._text), self._at, None), None)
        start = token.start() if token else len(self._text.rstrip())
        line = self._text.count("\n", 0, start) + 1
        column = start - self._text.rfind("\n", 0, start)
        found = quote(self.next) if token else "the end of the file"
        if self.next in _QUOTES:
            found = "a quote that is never closed"
        raise SizeupError(f"line {line}, column {column}: expected {wanted}, but found {found}.")

    def skip(self, word: str) -> bool:
        found = self.next.upper() == word
        self._at += found
        return found

    def expect(self, *words: str) -> None:
        if not any(self.skip(word) for word in words):
            self.refuse(" or ".join(map(quote, words)))

    def optional_name(self) -> str | None:
        word = self.next
        if len(word) < 2 or not word.startswith(_QUOTES):
            return None
        self._at += 1
        return re.sub(r'\\(["\\])', r"\1", word[1:-1])

    def names(self, what: str) -> list[str]:
        self.expect("{")
        names = list(iter(self.optional_name, None))
        if not names or not self.skip("}"):
            self.refuse(f"{what} or '}}'" if names else what)
        return names

    def whole(self, what: str, least: int, most: int) -> int:
        word = self.next
        if not (word.isdecimal() and len(word) < 20 and least <= int(word) <= most):
            self.refuse(what)
        self._at += 1
        return int(word)

    def payoffs(self, count: int, what: str) -> list[str]:
        words = self._words[self._at : self._at + count]
        read = {word: numeral(word) or "" for word in set(words)}
        numerals = [read[word] for word in words]
        good = numerals.index("") if "" in numerals else len(numerals)
        self._at += good
        if good < count:
            self.refuse(f"{what} {good + 1:,} of {count:,}")
        return numerals


def _moves(tokens: _Tokens) -> list[str]:
    """One player's moves, which the file names or only counts."""
    if tokens.next != "{":
        most = game.MOST_MOVES
        return [""] * tokens.whole(f"a count of strategies from 1 to {most:,}", 1, most)
    return tokens.names("a strategy's name in quotes")


def _by_outcome(tokens: _Tokens, cells: int) -> list[str]:
    """Both payoffs of each cell, from a list of outcomes and each cell's place in it."""
    outcomes = [["0", "0"]]
    tokens.expect("{")
    while not tokens.skip("}"):
        tokens.expect("{", "}")
        tokens.optional_name()
        outcomes.append(tokens.payoffs(2, "the outcome's payoff"))
        tokens.expect("}")
    last = len(outcomes) - 1
    wanted = f"an outcome's number from 0 to {last:,} for each of the {counted(cells, 'cell')}"
    return [payoff for _ in range(cells) for payoff in outcomes[tokens.whole(wanted, 0, last)]]


def _ascii(name: str) -> str:
    """Gambit takes only printable ASCII. Accents go, and any other letter becomes its code."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", tidy(plain(name))))
    bare = re.sub(r"[\u2018\u2019“”]", "'", bare)
    return plain(re.sub(r"[^ -~]", lambda letter: f"U+{ord(letter[0]):04X}", bare))


def nfg_text(
    title: str,
    players: Sequence[str],
    rows: Sequence[str],
    columns: Sequence[str],
    payoffs: NDArray[np.float64],
    sees: str | None = None,
) -> str:
    """A zero-sum game in Gambit's format. Every payoff reads back as the same float."""

    def quoted(name: str) -> str:
        return '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'

    def listed(names: Sequence[str]) -> str:
        different = game.distinct([_ascii(name) for name in names], "move")
        return "{ " + " ".join(map(quoted, different)) + " }"

    def decimal(payoff: float) -> str:
        return np.format_float_positional(payoff + 0.0, trim="-")

    head = [
        f"NFG 1 R {quoted(_ascii(title))} {listed(players)}",
        f"{{ {listed(rows)}",
        f"  {listed(columns)} }}",
        quoted(game.corner(sees) if sees else ""),
        "",
    ]
    body = [
        "  ".join(f"{decimal(payoff)} {decimal(-payoff)}" for payoff in column)
        for column in np.transpose(payoffs).tolist()
    ]
    return "\n".join(head + body) + "\n"
