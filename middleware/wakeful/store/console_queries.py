"""The console's list queries. Each reads one page of an index, regardless of store size."""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, func, null, or_, select

from wakeful.store.pagination import PAGE_SIZE, Page, load_page
from wakeful.store.records import SessionRecord
from wakeful.store.tables.access import audit, sign_ins
from wakeful.store.tables.outbox import outbox
from wakeful.store.tables.sessions import sessions
from wakeful.store.tables.staff import reviews
from wakeful_models.core.records import RiskLevel, Role
from wakeful_policies.agreement import ReviewedSession, ReviewerTags

_IS_OPEN = sessions.c.urgency >= 0
# By risk, then waiting seekers first, longest wait first.
_QUEUE_ORDER = (sessions.c.urgency, sessions.c.owed_by, sessions.c.owed_since)
_FOLLOW_UP_ORDER = (sessions.c.pin_rank.desc(), sessions.c.closed_at.desc())
_MAX_REVIEW_COUNT = 300
# `progress` is large, and no list shows it.
_SESSIONS = select(
    *(null() if name == "progress" else sessions.c[name] for name in SessionRecord._fields)
)


class AuditEntry(NamedTuple):
    at: float
    actor: str
    action: str
    subject: str


class FailingDelivery(NamedTuple):
    id: str
    session_id: str
    destination: str
    type: str
    queued_at: float
    attempts: int
    last_failure: str
    due_at: float | None
    """The time of the next attempt; None for a dead letter."""


class AnalysisBacklog(NamedTuple):
    session_count: int
    oldest_due_at: float | None


def list_open_sessions(connection: Connection, page_number: int) -> Page[SessionRecord]:
    return _load_sessions(connection, _IS_OPEN, _QUEUE_ORDER, page_number)


def list_owned_chats(connection: Connection, owner: str, page_number: int) -> Page[SessionRecord]:
    condition = _IS_OPEN & (sessions.c.owner == owner)
    return _load_sessions(connection, condition, _QUEUE_ORDER, page_number)


def list_unattended_chats(
    connection: Connection, present_names: list[str], page_number: int
) -> Page[SessionRecord]:
    """Return the open sessions that have no owner among `present_names`."""
    condition = _IS_OPEN & func.coalesce(sessions.c.owner, "").not_in(present_names)
    return _load_sessions(connection, condition, _QUEUE_ORDER, page_number)


def count_waiting_chats(connection: Connection, owner: str) -> int:
    query = select(func.count()).where(
        _IS_OPEN, sessions.c.owner == owner, sessions.c.owed_by == Role.COUNSELOR.value
    )
    return connection.execute(query).scalar_one()


def list_follow_ups(
    connection: Connection, min_level: RiskLevel, page_number: int
) -> Page[SessionRecord]:
    condition = sessions.c.pin_rank >= min_level.rank
    return _load_sessions(connection, condition, _FOLLOW_UP_ORDER, page_number)


def list_owned_follow_ups(
    connection: Connection, owner: str | None, min_level: RiskLevel, page_number: int
) -> Page[SessionRecord]:
    """Return the follow-ups of `owner`, or with None those that have no owner."""
    condition = (sessions.c.pin_rank >= min_level.rank) & (sessions.c.follow_up_owner == owner)
    return _load_sessions(connection, condition, _FOLLOW_UP_ORDER, page_number)


def list_sessions_to_review(connection: Connection, page_number: int) -> Page[SessionRecord]:
    order = (sessions.c.to_review_at.desc(),)
    return _load_sessions(connection, sessions.c.to_review_at > 0, order, page_number)


def list_blind_sessions(connection: Connection, reviewer: str) -> list[SessionRecord]:
    """Return the latest sessions that others have reviewed blind and `reviewer` has not."""
    reviewed = exists().where(reviews.c.session_id == sessions.c.id, reviews.c.reviewer == reviewer)
    query = _SESSIONS.where(
        sessions.c.blind_at > 0, sessions.c.confirmation.is_not(None), ~reviewed
    )
    rows = connection.execute(query.order_by(sessions.c.blind_at.desc()).limit(PAGE_SIZE))
    return list(map(SessionRecord._make, rows))


def list_audit_entries(connection: Connection, search: str, page_number: int) -> Page[AuditEntry]:
    """Match `search` anywhere in an entry, ignoring case, or as a conversation id or case id."""
    query = select(*audit.c[AuditEntry._fields])
    if search:
        session_ids = select(sessions.c.id).where(
            (sessions.c.conversation_id == search) | (sessions.c.external_ref == search)
        )
        columns = audit.c["actor", "action", "subject"]
        matches = (column.icontains(search, autoescape=True) for column in columns)
        query = query.where(or_(audit.c.subject.in_(session_ids), *matches))
    return load_page(connection, query, (audit.c.id.desc(),), page_number, AuditEntry._make)


def list_failing_deliveries(connection: Connection, page_number: int) -> Page[FailingDelivery]:
    """Return the events that have failed, whether or not they will be retried; alerts first."""
    query = select(*outbox.c[FailingDelivery._fields]).where(outbox.c.last_failure.is_not(None))
    order = (outbox.c.urgent.desc(), outbox.c.queued_at, outbox.c.id)
    return load_page(connection, query, order, page_number, FailingDelivery._make)


def list_sign_in_digests(connection: Connection, user_key: str) -> list[str]:
    return sorted(connection.scalars(select(sign_ins.c.digest).filter_by(user_key=user_key)))


def get_analysis_backlog(connection: Connection, now: float) -> AnalysisBacklog:
    query = select(func.count(), func.min(sessions.c.due_at)).where(sessions.c.due_at <= now)
    return AnalysisBacklog._make(connection.execute(query).one())


def list_sessions_by_id(connection: Connection, session_ids: list[str]) -> list[SessionRecord]:
    """Return the sessions that exist, in the order of `session_ids`."""
    rows = connection.execute(_SESSIONS.where(sessions.c.id.in_(session_ids)))
    return sorted(map(SessionRecord._make, rows), key=lambda row: session_ids.index(row.id))


def list_blind_reviews(connection: Connection) -> list[ReviewedSession]:
    query = select(reviews).where(reviews.c.blind).order_by(reviews.c.at.desc())
    rows_by_session = defaultdict(list)
    for row in connection.execute(query.limit(_MAX_REVIEW_COUNT)):
        rows_by_session[row.session_id].append(row)
    return [
        ReviewedSession(
            frozenset(rows[0].suggested),
            [ReviewerTags(frozenset(row.tags), frozenset(row.primary_tags)) for row in rows],
        )
        for rows in rows_by_session.values()
    ]


def _load_sessions(
    connection: Connection,
    condition: ColumnElement[bool],
    order: tuple[ColumnElement[Any], ...],
    page_number: int,
) -> Page[SessionRecord]:
    query = _SESSIONS.where(condition)
    return load_page(connection, query, order, page_number, SessionRecord._make)
