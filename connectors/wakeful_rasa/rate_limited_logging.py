"""Logs each distinct error message at most once every _MIN_INTERVAL_SECONDS."""

import logging
import time

_MIN_INTERVAL_SECONDS = 30

logger = logging.getLogger("wakeful_rasa")
_suppressed_until: dict[str, float] = {}


class RetryableError(Exception):
    """The job should be retried. The message holds no personal data, so it may be logged."""


def describe_error(error: Exception) -> str:
    # Other exceptions' messages may contain message text, a phone number or a token.
    return str(error) if isinstance(error, RetryableError) else type(error).__name__


def log_error_rate_limited(message: str) -> None:
    if _suppressed_until.get(message, 0) <= time.monotonic():
        _suppressed_until[message] = time.monotonic() + _MIN_INTERVAL_SECONDS
        logger.error(message)
