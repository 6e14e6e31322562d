import importlib
import pkgutil
import re

import pytest
from fastapi.testclient import TestClient

from support.helpline import CALM, RISK
from support.staff import StaffClient, create_invitation_path
from wakeful.console import pages

pytestmark = pytest.mark.all_databases

PASSWORD = "a long night shift"
ROUTES = [
    (method, re.sub(r"{\w+}", "x", route.path))
    for module in pkgutil.iter_modules(pages.__path__)
    if module.name != "session_context"
    for route in importlib.import_module(f"{pages.__name__}.{module.name}").router.routes
    for method in route.methods
    if not route.path.startswith(("/sign-in", "/welcome"))
]


def post_password(helpline, name, password, **fields):
    form = {"name": name, "password": password, **fields}
    return TestClient(helpline.client.app).post(
        "/console/sign-in", data=form, follow_redirects=False
    )


def test_no_page_or_action_works_signed_out(helpline):
    anonymous_client = TestClient(helpline.client.app, follow_redirects=False)
    for method, path in ROUTES:
        response = anonymous_client.request(method, f"/console{path}")
        to_sign_in = response.headers.get("location", "").startswith("/console/sign-in")
        assert response.status_code == 401 or to_sign_in, path


@pytest.mark.parametrize("role", ["supervisor", "admin"])
def test_no_action_works_without_its_form_token(helpline, role):
    staff_client = StaffClient(helpline, role)
    for path in (path for method, path in ROUTES if method == "POST"):
        assert staff_client.post(path[1:], csrf="stolen").status_code == 403, path


def test_form_from_another_site_is_refused(helpline):
    link = create_invitation_path(helpline.service, "night", "counselor")
    assert helpline.client.post(link, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


def test_link_signs_in_once_and_only_while_fresh(helpline):
    used, old = (
        create_invitation_path(helpline.service, name, "counselor") for name in ("used", "old")
    )
    assert helpline.client.get(used).status_code == 200
    assert [helpline.client.post(used).status_code for _ in range(2)] == [200, 410]
    helpline.now += 49 * 3_600
    assert helpline.client.post(old).status_code == 410


def test_password_signs_in_and_guessing_is_limited(helpline):
    staff_client = StaffClient(helpline, name="Night Lead")
    assert staff_client.post("account", new="short").status_code == 422
    staff_client.submit_form("account", new=PASSWORD)
    signed_in = post_password(helpline, " night lead", PASSWORD, then="//elsewhere.example")
    assert signed_in.headers["location"] == "/console/"
    assert "httponly" in signed_in.headers["set-cookie"].lower()
    status_codes = [post_password(helpline, "night lead", "wrong").status_code for _ in range(6)]
    assert status_codes == [401] * 5 + [429]
    assert post_password(helpline, "night lead", PASSWORD).status_code == 429
    helpline.now += 60
    assert post_password(helpline, "night lead", PASSWORD).status_code == 303


def test_disabling_an_account_signs_it_out_at_once(helpline):
    counselor, admin = StaffClient(helpline), StaffClient(helpline, "admin")
    admin.submit_form("admin/disable-user", name="counselor")
    assert counselor.get("live/alerts?seen=").status_code == 401
    assert admin.post("admin/disable-user", name="admin").status_code == 422


def test_token_can_be_limited_to_turns_and_revoked(helpline):
    admin = StaffClient(helpline, "admin")
    token = re.search(
        r"wkf_[\w-]+", admin.submit_form("admin/add-token", name="sms", scope="turns")
    )[0]
    assert token not in admin.get_page("admin")
    desk = TestClient(helpline.client.app, headers={"Authorization": f"Bearer {token}"})
    turn = {"conversation_id": "c1", "id": "m1", "role": "seeker", "text": CALM}
    assert desk.post("/v1/turns", json=turn).status_code == 200
    assert desk.get("/v1/conversations/c1").status_code == 403
    admin.submit_form("admin/revoke-token", name="sms")
    helpline.now += 1
    assert desk.post("/v1/turns", json=turn).status_code == 401


def test_audit_log_names_who_read_and_changed_but_nothing_of_the_seeker(helpline):
    session_id = helpline.post_turn(RISK, conversation="+15550100001")["session_id"]
    helpline.get_result("+15550100001")
    counselor = StaffClient(helpline, name="night")
    for _ in range(3):
        counselor.get_page(f"sessions/{session_id}")
    counselor.submit_form(
        f"sessions/{session_id}/override", level="elevated", reason="Pills are gone"
    )
    log = StaffClient(helpline, "admin").get_page(f"audit?about={session_id}")
    assert re.findall(r"</td><td>([^<]+)</td><td>([^<]+)</td>", log) == [
        ("night", "set risk to elevated"),
        ("night", "read a transcript"),
        ("settings: api_token", "read a result"),
    ]
    assert not re.search("5550100001|pills", log, re.IGNORECASE)


def test_only_the_panel_may_be_framed_and_only_by_the_named_desk(open_helpline):
    helpline = open_helpline(console={"embed_in": ["https://desk.example.org"]})
    helpline.post_turn(CALM)
    counselor = StaffClient(helpline)
    panel, home = counselor.get("panel?conversation=c1"), counselor.get("")
    assert "Confirm tags" in panel.text
    assert panel.headers["content-security-policy"].endswith("https://desk.example.org:443")
    assert home.headers["content-security-policy"].endswith("frame-ancestors 'none'")


def test_dead_letter_is_shown_and_replayed(helpline):
    helpline.crm.build_response = lambda body: (410, {})
    helpline.post_turn(RISK)
    helpline.run_pending_jobs()
    helpline.now += 7 * 86_400
    helpline.run_pending_jobs()
    admin = StaffClient(helpline, "admin")
    assert "HTTP 410" in admin.get_page("operations")
    helpline.crm.build_response = lambda body: (204, {})
    admin.submit_form("operations/replay")
    helpline.run_pending_jobs()
    assert helpline.crm.list_event_types() == ["risk.raised"]
