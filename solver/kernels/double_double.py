"""Double-double arithmetic: a number is the sum of a float and a far smaller one, for 31 digits."""

from solver.kernels.compiler import inlined

_SPLITTER = 2.0**27 + 1  # cuts a float into halves whose products are exact


@inlined
def add(a: float, a_low: float, b: float, b_low: float) -> tuple[float, float]:
    """The sum of two numbers, each given and returned as its high and low parts."""
    total = a + b
    from_b = total - a
    lost = (a - (total - from_b)) + (b - from_b) + (a_low + b_low)
    high = total + lost
    return high, lost - (high - total)


@inlined
def multiply(a: float, a_low: float, b: float, b_low: float) -> tuple[float, float]:
    """The product of two numbers, by Dekker's method."""
    a_top = _SPLITTER * a - (_SPLITTER * a - a)
    b_top = _SPLITTER * b - (_SPLITTER * b - b)
    a_rest, b_rest = a - a_top, b - b_top
    product = a * b
    lost = ((a_top * b_top - product) + a_top * b_rest + a_rest * b_top) + a_rest * b_rest
    lost += a * b_low + a_low * b
    high = product + lost
    return high, lost - (high - product)


@inlined
def invert(a: float, a_low: float) -> tuple[float, float]:
    """One over a number: a float's guess, mended by a step of Newton's method."""
    guess = 1.0 / a
    one, one_low = multiply(a, a_low, guess, 0.0)
    return add(guess, 0.0, guess * ((1.0 - one) - one_low), 0.0)
