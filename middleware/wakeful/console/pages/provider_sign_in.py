"""Sign-in through the OpenID Connect provider."""

import base64
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from wakeful.access.oidc import (
    CALLBACK_PATH,
    OidcClient,
    PendingAuthorization,
    ProviderError,
    ProviderIdentity,
)
from wakeful.access.provider_accounts import sign_in_identity
from wakeful.console.authentication import ServiceDependency
from wakeful.console.rendering import redirect_to, render_template
from wakeful.console.sign_in_cookie import is_https, set_sign_in_cookie
from wakeful.service import Service

router = APIRouter(prefix="/sign-in")

# Each attempt has its own cookie, so that two tabs can sign in at once.
_COOKIE_PREFIX = "wakeful_oidc_"
_COOKIE_SECONDS = 900


class _Attempt(PendingAuthorization):
    then: str


@router.get("/provider")
async def redirect_to_provider(
    request: Request, service: ServiceDependency, then: Annotated[str, Query(max_length=1_000)] = ""
) -> Response:
    try:
        url, pending = await _require_client(service).begin_authorization()
    except ProviderError as error:
        return _render_failure(request, 502, then, f"{error} Try again, or use a local account.")
    attempt = _Attempt(then=then, **dict(pending)).model_dump_json()
    response = RedirectResponse(url, 303)
    response.set_cookie(
        _COOKIE_PREFIX + pending.state,
        base64.urlsafe_b64encode(attempt.encode()).decode(),
        max_age=_COOKIE_SECONDS,
        path=CALLBACK_PATH,
        secure=is_https(request, service),
        httponly=True,
    )
    return response


@router.get("/callback")
async def handle_callback(
    request: Request, service: ServiceDependency, state: str = "", code: str = ""
) -> Response:
    client, cookie_name = _require_client(service), _COOKIE_PREFIX + state
    try:
        attempt = _Attempt.model_validate_json(
            base64.urlsafe_b64decode(request.cookies[cookie_name])
        )
    except KeyError, ValueError:
        message = "This sign-in has expired, or began in another browser or address. Try again."
        return _render_failure(request, 400, "", message)
    if not code:
        response = _render_failure(request, 401, attempt.then, "The provider did not sign you in.")
    else:
        try:
            identity = await client.fetch_identity(code, attempt)
            response = await run_in_threadpool(_sign_in, request, service, identity, attempt.then)
        except ProviderError as error:
            response = _render_failure(request, 502, attempt.then, f"{error} Try again.")
    response.delete_cookie(cookie_name, path=CALLBACK_PATH)
    return response


def _sign_in(request: Request, service: Service, identity: ProviderIdentity, then: str) -> Response:
    with service.database.write() as connection:
        token = sign_in_identity(connection, identity, service.clock())
    if token:
        return set_sign_in_cookie(redirect_to(then), token, request, service)
    cause = "is disabled in Wakeful" if identity.role else "is in no group listed in oidc.roles"
    return _render_failure(request, 403, then, f"Your account {cause}. Ask your admin.")


def _require_client(service: Service) -> OidcClient:
    if service.oidc is None:
        raise HTTPException(404, "No sign-in provider is configured. See the `oidc` settings.")
    return service.oidc


def _render_failure(request: Request, status: int, then: str, message: str) -> Response:
    return render_template(request, "sign_in.html", status, then=then, error=message)
