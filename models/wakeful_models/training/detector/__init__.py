"""Trains the risk detector."""
