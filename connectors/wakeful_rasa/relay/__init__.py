"""Shared by all channels: inbound processing, outbound sending and hand-off to a human."""
