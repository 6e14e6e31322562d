import json
import threading

import pytest
from sqlalchemy import select

from support.crms import ChatWebhooks, CiviCrm
from support.helpline import CALM, RISK
from support.loopback import SECRET, Crm, wait_until
from support.outbox import (
    count_pending_events,
    post_latest_session_action,
    reconfigure,
    run_retries,
)
from wakeful.store import outbox
from wakeful.store.tables.outbox import crm_records


@pytest.fixture
def rooms():
    with ChatWebhooks() as server:
        yield server


def build_webhook(crm, **changes):
    return {"kind": "webhook", "url": crm.url, "secret": SECRET, **changes}


def test_rooms_receive_only_escalations_with_a_link_and_no_text(send_to, rooms):
    url = "https://wakeful.example.org"
    helpline = send_to(
        url, slack=rooms.build_settings("slack"), teams=rooms.build_settings("teams")
    )
    who = {"conversation": "+15550100", "external_ref": "<!channel> [x](https://example.org)"}
    link = f"{url}/console/sessions/{helpline.post_turn(RISK, **who)['session_id']}"
    helpline.run_pending_jobs()
    assert rooms.calls == []
    helpline.advance_clock(helpline.settings.console.escalate_seconds + 1)
    [text], [card] = rooms.slack, rooms.teams
    assert text.startswith("*Wakeful: nobody has acknowledged an alert*\nRisk: imminent")
    assert text.endswith(f"<{link}|Open in Wakeful>")
    assert "Case: &lt;!channel&gt;" in text
    assert card["actions"][0]["url"] == link
    runs = [run for block in card["body"] for run in block.get("inlines", ())]
    assert {"type": "TextRun", "text": f"Case: {who['external_ref']}"} in runs
    assert [word for word in ("pills", "15550100") if word in text + json.dumps(card)] == []


def test_rooms_address_stays_out_of_the_log(send_to, rooms, caplog):
    helpline = send_to(room=rooms.build_settings("slack", events=["risk.raised"]))
    rooms.fail_once("room-secret", (429, "rate_limited", {"Retry-After": "2"}))
    helpline.post_turn(RISK)
    run_retries(helpline, 1)
    assert len(rooms.slack) == 1
    assert "room did not take" in caplog.text
    assert "room-secret" not in caplog.text + repr(helpline.settings)


def test_destination_that_hangs_delays_no_other(send_to, crm):
    release = threading.Event()
    with Crm() as hanging:
        hanging.build_response = lambda event: (release.wait(120) and 204, {})
        helpline = send_to(a=build_webhook(hanging, timeout_seconds=120), b=build_webhook(crm))
        for number in range(20):
            helpline.post_turn(RISK, conversation=f"c{number}")
        while jobs := helpline.service.analysis.find_due_jobs([], 1):
            jobs[0].run()
        helpline.service.delivery.start()
        try:
            wait_until(lambda: len(crm.accepted) == 20)
            assert hanging.accepted == []
        finally:
            release.set()
        wait_until(lambda: not count_pending_events(helpline))
    assert len({event["id"] for event in hanging.accepted + crm.accepted}) == 40


def test_each_destination_has_its_own_events_privacy_and_retries(open_helpline, crm):
    with Crm() as other:
        other.build_response = lambda event: (503, {})
        other_settings = build_webhook(other, events=["session.closed"], include_text=True)
        helpline = open_helpline(crm_settings={"destinations": {"other": other_settings}})
        helpline.post_turn(RISK)
        helpline.advance_past_idle_timeout()
        assert crm.list_event_types() == ["risk.raised", "follow_up.needed", "session.closed"]
        assert count_pending_events(helpline) == {"other": 1}
    assert ["pills" in json.dumps(server.requests) for server in (crm, other)] == [False, True]


def test_webhook_maps_fields_and_tags(send_to, crm):
    tags = {"suicide": "crisis", "self_harm": "crisis", "grief": "loss"}
    fields = {"level": "risk.level", "signals": "risk.evidence.signal", "end": "departure.ending"}
    with Crm() as flat:
        mapped = build_webhook(flat, fields=fields, constants={"source": "wakeful"})
        helpline = send_to(whole=build_webhook(crm, tags=tags), flat=mapped)
        session_id = helpline.post_turn(RISK)["session_id"]
        helpline.run_pending_jobs()
    [whole], [data] = crm.list_event_data("risk.raised"), flat.list_event_data("risk.raised")
    assert [tag["tag"] for tag in whole["tags"]] == ["crisis", "loss"]
    assert (whole["suggested_tags"][0], whole["confirmed_tags"]) == ("crisis", None)
    assert "risk" in data.pop("signals")
    always = {"session_id": session_id, "sequence": 1, "test": False}
    assert data == {"source": "wakeful", "level": "imminent", **always}


def test_events_with_no_destination_wait_for_the_crm_under_its_later_settings(open_helpline, crm):
    helpline = open_helpline(crm_settings={"url": None, "secret": None, "include_text": True})
    session_id = helpline.post_turn(RISK)["session_id"]
    helpline.run_pending_jobs()
    assert count_pending_events(helpline) == {"crm": 1}
    reconfigure(helpline, url=crm.url, secret=SECRET)
    helpline.run_pending_jobs()
    [data] = crm.list_event_data("risk.raised")
    assert data["console_url"] == f"http://127.0.0.1:8000/console/sessions/{session_id}"
    assert "pills" not in json.dumps(data)


@pytest.mark.parametrize("include_text", [False, True])
def test_staffs_reason_for_an_override_is_text_too(open_helpline, crm, include_text):
    helpline = open_helpline(crm_settings={"include_text": include_text})
    helpline.post_turn(CALM)
    post_latest_session_action(helpline, "override", level="imminent", reason="her sister rang")
    [data] = crm.list_event_data("risk.raised")
    assert data["override"]["level"] == "imminent"
    assert ("sister" in json.dumps(data)) == include_text


def test_erased_session_leaves_no_event_or_record_even_in_flight(send_to):
    with CiviCrm() as civicrm:
        helpline = send_to(civi=civicrm.build_settings())
        erased_id, kept_id = (
            helpline.post_turn(RISK, conversation=name)["session_id"] for name in "ab"
        )
        helpline.run_pending_jobs()

        def erase_meanwhile(call):
            if erased_id.encode() in call.body:
                with helpline.service.database.write() as connection:
                    outbox.delete_delivery_state(connection, [*map(str, range(2_000)), erased_id])

        civicrm.fault = erase_meanwhile
        helpline.advance_past_idle_timeout()
    with helpline.service.database.read() as connection:
        assert connection.scalars(select(crm_records.c.session_id)).all() == [kept_id]
    assert sum(erased_id.encode() in call.body for call in civicrm.calls) == 3
