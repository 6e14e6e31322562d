"""What the store knows about a desk's messages: their turns, or why they have none."""

import hashlib
from collections.abc import Collection, Iterable
from itertools import batched
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select

from wakeful.store.tables.desks import desk_message_states as states
from wakeful.store.tables.sessions import turns
from wakeful_models.core.records import DeliveryState, Role

ERASED = "erased"
_IDS_PER_STATEMENT = 500
_RECENT_TURN_COUNT = 10
_MAX_KEYWORD_CHARS = 30
_OPT_IN_WORDS = frozenset({"START", "YES", "UNSTOP"})

# An edit has a generated `message_id`, and the desk's own ID in `edit_of`.
DESK_MESSAGE_ID = func.coalesce(turns.c.edit_of, turns.c.message_id)


class StoredMessage(NamedTuple):
    id: str
    role: str
    text: str
    unread_count: int
    delivery: str | None


def list_stored_messages(
    connection: Connection, conversation_id: str, message_ids: Collection[str]
) -> list[StoredMessage]:
    """Return the conversation's latest turns and every version of `message_ids`, oldest first."""
    columns = turns.c["role", "text", "unread_count", "delivery"]
    in_conversation = turns.c.conversation_id == conversation_id
    latest = select(turns.c.id).where(in_conversation).order_by(turns.c.id.desc())
    query = select(DESK_MESSAGE_ID, *columns).where(
        in_conversation,
        DESK_MESSAGE_ID.in_(message_ids) | turns.c.id.in_(latest.limit(_RECENT_TURN_COUNT)),
    )
    return [*map(StoredMessage._make, connection.execute(query.order_by(turns.c.id)))]


def is_opted_out(connection: Connection, conversation_id: str, words: Collection[str]) -> bool:
    """Return True if the seeker sent one of `words`, with no opt-in or delivered reply since."""
    is_short = (turns.c.role == Role.SEEKER) & (func.length(turns.c.text) <= _MAX_KEYWORD_CHARS)
    query = select(turns.c.role, turns.c.text).where(
        turns.c.conversation_id == conversation_id,
        is_short | (turns.c.delivery == DeliveryState.DELIVERED),
    )
    for role, text in connection.execute(
        query.order_by(turns.c.at.desc(), turns.c.id.desc())
    ).all():
        word = text.strip().upper()
        if role != Role.SEEKER or word in _OPT_IN_WORDS or word in words:
            return role == Role.SEEKER and word in words
    return False


def load_message_states(connection: Connection, message_ids: Iterable[str]) -> dict[str, str]:
    ids_by_digest = {_hash_id(message_id): message_id for message_id in message_ids}
    query = select(states.c.digest, states.c.state).where(states.c.digest.in_(ids_by_digest))
    return {ids_by_digest[digest]: state for digest, state in connection.execute(query)}


def record_message_states(
    connection: Connection, message_ids: Collection[str], state: str, now: float
) -> None:
    """Set the `state` of `message_ids`, which is ERASED or a DeliveryState. ERASED is final."""
    for chunk in batched(message_ids, _IDS_PER_STATEMENT, strict=False):
        previous = load_message_states(connection, chunk)
        if digests := {_hash_id(item) for item in chunk if previous.get(item) != ERASED}:
            connection.execute(delete(states).where(states.c.digest.in_(digests)))
            rows = [{"digest": digest, "state": state, "recorded_at": now} for digest in digests]
            connection.execute(insert(states), rows)


def delete_message_states(connection: Connection, recorded_before: float) -> None:
    connection.execute(delete(states).where(states.c.recorded_at < recorded_before))


def _hash_id(message_id: str) -> str:
    """Hashed because the ID of a pre-chat answer contains the thread or contact ID."""
    return hashlib.sha256(message_id.encode()).hexdigest()
