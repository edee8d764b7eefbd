"""Matrix games in files. Start at readings.py, which says what a file can mean.

cells.py cuts text into lines of cells, and layout.py finds the table among them. nfg.py reads and
writes Gambit's format. game.py holds what comes of either.
"""
