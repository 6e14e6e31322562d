from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts.dates import DateParser
from wakeful_models.transcripts.layout import Layout

TIMESTAMP = datetime(2027, 1, 20, 15, 4, tzinfo=UTC)


def build_table(*format_times):
    return "conversation_id,role,text,at\n" + "".join(f"1,seeker,hi,{at}\n" for at in format_times)


def format_times(chats):
    return [turn.at.astimezone(UTC).strftime("%m-%d %H:%M") for turn in chats[0].turns]


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-20T16:04:00+0100",
        "2027-01-20 15:04:00 UTC",
        "2027-01-20 10:04:00 -0500",
        "2027/1/20 15:04",
        "2027年1月20日 15:04",
        "20.01.2027 15:04",
        "1/20/27 3:04 PM",
        "15:04 20-01-2027",
        "Wed, 20 Jan 2027 16:04:00 GMT+1",
        "January 20, 2027 at 3:04pm",
        "1800457440",
        "1800457440000",
    ],
)
def test_formats_of_one_timestamp_parse_equally(text):
    assert DateParser(Layout()).parse_datetime(text) == TIMESTAMP


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("01/02/2027 15:04", "ambiguous: 2027-01-02 or 2027-02-01"),
        ("20/01/27", "ambiguous: 2020-01-27 or 2027-01-20"),
        ("2027-13-01", "no such date"),
        ("15:04", "Not a whole date"),
        ("20 Jan 15:04", "Not a whole date"),
        ("2027-01-20 15:04 CST", "several zones"),
        ("46407.6", "no Unix time"),
        ("1.80046E+09", "no Unix time"),
        ("1900-01-01 15:04", "year 1900"),
    ],
)
def test_ambiguous_or_invalid_time_is_rejected(text, expected_error):
    with pytest.raises(ValueError, match=expected_error):
        DateParser(Layout()).parse_datetime(text)


def test_ambiguous_table_names_the_row_the_value_and_the_setting(files):
    with pytest.raises(WakefulError, match=r"row 3: The date 01/02/2027 .*transcripts.date_order"):
        files.read_records(build_table("01/01/2027", "01/02/2027"))
    assert format_times(
        files.read_conversations(build_table("01/02/2027"), date_order="month_first")
    ) == ["01-02 00:00"]


def test_one_unambiguous_date_sets_the_order_for_the_table(files):
    assert format_times(files.read_conversations(build_table("01/02/2027", "13/02/2027"))) == [
        "02-01 00:00",
        "02-13 00:00",
    ]
    assert format_times(files.read_conversations(build_table("01/02/2027", "02/13/2027"))) == [
        "01-02 00:00",
        "02-13 00:00",
    ]


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        (["13/02/2027", "02/14/2027"], {}, "row 3: 02/14/2027 has its day and month in another"),
        (["13/02/2027"], {"date_order": "month_first"}, "no such date as 13/02/2027"),
        (["2027-12-02", "13/02/2027"], {}, "may have swapped"),
    ],
)
def test_table_that_contradicts_itself_is_rejected(files, text, layout, message):
    with pytest.raises(WakefulError, match=message):
        files.read_records(build_table(*text), **layout)


def test_chat_through_a_repeated_dst_hour_keeps_its_order(files):
    night = build_table("2026-10-25 02:50", "2026-10-25 02:05", "2026-10-25 03:01")
    chats = files.read_conversations(night, time_zone="Europe/Amsterdam")
    assert format_times(chats) == ["10-25 00:50", "10-25 01:05", "10-25 02:01"]


@given(
    st.dates(TIMESTAMP.date().replace(year=2000), TIMESTAMP.date()),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%y/%m/%d", "%d %b %Y"]),
)
def test_date_is_parsed_correctly_or_rejected(day, date_format):
    try:
        outcome = DateParser(Layout()).parse_datetime(day.strftime(date_format)).date()
    except ValueError as error:
        outcome = "ambiguous" in str(error)
    assert outcome in (day, True)
