import pytest

from support.crms import Salesforce
from support.helpline import RISK, THOUGHTS
from support.outbox import (
    count_pending_events,
    list_dead_letter_failures,
    post_latest_session_action,
    reconfigure,
    replay_dead_letters,
    run_retries,
)
from support.stub_server import DROP_CONNECTION


@pytest.fixture
def salesforce():
    with Salesforce() as server:
        yield server


@pytest.fixture
def helpline(send_to, salesforce):
    return send_to("https://wakeful.example.org/", sf=salesforce.build_settings())


def fail_upserts(salesforce, reply):
    salesforce.fault = lambda call: reply if call.method == "PATCH" else None


def test_a_session_is_one_record_with_mapped_values(helpline, salesforce):
    session_id = helpline.post_turn(RISK, external_ref="case-7")["session_id"]
    helpline.run_pending_jobs()
    record = salesforce.records[session_id]
    assert (record["Risk_Level__c"], record["Source__c"]) == ("Imminent", "Wakeful")
    record.update(Source__c="Edited by staff", Confirmed_Tags__c="Anxiety")
    helpline.advance_past_idle_timeout()
    assert (record["Source__c"], record["Confirmed_Tags__c"]) == ("Edited by staff", "Anxiety")
    post_latest_session_action(
        helpline, "tags", tags=["abuse_physical", "abuse_sexual", "grief", "suicide"]
    )
    assert list(salesforce.records) == [session_id]
    assert sorted(record["Confirmed_Tags__c"].split(";")) == ["Abuse", "Suicide"]
    assert (record["Case_Reference__c"], record["Ending__c"]) == ("case-7", "unanswered")
    assert record["Console_Link__c"] == f"https://wakeful.example.org/console/sessions/{session_id}"
    assert salesforce.sign_in_count == 1


@pytest.mark.parametrize(
    ("changes", "on_create"), [({}, "FALSE"), ({"assign_on_create": 1}, "TRUE")]
)
def test_update_never_runs_assignment_rules(send_to, salesforce, changes, on_create):
    helpline = send_to(sf=salesforce.build_settings(**changes))
    for text in (THOUGHTS, RISK):
        helpline.post_turn(text)
        helpline.run_pending_jobs()
    upserts = [call for call in salesforce.calls if call.method == "PATCH"]
    assert [call.headers["Sforce-Auto-Assign"] for call in upserts] == [on_create, "FALSE"]


def test_expired_token_is_renewed_at_once(helpline, salesforce):
    helpline.post_turn(THOUGHTS)
    helpline.run_pending_jobs()
    salesforce.token = "another"
    session_id = helpline.post_turn(RISK)["session_id"]
    helpline.run_pending_jobs()
    assert (salesforce.records[session_id]["Risk_Level__c"], salesforce.sign_in_count) == (
        "Imminent",
        2,
    )


def test_lasting_401_signs_in_once_an_attempt(helpline, salesforce):
    fail_upserts(salesforce, (401, []))
    helpline.post_turn(RISK)
    run_retries(helpline, 1)
    assert (salesforce.sign_in_count, count_pending_events(helpline)) == (3, {"sf": 1})


def test_wrong_secret_costs_no_event(helpline, salesforce, caplog):
    salesforce.secret = "changed"
    helpline.post_turn(RISK)
    run_retries(helpline, 4)
    salesforce.secret = "sf-secret"
    run_retries(helpline, 1)
    assert len(salesforce.records) == 1
    assert "HTTP 400 at sign-in" in caplog.text
    assert "sf-secret" not in caplog.text


def test_transient_faults_are_retried(helpline, salesforce):
    helpline.post_turn(RISK)
    for reply in [
        (400, [{"errorCode": "UNABLE_TO_LOCK_ROW", "message": "", "fields": []}]),
        (403, [{"errorCode": "REQUEST_LIMIT_EXCEEDED", "message": ""}]),
        (503, "<html>Maintenance</html>"),
        DROP_CONNECTION,
    ]:
        fail_upserts(salesforce, reply)
        run_retries(helpline, 4)
        assert count_pending_events(helpline) == {"sf": 1}
    salesforce.clear_fault()
    run_retries(helpline, 1)
    assert (
        len(salesforce.records),
        count_pending_events(helpline),
        list_dead_letter_failures(helpline),
    ) == (1, {}, [])


def test_several_matches_are_no_success(helpline, salesforce):
    fail_upserts(salesforce, (300, ["/a01", "/a02"]))
    helpline.post_turn(RISK)
    run_retries(helpline, 2)
    assert list_dead_letter_failures(helpline) == ["several records have this session's id"]


def test_replay_never_puts_an_older_level_over_a_newer(helpline, salesforce):
    salesforce.fields["Risk_Level__c"].remove("Elevated")
    session_id = helpline.post_turn(THOUGHTS)["session_id"]
    run_retries(helpline, 2)
    cause = "HTTP 400 INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST Risk_Level__c"
    assert list_dead_letter_failures(helpline) == [cause]
    helpline.post_turn(RISK)
    helpline.run_pending_jobs()
    salesforce.fields["Risk_Level__c"].append("Elevated")
    replay_dead_letters(helpline)
    assert salesforce.records[session_id]["Risk_Level__c"] == "Imminent"
    assert (count_pending_events(helpline), list_dead_letter_failures(helpline)) == ({}, [])


def test_replay_uses_the_corrected_mapping(send_to, salesforce):
    helpline = send_to(sf=salesforce.build_settings(fields={"Risk__c": "risk.level"}, values={}))
    session_id = helpline.post_turn(RISK)["session_id"]
    run_retries(helpline, 2)
    assert list_dead_letter_failures(helpline) == ["HTTP 400 INVALID_FIELD"]
    reconfigure(helpline, destinations={"sf": salesforce.build_settings()})
    replay_dead_letters(helpline)
    assert salesforce.records[session_id]["Risk_Level__c"] == "Imminent"
