"""No seeker, destination or backup delays or hides another seeker's alert."""

import itertools
import threading

import pytest

from support.helpline import CALM, RISK
from support.loopback import wait_until
from support.staff import list_api_alerts, post_staff_action
from wakeful.runtime.time_sharing import MAX_OVERRUN_COUNT, QUANTUM_SECONDS, TimeSharing
from wakeful.store import outbox
from wakeful_models.core.preemption import allow_preemption

ATTEMPT = "I just took all my pills"


def list_undelivered_alerts(helpline):
    with helpline.service.database.read() as connection:
        return [alert.type for alert in outbox.list_undelivered_alerts(connection, 10)]


@pytest.mark.all_databases
def test_long_pastes_never_run_in_the_fast_pool(helpline):
    sizes = {"long": 200_000, "longer": 200_000, "medium": 3_000}
    ids = {
        name: helpline.post_turn("a " * (size // 2), conversation=name)["session_id"]
        for name, size in sizes.items()
    }
    risk_id = helpline.post_turn(RISK)["session_id"]
    analysis = helpline.service.analysis
    while jobs := analysis.find_fast_jobs([], 1):
        jobs[0].run()
    assert [turn.session_id for turn in helpline.list_turns() if turn.analyzed] == [risk_id]
    assert analysis.find_deferred_jobs([], 2)[0].session_ids == [ids["medium"]]
    assert analysis.find_deferred_jobs([ids["long"]], 1)[0].session_ids == [ids["medium"]]
    assert analysis.find_deferred_jobs([ids["medium"]], 1) == []


def test_slow_jobs_hold_no_thread_that_an_alert_needs(helpline, analyzer, monkeypatch):
    """Every message but the disclosure takes the models unlimited time, whatever its length."""
    encode, is_released = analyzer.turn_pipeline.encode, threading.Event()

    def encode_slowly(texts):
        while texts != [RISK] and not is_released.is_set():
            encode([CALM])
        return encode(texts)

    monkeypatch.setattr(analyzer.turn_pipeline, "encode", encode_slowly)
    for number in range(MAX_OVERRUN_COUNT + 6):
        helpline.post_turn(CALM * 10, conversation=f"slow-{number}")
    helpline.now += 1
    helpline.post_turn(RISK)
    helpline.service.start()
    try:
        wait_until(lambda: helpline.crm.list_event_types() == ["risk.raised"])
    finally:
        is_released.set()
    wait_until(lambda: all(turn.analyzed for turn in helpline.list_turns()))


def test_demoted_job_waits_for_a_new_one_but_is_not_starved():
    cpu_clock = itertools.count(0, 2 * QUANTUM_SECONDS).__next__
    is_demoted, steps = threading.Event(), []
    time_sharing = TimeSharing(2, is_demoted.set, cpu_clock)

    def run_overrunning_job():
        with time_sharing.run_job(is_deferred=False):
            allow_preemption()
            steps.append("overrun")

    with time_sharing.run_job(is_deferred=False):
        with time_sharing.run_job(is_deferred=True):
            waiting = threading.Thread(target=run_overrunning_job)
            waiting.start()
            is_demoted.wait()
            # Only the first demoted job resumes on a timeout, and that is the enclosing one.
            waiting.join(0.4)
            steps.append("deferred")
        waiting.join()
    assert steps == ["deferred", "overrun"]


@pytest.mark.all_databases
def test_repeated_attempt_reports_are_coalesced_until_acknowledged(helpline):
    def report_attempt(count):
        for _ in range(count):
            helpline.post_turn(ATTEMPT)
            alerts = list_api_alerts(helpline)
        return alerts, helpline.crm.list_event_types().count("risk.raised")

    [first], _ = report_attempt(1)
    [latest], event_count = report_attempt(5)
    assert event_count == 1
    post_staff_action(helpline, first["session_id"], "acknowledge", last_alert=first["id"])
    assert list_api_alerts(helpline) == [latest]
    post_staff_action(helpline, latest["session_id"], "acknowledge", last_alert=latest["id"])
    [_], event_count = report_attempt(1)
    assert event_count == 2
    helpline.now += 301
    [_], event_count = report_attempt(2)
    assert event_count == 3


@pytest.mark.all_databases
def test_rejected_alert_keeps_retrying_is_listed_and_blocks_nothing(helpline):
    helpline.crm.build_response = lambda event: (400 if event["type"] == "risk.raised" else 200, {})
    helpline.post_turn(RISK)
    for seconds in (0, 5, 5, 5, 61):
        helpline.advance_clock(seconds)
    assert helpline.crm.list_event_types() == ["follow_up.needed", "session.closed"]
    assert list_undelivered_alerts(helpline) == ["risk.raised"]
    helpline.crm.build_response = lambda event: (200, {})
    with helpline.service.database.write() as connection:
        assert outbox.retry_now(connection, None, helpline.now) == 1
    helpline.run_pending_jobs()
    assert helpline.crm.list_event_types()[-1] == "risk.raised"
    assert list_undelivered_alerts(helpline) == []


@pytest.mark.all_databases
def test_retry_after_on_a_record_does_not_hold_an_alert(helpline):
    held = (429, {"Retry-After": "3600"})
    helpline.crm.build_response = lambda e: held if e["type"] == "session.closed" else (200, {})
    helpline.post_turn(CALM)
    helpline.post_turn("I am listening.", "counselor")
    helpline.advance_past_idle_timeout()
    helpline.post_turn(RISK, second=1)
    helpline.run_pending_jobs()
    assert helpline.crm.list_event_types() == ["risk.raised", "follow_up.needed"]


def test_erasure_during_a_backup_is_pending_and_blocks_no_writer(helpline):
    database = helpline.service.database
    helpline.post_turn("zebrafish")
    with database.snapshot() as connection:
        connection.exec_driver_sql("SELECT count(*) FROM turns").all()
        assert helpline.client.delete("/v1/conversations/c1").is_success
        assert database.is_truncation_pending
        helpline.post_turn(RISK, conversation="other")
    helpline.advance_clock(1)
    assert not database.is_truncation_pending
    assert not any(b"zebrafish" in file.read_bytes() for file in database.file.parent.glob("*.db*"))
