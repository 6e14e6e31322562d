"""Reads a helpline's transcripts."""
