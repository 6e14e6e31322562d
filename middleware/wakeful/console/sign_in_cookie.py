"""The cookie that holds a browser's sign-in token."""

from fastapi import Request, Response

from wakeful.console.authentication import COOKIE_NAME
from wakeful.service import Service


def is_https(request: Request, service: Service) -> bool:
    return request.url.scheme == "https" or service.settings.base_url.startswith("https:")


def set_sign_in_cookie(
    response: Response, token: str, request: Request, service: Service
) -> Response:
    secure = is_https(request, service)
    # A cross-site iframe needs SameSite=None, which browsers accept only with Secure.
    embedded = secure and bool(service.settings.console.embed_in)
    response.set_cookie(
        COOKIE_NAME,
        token,
        path="/console",
        secure=secure,
        httponly=True,
        samesite="none" if embedded else "lax",
    )
    return response
