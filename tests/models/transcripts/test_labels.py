import pytest

from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts.labels import read_choices

CHATS = "conversation_id,role,text\n1,seeker,hi\n+44,seeker,hello\n1,counselor,hi\n"


def read_labels(files, header, *rows, **layout):
    table = f"id,{header}\n" + "".join(f"1,{row}\n" for row in rows)
    return files.read_conversations(CHATS, table, **layout)[0].labels


def test_second_table_gives_the_contracts_labels(files):
    table = (
        "Case number (CRM);Risk level;Issues;Improved;Helpfulness;Ending;Feeling;Would recommend;"
        "Channel;Language;Pre Q1;Pre Q2;Post Q2;Post Q1;Post code\n"
        "1;No signal;grief,\xa0bullying;Yes;3,5;Completed;4;Not sure;SMS;NL;5;4;3;2;1012\n"
        "'+44;Elevated;none;n/a;;;;no;;;5;4;;2;\n"
    )
    first, second = files.read_conversations(CHATS, table)
    assert first.labels == {
        "risk": "no_signal",
        "tags": ["grief", "bullying"],
        "improved": True,
        "helpfulness": 3.5,
        "ending": "completed",
        "feeling": 4,
        "recommend": "not_sure",
        "channel": "sms",
        "language": "nl",
        "survey": {"before": [5, 4], "after": [2, 3]},
    }
    assert second.labels == {"risk": "elevated", "tags": [], "recommend": "no"}


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("tag", ["grief", "isolated", "grief"], {"tags": ["grief", "isolated"]}),
        ("Tag 1,Tag 2", ["grief,isolated"], {"tags": ["grief", "isolated"]}),
        ("tags", ["\"['grief', 'isolated']\""], {"tags": ["grief", "isolated"]}),
        ("tags,risk", [",imminent", ",Imminent."], {"risk": "imminent"}),
        ("before,after", ['"[3, 4]",1;2'], {"survey": {"before": [3, 4], "after": [1, 2]}}),
        ("before,after", ["7,", ",5.0"], {"survey": {"before": [7], "after": [5]}}),
        ("pressure_before,pressure_after", ["7,5"], {"survey": {"before": [7], "after": [5]}}),
        ("helpfulness,improved", ['"1,234",a bit'], {"helpfulness": "1,234", "improved": "a bit"}),
        ("risk_level,bundle,ending", ["imminent,1a,premature"], {"ending": "premature"}),
    ],
)
def test_label_layout_variants(files, header, rows, expected):
    assert read_labels(files, header, *rows) == expected


def test_headings_and_values_are_configurable(files):
    labels = read_labels(
        files,
        "Urgency,Themes,Start,End,ending",
        "High,Loss; Exams,Very bad,2,18:00",
        label_columns={
            "risk": "Urgency",
            "tags": "Themes",
            "before": "Start",
            "after": "End",
            "ending": [],
        },
        values={
            "risk": {"high": "imminent"},
            "tags": {"loss": "grief"},
            "before": {"very bad": "5"},
        },
    )
    survey = {"before": [5], "after": [2]}
    assert labels == {"risk": "imminent", "tags": ["grief", "Exams"], "survey": survey}


def test_label_table_overrides_labels_in_the_message_table(files):
    chats = "conversation_id,role,text,risk,channel\n1,seeker,a,,web\n1,seeker,b,elevated,sms\n"
    assert files.read_conversations(chats)[0].labels == {"risk": "elevated", "channel": "web"}
    [chat] = files.read_conversations(chats, "id,risk\n1,imminent\n")
    assert chat.labels == {"risk": "imminent", "channel": "web"}


def test_label_columns_apply_to_the_message_table(files):
    chats = "conversation_id,role,text,Urgency,Q1 start,Q1 end\n1,seeker,a,elevated,5,2\n"
    mapped = {"risk": "Urgency", "before": "Q1 start", "after": "Q1 end", "tags": "Themes"}
    [chat] = files.read_conversations(chats, label_columns=mapped)
    survey = {"before": [5], "after": [2]}
    assert chat.labels == {"risk": "elevated", "survey": survey}
    with pytest.raises(WakefulError, match=r"transcripts\.label_columns\.before"):
        files.read_conversations(chats, label_columns={"before": ["Q1 start", "Q2 strat"]})


def test_rows_that_disagree_stop_only_the_task_that_needs_them(files):
    source = files.open_source(CHATS, "id,risk,ending\n1,elevated,completed\n1,no_signal,\n")
    assert read_choices(source, "ending", ["completed"], 1).labels == ["completed"]
    with pytest.raises(WakefulError, match=r"labels.csv, row 2.*'elevated / no_signal'"):
        read_choices(source, "risk", ["elevated", "no_signal"], 1)


def test_one_workbook_may_hold_both_tables(files):
    messages = [["conversation_id", "role", "text"], [1, "seeker", "hi"]]
    workbook = files.write_workbook(
        {"Messages": messages, "Labels": [["id", "improved"], ["1", False]]}
    )
    assert files.read_conversations(workbook, workbook)[0].labels == {"improved": False}


def test_labels_that_match_nothing_are_counted(files, caplog):
    files.read_conversations(CHATS, "id,risk\n1,elevated\n44,imminent\n45,imminent\n")
    assert "match no conversation: 2, from" in caplog.text
    assert "row 3" in caplog.text


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,risk\n44,elevated\n", "no row has the id of a conversation"),
        ("id,verdict\n1,elevated\n", "no column of labels"),
        ("ref,risk\n1,elevated\n", "transcripts.label_columns"),
        ("id,risk\n1,elevated\n,imminent\n", "row 3: no conversation id"),
    ],
)
def test_table_that_cannot_be_joined_is_rejected(files, table, message):
    with pytest.raises(WakefulError, match=message):
        files.read_conversations(CHATS, table)
