"""What a rule system provides: its rulebook, referee and settings."""
