"""The second sign-in step, enrolment of an authenticator, and the admin's controls for both."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from wakeful.access import totp
from wakeful.access.accounts import Accounts, build_user_key, require_local_user
from wakeful.console.authentication import Admin, AnyUser, ServiceDependency
from wakeful.console.rendering import redirect_to, render_template
from wakeful.console.sign_in_cookie import set_sign_in_cookie
from wakeful.service import Service
from wakeful.store.accounts import User, list_users
from wakeful.store.authenticators import is_totp_required, list_enrolled_user_keys
from wakeful.store.database import Connection
from wakeful_models.core.errors import WakefulError

router = APIRouter()

FormField = Annotated[str, Form(max_length=1_000)]


def complete_first_factor(
    request: Request, service: Service, connection: Connection, account: User, then: str
) -> Response:
    """Sign `account` in, or ask for a code if it has or needs an authenticator."""
    if totp.needs_code(connection, account):
        challenge = totp.create_challenge(connection, account, service.clock())
        return _render_challenge(request, challenge, then)
    return _sign_in(request, service, connection, account, then)


@router.post("/sign-in/code")
def submit_code(
    request: Request,
    service: ServiceDependency,
    token: FormField,
    code: FormField = "",
    then: FormField = "",
) -> Response:
    with service.database.write() as connection:
        if (challenge := totp.find_challenge(connection, token, service.clock())) is None:
            message = "This sign-in has expired. Start again."
            return render_template(request, "sign_in.html", 401, then=then, error=message)
        if error := totp.answer_challenge(connection, challenge, code, service.clock()):
            return _render_challenge(request, challenge, then, error)
        return _sign_in(request, service, connection, challenge.user, then)


@router.get("/account/authenticator")
def show_authenticator_page(request: Request, user: AnyUser) -> Response:
    with user.service.database.read() as connection:
        is_enrolled = require_local_user(connection, user.name).key in list_enrolled_user_keys(
            connection
        )
    return render_template(request, "authenticator.html", is_enrolled=is_enrolled)


@router.post("/account/authenticator")
def begin_enrolment(request: Request, user: AnyUser) -> Response:
    with user.service.database.write() as connection:
        account = require_local_user(connection, user.name)
        challenge = totp.create_challenge(connection, account, user.service.clock())
    return _render_challenge(request, challenge, "/console/account/authenticator")


@router.get("/admin/sign-in")
def show_sign_in_rules(request: Request, user: Admin) -> Response:
    with user.service.database.read() as connection:
        accounts = [account for account in list_users(connection) if not account.disabled]
        return render_template(
            request,
            "sign_in_rules.html",
            accounts=accounts,
            enrolled_keys=list_enrolled_user_keys(connection),
            is_required=is_totp_required(connection),
        )


@router.post("/admin/require-totp")
def require_totp(user: Admin, required: Annotated[bool, Form()]) -> Response:
    with user.service.database.write() as connection:
        totp.set_totp_required(connection, required, user.name, user.service.clock())
    return redirect_to("/console/admin/sign-in")


@router.post("/admin/reset-totp")
def reset_totp(user: Admin, name: FormField) -> Response:
    if build_user_key(name) == build_user_key(user.name):
        raise WakefulError("This is your own account. Ask another admin, or use the command line.")
    with user.service.database.write() as connection:
        Accounts(connection, user.name, user.service.clock()).reset_authenticator(name)
    return redirect_to("/console/admin/sign-in")


def _sign_in(
    request: Request, service: Service, connection: Connection, account: User, then: str
) -> Response:
    token = Accounts(connection, account.name, service.clock()).sign_in()
    return set_sign_in_cookie(redirect_to(then), token, request, service)


def _render_challenge(
    request: Request, challenge: totp.Challenge, then: str, error: str = ""
) -> Response:
    import segno

    # The template draws the modules as SVG, because the content policy allows no data: image.
    matrix = segno.make_qr(challenge.provisioning_uri).matrix if challenge.new_secret else ()
    values = {"challenge": challenge, "qr_matrix": matrix, "then": then, "error": error}
    return render_template(request, "sign_in_code.html", 401 if error else 200, **values)
