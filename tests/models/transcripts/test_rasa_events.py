import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

START = 1_799_143_200
QUESTION = "Are you thinking about killing yourself?"


def build_event(kind, text, second=0, **fields):
    return {"event": kind, "text": text, "timestamp": START + second, **fields}


def build_offer(text, key="buttons", **titles):
    buttons = [{"title": title, "payload": f"/{payload}"} for payload, title in titles.items()]
    return build_event("bot", text, data={key: buttons})


def read_turns(files, *events):
    path = files.write(json.dumps({"sender_id": "c1", "events": events}), "tracker.json")
    [chat] = files.read_conversations(path)
    return chat.turns


@pytest.mark.parametrize(
    ("offers", "expected"),
    [
        ([build_offer(QUESTION, option_1="Yes", option_2="No")], "Yes"),
        ([build_offer(None, "quick_replies", option_1="I want to die")], "I want to die"),
        ([build_offer("Age?", option_1="Under 16"), build_offer(QUESTION, option_1="Yes")], "Yes"),
        ([build_offer(QUESTION, option_1="Yes"), build_event("bot", "Take your time.")], "Yes"),
        ([build_offer(QUESTION, option_2="No")], "/option_1"),
    ],
)
def test_button_answer_is_read_as_its_title(files, offers, expected):
    assert read_turns(files, *offers, build_event("user", "/option_1", 1))[-1].text == expected


def test_unresolved_payloads_and_attachments_are_unread(files):
    buttons = [{"title": title, "payload": "/inform"} for title in ("Yes", "No")]
    turns = read_turns(
        files,
        build_event("bot", QUESTION, data={"buttons": buttons}),
        build_event("user", "/inform", 1),
        build_event("user", "/never_offered", 1.5),
        build_event("user", "look", 2, metadata={"attachments": [{}, {}]}),
    )
    assert [turn.unread_count for turn in turns] == [0, 1, 1, 2]


@pytest.mark.parametrize("timestamp", ["2027-01-05T10:00:00Z", str(START), START * 1_000])
def test_timestamp_formats(files, timestamp):
    [turn] = read_turns(files, build_event("user", "hi", timestamp=timestamp))
    assert turn.at.timestamp() == START


@pytest.mark.parametrize("step_seconds", [0, 0.25])
def test_same_answer_to_a_second_question_within_a_second_is_kept(files, step_seconds):
    dialogue = [("bot", "Over 16?"), ("user", "yes"), ("bot", QUESTION), ("user", "yes")]
    events = [build_event(*row, index * step_seconds) for index, row in enumerate(dialogue)]
    assert [turn.text for turn in read_turns(files, *events)] == [text for _, text in dialogue]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(20_000, 3_000_000), min_size=2, max_size=6), st.integers(2, 6))
def test_replay_with_rounded_timestamps_adds_no_turn(files, delays_microseconds, decimals):
    events, second = [], 0
    for index, delay in enumerate(delays_microseconds):
        second += delay / 1e6
        events.append(
            build_event(*(("user", "yes") if index % 2 else ("bot", f"{index}?")), second)
        )
    replay = [event | {"timestamp": round(event["timestamp"], decimals)} for event in events]
    assert read_turns(files, *events, *replay) == read_turns(files, *events)
