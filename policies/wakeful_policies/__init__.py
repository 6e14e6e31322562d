"""Pure functions from facts and the current time to a decision."""
