import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

SEEKER = {"user": {"identity": "visitor_x1"}, "role": {"isCounselor": False}}
COUNSELOR = {"user": {"identity": "jo"}, "role": {"isCounselor": True}}
NO_ROLE = {"user": None, "role": None}


def build_contact(messages, participants):
    rows = [
        {"sid": f"IM{index}", "dateCreated": f"2027-01-05T10:00:0{index}.000Z", "index": index}
        | {"from": sender, "body": body, "type": "text", "media": None}
        | (fields[0] if fields else {})
        for index, (sender, body, *fields) in enumerate(messages)
    ]
    transcript = {"channelSid": "CH1", "messages": rows, "participants": participants}
    return {"transcript": transcript, "contactId": 101, "taskId": "WT0", "channelSid": "CH1"}


def read_record(files, contact, indent=None, **layout):
    path = files.write(json.dumps(contact, indent=indent), "transcript.json")
    [record] = files.read_records(path, **layout)
    return record


@pytest.mark.parametrize("indent", [None, 2])
def test_transcript_gives_roles_order_and_unread_media(files, indent):
    contact = build_contact(
        [
            ("visitor_x1", "Incoming webchat contact from 192.0.2.7"),
            ("Bot", "Welcome."),
            ("Childline", "Please wait."),
            ("jo", "Hi, I'm Jo."),
            ("visitor_x1", None, {"type": "media", "media": {"contentType": "audio/ogg"}}),
            ("visitor_x1", "look", {"media": [{}, {}]}),
        ],
        {"visitor_x1": SEEKER, "jo": COUNSELOR, "Bot": NO_ROLE, "Childline": NO_ROLE},
    )
    contact["transcript"]["messages"].reverse()
    chat = read_record(files, contact, indent).conversation
    assert chat.id == "101"
    assert [(t.role, t.text, t.unread_count, t.at.second) for t in chat.turns] == [
        ("bot", "Welcome.", 0, 1),
        ("bot", "Please wait.", 0, 2),
        ("counselor", "Hi, I'm Jo.", 0, 3),
        ("seeker", "", 1, 4),
        ("seeker", "look", 2, 5),
    ]


@pytest.mark.parametrize("seeker", ["whatsapp:+15550100", "+15550100", "U4af4980629"])
def test_roles_are_inferred_without_participants(files, seeker):
    contact = build_contact([(seeker, "hi"), ("Système", "…"), ("jo_40example_2Eorg", "hi")], None)
    turns = read_record(files, contact).conversation.turns
    assert [turn.role for turn in turns] == ["seeker", "bot", "counselor"]


def test_two_senders_without_a_role_need_a_setting(files):
    contact = build_contact([("secret", "hi"), ("Childline", "Please wait.")], {})
    message = read_record(files, contact).error_message
    assert "messages 0 and 1" in message
    assert "secret" not in message
    turns = read_record(files, contact, roles={"Childline": "bot"}).conversation.turns
    assert [turn.role for turn in turns] == ["seeker", "bot"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["from", "body", "dateCreated", "index", "type", "media", "participant"]),
    st.sampled_from([None, 1, -1.5, True, "", "secret", ["secret"], {"role": "secret"}]),
)
def test_any_field_value_gives_a_conversation_or_a_redacted_error(files, field, value):
    participants = {"secret": value if field == "participant" else SEEKER}
    record = read_record(files, build_contact([("secret", "hi", {field: value})], participants))
    assert bool(record.conversation) != bool(record.error_message)
    assert "secret" not in record.error_message
