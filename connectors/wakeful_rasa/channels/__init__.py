"""Rasa input channels, named by dotted path in credentials.yml. See docs/rasa.md."""
