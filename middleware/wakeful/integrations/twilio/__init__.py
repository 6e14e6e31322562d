"""Twilio Conversations."""
