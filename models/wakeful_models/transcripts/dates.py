"""Parses timestamps in export formats, and rejects ambiguous ones."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timezone
from typing import get_args

from dateutil import parser

from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts.layout import DateOrder, Layout

_UNIX = re.compile(r"(\d{10}|\d{13})(\.\d*)?")
_NUMBER = re.compile(r"-?\d+([.,]\d*)?(e[+-]?\d+)?", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)日?")
_ANY_ORDER = re.compile(r"(?<![\d:])(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?![\d:])")
_MONTH_NAME = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_ZONE_BEFORE_OFFSET = re.compile(r"(UTC|GMT) ?(?=[+-]\d)")
# Parsing with two different defaults reveals a date that omits its year, month or day.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
_MAX_CHARS = 80
_EXAMPLE = "Write a date like 2027-01-02T03:04:05Z"
_SET_ORDER = "Set transcripts.date_order in the settings to day_first, month_first or year_first"


class DateParser:
    def __init__(self, layout: Layout) -> None:
        self._zone = layout.time_zone or UTC
        self._configured_order = layout.date_order
        self._orders: set[DateOrder] = set(
            [self._configured_order] if self._configured_order else get_args(DateOrder)
        )
        # (location, text) of the first date per (valid orders, whether day and month are equal).
        self._examples: dict[tuple[tuple[DateOrder, ...], bool], tuple[str, str]] = {}
        self._iso_days: set[int] = set()

    def observe_sample(self, text: str, location: str) -> None:
        """Record one of a table's dates. Call it for every row before `infer_date_order`."""
        if match := _YEAR_FIRST.match(text):
            self._iso_days.add(int(match[3]))
        elif (match := _ANY_ORDER.search(text)) and (days := _parse_in_each_order(match)):
            kind = (tuple(days), days.get("day_first") == days.get("month_first"))
            self._examples.setdefault(kind, (location, match[0]))

    def infer_date_order(self) -> None:
        """Narrow the date order from the samples: one 13/02/2027 disambiguates 01/02/2027."""
        for (orders, _), (location, text) in self._examples.items():
            if not self._configured_order and self._orders.isdisjoint(orders):
                raise WakefulError(
                    f"{location}: {text} has its day and month in another order than earlier "
                    "dates. Export the dates again in one form, such as 2027-01-02."
                )
            if not self._configured_order:
                self._orders.intersection_update(orders)
        for location, text in self._examples.values():
            try:
                self._rewrite_date_as_iso(text)
            except ValueError as error:
                raise WakefulError(f"{location}: {error}.") from None
        only_late_days = all(len(orders) == 1 for orders, _ in self._examples)
        if self._examples and only_late_days and max(self._iso_days, default=31) <= 12:
            location, text = next(iter(self._examples.values()))
            raise WakefulError(
                f"{location}: {text} is text, while dates up to the 12th were converted, so a "
                "spreadsheet may have swapped their day and month. Use the original export."
            )

    def parse_datetime(self, text: str, neighbor: datetime | None = None) -> datetime | None:
        """Parse `text`. `neighbor`, an adjacent turn's time, resolves a repeated DST hour."""
        if not (text := text.strip()):
            return None
        if match := _UNIX.fullmatch(text):
            return datetime.fromtimestamp(float(text) / (1000 if len(match[1]) > 10 else 1), UTC)
        if _NUMBER.fullmatch(text):
            raise ValueError(f"This number is no Unix time. {_EXAMPLE}, or format it as a date")
        try:
            parsed = datetime.fromisoformat(text)
        except ValueError:
            parsed = self._parse_free_form(text)
        if not 1970 < parsed.year < 2200:
            raise ValueError(f"The year {parsed.year} cannot be right. {_EXAMPLE}")
        if parsed.tzinfo:
            return parsed
        offsets = (self._zone.utcoffset(parsed.replace(fold=fold)) for fold in (0, 1))
        candidates = [
            parsed.replace(tzinfo=timezone(offset) if offset else UTC) for offset in offsets
        ]
        return min(candidates, key=lambda time: abs(time - neighbor)) if neighbor else candidates[0]

    def _parse_free_form(self, text: str) -> datetime:
        text = _ZONE_BEFORE_OFFSET.sub("", self._rewrite_date_as_iso(text))
        if len(text) <= _MAX_CHARS and (_YEAR_FIRST.search(text) or _MONTH_NAME.search(text)):
            with suppress(parser.ParserError, ArithmeticError):
                parsed_first, parsed_second = (
                    parser.parse(text, default=day, tzinfos=_validate_offset) for day in _DEFAULTS
                )
                if parsed_first == parsed_second:
                    return parsed_first
        raise ValueError(f"Not a whole date and time. {_EXAMPLE}")

    def _rewrite_date_as_iso(self, text: str) -> str:
        if match := _YEAR_FIRST.search(text):
            # The parser would take 2027-13-01 for 13 January.
            days = {_build_date(*match.groups())} - {None}
        elif match := _ANY_ORDER.search(text):
            days = {
                day for order, day in _parse_in_each_order(match).items() if order in self._orders
            }
        else:
            return text
        if len(days) > 1:
            choices = " or ".join(sorted(map(str, days)))
            raise ValueError(f"The date {match[0]} is ambiguous: {choices}. {_SET_ORDER}")
        if not days:
            order = f" when read {self._configured_order}" if self._configured_order else ""
            raise ValueError(f"There is no such date as {match[0]}{order}. {_EXAMPLE}")
        return f"{days.pop()} {text[: match.start()]} {text[match.end() :].lstrip('T')}"


def _parse_in_each_order(match: re.Match[str]) -> dict[DateOrder, date]:
    first, second, third = match.groups()
    days: dict[DateOrder, date | None] = {
        "day_first": _build_date(third, second, first),
        "month_first": _build_date(third, first, second),
        "year_first": _build_date(first, second, third) if len(first) == len(third) else None,
    }
    return {order: day for order, day in days.items() if day}


def _build_date(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year) + 2000 * (len(year) == 2), int(month), int(day))
    except ValueError:
        return None


def _validate_offset(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError(
            "A time zone's abbreviation can mean several zones. Write an offset such as +01:00, "
            "or leave it out and set transcripts.time_zone in the settings"
        )
    if offset and abs(offset) >= 86_400:
        raise ValueError(f"There is no such offset. {_EXAMPLE}")
    return offset
