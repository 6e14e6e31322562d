"""Replying to and closing a chat on one of the Rasa plugin's channels."""

import hashlib
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Annotated

from pydantic import BaseModel, Field

from wakeful.schemas.staff_forms import RowId
from wakeful.settings.saved_replies import MAX_REPLY_CHARS, SavedReply
from wakeful.staff.actions import ConflictError, RepeatedAction, StaffActions
from wakeful.staff.ownership import take_if_unowned
from wakeful.store import outgoing_replies, rasa_state
from wakeful.store.database import Connection
from wakeful.store.records import SessionRecord
from wakeful.store.sessions import close_on_request
from wakeful.store.staff_records import has_seeker_turn_after
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import AS_TEXT, SeekerStatus

_HEARTBEAT_TIMEOUT_SECONDS = 15
_DOUBLE_SEND_SECONDS = 5


class DeskStatus(StrEnum):
    EXTERNAL = auto()
    """Counselors answer this session in another program."""
    CONNECTED = auto()
    DISCONNECTED = auto()


class ReplyForm(BaseModel):
    request_id: Annotated[str, Field(min_length=1, max_length=64), AS_TEXT]
    text: Annotated[str, Field(max_length=MAX_REPLY_CHARS), AS_TEXT] = ""


class CloseForm(BaseModel):
    last_seen: RowId


def get_desk_status(connection: Connection, session: SessionRecord, now: float) -> DeskStatus:
    heartbeat_at = rasa_state.get_desk_heartbeat(connection)
    if heartbeat_at is None or session.channel not in rasa_state.CHANNELS:
        return DeskStatus.EXTERNAL
    is_recent = now - heartbeat_at <= _HEARTBEAT_TIMEOUT_SECONDS
    return DeskStatus.CONNECTED if is_recent else DeskStatus.DISCONNECTED


def send_reply(
    actions: StaffActions, session_id: str, form: ReplyForm, saved_replies: Sequence[SavedReply]
) -> None:
    """Queue `form.text`, which is all that reaches the seeker, and take the chat if it is unowned.

    A retry with the same `request_id` succeeds and sends nothing.
    """
    if not (text := form.text.replace("\r\n", "\n").strip()):
        raise WakefulError("Type a reply first.")
    reply_id = hashlib.sha256(ascii((session_id, form.request_id, text)).encode()).hexdigest()[:32]
    with actions.begin_action(session_id, "sent a reply") as (connection, session):
        now, earlier = actions.clock(), outgoing_replies.list_replies(connection, session_id)
        if any(reply.id == reply_id for reply in earlier):
            raise RepeatedAction
        _require_reachable_seeker(connection, session, now)
        take_if_unowned(connection, session, actions.actor, now)
        if any(r.text == text and now - r.created_at < _DOUBLE_SEND_SECONDS for r in earlier[-1:]):
            raise ConflictError("You have just sent this reply, so it was not sent again.")
        template = next((saved.template for saved in saved_replies if saved.text == text), "")
        outgoing_replies.insert_reply(
            connection,
            outgoing_replies.OutgoingReply(
                reply_id, session_id, actions.actor, text, template, now
            ),
        )


def close_chat(actions: StaffActions, session_id: str, form: CloseForm) -> None:
    """Close the session. The plugin then ends the hand-off and tells the seeker."""
    with actions.begin_action(session_id, "closed a session") as (connection, session):
        if session.closed_at is not None:
            raise RepeatedAction
        take_if_unowned(connection, session, actions.actor, actions.clock())
        if has_seeker_turn_after(connection, session_id, form.last_seen):
            raise ConflictError("The seeker has written again. Read it before you close.")
        close_on_request(connection, session_id, actions.clock())


def _require_reachable_seeker(connection: Connection, session: SessionRecord, now: float) -> None:
    status = get_desk_status(connection, session, now)
    if status == DeskStatus.EXTERNAL:
        raise WakefulError("Not sent: this chat is answered in another desk, not in the console.")
    if session.closed_at is not None:
        raise ConflictError("Not sent: this session has closed.")
    if session.seeker_status == SeekerStatus.LEFT:
        raise ConflictError("Not sent: the seeker has left the chat.")
    if status == DeskStatus.DISCONNECTED:
        raise ConflictError(
            "Not sent: Rasa, which carries this chat, is not connected. Your text is kept. "
            "Try again shortly, and tell whoever runs Wakeful."
        )
