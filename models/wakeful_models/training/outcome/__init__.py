"""Training for outcome prediction. Serving imports none of it."""
