"""Folding, phrase matching, word features and language identification."""
