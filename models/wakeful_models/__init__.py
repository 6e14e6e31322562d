"""Conversation records, text handling, the shared encoder and the models that read it."""
