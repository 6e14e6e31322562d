"""The template context of a session's page, composed from one loader per panel."""

from collections.abc import Callable

from fastapi import Request, Response

from wakeful.analysis.explanations import build_explanations
from wakeful.analysis.lookup import get_current_result, load_encoded_turns, require_session
from wakeful.console.authentication import AuthenticatedUser
from wakeful.console.pages.answering import load_answering
from wakeful.console.pages.history import load_earlier_sessions
from wakeful.console.pages.risk_record import load_record_panel
from wakeful.console.rendering import Context, render_live_page
from wakeful.console.views import SessionSummary, should_hide_tags, split_by_evidence
from wakeful.staff.actions import get_override
from wakeful.store import staff_records
from wakeful.store.alert_queries import get_open_alerts_by_session
from wakeful.store.database import Connection
from wakeful.store.presence import load_roster
from wakeful.store.records import SessionRecord

type PanelLoader = Callable[[Connection, AuthenticatedUser, SessionRecord], Context]


def load_activity(
    connection: Connection, user: AuthenticatedUser, session: SessionRecord
) -> Context:
    return {
        "alerts": staff_records.list_alerts(connection, session.id),
        "notes": staff_records.list_notes(connection, session.id),
        "has_feedback": staff_records.has_warning_feedback(connection, session.id),
        "override": get_override(session),
        "roster": load_roster(connection, user.service.clock()),
    }


PANEL_LOADERS: tuple[PanelLoader, ...] = (
    load_activity,
    load_record_panel,
    load_earlier_sessions,
    load_answering,
)  # fmt: skip


def render_session_page(
    request: Request,
    user: AuthenticatedUser,
    session_id: str,
    template: str,
    loaders: tuple[PanelLoader, ...],
) -> Response:
    """Render `template` as a live page that changes with this session, not with the whole store."""
    with user.service.database.read() as connection:
        session = require_session(connection, session_id)
    version = f"{session.revision}-{session.pass_count}-{session.page_version}"
    return render_live_page(
        request, template, lambda: _load_context(user, session_id, loaders), version
    )


def _load_context(
    user: AuthenticatedUser, session_id: str, loaders: tuple[PanelLoader, ...]
) -> Context:
    service = user.service
    context: Context = {}
    # One snapshot, so that the versions in the forms describe exactly what the page shows.
    with service.database.snapshot() as connection:
        session = require_session(connection, session_id)
        result = get_current_result(connection, service.analyzer, session_id)
        turns = staff_records.list_transcript_turns(connection, session_id)
        encoded_turns = load_encoded_turns(connection, service.analyzer, session_id)
        open_alerts = get_open_alerts_by_session(connection, [session_id])[session_id]
        blind = should_hide_tags(connection, session_id, user)
        for load_panel in loaders:
            context |= load_panel(connection, user, session)
    service.reads.record_reads(user.name, "read a transcript", [session_id])
    earlier_ids = context.get("earlier_session_ids", ())
    service.reads.record_reads(user.name, "read a risk record", earlier_ids)
    level = user.get_visible_level(result.risk.level)
    summary = SessionSummary(session, result, level, open_alerts)
    evidence = summary.evidence
    return context | {
        "session": session,
        "summary": summary,
        "result": result,
        "url": f"/console/sessions/{session_id}",
        "turns": [(turn, split_by_evidence(turn, evidence)) for turn in turns],
        "scored": [turn for turn in turns if turn.risk_score is not None],
        "last_seen": max((turn.id for turn in turns if turn.analyzed), default=0),
        "explanation": build_explanations(service.analyzer, result, encoded_turns),
        "blind": blind,
    }
