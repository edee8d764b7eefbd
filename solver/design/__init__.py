"""The rules lab: `dominated`, `tune`, `audit`, `price` and `build`, each in its own file.

Start with lab.py, which they all work with, and then dominated.py. Under them, verdicts.py judges
moves from the matrices that survey.py gives it, and measures.py says how much choices matter.
rule_search.py looks for better rules, and style_search.py for a better style. All that they know
of a rule system is the protocol in payoffs/system/design.py.
"""
