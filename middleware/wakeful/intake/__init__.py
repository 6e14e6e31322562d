"""Group commit and thread linking for inbound turns."""
