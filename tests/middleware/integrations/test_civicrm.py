import pytest

from support.crms import CiviCrm
from support.helpline import RISK, THOUGHTS
from support.outbox import count_pending_events, list_dead_letter_failures, run_retries
from support.stub_server import DROP_CONNECTION


@pytest.fixture
def civicrm():
    with CiviCrm() as server:
        yield server


@pytest.fixture
def helpline(send_to, civicrm):
    return send_to(civi=civicrm.build_settings())


@pytest.mark.parametrize("may_view", [True, False])
def test_a_session_is_one_activity_through_a_restart(helpline, civicrm, may_view):
    civicrm.may_view = may_view
    session_id = helpline.post_turn(THOUGHTS)["session_id"]
    helpline.run_pending_jobs()
    civicrm.activities[0]["subject"] = "Edited by staff"
    helpline.restart()
    helpline.post_turn(RISK)
    helpline.advance_past_idle_timeout()
    [activity] = civicrm.activities
    assert activity["Helpline.session_id"] == session_id
    assert (activity["Helpline.risk_level"], activity["subject"]) == ("imminent", "Edited by staff")
    assert "suicide" in activity["Helpline.suggested_tags"]


def test_lost_answer_makes_no_second_activity_and_lets_the_first_settle(helpline, civicrm):
    civicrm.fail_once("/save", DROP_CONNECTION)
    helpline.post_turn(THOUGHTS)
    helpline.run_pending_jobs()
    helpline.post_turn(RISK)
    run_retries(helpline, 3)
    assert len(civicrm.calls) == 2
    run_retries(helpline, 1, 60)
    assert [activity["Helpline.risk_level"] for activity in civicrm.activities] == ["imminent"]


def test_several_matches_get_no_third(helpline, civicrm):
    session_id = helpline.post_turn(RISK)["session_id"]
    civicrm.activities = [{"id": n, "Helpline.session_id": session_id} for n in (1, 2)]
    helpline.advance_past_idle_timeout()
    assert [row.get("Helpline.risk_level") for row in civicrm.activities] == ["imminent", None]


def test_missing_session_field_writes_nothing_and_becomes_a_dead_letter(helpline, civicrm):
    civicrm.fields.remove("Helpline.session_id")
    helpline.post_turn(RISK)
    run_retries(helpline, 7)
    assert (civicrm.activities, len(civicrm.calls)) == ([], 8)
    assert list_dead_letter_failures(helpline) == ["HTTP 500"]


def test_outage_does_not_count_towards_the_cap(helpline, civicrm):
    civicrm.fault = lambda call: (503, {"error_code": 0, "error_message": "Maintenance"})
    helpline.post_turn(RISK)
    run_retries(helpline, 10)
    civicrm.fail_once("/get", (500, ""))
    run_retries(helpline, 2)
    assert (len(civicrm.activities), list_dead_letter_failures(helpline)) == (1, [])


@pytest.mark.parametrize(
    "body",
    [
        {"values": [{"id": 1}], "errors": [{"message": "Bad"}], "is_blocking_error": True},
        {"values": [], "count": 0},
        {"values": [{}]},
        "<html>Sign in</html>",
    ],
)
def test_200_alone_is_no_success(helpline, civicrm, body):
    civicrm.fail_once("/save", (200, body))
    helpline.post_turn(RISK)
    helpline.run_pending_jobs()
    assert count_pending_events(helpline) == {"civi": 1}
    run_retries(helpline, 1, 121)
    assert len(civicrm.activities) == 1
