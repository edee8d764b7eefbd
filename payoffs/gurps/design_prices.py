"""The effects that can be priced in tactical points."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from payoffs.contest.contest import Move
from payoffs.gurps.effect_text import made_up_effect
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import EFFECT_KEYS, HT_ONLY, Effect, Maneuver
from payoffs.gurps.referee import TacticalReferee
from payoffs.gurps.rules import Rules
from payoffs.system.design import Edit, PriceList, Ware
from payoffs.system.referee import Combatant, Referee
from payoffs.system.settings import Settings
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, listing, look_up

_TEXT_EFFECT = Effect(HT_ONLY, 3, ht_only=True)  # at the source text's price
_MOST_COST = 40
_PRINTED_KEY = re.compile(rf"({'|'.join(EFFECT_KEYS)})(?:-((?:minus-)?\d+|fight))?(?:-|$)")


class EffectPrices(PriceList):
    coin = "tactical points"
    sells_ranks = True

    def __init__(self, rules: Rules, contest: str) -> None:
        self.rules, self.contest = rules, contest

    def wares(self) -> dict[str, Ware]:
        """The campaign's effects and ht-only, as far as they can do anything in this contest.

        Beside conditions, ht-only would take longer than all the rest, so it must be in play.
        """
        own = self.rules.all_effects
        sold = own if any(effect.leaves_condition for effect in own.values()) else self._known
        return {name: Ware(name, e.cost, e) for name, e in sold.items() if self._working(e)}

    def ware(self, text: str, others: Sequence[str]) -> Ware:
        said = fold(text)
        if said in self._known:
            ware = Ware(said, self._known[said].cost, self._known[said])
        elif re.search("[=,]", text) or not _PRINTED_KEY.sub("", said):
            # A made-up effect can be named again as it was printed: `daze-4-lasts-2`.
            effect = made_up_effect(text if re.search("[=,]", text) else _spelled_out(said))
            ware = Ware(effect.name, effect.cost if "cost" in said else None, effect)
        else:
            names = {name: name for name in (*self._known, *others, "extra-damage=2", "stagger=2")}
            return self.ware(look_up(text, names, "effect"), others)
        effect = cast(Effect, ware.thing)
        working = self._working(effect)
        # For the campaign's own effects, a note has told of any keys that are left out.
        if not working or (working.does != effect.does and said not in self._known):
            idle = [key for key in effect.does if not working or key not in working.does]
            raise SizeupError(
                f"{listing(idle, 'and')} does nothing in a {self.contest}: nobody is wounded there."
            )
        return ware

    @property
    def _known(self) -> dict[str, Effect]:
        return {HT_ONLY: _TEXT_EFFECT, **self.rules.all_effects}

    def _working(self, effect: Effect) -> Effect | None:
        alone = replace(self.rules, ht_only=None, effects=(effect,))
        return next(iter(alone.in_play(self.contest).effects), None)

    def costs(self, referees: Sequence[Referee]) -> range:
        """Up to the first that nobody can pay."""
        sides = (side for each in referees for side in cast(TacticalReferee, each).moves)
        return range(min(_MOST_COST, max(side.level + side.bank_limit for side in sides) + 1) + 1)

    def selling(self, ware: Ware, cost: int) -> tuple[Settings, Sequence[Edit]]:
        effect = cast(Effect, ware.thing)
        effect = replace(effect, cost=cost, open=effect.open or ware.opened)
        others = (each for each in self.rules.all_effects.values() if each.name != ware.name)
        return replace(self.rules, ht_only=None, effects=(*others, effect)), ()

    def carries(self, move: Move, ware: Ware) -> bool:
        return cast(Maneuver, move).effect == ware.name

    def out_of_reach(self, ware: Ware) -> str:
        return (
            f"with repertoire=named, none of these fighters can use {ware.name}: give a style a"
            " maneuver that carries it, or price it with --rule repertoire=any."
        )

    def idle(self, ware: Ware, fighters: Sequence[Combatant]) -> list[str]:
        effect, own = cast(Effect, ware.thing), cast(Sequence[Fighter], fighters)
        soaks = any(each.soak for each in (effect, *self.rules.all_effects.values()))
        lacks = {
            ("disarm", "weapon"): effect.disarm and not any(each.weapon for each in own),
            ("pierce", "armor"): effect.pierce and not (soaks or any(each.armor for each in own)),
        }
        return [
            f"These fighters have no {gear}, so {key} does nothing. Name one such as"
            f" 'hard 12 {gear} 2'."
            for (key, gear), lacking in lacks.items()
            if lacking
        ]


def _spelled_out(name: str) -> str:
    parts = _PRINTED_KEY.findall(name)
    return ",".join(f"{key}={value.replace('minus', '')}" if value else key for key, value in parts)
