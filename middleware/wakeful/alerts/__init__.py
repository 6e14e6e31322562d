"""Alert publishing and escalation."""
