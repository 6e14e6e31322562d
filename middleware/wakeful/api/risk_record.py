"""Routes for a desk that shows the risk record in its own pages."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from pydantic import Field

from wakeful.access.credentials import validate_name
from wakeful.analysis.lookup import require_session
from wakeful.api.errors import Problem
from wakeful.console.authentication import create_staff_actions
from wakeful.schemas.risk_record import AssessmentForm, EntryForm, ItemStatuses, RiskRecord
from wakeful.service import Service
from wakeful.staff.risk_record import RecordActions, load_assessment
from wakeful.store.risk_records import load_risk_record


class CurrentRecord(RiskRecord):
    statuses: ItemStatuses = Field(description="The model's statuses merged with `assessment`.")
    version: str = Field(description="Send it as `seen` to confirm or correct `statuses`.")


def create_record_router(service: Service) -> APIRouter:
    router = APIRouter(prefix="/sessions/{session_id}/record")

    def create_actions(
        request: Request, by: Annotated[str, Query(description="The person who does this.")]
    ) -> RecordActions:
        actor = f"{validate_name(by, 'by')} ({request.state.actor})"
        return RecordActions(
            create_staff_actions(service, actor), service.settings, service.delivery
        )

    dependency = Depends(create_actions)

    @router.get("")
    def get_record(session_id: str, request: Request) -> CurrentRecord:
        """The assessment of thoughts, plan, means and timeframe, and the entries, with text."""
        with service.database.snapshot() as connection:
            session = require_session(connection, session_id)
            current = load_assessment(connection, session, service.settings)
            record = load_risk_record(connection, session_id)
        service.reads.record_reads(request.state.actor, "read a risk record", [session_id])
        statuses = ItemStatuses(**current.statuses)
        return CurrentRecord(**dict(record), statuses=statuses, version=current.version)

    @router.post("/assessment", status_code=204, responses={409: {"model": Problem}})
    def confirm_assessment(
        session_id: str, form: AssessmentForm, actions: RecordActions = dependency
    ) -> None:
        """Answers 409 if someone else has confirmed since `seen`."""
        actions.confirm_assessment(session_id, form)

    @router.post("/entries", status_code=204)
    def add_entry(session_id: str, form: EntryForm, actions: RecordActions = dependency) -> None:
        actions.add_entry(session_id, form)

    return router
