import re

import pyotp
import pytest
from fastapi.testclient import TestClient

from support.staff import StaffClient, create_invitation_path
from wakeful.access.accounts import Accounts

PASSWORD = "a long night shift"


class SignInAttempt:
    """A browser that has passed the first factor."""

    def __init__(self, helpline, path="/console/sign-in", client=None, **form):
        self.client = client or TestClient(helpline.client.app)
        form = {"name": "night", "password": PASSWORD, "then": "/console/review", **form}
        page = self.client.post(path, data=form).text
        self.token = re.search(r'name="token" value="([\w-]+)"', page)[1]
        match = re.search(r'id="totp-secret">([A-Z2-7 ]+)<', page)
        self.new_secret = match and match[1].replace(" ", "")

    def submit_code(self, code):
        form = {"token": self.token, "code": code, "then": "/console/review"}
        return self.client.post("/console/sign-in/code", data=form)

    @property
    def is_signed_in(self):
        return self.client.get("/console/review", follow_redirects=False).status_code == 200


@pytest.fixture
def get_code(helpline):
    """Enrol the account `night`, and return a function that gives its current code."""
    counselor = StaffClient(helpline, name="night")
    with helpline.service.database.write() as connection:
        password_hash = helpline.service.passwords.hash_password(PASSWORD)
        token = Accounts(connection, "night", helpline.now).set_password(password_hash)
    counselor.client.cookies.clear()
    counselor.client.cookies.set("wakeful_console", token)
    csrf = re.search(r'name="csrf" value="(\w+)"', counselor.get_page("account/authenticator"))[1]
    enrolment = SignInAttempt(
        helpline, "/console/account/authenticator", counselor.client, csrf=csrf
    )
    generator = pyotp.TOTP(enrolment.new_secret)
    assert enrolment.submit_code("000000x").status_code == 401
    assert enrolment.submit_code(generator.at(helpline.now)).is_success
    helpline.now += 30
    return lambda offset_seconds=0: generator.at(helpline.now + offset_seconds)


@pytest.mark.all_databases
def test_password_alone_does_not_sign_in_and_a_code_works_once(helpline, get_code):
    attempt = SignInAttempt(helpline)
    assert (attempt.new_secret, attempt.is_signed_in) == (None, False)
    assert "Wrong code" in attempt.submit_code(get_code(90)).text
    full_width_code = "".join(chr(0xFF10 + int(digit)) for digit in get_code())
    assert attempt.submit_code(f" {full_width_code} ").url.path == "/console/review"
    assert "expired" in attempt.submit_code(get_code(30)).text
    helpline.restart()
    replay = SignInAttempt(helpline)
    assert "has been used" in replay.submit_code(get_code()).text
    assert not replay.is_signed_in
    assert replay.submit_code(get_code(30)).is_success


def test_lockout_doubles_and_survives_a_new_challenge_and_a_restart(helpline, get_code):
    attempt = SignInAttempt(helpline)
    for _ in range(5):
        assert "Wrong code" in attempt.submit_code("１２").text
    helpline.restart()
    attempt = SignInAttempt(helpline)
    assert "in 1 min" in attempt.submit_code(get_code()).text
    helpline.now += 60
    attempt.submit_code("")
    assert "in 2 min" in attempt.submit_code(get_code()).text
    helpline.now += 120
    assert attempt.submit_code(get_code()).is_success


def test_challenge_ends_on_expiry_or_an_account_change(helpline, get_code):
    attempt = SignInAttempt(helpline)
    helpline.now += 901
    assert "expired" in attempt.submit_code(get_code()).text
    attempt = SignInAttempt(helpline)
    with helpline.service.database.write() as connection:
        link = Accounts(connection, "test", helpline.now).reset_user("night")
    assert "expired" in attempt.submit_code(get_code()).text
    # A new link clears the password, but not the second factor.
    invited = SignInAttempt(helpline, f"/console/welcome/{link}")
    assert (invited.new_secret, invited.is_signed_in) == (None, False)


def test_admin_requires_codes_and_resets_a_lost_authenticator(helpline, get_code):
    admin, on_shift = StaffClient(helpline, "admin"), StaffClient(helpline)
    admin.submit_form("admin/require-totp", required="true")
    assert on_shift.get("review").url.path == "/console/review"
    invited = SignInAttempt(helpline, create_invitation_path(helpline.service, "new", "counselor"))
    assert invited.new_secret
    assert not invited.is_signed_in
    lost_phone = SignInAttempt(helpline)
    lost_phone.submit_code(get_code())
    assert on_shift.post("admin/reset-totp", name="night").status_code == 403
    admin.submit_form("admin/reset-totp", name="night")
    assert not lost_phone.is_signed_in
    attempt = SignInAttempt(helpline)
    assert attempt.submit_code(get_code(30)).status_code == 401
    assert attempt.submit_code(pyotp.TOTP(attempt.new_secret).at(helpline.now)).is_success
    assert "reset an authenticator" in admin.get_page("audit")


def test_command_line_requires_and_resets(helpline, get_code, run_cli, monkeypatch):
    monkeypatch.setenv("WAKEFUL_DATABASE_URL", helpline.settings.database_url.get_secret_value())
    assert run_cli("users", "list") == "night  counselor  authenticator\n"
    run_cli("users", "reset-totp", "Night")
    run_cli("users", "require-totp")
    assert SignInAttempt(helpline).new_secret
