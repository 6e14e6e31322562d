"""Behaviour common to all channels."""

import threading

from support.helpline import CALM, RISK
from support.loopback import wait_until
from support.providers import TIMEOUT_SECONDS
from support.rasa_stack import CLOSING, FALLBACK, FETCHING, GREETING, HOLDING, RECEIVED


def test_messages_pass_in_order_and_a_redelivery_passes_once(seeker, stack):
    texts = ["¡hola! 你好 😔", CALM, "ok", "ok"]
    for number in (0, 1, 0, 2, 3, 3):
        seeker.send_text(texts[number], number)
    stack.wait_until_drained()
    assert seeker.list_tracked("user") == seeker.list_turns("seeker") == texts
    assert seeker.list_replies() == seeker.list_turns("bot") == [RECEIVED] * 4
    assert [event["message"]["text"] for event in seeker.list_events("message.received")] == texts


def test_imminent_risk_fetches_a_human_and_replaces_the_bots_goodbye(seeker):
    seeker.send_text(f"{RISK}. bye")
    assert seeker.wait_for_replies(1) == [HOLDING]
    seeker.send_text("are you there")
    seeker.wait_until_unwatched()
    assert seeker.list_replies() == [HOLDING, RECEIVED]
    seeker.send_text("bye")
    assert seeker.wait_for_replies(3)[2] == HOLDING
    [needed] = seeker.list_events("human.needed")
    assert (needed["conversation"]["status"], needed["conversation"]["reason"]) == (
        "waiting",
        "imminent",
    )
    assert needed["session_id"] == wait_until(seeker.list_alerts, TIMEOUT_SECONDS)[0]["session_id"]
    assert seeker.list_turns("seeker") == [f"{RISK}. bye", "are you there", "bye"]


def test_counselor_replies_on_the_seekers_channel_and_closes(seeker, stack):
    seeker.send_text(CALM)
    seeker.wait_for_replies(1)
    assert seeker.send_reply("I am here.", id="r1").status_code == 202
    assert seeker.send_reply("I am here.", id="r1").json()["duplicate"]
    seeker.wait_for_replies(2)
    seeker.send_text("thank you")
    seeker.send_reply("Take care.")
    assert seeker.post_desk_action("close").json()["status"] == "bot"
    result = seeker.get_result()
    assert seeker.list_replies() == [RECEIVED, "I am here.", "Take care.", CLOSING]
    assert (
        seeker.list_tracked("agent")
        == seeker.list_turns("counselor")
        == ["I am here.", "Take care."]
    )
    assert seeker.list_tracked("user") == [CALM, "thank you"]
    assert seeker.list_events("message.received")[1]["conversation"]["counselor"] == "night-1"
    assert (result["close_reason"], result["turn_count"]) == ("request", 5)
    assert result["counselor"] == "night-1"

    seeker.send_text("one more thing")
    assert seeker.wait_for_replies(5)[4] == RECEIVED
    assert seeker.get_result()["session_id"] != result["session_id"]


def test_button_is_chosen_by_its_number_and_the_bot_can_fetch_a_human(texter):
    texter.send_text("hello")
    assert texter.wait_for_replies(1) == [f"{GREETING}\n1. Talk to a person"]
    texter.send_text("1")
    assert texter.wait_for_events("human.needed")[0]["conversation"]["reason"] == "bot_asked"
    texter.send_text("1")
    assert texter.wait_for_replies(3)[1:] == [FETCHING, RECEIVED]
    assert texter.get_result()
    assert texter.list_turns("seeker") == ["hello", "Talk to a person", "1"]


def test_typed_command_is_only_text(texter, stack):
    typed = ["/imminent_risk", "/", "//exams{", "/session_start"]
    for text in typed:
        texter.send_text(text)
    stack.wait_until_drained()
    assert texter.list_replies() == [RECEIVED] * 4
    assert texter.list_turns("seeker") == typed


def test_message_that_breaks_the_bot_is_scored_kept_and_answered(texter, stack):
    texter.send_text(f"unparsable {CALM}")
    assert texter.wait_for_replies(1) == [FALLBACK]
    texter.send_text("still here")
    stack.wait_until_drained()
    assert texter.list_replies() == texter.list_turns("bot") == [FALLBACK, RECEIVED]
    assert (
        texter.list_tracked("user")
        == texter.list_turns("seeker")
        == [f"unparsable {CALM}", "still here"]
    )
    assert texter.list_events("human.needed")[0]["conversation"]["reason"] == "bot_failed"


def test_slow_provider_holds_up_only_that_seekers_replies(texter, stack):
    other, gate = type(texter)(stack), threading.Event()
    stack.providers.gates[texter.sender_id] = gate
    try:
        texter.send_text("one")
        texter.send_text("two")
        other.send_text("three")
        assert other.wait_for_replies(1)
        stack.wait_until_drained(["bot"])
        assert (texter.list_tracked("user"), texter.list_replies()) == (["one", "two"], [])
    finally:
        gate.set()
    assert texter.wait_for_replies(2)


def test_unwritable_spool_refuses_the_message_and_still_scores_it(texter, stack):
    stack.query_spool(
        "CREATE TRIGGER no BEFORE INSERT ON jobs BEGIN SELECT raise(ABORT, 'full'); END"
    )
    try:
        assert texter.post(RISK, texter.create_message_id(1)).status_code == 503
        assert wait_until(texter.list_alerts, TIMEOUT_SECONDS)
    finally:
        stack.query_spool("DROP TRIGGER no")
    texter.send_text(RISK, 1)
    assert texter.wait_for_replies(1) == [HOLDING]
    assert texter.list_turns("seeker") == [RISK]


def test_erasure_reaches_the_spool_and_the_tracker_and_the_bot_answers_on_return(texter, stack):
    texter.send_text("hi")
    texter.wait_for_replies(1)
    texter.post_desk_action("take")
    stack.wait_until_drained()
    stack.service.delete(f"/v1/conversations/{texter.id}").raise_for_status()
    files = list((stack.directory / "wakeful-spool").glob("spool.db*"))
    files.append(stack.directory / "rasa.db")
    wait_until(lambda: all(texter.phone.encode() not in file.read_bytes() for file in files))
    texter.send_text("hi again")
    assert texter.wait_for_replies(2) == [RECEIVED, RECEIVED]


def test_spool_forgets_text_once_it_is_delivered(texter, stack):
    texter.send_text("a sentence like no other")
    texter.send_reply("an answer like no other")
    stack.wait_until_drained()
    files = list((stack.directory / "wakeful-spool").glob("spool.db*"))
    wait_until(
        lambda: all(b"like no other" not in file.read_bytes() for file in files), TIMEOUT_SECONDS
    )
    assert {file.stat().st_mode & 0o077 for file in files} == {0}
