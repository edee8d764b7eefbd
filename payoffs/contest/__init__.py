"""The Contest, its builder and dice: all that the engine knows of `payoffs`. Start at `contest`."""
