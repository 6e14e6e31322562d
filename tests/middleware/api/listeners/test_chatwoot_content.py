"""Every part of a Chatwoot message is scored or unread, and only delivered replies count.

The files in webhooks/ are model-written, after Chatwoot's source.
"""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import select

from support.helpline import CALM, QUESTION, RISK, THOUGHTS
from wakeful.store.tables.staff import alerts

SEEKER = "chatwoot:1:contact:1"
WEB, WHATSAPP = "Channel::WebWidget", "Channel::Whatsapp"


def get_latest_result(helpline):
    return helpline.get_result(helpline.list_turns()[-1].conversation_id)


def deliver_file(chatwoot, name):
    events = json.loads((Path(__file__).parent / f"webhooks/chatwoot-{name}.json").read_text())
    for event in events:
        chatwoot.helpline.now += 2
        at = datetime.fromtimestamp(chatwoot.helpline.now, UTC).isoformat()
        event.update(dict.fromkeys(event.keys() & {"created_at", "updated_at"}, at))
        chatwoot.deliver(event)
        chatwoot.helpline.run_pending_jobs()
    return events


def list_texts(helpline):
    return [turn.text for turn in sorted(helpline.list_turns(), key=lambda turn: turn.id)]


@pytest.mark.parametrize(
    ("name", "path", "expected"),
    [
        ("email-subject", "risk.level", "imminent"),
        ("email-quote", "risk.level", "no_signal"),
        ("flow", "risk.level", "imminent"),
        ("button-answer", "risk.level", "elevated"),
        ("edit", "risk.level", "imminent"),
        ("image-caption", "risk.level", "not_assessed"),
        ("phone-echo", "departure.ending", "completed"),
        ("merge", "prior_risk", "imminent"),
    ],
)
def test_webhook_sequence_gives_its_result_once(listen, chatwoot, name, path, expected):
    helpline = listen()
    events = deliver_file(chatwoot, name)
    texts = list_texts(helpline)
    chatwoot.deliver(*events)
    assert list_texts(helpline) == texts
    helpline.advance_past_idle_timeout()
    value = get_latest_result(helpline)
    for key in path.split("."):
        value = value[key]
    assert value == expected


def test_seeker_whose_reply_failed_is_left_waiting(listen, chatwoot):
    helpline = listen()
    deliver_file(chatwoot, "failed-reply")
    helpline.advance_clock(helpline.settings.idle_seconds - 10)
    with helpline.service.database.read() as connection:
        reasons = set(connection.scalars(select(alerts.c.reason)))
    assert reasons & {"left_waiting", "gone_silent"} == {"left_waiting"}


@pytest.mark.parametrize(
    "fields",
    [
        {"content_attributes": {"is_unsupported": True}},
        {"content_attributes": {"deleted": True}},
        {"content_attributes": {"whatsapp_flow_response": {"response_json": {"flow_token": "t"}}}},
        {"content_type": "hologram"},
    ],
    ids=["unsupported", "deleted before it was read", "empty flow", "unknown type"],
)
def test_placeholder_or_unknown_content_is_not_assessed(listen, chatwoot, fields):
    helpline = listen()
    chatwoot.deliver(chatwoot.add_message("This message is unavailable.", **fields))
    assert helpline.get_result(SEEKER)["risk"]["level"] == "not_assessed"


def test_deletion_changes_nothing_and_late_attachment_is_unread(listen, chatwoot):
    helpline, first, second = listen(), chatwoot.add_message(CALM), chatwoot.add_message("look")
    deletion = {"content": "This message was deleted", "content_attributes": {"deleted": True}}
    chatwoot.deliver(first, second, chatwoot.update_message(first, **deletion))
    assert helpline.get_result(SEEKER)["risk"]["level"] == "no_signal"
    chatwoot.deliver(chatwoot.update_message(second, attachments=[{"file_type": "image"}]))
    chatwoot.poll()
    assert list_texts(helpline) == [CALM, "look", ""]
    assert helpline.get_result(SEEKER)["risk"]["level"] == "not_assessed"


@pytest.mark.parametrize(
    "attributes",
    [
        {"submitted_values": {"csat_survey_response": {"rating": 1, "feedback_message": THOUGHTS}}},
        {"submitted_values": [{"title": THOUGHTS, "value": "option_2"}]},
        {
            "items": [{"name": "q1", "label": QUESTION, "options": [{"label": "Yes", "value": 1}]}],
            "submitted_values": [{"name": "email", "value": "a@b.org"}, {"name": "q1", "value": 1}],
        },
    ],
    ids=["rating comment", "button title", "form"],
)
def test_answer_inside_a_prompt_is_found_by_polling(listen, chatwoot, attributes):
    helpline = listen()
    chatwoot.add_message("hi")
    prompt = chatwoot.add_message("Tell us more.", "template")
    chatwoot.poll()
    update = chatwoot.update_message(prompt, content_attributes=attributes)
    chatwoot.poll()
    assert helpline.get_result(SEEKER)["risk"]["level"] == "elevated"
    texts = list_texts(helpline)
    chatwoot.deliver(update)
    assert list_texts(helpline) == texts
    assert "a@b.org" not in texts


@pytest.mark.parametrize("holder", ["conversation", "contact"])
def test_pre_chat_answers_are_scored_but_later_staff_edits_are_not(listen, chatwoot, holder):
    helpline, conversation = listen(), chatwoot.get_conversation(channel=WEB)
    fields = conversation if holder == "conversation" else conversation["meta"]["sender"]
    fields["custom_attributes"] = {"age": 15, "what_is_wrong": THOUGHTS}
    chatwoot.deliver(chatwoot.add_message("hi"))
    fields["custom_attributes"] = {"counselor_summary": RISK}
    chatwoot.deliver(chatwoot.add_message("ok"))
    assert list_texts(helpline) == ["hi", "what is wrong", THOUGHTS, "ok"]
    assert helpline.get_result(SEEKER)["risk"]["level"] == "elevated"


@pytest.mark.parametrize(("target", "expected"), [(0, "no_signal"), (1, "elevated")])
def test_reaction_answers_only_its_own_target(listen, chatwoot, target, expected):
    helpline = listen()
    prompts = [chatwoot.add_message(t, "outgoing") for t in ("Is now a good time?", QUESTION)]
    attributes = {"is_reaction": True, "in_reply_to": prompts[target]["id"]}
    chatwoot.deliver(*prompts, chatwoot.add_message("👍", content_attributes=attributes))
    assert helpline.get_result(SEEKER)["risk"]["level"] == expected


def test_short_reply_is_read_with_the_earlier_question_that_it_quotes(listen, chatwoot):
    helpline, question = listen(), chatwoot.add_message(QUESTION, "outgoing")
    chatwoot.deliver(question, chatwoot.add_message(CALM))
    chatwoot.deliver(chatwoot.add_message("Are they at school?", "outgoing"))
    assert helpline.get_result(SEEKER)["risk"]["level"] == "no_signal"
    chatwoot.deliver(
        chatwoot.add_message("yes", content_attributes={"in_reply_to": question["id"]})
    )
    assert helpline.get_result(SEEKER)["risk"]["level"] == "elevated"


def test_webhook_and_poll_forms_of_one_text_are_one_turn(listen, chatwoot):
    helpline = listen()
    chatwoot.deliver({**chatwoot.add_message("one\\\ntwo\n"), "content": "one\ntwo"})
    chatwoot.poll()
    assert list_texts(helpline) == ["one\ntwo"]


@pytest.mark.all_databases
def test_delivery_states_follow_updates_in_any_order(listen, chatwoot):
    helpline = listen()
    chatwoot.deliver(chatwoot.add_message(CALM))
    filtered, blocked, read = (chatwoot.add_message(t, "outgoing", status="sent") for t in "abc")
    opt_out = {"status": "failed", "content_attributes": {"external_error": "21610 - unsubscribed"}}
    chatwoot.deliver(filtered, chatwoot.update_message(blocked, **opt_out), blocked, read)
    chatwoot.update_message(filtered, status="failed")
    chatwoot.update_message(read, status="read")
    chatwoot.poll()
    deliveries = {turn.text: turn.delivery for turn in helpline.list_turns()}
    assert deliveries == {CALM: None, "a": "failed", "b": "blocked", "c": "delivered"}


def test_read_receipt_restores_no_old_reply(listen, chatwoot):
    helpline, reply = listen(), chatwoot.add_message("from last week", "outgoing")
    helpline.now += 7 * 86_400
    chatwoot.deliver(chatwoot.update_message(reply, status="read"))
    assert helpline.list_turns() == []


@pytest.mark.all_databases
def test_stop_blocks_sms_replies_until_start(listen, chatwoot):
    helpline, statuses = listen(), []
    chatwoot.get_conversation(2, channel=WHATSAPP)
    for text in ("please stop", "Stop", CALM, "start"):
        chatwoot.deliver(chatwoot.add_message(text))
        statuses.append(helpline.get_result(SEEKER)["seeker_status"])
    assert statuses == [None, "blocked", "blocked", None]
    chatwoot.deliver(chatwoot.add_message("STOP", number=2))
    assert helpline.get_result("chatwoot:1:contact:2")["seeker_status"] is None


def test_author_then_assignee_owns_the_session(listen, chatwoot):
    helpline, owners = listen(), []
    reply = chatwoot.add_message("Hello", "outgoing", sender={"type": "user", "name": "Jo"})
    chatwoot.deliver(chatwoot.add_message(CALM), reply)
    for assignee, change in [("Sam", "labels"), ("Sam", "assignee_id"), (None, "assignee_id")]:
        event = {**reply["conversation"], "event": "conversation_updated"}
        event["meta"] = {**event["meta"], "assignee": assignee and {"id": 3, "name": assignee}}
        chatwoot.deliver({**event, "changed_attributes": [{change: {}}]})
        owners.append(helpline.get_result(SEEKER)["counselor"])
    chatwoot.get_conversation()["meta"]["assignee"] = {"id": 4, "name": "Kim"}
    chatwoot.deliver(chatwoot.add_message("ok"))
    assert [*owners, helpline.get_result(SEEKER)["counselor"]] == ["Jo", "Sam", None, "Kim"]
    assert [turn.counselor for turn in helpline.list_turns() if turn.counselor] == ["Jo"]


@pytest.mark.parametrize(
    ("comment", "follow_up"),
    [
        ("The counselor was patient and the wait was short.", []),
        (THOUGHTS, ["elevated", "late_message"]),
    ],
)
def test_rating_comment_is_scored_in_the_closed_session(listen, chatwoot, comment, follow_up):
    helpline = listen()
    chat = [("hi", "incoming"), ("Hello", "outgoing"), ("thanks, bye", "incoming")]
    chatwoot.deliver(*(chatwoot.add_message(*message) for message in chat), chatwoot.resolve())
    session_id = helpline.get_result(SEEKER)["session_id"]
    chatwoot.deliver(prompt := chatwoot.add_message("Please rate us.", "template"))
    answer = {"submitted_values": {"csat_survey_response": {"feedback_message": comment}}}
    chatwoot.deliver(chatwoot.update_message(prompt, content_attributes=answer))
    result = helpline.get_result(SEEKER)
    assert (result["session_id"], result["departure"]["ending"]) == (session_id, "completed")
    assert result["follow_up"] == follow_up
    assert ("risk.raised" in helpline.crm.list_event_types()) == bool(follow_up)


def test_email_with_only_an_html_part_is_scored(listen, chatwoot):
    helpline = listen()
    email = {"email": {"subject": "hello", "html_content": {"full": f"<p>{THOUGHTS}</p>"}}}
    chatwoot.deliver(
        chatwoot.add_message(None, content_type="incoming_email", content_attributes=email)
    )
    assert helpline.get_result(SEEKER)["risk"]["level"] == "elevated"
