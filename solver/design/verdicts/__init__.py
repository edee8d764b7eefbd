"""Which moves to use, which to keep for special moments, and which to forget."""
