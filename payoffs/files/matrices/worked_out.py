"""Rows and columns that are worked out from the others, and so are nobody's moves."""

import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from payoffs.files.matrices.csv_cells import halves, is_pair, stem
from payoffs.text.errors import SizeupError
from payoffs.text.numerals import LARGEST, as_float, numeral
from payoffs.text.shell import command_line
from payoffs.text.spelling import fold, listing, nearest, plain, quote

Verdict: TypeAlias = Literal["move", "noted", "skip", "doubt"]

_MIN, _MAX = "min|worst|lowest|floor|security|guarantee", "max|best|highest|ceiling"
_MEAN = "mean|av[eg]|mittel|moyenne|laplace"
_SUMMARIES: dict[str, Callable[..., Any]] = {_MIN: np.min, _MAX: np.max, _MEAN: np.mean}
_SUMMARIES |= {"total|s[uo]m|all|\u03c3|∑": np.sum, "range|spread": np.ptp}
_DECIDING = {"row": _MAX, "column": _MIN}  # the summary that would be its player's best move
_FIGURE = re.compile(  # labels that no move is likely to have
    r".*\b(?:ev|emv|eu|expected|expectation|prob|probabilit(?:y|ies)|maxi?min|mini?max|regret|avg"
    r"|median|freq(?:uency)?|equilibrium|std|stdev|variance|security-level|hurwicz|laplace|diff"
    r"|oddments?|differences?|(?:row|col|column)\W+(?:min|max)\w*|(?:worst|best)-case)\b.*"
    r"|(?:e|p|pr)[\[(].*|(?:play-)?%"
)
_VAGUE = re.compile(  # words for a figure, though Value and Odds are moves in some games
    rf"(?:(?:{'|'.join(_SUMMARIES)}|\w*m(?:ini|axi)m(?:um|a|o)|average|summe|somme|guaranteed|net"
    r"|value|score|payoff|mix|odds|chance|weight|weighted|rank|result|overall|strategy|optimal|in"
    r"|exp|gain|loss|win|rate|utility|nash|row|col|column|grand|of|uniform|outcome)s?(?:\W+|$)){0,5}"
)
_ALSO_MOVES = re.compile("all|range|spread|floor|ceiling")  # among few values, these match by luck
_LETTER = re.compile(r"[pqxyπ](?:\W*|-?[ij]\*?|\(.\))")  # as chances are written
_DEGREES = {"low", "high", "medium", "mid", "half", "light", "heavy", "none", "small", "min"}
_SAMPLE = 40  # replies are evidence enough


class _Candidate(NamedTuple):
    """A row or column that may be worked out, beside the moves of its kind."""

    kind: str
    label: str
    figures: NDArray[np.float64]
    siblings: list[str]
    others: NDArray[np.float64]

    @property
    def named(self) -> set[str]:
        return {words for words in _SUMMARIES if re.search(words, self.label)}

    def matches(self, slack: float = 0.01) -> set[str]:
        """The summaries that give its figures, but for rounding. Level figures prove nothing."""
        rounding = 0.05 * (self.named == {_MEAN} and max(self.figures) > 1)
        slack = slack * np.abs([*self.others, self.figures]).max(0) + rounding
        errors = {k: _SUMMARIES[k](self.others, 0) - self.figures for k in self.named or _SUMMARIES}
        level = (self.others == self.figures).all()
        return {k for k, error in errors.items() if all(abs(error) <= slack) and not level}

    def are_chances(self) -> bool:
        return min(self.figures) >= 0 and any(
            abs(sum(self.figures) / n - 1) < 0.02 for n in (1, 100)
        )

    def follows(self) -> bool:
        """Whether its figures could be weighted means of the others, totals, chances or ranks."""
        between = (self.others.min(0) <= self.figures) & (self.figures <= self.others.max(0))
        ranks = sorted(self.figures) == list(range(1, len(self.figures) + 1))
        return all(between) or ranks or self.are_chances() or bool(self.matches())

    def by_label(self, literal: bool) -> Verdict:
        """Judge one whose label sounds like a figure's, or is missing."""
        if _LETTER.fullmatch(self.label):
            return "doubt" if self.are_chances() else "move"
        bare = re.fullmatch(r"(?:min|max)(?:imum)?\W*|best|worst|", self.label)
        degree = self.label == "max" and len(_DEGREES & set(map(fold, self.siblings))) > 1
        values = len(np.unique([*self.others, self.figures]))
        lucky = _ALSO_MOVES.match(self.label) and (literal or values < 4)
        if lucky or (bare and self.label and (literal or degree)):
            return "noted"
        if (matches := self.matches()) and (self.named or not self.label):
            # Dropping the best move changes the answer, and a tiny game may match by design.
            tiny = max(self.others.shape) < 3 or values < 3
            decides = bare and _DECIDING[self.kind] in matches
            return "doubt" if decides and (tiny or self.kind == "row") else "skip"
        vague = not literal and (self.named <= {_MEAN} or "-" in self.label) and self.follows()
        return "doubt" if vague or _FIGURE.fullmatch(self.label) else "noted"

    def by_figures(self) -> Verdict:
        """Judge the last move, whose figures may give it away whatever its label."""
        family, values = set(map(stem, map(fold, self.siblings))), len(np.unique(self.others))
        if self.label and stem(self.label) in family:
            return "move"
        if self.label and any(self.figures % 1) and not (self.others % 1).any():
            means = len(set(self.figures[self.figures % 0.5 > 0])) > 1 and self.follows()
            # Among payoffs of 0 and 1, a row of halves is a safe move.
            if means or (self.are_chances() and np.abs(self.others).max() > 1):
                return "doubt"
        if (self.others == self.figures).all(1).any() or not self.matches(slack=1e-9):
            return "move"
        # A small table of few values may well match by luck.
        odds = values ** (len(self.figures) + (self.label != "" and len(family) == 1))
        telling = odds > (200 if self.label else 2000) and len(self.others) > 2 and values > 4
        return "doubt" if telling else "noted" if len(self.figures) > 1 else "move"


def find_moves(
    labels: dict[str, list[str]],
    grid: list[list[str]],
    said: dict[str, bool],
    literal: bool,
    notes: list[str],
) -> tuple[list[int], list[int]]:
    """The rows and the columns that are moves. If `literal`, a plain Max or Min is a name."""
    notched = len(grid) > 2 and len(grid[-1]) == len(grid[0]) - 1  # two margins leave a corner
    suspects = {kind: _suspects(edge, notched) for kind, edge in labels.items()}
    names = {k: [x or f"{k} {n}" for n, x in enumerate(labels[k], 1)] for k in labels}
    known = names["row"] + names["column"]
    for name in said.keys() - set(map(fold, known)):
        raise SizeupError(f"no row or column is called {quote(name)}. {nearest(name, known)}")
    moves = {
        kind: [n for n, x in enumerate(names[kind]) if said.get(fold(x), n not in suspects[kind])]
        for kind in labels
    }
    if not all(moves.values()):
        raise SizeupError("no payoffs are left to solve.")
    pairs = any(is_pair(cell) for row in grid[:_SAMPLE] for cell in row[:_SAMPLE])

    def figure(row: int, column: int) -> float:
        cell = "".join(grid[row][column : column + 1])
        both = halves(cell) if pairs else None
        number = as_float(both[0] if both else numeral(cell) or "nan")
        return number if abs(number) <= LARGEST else np.nan

    def candidate(kind: str, n: int) -> _Candidate:
        own = [m for m in moves[kind] if m != n]
        if kind == "row":
            table = np.array([[figure(m, k) for k in moves["column"][:_SAMPLE]] for m in (*own, n)])
        else:
            table = np.array([[figure(k, m) for k in moves["row"][:_SAMPLE]] for m in (*own, n)])
        siblings = [labels[kind][m] for m in own]
        return _Candidate(kind, fold(labels[kind][n]), table[-1], siblings, table[:-1])

    candidates = {
        (kind, n): candidate(kind, n)
        for kind, own in moves.items()
        for n in suspects[kind] or own[-1:] * (len(own) > 2 and not literal)
        if fold(names[kind][n]) not in said
    }
    # Both margins together are the maximin, worked out by hand.
    margins = [(k, n) for (k, n), x in candidates.items() if _DECIDING[k] in x.matches()]
    maximin = len({kind for kind, n in margins if n in suspects[kind]}) == 2
    doubts = {}
    for (kind, n), one in candidates.items():
        what = f"{kind} {quote(names[kind][n])}"
        verdict = one.by_label(literal) if n in suspects[kind] else one.by_figures()
        if verdict == "skip" or (maximin and (kind, n) in margins):
            notes.append(f"Skipped the {what}, which is worked out from the others.")
        elif verdict == "doubt":
            doubts[f"the {what}"] = command_line(plain(names[kind][n])[:60])
        else:
            moves[kind] = sorted({*moves[kind], n})
            if verdict == "noted":
                notes.append(f"The {what} may be worked out, but was read as a move.")
    if doubts:
        keep, skip = (" ".join(f"--{way} {x}" for x in doubts.values()) for way in ("keep", "skip"))
        raise SizeupError(
            f"{listing(doubts, 'and')} could be a move, or be worked out from the others. "
            f"Give {keep} or {skip}."
        )
    return moves["row"], moves["column"]


def _suspects(labels: list[str], notched: bool) -> list[int]:
    """The labels that sound like figures. A total or the like comes after two moves or more."""
    words = [fold(label) for label in labels]
    letters = {n for n, word in enumerate(words) if _LETTER.fullmatch(word)}
    odd = letters if len(letters) == 1 and sum(len(word) == 1 for word in words) < 2 else set()
    figures = {n for n, word in enumerate(words) if _FIGURE.fullmatch(word)} | odd
    moves = [n for n, word in enumerate(words) if n not in figures and not _VAGUE.fullmatch(word)]
    found = figures | set(range(max(1, moves[-1]) + 1, len(words))) if moves else set()
    return sorted(found | {len(words) - 1} if notched and len(words) > 2 else found)[-8:]
