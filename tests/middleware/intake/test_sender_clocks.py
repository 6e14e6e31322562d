"""A sender's clock never decides whether a seeker is queued or alerted on."""

import itertools
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from support.helpline import CALM, QUESTION, RISK, START
from support.staff import list_api_alerts, post_staff_action
from wakeful.store import queue
from wakeful.store.reports import list_report_sessions
from wakeful.store.sessions import close_on_request, get_latest_session_id
from wakeful.store.staff_records import list_transcript_turns

_conversation_numbers = itertools.count()
CLOCKS = st.tuples(
    st.sampled_from([0, 0.4, -10, 10, -30, 600, -5 * 3_600, 8 * 3_600, -START]),
    st.sampled_from(["exact", "whole_seconds", "whole_minutes", "no_zone", "absent"]),
)


def format_timestamp(seconds, offset=0, style="exact"):
    timestamp = datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds + offset)
    return {
        "exact": timestamp.isoformat(),
        "whole_seconds": timestamp.isoformat(timespec="seconds"),
        "whole_minutes": timestamp.isoformat(timespec="minutes"),
        "no_zone": timestamp.replace(tzinfo=None).isoformat(),
        "absent": None,
    }[style]


def close_session(helpline, conversation="c1", **parameters):
    """Close through the store, as the route would wait for an analysis thread."""
    with helpline.service.database.write() as connection:
        session_id = get_latest_session_id(connection, conversation)
        close_on_request(connection, session_id, helpline.now, **parameters)
    helpline.run_pending_jobs()
    return session_id


def resolve_imminent_session(helpline, duration_seconds):
    helpline.post_turn(RISK, at=format_timestamp(helpline.now))
    helpline.now += duration_seconds
    helpline.post_turn("Help is on the way. Goodbye.", "counselor")
    session_id = close_session(helpline)
    post_staff_action(helpline, session_id, "acknowledge", last_alert=10**6)
    post_staff_action(helpline, session_id, "follow-up", done="Called")
    helpline.now += 2


def is_queued(helpline, session_id):
    with helpline.service.database.read() as connection:
        session = queue.load_session(connection, session_id)
    return session.urgency is not None or session.pin_rank is not None


@pytest.mark.all_databases
@pytest.mark.parametrize(
    ("text", "duration_seconds", "offset", "style", "is_same_session"),
    [
        (RISK, 1, -30, "exact", False),
        (RISK, 600, -30, "exact", True),
        (RISK, 600, -5 * 3_600, "no_zone", False),
        (RISK, 600, -START, "exact", False),
        ("is anyone there?", 600, -30, "exact", True),
    ],
    ids=["slow-short", "slow-long", "zone", "1970", "no-disclosure"],
)
def test_return_with_a_slow_clock_is_queued_and_alerts(
    helpline, text, duration_seconds, offset, style, is_same_session
):
    resolve_imminent_session(helpline, duration_seconds)
    first_id = helpline.get_result()["session_id"]
    assert not is_queued(helpline, first_id)
    receipt = helpline.post_turn(text, at=format_timestamp(helpline.now, offset, style))
    reasons = [alert["reason"] for alert in list_api_alerts(helpline)]
    assert (receipt["session_id"] == first_id) == is_same_session
    assert is_queued(helpline, receipt["session_id"])
    assert reasons == ["imminent"] * (text == RISK)
    assert helpline.crm.list_event_types().count("risk.raised") == 1 + (text == RISK)


def test_consistently_slow_clock_opens_a_new_session(helpline):
    helpline.post_turn(CALM, second=-30)
    helpline.now += 600
    first_id = close_session(helpline)
    helpline.now += 2
    assert helpline.post_turn("hello again", second=572)["session_id"] != first_id


def test_turn_written_after_a_backlogged_close_opens_a_new_session(helpline):
    helpline.post_turn(CALM, second=-900)
    helpline.post_turn("Take care, goodbye.", "counselor", second=-610)
    first_id = close_session(helpline, closed_at=START - 600)
    assert helpline.post_turn(RISK, second=-597)["session_id"] != first_id
    result = helpline.get_result()
    assert (result["status"], result["risk"]["level"]) == ("open", "imminent")


def test_reverse_order_assesses_each_turn_a_bounded_number_of_times(
    helpline, analyzer, monkeypatch
):
    calls, process_turn = [], analyzer.process_turn
    monkeypatch.setattr(analyzer, "process_turn", lambda *a: calls.append(a) or process_turn(*a))
    for index in range(40):
        helpline.post_turn(f"day {index}", second=-index)
        helpline.run_pending_jobs()
    helpline.advance_past_idle_timeout()
    assert helpline.get_result()["analyzed_count"] == 40
    assert len(calls) < 3 * 40


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    seeker_clock=CLOCKS,
    desk_clock=CLOCKS,
    order=st.none() | st.permutations(range(5)),
    gap_seconds=st.sampled_from([0.3, 2, 20]),
    analyze_after=st.sets(st.integers(0, 4)),
    is_returning=st.booleans(),
)
def test_answer_is_read_with_its_question_under_any_clock_or_order(
    helpline, seeker_clock, desk_clock, order, gap_seconds, analyze_after, is_returning
):
    """The clocks disagree in any way, or the whole chat arrives at once in any order."""
    name = f"c{next(_conversation_numbers)}"
    chat = [
        ("seeker", CALM),
        ("counselor", "Tell me more."),
        ("seeker", "it is a lot"),
        ("counselor", QUESTION),
        ("seeker", "yes"),
    ]
    if order:
        seeker_clock = desk_clock = (seeker_clock[0] % START, "exact")
    elif is_returning:
        helpline.post_turn(CALM, conversation=name)
        helpline.now += 300
        close_session(helpline, name)
    started_at = helpline.now = helpline.now + 0.25
    for position, index in enumerate(order or range(5)):
        (role, text), written_at = chat[index], started_at + index * gap_seconds
        helpline.now = started_at + (5 if order else position) * gap_seconds
        clock = seeker_clock if role == "seeker" else desk_clock
        receipt = helpline.post_turn(text, role, name, at=format_timestamp(written_at, *clock))
        if text == "yes":
            session_id = receipt["session_id"]
        if position in analyze_after:
            helpline.run_pending_jobs()
    helpline.now += 5
    alerts = [alert for alert in list_api_alerts(helpline) if alert["session_id"] == session_id]
    assert [alert["reason"] for alert in alerts] == ["elevated"]
    assert is_queued(helpline, session_id)


OFFSETS = st.sampled_from([0, -10, 10, -30, 600, -5 * 3_600, 8 * 3_600 + 7])
CHAT = [
    ("seeker", CALM),
    ("counselor", "Tell me more."),
    ("seeker", "it is a lot"),
    ("counselor", "How long has it been like this?"),
    ("seeker", "a few weeks"),
    ("counselor", QUESTION),
    ("seeker", "yes"),
]


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    offsets=st.fixed_dictionaries({"seeker": OFFSETS, "counselor": OFFSETS}),
    style=st.sampled_from(["exact", "whole_seconds"]),
    gaps=st.lists(st.sampled_from([3.3, 8, 40]), min_size=7, max_size=7),
    delayed=st.tuples(
        st.sets(st.sampled_from([0, 2, 4, 6]), max_size=2), st.sampled_from([1, 3, 5])
    ),
    delays=st.lists(st.sampled_from([5, 12, 100]), min_size=7, max_size=7),
)
@example(
    offsets={"seeker": 0, "counselor": 10},
    style="exact",
    gaps=[40] * 6 + [8],
    delayed=(set(), 5),
    delays=[12] * 7,
)
def test_answer_is_read_with_its_question_under_skew_and_delays_together(
    helpline, offsets, style, gaps, delayed, delays
):
    """Two turns of each sender arrive promptly, which is what makes its clock measurable."""
    name, times = f"c{next(_conversation_numbers)}", [*itertools.accumulate(gaps)]
    delayed_indexes, started_at = {*delayed[0], delayed[1]}, helpline.now
    arrivals = [(at + delays[i] * (i in delayed_indexes), i) for i, at in enumerate(times)]
    for arrival, index in sorted(arrivals):
        (role, text), helpline.now = CHAT[index], started_at + arrival
        at = format_timestamp(started_at + times[index], offsets[role], style)
        session_id = helpline.post_turn(text, role, name, at=at)["session_id"]
        helpline.run_pending_jobs()
    helpline.now += 5
    assert helpline.get_result(name)["risk"]["level"] == "elevated"
    with helpline.service.database.read() as connection:
        assert [turn.text for turn in list_transcript_turns(connection, session_id)] == [
            text for _, text in CHAT
        ]


def test_shuffled_backlog_from_two_time_zones_is_read_in_order(helpline):
    for index in (6, 0, 4, 2, 1, 5, 3):
        role, text = CHAT[index]
        helpline.post_turn(text, role, second=index * 20 - 500 + 7_200 * (role == "counselor"))
    assert helpline.get_result()["risk"]["level"] == "elevated"


def test_backlog_on_one_clock_keeps_a_yes_before_the_question(helpline):
    chat = [("counselor", "Is this a good time?"), ("seeker", "yes"), ("counselor", QUESTION)]
    for index, (role, text) in enumerate(chat):
        helpline.post_turn(text, role, second=index * 20 - 40)
    close_session(helpline)
    assert helpline.get_result()["risk"]["level"] == "no_signal"


def test_report_times_the_first_delivered_reply_on_one_clock(helpline):
    helpline.post_turn(CALM, second=0)
    for second, delivery in ((20, "failed"), (45, "delivered")):
        helpline.now = START + second
        helpline.post_turn("Hello", "counselor", second=second - 3_600, delivery=delivery)
    with helpline.service.database.read() as connection:
        [session] = list_report_sessions(connection, 0, helpline.now, "", 1)
    assert [(turn.role, round(turn.at - START)) for turn in session.outline] == [
        ("seeker", 0),
        ("counselor", 45),
    ]


def test_sender_that_numbers_each_chat_from_the_start_loses_no_answer(helpline):
    for opening, question in ((CALM, "Is this a good time?"), ("me again", QUESTION)):
        helpline.post_turn(opening, id="1")
        helpline.post_turn(question, "counselor", id="2")
        receipts = [helpline.post_turn("yes", id="3") for _ in range(2)]
        assert [receipt["duplicate"] for receipt in receipts] == [False, True]
        close_session(helpline)
    assert helpline.get_result()["risk"]["level"] == "elevated"
