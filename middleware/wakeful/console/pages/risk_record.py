"""The session page's risk record panel."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from wakeful.console.authentication import AuthenticatedUser, Counselor
from wakeful.console.rendering import redirect_to
from wakeful.schemas.risk_record import AssessmentForm, EntryForm
from wakeful.staff.risk_record import RecordActions, load_assessment
from wakeful.store.database import Connection
from wakeful.store.records import SessionRecord
from wakeful.store.risk_records import list_entries
from wakeful_models.core.records import RiskLevel

router = APIRouter(prefix="/sessions/{session_id}/record")


@router.post("/assessment")
def confirm_assessment(
    user: Counselor, session_id: str, form: Annotated[AssessmentForm, Form()]
) -> Response:
    _create_actions(user).confirm_assessment(session_id, form)
    return redirect_to(f"/console/sessions/{session_id}")


@router.post("/entries")
def add_entry(user: Counselor, session_id: str, form: Annotated[EntryForm, Form()]) -> Response:
    _create_actions(user).add_entry(session_id, form)
    return redirect_to(f"/console/sessions/{session_id}")


def load_record_panel(
    connection: Connection, user: AuthenticatedUser, session: SessionRecord
) -> dict[str, Any]:
    level = RiskLevel(session.risk_level or RiskLevel.NOT_ASSESSED)
    use_model = user.get_visible_level(level) is not None
    return {
        "assessment": load_assessment(connection, session, user.service.settings, use_model),
        "record_entries": list_entries(connection, session.id),
    }


def _create_actions(user: AuthenticatedUser) -> RecordActions:
    return RecordActions(user.actions, user.service.settings, user.service.delivery)
