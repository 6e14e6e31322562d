"""Operations, agreement with blind reviewers, and the audit log."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from wakeful.console.authentication import Operator, Supervisor
from wakeful.console.rendering import (
    Context,
    PageNumber,
    SearchText,
    redirect_to,
    render_live_page,
    render_template,
)
from wakeful.store import console_queries, outbox
from wakeful.store.audit import insert_audit_entry
from wakeful_policies.agreement import measure_agreement

router = APIRouter()


@router.get("/operations")
def show_operations(request: Request, user: Operator, page: PageNumber = 1) -> Response:
    service = user.service

    def load_context() -> Context:
        with service.database.read() as connection:
            return {
                "backlog": console_queries.get_analysis_backlog(connection, service.clock()),
                "scheduler": service.scheduler,
                "pending_counts": outbox.count_pending_events(connection),
                "failures": outbox.get_pending_failures(connection),
                "failing": console_queries.list_failing_deliveries(connection, page),
                "bundle": service.analyzer.bundle,
            }

    return render_live_page(request, "operations.html", load_context)


@router.post("/operations/replay")
def retry_deliveries(
    user: Operator, event_id: Annotated[str, Form(pattern=r"^\w{0,60}$")] = ""
) -> Response:
    service = user.service
    with service.database.write() as connection:
        outbox.retry_now(connection, event_id or None, service.clock())
        insert_audit_entry(connection, user.name, "retried deliveries", event_id, service.clock())
    service.delivery.wake()
    return redirect_to("/console/operations")


@router.get("/agreement")
def show_agreement(request: Request, user: Supervisor) -> Response:
    with user.service.database.read() as connection:
        reviewed = console_queries.list_blind_reviews(connection)
    return render_template(
        request,
        "agreement.html",
        rows=measure_agreement(reviewed),
        session_count=len(reviewed),
        shared_count=sum(len(session.reviews) > 1 for session in reviewed),
    )


@router.get("/audit")
def show_audit_log(
    request: Request,
    user: Operator,
    about: SearchText = "",
    page: PageNumber = 1,
) -> Response:
    about = about.strip()
    with user.service.database.read() as connection:
        entries = console_queries.list_audit_entries(connection, about, page)
    return render_template(request, "audit.html", entries=entries, about=about)
