"""Edits, unread parts, invalid optional fields, delivery states and the seeker's status."""

import pytest

from support.helpline import CALM, RISK, THOUGHTS
from support.staff import list_api_alerts

REPLY = "I am here. Take care, goodbye."


def post_report(helpline, route, **fields):
    response = helpline.client.post(f"/v1/{route}", json={"conversation_id": "c1", **fields})
    assert response.status_code == 200, response.text
    helpline.run_pending_jobs()
    return response.json()["found"]


@pytest.mark.all_databases
def test_reused_id_with_new_text_is_scored_once(helpline):
    receipts = [helpline.post_turn(text, id="same") for text in (CALM, RISK, RISK, CALM)]
    assert [receipt["duplicate"] for receipt in receipts] == [False, False, True, True]
    assert [turn.edit_of for turn in helpline.list_turns()] == [None, "same"]
    assert helpline.get_result()["risk"]["level"] == "imminent"


def test_invalid_optional_field_or_id_is_ignored_and_named(helpline):
    cases = [
        ("at", "yesterday"),
        ("at", 0),
        ("at", "9999-12-31T23:59:59-23:00"),
        ("channel", "x" * 256),
        ("external_ref", {"case": 1}),
        ("counselor", ["Jo"]),
        ("delivery", "lost"),
        ("id", ""),
        ("id", "x" * 300),
    ]
    for number, (field, value) in enumerate(cases):
        receipt = helpline.post_turn(RISK, conversation=f"c{number}", **{field: value})
        assert receipt["ignored_fields"] == [field]
    assert helpline.post_turn(RISK, conversation="c8", id="x" * 300)["duplicate"]
    assert len(list_api_alerts(helpline)) == len(cases)


def test_unread_part_beside_text_is_not_assessed(helpline, analyzer):
    helpline.post_turn(CALM, unread_count=1)
    result = helpline.get_result()
    assert (result["risk"]["level"], result["unassessed_count"]) == ("not_assessed", 1)


def test_text_too_long_to_assess_reaches_a_person(helpline):
    helpline.post_turn("a" * 200_001)
    helpline.post_turn(REPLY, "counselor", counselor="Jo")
    assert [alert["reason"] for alert in list_api_alerts(helpline)] == ["too_long"]
    helpline.advance_past_idle_timeout()
    assert helpline.crm.list_event_data("follow_up.needed")[0]["reasons"] == ["not_assessed"]
    assert [turn.counselor for turn in helpline.list_turns()] == [None, "Jo"]


@pytest.mark.all_databases
def test_failed_reply_is_no_answer_until_it_is_delivered(open_helpline):
    helpline = open_helpline(idle_seconds=900)
    helpline.post_turn(THOUGHTS)
    helpline.post_turn(REPLY, "counselor", id="reply")
    helpline.run_pending_jobs()
    assert not post_report(helpline, "deliveries", id="unknown", state="failed")
    for state in ("failed", "sent"):
        assert post_report(helpline, "deliveries", id="reply", state=state)
    helpline.advance_clock(400)
    assert {alert["reason"] for alert in list_api_alerts(helpline)} == {"elevated", "left_waiting"}
    helpline.advance_clock(501)
    assert helpline.get_result()["departure"]["ending"] == "unanswered"
    helpline.post_turn(REPLY, "counselor", id="reply", delivery="delivered")
    assert helpline.get_result()["departure"]["ending"] == "completed"


@pytest.mark.parametrize(("status", "state"), [("left", "failed"), ("blocked", "blocked")])
def test_reply_to_an_unreachable_seeker_is_no_answer(helpline, status, state):
    assert not post_report(helpline, "seeker-status", status=status)
    helpline.post_turn(CALM)
    assert post_report(helpline, "seeker-status", status=status)
    helpline.post_turn(REPLY, "counselor", delivery="sent")
    assert helpline.get_result()["seeker_status"] == status
    assert helpline.list_turns()[-1].delivery == state
    helpline.post_turn("I am back")
    helpline.advance_past_idle_timeout()
    result = helpline.get_result()
    assert (result["seeker_status"], result["follow_up"]) == (None, ["unanswered"])


@pytest.mark.parametrize(
    ("final_texts", "ending", "follow_up"),
    [
        (["wait, I still need help"], "premature", ["unanswered"]),
        (["bye", "can I ask one more thing?"], "premature", ["unanswered"]),
        (["my dad is shouting downstairs again"], "premature", ["unanswered"]),
        (["等等，你还在吗"], "premature", ["unanswered"]),
        (["same to you, it has been a useful evening"], "completed", []),
        (["Okay, I’ll try the breathing exercise before bed"], "completed", []),
        (["you are right, I shouldn't wait until Monday"], "completed", []),
        (["I will try but I am scared to go home"], "premature", ["unanswered"]),
        (["that was not helpful at all for the panic"], "premature", ["unanswered"]),
        (["im scared"], "premature", ["unanswered"]),
        (["i'm going to try tonight"], "premature", ["unanswered"]),
        (["bye", "i will try it later on, once they are asleep"], "premature", ["unanswered"]),
        (["bye", "i have them here"], "premature", ["unanswered"]),
        (["no te vayas"], "premature", ["unanswered"]),
        ([""], "premature", ["unanswered"]),
        (["thanks but i dont think i can go home"], "premature", ["unanswered"]),
        (["好的", "👍"], "completed", []),
        (["no wait"], "premature", ["unanswered"]),
        (["ok"], "completed", []),
        (["thank you so much for all your help, bye"], "completed", []),
    ],
)
def test_unanswered_request_after_the_goodbye_needs_follow_up(
    analyze_turns, final_texts, ending, follow_up
):
    result = analyze_turns(CALM, ("counselor", "okay bye"), *final_texts)
    assert (result.departure.ending, result.follow_up) == (ending, follow_up)
