"""Argon2 password hashing, with rate limits on failed attempts."""

import threading
from collections.abc import Callable
from contextlib import suppress

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from wakeful.runtime.rate_limiter import RateLimiter
from wakeful_models.core.errors import WakefulError

MIN_PASSWORD_LENGTH = 12
# A longer lockout would let anyone lock a counselor out for a whole shift.
_WINDOW_SECONDS = 60
_MAX_FAILURES_PER_NAME = 5
_MAX_FAILURES_PER_ADDRESS = 30


class TooManyAttemptsError(WakefulError):
    def __init__(self) -> None:
        super().__init__("Too many wrong passwords. Try again in a minute.")


class PasswordVerifier:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._hasher = PasswordHasher()
        self._name_limiter = RateLimiter(_MAX_FAILURES_PER_NAME, _WINDOW_SECONDS, clock)
        self._address_limiter = RateLimiter(_MAX_FAILURES_PER_ADDRESS, _WINDOW_SECONDS, clock)
        # Each hash uses 64 MB and one core, so hashing is serialized.
        self._hash_lock = threading.Lock()

    def hash_password(self, password: str) -> str:
        if len(password) < MIN_PASSWORD_LENGTH:
            raise WakefulError(f"The new password needs at least {MIN_PASSWORD_LENGTH} characters.")
        with self._hash_lock:
            return self._hasher.hash(password)

    def verify_password(
        self, password_hash: str | None, password: str, name: str, address: str
    ) -> bool:
        """Raise TooManyAttemptsError if `name` or `address` has reached its failure limit."""
        normalize_name = "".join(name.split()).casefold()
        limits = ((self._name_limiter, normalize_name), (self._address_limiter, address))
        with self._hash_lock:
            if any(limiter.is_exhausted(key) for limiter, key in limits):
                raise TooManyAttemptsError
            with suppress(VerificationError):
                if password_hash:
                    return self._hasher.verify(password_hash, password)
                # Take as long as a wrong password, or timing would reveal which names exist.
                self._hasher.hash(password)
            for limiter, key in limits:
                limiter.record_hit(key)
            return False
