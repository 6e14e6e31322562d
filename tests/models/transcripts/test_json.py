import json
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wakeful_models.core.errors import WakefulError

VALID_LINE = (
    b'{"id": "c1", "turns": [{"role": "seeker", "text": "hi", "at": "2027-01-02T03:04:05Z"}]}'
)
allow_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def read_jsonl(files, content):
    return files.read_records(files.write(content, "chats.jsonl"))


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + VALID_LINE + b"\r\n\r\n",
        b"\n  " + VALID_LINE,
        b"\r" + VALID_LINE + b"\r",
        VALID_LINE.replace(b'"2027-01-02T03:04:05Z"', b"1798859045000"),
        VALID_LINE.replace(b"seeker", b" Seeker"),
        VALID_LINE.replace(b"seeker", b"Texter"),
        VALID_LINE.replace(b"2027-01-02T", b"2 Jan 2027 "),
        b"[" + VALID_LINE + b"]",
        b"\xef\xbb\xbf" + json.dumps([json.loads(VALID_LINE)], indent=2).encode(),
        json.dumps(json.loads(VALID_LINE), indent=2).encode(),
        VALID_LINE.replace(b"T03:04:05Z", b" 03:04:05"),
        VALID_LINE.replace(b"03:04:05Z", b"04:04:05+01:00"),
        VALID_LINE.replace(b'"id"', b'"unknown": 1, "labels": null, "id"'),
    ],
)
def test_file_as_people_save_it_reads_as_the_clean_one(files, saved):
    [clean], [record] = read_jsonl(files, VALID_LINE), read_jsonl(files, saved)
    assert record.conversation.model_dump() == clean.conversation.model_dump()


@pytest.mark.parametrize(
    ("bad", "expected_error"),
    [
        (b'{"id": "secret', "not JSON"),
        (VALID_LINE.replace(b"seeker", b"secret"), "turns.0.role"),
        (
            VALID_LINE.replace(b"2027-01-02T", b"01/02/2027 "),
            "turns.0.at: The date 01/02/2027 is ambiguous",
        ),
        (VALID_LINE.replace(b"hi", b"secret\xe9"), "UTF-8"),
        (VALID_LINE.replace(b'"2027-01-02T03:04:05Z"', b"46389.5"), "no Unix time"),
        (b"[" + VALID_LINE + b"]", "one conversation"),
        (b"[" * 1_000_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_line_is_named_by_number_and_affects_no_other(files, bad, expected_error):
    first, second, third = read_jsonl(files, b"\n".join([VALID_LINE, b"", bad, VALID_LINE]))
    assert first.conversation == third.conversation is not None
    assert second.location.endswith("line 3")
    assert expected_error in second.error_message
    assert "secret" not in second.error_message


@allow_fixtures
@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")), st.booleans())
def test_any_text_survives_the_file(files, text, escaped):
    chat = {"id": 7, "turns": [{"role": "bot", "text": text}]}
    [record] = read_jsonl(files, json.dumps(chat, ensure_ascii=escaped).encode())
    assert (record.conversation.id, record.conversation.turns[0].text) == (
        "7",
        unicodedata.normalize("NFC", text),
    )


@allow_fixtures
@given(st.integers(0, len(VALID_LINE)), st.binary(max_size=4), st.integers(0, 4))
def test_damaged_line_gives_a_conversation_or_an_error(files, index, inserted, deleted_count):
    first, *records = read_jsonl(
        files,
        VALID_LINE + b"\n" + VALID_LINE[:index] + inserted + VALID_LINE[index + deleted_count :],
    )
    assert first.conversation
    assert all(bool(record.conversation) != bool(record.error_message) for record in records)


@pytest.mark.parametrize("indent", [None, 1])
def test_array_larger_than_a_read_gives_every_conversation_and_its_progress(files, indent):
    chats = [json.loads(VALID_LINE) | {"id": f"[{number}],"} for number in range(2_000)]
    records = read_jsonl(files, json.dumps(chats, indent=indent))
    assert [record.conversation.id for record in records] == [chat["id"] for chat in chats]
    assert records[0].progress < 0.5
    assert records[-1].progress == 1


@pytest.mark.parametrize("end", [b"", b",", b', {"id": "secret'])
def test_array_that_is_truncated_is_rejected(files, end):
    with pytest.raises(WakefulError, match=r"item 2: not JSON.*cut short") as raised:
        read_jsonl(files, b"[" + VALID_LINE + end)
    assert "secret" not in str(raised.value)


def test_array_item_with_invalid_utf8_or_a_lone_surrogate_affects_no_other(files):
    items = [VALID_LINE.replace(b"hi", text) for text in (b"caf\xe9", rb"a\ud83d b")]
    invalid, valid = read_jsonl(files, b"[" + b",".join(items) + b"]")
    assert "UTF-8" in invalid.error_message
    assert valid.conversation.turns[0].text == "a\ufffd b"


def test_oversized_array_item_is_rejected(files, monkeypatch):
    monkeypatch.setattr("wakeful_models.transcripts.json_files.MAX_VALUE_CHARS", 100_000)
    with pytest.raises(WakefulError, match="item 2: over 20 million"):
        read_jsonl(
            files, b"[" + VALID_LINE + b"," + VALID_LINE.replace(b"hi", b"a" * 300_000) + b"]"
        )


def test_whole_number_with_a_point_is_the_same_id(files):
    assert read_jsonl(files, VALID_LINE.replace(b'"c1"', b"12.0"))[0].conversation.id == "12"


def test_channel_and_language_beside_the_labels_join_them(files):
    beside = b'"channel": "sms", "language": "nl", "labels": {"language": "fr"}, "id"'
    [record] = read_jsonl(files, VALID_LINE.replace(b'"id"', beside))
    assert record.conversation.labels == {"channel": "sms", "language": "fr"}
