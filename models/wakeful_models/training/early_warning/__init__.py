"""Builds and measures an early-warning model. The serving process imports none of this."""
