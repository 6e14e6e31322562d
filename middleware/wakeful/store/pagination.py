"""One page of a query, with a row count that is capped so that it stays cheap."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, func, select

PAGE_SIZE = 40
_MAX_ROW_COUNT = 1_000


@dataclass(frozen=True)
class Page[T]:
    rows: list[T]
    number: int
    row_count: int
    """Rows on all pages, capped at `_MAX_ROW_COUNT`."""

    @property
    def has_more(self) -> bool:
        return len(self.rows) == PAGE_SIZE and self.row_count != self.number * PAGE_SIZE

    @property
    def count_text(self) -> str:
        return f"{self.row_count:,}{'+' if self.row_count == _MAX_ROW_COUNT else ''}"


def load_page[T](
    connection: Connection,
    query: Select[Any],
    order: tuple[ColumnElement[Any], ...],
    page_number: int,
    build_record: Callable[[Row[Any]], T],
) -> Page[T]:
    page_query = query.order_by(*order).limit(PAGE_SIZE).offset((page_number - 1) * PAGE_SIZE)
    capped = query.with_only_columns(1, maintain_column_froms=True).limit(_MAX_ROW_COUNT)
    row_count = connection.execute(select(func.count()).select_from(capped.subquery())).scalar_one()
    return Page(list(map(build_record, connection.execute(page_query))), page_number, row_count)
