"""Clients, payloads and destinations of external systems."""
