"""What a player asks of a solved contest."""
