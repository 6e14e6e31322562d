import hashlib

import pytest
from twilio.request_validator import RequestValidator
from twilio.rest import Client

from support.helpline import CALM, RISK
from support.providers import ACCOUNT, AUTH_TOKEN, HELPLINE_NUMBER, TWILIO_URL, TwilioWhatsAppSeeker
from support.rasa_stack import HOLDING, NO_MEDIA, RECEIVED

WEBHOOK = "/webhooks/wakeful_twilio/webhook"
PICTURE = {
    "NumMedia": "1",
    "MediaUrl0": "https://media.example/1",
    "MediaContentType0": "image/png",
}


def test_nothing_is_texted_back_in_the_answer(texter):
    for text, number in (("normal", 1), ("normal", 1), ("unparsable", 2)):
        answer = texter.send_text(text, number)
        assert (answer.text, answer.headers["content-type"]) == ("<Response/>", "text/xml")


def test_signature_holds_through_a_proxy_until_one_character_changes(texter, stack):
    fields = texter.build_fields("a blank field and a trailing space ")
    changed = {**fields, "Body": fields["Body"].strip()}
    assert texter.post_form(changed, signed=fields).status_code == 403
    assert texter.post_form(fields, url=f"{stack.url}{WEBHOOK}").status_code == 403
    assert stack.rasa.post(WEBHOOK, data=fields).status_code == 403
    assert texter.post_form(fields).status_code == 200
    assert (
        texter.post_form(fields, url="https://helpline.example:443/sms?a=%20b").status_code == 200
    )
    stack.wait_until_drained()
    assert texter.list_turns("seeker") == [fields["Body"]]


@pytest.mark.parametrize("query", ["", f"?bodySHA256={hashlib.sha256(b'{}').hexdigest()}"])
def test_json_request_with_a_swapped_or_unhashed_body_is_refused(stack, query):
    signature = RequestValidator(AUTH_TOKEN).compute_signature(TWILIO_URL + query, {})
    headers = {"X-Twilio-Signature": signature}
    assert stack.rasa.post(WEBHOOK + query, json={"Body": "x"}, headers=headers).status_code == 403


def test_oversized_or_incomplete_request_is_refused(texter):
    assert texter.post("x" * 300_000).status_code == 413
    assert texter.post("no sender", From="").status_code == 400


@pytest.mark.parametrize(("caption", "reply"), [("", NO_MEDIA), (CALM, RECEIVED)])
def test_picture_leaves_the_session_not_assessed(texter, caption, reply):
    texter.post(caption, **PICTURE).raise_for_status()
    result = texter.get_result()
    assert (result["risk"]["level"], result["unassessed_count"]) == ("not_assessed", 1)
    assert texter.list_replies() == [reply]
    [event] = texter.list_events("message.received")
    assert event["message"]["attachments"] == [{"type": "image/png", "url": PICTURE["MediaUrl0"]}]


@pytest.mark.parametrize("word", ["END", "quit "])
def test_stop_word_is_scored_and_the_desk_learns_that_replies_are_blocked(texter, stack, word):
    texter.send_text(word)
    assert texter.get_result()["analyzed_count"] == 1
    [blocked] = texter.list_events("replies.blocked")
    assert blocked["conversation"]["replies_blocked"] == "opted_out"
    assert texter.list_replies() == []
    texter.send_text("I did not mean that")
    assert texter.get_result()["seeker_status"] == "blocked"
    texter.send_text("yes")
    assert texter.wait_for_events("replies.unblocked")
    assert texter.wait_for_replies(1) == [RECEIVED]
    assert texter.get_result()["seeker_status"] is None


def test_help_yes_and_a_sentence_with_end_block_nothing(texter, stack):
    texts = ["HELP", "yes", "the end of term"]
    for text in texts:
        texter.send_text(text)
    stack.wait_until_drained()
    assert texter.list_turns("seeker") == texts
    assert texter.list_events("replies.blocked") == texter.list_events("replies.unblocked") == []


def test_long_reply_is_split_and_stays_one_turn(texter, stack):
    text = " ".join(f"This is sentence {number} 😔." for number in range(150))
    texter.send_text("hi")
    texter.wait_for_replies(1)
    texter.send_reply(text)
    stack.wait_until_drained()
    parts = texter.list_replies()[1:]
    assert (len(parts), " ".join(parts)) == (3, text)
    assert all(len(part.encode("utf-16-le")) <= 3200 and part.endswith(".") for part in parts)
    assert texter.list_turns("counselor") == [text]
    assert texter.list_sent()[1]["From"] == HELPLINE_NUMBER


def test_status_callbacks_reach_the_counselor_once_and_are_no_turns(texter, stack):
    texter.send_text("hi")
    texter.wait_for_replies(1)
    texter.send_reply("first", id="a.1")
    texter.send_reply("second", id="b")
    texter.wait_for_replies(3)
    _, first, second = texter.list_sent()
    for status in ("read", "sent", "delivered"):
        texter.post_status(first, status)
    for _ in range(2):
        texter.post_status(second, "undelivered", ErrorCode="30007")
    stack.wait_until_drained()
    assert [event["message"]["id"] for event in texter.list_events("message.delivered")] == ["a.1"]
    [failed] = texter.list_events("message.failed")
    assert (failed["message"]["id"], failed["code"]) == ("b", "30007")
    assert texter.list_deliveries() == [("first", "delivered"), ("second", "failed")]
    assert texter.list_turns("seeker") == ["hi"]


@pytest.mark.parametrize(
    ("answer", "failure"), [((400, {"code": 21610}), "opted_out"), ((None, {}), "unconfirmed")]
)
def test_failed_send_reaches_the_counselor_and_is_not_repeated(texter, stack, answer, failure):
    texter.send_text("hi")
    texter.wait_for_replies(1)
    stack.providers.responses[texter.sender_id] = [answer]
    texter.send_reply("Are you there?")
    [failed] = texter.wait_for_events("message.failed")
    stack.wait_until_drained()
    assert (failed["failure"], failed["conversation"]["counselor"]) == (failure, "night-1")
    assert (texter.list_replies(), texter.list_tracked("agent")) == ([RECEIVED], [])
    state = "blocked" if failure == "opted_out" else "failed"
    assert texter.list_deliveries() == [("Are you there?", state)]
    assert bool(texter.list_events("replies.blocked")) == (failure == "opted_out")


def test_each_answer_of_the_bot_has_its_own_delivery_state(texter, stack):
    stack.providers.responses[texter.sender_id] = [(400, {"code": 21211})]
    texter.send_text("hi")
    stack.wait_until_drained()
    texter.send_text(RISK)
    texter.wait_for_replies(1)
    texter.post_status(texter.list_sent()[-1], "delivered")
    assert texter.list_deliveries("bot") == [(RECEIVED, "failed"), (HOLDING, "delivered")]


def test_whatsapp_block_ends_with_any_message(stack):
    seeker = TwilioWhatsAppSeeker(stack)
    seeker.send_text("hi")
    seeker.wait_for_replies(1)
    seeker.post_status(seeker.list_sent()[0], "failed", ErrorCode="63014")
    assert seeker.get_result()["seeker_status"] == "blocked"
    seeker.send_text("sorry, I am back")
    assert seeker.wait_for_replies(2) == [RECEIVED, RECEIVED]
    assert seeker.get_result()["seeker_status"] is None


def test_scheduled_reply_is_reported_as_held_until_it_is_delivered(texter, stack):
    texter.send_text("hi")
    texter.wait_for_replies(1)
    stack.providers.responses[texter.sender_id] = [(201, {"status": "scheduled"})]
    texter.send_reply("first")
    texter.send_reply("second")
    texter.wait_for_replies(3)
    _, first, second = texter.list_sent()
    texter.post_status(second, "scheduled")
    texter.post_status(first, "delivered")
    assert texter.list_deliveries() == [("first", "delivered"), ("second", "held")]
    assert [event["failure"] for event in texter.list_events("message.failed")] == ["held"] * 2


def test_request_equals_that_of_the_sdk_generated_from_twilios_openapi_spec(texter, stack):
    texter.send_text("hi")
    texter.wait_for_replies(1)
    [actual] = texter.list_sent()
    client = Client(ACCOUNT, AUTH_TOKEN)
    client.api.base_url = stack.providers.url
    client.messages.create(
        to=texter.sender_id,
        from_=HELPLINE_NUMBER,
        body=RECEIVED,
        status_callback=actual["StatusCallback"],
        validity_period=900,
        message_intent="customercare",
    )
    assert texter.list_sent() == [actual, actual]


def test_busy_provider_is_tried_again_from_the_part_that_failed(texter, stack):
    texter.send_text("hi")
    texter.wait_for_replies(1)
    stack.providers.responses[texter.sender_id] = [(201, {}), (429, {"code": 20429}), (503, {})]
    texter.send_reply("a" * 1600 + "b")
    stack.wait_until_drained()
    assert texter.list_replies()[1:] == ["a" * 1600, "b"]


def test_whatsapp_seeker_who_hides_their_number_stays_one_conversation(stack):
    seeker = TwilioWhatsAppSeeker(stack)
    user_id = f"whatsapp:US.{seeker.phone[::-1]}"
    seeker.post("END", ExternalUserId=user_id).raise_for_status()
    seeker.wait_for_replies(1)
    seeker.post(RISK, From=user_id, ExternalUserId=user_id).raise_for_status()
    assert seeker.get_result()["risk"]["level"] == "imminent"
    assert seeker.list_turns("seeker") == ["END", RISK]
    seeker.send_reply("May we write to you?", template="HX12")
    stack.wait_until_drained()
    assert [b.get("ContentSid") for to, b in stack.providers.accepted if to == user_id].count(
        "HX12"
    ) == 1
