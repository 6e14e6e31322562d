"""The lists of chats and follow-ups: one's own, everyone's, and the hand-over at a shift's end."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from wakeful.console.authentication import AnyUser, AuthenticatedUser, Counselor
from wakeful.console.rendering import Context, PageNumber, redirect_to, render_live_page
from wakeful.console.views import load_summaries
from wakeful.schemas.roles import StaffRole
from wakeful.schemas.staff_forms import HandOver
from wakeful.staff.ownership import hand_over_shift
from wakeful.store import console_queries as queries
from wakeful.store.database import Connection
from wakeful.store.pagination import Page
from wakeful.store.presence import load_roster, record_presence
from wakeful.store.staff_records import get_hand_over_notes
from wakeful_models.core.records import RiskLevel

router = APIRouter()


@router.get("/")
def show_my_chats(
    request: Request,
    user: AnyUser,
    own_page: PageNumber = 1,
    open_page: PageNumber = 1,
    own_pinned_page: PageNumber = 1,
    pinned_page: PageNumber = 1,
) -> Response:
    if user.role == StaffRole.ADMIN:
        return redirect_to("/console/operations")

    def load_context() -> Context:
        with user.service.database.snapshot() as connection:
            roster, min_level = load_roster(connection, user.service.clock()), _get_min_level(user)
            present = [user.name, *(name for name, member in roster.items() if member.is_present)]
            pages = {
                "own": queries.list_owned_chats(connection, user.name, own_page),
                "open": queries.list_unattended_chats(connection, present, open_page),
                "own_pinned": queries.list_owned_follow_ups(
                    connection, user.name, RiskLevel.NO_SIGNAL, own_pinned_page
                ),
                "pinned": queries.list_owned_follow_ups(connection, None, min_level, pinned_page),
            }
            session_ids = [session.id for page in pages.values() for session in page.rows]
            notes = get_hand_over_notes(connection, session_ids)
            context = _summarize_pages(connection, user, **pages)
        user.service.reads.record_reads(user.name, "read a hand-over note", notes)
        return context | {"roster": roster, "hand_over_notes": notes}

    return render_live_page(request, "my_chats.html", load_context)


@router.get("/queue")
def show_all_chats(
    request: Request, user: Counselor, open_page: PageNumber = 1, pinned_page: PageNumber = 1
) -> Response:
    def load_context() -> Context:
        with user.service.database.snapshot() as connection:
            return _summarize_pages(
                connection,
                user,
                open=queries.list_open_sessions(connection, open_page),
                pinned=queries.list_follow_ups(connection, _get_min_level(user), pinned_page),
            ) | {"roster": load_roster(connection, user.service.clock())}

    return render_live_page(request, "queue.html", load_context)


@router.post("/presence")
def set_presence(user: Counselor, is_away: Annotated[bool, Form()]) -> Response:
    with user.service.database.write(()) as connection:
        record_presence(connection, user.name, user.service.clock(), is_away)
    return redirect_to("/console/")


@router.get("/hand-over")
def show_hand_over(request: Request, user: Counselor) -> Response:
    def load_context() -> Context:
        with user.service.database.snapshot() as connection:
            return _summarize_pages(
                connection,
                user,
                own=queries.list_owned_chats(connection, user.name, 1),
                pinned=queries.list_owned_follow_ups(connection, user.name, RiskLevel.NO_SIGNAL, 1),
            ) | {"roster": load_roster(connection, user.service.clock())}

    return render_live_page(request, "hand_over.html", load_context)


@router.post("/hand-over")
def hand_over(user: Counselor, form: Annotated[HandOver, Form()]) -> Response:
    hand_over_shift(user.actions, form)
    return redirect_to("/console/")


def _get_min_level(user: AuthenticatedUser) -> RiskLevel:
    return user.get_visible_level(RiskLevel.NO_SIGNAL) or RiskLevel.IMMINENT


def _summarize_pages(
    connection: Connection, user: AuthenticatedUser, **pages: Page[Any]
) -> Context:
    return {
        name: replace(page, rows=load_summaries(connection, page.rows, user))
        for name, page in pages.items()
    }
