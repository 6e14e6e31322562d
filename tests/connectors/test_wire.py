"""The providers' formats, with no Rasa."""

import json
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from twilio.request_validator import RequestValidator

from wakeful_rasa.channels import twilio_wire, whatsapp_wire
from wakeful_rasa.channels.twilio_wire import TwilioSettings, is_signed, parse_form
from wakeful_rasa.relay.splitting import split_text

URL = "https://helpline.example/sms"
TWILIO = TwilioSettings("AC1", "token", URL, signing_key="shared")
KEYS = "type text body id from from_user_id timestamp edit message system status errors code"
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.sampled_from([*KEYS.split(), "failed"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    max_leaves=12,
)


def read_whatsapp(only=(), **lists):
    value = {"metadata": {"phone_number_id": "1"}, **lists}
    return list(whatsapp_wire.parse_items({"entry": [{"changes": [{"value": value}]}]}, only))


def read_sms(settings=TWILIO, **fields):
    body = urlencode({"MessageSid": "SM1", "From": "+1", "To": "+2", **fields}).encode()
    return twilio_wire.parse_items(settings, parse_form(body), "")[0]


@given(st.dictionaries(st.text(min_size=1), st.text(), min_size=1))
def test_signature_agrees_with_twilios_package(fields):
    form = parse_form(urlencode(fields).encode())
    signature = RequestValidator("token").compute_signature(URL, fields)
    assert is_signed(TWILIO, "", form, signature)
    assert not is_signed(TWILIO, "", [*form, ("Extra", "")], signature)


def test_shared_key_signs_with_sha256_and_an_unset_one_signs_nothing():
    def check(settings, key):
        signature = RequestValidator(key).compute_signature(URL, {"a": "b"}, "HMAC_SHA256")
        return is_signed(settings, "", [("a", "b")], signature, "key=k,algorithm=HMAC_SHA256")

    assert check(TWILIO, "shared")
    assert not check(TwilioSettings("AC1", "token", URL), "")


def test_helplines_own_opt_out_words_replace_the_defaults():
    own_id = TwilioSettings("AC1", "token", URL, stop_words=("arrêt",))
    assert (read_sms(own_id, Body="END").keyword, read_sms(own_id, Body="ARRÊT").keyword) == (
        None,
        "stop",
    )
    assert read_sms(Body="basta", OptOutType="STOP").keyword == "stop"


def test_twilio_location_and_empty_message_are_unread():
    assert read_sms(Latitude="52.1", Longitude="4.3").attachments[0]["latitude"] == "52.1"
    assert read_sms(Body="").attachments == [{"type": "unknown"}]


@pytest.mark.parametrize(
    ("kind", "content", "text", "unread"),
    [
        ("text", {"body": "hi"}, "hi", False),
        *[(kind, {"caption": "hi"}, "hi", True) for kind in ("image", "video", "document")],
        *[(kind, {"id": "1"}, "", True) for kind in ("audio", "sticker", "order", "unsupported")],
        ("location", {"latitude": 52.1, "longitude": 4.3}, "", True),
        ("contacts", [{"name": {}}], "", True),
        ("request_welcome", None, "", True),
        ("button", {"text": "Yes", "payload": "/restart"}, "Yes", False),
        ("interactive", {"button_reply": {"id": "1", "title": "Yes"}}, "Yes", False),
        ("interactive", {"list_reply": {"id": "1", "title": "No"}}, "No", False),
        ("interactive", None, "", True),
        ("reaction", {"emoji": "😢"}, "😢", False),
        ("reaction", {"message_id": "1"}, "", False),
        ("edit", {"message": {"type": "image", "image": {"caption": "new"}}}, "new", True),
        ("edit", {}, "", True),
        ("revoke", {"original_message_id": "1"}, "", False),
    ],
)
def test_every_whatsapp_type_is_read_or_marked_unread(kind, content, text, unread):
    [message] = read_whatsapp(messages=[{"id": "1", "from": "1", "type": kind, kind: content}])
    assert (message.text, bool(message.attachments)) == (text, unread)


@pytest.mark.parametrize(
    ("form", "answers", "is_unread"),
    [
        ('{"flow_token": "t", "screen_0_Are_you_safe_1": "1_No"}', [("Are you safe", "No")], False),
        ('{"a": ["x y", true], "photo": {"mime_type": "i"}}', [("a", "x y"), ("a", "yes")], True),
        ("{}", [], True),
        ("not JSON", [], True),
        ("[" * 9 + '"deep"' + "]" * 9, [], True),
    ],
)
def test_form_is_read_or_marked_unread_from_both_providers(form, answers, is_unread):
    interactive = {"type": "interactive", "interactive": {"nfm_reply": {"response_json": form}}}
    [cloud_message] = read_whatsapp(messages=[{"id": "1", "from": "1", **interactive}])
    for message in (cloud_message, read_sms(InteractiveData=form)):
        assert (message.answers, bool(message.attachments)) == (answers, is_unread)


def test_contacts_supply_the_other_id_and_other_numbers_can_be_left_out():
    contacts = [{"wa_id": "2", "user_id": "US.2"}, {"wa_id": "1", "user_id": "US.1"}]
    lists = {"contacts": contacts, "messages": [{"id": "1", "from": "1"}]}
    assert read_whatsapp(**lists)[0].aliases == ["whatsapp:+1", "whatsapp:US.1"]
    assert read_whatsapp(("9",), **lists) == []


@given(st.lists(JSON, max_size=4))
def test_no_item_costs_the_last_message_of_its_batch(items):
    last = {"id": "1", "from": "1", "type": "text", "text": {"body": "last"}}
    read = read_whatsapp(statuses=items, contacts=items, messages=[*items, last])
    assert read[-1].text == "last"
    assert json.dumps([vars(item) for item in read], ensure_ascii=False).encode()


@given(st.text("ab 。.\n😔"), st.integers(2, 20))
def test_parts_fit_and_lose_only_spaces(text, limit):
    parts = split_text(text, limit)
    assert all(0 < len(part.encode("utf-16-le")) <= 2 * limit for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())
