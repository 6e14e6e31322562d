"""The service report: a supervisor requests it, and downloads it when the job completes."""

from datetime import UTC, date, datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from wakeful.console.authentication import AuthenticatedUser, Supervisor
from wakeful.console.rendering import Context, redirect_to, render_live_page
from wakeful.report.background import get_latest_report_job, start_report
from wakeful.report.scope import Scope
from wakeful.store.audit import insert_audit_entry
from wakeful.store.reports import get_latest_report_html

router = APIRouter()

_DEFAULT_SPAN = timedelta(days=29)


@router.get("/report")
def show_report_page(request: Request, user: Supervisor) -> Response:
    def load_context() -> Context:
        zone, now = user.service.settings.transcripts.time_zone or UTC, user.service.clock()
        with user.service.database.read() as connection:
            job = get_latest_report_job(connection, now)
            finished_job = get_latest_report_job(connection, now, ready_only=True)
        today = datetime.fromtimestamp(now, zone).date()
        scope = job.scope if job else Scope(today - _DEFAULT_SPAN, today)
        return {"job": job, "finished_job": finished_job, "scope": scope, "zone": zone}

    return render_live_page(request, "report.html", load_context)


@router.post("/report")
def request_report(
    user: Supervisor, first: Annotated[date, Form()], last: Annotated[date, Form()]
) -> Response:
    scope = Scope(first, last)
    _record_audit_entry(user, "asked for a report", scope)
    service = user.service
    if not start_report(service.database, service.settings, service.clock, scope, user.name):
        raise HTTPException(409, "Another report is being made. Ask again when it is ready.")
    return redirect_to("/console/report")


@router.get("/report/file")
def download_report(user: Supervisor) -> Response:
    with user.service.database.snapshot() as connection:
        job = get_latest_report_job(connection, user.service.clock(), ready_only=True)
        html = get_latest_report_html(connection)
    if not job or html is None:
        raise HTTPException(404, "No report is ready. Ask for one on the Report page.")
    _record_audit_entry(user, "downloaded a report", job.scope)
    # Served as an attachment: the console's Content-Security-Policy blocks inline styles.
    name = f"wakeful-report-{job.scope.first}-to-{job.scope.last}.html"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(html, media_type="text/html", headers=headers)


def _record_audit_entry(user: AuthenticatedUser, action: str, scope: Scope) -> None:
    with user.service.database.write() as connection:
        insert_audit_entry(connection, user.name, action, scope.dates, user.service.clock())
