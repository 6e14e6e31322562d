"""The response to a webhook whose signature is invalid."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from fastapi import HTTPException

_LOG_INTERVAL_SECONDS = 60

logger = logging.getLogger(__name__)


@dataclass
class SignatureRejections:
    """Logs at most once a minute. With a wrong secret, the desk itself reports no failure."""

    desk_name: str
    clock: Callable[[], float]
    logged_at: float = 0

    def build_error(self, remedy: str) -> HTTPException:
        if (now := self.clock()) - self.logged_at >= _LOG_INTERVAL_SECONDS:
            self.logged_at = now
            logger.warning("A webhook for %s had a wrong signature. %s", self.desk_name, remedy)
        return HTTPException(403, "The signature is wrong.")
