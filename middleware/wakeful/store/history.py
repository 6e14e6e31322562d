"""Session search. Each filter has an index in result order, and paging is by key, not offset."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Connection,
    Select,
    bindparam,
    delete,
    func,
    insert,
    select,
    tuple_,
    union,
)

from wakeful.schemas.session_search import SessionSearch
from wakeful.store.records import SELECT_SESSIONS, SessionRecord
from wakeful.store.tables.desks import desk_persons
from wakeful.store.tables.history import session_tags
from wakeful.store.tables.sessions import sessions
from wakeful_models.core.errors import WakefulError

_MAX_CHOICE_COUNT = 1_000
_MAX_RARE_TAG_COUNT = 2_000
# Built once, because they run for every turn.
_SELECT_TAGS = select(session_tags.c.tag).filter_by(session_id=bindparam("session"))
_DELETE_TAGS = delete(session_tags).filter_by(session_id=bindparam("session"))
_INSERT_TAG = insert(session_tags)


class SearchPage(NamedTuple):
    sessions: list[SessionRecord]
    next_cursor: str | None


def search_sessions(
    connection: Connection, search: SessionSearch, person_ids: Collection[str]
) -> SearchPage:
    """Return the sessions that match `search`, most recently opened first.

    `person_ids` are the hashes under which a desk listener stores `search.q`, if it is an address.
    """
    if search.first_day and search.last_day and search.first_day > search.last_day:
        raise WakefulError(f"from: {search.first_day} is after to: {search.last_day}. Swap them.")
    keys = connection.execute(
        _build_key_query(connection, search, person_ids).limit(search.limit + 1)
    ).all()
    session_ids = [session_id for _, session_id in keys[: search.limit]]
    rows = connection.execute(SELECT_SESSIONS.where(sessions.c.id.in_(session_ids)))
    records = sorted(map(SessionRecord._make, rows), key=lambda row: session_ids.index(row.id))
    has_more = len(keys) > search.limit
    return SearchPage(records, "{!r}_{}".format(*keys[search.limit - 1]) if has_more else None)


def list_earlier_sessions(
    connection: Connection, session: SessionRecord, limit: int
) -> list[SessionRecord]:
    """Return the same conversation's earlier sessions, newest first. Expired ones are unlinked."""
    query = SELECT_SESSIONS.where(
        sessions.c.conversation_id == session.conversation_id, sessions.c.number < session.number
    )
    rows = connection.execute(query.order_by(sessions.c.number.desc()).limit(limit))
    return list(map(SessionRecord._make, rows))


def list_distinct_values(connection: Connection, name: Literal["owner", "channel"]) -> list[str]:
    """Return the values of a `sessions` column, with one index seek per value and no scan."""
    column = sessions.c[name]
    values = select(func.min(column).label("value")).cte("choices", recursive=True)
    successor = select(func.min(column)).where(column > values.c.value).scalar_subquery()
    values = values.union_all(select(successor).where(values.c.value.is_not(None)))
    query = select(values.c.value).limit(_MAX_CHOICE_COUNT)
    return [value for value in connection.scalars(query) if value]


def update_session_tags(
    connection: Connection, session: SessionRecord, tags: Collection[str]
) -> None:
    if set(connection.scalars(_SELECT_TAGS, {"session": session.id})) == set(tags):
        return
    connection.execute(_DELETE_TAGS, {"session": session.id})
    for tag in tags:
        row = {"session_id": session.id, "tag": tag, "opened_at": session.opened_at}
        connection.execute(_INSERT_TAG, row)


def _build_key_query(
    connection: Connection, search: SessionSearch, person_ids: Collection[str]
) -> Select[float, str]:
    """Return a query for the (opened_at, session ID) of each match, in result order.

    It reads the most selective index: IDs, then a rare tag, then the other filters. SQLite's
    planner has no statistics, so the remaining filters go in subqueries that it cannot start from.
    """
    filters = {"owner": search.owner, "risk_level": search.level, "channel": search.channel}
    filters = {name: value for name, value in filters.items() if value}
    opened_at, session_id = sessions.c.opened_at, sessions.c.id
    conditions: list[ColumnElement[bool]]
    if search.q:
        conditions = [session_id.in_(_select_id_matches(search.q, person_ids))]
    elif search.tag and (not filters or _is_rare_tag(connection, search.tag)):
        opened_at, session_id = session_tags.c.opened_at, session_tags.c.session_id
        conditions = [session_tags.c.tag == search.tag]
    else:
        conditions, filters = [sessions.c[name] == value for name, value in filters.items()], {}
    if filters:
        conditions.append(select(sessions.alias()).filter_by(id=session_id, **filters).exists())
    if search.tag and session_id is sessions.c.id:
        tag_rows = select(session_tags).filter_by(session_id=session_id, tag=search.tag)
        conditions.append(tag_rows.exists())
    if search.opened_from is not None:
        conditions.append(opened_at >= search.opened_from)
    if search.opened_before is not None:
        conditions.append(opened_at < search.opened_before)
    if search.cursor:
        last_opened_at, _, last_id = search.cursor.partition("_")
        conditions.append(tuple_(opened_at, session_id) < (float(last_opened_at), last_id))
    query = select(opened_at, session_id).where(*conditions)
    return query.order_by(opened_at.desc(), session_id.desc())


def _select_id_matches(identifier: str, person_ids: Collection[str]) -> CompoundSelect[str]:
    columns = (sessions.c.id, sessions.c.conversation_id, sessions.c.external_ref)
    linked = select(desk_persons.c.conversation_id).where(desk_persons.c.person.in_(person_ids))
    conditions = [column == identifier for column in columns]
    conditions.append(sessions.c.conversation_id.in_(linked))
    return union(*(select(sessions.c.id).where(condition) for condition in conditions))


def _is_rare_tag(connection: Connection, tag: str) -> bool:
    query = select(session_tags.c.tag).filter_by(tag=tag).offset(_MAX_RARE_TAG_COUNT).limit(1)
    return connection.scalar(query) is None
