"""Stores an incoming turn idempotently."""

import hashlib

from sqlalchemy import Connection, bindparam, func, insert, select, update

from wakeful.schemas.incoming_turn import MAX_TEXT_CHARS as MAX_TEXT_CHARS
from wakeful.schemas.incoming_turn import IncomingTurn as IncomingTurn
from wakeful.schemas.incoming_turn import Receipt as Receipt
from wakeful.store.ownership import update_owner_from_turn
from wakeful.store.replies import update_delivery_state
from wakeful.store.session_assignment import get_or_create_session
from wakeful.store.sessions import build_due_values, get_latest_session_id
from wakeful.store.tables.sessions import sessions, turns
from wakeful_models.core.records import DeliveryState, Role, SeekerStatus

# Built once: on the per-turn path, composing a statement costs more than running it.
_SELECT_STORED_TURN = select(*turns.c["session_id", "role", "text", "unread_count", "at"]).where(
    turns.c.conversation_id == bindparam("conversation"), turns.c.message_id == bindparam("message")
)
_INSERT_TURN = insert(turns)
_COUNT_TURN = (
    update(sessions)
    .where(sessions.c.id == bindparam("session"))
    .values(
        turn_count=sessions.c.turn_count + 1,
        deadline_at=bindparam("deadline"),
        seeker_status=bindparam("new_status"),
        deferred_cost=None,
        channel=func.coalesce(sessions.c.channel, bindparam("new_channel")),
        external_ref=func.coalesce(bindparam("new_ref"), sessions.c.external_ref),
        **build_due_values(
            bindparam("now"), bindparam("from_seeker", type_=sessions.c.urgent.type)
        ),
    )
)
_UNREACHABLE_DELIVERY: dict[str | None, DeliveryState] = {
    SeekerStatus.LEFT: DeliveryState.FAILED,
    SeekerStatus.BLOCKED: DeliveryState.BLOCKED,
}


def store_turn(
    connection: Connection, turn: IncomingTurn, received_at: float, idle_seconds: float
) -> Receipt:
    """Store `turn` unless it is a duplicate. A known ID with new content is stored as an edit."""
    message_id, content = turn.id, (turn.role.value, turn.text, turn.unread_count)
    key = {"conversation": turn.conversation_id, "message": message_id}
    stored = connection.execute(_SELECT_STORED_TURN, key).first()
    at, is_seeker = turn.at.timestamp() if turn.at else None, turn.role == Role.SEEKER
    identity = (turn.id, content)
    if stored and stored[1:-1] != content:
        key["message"] = message_id = _derive_edit_id(turn.id, identity)
        stored = connection.execute(_SELECT_STORED_TURN, key).first()
    if (
        stored
        and stored.at != at
        and (later_id := _find_renumbered_session(connection, turn, stored.session_id))
    ):
        key["message"] = message_id = _derive_edit_id(turn.id, (*identity, later_id))
        stored = connection.execute(_SELECT_STORED_TURN, key).first()
    if stored:
        if turn.delivery:
            update_delivery_state(
                connection, turn.conversation_id, turn.id, turn.delivery, received_at
            )
        return Receipt(
            session_id=stored.session_id, duplicate=True, ignored_fields=turn.ignored_fields
        )

    is_feedback = is_seeker and turn.is_feedback
    may_open = is_seeker and not is_feedback
    session = get_or_create_session(connection, turn.conversation_id, may_open, at, received_at)
    is_closed, delivery = session.closed_at is not None, turn.delivery
    if delivery != DeliveryState.DELIVERED:
        delivery = _UNREACHABLE_DELIVERY.get(session.seeker_status, delivery)
    connection.execute(
        _INSERT_TURN,
        {
            "session_id": session.id,
            "conversation_id": turn.conversation_id,
            "message_id": message_id,
            "role": turn.role.value,
            "text": turn.text,
            "at": at or received_at,
            "received_at": received_at,
            "after_close": is_feedback or session.is_closed_before(at),
            "is_late": is_closed and is_seeker,
            "analyzed": False,
            "counselor": None if is_seeker else turn.counselor or None,
            "unread_count": turn.unread_count,
            "edit_of": None if message_id == turn.id else turn.id,
            "delivery": delivery.value if delivery and not is_seeker else None,
        },
    )
    connection.execute(
        _COUNT_TURN,
        {
            "session": session.id,
            "deadline": None if is_closed else received_at + idle_seconds,
            "new_status": None if may_open else session.seeker_status,
            "new_channel": turn.channel or None,
            "new_ref": turn.external_ref or None,
            "now": received_at,
            "from_seeker": is_seeker,
        },
    )
    counselor = turn.counselor if turn.role == Role.COUNSELOR else None
    update_owner_from_turn(connection, session.id, counselor, turn.assignee)
    return Receipt(session_id=session.id, duplicate=False, ignored_fields=turn.ignored_fields)


def _derive_edit_id(message_id: str, identity: object) -> str:
    return f"{message_id[:230]}#{hashlib.sha256(ascii(identity).encode()).hexdigest()[:24]}"


def _find_renumbered_session(
    connection: Connection, turn: IncomingTurn, stored_session_id: str
) -> str | None:
    """Return the latest session if it reuses IDs from `stored_session_id`, an earlier one.

    The sender then numbers each chat from the start, so a second "yes" with ID 3 is a new answer.
    """
    latest_id = get_latest_session_id(connection, turn.conversation_id)
    if latest_id == stored_session_id:
        return None
    earlier_ids = select(turns.c.message_id).filter_by(session_id=stored_session_id)
    reuses = (
        select(turns.c.id).filter_by(session_id=latest_id).where(turns.c.edit_of.in_(earlier_ids))
    )
    return latest_id if connection.scalar(reuses.limit(1)) else None
