"""An action applies to what its author saw, and repeating it changes nothing."""

import re

import pytest

from support.helpline import CALM, RISK, THOUGHTS
from support.staff import StaffClient, list_api_alerts, post_staff_action

ABUSE = "my stepdad hits me every night and I am scared to go home"


def read_versions(staff_client, path, form_marker):
    """Return the hidden fields of the form whose opening tag contains `form_marker`."""
    form = staff_client.get_page(path).split(form_marker)[1].split("</form>")[0]
    return dict(re.findall(r'type="hidden" name="(\w+)" value="(\w*)"', form))


def post_and_analyze(helpline, text):
    session_id = helpline.post_turn(text)["session_id"]
    helpline.run_pending_jobs()
    return session_id


def list_reasons(helpline):
    return [alert["reason"] for alert in list_api_alerts(helpline)]


@pytest.mark.all_databases
def test_override_resolves_the_alerts_seen_but_not_a_disclosure_made_meanwhile(helpline):
    path, counselor = f"sessions/{post_and_analyze(helpline, THOUGHTS)}", StaffClient(helpline)
    form = read_versions(counselor, path, '/override"') | {"level": "no_signal", "reason": "Lyric"}
    post_and_analyze(helpline, RISK)
    for _ in range(2):
        page = counselor.submit_form(f"{path}/override", **form)
    assert page.count("Risk changed") == 1
    assert helpline.get_result()["risk"]["level"] == "imminent"
    assert set(list_reasons(helpline)) == {"imminent"}

    assert counselor.post(f"{path}/override", **form | {"reason": "Other"}).status_code == 409
    helpline.now += 1
    counselor.submit_form(f"{path}/override", **form | read_versions(counselor, path, '/override"'))
    helpline.advance_clock(125)
    assert list_reasons(helpline) == []
    assert "alert.escalated" not in helpline.crm.list_event_types()


@pytest.mark.parametrize("is_dismissed", [False, True])
def test_abuse_disclosed_after_an_overridden_abuse_alert_alerts(helpline, is_dismissed):
    session_id = post_and_analyze(helpline, ABUSE)
    form = {"level": "no_signal", "reason": "A film", "dismiss_safeguarding": is_dismissed}
    post_staff_action(helpline, session_id, "override", **form)
    helpline.post_turn("I see", "counselor")
    assert bool(helpline.get_result()["safeguarding"]) != is_dismissed
    assert list_reasons(helpline) == []
    for _ in range(2):
        post_and_analyze(helpline, f"for real, {ABUSE}")
    assert list_reasons(helpline).count("danger_abuse") == 1
    assert helpline.crm.list_event_types().count("safeguarding.raised") == 2
    assert {item["turn"] for item in helpline.get_result()["safeguarding"]} == {2}


@pytest.mark.all_databases
def test_tags_conflict_with_a_newer_turn_or_confirmation(helpline):
    path = f"sessions/{post_and_analyze(helpline, CALM)}/tags"
    first, second = (StaffClient(helpline, name=name) for name in ("first", "second"))
    form = read_versions(first, path, 'id="tags"')
    helpline.post_turn(RISK)
    assert first.post(path, tags=["other"], **form).status_code == 409
    assert helpline.get_result()["status"] == "open"

    first_form, second_form = (read_versions(user, path, 'id="tags"') for user in (first, second))
    for _ in range(2):
        first.submit_form(path, tags=["suicide"], **first_form)
        helpline.run_pending_jobs()
    conflict = second.post(path, tags=["grief"], **second_form)
    assert (conflict.status_code, "first has confirmed" in conflict.text) == (409, True)
    second.submit_form(path, tags=["grief"], **read_versions(second, path, 'id="tags"'))
    helpline.run_pending_jobs()
    events = helpline.crm.list_event_data("tags.confirmed")
    assert [data["confirmed_tags"] for data in events] == [["suicide"], ["grief"]]


def test_repeated_second_opinion_leaves_the_record(open_helpline):
    helpline = open_helpline(console={"blind_share": 1})
    path = f"sessions/{post_and_analyze(helpline, THOUGHTS)}/tags"
    first, second = (StaffClient(helpline, name=name) for name in ("first", "second"))
    first.submit_form(path, tags=["suicide"])
    form = read_versions(second, path, 'id="tags"')
    for _ in range(2):
        second.submit_form(path, tags=["grief"], **form)
    assert helpline.get_result()["confirmed_tags"] == ["suicide"]
