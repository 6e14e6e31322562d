"""The alert strip shown on every page, and the list of all unacknowledged alerts."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Form, Request, Response

from wakeful.console.authentication import AnyUser, AuthenticatedUser, Counselor, Supervisor
from wakeful.console.rendering import Context, PageNumber, SearchText, render_live_page
from wakeful.console.views import SessionSummary, load_summaries
from wakeful.schemas.staff_forms import Acknowledgement
from wakeful.store import console_queries, presence
from wakeful.store.alert_queries import get_last_alert_id, list_alerted_session_ids
from wakeful.store.database import Connection, StoreError
from wakeful.store.outbox import list_undelivered_alerts
from wakeful_policies.audience import build_alert_filter

router = APIRouter()

_MAX_STRIP_CARDS = 2
_MAX_BACKLOG_SECONDS = 20
_MAX_UNDELIVERED_COUNT = 100


@router.get("/live/alerts")
def poll_alerts(
    request: Request, user: Counselor, tasks: BackgroundTasks, panel: SearchText | None = None
) -> Response:
    """Render the alerts that sound for `user`. A desk's panel quotes only the session `panel`."""
    service = user.service

    def load_context() -> Context:
        now = service.clock()
        with service.database.snapshot() as connection:
            roster = presence.load_roster(connection, now)
            alert_filter = build_alert_filter(
                user.name,
                [name for name, member in roster.items() if member.is_present],
                [name for name, member in roster.items() if member.is_supervisor],
            )
            audible = list_alerted_session_ids(connection, 1, alert_filter)
            is_filtered = bool(alert_filter.muted_owners)
            all_alerted = list_alerted_session_ids(connection, 1) if is_filtered else audible
            session_ids = audible.rows[:_MAX_STRIP_CARDS] if panel is None else [panel]
            cards = _load_cards(connection, session_ids, user)
            _, oldest_due_at = console_queries.get_analysis_backlog(connection, now)
            undelivered = list_undelivered_alerts(connection, _MAX_UNDELIVERED_COUNT)
            waiting_count = console_queries.count_waiting_chats(connection, user.name)
            last_alert_id = get_last_alert_id(connection, audible.rows)
        member = roster.get(user.name)
        # A panel shows one conversation, so it does not make its user responsible for the others.
        can_alert = panel is None and request.headers.get("x-can-alert") != "false"
        if can_alert and member and abs(now - member.seen_at) >= presence.HEARTBEAT_SECONDS:
            tasks.add_task(_record_heartbeat, user)
        _audit_cards(cards, user)
        is_behind = oldest_due_at is not None and now - oldest_due_at > _MAX_BACKLOG_SECONDS
        is_unhealthy = service.database.last_write_failed or not service.scheduler.is_on_time
        return {
            "cards": cards,
            "audible": audible,
            "all_alerted": all_alerted,
            "last_alert_id": last_alert_id,
            "undelivered": undelivered,
            "waiting_count": waiting_count,
            "is_away": bool(member and member.is_away),
            "in_panel": panel is not None,
            "is_stalled": is_behind or is_unhealthy,
        }

    return render_live_page(request, "alert_strip.html", load_context)


@router.get("/live/account", status_code=204)
def poll_account(_: AnyUser) -> None:
    """Answer 401 once the account is disabled, so that a page without alerts is cleared too."""


@router.get("/alerts")
def show_alerts(request: Request, user: Counselor, page: PageNumber = 1) -> Response:
    def load_context() -> Context:
        with user.service.database.snapshot() as connection:
            alerted = list_alerted_session_ids(connection, page)
            cards = _load_cards(connection, alerted.rows, user)
            last_alert_id = get_last_alert_id(connection, alerted.rows)
            undelivered = list_undelivered_alerts(connection, _MAX_UNDELIVERED_COUNT)
            session_ids = list(dict.fromkeys(event.session_id for event in undelivered))
            sessions = console_queries.list_sessions_by_id(connection, session_ids)
        _audit_cards(cards, user)
        return {
            "alerted": alerted,
            "cards": cards,
            "last_alert_id": last_alert_id,
            "undelivered": undelivered,
            "undelivered_rows": [SessionSummary.from_record(session, user) for session in sessions],
        }

    return render_live_page(request, "alerts.html", load_context)


@router.post("/sessions/{session_id}/acknowledge", status_code=204)
def acknowledge_alerts(
    user: Counselor, session_id: str, form: Annotated[Acknowledgement, Form()]
) -> None:
    user.actions.acknowledge_alerts(session_id, form)


@router.post("/acknowledge-closed", status_code=204)
def acknowledge_closed_sessions(user: Supervisor, form: Annotated[Acknowledgement, Form()]) -> None:
    user.actions.acknowledge_closed_sessions(form)


def _load_cards(
    connection: Connection, session_ids: list[str], user: AuthenticatedUser
) -> list[SessionSummary]:
    sessions = console_queries.list_sessions_by_id(connection, session_ids)
    return [summary for summary in load_summaries(connection, sessions, user) if summary.alerts]


def _audit_cards(cards: list[SessionSummary], user: AuthenticatedUser) -> None:
    session_ids = [card.session.id for card in cards]
    user.service.reads.record_reads(user.name, "was shown an alert", session_ids)


def _record_heartbeat(user: AuthenticatedUser) -> None:
    # On failure the user counts as absent, so their alerts sound for everyone.
    with suppress(StoreError), user.service.database.write(()) as connection:
        presence.record_presence(connection, user.name, user.service.clock())
