"""Postpones inactivity deadlines after service downtime."""

from dataclasses import dataclass

# The Rasa plugin retries at least every 10 seconds, and may then have a backlog to send.
_BACKLOG_SECONDS = 60
_MISSED_SWEEPS = 3
_JITTER_SECONDS = 2


@dataclass(frozen=True)
class Postponement:
    """Add `seconds` to every open deadline, clamped to [`earliest`, `latest`]."""

    seconds: float
    earliest: float
    latest: float


def compute_postponement(
    last_sweep_at: float | None, now: float, sweep_seconds: float, idle_seconds: float
) -> Postponement | None:
    """Return the postponement that excludes downtime from idle time, or None if there was none."""
    if last_sweep_at is None or not is_sweep_overdue(last_sweep_at, now, sweep_seconds):
        return None
    grace_seconds = min(_BACKLOG_SECONDS, idle_seconds)
    return Postponement(now - last_sweep_at, now + grace_seconds, now + idle_seconds)


def is_sweep_overdue(last_sweep_at: float, now: float, sweep_seconds: float) -> bool:
    return now - last_sweep_at > _MISSED_SWEEPS * sweep_seconds + _JITTER_SECONDS
