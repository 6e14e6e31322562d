"""Issue tags for a session."""
