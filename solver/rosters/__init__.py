"""Questions about many fights at once: `roster`, `bracket` and `match`.

Start at `roster`. `scores` scores pairs on all cores, and refuses a study that is too large.
`match` runs the one `search` for foes, over the `ladders` that suit the shape asked for; `foes`
says what a foe is, and how one is tried.
"""
