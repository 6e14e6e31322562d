"""The roles of accounts, and the scopes of API tokens."""

from enum import StrEnum


class StaffRole(StrEnum):
    COUNSELOR = "counselor"
    SUPERVISOR = "supervisor"
    ADMIN = "admin"
    """Administers the system and cannot read conversations."""


class Scope(StrEnum):
    TURNS = "turns"
    METRICS = "metrics"
    FULL = "full"
