"""Whether replies reach the seeker: each reply's delivery state, and the seeker's status."""

from sqlalchemy import Connection, select, update

from wakeful.store.sessions import build_due_values, get_latest_session_id
from wakeful.store.tables.sessions import sessions, turns
from wakeful_models.core.records import DeliveryState, Role, SeekerStatus, is_delivered

# Status callbacks arrive in any order, so a state never replaces one of a higher rank.
_RANKS: dict[str | None, int] = {
    DeliveryState.FAILED: 1,
    DeliveryState.BLOCKED: 1,
    DeliveryState.DELIVERED: 2,
}


def update_delivery_state(
    connection: Connection, conversation_id: str, message_id: str, state: DeliveryState, now: float
) -> bool:
    """Set the state of a reply and of its edits. Return False if no such reply is stored."""
    query = select(*turns.c["id", "session_id", "delivery"]).where(
        turns.c.conversation_id == conversation_id,
        (turns.c.message_id == message_id) | (turns.c.edit_of == message_id),
        turns.c.role != Role.SEEKER.value,
    )
    replies = connection.execute(query).all()
    for reply in replies:
        if reply.delivery == state or _RANKS.get(reply.delivery, 0) > _RANKS.get(state, 0):
            continue
        connection.execute(update(turns).filter_by(id=reply.id).values(delivery=state.value))
        values: dict[str, object] = {"revision": sessions.c.revision + 1}
        if is_delivered(reply.delivery) != is_delivered(state):
            values = build_due_values(now, False)
            values["delivery_revision"] = sessions.c.delivery_revision + 1
        connection.execute(update(sessions).filter_by(id=reply.session_id).values(values))
    return bool(replies)


def update_seeker_status(
    connection: Connection, conversation_id: str, status: SeekerStatus | None, now: float
) -> bool:
    """Set the status on the latest session. Return False if the conversation has no session."""
    if session_id := get_latest_session_id(connection, conversation_id):
        values = {"seeker_status": status and status.value, **build_due_values(now, False)}
        connection.execute(update(sessions).filter_by(id=session_id).values(values))
    return session_id is not None
