"""Queries for the service report: the console's report job, and sessions with staff records."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, delete, func, insert, select, update

from wakeful.schemas.turn_outline import TurnOutline
from wakeful.store.tables.sessions import sessions, turns
from wakeful.store.tables.staff import alerts, notes, reports, reviews, surveys
from wakeful_models.core.records import is_delivered
from wakeful_policies.ordering import correct_timestamps, sort_turns

_IS_READY = reports.c.html.is_not(None)


class ReportJobRecord(NamedTuple):
    first: date | None
    last: date | None
    asked_by: str
    asked_at: float
    alive_at: float
    problem: str | None
    ready: bool


class _OutlineRow(NamedTuple):
    id: int
    role: str
    at: float
    received_at: float
    delivery: str | None
    char_count: int


class RaisedAlert(NamedTuple):
    at: float | None
    acknowledged_at: float | None = None
    escalated: bool = False


class TagReview(NamedTuple):
    blind: bool
    suggested: list[str]
    tags: list[str]
    primary_tags: list[str]


class ReportSession(NamedTuple):
    id: str
    conversation_id: str
    channel: str | None
    opened_at: float
    result: str | None
    confirmation: str | None
    outline: list[TurnOutline]
    alerts: list[RaisedAlert]
    reviews: list[TagReview]
    override_summaries: list[str]
    surveys: list[tuple[str, Any]]


def get_report_job(connection: Connection, ready_only: bool) -> ReportJobRecord | None:
    columns = reports.c[ReportJobRecord._fields[:-1]]
    query = select(*columns, _IS_READY).order_by(reports.c.asked_at.desc())
    row = connection.execute(query.where(_IS_READY) if ready_only else query).first()
    return ReportJobRecord._make(row) if row else None


def get_latest_report_html(connection: Connection) -> str | None:
    html: str | None = connection.scalar(select(reports.c.html).where(_IS_READY))
    return html


def replace_report_job(
    connection: Connection, first: date | None, last: date | None, asked_by: str, now: float
) -> None:
    """Insert a job. The last finished report is kept until this one succeeds."""
    connection.execute(delete(reports).where(~_IS_READY | (reports.c.asked_at >= now)))
    values = {"asked_at": now, "asked_by": asked_by, "first": first, "last": last}
    connection.execute(insert(reports).values(alive_at=now, **values))


def update_report_job(connection: Connection, asked_at: float, now: float, **values: str) -> None:
    """Record a heartbeat at `now`, with `html` or `problem` if the job has ended."""
    job = update(reports).where(reports.c.asked_at == asked_at)
    if connection.execute(job.values(alive_at=now, **values)).rowcount and "html" in values:
        connection.execute(delete(reports).where(reports.c.asked_at < asked_at))


def list_report_sessions(
    connection: Connection, start: float, end: float, after_id: str, limit: int
) -> list[ReportSession]:
    """Return up to `limit` sessions opened from `start` to `end`, in id order after `after_id`."""
    query = select(
        *sessions.c["id", "conversation_id", "channel", "opened_at", "result", "confirmation"]
    ).where(sessions.c.opened_at.between(start, end), sessions.c.id > after_id)
    rows = connection.execute(query.order_by(sessions.c.id).limit(limit)).all()

    def group_by_session(query: Select[Any], build: Callable[[Any], Any]) -> dict[str, list[Any]]:
        groups, id_filter = defaultdict(list), query.selected_columns[0].in_([r.id for r in rows])
        for row in connection.execute(query.where(id_filter)):
            groups[row[0]].append(build(row[1:]))
        return groups

    outlines = select(*turns.c["session_id", *_OutlineRow._fields[:-1]], func.length(turns.c.text))
    outline_rows = group_by_session(outlines.where(~turns.c.after_close), _OutlineRow._make)
    escalated = alerts.c.escalated_at.is_not(None)
    raised = select(*alerts.c["session_id", "raised_at", "acknowledged_at"], escalated)
    reviewed = select(*reviews.c["session_id", *TagReview._fields]).order_by(reviews.c.at)
    overrides = select(*notes.c["session_id", "summary"]).where(notes.c.kind == "override")
    related = (
        {row.id: _build_outline(outline_rows[row.id]) for row in rows},
        group_by_session(raised, RaisedAlert._make),
        group_by_session(reviewed, TagReview._make),
        group_by_session(overrides, "".join),
        group_by_session(select(*surveys.c["session_id", "moment", "answers"]), tuple),
    )
    return [ReportSession._make([*row, *(groups[row.id] for groups in related)]) for row in rows]


def _build_outline(rows: Sequence[_OutlineRow]) -> list[TurnOutline]:
    """Return the turns that arrived, in the order that analysis uses, with times on one clock."""
    times = correct_timestamps(rows)
    delivered = (row for row in sort_turns(rows) if is_delivered(row.delivery))
    return [TurnOutline(row.role, times[row.id], row.char_count) for row in delivered]
