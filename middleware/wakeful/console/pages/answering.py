"""The reply box of a session on one of the Rasa plugin's channels."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from wakeful.console.authentication import AuthenticatedUser, Counselor
from wakeful.console.rendering import Context, redirect_to
from wakeful.staff import answering
from wakeful.store.database import Connection
from wakeful.store.outgoing_replies import list_replies
from wakeful.store.records import SessionRecord

router = APIRouter(prefix="/sessions/{session_id}")


def load_answering(
    connection: Connection, user: AuthenticatedUser, session: SessionRecord
) -> Context:
    status = answering.get_desk_status(connection, session, user.service.clock())
    return {
        "desk_status": status,
        "is_answerable": status != answering.DeskStatus.EXTERNAL and session.closed_at is None,
        "outgoing_replies": list_replies(connection, session.id),
    }


@router.post("/reply")
def send_reply(
    user: Counselor, session_id: str, form: Annotated[answering.ReplyForm, Form()]
) -> Response:
    answering.send_reply(
        user.actions, session_id, form, user.service.settings.console.saved_replies
    )
    return redirect_to(f"/console/sessions/{session_id}")


@router.post("/close")
def close_chat(
    user: Counselor, session_id: str, form: Annotated[answering.CloseForm, Form()]
) -> Response:
    answering.close_chat(user.actions, session_id, form)
    return redirect_to(f"/console/sessions/{session_id}/tags")
