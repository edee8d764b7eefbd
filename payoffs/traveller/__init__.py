"""MegaTraveller blows and defences, as a duel of two fighters."""
