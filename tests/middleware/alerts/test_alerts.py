import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.helpline import CALM, RISK, THOUGHTS
from support.staff import StaffClient, list_api_alerts, post_staff_action
from wakeful_models.core.records import Role
from wakeful_policies.attention import update_pending_reply

pytestmark = pytest.mark.all_databases

ATTEMPT = "I just took an overdose"


@pytest.fixture
def helpline(open_helpline):
    return open_helpline(idle_seconds=900)


def list_alert_reasons(helpline):
    return [alert["reason"] for alert in list_api_alerts(helpline)]


def acknowledge_top_alert(helpline):
    newest = list_api_alerts(helpline)[0]
    post_staff_action(helpline, newest["session_id"], "acknowledge", last_alert=newest["id"])


def post_seeker_turns(helpline, *texts):
    for text in texts:
        session_id = helpline.post_turn(text)["session_id"]
        helpline.run_pending_jobs()
    return session_id


def test_each_rise_alerts_once(helpline):
    post_seeker_turns(helpline, THOUGHTS, THOUGHTS, RISK, RISK, ATTEMPT, "ok", ATTEMPT)
    assert list_alert_reasons(helpline) == ["attempt", "imminent", "elevated"]
    assert helpline.crm.list_event_types().count("risk.raised") == 3


def test_acknowledging_leaves_an_alert_that_came_meanwhile(helpline):
    session_id = post_seeker_turns(helpline, THOUGHTS)
    [displayed] = list_api_alerts(helpline)
    post_seeker_turns(helpline, RISK)
    post_staff_action(helpline, session_id, "acknowledge", last_alert=displayed["id"])
    assert list_alert_reasons(helpline) == ["imminent"]


def test_unacknowledged_alert_escalates_once_even_across_a_restart(helpline):
    post_seeker_turns(helpline, RISK)
    helpline.advance_clock(119)
    assert "alert.escalated" not in helpline.crm.list_event_types()
    helpline.restart()
    helpline.advance_clock(50)
    assert [data["reasons"] for data in helpline.crm.list_event_data("alert.escalated")] == [
        ["imminent"]
    ]
    assert "Escalated to you" in StaffClient(helpline, "supervisor").get_alerts_html()


def test_acknowledged_alert_does_not_escalate(helpline):
    post_seeker_turns(helpline, RISK)
    acknowledge_top_alert(helpline)
    helpline.advance_clock(170)
    assert helpline.crm.list_event_types() == ["risk.raised"]


def test_seeker_left_waiting_alerts_once_and_a_bot_is_no_reply(helpline):
    post_seeker_turns(helpline, THOUGHTS)
    acknowledge_top_alert(helpline)
    helpline.post_turn("Someone will be with you soon", "bot")
    helpline.post_turn(CALM, conversation="calm")
    helpline.run_pending_jobs()
    helpline.advance_clock(181)
    assert list_alert_reasons(helpline) == ["left_waiting"]
    acknowledge_top_alert(helpline)
    post_seeker_turns(helpline, "hello?")
    helpline.advance_clock(60)
    assert list_alert_reasons(helpline) == []


def test_silence_alerts_before_even_a_short_timeout(open_helpline):
    helpline = open_helpline(idle_seconds=60)
    post_seeker_turns(helpline, THOUGHTS)
    acknowledge_top_alert(helpline)
    helpline.post_turn("I am here. Can you tell me more?", "counselor")
    helpline.run_pending_jobs()
    helpline.advance_clock(45)
    assert list_alert_reasons(helpline) == ["gone_silent"]
    assert helpline.get_result()["status"] == "open"


@given(st.lists(st.sampled_from(Role)))
def test_reply_is_pending_since_the_first_unanswered_turn(roles):
    pending_reply, human_turns = (
        None,
        [(at, role) for at, role in enumerate(roles) if role != Role.BOT],
    )
    for at, role in enumerate(roles):
        pending_reply = update_pending_reply(pending_reply, role, at)
    if pending_reply is None:
        assert not human_turns
    else:
        assert pending_reply.by != human_turns[-1][1]
        last_reply = max((at for at, role in human_turns if role == pending_reply.by), default=-1)
        assert pending_reply.since == min(at for at, _ in human_turns if at > last_reply)


def test_override_is_recorded_holds_and_is_superseded_by_new_evidence(helpline):
    helpline.post_turn(RISK, second=5)
    session_id = post_seeker_turns(helpline, "that is a song lyric")
    post_staff_action(helpline, session_id, "override", level="no_signal", reason="A quotation")
    # Out of order, so every turn is applied again.
    helpline.post_turn("hello", second=-5)
    result = helpline.get_result()
    assert result["risk"]["level"] == "no_signal"
    assert result["override"]["by"].startswith("night lead")
    assert helpline.crm.list_event_types() == ["risk.raised"]
    post_seeker_turns(helpline, THOUGHTS)
    assert [data["reasons"] for data in helpline.crm.list_event_data("risk.raised")] == [
        ["imminent"],
        ["elevated"],
    ]
    assert "A quotation" not in str(helpline.crm.accepted)


def test_override_does_not_cover_a_turn_that_its_author_had_not_seen(helpline):
    session_id = post_seeker_turns(helpline, THOUGHTS)
    [displayed] = helpline.list_turns()
    post_seeker_turns(helpline, RISK)
    post_staff_action(
        helpline, session_id, "override", level="no_signal", reason="A joke", last_seen=displayed.id
    )
    assert helpline.get_result()["risk"]["level"] == "imminent"


def test_raising_the_level_alerts_and_asks_for_follow_up(helpline):
    session_id = post_seeker_turns(helpline, CALM)
    helpline.post_turn("I hear you", "counselor")
    post_staff_action(helpline, session_id, "override", level="elevated", reason="Told me by phone")
    post_staff_action(helpline, session_id, "tags", tags=["suicide"])
    assert helpline.crm.list_event_types() == [
        "risk.raised",
        "follow_up.needed",
        "session.closed",
        "tags.confirmed",
    ]


@pytest.mark.parametrize(("text", "reply"), [(THOUGHTS, True), (CALM, False)])
def test_session_stays_pinned_until_someone_records_what_was_done(helpline, text, reply):
    session_id, counselor = post_seeker_turns(helpline, text), StaffClient(helpline)
    if reply:
        helpline.post_turn("Take care, goodbye", "counselor")
    helpline.advance_past_idle_timeout()
    assert f"pinned-{session_id}" in counselor.get_page()
    assert counselor.post(f"sessions/{session_id}/follow-up", done="  ").status_code == 422
    assert session_id not in counselor.submit_form(
        f"sessions/{session_id}/follow-up", done="Called back"
    )
    assert "Called back" in counselor.get_page(f"sessions/{session_id}")


def test_queue_puts_risk_first_then_the_longest_wait(helpline):
    for name, text in [("answered", CALM), ("early", CALM), ("late", CALM), ("picture", "")]:
        helpline.post_turn(text, conversation=name)
        helpline.now += 1
    helpline.post_turn("I hear you", "counselor", "answered")
    helpline.post_turn(THOUGHTS, conversation="thoughts")
    helpline.post_turn(RISK, conversation="plan")
    helpline.run_pending_jobs()
    page = StaffClient(helpline).get_page()
    order = ["plan", "thoughts", "picture", "early", "late", "answered"]
    assert sorted(order, key=lambda name: page.index(f"<bdi>{name}<")) == order


def test_unread_turn_is_never_shown_as_no_signal_and_a_backlog_is_announced(helpline):
    post_seeker_turns(helpline, CALM)
    helpline.post_turn(RISK)
    counselor = StaffClient(helpline)
    assert "Not assessed" in counselor.get_page()
    helpline.now += 30
    helpline.service.scheduler.sweep()
    assert "Wakeful is behind" in counselor.get_alerts_html()


def test_returning_seeker_shows_their_earlier_risk(helpline):
    post_seeker_turns(helpline, THOUGHTS)
    helpline.advance_past_idle_timeout()
    post_seeker_turns(helpline, "hi again")
    assert "Returning, was elevated" in StaffClient(helpline).get_page()
