"""User-facing errors, and exception formatting that omits message text."""

import logging
import traceback
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

logger = logging.getLogger(__name__)


class WakefulError(Exception):
    """An error whose message gives the location, cause and remedy, and never message text."""


def list_field_errors(errors: Iterable[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """Return (field path, message) for each pydantic error, without the rejected input."""
    return [
        (
            ".".join(str(part) for part in error["loc"]),
            "Unknown key. Check its spelling"
            if error["type"] == "extra_forbidden"
            else error["msg"].removeprefix("Value error, "),
        )
        for error in errors
    ]


def format_field_errors(errors: Iterable[Mapping[str, Any]]) -> str:
    field_errors = list_field_errors(errors)[:5]
    return "; ".join(f"{field}: {message}" if field else message for field, message in field_errors)


def format_redacted_exception(error: BaseException) -> str:
    """Return the exception's type and stack frames. Its message may quote a seeker: omit it."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    locations = " < ".join(f"{Path(f.filename).name}:{f.lineno}" for f in reversed(frames))
    # A driver's error code, such as SQLITE_FULL, gives the cause without any row data.
    driver_error = getattr(error, "orig", None)
    code = getattr(driver_error, "sqlite_errorname", None) or getattr(
        driver_error, "sqlstate", None
    )
    return f"{type(error).__name__}{f' ({code})' if code else ''} at {locations}"


def call_or_log_error[T](function: Callable[[], T]) -> T | None:
    """Return `function()`. If it raises, log the redacted exception and return None."""
    try:
        return function()
    except Exception as error:
        logger.error("A model failed on a turn: %s", format_redacted_exception(error))
        return None
