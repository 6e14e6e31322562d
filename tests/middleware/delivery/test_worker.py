import json
from datetime import UTC, datetime

import pytest

from support.helpline import CALM, QUESTION, RISK
from support.loopback import find_free_port
from wakeful.integrations.http_client import parse_retry_after

pytestmark = pytest.mark.all_databases


def close_calm_session(helpline):
    helpline.post_turn(CALM)
    helpline.post_turn("I am listening.", role="counselor")
    helpline.advance_past_idle_timeout()


def post_private_chat(helpline):
    fields = {"conversation": "+15550100", "external_ref": "case-7"}
    helpline.post_turn(QUESTION, role="counselor", **fields)
    helpline.post_turn("yeah", id="wamid.15550100", **fields)
    helpline.post_turn("my stepdad hits me when he is drunk", **fields)
    helpline.post_turn("I believe you.", role="counselor", **fields)
    helpline.post_turn("gtg", **fields)
    helpline.advance_past_idle_timeout()
    return json.dumps(helpline.crm.accepted)


PRIVATE = ("15550100", "yeah", "stepdad", QUESTION, "gtg")


def test_events_contain_no_text_or_phone_number(helpline):
    sent = post_private_chat(helpline)
    assert {"risk.raised", "safeguarding.raised", "session.closed"} <= set(
        helpline.crm.list_event_types()
    )
    assert "case-7" in sent
    assert [private for private in PRIVATE if private in sent] == []


def test_text_and_ids_can_be_configured_in(open_helpline):
    helpline = open_helpline(crm_settings={"include_text": True, "include_conversation_id": True})
    sent = post_private_chat(helpline)
    assert all(private in sent for private in PRIVATE)


def test_outage_keeps_ids_and_order_through_a_restart(helpline):
    helpline.crm.build_response = lambda event: (503, {})
    helpline.post_turn(RISK)
    helpline.advance_past_idle_timeout()
    helpline.advance_clock(5)
    helpline.restart()
    helpline.crm.build_response = lambda event: (200, {})
    helpline.advance_clock(30)
    assert helpline.crm.list_event_types() == ["risk.raised", "follow_up.needed", "session.closed"]
    assert [event["data"]["sequence"] for event in helpline.crm.accepted] == [1, 2, 3]
    attempt_ids = [event["id"] for event in helpline.crm.requests if event["type"] == "risk.raised"]
    assert (len(attempt_ids), len(set(attempt_ids))) == (3, 1)


def test_one_sessions_failure_delays_no_other(helpline):
    failing_id = helpline.post_turn(RISK, conversation="a")["session_id"]
    helpline.crm.build_response = lambda event: (
        500 if event["data"]["session_id"] == failing_id else 200,
        {},
    )
    other = helpline.post_turn(RISK, conversation="b")["session_id"]
    helpline.run_pending_jobs()
    assert [data["session_id"] for data in helpline.crm.list_event_data("risk.raised")] == [other]


def test_retry_after_is_respected(helpline):
    helpline.crm.build_response = lambda event: (429, {"Retry-After": "20"})
    helpline.post_turn(RISK)
    helpline.run_pending_jobs()
    helpline.crm.build_response = lambda event: (200, {})
    helpline.advance_clock(19)
    assert len(helpline.crm.requests) == 1
    helpline.advance_clock(2)
    assert helpline.crm.list_event_types() == ["risk.raised"]


def test_alert_is_retried_sooner_than_a_record(helpline):
    helpline.crm.build_response = lambda event: (503, {})
    close_calm_session(helpline)
    helpline.post_turn(RISK, conversation="other")
    helpline.run_pending_jobs()
    helpline.crm.build_response = lambda event: (200, {})
    helpline.advance_clock(1)
    assert helpline.crm.list_event_types() == ["risk.raised"]


def test_alert_expedites_the_preceding_record(helpline):
    helpline.crm.build_response = lambda event: (503, {})
    close_calm_session(helpline)
    helpline.crm.build_response = lambda event: (200, {})
    helpline.post_turn(RISK, second=1)
    helpline.run_pending_jobs()
    assert helpline.crm.list_event_types()[:2] == ["session.closed", "risk.raised"]


def test_redirect_is_a_failure(helpline):
    helpline.crm.build_response = lambda event: (307, {"Location": helpline.crm.url})
    helpline.post_turn(RISK)
    helpline.run_pending_jobs()
    assert (len(helpline.crm.requests), helpline.crm.accepted) == (1, [])


def test_refused_record_becomes_a_dead_letter_and_replays_under_its_id(helpline):
    helpline.crm.build_response = lambda event: (422, {})
    close_calm_session(helpline)
    helpline.advance_clock(5)
    helpline.advance_clock(15)
    [dead_letter] = helpline.client.get("/v1/dead-letters").json()
    assert (dead_letter["type"], dead_letter["last_failure"]) == ("session.closed", "HTTP 422")
    helpline.crm.build_response = lambda event: (200, {})
    assert helpline.client.post(f"/v1/dead-letters/{dead_letter['id']}/replay").status_code == 200
    helpline.run_pending_jobs()
    assert helpline.crm.accepted[-1]["id"] == dead_letter["id"]
    assert helpline.client.post(f"/v1/dead-letters/{dead_letter['id']}/replay").status_code == 404


def test_unreachable_crm_gives_a_dead_letter_after_three_days(open_helpline):
    helpline = open_helpline(crm_settings={"url": f"http://127.0.0.1:{find_free_port()}"})
    helpline.post_turn(RISK)
    helpline.run_pending_jobs()
    for hours, expected in ((71, []), (2, ["ConnectError"])):
        helpline.now += hours * 3600
        helpline.run_pending_jobs()
        dead_letters = helpline.client.get("/v1/dead-letters").json()
        assert [dead_letter["last_failure"] for dead_letter in dead_letters] == expected


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("7", 7), ("Sat, 02 Jan 2027 00:01:00 GMT", 60), ("soon", None), ("-1", None), ("", None)],
)
def test_retry_after_forms(header, seconds):
    assert parse_retry_after(header, datetime(2027, 1, 2, tzinfo=UTC)) == seconds
