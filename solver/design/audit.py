"""All that one `audit` asks: the rules in force, others beside them, repairs, and the sweep."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import fold, listing
from solver.design.audit_data import brief_data, trial_data, whole_data
from solver.design.balance import Balance, balance
from solver.design.lab import Lab
from solver.design.repairs import Search, search, sound
from solver.design.rule_sets import Audit, audits, changes_text
from solver.design.spread import Spread, spread_of
from solver.design.sweep import Sweep, sweep_skills
from solver.design.traps import StyleTraps, find_traps
from solver.questions.old_answer import Answer, Record
from solver.questions.setup import FOLDERS, SOLVING, Setup, Several, question, several


@dataclass(frozen=True, eq=False, repr=False)
class Inquiry(Answer):
    lab: Lab
    spread: Spread
    dx: int
    audits: Sequence[Audit]  # the rules in force first
    search: Search | None
    needless: bool  # repairs were asked for, but the rules are sound
    swept: Sweep | None
    balanced: Balance | None
    traps_found: Sequence[StyleTraps]
    _columns = "changes faults one_maneuver_loss real_choice draws turns"

    def cut_short(self, audit: Audit) -> bool:
        """Whether the search had time for only some of the matches."""
        return 0 < len(audit.matches) < len(self.spread.matches)

    @property
    def tried(self) -> tuple[Audit, ...]:
        """The rule sets that the searches measured."""
        found = (*self.search.repairs, *self.search.failures) if self.search else ()
        return (*found, self.balanced.best) if self.balanced else found

    def records(self) -> Sequence[Record]:
        """One for each rule set."""
        return [
            {"changes": changes_text(audit.changes), **brief_data(audit)}
            | {"faults": " ".join(audit.faults)}
            | {art: audit.arts.get(art) for art in self.lab.design.arts}
            for audit in (*self.audits, *self.tried)
        ]

    def _gist(self) -> str:
        return f"Faults of the rules in force: {listing(self.audits[0].faults, 'and')}."

    def _figures(self) -> Record:
        (base, *others), found = self.audits, self.search
        return {
            **whole_data(base),
            "compare": [{"changes": audit.changes, **whole_data(audit)} for audit in others],
            "suggest": found
            and {
                "repairs": list(map(trial_data, found.repairs)),
                "failures": list(map(trial_data, found.failures)),
                "untried": found.untried,
            },
            "balance": self.balanced
            and {
                "found": self.balanced.found,
                **trial_data(self.balanced.best),
                "arts": self.balanced.best.arts,
            },
            "traps": [
                {"style": each.style, "playable": each.playable, "maneuvers": each.labels}
                for each in self.traps_found
            ],
            "sweep": self.swept and self.swept._asdict(),
            "dx": self.dx,
            **self.spread.facts,
            **self.lab.game.facts,
        }


@question(*SOLVING, *FOLDERS)
def audit(
    setup: Setup,
    *fighters: Several,
    compare: Mapping[str, object] | Iterable[Mapping[str, object]] = (),
    suggest: bool = False,
    sweep: bool = False,
    standard: bool = False,
    dx: int | None = None,
) -> Inquiry:
    """Are the rules sound? `compare` sets changed rules beside them; `suggest` seeks repairs.

    It matches the fighters given, or else the campaign's own, or else a standard spread.

    >>> import sizeup
    >>> sizeup.audit("masque", "louie").faults
    ['choices', 'arts']
    """
    lab = Lab.of(setup)
    dx = lab.design.dx(dx)
    with within("--compare"):
        if not all(isinstance(changes, Mapping) for changes in several(compare)):
            raise SizeupError("each set of changes is a dict of rules and their values.")
        columns = [{fold(key): str(each[key]) for key in each} for each in several(compare)]
        for changes in columns:
            lab.changed(changes)
    spread = spread_of(lab, setup.gather(*fighters).fighters, standard)
    found = audits(lab, [{}, *columns], spread.matches, dx)
    needless = suggest and sound(found[0])
    repairs = search(lab, found[0], spread.matches) if suggest and not needless else None
    balanced = None
    if suggest and "arts" in found[0].faults:
        repair = repairs.repairs[0].changes if repairs and repairs.repairs else {}
        balanced = balance(lab, found[0], repair, spread.matches, dx)
    swept = sweep_skills(lab) if sweep else None
    traps = [] if found[0].stalls else find_traps(lab, spread.matches)
    return Inquiry(lab, spread, dx, found, repairs, needless, swept, balanced, traps)
