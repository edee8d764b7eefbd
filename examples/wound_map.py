"""Print a campaign fighter's likeliest maneuver for each pair of wounds."""

from pathlib import Path

from payoffs import Campaign, Game
from solver import solve

game = Game.of(Campaign.load(Path(__file__).with_name("dojo.toml")))
solution = solve(game.tables("tam", "thug"))
wounds = range(0, 19, 3)

print("foe's damage " + "".join(f"{foe_damage:>5}" for foe_damage in wounds))
for damage in wounds:
    mixes = (solution.advice(damage=damage, foe_damage=foe_damage).mix for foe_damage in wounds)
    print(f"own damage {damage:>2}" + "".join(f"{next(iter(mix))!s:>5}" for mix in mixes))
