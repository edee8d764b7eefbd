"""Many contests at once."""
