"""Slack and Teams."""
