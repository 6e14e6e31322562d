"""Fits the helpfulness model. Serving imports none of this."""
