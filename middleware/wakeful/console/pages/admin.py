"""Accounts, API tokens and erasure."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from wakeful.access.accounts import INVITATION_HOURS, Accounts, build_invitation_url, find_user
from wakeful.access.credentials import hash_secret
from wakeful.access.tokens import Tokens
from wakeful.console.authentication import Admin, AuthenticatedUser
from wakeful.console.rendering import Context, render_template
from wakeful.privacy.erasure import erase_person
from wakeful.schemas.roles import Scope, StaffRole
from wakeful.staff.actions import ConflictError
from wakeful.store.accounts import list_users
from wakeful.store.api_tokens import list_tokens
from wakeful.store.console_queries import list_sign_in_digests
from wakeful_models.core.errors import WakefulError

router = APIRouter(prefix="/admin")

Name = Annotated[str, Form(max_length=255)]
Role = Annotated[StaffRole, Form()]


@router.get("")
def show_admin_page(request: Request, user: Admin) -> Response:
    return _render_page(request, user)


@router.post("/add-user")
def add_user(request: Request, user: Admin, name: Name, role: Role) -> Response:
    with _edit_accounts(user, name) as accounts:
        link = accounts.add_user(name, role)
    return _render_page_with_link(request, user, name, link)


@router.post("/reset-user")
def reset_user(request: Request, user: Admin, name: Name, version: Name = "") -> Response:
    """Ask for confirmation. The reset changes `version`, so a reload cannot repeat it."""
    with _edit_accounts(user, name) as accounts:
        if account := find_user(accounts.connection, name):
            digests = list_sign_in_digests(accounts.connection, account.key)
            current_version = hash_secret(f"{account} {digests}")
            if not version:
                values: Context = {"account": account, "version": current_version}
                return render_template(request, "confirm_reset.html", **values)
            if version != current_version:
                raise ConflictError("The link was made already, or the account has changed since.")
        link = accounts.reset_user(name)
    return _render_page_with_link(request, user, name, link)


@router.post("/disable-user")
def disable_user(request: Request, user: Admin, name: Name) -> Response:
    with _edit_accounts(user, name) as accounts:
        accounts.disable_user(name)
    return _render_page(request, user, f"{name} is signed out and can no longer sign in.")


@router.post("/enable-user")
def enable_user(request: Request, user: Admin, name: Name) -> Response:
    with _edit_accounts(user, name) as accounts:
        accounts.enable_user(name)
    return _render_page(request, user, f"{name} can sign in again.")


@router.post("/set-role")
def set_role(request: Request, user: Admin, name: Name, role: Role) -> Response:
    with _edit_accounts(user, name) as accounts:
        accounts.set_role(name, role)
    return _render_page(request, user, f"{name} now has the role {role}, and must sign in again.")


@router.post("/add-token")
def add_token(
    request: Request, user: Admin, name: Name, scope: Annotated[Scope, Form()]
) -> Response:
    with user.service.database.write() as connection:
        secret = Tokens(connection, user.name, user.service.clock()).add_token(name, scope)
    return _render_page(request, user, "Copy the token now. It is not shown again.", secret)


@router.post("/revoke-token")
def revoke_token(request: Request, user: Admin, name: Name) -> Response:
    with user.service.database.write() as connection:
        Tokens(connection, user.name, user.service.clock()).revoke_token(name)
    return _render_page(request, user, f"The token {name} is revoked.")


@router.post("/erase")
def submit_erasure(request: Request, user: Admin, conversation_id: Name) -> Response:
    service = user.service
    erasure = erase_person(
        service.database, service.settings.listeners, conversation_id, user.name, service.clock()
    )
    if not erasure.sessions:
        raise WakefulError(erasure.message)
    return _render_page(request, user, erasure.message)


@contextmanager
def _edit_accounts(user: AuthenticatedUser, name: str) -> Iterator[Accounts]:
    if name.strip().casefold() == user.name.casefold():
        raise WakefulError("This is your own account. Another admin must change it.")
    with user.service.database.write() as connection:
        yield Accounts(connection, user.name, user.service.clock())


def _render_page_with_link(
    request: Request, user: AuthenticatedUser, name: str, link: str
) -> Response:
    settings = user.service.settings
    base_url = (
        settings.base_url if settings.public_url else str(request.url.replace(path="", query=""))
    )
    notice = f"Give {name} this link. It signs in once, within {INVITATION_HOURS} hours."
    return _render_page(request, user, notice, build_invitation_url(base_url, link))


def _render_page(
    request: Request, user: AuthenticatedUser, notice: str = "", secret: str = ""
) -> Response:
    with user.service.database.read() as connection:
        accounts, tokens = list_users(connection), list_tokens(connection)
    return render_template(
        request,
        "admin.html",
        accounts=accounts,
        tokens=tokens,
        roles=list(StaffRole),
        notice=notice,
        secret=secret,
    )
