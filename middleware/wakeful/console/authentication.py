"""FastAPI dependencies that authenticate the user and check their role and CSRF token."""

import hmac
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from wakeful.access.accounts import find_user_by_token
from wakeful.access.credentials import hash_secret
from wakeful.schemas.roles import StaffRole
from wakeful.service import Service
from wakeful.staff.actions import StaffActions
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import RiskLevel

COOKIE_NAME = "wakeful_console"


class SignedOutError(WakefulError):
    pass


def create_staff_actions(service: Service, actor: str) -> StaffActions:
    return StaffActions(
        service.database, service.analyzer, service.clock, service.wake_analysis, actor
    )


@dataclass(frozen=True)
class AuthenticatedUser:
    service: Service
    name: str
    role: StaffRole
    password_hash: str | None
    csrf_token: str

    @property
    def actions(self) -> StaffActions:
        return create_staff_actions(self.service, self.name)

    def get_visible_level(self, level: RiskLevel) -> RiskLevel | None:
        """Return `level`, or None if shadow mode hides it. Supervisors see every level."""
        if self.role == StaffRole.SUPERVISOR:
            return level
        return self.service.settings.attention.get_visible_level(level)


async def _get_service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def _find_user(service: Service, token: str) -> AuthenticatedUser:
    with service.database.read() as connection:
        account = find_user_by_token(connection, token, False, service.clock())
    if account is None:
        raise SignedOutError
    role, csrf_token = account.role, hash_secret(f"csrf {token}")
    return AuthenticatedUser(service, account.name, role, account.password_hash, csrf_token)


def _require_role(*roles: StaffRole) -> Callable[[Request], Awaitable[AuthenticatedUser]]:
    async def authenticate(request: Request) -> AuthenticatedUser:
        service, token = await _get_service(request), request.cookies.get(COOKIE_NAME, "")
        user = await run_in_threadpool(_find_user, service, token)
        request.state.user = user
        if user.role not in roles:
            raise HTTPException(403, f"This needs the role {' or '.join(roles)}.")
        if request.method == "POST":
            submitted_token = str((await request.form()).get("csrf"))
            if not hmac.compare_digest(hash_secret(submitted_token), hash_secret(user.csrf_token)):
                raise HTTPException(403, "This form is out of date. Load the page again.")
        return user

    return authenticate


ServiceDependency = Annotated[Service, Depends(_get_service)]
AnyUser = Annotated[AuthenticatedUser, Depends(_require_role(*StaffRole))]
Counselor = Annotated[
    AuthenticatedUser, Depends(_require_role(StaffRole.COUNSELOR, StaffRole.SUPERVISOR))
]
Supervisor = Annotated[AuthenticatedUser, Depends(_require_role(StaffRole.SUPERVISOR))]
Operator = Annotated[
    AuthenticatedUser, Depends(_require_role(StaffRole.SUPERVISOR, StaffRole.ADMIN))
]
Admin = Annotated[AuthenticatedUser, Depends(_require_role(StaffRole.ADMIN))]
