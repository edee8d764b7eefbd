"""The keywords that questions share, in groups. On the command line each is a flag.

A question takes `**options: Unpack[ItsOptions]`, where ItsOptions inherits the groups that it
uses. So an editor and mypy see every keyword, and the command gets just those flags.
"""

import inspect
from collections.abc import Mapping
from typing import Any, TypeAlias, TypedDict, get_args

from payoffs.contest.contest import Side
from payoffs.files.campaign import Campaign
from payoffs.system.settings import Settings
from payoffs.text.disk import AnyPath

Reading: TypeAlias = int | str | None
"""A number, or text such as "5,down" for several fighters."""
Whose: TypeAlias = Side | str | None


class RuleOptions(TypedDict, total=False):
    """What is played, and under which rules."""

    rules: Mapping[str, object] | Settings | None
    preset: str | None
    campaign: Campaign | AnyPath | None
    contest: str | None
    role: str | None
    scene: str | None


class PositionOptions(TypedDict, total=False):
    """Where the contest stands. Each rule system says what its own keywords mean."""

    damage: Reading
    foe_damage: Reading
    sees: Whose
    bank: Reading
    foe_bank: Reading
    condition: str | None
    foe_condition: str | None
    turn: Reading
    round: Reading
    tally: Reading
    foe_tally: Reading
    wave: Reading
    foe_wave: Reading
    attacker: Whose
    leader: Whose
    action: Reading
    prone: Whose
    held: Whose
    imbalance: Reading
    foe_imbalance: Reading
    disarmed: Whose
    stunned: Reading
    drawn: bool | str | None


class SolvingOptions(TypedDict, total=False):
    """How the contest is solved."""

    engine: str
    no_limit: bool


class ObjectiveOptions(TypedDict, total=False):
    """Whether to play to win, or for this turn's damage."""

    objective: str


class FolderOptions(TypedDict, total=False):
    """How folders of fighters are read."""

    recursive: bool


class FightOptions(RuleOptions, PositionOptions, SolvingOptions, ObjectiveOptions, FolderOptions):
    """All of them, for a question about any kind of fight."""


def show_keywords(question: Any) -> None:
    """List a question's `**options` one by one in its signature, for `help` and notebooks."""
    signature = inspect.signature(question, eval_str=True)
    *own, options = signature.parameters.values()
    [group] = get_args(options.annotation)
    shared = [
        inspect.Parameter(name, options.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in group.__annotations__.items()
    ]
    question.__signature__ = signature.replace(parameters=[*own, *shared])
