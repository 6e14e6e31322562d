"""The rate limiter for API requests and sign-in attempts. Counts are per process."""

from collections.abc import Callable

from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

_EXPIRY_MARGIN_SECONDS = 60


class RateLimiter:
    """Allows `limit` hits per key in each fixed window of `window_seconds`."""

    def __init__(self, limit: int, window_seconds: int, clock: Callable[[], float]) -> None:
        # `clock` selects the window. The library's expiry only frees the counters' memory.
        self._item = RateLimitItemPerSecond(limit, window_seconds + _EXPIRY_MARGIN_SECONDS)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._window_seconds, self._clock = window_seconds, clock

    def record_hit(self, key: str) -> bool:
        """Count one hit for `key`. Return False if it exceeds the limit."""
        return self._limiter.hit(self._item, self._get_window(), key)

    def is_exhausted(self, key: str) -> bool:
        return not self._limiter.test(self._item, self._get_window(), key)

    def _get_window(self) -> str:
        return str(self._clock() // self._window_seconds)
