import subprocess

import pytest

from support.helpline import CALM, QUESTION, RISK
from support.loopback import wait_until
from support.processes import build_environment
from support.providers import TIMEOUT_SECONDS
from support.rasa_stack import CLOSING, HOLDING, RASA_BIN, RECEIVED


def trigger_intent(stack, seeker, intent):
    path = f"/conversations/{seeker.sender_id}/trigger_intent?output_channel=latest"
    return stack.rasa.post(path, json={"name": intent}).raise_for_status().json()["tracker"]


def run_plugin_cli(stack, *arguments):
    command = [RASA_BIN / "python", "-m", "wakeful_rasa", *arguments]
    return subprocess.run(
        command, cwd=stack.directory, env=build_environment(), capture_output=True, text=True
    )


@pytest.mark.parametrize("authorization", ["", "Bearer wrong", "Bearer test-token"])
def test_desk_routes_need_the_desks_token(texter, stack, authorization):
    texter.send_text("hi")
    one, headers = f"/conversations/{texter.id}", {"Authorization": authorization}
    for path in ("/backlog", "/conversations", one):
        assert stack.desk_api.get(path, headers=headers).status_code == 401
    for step in ("take", "reply", "close"):
        body = {"counselor": "x", "id": "1", "text": "x"}
        assert stack.desk_api.post(f"{one}/{step}", json=body, headers=headers).status_code == 401


def test_only_one_counselor_has_a_conversation(texter):
    assert texter.post_desk_action("take").status_code == 404
    texter.send_text("hi")
    assert texter.post_desk_action("reply", id="1", text="before taking").status_code == 409
    assert (
        texter.post_desk_action("take").status_code
        == texter.post_desk_action("take").status_code
        == 200
    )
    for step in ("take", "reply", "close"):
        assert (
            texter.post_desk_action(step, counselor="night-2", id="2", text="mine").status_code
            == 409
        )
    assert texter.post_desk_action("reply", id="3", text=" ").status_code == 422
    assert texter.post_desk_action("reply", id="a&b", text="hi").status_code == 422
    assert (
        texter.post_desk_action("take", counselor="night-2", take_over=True).json()["counselor"]
        == "night-2"
    )
    assert [
        texter.post_desk_action("close", counselor="night-2").status_code for _ in range(2)
    ] == [200, 200]


def test_desk_finds_who_waits_and_reads_what_was_said(texter, stack):
    texter.send_text(RISK)
    texter.wait_for_replies(1)
    stack.wait_until_drained()
    listed = stack.desk_api.get("/conversations").json()["conversations"]
    assert (listed[0]["id"], listed[0]["status"]) == (texter.id, "waiting")
    read = stack.desk_api.get(f"/conversations/{texter.id}").json()
    turns = [(turn["role"], turn["text"]) for turn in read["turns"]]
    assert turns == [("seeker", RISK), ("bot", HOLDING)]
    assert read["sender_id"] == texter.sender_id


def test_restart_ends_neither_the_hand_off_nor_the_risk_history(texter, stack):
    texter.send_text(RISK)
    texter.wait_for_replies(1)
    texter.send_reply("I am here.")
    texter.send_text("/restart")
    texter.send_text(f"/ {RISK}")
    result = texter.get_result()
    assert (result["risk"]["level"], result["unassessed_count"]) == ("imminent", 0)
    assert texter.list_turns("seeker") == [RISK, "/restart", f"/ {RISK}"]
    assert texter.list_replies() == [HOLDING, "I am here."]
    assert texter.list_events("message.received")[-1]["conversation"]["status"] == "human"


def test_bot_stays_silent_after_rasas_session_expires(texter, stack):
    texter.send_text(CALM)
    texter.wait_for_replies(1)
    trigger_intent(stack, texter, "nlu_fallback")
    texter.wait_for_replies(2)
    texter.post_desk_action("take")
    stack.wait_until_drained()
    assert trigger_intent(stack, texter, "greet")["paused"]
    stack.query(
        "UPDATE events SET timestamp = timestamp - 7200, "
        "data = json_set(data, '$.timestamp', timestamp - 7200) WHERE sender_id = ?",
        texter.sender_id,
        file="rasa.db",
    )
    assert not trigger_intent(stack, texter, "greet")["paused"]
    texter.send_text("hello")
    stack.wait_until_drained()
    assert texter.list_replies() == [RECEIVED] * 2


def test_risk_with_a_counselor_present_triggers_no_holding_message(texter):
    texter.send_text(CALM)
    texter.wait_for_replies(1)
    texter.send_reply(QUESTION)
    texter.send_text(RISK)
    assert wait_until(texter.list_alerts, TIMEOUT_SECONDS)
    texter.post_desk_action("close")
    texter.wait_until_unwatched()
    assert (texter.list_replies(), texter.list_events("human.needed")) == (
        [RECEIVED, QUESTION, CLOSING],
        [],
    )

    texter.send_text(RISK)
    assert texter.wait_for_replies(4)[3:] == [HOLDING]


def test_desk_that_takes_at_once_does_not_cost_the_holding_message(texter, stack):
    texter.send_text(CALM)
    texter.wait_for_replies(1)
    # The provider is busy until the desk has the conversation.
    stack.providers.responses[texter.sender_id] = busy = [(503, {})] * 50
    texter.send_text(RISK)
    texter.wait_for_events("human.needed")
    texter.post_desk_action("take")
    busy.clear()
    assert texter.wait_for_replies(2)[1] == HOLDING


def test_close_in_the_service_ends_an_external_desks_hand_off(texter, stack):
    texter.send_text(CALM)
    texter.wait_for_replies(1)
    texter.post_desk_action("take")
    bound = "SELECT json_extract(state, '$.session_id') FROM conversations WHERE id = ?"
    wait_until(lambda: stack.query_spool(bound, texter.id) != [(None,)])
    stack.service.post(f"/v1/conversations/{texter.id}/close").raise_for_status()
    assert texter.wait_for_replies(2) == [RECEIVED, CLOSING]
    texter.send_text(RISK)
    assert texter.wait_for_replies(3)[2] == HOLDING
    assert texter.wait_for_events("human.needed")[0]["conversation"]["reason"] == "imminent"


def test_message_after_a_close_that_waited_for_the_service_opens_a_new_session(texter, stack):
    texter.send_text(CALM)
    texter.post_desk_action("take")
    first = texter.get_result()
    with stack.suspend_service():
        assert texter.post_desk_action("close").json()["status"] == "bot"
        stack.wait_until_drained(["seeker"])
        texter.send_text(RISK)
        wait_until(lambda: "Wakeful failed (TimeoutError)" in stack.read_log(), TIMEOUT_SECONDS)
    second = texter.get_result()
    assert (second["status"], second["risk"]["level"]) == ("open", "imminent")
    closed = stack.service.get(f"/v1/sessions/{first['session_id']}").json()
    assert closed["close_reason"] == "request"


def test_holding_message_breaks_off_a_form(texter, stack):
    texter.send_text(CALM)
    texter.wait_for_replies(1)
    with stack.suspend_service():
        texter.send_text(RISK)
        texter.wait_for_replies(2)
        assert trigger_intent(stack, texter, "sign_up")["active_loop"]["name"] == "intake"
    assert texter.wait_for_replies(4)[2:] == ["How old are you?", HOLDING]


def test_events_wait_for_a_desk_that_is_down_and_the_backlog_shows_it(texter, stack):
    stack.wait_until_drained()
    stack.desk.build_response = lambda event: (503, {})
    try:
        texter.send_text("one")
        texter.send_text("two")
        texter.wait_for_replies(2)
        assert stack.desk_api.get("/backlog").json()["desk"]["waiting"] == 2
        late = run_plugin_cli(stack, "backlog", "--max-seconds", "0")
        assert (late.returncode, "to the desk: 2 waiting" in late.stdout) == (1, True)
    finally:
        stack.desk.build_response = lambda event: (204, {})
    stack.wait_until_drained()
    assert [event["message"]["text"] for event in texter.list_events("message.received")] == [
        "one",
        "two",
    ]
    assert run_plugin_cli(stack, "backlog", "--max-seconds", "0").returncode == 0
    assert run_plugin_cli(stack, "conversation-id", texter.sender_id).stdout.strip() == texter.id
