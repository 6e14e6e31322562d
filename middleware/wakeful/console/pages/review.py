"""Confirming tags at the close, in the console or in a panel inside another desk."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from wakeful.analysis.lookup import require_session
from wakeful.console.authentication import AuthenticatedUser, Counselor
from wakeful.console.pages.session_context import render_session_page
from wakeful.console.rendering import Context, PageNumber, SearchText, redirect_to, render_live_page
from wakeful.console.views import load_summaries, should_hide_tags
from wakeful.schemas.staff_forms import TagChoice
from wakeful.staff import tags
from wakeful.store import console_queries
from wakeful.store.database import Connection
from wakeful.store.desks import find_thread_conversation
from wakeful.store.records import SessionRecord
from wakeful.store.sessions import get_latest_session_id
from wakeful.store.staff_records import find_review

router = APIRouter()

TagChoiceForm = Annotated[TagChoice, Form()]


@router.get("/review")
def show_review_list(request: Request, user: Counselor, page: PageNumber = 1) -> Response:
    def load_context() -> Context:
        with user.service.database.read() as connection:
            review_page = console_queries.list_sessions_to_review(connection, page)
            blind_sessions = console_queries.list_blind_sessions(connection, user.name)
            return {
                "review_page": review_page,
                "rows": load_summaries(connection, review_page.rows, user),
                "blind_rows": load_summaries(connection, blind_sessions, user),
            }

    return render_live_page(request, "to_review.html", load_context)


@router.get("/sessions/{session_id}/tags")
def show_tags_page(request: Request, user: Counselor, session_id: str) -> Response:
    return render_session_page(request, user, session_id, "tags.html", (_load_tag_choices,))


@router.post("/sessions/{session_id}/tags")
def confirm_tags(user: Counselor, session_id: str, choice: TagChoiceForm) -> Response:
    was_closed = _save_tags(user, session_id, choice)
    return redirect_to("/console/review" if was_closed else "/console/")


@router.get("/panel")
def find_panel(request: Request, user: Counselor, conversation: SearchText = "") -> Response:
    """Redirect to the latest session of `conversation`: a conversation id or desk thread id."""
    with user.service.database.read() as connection:
        conversation_id = find_thread_conversation(connection, conversation) or conversation
        session_id = get_latest_session_id(connection, conversation_id)
    if session_id:
        return redirect_to(f"/console/panel/{session_id}")
    return render_live_page(request, "panel_empty.html", lambda: {"conversation": conversation})


@router.get("/panel/{session_id}")
def show_panel(request: Request, user: Counselor, session_id: str) -> Response:
    return render_session_page(request, user, session_id, "tags.html", (_load_tag_choices,))


@router.post("/panel/{session_id}")
def confirm_tags_in_panel(user: Counselor, session_id: str, choice: TagChoiceForm) -> Response:
    _save_tags(user, session_id, choice)
    return redirect_to(f"/console/panel/{session_id}")


def _load_tag_choices(
    connection: Connection, user: AuthenticatedUser, session: SessionRecord
) -> Context:
    return {
        "known_tags": sorted(user.service.analyzer.bundle.tags.tags),
        "confirmation": tags.get_confirmation(session),
        "has_review": find_review(connection, session.id, user.name) is not None,
        "latest_session_id": get_latest_session_id(connection, session.conversation_id),
    }


def _save_tags(user: AuthenticatedUser, session_id: str, choice: TagChoice) -> bool:
    """Confirm `choice`, and return True if the session was already closed."""
    with user.service.database.read() as connection:
        was_closed = require_session(connection, session_id).closed_at is not None
        blind = should_hide_tags(connection, session_id, user)
    tags.confirm_tags(user.actions, session_id, choice, blind)
    return was_closed
