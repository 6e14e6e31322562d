"""Replies written in the console, which the Rasa plugin collects and sends."""

from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from wakeful.store.staff_records import touch_session
from wakeful.store.tables.rasa import outgoing_replies as replies
from wakeful.store.tables.sessions import sessions

REPLY_TIMEOUT_SECONDS = 120
"""A reply that the plugin has not collected by then is shown as not sent, and is never sent."""


class OutgoingReply(NamedTuple):
    id: str
    session_id: str
    counselor: str
    text: str
    template: str
    created_at: float
    turn_message_id: str | None = None
    failure_detail: str | None = None

    def is_expired(self, now: float) -> bool:
        return self.turn_message_id is None and now - self.created_at > REPLY_TIMEOUT_SECONDS


class UncollectedReply(NamedTuple):
    id: str
    counselor: str
    text: str
    template: str
    conversation_id: str


def insert_reply(connection: Connection, reply: OutgoingReply) -> None:
    connection.execute(insert(replies).values(reply._asdict()))


def list_replies(connection: Connection, session_id: str) -> list[OutgoingReply]:
    query = select(*replies.c[OutgoingReply._fields]).filter_by(session_id=session_id)
    return [*map(OutgoingReply._make, connection.execute(query.order_by(replies.c.created_at)))]


def list_uncollected_replies(connection: Connection, now: float) -> list[UncollectedReply]:
    query = (
        select(*replies.c[UncollectedReply._fields[:-1]], sessions.c.conversation_id)
        .join_from(replies, sessions)
        .where(replies.c.created_at >= now - REPLY_TIMEOUT_SECONDS)
        .where(replies.c.turn_message_id.is_(None))
        .order_by(replies.c.created_at)
    )
    return [*map(UncollectedReply._make, connection.execute(query))]


def update_reply(connection: Connection, reply_id: str, **columns: str) -> None:
    """Set `columns` and refresh the session's open pages. An unknown `reply_id` is ignored."""
    statement = update(replies).filter_by(id=reply_id).values(columns)
    if session_id := connection.scalar(statement.returning(replies.c.session_id)):
        touch_session(connection, session_id)
