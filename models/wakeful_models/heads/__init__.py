"""Linear heads, the bundle components that hold them, and the predictor protocol."""
