import json
import sqlite3
from contextlib import closing

import pytest

from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts import rasa_database
from wakeful_models.transcripts.location import TranscriptLocation
from wakeful_rasa.event_parser import EventParser
from wakeful_rasa.settings import PluginSettings

# As Rasa 3.6.21 creates it.
TABLE = """CREATE TABLE events (id INTEGER NOT NULL, sender_id VARCHAR(255) NOT NULL,
    type_name VARCHAR(255) NOT NULL, timestamp FLOAT, intent_name VARCHAR(255),
    action_name VARCHAR(255), data TEXT, PRIMARY KEY (id))"""


def build_event(second, kind, text=None, **fields):
    return {"event": kind, "timestamp": 1_800_000_000.25 + second, "text": text, **fields}


EVENTS = [
    build_event(0, "action", name="action_session_start"),
    build_event(0, "session_started"),
    build_event(1, "user", "/session_start"),
    build_event(2, "user", "hi", input_channel="sms", message_id="m1"),
    build_event(3, "bot", "someone will be with you"),
    build_event(4, "bot", data={"image": "logo.png"}),
    build_event(5, "user", "EXTERNAL: remind", metadata={"is_external": True}),
    build_event(6, "user", "/restart"),
    build_event(7, "restart"),
    build_event(8, "user", ""),
    build_event(2_000, "agent", "sorry for the wait"),
    build_event(2_001, "bot", "are you there?", metadata={"counselor": True}),
    build_event(9_000, "user", "back again", input_channel="whatsapp"),
]
SENDERS = {
    "ann": EVENTS,
    "bo": [
        build_event(3, "user", "hello", message_id="m2"),
        build_event(4, "user", "hello", message_id="m2"),
    ],
    "passer-by": [build_event(0, "bot", "welcome")],
}
TRACKERS = [{"sender_id": sender, "slots": {}, "events": item} for sender, item in SENDERS.items()]


def add_events(path, events):
    with closing(sqlite3.connect(path, timeout=0)) as connection, connection:
        insert = "INSERT INTO events (sender_id, type_name, data) VALUES (?, 'any', ?)"
        connection.executemany(insert, events)


@pytest.fixture
def dump(files):
    return files.write(json.dumps(TRACKERS, indent=2), "trackers.json")


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "rasa #1.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(TABLE)
    rows = [
        (item["timestamp"], name, json.dumps(item)) for name in SENDERS for item in SENDERS[name]
    ]
    add_events(path, [row[1:] for row in sorted(rows)])
    return path


def test_sender_is_split_into_sessions_as_the_live_service_would(files, dump):
    chats = files.read_conversations(dump)
    assert [(chat.id, len(chat.turns), chat.labels) for chat in chats] == [
        ("ann#1", 6, {"channel": "sms", "person": "ann"}),
        ("ann#2", 1, {"channel": "whatsapp", "person": "ann"}),
        ("bo", 1, None),
    ]


def test_history_has_the_turns_that_the_plugin_would_have_sent(files, dump):
    live = filter(None, map(EventParser(PluginSettings(token="t" * 32)).parse_event, EVENTS))
    turns = [turn for chat in files.read_conversations(dump)[:2] for turn in chat.turns]
    assert [(t.role, t.text, t.at.timestamp()) for t in turns] == [
        (s.role, s.text, s.at) for s in live
    ]


def test_every_form_of_the_history_reads_alike(files, dump, database):
    records = files.write("\n".join(map(json.dumps, TRACKERS)), "trackers.jsonl")
    before = database.read_bytes()
    for form in (records, database, TranscriptLocation.parse(f"sqlite:///{database}")):
        assert files.read_conversations(form) == files.read_conversations(dump)
    assert database.read_bytes() == before


def test_running_rasa_can_write_while_its_database_is_read(database, monkeypatch):
    monkeypatch.setattr(rasa_database, "_PAGE_ROWS", 2)
    events = rasa_database._read_events(TranscriptLocation.parse(database))
    next(events)
    add_events(database, [("late", "{}")])
    assert [number for number, *_ in events] == list(range(2, 18))


def test_damaged_event_rejects_only_its_sender(files, database):
    add_events(database, [("ann", '{"event": "user", "text": "secret')])
    ann, bo = files.read_records(database)
    assert (ann.conversation, ann.location[-8:], bo.conversation.id) == (None, "event 17", "bo")
    assert "secret" not in ann.error_message


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("sqlite:///{directory}/missing.db", "unable to open"),
        ("sqlite:///{directory}/other.db", "not Rasa's tracker database"),
        ("mongodb://rasa:secret@db/rasa", "mongodb:db/rasa: use postgresql://"),
        ("postgresql://rasa:secret@/rasa?host={directory}&password=secret", "Check the address"),
    ],
)
def test_database_that_cannot_be_read_is_named_without_its_password(files, url, message):
    files.write("", "other.db")
    with pytest.raises(WakefulError, match=message) as raised:
        files.read_conversations(TranscriptLocation.parse(url.format(directory=files.directory)))
    assert "secret" not in str(raised.value)
    assert not (files.directory / "missing.db").exists()
