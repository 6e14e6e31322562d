"""Webhook routes for external desks."""
