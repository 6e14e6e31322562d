"""The console's FastAPI application: routers, security headers and error pages."""

import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from wakeful.analysis.lookup import NoSuchSessionError
from wakeful.console.authentication import SignedOutError
from wakeful.console.pages import (
    admin,
    alerts,
    answering,
    authenticator,
    history,
    provider_sign_in,
    queue,
    report,
    review,
    risk_record,
    session,
    sign_in,
    supervision,
)
from wakeful.console.rendering import redirect_to, render_template
from wakeful.service import Service
from wakeful.staff.actions import ConflictError
from wakeful.store.database import StoreError
from wakeful_models.core.errors import WakefulError, format_field_errors, format_redacted_exception

_CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "worker-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "
)
_EMBEDDABLE_PATHS = ("/console/panel", "/console/sign-in")

logger = logging.getLogger(__name__)


def create_console_app(service: Service) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.service = service
    for module in (
        sign_in,
        history,
        risk_record,
        provider_sign_in,
        authenticator,
        queue,
        alerts,
        session,
        answering,
        review,
        supervision,
        report,
        admin,
    ):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    embed_origins = " ".join(
        f"{url.scheme}://{url.host}:{url.port}" for url in service.settings.console.embed_in
    )

    @app.middleware("http")
    async def apply_security_headers(
        request: Request, call_next: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        # The sign-in form has no CSRF token, so Sec-Fetch-Site protects it.
        is_cross_site = request.headers.get("sec-fetch-site") in {"cross-site", "same-site"}
        if request.method == "POST" and is_cross_site:
            response = _render_error(request, 403, "This form was sent from another site.")
        else:
            response = await call_next(request)
        # fetch() would follow a redirect itself, and the page could not tell where it leads.
        if response.status_code == 303 and "x-in-place" in request.headers:
            response = Response(None, 204, {"X-Location": response.headers["Location"]})
        frame_ancestors = embed_origins if request.url.path.startswith(_EMBEDDABLE_PATHS) else ""
        response.headers["Content-Security-Policy"] = _CONTENT_SECURITY_POLICY + (
            frame_ancestors or "'none'"
        )
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        is_static = request.url.path.startswith("/console/static/")
        response.headers["Cache-Control"] = "no-cache" if is_static else "no-store"
        return response

    for exception_type in (HTTPException, RequestValidationError, StoreError, WakefulError):
        app.add_exception_handler(exception_type, _handle_exception)
    return app


def _handle_exception(request: Request, error: Exception) -> Response:
    match error:
        case SignedOutError() if request.method == "GET" and "seen" not in request.query_params:
            requested_url = f"{request.url.path}?{request.url.query}".rstrip("?")
            return redirect_to(f"/console/sign-in?{urlencode({'then': requested_url})}")
        case SignedOutError():
            return _render_error(request, 401, "You are signed out, and nothing was changed.")
        case NoSuchSessionError():
            return _render_error(request, 404, "There is no such session. It may have been erased.")
        case ConflictError():
            return _render_error(request, 409, str(error))
        case WakefulError():
            return _render_error(request, 422, str(error))
        case HTTPException():
            return _render_error(request, error.status_code, error.detail)
        case RequestValidationError():
            fields = format_field_errors(
                {**item, "loc": item["loc"][1:]} for item in error.errors()
            )
            return _render_error(request, 422, f"{fields}.")
    logger.error("Database request failed: %s", format_redacted_exception(error))
    return _render_error(
        request, 503, "The store is unavailable, and nothing was changed. Try again."
    )


def _render_error(request: Request, status: int, message: str) -> Response:
    return render_template(
        request, "error.html", status=status, message=message, can_go_back=request.method == "POST"
    )
