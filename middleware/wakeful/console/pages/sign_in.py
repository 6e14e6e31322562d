"""Sign-in, sign-out and password changes."""

import logging
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from wakeful.access import accounts
from wakeful.access.accounts import Accounts
from wakeful.access.passwords import MIN_PASSWORD_LENGTH, TooManyAttemptsError
from wakeful.console.authentication import COOKIE_NAME, AnyUser, ServiceDependency
from wakeful.console.pages.authenticator import complete_first_factor
from wakeful.console.rendering import redirect_to, render_template
from wakeful.console.sign_in_cookie import set_sign_in_cookie
from wakeful.store.audit import insert_audit_entry
from wakeful.store.presence import delete_presence
from wakeful_models.core.errors import WakefulError

router = APIRouter()
logger = logging.getLogger(__name__)

FormField = Annotated[str, Form(max_length=1_000)]


@router.get("/sign-in")
def show_sign_in_page(request: Request, then: str = "") -> Response:
    return render_template(request, "sign_in.html", then=then, error="")


@router.post("/sign-in")
def sign_in(
    request: Request,
    service: ServiceDependency,
    name: FormField,
    password: FormField,
    then: FormField = "",
) -> Response:
    with service.database.read() as connection:
        account = accounts.find_user(connection, name)
    stored_hash = account.password_hash if account and not account.disabled else None
    try:
        is_valid = service.passwords.verify_password(
            stored_hash, password, name, _get_client_address(request)
        )
    except TooManyAttemptsError as error:
        return render_template(request, "sign_in.html", 429, then=then, error=str(error))
    with service.database.write() as connection:
        if account and is_valid:
            return complete_first_factor(request, service, connection, account, then)
        # An unknown name is not recorded: it is often a password typed in the wrong field.
        if account:
            insert_audit_entry(connection, account.name, "failed to sign in", "", service.clock())
    return render_template(request, "sign_in.html", 401, then=then, error="Wrong name or password.")


@router.get("/welcome/{link}")
def show_welcome_page(request: Request) -> Response:
    # Only POST consumes the link, because mail scanners fetch every URL in a message.
    return render_template(request, "welcome.html")


@router.post("/welcome/{link}")
def redeem_link(request: Request, service: ServiceDependency, link: str) -> Response:
    with service.database.write() as connection:
        if (
            account := accounts.find_user_by_token(connection, link, True, service.clock())
        ) is None:
            raise HTTPException(410, "This link is used or too old. Ask your admin for another.")
        accounts.revoke_token(connection, link)
        return complete_first_factor(request, service, connection, account, "/console/account")


@router.post("/sign-out")
def sign_out(request: Request, user: AnyUser) -> Response:
    with user.service.database.write() as connection:
        accounts.revoke_token(connection, request.cookies[COOKIE_NAME])
        delete_presence(connection, user.name)
        insert_audit_entry(connection, user.name, "signed out", "", user.service.clock())
    return redirect_to("/console/sign-in")


@router.get("/account")
def show_account_page(request: Request, user: AnyUser) -> Response:
    with user.service.database.read() as connection:
        account = accounts.require_user(connection, user.name)
    return render_template(request, "account.html", account=account, shortest=MIN_PASSWORD_LENGTH)


@router.post("/account")
def set_password(
    request: Request, user: AnyUser, new: FormField, current: FormField = ""
) -> Response:
    service, stored_hash = user.service, user.password_hash
    if stored_hash and not service.passwords.verify_password(
        stored_hash, current, user.name, _get_client_address(request)
    ):
        raise WakefulError("The current password is wrong.")
    password_hash = service.passwords.hash_password(new)
    with service.database.write() as connection:
        token = Accounts(connection, user.name, service.clock()).set_password(password_hash)
    return set_sign_in_cookie(redirect_to("/console/"), token, request, service)


def _get_client_address(request: Request) -> str:
    """Return the client's address. uvicorn takes it from X-Forwarded-For if it trusts the proxy."""
    address = request.client.host if request.client else ""
    forwarded_for = request.headers.get("x-forwarded-for")
    if forwarded_for and address not in forwarded_for:
        logger.warning(
            "Ignoring X-Forwarded-For from %s, so its users share one limit on wrong passwords. "
            "If it is your proxy, add it to FORWARDED_ALLOW_IPS.",
            address,
        )
    return address
