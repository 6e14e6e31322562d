import json
import subprocess
import sys

import pytest
from starlette.datastructures import MultiDict

from support.helpline import CALM, QUESTION, RISK
from support.twilio_conversations import (
    COUNSELOR,
    PATH,
    PHONE,
    build_stream_request,
    format_sid,
    sign,
)
from wakeful_models.core.errors import WakefulError

pytestmark = pytest.mark.all_databases


def get_latest_result(twilio):
    return twilio.helpline.get_result(twilio.helpline.list_turns()[-1].conversation_id)


def list_roles(twilio):
    return [turn.role for turn in twilio.helpline.list_turns()]


def test_normal_duplicate_and_unreadable_requests_all_get_empty_twiml(twilio, monkeypatch):
    helpline, message = twilio.helpline, twilio.build_message(RISK)
    twilio.deliver(message, message)
    assert get_latest_result(twilio)["external_ref"] == format_sid("CH", 1)
    monkeypatch.setattr(helpline.analyzer.turn_pipeline.encoder, "encode", lambda *_: 1 / 0)
    twilio.deliver(twilio.build_message(CALM))
    assert (
        get_latest_result(twilio)["turn_count"],
        get_latest_result(twilio)["unassessed_count"],
    ) == (2, 1)
    assert helpline.crm.list_event_types() == ["risk.raised"]
    assert PHONE[1:] not in repr(helpline.list_turns()) + json.dumps(helpline.crm.accepted)


def test_request_through_a_proxy_is_accepted_until_one_character_changes(twilio):
    post, query = twilio.helpline.client.post, "?desk=a%20b"
    fields = twilio.build_message("我很累 😢 ", ClientIdentity="")
    pairs = MultiDict([*fields.items(), ("Repeated", "b"), ("Repeated", "a")])
    fields["Repeated"] = ["b", "a"]
    headers = {**sign(pairs, query), "Host": "wakeful:8000"}
    assert (
        post(PATH + query, data={**fields, "Body": "我很累 😢"}, headers=headers).status_code == 403
    )
    assert post(f"{PATH}?desk=a%20c", data=fields, headers=headers).status_code == 403
    assert twilio.helpline.list_turns() == []
    assert post(PATH + query, data=fields, headers=headers).status_code == 200
    with_port = sign(pairs, url="https://helpline.example:443/wakeful")
    assert post(PATH, data=fields, headers=with_port).status_code == 200
    assert [turn.text for turn in twilio.helpline.list_turns()] == ["我很累 😢 "]


def test_shared_key_signs_in_place_of_the_auth_token(twilio):
    fields = twilio.build_message(CALM)

    def post_signed(key, algorithm):
        rule = {"X-Twilio-Webhooks-Signature-Settings": f"key=k1,algorithm={algorithm}"}
        headers = {**sign(fields, key=key, algorithm="HMAC_SHA256"), **rule}
        return twilio.helpline.client.post(PATH, data=fields, headers=headers).status_code

    assert post_signed("test-secret", "HMAC_SHA256") == post_signed("shared-key", "NONE") == 403
    assert post_signed("shared-key", "HMAC_SHA256") == 200


def build_stream_event(kind, **data):
    return {"id": "NO1", "type": f"com.twilio.conversations.{kind}", "data": data}


def test_stream_batch_survives_malformed_items_and_closes(twilio):
    common_fields = {"ConversationSid": format_sid("CH", 1), "Author": PHONE, "Index": 1}
    query, body, headers = build_stream_request(
        [
            build_stream_event("conversation-state.updated", StateTo="closed", **common_fields),
            build_stream_event("participant.added", **common_fields),
            build_stream_event(
                "message.added",
                MessageSid=format_sid("IM", 1),
                Media=[{"Size": 1}],
                **common_fields,
            ),
            build_stream_event("message.added", MessageSid=["no id"], **common_fields),
            {"type": ["odd"], "data": {}},
            "no event",
            build_stream_event(
                "message.added", MessageSid=format_sid("IM", 2), MessageBody=RISK, **common_fields
            ),
        ]
    )
    assert twilio.helpline.client.post(PATH + query, content=body, headers=headers).is_success
    session = get_latest_result(twilio)
    assert (session["turn_count"], session["unassessed_count"], session["status"]) == (
        2,
        1,
        "closed",
    )
    assert session["risk"]["level"] == "imminent"


def test_swapped_unhashed_or_unsigned_body_gets_403(twilio):
    common_fields = {
        "ConversationSid": format_sid("CH", 1),
        "MessageSid": format_sid("IM", 1),
        "MessageBody": CALM,
    }
    query, body, headers = build_stream_request(
        [build_stream_event("message.added", **common_fields)]
    )
    for url, content, signed in [
        (PATH + query, body.replace(b"exams", b"trams"), headers),
        (PATH, body, {**headers, **sign({})}),
        (PATH + query, b"\xff\xfe", headers),
        (PATH + query, body, {}),
        (PATH, "&".join(f"f{n}=1" for n in range(50_000)), sign({})),
    ]:
        assert twilio.helpline.client.post(url, content=content, headers=signed).status_code == 403
    assert twilio.helpline.list_turns() == []


def test_authors_are_distinguished(twilio):
    twilio.participants = {
        format_sid("MB", 1): {},
        format_sid("MB", 2): {"attributes": '{"member_type": "guest"}'},
        format_sid("MB", 3): {"messaging_binding": {"type": "email"}},
    }
    cases = [
        ("seeker", PHONE, "SMS", None),
        ("seeker", "whatsapp:US.1234", "WHATSAPP", None),
        ("seeker", "web:8f14e45f", "SDK", None),
        ("seeker", "Anonymous", "API", None),
        ("seeker", "sam_40elsewhere_2Ecom", "SDK", None),
        ("seeker", "guest@example.org", "SDK", 2),
        ("seeker", "writer@example.org", "EMAIL", 3),
        ("counselor", COUNSELOR, "SDK", 1),
        ("counselor", "Jo@Example.org", "API", None),
        ("counselor", "gone@example.org", "SDK", 4),
        ("bot", "system", "API", None),
        ("bot", "Bot", "API", None),
        ("bot", format_sid("CH", 1), "API", None),
        ("bot", "+15550100002", "API", None),
    ]
    for _, author, source, number in cases:
        participant = {"ParticipantSid": format_sid("MB", number)} if number else {}
        twilio.deliver(twilio.build_message("hello", author, source, **participant))
    assert list_roles(twilio) == [role for role, *_ in cases]


def test_counselor_is_looked_up_once_and_needs_no_answer(twilio):
    twilio.participants[format_sid("MB", 1)] = {}
    twilio.fail_once(format_sid("MB", 1), (503, ""))
    for _ in range(3):
        twilio.deliver(
            twilio.build_message(QUESTION, COUNSELOR, "SDK", ParticipantSid=format_sid("MB", 1))
        )
    assert (list_roles(twilio), len(twilio.calls)) == (["counselor"] * 3, 2)


def test_voice_note_is_not_assessed_and_opt_out_words_are_scored(twilio):
    twilio.deliver(twilio.build_message(None, Media='[{"ContentType": "audio/ogg"}]'))
    assert get_latest_result(twilio)["risk"]["level"] == "not_assessed"
    twilio.deliver(*(twilio.build_message(word) for word in ("END", "QUIT", "HELP")))
    assert (
        get_latest_result(twilio)["analyzed_count"],
        get_latest_result(twilio)["unassessed_count"],
    ) == (4, 1)
    twilio.deliver(twilio.build_message(RISK, Media='[{"ContentType": "image/png"}]'))
    assert get_latest_result(twilio)["risk"]["level"] == "imminent"


def test_session_closes_with_the_conversation_and_the_number_carries_its_risk(twilio):
    twilio.deliver(twilio.build_message(RISK), twilio.build_state_update("inactive"))
    assert get_latest_result(twilio)["status"] == "open"
    twilio.deliver(closed := twilio.build_state_update("closed"))
    assert get_latest_result(twilio)["status"] == "closed"
    twilio.deliver(twilio.build_message("hi", "+15550100009", thread=2))
    assert get_latest_result(twilio)["prior_risk"] is None
    twilio.deliver(twilio.build_message("hi", thread=3), closed)
    assert (get_latest_result(twilio)["status"], get_latest_result(twilio)["prior_risk"]) == (
        "open",
        "imminent",
    )
    twilio.deliver({"EventType": "onConversationRemoved", "ConversationSid": format_sid("CH", 3)})
    assert get_latest_result(twilio)["status"] == "closed"


def test_phone_numbers_own_webhook_is_not_dropped_in_silence(twilio, caplog):
    twilio.deliver({"MessageSid": format_sid("SM", 1), "From": PHONE, "Body": RISK})
    assert "no Conversations event" in caplog.text


def test_start_up_stops_without_a_public_address(open_helpline, twilio):
    with pytest.raises(WakefulError, match="needs public_url"):
        open_helpline(listeners=twilio.build_listener_settings())


def test_twilio_package_is_loaded_only_when_configured():
    code = "import sys, wakeful.api.app, wakeful.checks.run; sys.exit('twilio' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
