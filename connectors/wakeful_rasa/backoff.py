"""The retry schedule of the forwarder thread and the asyncio workers."""

INITIAL_DELAY_SECONDS = 0.25
MAX_DELAY_SECONDS = 10.0


class Backoff:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._delay_seconds = INITIAL_DELAY_SECONDS

    def get_next_delay(self) -> float:
        """Return the seconds to wait. Each call doubles the delay, up to MAX_DELAY_SECONDS."""
        delay_seconds = self._delay_seconds
        self._delay_seconds = min(2 * delay_seconds, MAX_DELAY_SECONDS)
        return delay_seconds
