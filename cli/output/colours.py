"""Colours that the common kinds of colour blindness can tell apart."""

FILLS = ("#99DDFF", "#EEDD88", "#EE8866", "#44BB99", "#FFAABB", "#77AADD", "#BBCC33", "#AAAA00")
"""Paul Tol's light palette, pale enough to write on. Maps give it to moves, the commonest first."""

RARE = "#DDDDDD"

INKS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
"""Okabe and Ito's palette, for lines."""
