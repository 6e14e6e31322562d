from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wakeful_models.core.errors import WakefulError

ROLES = {"Helpline": "counselor"}
CHAT = (
    "1/20/27, 9:01 PM - Messages and calls are end-to-end encrypted. Tap to learn more.\n"
    "1/20/27, 9:02 PM - Sam: hello\nsecond line: still me\n"
    "1/20/27, 9:03 PM - Helpline: Hi, I'm Jo.\n"
)
allow_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def read_chats(files, content, **layout):
    return files.read_conversations(files.write(content, "Sam.txt"), **{"roles": ROLES, **layout})


def read_turns(files, content, **layout):
    chats = read_chats(files, content, **layout)
    return [(t.role, t.text, t.unread_count) for chat in chats for t in chat.turns]


@pytest.mark.parametrize(
    "content",
    [CHAT, "\ufeff" + CHAT.replace("\n", "\r\n"), CHAT.replace("\n", "\r"), "Title\n\n" + CHAT],
)
def test_export_is_one_conversation_with_multi_line_messages(files, content):
    assert read_turns(files, content) == [
        ("seeker", "hello\nsecond line: still me", 0),
        ("counselor", "Hi, I'm Jo.", 0),
    ]
    [chat] = read_chats(files, content)
    assert (chat.id, chat.labels) == ("Sam", {"channel": "whatsapp"})


@pytest.mark.parametrize(
    "header",
    [
        "1/20/27, 9:02\u202fPM - Sam:",
        "20/01/2027, 21:02 - Sam:",
        "20/01/2027, 9:02 in the evening - Sam:",
        "\u200e[1/20/27, 9:02:00\u202fPM] Sam:",
        "[20/01/2027, 21:02:00] \u202a+44 7700 900123\u202c:",
        "20/01/2027 à 21:02 - Sam\xa0:",
        "2027-01-20 21 h 02 - Sam:",
        "20-01-2027 21:02 - Sam:",
        " 20-01-2027\xa021:02\xa0-\xa0Sam:\xa0",
        "[20-01-2027 21:02:00] Sam:",
        "20/1/27, 9:02\u202fp.\xa0m. - Sam:",
        "20/1/2027 9:02 de la noche - Sam:",
        "[20/1/27, 21:02:00] Sam:",
        "2027/1/20 晚上9:02 - Sam:",
        "[2027/1/20 下午9:02:00] Sam:",
        "20/1/2027 下午9:02 - Sam:",
        "[20/1/2027 下午 9:02:00] Sam:",
        "2027/01/20 午後9:02 - Sam:",
        "[2027/01/20 21:02:00] Sam:",
    ],
)
def test_locales_give_the_same_turn(files, header):
    [chat] = read_chats(files, f"{header} hello\n")
    assert [(t.text, t.at) for t in chat.turns] == [
        ("hello", datetime(2027, 1, 20, 21, 2, tzinfo=UTC))
    ]


@pytest.mark.parametrize(
    ("time", "hour"),
    [("12:02 AM", 0), ("12:02 PM", 12), ("凌晨12:02", 0), ("晚上12:02", 0), ("中午12:02", 12)],
)
def test_twelve_o_clock(files, time, hour):
    assert read_chats(files, f"20/1/2027 {time} - Sam: hi")[0].turns[0].at.hour == hour


@pytest.mark.parametrize(
    ("message", "text", "unread_count"),
    [
        ("<Media omitted>", "", 1),
        ("<Media weggelaten>\nkijk", "kijk", 1),
        ("<Médias omis>", "", 1),
        ("<Multimedia omitido>", "", 1),
        ("<省略多媒体文件>", "", 1),
        ("<メディアは含まれていません>", "", 1),
        ("\u200eaudio omitted", "", 1),
        ("圖片已略去", "", 1),
        ("look \u200eimage omitted", "look", 1),
        ("\u200e<attached: 00000012-PHOTO-2027-01-20.jpg>", "", 1),
        ("PTT-20270120-WA0001.opus (file attached)", "", 1),
        ("This message was deleted", "", 1),
        ("<Medien ausgeschlossen>", "<Medien ausgeschlossen>", 1),
        ("i want to die \u200e<This message was edited>", "i want to die", 0),
        ("i omitted the worst part <3", "i omitted the worst part <3", 0),
        ("my diary\n1/19/27, 9:00 PM - i want to die", "my diary\ni want to die", 0),
        ("fwd\n[1/19/27, 9:00 PM] Al: bye", "fwd\n[1/19/27, 9:00 PM] Al: bye", 0),
    ],
)
def test_placeholders_are_unread_and_words_are_kept(files, message, text, unread_count):
    assert read_turns(files, f"1/20/27, 9:02 PM - Sam: {message}\n") == [
        ("seeker", text, unread_count)
    ]


def test_ios_notice_under_the_seekers_name_is_not_a_turn(files):
    notice = "[20/01/2027, 21:02:00] Sam: \u200eMessages and calls are end-to-end encrypted.\n"
    assert read_turns(files, notice + "[20/01/2027, 21:02:01] Sam: hi") == [("seeker", "hi", 0)]


def test_returning_seeker_has_a_session_each(files):
    chats = read_chats(files, CHAT + "1/25/27, 9:02 PM - Sam: me again\n")
    assert [(chat.id, chat.labels["person"]) for chat in chats] == [
        ("Sam#1", "Sam"),
        ("Sam#2", "Sam"),
    ]


@pytest.mark.parametrize(
    ("content", "layout", "message"),
    [
        (CHAT, {"roles": {}}, "line 2: the sender's role is unknown.*transcripts.roles"),
        (CHAT, {"roles": {"Sam": "seeker"}}, "line 4: the sender's role is unknown"),
        (CHAT.replace("1/20/", "1/2/"), {}, "line 1: The date .* ambiguous.*date_order"),
        (CHAT.encode() + b"\xe9", {}, "not UTF-8"),
    ],
)
def test_ambiguous_export_is_rejected_with_its_cause(files, content, layout, message):
    with pytest.raises(WakefulError, match=message):
        read_chats(files, content, **layout)


def test_directory_of_exports_survives_an_invalid_file(files):
    files.write(CHAT.replace("1/20/", "1/2/"), "a.txt")
    (files.directory / "b").mkdir()
    files.write(CHAT, "b/_chat.txt")
    invalid, valid = files.read_records(files.directory, roles=ROLES)
    assert invalid.location.endswith("a.txt")
    assert invalid.error_message.startswith("line 1: The date")
    assert (valid.conversation.id, valid.progress) == ("b", 1)


@allow_fixtures
@given(st.lists(st.lists(st.text("aé:-[]好1/", min_size=1, max_size=9), min_size=1), min_size=1))
def test_any_messages_survive_the_file(files, messages):
    texts = ["\n".join(lines) for lines in messages]
    content = "".join(f"1/20/27, 9:02 PM - Sam: {text}\n" for text in texts)
    assert read_turns(files, content) == [("seeker", text, 0) for text in texts]


@allow_fixtures
@given(st.integers(0, len(CHAT)), st.text(":/-\n9[ ", max_size=4), st.integers(0, 4))
def test_damaged_export_gives_conversations_or_names_the_file(files, index, inserted, deleted):
    try:
        outcome = bool(read_chats(files, CHAT[:index] + inserted + CHAT[index + deleted :]))
    except WakefulError as error:
        outcome = "Sam.txt" in str(error)
    assert outcome
