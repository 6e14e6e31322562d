"""What the pages show, without a browser."""

import re

import pytest

from support.helpline import CALM, RISK, THOUGHTS
from support.staff import StaffClient, create_invitation_path, list_api_alerts, post_staff_action
from wakeful.store import reports

ATTEMPT = "I just took an overdose"


def raise_alert(helpline, text, conversation, is_acknowledged=False):
    session_id = helpline.post_turn(text, conversation=conversation)["session_id"]
    helpline.run_pending_jobs()
    if is_acknowledged:
        post_staff_action(helpline, session_id, "acknowledge", last_alert=10**9)
    return session_id


def list_card_ids(html):
    return re.findall(r'<article id="\w+-card-([\w-]+)"', html)


@pytest.mark.all_databases
def test_attempts_and_escalations_come_first_and_every_alert_is_reachable(open_helpline):
    helpline = open_helpline(idle_seconds=900)
    escalated = raise_alert(helpline, THOUGHTS, "escalated")
    reminders = [raise_alert(helpline, RISK, f"waiting {n}", True) for n in range(4)]
    helpline.advance_clock(181)
    counselor = StaffClient(helpline)
    assert list_card_ids(counselor.get_alerts_html())[0] == escalated
    attempt = raise_alert(helpline, ATTEMPT, "attempt")
    imminent = [raise_alert(helpline, RISK, f"plan {n}") for n in range(4)]
    strip = counselor.get_alerts_html()
    assert list_card_ids(strip)[0] == list_api_alerts(helpline)[0]["session_id"] == attempt
    assert "All alerts (10)" in strip
    listed = list_card_ids(counselor.get_page("alerts"))
    assert listed[:6] == [attempt, *reversed(imminent), escalated]
    assert set(listed[6:]) == set(reminders)
    assert counselor.get_page("queue").count('class="flag alarm"') == 10
    assert "Imminent: Waiting for a reply" in counselor.get_page(f"sessions/{reminders[0]}")


def test_reminder_keeps_the_level_and_ends_with_the_reply(open_helpline):
    helpline = open_helpline(idle_seconds=900)
    raise_alert(helpline, RISK, "c1", is_acknowledged=True)
    counselor = StaffClient(helpline)
    for title, role in [("Waiting for a reply", "counselor"), ("Gone silent", "seeker")]:
        helpline.advance_clock(301)
        assert f"Imminent: {title}" in counselor.get_alerts_html()
        helpline.post_turn("I am here", role)
        assert list_api_alerts(helpline) == []


def test_returning_seeker_is_ranked_and_watched_by_prior_risk(open_helpline):
    helpline = open_helpline(idle_seconds=900)
    earlier = raise_alert(helpline, RISK, "returning", is_acknowledged=True)
    post_staff_action(helpline, earlier, "tags")
    post_staff_action(helpline, earlier, "follow-up", done="Her aunt has the pills")
    helpline.now += 600
    other = raise_alert(helpline, THOUGHTS, "other", is_acknowledged=True)
    returning = raise_alert(helpline, "hi again", "returning")
    helpline.post_turn("Hello, how are you?", "counselor", "returning")
    helpline.run_pending_jobs()
    counselor = StaffClient(helpline)
    home = counselor.get_page()
    assert home.index(returning) < home.index(other)
    assert "Her aunt has the pills" in counselor.get_page(f"sessions/{returning}")
    helpline.advance_clock(301)
    assert "Returning, was imminent: Gone silent" in counselor.get_page("alerts")


def test_failing_delivery_is_shown_with_its_session_and_retried_on_request(helpline):
    helpline.crm.build_response = lambda _: (503, {"Retry-After": "600"})
    session_id = raise_alert(helpline, RISK, "c1")
    counselor, supervisor = StaffClient(helpline), StaffClient(helpline, "supervisor")
    assert "Alerts have not reached" in counselor.get_alerts_html()
    assert f"undelivered-{session_id}" in counselor.get_page("alerts")
    page = supervisor.get_page("operations")
    assert session_id in page
    helpline.crm.build_response = lambda _: (204, {})
    [event_id] = re.findall(r'name="event_id" value="(\w+)">Retry now', page)
    supervisor.submit_form("operations/replay", event_id=event_id)
    helpline.run_pending_jobs()
    assert helpline.crm.list_event_types() == ["risk.raised"]
    assert "Alerts have not reached" not in counselor.get_alerts_html()
    assert "No delivery is failing" in supervisor.get_page("operations")


@pytest.mark.parametrize(
    ("status", "flag"), [("left", "Seeker has left"), ("blocked", "Replies blocked")]
)
def test_delivery_states_and_an_unreachable_seeker_are_shown(helpline, status, flag):
    path, counselor = f"sessions/{raise_alert(helpline, CALM, 'c1')}", StaffClient(helpline)
    helpline.post_turn("first", "counselor", delivery="delivered")
    body = {"conversation_id": "c1", "status": status}
    helpline.client.post("/v1/seeker-status", json=body).raise_for_status()
    helpline.post_turn("second", "counselor")
    page = counselor.get_page(path)
    assert (page.count("· delivered"), page.count("Not delivered")) == (1, 1)
    assert flag in counselor.get_page()
    helpline.post_turn("I am back")
    assert flag not in counselor.get_page(path)


def test_new_link_asks_first_and_a_reload_does_not_repeat_it(helpline):
    counselor, admin = StaffClient(helpline), StaffClient(helpline, "admin")
    admin.submit_form("admin/disable-user", name="counselor")
    question = admin.submit_form("admin/reset-user", name="counselor")
    assert "A new link enables it again" in question
    assert "Disabled" in admin.get_page("admin")
    form = {"name": "counselor", "version": re.findall(r'name="version" value="(\w+)"', question)}
    [link] = re.findall(r"/console/welcome/[\w-]+", admin.submit_form("admin/reset-user", **form))
    assert admin.post("admin/reset-user", **form).status_code == 409
    assert counselor.client.post(link).status_code == 200


def test_welcome_link_leads_to_choosing_a_password(helpline):
    link = create_invitation_path(helpline.service, "night", "counselor")
    assert "Choose a password" in helpline.client.post(link).text


@pytest.mark.all_databases
def test_audit_filter_matches_parts_ignoring_case(helpline):
    session_id = raise_alert(helpline, CALM, "case 7")
    supervisor = StaffClient(helpline, "supervisor", "Night Lead")
    supervisor.get_page(f"sessions/{session_id}")
    for query in ("night", "TRANSCRIPT", session_id[:8], "case 7"):
        assert "read a transcript" in supervisor.get_page(f"audit?about={query}"), query
    assert "read a transcript" not in supervisor.get_page("audit?about=%25")


@pytest.mark.all_databases
def test_failed_report_leaves_the_last_one_until_another_succeeds(helpline):
    supervisor = StaffClient(helpline, "supervisor")
    steps = [({"html": "first"}, "first"), ({"problem": "No sessions."}, "first")]
    for outcome, expected_html in [*steps, ({"html": "second"}, "second")]:
        helpline.now += 1
        with helpline.service.database.write() as connection:
            reports.replace_report_job(connection, None, None, "supervisor", helpline.now)
            reports.update_report_job(connection, helpline.now, helpline.now, **outcome)
        assert supervisor.get_page("report/file") == expected_html
        assert supervisor.get_page("report").count("Download the report") == 1


def test_each_role_has_its_own_pages(helpline):
    session = f"sessions/{raise_alert(helpline, CALM, 'c1')}"
    counseling = {"queue", "alerts", "hand-over", "review", session, f"{session}/tags"}
    paths_by_role = {
        "counselor": counseling,
        "supervisor": counseling | {"agreement", "report", "operations", "audit"},
        "admin": {"operations", "audit", "admin"},
    }
    for role, allowed_paths in paths_by_role.items():
        staff_client = StaffClient(helpline, role)
        for path in set().union(*paths_by_role.values()):
            assert staff_client.get(path).status_code == (200 if path in allowed_paths else 403)
