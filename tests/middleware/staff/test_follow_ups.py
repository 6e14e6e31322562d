import pytest

from support.helpline import RISK, THOUGHTS
from support.staff import StaffClient, list_api_alerts, post_staff_action

ABUSE = "my stepdad hits me every night and I am scared to go home"


def close_session(helpline, text, **fields):
    session_id = helpline.post_turn(text)["session_id"]
    helpline.post_turn("Take care, goodbye", "counselor", **fields)
    post_staff_action(helpline, session_id, "tags")
    post_staff_action(helpline, session_id, "acknowledge", last_alert=10**9)
    return session_id


def list_reasons_after(helpline, hours):
    helpline.now += hours * 3_600
    helpline.advance_clock(1)
    return [alert["reason"] for alert in list_api_alerts(helpline)]


def test_safeguarding_concern_asks_for_a_follow_up_within_a_day(helpline):
    session_id = close_session(helpline, ABUSE, counselor="has no account")
    assert "danger_abuse" in helpline.get_result()["follow_up"]
    assert "danger_abuse" in helpline.crm.list_event_data("follow_up.needed")[0]["reasons"]
    assert f'"pinned-{session_id}' in StaffClient(helpline).get_page()
    assert list_reasons_after(helpline, 23) == []
    assert list_reasons_after(helpline, 1) == ["follow_up_overdue"]


@pytest.mark.all_databases
def test_overdue_follow_up_escalates_once_per_due_time_until_it_is_done(helpline):
    owner = StaffClient(helpline)
    session_id = close_session(helpline, RISK, counselor="counselor")
    assert f"own_pinned-{session_id}" in owner.get_page()
    assert list_reasons_after(helpline, 0.9) == []
    assert list_reasons_after(helpline, 0.1) == list_reasons_after(helpline, 1)
    assert "Overdue by" in owner.get_page()
    for _ in range(2):
        post_staff_action(helpline, session_id, "follow-up-attempt", done="No one", retry_hours=4)
    assert list_reasons_after(helpline, 3) == []
    assert list_reasons_after(helpline, 1) == ["follow_up_overdue"]
    escalations = helpline.crm.list_event_data("alert.escalated")
    assert [data["reasons"] for data in escalations] == [["follow_up_overdue"]] * 2

    for _ in range(2):
        home = owner.submit_form(f"sessions/{session_id}/follow-up", done="Safe now", version=1)
    assert session_id not in home
    page = owner.get_page(f"sessions/{session_id}")
    assert (page.count("No one"), page.count("Safe now")) == (1, 1)
    assert list_reasons_after(helpline, 48) == []


def test_follow_up_stays_open_if_its_risk_rose_while_the_note_was_typed(helpline):
    session_id, counselor = close_session(helpline, THOUGHTS), StaffClient(helpline)
    post_staff_action(helpline, session_id, "override", level="imminent", reason="Phoned us")
    page = counselor.submit_form(f"sessions/{session_id}/follow-up", done="Texted", version=1)
    assert "Texted" in page
    assert "Follow-up needed" in page
    assert "follow_up_overdue" in list_reasons_after(helpline, 1)
