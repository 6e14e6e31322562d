import hashlib
import json
import re
import sqlite3
import stat
import time

import pytest

from support.loopback import SECRET, Receiver, wait_until
from support.rasa_stack import FIXTURES
from wakeful.store.intake import IncomingTurn
from wakeful_rasa.capture import build_turn_bodies
from wakeful_rasa.channels.twilio_wire import TwilioSettings
from wakeful_rasa.channels.web_page import WebSettings, load_static_files
from wakeful_rasa.erasure import erase_conversations
from wakeful_rasa.event_parser import EventParser
from wakeful_rasa.forwarder import CLOSE, Forwarder, spool_report
from wakeful_rasa.relay.conversations import Conversation, ConversationRepository
from wakeful_rasa.relay.desk_settings import DeskSettings
from wakeful_rasa.settings import PluginSettings, SettingsError, load_settings, parse_settings
from wakeful_rasa.spool import SPOOL_FILE, QueueName, Spool

SETTINGS = PluginSettings(token="t")
TWILIO = {"account_sid": "AC1", "auth_token": "t", "webhook_url": "https://helpline.example"}
DESK = {
    "url": "https://desk.example",
    "token": "t" * 24,
    "secret": SECRET,
    "fallback_text": "Wait.",
}


def capture(key="key", parser=None, **event):
    turn = (parser or EventParser(SETTINGS)).parse_event(
        {"event": "user", "timestamp": 1.5, **event}
    )
    return build_turn_bodies(turn, key, "+15550100", "rest") if turn else []


def build_turns(*numbers):
    return [{"conversation_id": "c", "n": n} for n in numbers]


@pytest.fixture
def spool(tmp_path):
    return Spool(tmp_path / "spool")


@pytest.fixture
def service(spool):
    with Receiver() as receiver:
        receiver.forwarder = Forwarder(spool, PluginSettings(url=receiver.url, token="t"))
        yield receiver
        receiver.forwarder.stop()


def test_ids_are_stable_keyed_and_hide_the_number():
    [turn] = capture(text="hi", message_id="wamid.15550100")
    assert capture(text="hi", message_id="wamid.15550100", timestamp=9)[0]["id"] == turn["id"]
    assert capture("other", text="hi")[0]["conversation_id"] != turn["conversation_id"]
    assert "15550100" not in str(turn)


def test_only_what_people_and_the_bot_wrote_is_a_turn():
    assert capture(event="slot") == capture(event="bot", text=None) == []
    assert capture(text="EXTERNAL: remind", metadata={"is_external": True}) == []
    assert capture(text="EXTERNAL: typed by a seeker")[0]["role"] == "seeker"
    assert capture(text=None)[0]["text"] == ""


def test_answer_given_again_after_a_kill_keeps_its_ids():
    def responses(timestamp):
        parser = EventParser(SETTINGS)
        capture(parser=parser, text="hi", message_id="m1")
        turn = {"event": "bot", "text": "Hello.", "timestamp": timestamp}
        return [capture(parser=parser, **turn)[0]["id"] for _ in range(2)]

    assert responses(2) == responses(3)
    assert len(set(responses(2))) == 2


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("rasa-buttons.jsonl", [["hi", "Yes"], ["hi", "I want to end my life"], ["hi", "Yes"]]),
        ("rasa-tracker-timestamps.jsonl", [["hello", "yes"], ["hello", "yes"], ["yes", "yes"]]),
    ],
)
def test_each_seeker_turn_is_captured_once_with_its_button_title(file, expected):
    actual = []
    for line in (FIXTURES / file).read_text().splitlines():
        parser = EventParser(SETTINGS)
        bodies = [
            b for event in json.loads(line)["events"] for b in capture(parser=parser, **event)
        ]
        turns = {body["id"]: IncomingTurn(**body) for body in bodies}.values()
        assert {turn.at.date().isoformat() for turn in turns} == {"2027-01-05"}
        actual.append([turn.text for turn in turns if turn.role == "seeker"])
    assert actual == expected


@pytest.mark.parametrize("timestamp", [None, "soon", float("nan"), -1, 1e30, []])
def test_bad_timestamp_or_attachment_loses_no_turn(timestamp):
    [turn] = capture(text="look", timestamp=timestamp, metadata={"attachments": [1, 2]})
    assert (IncomingTurn(**turn).ignored_fields, turn["unread_count"]) == ([], 2)


def test_erasure_keeps_only_what_the_service_has_not_received(spool):
    conversations = ConversationRepository(spool)
    for name in ("erased", "unsent", "returned", "other"):
        conversations.save(Conversation(name, f"number of {name}"), [name])
        spool.put(QueueName.DESK, name, {"text": f"text of {name}"})
    spool.add_turns([{"conversation_id": "unsent", "role": "seeker"}])
    conversations.update("returned", heard_at=time.time() + 60)
    digests = [hashlib.sha256(name).hexdigest() for name in (b"erased", b"unsent", b"returned")]
    erase_conversations(spool, dict.fromkeys(digests, 0))
    assert [job.conversation for job in spool.list_jobs(QueueName.DESK)] == ["other"]
    assert spool.get_backlog().waiting == 1
    content = b"".join(path.read_bytes() for path in spool.directory.iterdir())
    assert re.search(rb"of erased|text of unsent", content) is None
    assert all(conversations.get(name) for name in ("unsent", "returned", "other"))


def test_huge_message_is_split_into_turns_that_the_service_takes():
    parts = [IncomingTurn(**turn) for turn in capture(text="x" * 250_000 + "end")]
    assert "".join(part.text for part in parts) == "x" * 250_000 + "end"
    assert len({part.id for part in parts}) == len(parts)


def test_spool_is_private_and_keeps_its_key(spool, tmp_path):
    assert stat.S_IMODE((tmp_path / "spool").stat().st_mode) == 0o700
    assert Spool(tmp_path / "spool").conversation_key == spool.conversation_key
    Spool(tmp_path / "spool", "chosen")
    (tmp_path / "spool" / SPOOL_FILE).chmod(0o644)
    assert Spool(tmp_path / "spool").conversation_key == "chosen"
    assert stat.S_IMODE((tmp_path / "spool" / SPOOL_FILE).stat().st_mode) == 0o600


def test_old_number_is_forgotten_unless_it_is_still_needed(spool):
    directory = ConversationRepository(spool)
    states = {"old": {}, "new": {"heard_at": time.time()}, "held": {"counselor": "c"}, "owed": {}}
    for name, state in states.items():
        directory.save(Conversation(name, name, **state), [name])
    spool.put(QueueName.SEEKER, "owed", {})
    directory.delete_expired()
    assert [name for name in states if directory.find([name])] == ["new", "held", "owed"]


@pytest.mark.parametrize("status", [401, 404, 503])
def test_turns_wait_in_order_until_the_service_takes_them(spool, service, status):
    service.build_response = lambda turn: (status if len(service.requests) < 3 else 200, {})
    spool.add_turns(build_turns(*range(5)))
    service.forwarder.start()
    wait_until(lambda: spool.get_backlog().waiting == 0)
    assert service.accepted == build_turns(*range(5))


def test_refused_turn_is_kept_and_blocks_nothing(spool, service):
    service.build_response = lambda turn: (422 if turn["n"] == 0 else 200, {})
    spool.add_turns(build_turns(0, 1))
    service.forwarder.start()
    wait_until(lambda: spool.get_backlog().waiting == 0)
    assert (service.accepted, spool.get_backlog().refused) == (build_turns(1), 1)


def test_rejected_close_or_report_blocks_no_turn(spool, service):
    service.parse_body = lambda raw, headers: json.loads(raw or "null")
    service.build_response = lambda turn: (200 if turn and "n" in turn else 403, {})
    spool.put(QueueName.SERVICE, "c", CLOSE)
    spool_report(spool, "c", "/v1/seeker-status", status="left")
    spool.add_turns(build_turns(0))
    service.forwarder.start()
    wait_until(lambda: spool.get_backlog().waiting == 0)
    assert service.requests == [None, {"conversation_id": "c", "status": "left"}, *build_turns(0)]


def test_turn_is_forwarded_even_when_the_spool_cannot_be_written(spool, service, tmp_path):
    with sqlite3.connect(tmp_path / "spool" / SPOOL_FILE) as other:
        other.execute("CREATE TRIGGER no BEFORE INSERT ON jobs BEGIN SELECT raise(ABORT, 'x'); END")
    spool.add_turns(build_turns(0))
    service.forwarder.start()
    wait_until(lambda: spool.get_backlog().waiting == 0)
    assert service.accepted == build_turns(0)


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ({}, "WAKEFUL_API_TOKEN"),
        ({"tokn": "t"}, "unknown key"),
        ({"token": "t", "url": "x"}, "url"),
    ],
)
def test_bad_settings_are_refused(block, expected):
    with pytest.raises(SettingsError, match=expected):
        load_settings(block)


@pytest.mark.parametrize(
    ("settings_class", "block", "expected"),
    [
        (TwilioSettings, None, "account_sid is missing"),
        (
            TwilioSettings,
            {**TWILIO, "webhook_url": "helpline.example"},
            "webhook_url is not a URL",
        ),
        (TwilioSettings, {**TWILIO, "auth_token": "${TOKEN}"}, "Remove the quotes"),
        (TwilioSettings, {**TWILIO, "stop_words": "STOP"}, "stop_words is not a list"),
        (TwilioSettings, {**TWILIO, "validity_seconds": -5}, "not a positive integer"),
        (WebSettings, {"sites": ["https://a.example; script-src *"]}, "only origins"),
        (WebSettings, {"wording": {"titel": "Chat"}}, "wording has no titel"),
        (WebSettings, ["sites"], "not a mapping"),
        (TwilioSettings, {**TWILIO, "validity_seconds": 36_001}, "at most 36000"),
        (DeskSettings, {"fallback_text": "Wait."}, "closing_text is missing"),
        (DeskSettings, {**DESK, "token": ""}, "token is empty"),
        (DeskSettings, {**DESK, "token": "short"}, "token is under 24"),
        (DeskSettings, {**DESK, "secret": "not base64!"}, "secret is not whsec_"),
        (DeskSettings, {**DESK, "fallback_text": ""}, "fallback_text is missing"),
    ],
)
def test_bad_channel_settings_name_their_location(settings_class, block, expected):
    with pytest.raises(SettingsError, match=f"^credentials.yml: .*{expected}"):
        parse_settings(settings_class, block, "credentials.yml")


def test_wording_stays_text_in_the_page():
    page, _ = load_static_files(WebSettings(wording={"title": '<b>"Écoute" $send'}))["chat"]
    assert "<h1>&lt;b&gt;&quot;Écoute&quot; $send</h1>" in page
