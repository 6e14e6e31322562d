import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from support.chatwoot import build_signed_headers
from support.helpline import CALM, QUESTION, RISK
from wakeful.integrations.chatwoot.payloads import MessageEvent
from wakeful.integrations.chatwoot.signature import compute_signature
from wakeful.store import outbox
from wakeful.store.tables.desks import desk_threads
from wakeful_models.core.records import Role

pytestmark = pytest.mark.all_databases

PATH, SEEKER = "/listeners/chatwoot", "chatwoot:1:contact:1"


def test_signature_matches_the_documented_recipe():
    expected = "sha256=8cb2c3355fca388e9ac2caec004f4d5d7045d74937ab5faad61dc11682247a9f"
    assert compute_signature("test-secret", "1700000000", b'{"a":1}') == expected


def test_disclosure_alerts_once_however_often_it_is_sent(listen, chatwoot):
    helpline, event = listen(), chatwoot.add_message(RISK)
    chatwoot.deliver(event, event)
    assert helpline.get_result(SEEKER)["turn_count"] == 1
    [alert] = helpline.crm.list_event_data("risk.raised")
    assert (alert["external_ref"], alert["channel"]) == ("chatwoot:1:1", "sms")
    assert "15550100" not in repr(helpline.list_turns())


def test_wrong_or_stale_signature_is_refused(listen, chatwoot, caplog):
    helpline, body = listen(), json.dumps(chatwoot.add_message(RISK)).encode()
    good = build_signed_headers(body, helpline.now)
    for content, headers in [
        (body, {}),
        (body + b" ", good),
        (body, build_signed_headers(body, helpline.now, "other")),
        (body, build_signed_headers(body, helpline.now - 301)),
        (body, {**good, "X-Chatwoot-Timestamp": "9" * 5_000}),
        (body, {**good, "X-Chatwoot-Signature": "é".encode("latin-1")}),
    ]:
        assert helpline.client.post(PATH, content=content, headers=headers).status_code == 403
    assert helpline.list_turns() == []
    assert caplog.text.count("wrong signature") == 1


def test_old_chatwoot_is_known_by_a_secret_address(listen, chatwoot):
    helpline = listen(secret=None, url_secret="a" * 24)
    event = chatwoot.add_message(RISK)
    assert helpline.client.post(f"{PATH}/{'b' * 24}", json=event).status_code == 403
    assert helpline.client.post(PATH, json=event).status_code == 404
    assert helpline.client.post(f"{PATH}/{'a' * 24}", json=event).status_code == 204
    assert len(helpline.list_turns()) == 1


def test_listeners_that_are_not_configured_have_no_route(helpline):
    for desk in ("chatwoot", "twilio"):
        assert helpline.client.post(f"/listeners/{desk}").status_code == 404


def test_seeker_counselor_bot_and_note_are_distinguished(listen, chatwoot):
    helpline = listen()
    chatwoot.deliver(
        chatwoot.add_message("seeker"),
        chatwoot.add_message("counselor", "outgoing"),
        chatwoot.add_message("note", "outgoing", private=True),
        chatwoot.add_message("activity", "activity"),
        chatwoot.add_message("bot", "template"),
        chatwoot.add_message("bot", "outgoing", sender={"type": "agent_bot"}),
        chatwoot.add_message("bot", "outgoing", sender={"type": "captain_assistant"}),
        chatwoot.add_message("bot", "outgoing", sender=None),
        chatwoot.add_message("bot", "outgoing", content_attributes={"automation_rule_id": 3}),
        chatwoot.add_message("bot", "outgoing", additional_attributes={"campaign_id": 2}),
        {"event": "conversation_typing_on"},
    )
    expected = ["seeker", "counselor", *["bot"] * 6]
    assert [(turn.role, turn.text) for turn in helpline.list_turns()] == [(r, r) for r in expected]


def test_voice_note_is_not_assessed_and_a_caption_alerts(listen, chatwoot):
    helpline = listen()
    chatwoot.deliver(chatwoot.add_message(None, attachments=[{"file_type": "audio"}]))
    chatwoot.deliver({**chatwoot.add_message(None), "message_type": "hologram"})
    result = helpline.get_result(SEEKER)
    assert (result["risk"]["level"], result["unassessed_count"]) == ("not_assessed", 2)
    chatwoot.deliver(chatwoot.add_message(RISK, attachments=[{"file_type": "image"}]))
    assert helpline.get_result(SEEKER)["risk"]["level"] == "imminent"


def test_signed_but_unusable_body_gets_a_clear_refusal(listen, chatwoot):
    helpline, event = listen(), chatwoot.add_message(RISK)
    for body, status, expected_text in [
        (b"{", 400, "not JSON"),
        (b"[" * 100_000, 400, "not JSON"),
        (json.dumps({**event, "id": None}).encode(), 422, "id"),
        (json.dumps({**event, "account": {"id": 2}}).encode(), 422, "account_id"),
    ]:
        headers = build_signed_headers(body, helpline.now)
        response = helpline.client.post(PATH, content=body, headers=headers)
        assert (response.status_code, expected_text in response.text) == (status, True)
        assert "pills" not in response.text


def test_unwritable_store_is_no_success(listen, chatwoot, monkeypatch):
    helpline, body = listen(), json.dumps(chatwoot.add_message(RISK)).encode()

    def raise_disk_full(*_):
        raise OperationalError("", {}, Exception())

    monkeypatch.setattr(helpline.service.database, "write", raise_disk_full)
    response = helpline.client.post(
        PATH, content=body, headers=build_signed_headers(body, helpline.now)
    )
    assert response.status_code == 503


def test_other_inboxes_are_not_read(listen, chatwoot):
    helpline = listen(inboxes=[2])
    chatwoot.get_conversation(2, inbox=2)
    chatwoot.deliver(chatwoot.add_message("donation"), chatwoot.add_message(CALM, number=2))
    chatwoot.poll()
    assert [turn.text for turn in helpline.list_turns()] == [CALM]


def test_close_that_overtakes_the_last_message_loses_nothing(listen, chatwoot):
    helpline = listen()
    chatwoot.deliver(chatwoot.add_message(CALM), chatwoot.add_message(QUESTION, "outgoing"))
    answer = chatwoot.add_message("yes")
    chatwoot.deliver(chatwoot.resolve(), answer)
    result = helpline.get_result(SEEKER)
    assert (result["status"], result["close_reason"]) == ("closed", "request")
    assert result["follow_up"] == ["elevated", "late_message"]


def test_delayed_close_event_leaves_a_reopened_chat_open(listen, chatwoot):
    helpline = listen()
    chatwoot.deliver(chatwoot.add_message(CALM))
    resolved = chatwoot.resolve()
    chatwoot.deliver(chatwoot.add_message("sorry, I'm back"), resolved)
    assert helpline.get_result(SEEKER)["status"] == "open"


@pytest.mark.parametrize("number", [1, 2], ids=["same conversation", "new conversation"])
def test_returning_seeker_carries_their_earlier_risk(listen, chatwoot, number):
    helpline = listen()
    chatwoot.deliver(chatwoot.add_message(RISK))
    chatwoot.deliver(resolved := chatwoot.resolve())
    chatwoot.get_conversation(number, contact=1)
    chatwoot.deliver(chatwoot.add_message("hi", number=number), resolved)
    result = helpline.get_result(SEEKER)
    assert (result["status"], result["prior_risk"]) == ("open", "imminent")
    assert result["external_ref"] == f"chatwoot:1:{number}"


def test_two_chats_at_once_under_one_contact_each_alert(listen, chatwoot):
    helpline = listen()
    chatwoot.get_conversation(2, contact=1)
    chatwoot.deliver(chatwoot.add_message(RISK), chatwoot.add_message(RISK, number=2))
    helpline.run_pending_jobs()
    references = {data["external_ref"] for data in helpline.crm.list_event_data("risk.raised")}
    assert references == {"chatwoot:1:1", "chatwoot:1:2"}


def test_merged_contact_repeats_no_turn(listen, chatwoot):
    helpline = listen()
    chatwoot.deliver(chatwoot.add_message(CALM))
    chatwoot.get_conversation()["meta"]["sender"]["id"] = 99
    chatwoot.poll()
    assert len(helpline.list_turns()) == 1


def test_deleting_a_session_deletes_its_thread_and_no_other(listen, chatwoot):
    helpline = listen()
    chatwoot.deliver(chatwoot.add_message(CALM), chatwoot.add_message(CALM, number=2))
    session_id = helpline.get_result(SEEKER)["session_id"]
    with helpline.service.database.write() as connection:
        outbox.delete_delivery_state(connection, [session_id])
        assert connection.scalars(select(desk_threads.c.thread)).all() == ["chatwoot:1:2"]


@pytest.mark.parametrize(
    "form", [1583240757, "2020-03-03T13:05:57.480Z", "2020-03-03 13:05:57 UTC", 1583240757.48]
)
def test_every_form_of_a_time_is_the_same_time(form):
    fields = {"id": 5, "message_type": 0, "created_at": form, "conversation": {"id": 1}}
    assert MessageEvent(**fields).at == datetime(2020, 3, 3, 13, 5, 57, 5, UTC)


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("id"), inner),
    max_leaves=4,
)


@given(value=JSON_VALUES)
def test_invalid_optional_field_is_discarded_and_the_message_kept(value):
    conversation_keys = (
        "inbox_id",
        "status",
        "meta",
        "messages",
        "channel",
        "last_activity_at",
        "updated_at",
    )
    message_keys = ("created_at", "sender", "private", "content_attributes", "account")
    message = MessageEvent(
        id=1,
        message_type="incoming",
        content=RISK,
        conversation={"id": 1, **dict.fromkeys(conversation_keys, value)},
        **dict.fromkeys(message_keys, value),
    )
    assert (message.role, message.content) == (Role.SEEKER, RISK)


@pytest.mark.parametrize("invalid", ["yesterday", "", 1e308, [1583240757], "2020-13-45"])
def test_invalid_timestamp_is_discarded(invalid):
    message = MessageEvent(id=5, message_type=0, created_at=invalid, conversation={"id": 1})
    assert message.at is None
