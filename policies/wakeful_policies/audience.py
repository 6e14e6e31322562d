"""Decides for whom an alert sounds."""

from collections.abc import Collection
from typing import NamedTuple


class AlertFilter(NamedTuple):
    """The owners whose alerts do not sound for a user, before and after escalation."""

    muted_owners: frozenset[str]
    muted_owners_if_escalated: frozenset[str]


def build_alert_filter(
    name: str, present_names: Collection[str], supervisor_names: Collection[str]
) -> AlertFilter:
    """Return the filter for the user `name`.

    An alert sounds for its owner, and for everyone if no owner is present. An escalated alert also
    sounds for supervisors, and for everyone unless a supervisor other than its owner is present.
    """
    colleagues = frozenset(present_names) - {name}
    supervisors = set() if name in supervisor_names else colleagues.intersection(supervisor_names)
    return AlertFilter(
        colleagues, frozenset(owner for owner in colleagues if supervisors - {owner})
    )
