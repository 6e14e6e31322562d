"""Suicide risk and safeguarding: per-turn signals, aggregated over a session."""
