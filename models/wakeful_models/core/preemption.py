"""Lets a caller suspend a long computation between its steps."""

from collections.abc import Callable
from contextvars import ContextVar

preemption_handler = ContextVar[Callable[[], None]]("preemption_handler")
"""Called at each preemption point in this thread while it is set. It may block."""


def allow_preemption() -> None:
    """Mark a preemption point. The caller must hold no lock and no transaction."""
    if handler := preemption_handler.get(None):
        handler()
