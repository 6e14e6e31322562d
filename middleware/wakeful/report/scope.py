"""The parameters of a report."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from wakeful_models.core.errors import WakefulError

MIN_GROUP_SIZE = 5
KEYWORD_TURNS = 150


@dataclass(frozen=True)
class Scope:
    first: date | None = None
    last: date | None = None
    min_group_size: int = MIN_GROUP_SIZE
    keyword_turns: int = KEYWORD_TURNS
    quotes: bool = False

    def __post_init__(self) -> None:
        if self.first and self.last and self.first > self.last:
            raise WakefulError(f"Dates: {self.first} is after {self.last}. Swap them.")

    def get_timestamp_range(self, zone: tzinfo) -> tuple[float, float]:
        """Return the first and last timestamp of the period, both days inclusive."""
        start = datetime.combine(self.first or date.min, time.min, zone)
        end = datetime.combine(self.last or date.max, time.max, zone)
        return start.timestamp(), end.timestamp()

    @property
    def previous_dates(self) -> tuple[date, date] | None:
        """The preceding period of equal length: in months if this one is whole months."""
        first, last = self.first, self.last
        if not (first and last) or (last - first).days >= (first - date(1970, 1, 1)).days:
            return None
        day = timedelta(1)
        if first.day == (last + day).day == 1:
            year, month = divmod(
                24 * first.year + 2 * first.month - 12 * last.year - last.month - 2, 12
            )
            return date(year, month + 1, 1), first - day
        return first - (last - first) - day, first - day

    @property
    def dates(self) -> str:
        """The period as text; empty if it is unbounded."""
        bounds = {"from": self.first, "to": self.last}
        return " ".join(f"{word} {day}" for word, day in bounds.items() if day)
