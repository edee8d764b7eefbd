"""Moved: see solver.matrix.tie_rule and solver.engine.strategy."""

from solver.engine.strategy import facing as facing
from solver.engine.strategy import surely as surely
from solver.matrix.tie_rule import best as best
