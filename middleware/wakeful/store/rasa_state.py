"""The state that the Rasa plugin mirrors: sessions' owners and closes, and erasures."""

import hashlib
import re
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from wakeful.store.heartbeats import get_last_heartbeat, record_heartbeat
from wakeful.store.tables.rasa import spool_erasures
from wakeful.store.tables.sessions import heartbeats, sessions
from wakeful.store.write_locks import try_acquire_locks

CHANNELS = ("wakeful_web", "wakeful_twilio", "wakeful_whatsapp")

_HEARTBEAT_NAME = "rasa_console_desk"
_PLUGIN_CONVERSATION_ID = re.compile(r"[0-9a-f]{32}")
# Longer than the 30 days for which the plugin keeps an idle conversation.
_ERASURE_RETENTION_SECONDS = 35 * 24 * 3_600


class SessionState(NamedTuple):
    id: str
    conversation_id: str
    owner: str | None
    close_reason: str | None


def get_desk_heartbeat(connection: Connection) -> float | None:
    """Return when the plugin last polled, or None if the console is not its desk."""
    return get_last_heartbeat(connection, _HEARTBEAT_NAME)


def set_desk_heartbeat(connection: Connection, at: float | None) -> None:
    if not try_acquire_locks(connection, [_HEARTBEAT_NAME]):
        return
    if at is None:
        connection.execute(delete(heartbeats).filter_by(name=_HEARTBEAT_NAME))
    else:
        record_heartbeat(connection, _HEARTBEAT_NAME, at)


def list_session_states(
    connection: Connection, conversation_ids: Collection[str], session_ids: Collection[str]
) -> list[SessionState]:
    """Return `session_ids`, and the open sessions that are owned or in `conversation_ids`."""
    query = select(*sessions.c[SessionState._fields])
    is_relevant = sessions.c.owner.is_not(None) | sessions.c.conversation_id.in_(conversation_ids)
    # Only open sessions have a deadline, and a range condition makes SQLite use its index.
    open_query = query.where(sessions.c.deadline_at > 0, sessions.c.channel.in_(CHANNELS))
    rows = connection.execute(
        open_query.where(is_relevant).union(query.where(sessions.c.id.in_(session_ids)))
    )
    return [*map(SessionState._make, rows)]


def record_erasures(connection: Connection, conversation_ids: Collection[str], now: float) -> None:
    """Record only the plugin's IDs: the digest of any other ID, such as a number, is reversible."""
    digests = [
        hashlib.sha256(conversation_id.encode()).hexdigest()
        for conversation_id in filter(_PLUGIN_CONVERSATION_ID.fullmatch, conversation_ids)
    ]
    is_expired = spool_erasures.c.erased_at < now - _ERASURE_RETENTION_SECONDS
    connection.execute(
        delete(spool_erasures).where(is_expired | spool_erasures.c.digest.in_(digests))
    )
    for digest in digests:
        connection.execute(insert(spool_erasures).values(digest=digest, erased_at=now))


def list_erasures(connection: Connection, after: float) -> dict[str, float]:
    """Map each digest erased later than `after` to the time of its erasure."""
    query = select(spool_erasures).where(spool_erasures.c.erased_at > after)
    return {row.digest: row.erased_at for row in connection.execute(query)}
