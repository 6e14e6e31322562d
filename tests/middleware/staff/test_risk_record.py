import json
import re

import pytest

from support.helpline import CALM, QUESTION, RISK, THOUGHTS
from support.staff import StaffClient
from wakeful.store.export import iter_stored_conversations

NOT_ASKED = dict.fromkeys(("thoughts", "plan", "means", "timeframe"), "not_asked")
PLAN = "打俾阿姨 <b>May</b>\nHand the pills to her"


class RecordClient:
    def __init__(self, helpline, text):
        self.helpline = helpline
        self.session_id = helpline.post_turn(text)["session_id"]
        self.path = f"/v1/sessions/{self.session_id}/record"

    def get_record(self):
        self.helpline.run_pending_jobs()
        return self.helpline.client.get(self.path).json()

    def confirm(self, seen=None, by="Ana", **statuses):
        body = {**NOT_ASKED, **statuses, "seen": seen or self.get_record()["version"]}
        return self.helpline.client.post(f"{self.path}/assessment?by={by}", json=body)

    def add_entry(self, kind="safety_plan", text=PLAN, request_id="r1"):
        body = {"kind": kind, "text": text, "request_id": request_id}
        return self.helpline.client.post(f"{self.path}/entries?by=Ana", json=body)


def test_statuses_follow_the_conversation(helpline):
    client = RecordClient(helpline, CALM)
    assert client.get_record()["statuses"] == NOT_ASKED
    helpline.post_turn(QUESTION, "counselor")
    assert client.get_record()["statuses"]["thoughts"] == "asked"
    helpline.post_turn("no")
    assert client.get_record()["statuses"]["thoughts"] == "denied"
    helpline.post_turn(RISK)
    assert client.get_record()["statuses"]["means"] == "disclosed"
    page = StaffClient(helpline).get_page(f"sessions/{client.session_id}")
    assert '<div class="disclosed" id="status-means">' in page


@pytest.mark.all_databases
def test_repeat_changes_nothing_and_a_stale_version_conflicts(helpline):
    client = RecordClient(helpline, CALM)
    seen = client.get_record()["version"]
    assert [client.confirm(seen, plan="denied").status_code for _ in range(2)] == [204, 204]
    conflict = client.confirm(seen, by="Ben", plan="disclosed")
    assert conflict.status_code == 409
    assert re.search("Ana.*plan denied", conflict.json()["detail"])
    assert [client.add_entry().status_code for _ in range(2)] == [204, 204]
    # A retry that was edited after a lost response is a new entry.
    client.add_entry(text="Edited")
    record = client.get_record()
    assert [entry["text"] for entry in record["entries"]] == [PLAN, "Edited"]
    assert record["statuses"]["plan"] == record["assessment"]["plan"] == "denied"
    reasons = [data["reasons"] for data in helpline.crm.list_event_data("record.updated")]
    assert reasons == [["assessment"], ["safety_plan"], ["safety_plan"]]


@pytest.mark.parametrize("first_text", [CALM, THOUGHTS])
def test_disclosure_while_the_form_is_open_is_not_overwritten(helpline, first_text):
    client = RecordClient(helpline, first_text)
    seen = client.get_record()["version"]
    helpline.post_turn(f"Honestly, {THOUGHTS}")
    helpline.run_pending_jobs()
    assert client.confirm(seen, thoughts="denied").status_code == 204
    assert client.get_record()["statuses"]["thoughts"] == "disclosed"
    page = StaffClient(helpline).get_page(f"sessions/{client.session_id}")
    assert "Changed by later messages: thoughts" in page
    client.confirm(thoughts="denied")
    assert client.get_record()["statuses"]["thoughts"] == "denied"


@pytest.mark.parametrize("include_text", [False, True])
def test_crm_gets_the_text_only_if_configured(open_helpline, include_text):
    helpline = open_helpline(crm_settings={"include_text": include_text})
    RecordClient(helpline, CALM).add_entry("emergency_call")
    helpline.advance_past_idle_timeout()
    for event_type in ("record.updated", "session.closed"):
        [entry] = helpline.crm.list_event_data(event_type)[0]["record"]["entries"]
        assert (entry["kind"], entry.get("text")) == (
            "emergency_call",
            PLAN if include_text else None,
        )
    assert ("May" in json.dumps(helpline.crm.requests)) == include_text


def test_kinds_come_from_the_settings_and_text_stays_text(open_helpline):
    helpline = open_helpline(record_kinds={"school": "通知學校"})
    client = RecordClient(helpline, CALM)
    for fields, expected in [
        ({}, "kind: use one of school"),
        ({"kind": "school", "text": " \n"}, "text:"),
        ({"kind": "school", "text": "x" * 20_001}, "20000"),
    ]:
        assert expected in client.add_entry(**fields).json()["detail"]
    client.add_entry("school")
    page = StaffClient(helpline).get_page(f"sessions/{client.session_id}")
    assert "<strong>通知學校</strong>" in page
    assert "&lt;b&gt;May" in page


@pytest.mark.all_databases
def test_record_obeys_retention_and_erasure(open_helpline):
    helpline = open_helpline(privacy={"retention_days": 1, "keep_for_training": True})
    client = RecordClient(helpline, CALM)
    client.add_entry()
    client.confirm(thoughts="disclosed")
    helpline.advance_past_idle_timeout()
    helpline.now += 86_400
    helpline.advance_clock(1)
    [entry] = client.get_record()["entries"]
    assert (entry["kind"], entry["text"]) == ("safety_plan", "")
    assert "retention" in client.add_entry(request_id="r2").json()["detail"]
    assert "Safety plan" in StaffClient(helpline).get_page(f"sessions/{client.session_id}")
    [copy] = iter_stored_conversations(helpline.service.database, {"suicide"})
    assert copy.labels["risk"] == "elevated"
    assert "May" not in copy.model_dump_json()
    assert helpline.client.delete("/v1/conversations/c1").json()["sessions"] == 1
    assert helpline.client.get(client.path).status_code == 404


def test_correction_is_exported_and_a_later_disclosure_withdraws_its_risk_label(helpline):
    client = RecordClient(helpline, CALM)
    client.confirm(thoughts="denied")
    helpline.post_turn(RISK)
    helpline.advance_past_idle_timeout()
    [conversation] = iter_stored_conversations(helpline.service.database, {"suicide"})
    assert "risk" not in conversation.labels
    assert conversation.labels["assessment"] == {
        "statuses": {**NOT_ASKED, "thoughts": "denied"},
        "corrected": ["thoughts"],
        "turn_count": 1,
    }
    client.confirm(thoughts="disclosed", plan="disclosed", means="disclosed")
    [conversation] = iter_stored_conversations(helpline.service.database, {"suicide"})
    assert conversation.labels["risk"] == "imminent"
