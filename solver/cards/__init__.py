"""Boil a strategy down to a few lines that a person can follow with a d6. Start at `card.py`.

A card is a list of `lines`, of which the first that fits is followed. `npc_card` is the answer, and
`writing` has the words that all cards share. Each search ranks its drafts quickly, by what they
gain in one turn at a sample of positions, and then scores the best against a best response.

- One against one: `duel_card`. `layout` says where a line fits, and `line_search` finds the lines,
  with the `edits` that a `sample` proposes.
- A brawl: `brawl_card`. `brawl_plan` adds an order of targets to the lines, and `brawl_search`
  finds both, against a `party`.

The other files make the tables with which a page runs a fight.
"""
