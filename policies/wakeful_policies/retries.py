"""The backoff policy for failed deliveries."""

from dataclasses import dataclass

MAX_REJECTIONS = 3
# These statuses reject the event itself, rather than indicating an outage or misconfiguration.
_REJECTION_STATUSES = frozenset({400, 410, 413, 415, 422})


@dataclass(frozen=True)
class Failure:
    cause: str
    status: int | None = None
    retry_after_seconds: float | None = None
    max_rejections: int | None = None
    """Set if the receiver rejected the event itself, so that retrying is unlikely to succeed."""
    hold_seconds: float = 0
    """An earlier retry could duplicate a record. Unlike Retry-After, a new alert respects this."""


@dataclass(frozen=True)
class RetryState:
    """An event's failure counts, including the latest failure."""

    attempt_count: int
    rejection_count: int
    age_seconds: float


@dataclass(frozen=True)
class RetrySchedule:
    initial_seconds: float
    factor: float
    max_seconds: float
    max_age_seconds: float = 72 * 3_600
    max_retry_after_seconds: float = 3_600
    stops_on_rejection: bool = True


ALERT_SCHEDULE = RetrySchedule(
    initial_seconds=1,
    factor=2,
    max_seconds=30,
    max_retry_after_seconds=60,
    stops_on_rejection=False,
)
RECORD_SCHEDULE = RetrySchedule(initial_seconds=5, factor=3, max_seconds=900)


def get_max_rejections(status: int) -> int | None:
    return MAX_REJECTIONS if status in _REJECTION_STATUSES else None


def compute_backoff_seconds(schedule: RetrySchedule, attempt_count: int) -> float:
    """Return the capped exponential delay after `attempt_count` failures (at least 1)."""
    backoff = schedule.initial_seconds * schedule.factor ** min(attempt_count - 1, 20)
    return min(backoff, schedule.max_seconds)


def is_rejected(failure: Failure, state: RetryState) -> bool:
    return failure.max_rejections is not None and state.rejection_count >= failure.max_rejections


def compute_retry_delay_seconds(
    failure: Failure, state: RetryState, schedule: RetrySchedule, jitter: float
) -> float | None:
    """Return the delay before the next attempt, or None to dead-letter the event.

    `jitter`, from 0 to 1, shortens the backoff by up to 20% to spread retries after an outage.
    """
    is_final_rejection = schedule.stops_on_rejection and is_rejected(failure, state)
    if is_final_rejection or state.age_seconds >= schedule.max_age_seconds:
        return None
    delay = compute_backoff_seconds(schedule, state.attempt_count) * (1 - 0.2 * jitter)
    return max(
        delay,
        min(failure.retry_after_seconds or 0, schedule.max_retry_after_seconds),
        failure.hold_seconds,
    )
