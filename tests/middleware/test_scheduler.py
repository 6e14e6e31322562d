from datetime import datetime, timedelta

import pytest

from support.helpline import CALM, RISK
from support.loopback import wait_until

pytestmark = pytest.mark.all_databases


def test_session_closes_once_after_the_idle_time(helpline):
    helpline.post_turn(CALM)
    helpline.advance_clock(40)
    helpline.post_turn("Tell me more.", role="counselor")
    helpline.advance_clock(59)
    assert helpline.get_result()["status"] == "open"
    helpline.advance_clock(2)
    helpline.restart()
    helpline.advance_past_idle_timeout()
    assert helpline.get_result()["close_reason"] == "inactivity"
    assert helpline.crm.list_event_types() == ["session.closed"]


def test_inactivity_counts_from_receipt_and_not_from_the_date(helpline):
    helpline.post_turn(CALM, second=-86_400)
    helpline.advance_clock(30)
    assert helpline.get_result()["status"] == "open"


def test_goodbye_after_a_plan_needs_follow_up(helpline):
    helpline.post_turn(RISK)
    helpline.post_turn("Please stay with me.", role="counselor")
    helpline.post_turn("thank you, goodbye")
    helpline.advance_past_idle_timeout()
    [data] = helpline.crm.list_event_data("follow_up.needed")
    assert (data["departure"]["ending"], data["reasons"]) == ("completed", ["imminent"])


def test_seeker_whom_only_the_bot_answered_needs_follow_up(helpline):
    helpline.post_turn(CALM)
    helpline.post_turn("You are in the queue.", role="bot")
    helpline.advance_past_idle_timeout()
    assert helpline.crm.list_event_data("follow_up.needed")[0]["reasons"] == ["unanswered"]


def test_bot_only_session_needs_no_follow_up(helpline):
    helpline.post_turn("Welcome.", role="bot")
    helpline.advance_past_idle_timeout()
    assert helpline.crm.list_event_types() == ["session.closed"]


def test_our_downtime_does_not_count_as_the_seekers_silence(open_helpline):
    helpline = open_helpline(idle_seconds=300)
    helpline.post_turn(CALM)
    helpline.advance_clock(100)
    helpline.now += 3600
    helpline.restart()
    helpline.advance_clock(190)
    assert helpline.get_result()["status"] == "open"
    helpline.advance_clock(20)
    assert helpline.get_result()["status"] == "closed"


def test_backlog_has_time_to_arrive_after_downtime(open_helpline):
    helpline = open_helpline(idle_seconds=300)
    first = helpline.post_turn(CALM)
    helpline.advance_clock(299)
    helpline.now += 600
    helpline.restart()
    helpline.advance_clock(30)
    assert helpline.post_turn("still here", second=400)["session_id"] == first["session_id"]
    assert helpline.crm.list_event_types() == []


def test_turn_that_races_the_deadline_corrects_the_departure(helpline):
    helpline.post_turn(CALM)
    helpline.post_turn("What would help?", role="counselor")
    helpline.advance_past_idle_timeout()
    helpline.post_turn("sorry, I'm back. got to go now, bye", second=59)
    helpline.run_pending_jobs()
    assert helpline.crm.list_event_data("session.closed")[0]["departure"]["ending"] == "premature"
    assert helpline.crm.list_event_data("session.updated")[0]["departure"]["ending"] == "completed"


def test_failed_sweeps_show_in_health_and_recover(helpline):
    helpline.post_turn(CALM)
    helpline.run_sql("ALTER TABLE heartbeats RENAME TO away")
    helpline.advance_clock(70)
    health = helpline.client.get("/healthz")
    helpline.run_sql("ALTER TABLE away RENAME TO heartbeats")
    assert (health.status_code, health.json()["last_sweep_age_seconds"]) == (503, 70)
    helpline.advance_clock(90)
    assert helpline.get_result()["status"] == "closed"
    assert helpline.client.get("/healthz").status_code == 200


def test_deadlines_follow_a_backward_clock_step(helpline):
    helpline.post_turn(RISK)
    helpline.now -= 3_600
    helpline.advance_clock(1)
    assert helpline.crm.list_event_types() == ["risk.raised"]
    helpline.advance_clock(125)
    assert {"session.closed", "alert.escalated"} <= set(helpline.crm.list_event_types())


def test_sweeps_continue_after_a_backward_clock_step(open_helpline, monkeypatch):
    class SteppedDatetime(datetime):
        @classmethod
        def now(cls, tz=None):
            return super().now(tz) - timedelta(hours=1)

    helpline = open_helpline(idle_seconds=1)
    scheduler = helpline.service.scheduler
    scheduler.start()
    monkeypatch.setattr("apscheduler.schedulers.base.datetime", SteppedDatetime)
    for _ in range(3):
        helpline.now += 1
        wait_until(lambda: scheduler.last_sweep_age_seconds == 0)
