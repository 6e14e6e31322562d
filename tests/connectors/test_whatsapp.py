import json
import time

import pytest

from support.helpline import CALM, QUESTION, RISK
from support.loopback import wait_until
from support.providers import NUMBER_ID, TIMEOUT_SECONDS, VERIFY_TOKEN, CloudSeeker
from support.rasa_stack import FIXTURES, RECEIVED


@pytest.fixture
def seeker(stack):
    return CloudSeeker(stack)


def send(seeker, *messages):
    seeker.post_value(messages=messages).raise_for_status()


def test_handshake_needs_the_verify_token(stack):
    def request_challenge(token):
        query = {"hub.mode": "subscribe", "hub.verify_token": token, "hub.challenge": "<b>158"}
        return stack.rasa.get("/webhooks/wakeful_whatsapp/webhook", params=query)

    assert request_challenge(VERIFY_TOKEN).text == "<b>158"
    assert request_challenge(VERIFY_TOKEN).headers["content-type"].startswith("text/plain")
    assert request_challenge("wrong").status_code == request_challenge("").status_code == 403


def test_wrong_signature_or_broken_json_is_refused(seeker, stack):
    message = seeker.build_message("text", {"body": "hi"})
    assert seeker.post_value("wrong", messages=[message]).status_code == 403
    assert seeker.post_body(b"{").status_code == seeker.post_body(b"[" * 9999).status_code == 400
    stack.wait_until_drained()
    assert seeker.list_turns() == []


def test_malformed_item_costs_its_batch_nothing(seeker):
    messages = [
        seeker.build_message("sticker", {"id": "7"}),
        *(None, "text", {"type": "text"}),
        seeker.build_message("text", ["no object"], timestamp="soon", id=None),
        seeker.build_message("text", {"body": RISK}),
    ]
    statuses = [{"id": "wamid.1", "status": "delivered"}, 7]
    seeker.post_value(statuses=statuses, messages=messages).raise_for_status()
    assert seeker.get_result()["risk"]["level"] == "imminent"
    assert seeker.list_turns("seeker") == ["", "", RISK]
    assert wait_until(seeker.list_alerts, TIMEOUT_SECONDS)


def test_number_and_then_only_the_user_id_are_one_conversation(seeker, stack):
    seeker.send_text("one")
    seeker.wait_for_replies(1)
    send(seeker, seeker.build_message("text", {"body": "two"}, **{"from": None}))
    stack.wait_until_drained()
    assert seeker.list_turns("seeker") == seeker.list_tracked("user") == ["one", "two"]
    assert [(body.get("to"), body.get("recipient")) for body in seeker.list_sent()] == [
        (seeker.phone, None),
        (None, seeker.user_id),
    ]


def test_changed_number_carries_the_conversation_on(seeker, stack):
    moved = CloudSeeker(stack)
    seeker.send_text("one")
    send(
        seeker,
        seeker.build_message("system", {"type": "user_changed_number", "wa_id": moved.phone}),
    )
    moved.send_text("two")
    stack.wait_until_drained()
    assert (seeker.list_turns("seeker"), moved.list_turns()) == (["one", "two"], [])


def test_voice_note_is_not_assessed_and_a_caption_still_alerts(seeker):
    send(seeker, seeker.build_message("audio", {"id": "1", "voice": True}))
    assert seeker.get_result()["risk"]["level"] == "not_assessed"
    send(seeker, seeker.build_message("image", {"id": "2", "caption": RISK}))
    assert wait_until(seeker.list_alerts, TIMEOUT_SECONDS)[0]["risk"]["level"] == "imminent"


@pytest.mark.parametrize(
    ("kind", "content"), [("video", {"id": "1", "caption": CALM}), ("hologram", {"depth": 3})]
)
def test_calm_caption_or_unknown_type_leaves_the_session_not_assessed(seeker, kind, content):
    send(seeker, seeker.build_message(kind, content))
    assert seeker.get_result()["risk"]["level"] == "not_assessed"


def test_edit_is_scored_and_the_bot_answers_no_edit_or_reaction(seeker, stack):
    edited = {"original_message_id": "1", "message": {"type": "text", "text": {"body": "edited"}}}
    send(
        seeker,
        seeker.build_message("edit", edited),
        seeker.build_message("reaction", {"emoji": "👍"}),
    )
    send(seeker, seeker.build_message("revoke", {"original_message_id": "1"}))
    stack.wait_until_drained()
    assert (seeker.list_turns("seeker"), seeker.list_replies()) == (["edited", "👍"], [])
    kinds = [event["message"]["kind"] for event in seeker.list_events("message.received")]
    assert kinds == ["edit", "reaction", "revoke"]


@pytest.mark.parametrize(
    ("file", "phone", "level"),
    [
        ("whatsapp-flow.json", "15550100202", "imminent"),
        ("whatsapp-reaction-to-older.json", "15550100204", "no_signal"),
    ],
)
def test_form_is_scored_and_reaction_to_an_older_message_is_no_answer(seeker, file, phone, level):
    seeker.phone = phone
    for webhook in json.loads((FIXTURES / file).read_text().replace('"100"', f'"{NUMBER_ID}"')):
        seeker.post_body(json.dumps(webhook).encode()).raise_for_status()
    assert seeker.get_result()["risk"]["level"] == level


def test_reaction_to_the_latest_question_answers_it(seeker, stack):
    seeker.send_text("hi")
    seeker.wait_for_replies(1)
    stack.providers.responses[seeker.phone] = [(200, {"messages": [{"id": n}]}) for n in "ab"]
    seeker.send_reply(QUESTION)
    seeker.send_reply("Take your time.")
    stack.wait_until_drained()
    send(seeker, seeker.build_message("reaction", {"message_id": "a", "emoji": "👍"}))
    stack.wait_until_drained()
    assert seeker.list_turns("seeker") == ["hi", "👍"]


def test_after_24_hours_only_a_template_is_sent(seeker, stack):
    yesterday = str(int(time.time()) - 25 * 3600)
    send(seeker, seeker.build_message("text", {"body": "hi"}, timestamp=yesterday))
    seeker.send_reply("Sorry for the wait.", id="free")
    seeker.send_reply("May we write to you?", template="check_in:nl")
    stack.wait_until_drained()
    failed = {
        event["message"]["id"]: event["failure"] for event in seeker.list_events("message.failed")
    }
    assert failed["free"] == "window_closed"
    [sent] = seeker.list_sent()
    assert sent["template"] == {"name": "check_in", "language": {"code": "nl"}}

    seeker.send_text("yes")
    seeker.send_reply("Thank you.")
    assert seeker.wait_for_replies(2)[1] == "Thank you."


def test_rate_limit_is_waited_out_and_a_later_failure_reaches_the_counselor(seeker, stack):
    stack.providers.responses[seeker.phone] = [(400, {"error": {"code": 131056}})]
    seeker.send_text("hi")
    assert seeker.wait_for_replies(1) == [RECEIVED]
    seeker.send_reply("I am here.", id="r1")
    seeker.wait_for_replies(2)
    reference = {"biz_opaque_callback_data": seeker.list_sent()[1]["biz_opaque_callback_data"]}
    seeker.post_value(statuses=[{"status": "failed", "errors": [{"code": 131026}], **reference}])
    [failed] = seeker.wait_for_events("message.failed")
    assert (failed["message"], failed["code"]) == ({"id": "r1", "role": "counselor"}, "131026")


def test_reply_from_the_business_app_is_a_counselors_turn(seeker, stack):
    seeker.send_text("hi")
    echo = {"id": f"e{seeker.phone}", "to": seeker.phone, "type": "text", "text": {"body": "Hi."}}
    seeker.post_value(message_echoes=[echo, echo]).raise_for_status()
    stack.wait_until_drained()
    assert seeker.list_turns("counselor") == seeker.list_tracked("agent") == ["Hi."]
