"""The History page, and the session page's panel of earlier sessions."""

from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response

from wakeful.console.authentication import AuthenticatedUser, Counselor
from wakeful.console.rendering import render_template
from wakeful.console.views import SessionSummary, should_hide_tags
from wakeful.privacy.erasure import list_address_hashes
from wakeful.schemas.session_search import SessionSearch
from wakeful.settings.risk_record import SAFETY_PLAN
from wakeful.store import history, risk_records
from wakeful.store.database import Connection
from wakeful.store.records import SessionRecord
from wakeful.store.staff_records import list_notes
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import RiskLevel

router = APIRouter()

_MAX_EARLIER_SESSION_COUNT = 10


@router.get("/history")
def show_history(
    request: Request, user: Counselor, search: Annotated[SessionSearch, Query()]
) -> Response:
    levels = [level for level in RiskLevel if user.get_visible_level(level)]
    person_ids = list_address_hashes(user.service.settings.listeners, search.q)
    rows, next_cursor, error = [], None, ""
    with user.service.database.read() as connection:
        try:
            page = history.search_sessions(connection, search, person_ids)
        except WakefulError as search_error:
            error = str(search_error)
        else:
            next_cursor = page.next_cursor
            rows = [_build_row(connection, session, user) for session in page.sessions]
        owners = history.list_distinct_values(connection, "owner")
        channels = history.list_distinct_values(connection, "channel")
    # In shadow mode or a blind review, a match would reveal the hidden level or tag.
    rows = [
        (summary, tags)
        for summary, tags in rows
        if (summary.level or not search.level) and (tags is not None or not search.tag)
    ]
    reads = user.service.reads
    reads.record_reads(user.name, "searched the history", [""])
    reads.record_reads(user.name, "saw in a search", [summary.session.id for summary, _ in rows])
    query = {name: value for name, value in request.query_params.items() if name != "cursor"}
    return render_template(
        request,
        "history.html",
        422 if error else 200,
        search=search,
        rows=rows,
        error=error,
        choices={
            "owner": owners,
            "level": levels,
            "tag": user.service.analyzer.bundle.tags.tags,
            "channel": channels,
        },
        first_query=urlencode(query),
        next_query=next_cursor and urlencode({**query, "cursor": next_cursor}),
    )


def load_earlier_sessions(
    connection: Connection, user: AuthenticatedUser, session: SessionRecord
) -> dict[str, Any]:
    sessions = history.list_earlier_sessions(connection, session, _MAX_EARLIER_SESSION_COUNT + 1)
    earlier_sessions = [
        (
            SessionSummary.from_record(earlier, user),
            list_notes(connection, earlier.id),
            risk_records.list_entries(connection, earlier.id),
        )
        for earlier in sessions[:_MAX_EARLIER_SESSION_COUNT]
    ]
    plan = risk_records.find_earlier_entry(connection, session, SAFETY_PLAN) if sessions else None
    read_ids = [summary.session.id for summary, *_ in earlier_sessions]
    return {
        "earlier_sessions": earlier_sessions,
        "has_more_earlier_sessions": len(sessions) > _MAX_EARLIER_SESSION_COUNT,
        "earlier_session_ids": [*read_ids, plan[0]] if plan else read_ids,
        "earlier_safety_plan": plan[1] if plan else None,
    }


def _build_row(
    connection: Connection, session: SessionRecord, user: AuthenticatedUser
) -> tuple[SessionSummary, list[str] | None]:
    """Return the summary and the session's tags, which are None if hidden from `user`."""
    summary = SessionSummary.from_record(session, user)
    if summary.result is None or should_hide_tags(connection, session.id, user):
        return summary, None
    return summary, summary.result.current_tags
