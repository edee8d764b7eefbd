"""One turn as a player saw it: `4/2 v 3/1: hit 4, took 3, he sees`."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from payoffs.text.errors import SizeupError
from payoffs.text.spelling import plain, quote, tidy

EXAMPLE = "'4/2 v 3/1: hit 4, took 3'"
CLAUSES = (
    "hit N, missed, took N, he hit, he missed, you see, he sees, nobody sees, he banks N,"
    " he fell or he stands"
)
LOOK_CLAUSES = {"you": "you see", "foe": "he sees", "nobody": "nobody sees"}
VERSUS = re.compile(r"\s(?:vs?\.?|versus|against)\s|(?<=\d)\s?vs?\.?\s?(?=\d)", re.IGNORECASE)
# Where his slip ends. A maneuver's name may have the later ones in it.
_RESULT = (
    re.compile(r":"),
    re.compile(
        r"(?<=\d)\s+(?=(?:i|you|he|she|we|both|no|hit|miss|missed|took|dealt)\b)"
        r"|[,;(=]|\s-+>?\s",
        re.IGNORECASE,
    ),
)
_CLAUSE_END = r"[,;.]| and | but |(?:(?<=\d)|(?<=missed)) (?=took|hit|he |miss|i |you )"
_ME, _HE = r"(?:(?:i|you) )?", r"(?:he|she|it|they|(?:the )?foe) "
_N, _SEES = r"(?: for)? (?P<n>\d{1,4})(?: damage)?", r"(?:sees?|ha(?:s|ve) the look)"
_NONE = "(?:nothing|none|no damage)"
# Each gives fields of a SeenTurn, where ... stands for the number.
_WORDS: dict[str, dict[str, object]] = {
    rf"{_ME}hit(?: him| her)?{_N}": {"hit": True, "dealt": ...},
    rf"{_ME}hit": {"hit": True},
    rf"{_ME}(?:dealt?|did)(?: him)?{_N}": {"dealt": ...},
    rf"{_HE}(?:took|takes){_N}": {"dealt": ...},
    rf"{_ME}miss(?:ed)?": {"hit": False},
    rf"{_ME}(?:took|take){_N}": {"taken": ...},
    rf"{_ME}took {_NONE}|unhurt": {"taken": 0},
    rf"(?:{_HE}hits?(?: me| you)?|{_ME}(?:was|were|got) hit){_N}": {"foe_hit": True, "taken": ...},
    rf"{_HE}hits?|{_ME}(?:was|were|got) hit": {"foe_hit": True},
    rf"{_HE}miss(?:ed|es)?": {"foe_hit": False},
    r"(?:both|we) miss(?:ed)?|(?:nobody|no one|neither) hits?|no hits?": {
        "hit": False,
        "foe_hit": False,
    },
    r"(?:we )?both hit": {"hit": True, "foe_hit": True},
    r"no damage": {"dealt": 0, "taken": 0},
    rf"(?:i|you) {_SEES}": {"sees": "you"},
    rf"{_HE}{_SEES}": {"sees": "foe"},
    rf"(?:nobody|no one) {_SEES}|no look": {"sees": "nobody"},
    rf"(?:{_HE}bank(?:s|ed)|his bank(?: is)?){_N}": {"foe_bank": ...},
    rf"{_HE}(?:fell|falls|collapse[sd]|drop(?:s|ped)|is down)": {"fell": True},
    rf"{_HE}(?:stands|stood|is up)": {"fell": False},
}


@dataclass(frozen=True)
class SeenTurn:
    """None is for what was not said."""

    slip: str
    foe_slip: str
    hit: bool | None = None
    dealt: int | None = None
    foe_hit: bool | None = None
    taken: int | None = None
    sees: str | None = None
    foe_bank: int | None = None
    fell: bool | None = None
    takes: tuple[str, str] = ("", "")  # how each split his damage, if he chose to

    @staticmethod
    def read(text: str, takes: tuple[str, str] = ("", "")) -> SeenTurn:
        """A whole turn: both slips, and what came of them."""
        slip, *rest = VERSUS.split(tidy(text)[:1000].rstrip(".)"))
        if len(rest) > 1:
            raise SizeupError(f"{quote(text)} is more than one turn. Give each on its own.")
        if not rest:
            raise SizeupError(
                f"{quote(text)} is no turn. Write your slip, his, and the damage, as in {EXAMPLE}."
            )
        his, *result = next(
            (mark.split(rest[0], 1) for mark in _RESULT if mark.search(rest[0])), rest
        )
        if not "".join(result).strip():
            raise SizeupError(
                f"{quote(text)} does not say who hit. Write it as in {EXAMPLE}, or 'both missed'."
            )
        return replace(SeenTurn.of(slip.strip(), his.strip(), *result), takes=takes)

    @staticmethod
    def of(slip: str, foe_slip: str, result: str) -> SeenTurn:
        """A turn from its slips and the clauses that say what happened."""
        said: dict[str, object] = {}
        parts = re.split(_CLAUSE_END, tidy(result).lower())
        for clause in filter(None, (" ".join(part.split()) for part in parts)):
            for field, value in _meaning(clause).items():
                if said.setdefault(field, value) != value:
                    raise SizeupError(f"{quote(clause)} contradicts what comes before it.")
        return SeenTurn(plain(slip), plain(foe_slip), **said)  # type: ignore[arg-type]

    def netted(self) -> SeenTurn:
        """Where only the difference counts, two blows are told as what was left of them."""
        if not (self.dealt and self.taken):
            return self
        lead = self.dealt - self.taken
        return replace(self, hit=True, foe_hit=True, dealt=max(lead, 0), taken=max(-lead, 0))

    def fits(self, whole: SeenTurn) -> bool:
        """Whether the blows agree with a turn told in full. Damage left unsaid was not done."""
        for said_hit, said, hit, done in (
            (self.hit, self.dealt, whole.hit, whole.dealt),
            (self.foe_hit, self.taken, whole.foe_hit, whole.taken),
        ):
            if said_hit not in (None, hit) or (said is not None and said != done):
                return False
            if said is None and not said_hit and done:
                return False
        return True

    @property
    def blows(self) -> str:
        """Who hit, and for how much: `hit 4, he missed`."""
        yours = _blow(self.hit, self.dealt, "hit", "missed", "dealt")
        his = _blow(self.foe_hit, self.taken, "he hit", "he missed", "took")
        return ", ".join(yours + his) or "took 0"

    def __str__(self) -> str:
        clauses = [self.blows]
        if self.sees:
            clauses.append(LOOK_CLAUSES[self.sees])
        if self.foe_bank is not None:
            clauses.append(f"he banks {self.foe_bank}")
        if self.fell is not None:
            clauses.append("he fell" if self.fell else "he stands")
        return f"{self.slip} v {self.foe_slip}: {', '.join(clauses)}"


def _blow(hit: bool | None, damage: int | None, hits: str, misses: str, does: str) -> list[str]:
    """The clauses for one fighter's blow, in his three words."""
    if hit and damage:
        return [f"{hits} {damage}"]
    if hit is False and not damage:
        return [misses]
    clauses = [] if hit is None else [hits if hit else misses]
    return clauses if damage is None else [*clauses, f"{does} {damage}"]


def _meaning(clause: str) -> dict[str, object]:
    for pattern, fields in _WORDS.items():
        if found := re.fullmatch(pattern, clause):
            meaning = {key: int(found["n"]) if v is ... else v for key, v in fields.items()}
            # People write `hit 0` for a miss too.
            return {"dealt": 0} if meaning.get("dealt") == 0 else meaning
    raise SizeupError(f"{quote(clause)} is not something that a turn shows. Write {CLAUSES}.")
