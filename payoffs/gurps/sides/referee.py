from typing import Any

from payoffs.gurps.referee import TacticalReferee


def SideReferee(you: Any, foe: Any, rules: Any) -> TacticalReferee:
    return TacticalReferee(you, foe, rules, "fight")
