"""Perceived helpfulness of a counselor's replies, as coaching material."""
