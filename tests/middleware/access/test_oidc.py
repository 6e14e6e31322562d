"""Sign-in against an independent provider, which requires PKCE."""

import re

import httpx
import pytest
from fastapi.testclient import TestClient
from pydantic import ValidationError

from support.loopback import find_free_port
from support.oidc_provider import CLAIMS_BY_USERNAME, run_oidc_provider
from support.staff import StaffClient
from wakeful.access.oidc import select_role
from wakeful.checks.findings import Deployment, Status
from wakeful.checks.sign_in import check_provider, check_second_factor
from wakeful.settings.root import Settings
from wakeful.settings.sign_in import OidcSettings

PUBLIC_URL = "http://testserver"
ROLES = {"leads": "supervisor", "volunteers": "counselor"}


@pytest.fixture(scope="session")
def oidc_settings(tmp_path_factory):
    redirect_uri = f"{PUBLIC_URL}/console/sign-in/callback"
    with run_oidc_provider(tmp_path_factory.mktemp("provider"), redirect_uri) as settings:
        yield {**settings, "roles": ROLES}


@pytest.fixture
def helpline(open_helpline, oidc_settings):
    return open_helpline(public_url=PUBLIC_URL, oidc=oidc_settings)


@pytest.fixture
def authorize(helpline):
    """Return a function that signs in at the provider and gives a browser and callback URL."""

    def authorize_subject(subject, edit_url=str, **claims):
        CLAIMS_BY_USERNAME[subject] = claims
        browser = TestClient(helpline.client.app)
        start = browser.get("/console/sign-in/provider?then=/console/audit", follow_redirects=False)
        url = edit_url(start.headers["location"])
        response = httpx.get(url, headers={"X-Username": subject}, trust_env=False)
        return browser, response.headers["location"]

    return authorize_subject


@pytest.fixture
def sign_in(authorize):
    def sign_in_subject(subject, **options):
        browser, callback_url = authorize(subject, **options)
        return browser, browser.get(callback_url)

    return sign_in_subject


def is_signed_in(browser):
    return browser.get("/console/review", follow_redirects=False).status_code == 200


@pytest.mark.all_databases
def test_role_follows_the_claim_at_each_sign_in(helpline, sign_in):
    assert "sign-in/provider" in TestClient(helpline.client.app).get("/console/").text
    first, response = sign_in("u1", name="陳美玲", groups=["volunteers", "leads"])
    assert (response.status_code, response.url.path) == (200, "/console/audit")
    assert "陳美玲" in response.text
    second, response = sign_in("u1", name="Renamed", userinfo_only={"groups": ["volunteers"]})
    assert (response.status_code, is_signed_in(first), is_signed_in(second)) == (403, False, True)
    third, response = sign_in("u1", groups=["finance"])
    assert "oidc.roles" in response.text
    assert (is_signed_in(second), is_signed_in(third)) == (False, False)


def test_name_claim_never_opens_another_account(helpline, sign_in):
    StaffClient(helpline, "admin", name="Night Lead")
    for subject, expected in (("u2", "night lead (2)"), ("u3", "night lead (3)")):
        browser, _ = sign_in(subject, name="night: lead", groups="volunteers")
        assert expected in browser.get("/console/review").text
        assert browser.get("/console/admin").status_code == 403


def test_provider_account_has_no_local_credentials_and_can_be_disabled(
    helpline, sign_in, run_cli, monkeypatch
):
    monkeypatch.setenv("WAKEFUL_DATABASE_URL", helpline.settings.database_url.get_secret_value())
    browser, response = sign_in("u4", name="Sam", groups=["leads"])
    form = {"csrf": re.search(r'name="csrf" value="(\w+)"', response.text)[1], "new": "x" * 12}
    for path in ("account", "account/authenticator"):
        assert browser.post(f"/console/{path}", data=form).status_code == 422
    assert "provider" in run_cli("users", "reset", "Sam", expect_failure=True)
    run_cli("users", "disable", "Sam")
    assert not is_signed_in(browser)
    assert "disabled" in sign_in("u4", groups=["leads"])[1].text
    run_cli("users", "enable", "Sam")
    assert is_signed_in(sign_in("u4", groups=["leads"])[0])


def test_callback_works_once_and_only_in_the_browser_that_began(helpline, authorize):
    browser, callback_url = authorize("u5", name="Kim", groups=["leads"])
    other_browser, _ = authorize("u6", name="Lee", groups=["leads"])
    assert other_browser.get(callback_url).status_code == 400
    copy = TestClient(helpline.client.app, cookies=dict(browser.cookies))
    assert browser.get(callback_url).status_code == 200
    assert "invalid_grant" in copy.get(callback_url).text
    assert (is_signed_in(other_browser), is_signed_in(copy)) == (False, False)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"edit_url": lambda url: url.replace("scope=", "scope=unknown+")}, "did not sign you in"),
        ({"edit_url": lambda url: re.sub("challenge=.", "challenge=~", url)}, "invalid_grant"),
        ({"edit_url": lambda url: url.replace("nonce=", "nonce=other")}, "ID token validation"),
    ],
)
def test_failure_at_the_provider_is_explained(sign_in, options, expected):
    browser, response = sign_in("u7", name="Kim", groups=["leads"], **options)
    assert expected in response.text
    assert not is_signed_in(browser)


def test_local_sign_in_is_offered_while_the_provider_is_down(open_helpline, oidc_settings):
    oidc = {**oidc_settings, "issuer": f"http://127.0.0.1:{find_free_port()}"}
    helpline = open_helpline(public_url=PUBLIC_URL, oidc=oidc)
    response = helpline.client.get("/console/sign-in/provider")
    assert (response.status_code, "ConnectError" in response.text) == (502, True)
    assert 'name="password"' in response.text


def test_check_finds_a_wrong_secret_and_missing_local_protection(helpline, oidc_settings):
    deployment = Deployment(helpline.settings, database=helpline.service.database)
    assert [finding.status for finding in check_provider(deployment)] == [Status.OK]
    settings = Settings(public_url=PUBLIC_URL, oidc={**oidc_settings, "client_secret": "wrong"})
    [failure] = check_provider(Deployment(settings))
    assert (failure.status, "invalid_client" in failure.text) == (Status.FAILED, True)
    assert "while the provider is down" in next(check_second_factor(deployment)).text
    StaffClient(helpline, "supervisor")
    assert "without an authenticator: 1" in next(check_second_factor(deployment)).text


@pytest.mark.parametrize(
    ("role_claim", "claims", "expected"),
    [
        ("realm_access.roles", {"realm_access": {"roles": ["leads"]}}, "supervisor"),
        ("https://example.org/roles", {"https://example.org/roles": ["leads"]}, "supervisor"),
        ("roles", {"roles": {"volunteers": {}}}, "counselor"),
        ("groups", {"groups": "former-leads"}, None),
        ("groups.names", {"groups": 7}, None),
    ],
)
def test_role_claim_shapes(oidc_settings, role_claim, claims, expected):
    assert select_role(claims, OidcSettings(**oidc_settings, role_claim=role_claim)) == expected


def test_unsafe_or_incomplete_settings_are_refused(oidc_settings):
    with pytest.raises(ValidationError, match="https"):
        OidcSettings(**{**oidc_settings, "issuer": "http://id.example.org"})
    with pytest.raises(ValidationError, match="public_url"):
        Settings(oidc=oidc_settings)
