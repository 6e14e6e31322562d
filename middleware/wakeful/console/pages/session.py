"""One session: its page, and the actions that staff take on it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from wakeful.console.authentication import Counselor
from wakeful.console.pages.session_context import PANEL_LOADERS, render_session_page
from wakeful.console.rendering import redirect_to
from wakeful.schemas import staff_forms as forms
from wakeful.staff import follow_ups, ownership

router = APIRouter(prefix="/sessions/{session_id}")


@router.get("")
def show_session(request: Request, user: Counselor, session_id: str) -> Response:
    return render_session_page(request, user, session_id, "session.html", PANEL_LOADERS)


@router.post("/transfer")
def transfer_session(
    user: Counselor, session_id: str, form: Annotated[forms.Transfer, Form()]
) -> Response:
    ownership.transfer_session(user.actions, session_id, form)
    return redirect_to(f"/console/sessions/{session_id}" if form.to == user.name else "/console/")


@router.post("/override")
def override_risk(
    user: Counselor, session_id: str, form: Annotated[forms.OverrideForm, Form()]
) -> Response:
    user.actions.override_risk(session_id, form)
    return redirect_to(f"/console/sessions/{session_id}")


@router.post("/follow-up")
def record_follow_up(
    user: Counselor, session_id: str, form: Annotated[forms.FollowUp, Form()]
) -> Response:
    is_complete = follow_ups.record_follow_up(user.actions, session_id, form)
    return redirect_to("/console/" if is_complete else f"/console/sessions/{session_id}")


@router.post("/follow-up-attempt")
def reschedule_follow_up(
    user: Counselor, session_id: str, form: Annotated[forms.FollowUpAttempt, Form()]
) -> Response:
    follow_ups.reschedule_follow_up(user.actions, session_id, form)
    return redirect_to(f"/console/sessions/{session_id}")


@router.post("/early-warning-feedback")
def rate_warning(
    user: Counselor, session_id: str, form: Annotated[forms.WarningFeedback, Form()]
) -> Response:
    user.actions.rate_warning(session_id, form)
    return redirect_to(f"/console/sessions/{session_id}")
