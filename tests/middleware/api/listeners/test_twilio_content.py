"""Twilio Conversations' content, delivery receipts and participants, and Aselo's conventions."""

import json
from pathlib import Path

import pytest

from support.helpline import CALM, QUESTION, RISK, THOUGHTS
from support.twilio_conversations import COUNSELOR, PHONE, format_sid


def get_latest_result(twilio):
    return twilio.helpline.get_result(twilio.helpline.list_turns()[-1].conversation_id)


def test_aselos_hidden_first_line_is_not_the_seekers(twilio):
    events = json.loads((Path(__file__).parent / "webhooks/aselo-hidden-first.json").read_text())
    twilio.deliver(*({**event, "DateCreated": twilio.advance_timestamp()} for event in events))
    assert get_latest_result(twilio)["priority"] == "high"
    assert "192.0.2.7" not in repr(twilio.helpline.list_turns())
    twilio.deliver(twilio.build_message(f"Incoming webchat contact from {RISK}", "v", "SDK", 2))
    assert get_latest_result(twilio)["risk"]["level"] == "imminent"


def test_flow_author_is_a_bot_only_if_twilio_confirms_no_such_participant(twilio):
    twilio.participants = {format_sid("MB", 1): {"identity": "visitor"}}
    cases = [
        ("bot", "Concierge", "API"),
        ("bot", "Système", "API"),
        ("bot", "Example Helpline", "API"),
        ("seeker", "visitor", "API"),
        ("seeker", "Concierge", "SDK"),
        ("seeker", "Bot", "SDK"),
    ]
    twilio.deliver(*(twilio.build_message("hello", author, source) for _, author, source in cases))
    twilio.fail_once("/Participants", (503, ""))
    twilio.deliver(twilio.build_message("hello", "Example Helpline", "API"))
    roles = [turn.role for turn in twilio.helpline.list_turns()]
    assert roles == [*(role for role, *_ in cases), "seeker"]


@pytest.mark.parametrize("channel", ["telegram", "line", "instagram"])
def test_seeker_on_a_relayed_channel_is_recognized_on_return(twilio, channel):
    author = f"{channel}:8812345"
    twilio.deliver(twilio.build_message(RISK, author, "API"), twilio.build_state_update("closed"))
    twilio.deliver(twilio.build_message("hi", author, "API", thread=2))
    result = get_latest_result(twilio)
    assert (result["prior_risk"], result["channel"]) == ("imminent", channel)
    assert "8812345" not in repr(twilio.helpline.list_turns())


def test_edit_subject_pre_chat_form_and_media_are_all_accounted_for(twilio):
    original = twilio.build_message("I have the")
    form = {"pre_engagement_data": {"friendlyName": "Anonymous", "age": "15", "query": THOUGHTS}}
    sequences = [
        ("imminent", [original, {**original, "EventType": "onMessageUpdated", "Body": RISK}]),
        ("elevated", [twilio.build_message("hello", "a@b.org", "EMAIL", 2, Subject=THOUGHTS)]),
        ("elevated", [twilio.build_event("onConversationAdded", 3, Attributes=json.dumps(form))]),
        ("not_assessed", [twilio.build_message("look", "v", "SDK", 4, Media='[{"Size": 1}]')]),
    ]
    for expected, events in sequences:
        twilio.deliver(*events, *events)
        result = get_latest_result(twilio)
        assert result["risk"]["level"] == expected
        assert result["turn_count"] <= 2


@pytest.mark.all_databases
def test_delivery_receipt_applies_even_if_it_precedes_its_reply(twilio):
    twilio.deliver(twilio.build_message(THOUGHTS))
    for text, status, code, is_early in [("a", "undelivered", 30007, 0), ("b", "failed", 21610, 1)]:
        reply = twilio.build_message(text, COUNSELOR, "API")
        fields = {"MessageSid": reply["MessageSid"], "Status": status, "ErrorCode": str(code)}
        receipt = twilio.build_event("onDeliveryUpdated", 1, **fields)
        twilio.deliver(*([receipt, reply] if is_early else [reply, receipt]))
    deliveries = {turn.text: turn.delivery for turn in twilio.helpline.list_turns()}
    assert deliveries == {THOUGHTS: None, "a": "failed", "b": "blocked"}
    twilio.deliver(twilio.build_state_update("closed"))
    assert get_latest_result(twilio)["departure"]["ending"] == "unanswered"


def test_opt_out_and_departure_reach_the_result(twilio):
    address = {"MessagingBinding.Address": PHONE}
    for expected, event in [
        ("blocked", twilio.build_message("STOP")),
        (None, twilio.build_message("START")),
        (None, twilio.build_event("onParticipantRemoved", 1, Identity=COUNSELOR)),
        ("left", twilio.build_event("onParticipantRemoved", 1, **address)),
        (None, twilio.build_message(CALM)),
        ("left", twilio.build_message("User left the conversation", "Bot", "API")),
    ]:
        twilio.deliver(event)
        assert get_latest_result(twilio)["seeker_status"] == expected


def test_author_then_added_counselor_owns_the_session(twilio):
    twilio.deliver(twilio.build_message(CALM), twilio.build_message(QUESTION, COUNSELOR, "API"))
    assert get_latest_result(twilio)["counselor"] == "jo.wu@example.org"
    for identity in ("sam_40example_2Eorg", "visitor"):
        twilio.deliver(twilio.build_event("onParticipantAdded", 1, Identity=identity))
    assert get_latest_result(twilio)["counselor"] == "sam@example.org"
