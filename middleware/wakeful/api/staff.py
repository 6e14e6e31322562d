"""Staff actions over the API, for a desk that shows alerts and tags in its own pages."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel

from wakeful.access.credentials import validate_name
from wakeful.api.errors import Problem
from wakeful.console.authentication import create_staff_actions
from wakeful.schemas import staff_forms as forms
from wakeful.service import Service
from wakeful.staff import follow_ups, ownership, tags
from wakeful.staff.actions import StaffActions
from wakeful.store.alert_queries import list_open_alerts


class OpenAlert(BaseModel):
    id: int
    session_id: str
    reason: str
    raised_at: datetime
    escalated_at: datetime | None


def create_staff_router(service: Service) -> APIRouter:
    router = APIRouter(responses={409: {"model": Problem}})

    def get_staff_actions(
        request: Request,
        by: Annotated[str, Query(description="The name of the acting staff member.")],
    ) -> StaffActions:
        return create_staff_actions(service, f"{validate_name(by, 'by')} ({request.state.actor})")

    actions_dependency = Depends(get_staff_actions)

    @router.get("/alerts")
    def list_alerts(page: Annotated[int, Query(ge=1, le=100_000)] = 1) -> list[OpenAlert]:
        """List unacknowledged alerts with attempts and escalations first, 40 per page."""
        with service.database.read() as connection:
            return [OpenAlert(**row._asdict()) for row in list_open_alerts(connection, page).rows]

    @router.post("/sessions/{session_id}/acknowledge", status_code=204)
    def acknowledge_alerts(
        session_id: str, form: forms.Acknowledgement, actions: StaffActions = actions_dependency
    ) -> None:
        actions.acknowledge_alerts(session_id, form)

    @router.post("/sessions/{session_id}/override", status_code=204)
    def override_risk(
        session_id: str, form: forms.OverrideForm, actions: StaffActions = actions_dependency
    ) -> None:
        """Set the risk level. Later evidence alerts again."""
        actions.override_risk(session_id, form)

    @router.post("/sessions/{session_id}/follow-up", status_code=204)
    def record_follow_up(
        session_id: str, form: forms.FollowUp, actions: StaffActions = actions_dependency
    ) -> None:
        """Record what was done, and complete the follow-up."""
        follow_ups.record_follow_up(actions, session_id, form)

    @router.post("/sessions/{session_id}/follow-up-attempt", status_code=204)
    def reschedule_follow_up(
        session_id: str, form: forms.FollowUpAttempt, actions: StaffActions = actions_dependency
    ) -> None:
        """Record an attempt, and make the follow-up due again in `retry_hours`."""
        follow_ups.reschedule_follow_up(actions, session_id, form)

    @router.post("/sessions/{session_id}/transfer", status_code=204)
    def transfer_session(
        session_id: str, form: forms.Transfer, actions: StaffActions = actions_dependency
    ) -> None:
        """Change the owner of an open session or its follow-up. 409 if `seen_owner` is stale."""
        ownership.transfer_session(actions, session_id, form)

    @router.post("/sessions/{session_id}/tags", status_code=204)
    def confirm_tags(
        session_id: str, form: forms.TagChoice, actions: StaffActions = actions_dependency
    ) -> None:
        """Close the session if it is open, and send `tags.confirmed`."""
        tags.confirm_tags(actions, session_id, form)

    @router.post("/sessions/{session_id}/early-warning-feedback", status_code=204)
    def rate_warning(
        session_id: str, form: forms.WarningFeedback, actions: StaffActions = actions_dependency
    ) -> None:
        actions.rate_warning(session_id, form)

    @router.post("/sessions/{session_id}/survey", status_code=204)
    def record_survey(session_id: str, form: forms.Survey, request: Request) -> None:
        """Store questionnaire answers for outcome training. Either list may be sent alone."""
        create_staff_actions(service, request.state.actor).record_survey(session_id, form)

    return router
