"""Boil a strategy down to a few lines that a person can follow with a d6. Start at `card.py`.

`npc_card` is the answer, and `writing` has what all cards share. There are two forms of card:

- One against one: `duel_card`. `lines` are what it says, `layout` where they fit, and `line_words`
  how they read. `line_search` finds them, with the `edits` that a `sample` of positions proposes.
- A brawl: `brawl_card`. `brawl_plan` is what it says, `brawl_words` how that reads, and
  `brawl_search` finds it, against a `party` that has read it.

The other files make the tables with which a page runs a fight.
"""
