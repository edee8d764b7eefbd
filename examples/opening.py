"""What should the Masque open with, as written and with banking?"""

from payoffs import Fighter, Rules, fight
from solver import solve

masque, louie = Fighter.parse("masque"), Fighter.parse("louie")

for bank in ("off", "next-turn"):
    solution = solve(fight(masque, louie, Rules(bank=bank)))
    mix = ", ".join(f"{move} {chance:.0%}" for move, chance in solution.advice().mix.items())
    print(f"bank={bank}: {mix}; he wins {solution.odds().win:.1%}")
