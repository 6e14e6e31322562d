"""Template rendering and redirects. Autoescaping is on, and no template uses `safe`."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from wakeful.schemas.display_names import get_display_name, get_html_lang
from wakeful.service import Service

type Context = dict[str, Any]

PageNumber = Annotated[int, Query(ge=1, le=100_000)]
SearchText = Annotated[str, Query(pattern=r"^[^\x00]{0,255}$")]

_REFRESH_SECONDS = 5

_templates = Environment(
    loader=PackageLoader("wakeful.console"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals["generate_request_id"] = lambda: secrets.token_hex(16)
_templates.filters |= {
    "display_name": get_display_name,
    "html_lang": get_html_lang,
    "utc": lambda seconds: f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC",
}


def render_template(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    service: Service = request.app.state.service
    defaults = {
        "user": getattr(request.state, "user", None),
        "path": request.url.path,
        "in_panel": request.url.path.startswith("/console/panel"),
        "settings": service.settings,
        "now": service.clock(),
        "live_version": None,
    }
    return HTMLResponse(_templates.get_template(template).render(defaults | values), status)


def render_live_page(
    request: Request, template: str, load_context: Callable[[], Context], version: str | None = None
) -> Response:
    """Render a page that the browser polls, or answer 204 if its `seen` parameter is current.

    `version` defaults to the store's. It also expires every few seconds, because presence and due
    times change without a write, and writes may be failing.
    """
    service: Service = request.app.state.service
    now = service.clock()
    version = f"{version or service.database.get_version()}-{now // _REFRESH_SECONDS:.0f}"
    if request.query_params.get("seen") == version:
        response = Response(status_code=204)
    else:
        response = render_template(request, template, live_version=version, **load_context())
    response.headers.update({"X-Version": version, "X-Now": str(now)})
    return response


def redirect_to(path: str) -> Response:
    """Redirect to `path`, which may be untrusted, or to the home page if it is not in /console/."""
    return RedirectResponse(path if path.startswith("/console/") else "/console/", 303)
