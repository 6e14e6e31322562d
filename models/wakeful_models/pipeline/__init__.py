"""Bundle loading and per-turn assessment."""
