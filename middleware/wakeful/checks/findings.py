"""The input and output types of a check."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from wakeful.analysis.analyzer import Analyzer
from wakeful.settings.root import Settings
from wakeful.store.database import Database


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "FAILED"


@dataclass(frozen=True)
class Finding:
    status: Status
    subject: str
    text: str
    """Unless `status` is OK, the problem and its remedy."""


@dataclass
class Deployment:
    settings: Settings
    send_test: bool = True
    # Set by `check_store` and `check_models` for later checks; None if that check failed.
    database: Database | None = None
    analyzer: Analyzer | None = None


Check = Callable[[Deployment], Iterable[Finding]]


def report_ok(subject: str, text: str) -> Finding:
    return Finding(Status.OK, subject, text)


def report_warning(subject: str, text: str) -> Finding:
    return Finding(Status.WARNING, subject, text)


def report_failure(subject: str, text: str) -> Finding:
    return Finding(Status.FAILED, subject, text)
