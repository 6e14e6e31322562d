import csv
import io
import unicodedata
from datetime import datetime, time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wakeful_models.core.errors import WakefulError

HEADER = "conversation_id,role,text,at\n"
ROWS = [
    "7,seeker,can't sleep,2027-01-20T03:04:00Z\n",
    "8,seeker,je suis épuisé,2027-01-20T03:05:00Z\n",
    "7,counselor,我在听,2027-01-20T03:06:00Z\n",
]
CLEAN = HEADER + "".join(ROWS)
CELLS = list(csv.reader(io.StringIO(CLEAN)))
allow_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def index_turns(chats):
    return {chat.id: [(turn.role, turn.text) for turn in chat.turns] for chat in chats}


def test_rows_of_a_conversation_need_not_be_adjacent(files):
    first, second = files.read_records(CLEAN)
    assert index_turns([first.conversation, second.conversation]) == {
        "7": [("seeker", "can't sleep"), ("counselor", "我在听")],
        "8": [("seeker", "je suis épuisé")],
    }
    assert first.conversation.turns[1].at.isoformat() == "2027-01-20T03:06:00+00:00"
    assert (second.location[-5:], first.progress, second.progress) == ("row 3", 0.5, 1)


SAVED = {
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": unicodedata.normalize("NFD", CLEAN.replace("\n", "\r")),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "title": "Night line, January\n\n# Exported\n" + CLEAN + "\n,,,\n  \nTotal,3,,\n",
    "joined exports": HEADER + ROWS[0] + "\ufeff" + HEADER + ROWS[1] + ROWS[2],
    "other headings": CLEAN.replace(HEADER, "Chat ID,Sender Type,Message,Timestamp (UTC)\n"),
    "other roles": CLEAN.replace("seeker", "Visitor 381").replace("counselor", "VOLUNTEER"),
    "private note": CLEAN + "7,Private note,called her GP,2027-01-20T03:07:00Z\n",
    "numbers as ids": CLEAN.replace("\n7,", "\n7.0,", 1),
    "out of order": HEADER + ROWS[2] + ROWS[1] + ROWS[0],
    "columns reversed": "".join(",".join(["x", *row[::-1], "\n"]) for row in CELLS),
    "local dates": CLEAN.replace("2027-01-20T", "20/1/2027 ").replace(":00Z", ""),
    "date and time": CLEAN.replace("at\n", "date,time\n").replace("20T", "20,"),
}


@pytest.mark.parametrize("kind", SAVED)
def test_file_as_people_save_it_reads_as_the_clean_one(files, kind):
    actual, expected = map(files.read_conversations, (SAVED[kind], CLEAN))
    assert [chat.model_dump() for chat in actual] == [chat.model_dump() for chat in expected]


def test_headings_roles_and_encoding_are_configurable(files):
    own = CLEAN.replace(HEADER, "Ref,Wie,Gezegd,at\n").replace("counselor", "Maatje")
    columns = {"conversation_id": "ref", "role": "Wie", "text": "Gezegd"}
    chats = files.read_conversations(
        own.encode("utf-16"), columns=columns, roles={"maatje": "Counselor"}, encoding="utf-16"
    )
    assert chats == files.read_conversations(CLEAN)


def test_newest_first_export_keeps_the_order_within_a_minute(files):
    rows = [("yes", 5), ("thinking of suicide?", 5), ("hi", 4)]
    text = "".join(f"1,seeker,{text},2027-01-20 03:0{minute}\n" for text, minute in rows)
    [chat] = files.read_conversations(HEADER + text)
    assert [turn.text for turn in chat.turns] == ["hi", "thinking of suicide?", "yes"]


def test_attachment_beside_a_caption_is_unread(files):
    rows = "".join(f"1,seeker,look,{cell}\n" for cell in ("voice.ogg", "", "0", "[]"))
    [chat] = files.read_conversations("conversation_id,role,text,Attachments\n" + rows)
    assert [turn.unread_count for turn in chat.turns] == [1, 0, 0, 0]


def test_turns_carry_their_number_and_marks(files):
    header = "id,Turn,role,text,Disclosure,Phase\n"
    [chat] = files.read_conversations(
        header + "1,10,seeker,b,TRUE,\n1,9,seeker,a,,Triage\n1,11,bot,c,0.0,\n"
    )
    marks = [(turn.text, turn.disclosure, turn.phase) for turn in chat.turns]
    assert marks == [("a", None, "triage"), ("b", True, None), ("c", False, None)]


@pytest.mark.parametrize(
    ("row", "expected_error"),
    [
        ("8,secret,hi,", "transcripts.roles"),
        ("8,seeker,hi,secret", "at: Not a whole date"),
        ("8,seeker,well, secret,2027-01-20T03:04:00Z", "more cells than headings"),
        (",seeker,secret,", "no conversation id"),
        ("secret second line of a message", "role"),
        ("4.47701E+11,seeker,secret,", "different people"),
    ],
)
def test_bad_row_is_named_and_rejects_only_its_conversation(files, row, expected_error):
    good, bad = files.read_records(HEADER + ROWS[0] + row + "\n" + ROWS[2])
    assert len(good.conversation.turns) == 2
    assert (bad.conversation, bad.location[-5:]) == (None, "row 3")
    assert expected_error in bad.error_message
    assert "secret" not in bad.error_message


def test_user_beside_a_visitor_is_not_taken_for_the_seeker(files):
    desk = CLEAN.replace("seeker", "visitor").replace("counselor", "user")
    assert "Say who user is" in files.read_records(desk)[0].error_message
    assert files.read_conversations(desk, roles={"user": "counselor"}) == files.read_conversations(
        CLEAN
    )


@pytest.mark.parametrize(
    ("content", "layout", "message"),
    [
        ("".join(ROWS), {}, "column for conversation_id was not found"),
        (CLEAN.replace("text", "said"), {}, "column for text was not found"),
        (CLEAN.replace("text,at", "message,body"), {}, "'message' and 'body' could each be text"),
        (CLEAN, {"columns": {"at": "Sent on"}}, r"'Sent on' \(transcripts.columns.at\)"),
        ("id,role,text\n1,seeker,a\n2,counselor,b\n", {}, "may number messages"),
        (CLEAN.replace("can't", "\"can't"), {}, "row 2: a quotation mark"),
        (CLEAN.encode("gb18030"), {}, "not utf-8 text"),
    ],
)
def test_file_that_could_be_misread_is_rejected_with_its_cause(files, content, layout, message):
    with pytest.raises(WakefulError, match=message) as raised:
        files.read_records(content, **layout)
    assert "sleep" not in str(raised.value)


@allow_fixtures
@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.text('a é,;\t"\r\n#=', max_size=8)), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_any_rows_survive_the_file(files, rows, separator):
    saved, expected = io.StringIO(), {}
    writer = csv.writer(saved, delimiter=separator)
    writer.writerow(["conversation_id", "role", "text"])
    for key, text in rows:
        writer.writerow([key, "seeker", text])
        expected.setdefault(key, []).append(("seeker", text.strip()))
    assert list(index_turns(files.read_conversations(saved.getvalue())).items()) == list(
        expected.items()
    )


@allow_fixtures
@given(st.integers(0, len(CLEAN)), st.text('",;\n\0/1e', max_size=4), st.integers(0, 4))
def test_damaged_table_gives_conversations_problems_or_a_message(
    files, at, inserted, deleted_count
):
    try:
        outcomes = [
            bool(record.conversation) != bool(record.error_message)
            for record in files.read_records(CLEAN[:at] + inserted + CLEAN[at + deleted_count :])
        ]
    except WakefulError as error:
        outcomes = ["chats.csv" in str(error)]
    assert set(outcomes) == {True}


def test_workbook_with_typed_cells_over_several_sheets_reads_as_the_clean_file(files, caplog):
    day = datetime.fromisoformat("2027-01-20")
    header = [None, "Conversation", "Role", "Text", "Date", "Time"]
    rows = [
        [None, float(key), role, text, day, time(3, int(at[14:16]))]
        for key, role, text, at in CELLS[1:]
    ]
    sheets = {
        "Read me": [["Exported for the board"]],
        "Early": [["January"], [], header, *rows[:2]],
        "Late": [header, rows[2]],
        "Copy": [header, rows[0]],
        "Old": [header, [None, 9, "seeker", "gone"]],
    }
    workbook = files.write_workbook(sheets, hidden=["Old"])
    assert files.read_conversations(workbook) == files.read_conversations(CLEAN)
    assert "'Read me' was skipped" in caplog.text
    assert index_turns(files.read_conversations(workbook, sheet="Old")) == {
        "9": [("seeker", "gone")]
    }
    with pytest.raises(WakefulError, match="Use one of: Read me, Early"):
        files.read_conversations(workbook, sheet="May")


def test_message_that_a_spreadsheet_destroyed_is_blank(files):
    rows = [[1, "seeker", text] for text in ("#NAME?", "a_x000D_b _xD83D__xDE22_", 88)]
    [chat] = files.read_conversations(files.write_workbook({"Chats": [CELLS[0], *rows]}))
    assert [turn.text for turn in chat.turns] == ["", "a\rb 😢", "88"]


@pytest.mark.parametrize(("name", "message"), [("a.xlsx", "damaged"), ("a.xls", "Save it as xlsx")])
def test_invalid_workbook_is_rejected(files, name, message):
    with pytest.raises(WakefulError, match=message):
        files.read_conversations(files.write(CLEAN, name))
