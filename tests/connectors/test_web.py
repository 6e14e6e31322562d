from concurrent.futures import ThreadPoolExecutor

import pytest

from support.loopback import wait_until
from support.providers import WebSeeker
from support.rasa_stack import RECEIVED
from wakeful_rasa.pseudonyms import compute_pseudonym


@pytest.fixture
def visitor(stack):
    return WebSeeker(stack)


def test_visitor_cannot_pick_or_read_another_conversation(visitor, stack):
    other = WebSeeker(stack)
    visitor.send_text("mine", 1)
    stack.wait_until_drained()
    theirs, issued_at, _ = visitor.token.split(".")
    for token in (f"{theirs}.{issued_at}.{other.token.split('.')[2]}", theirs, visitor.sender_id):
        forger = WebSeeker(stack, token)
        assert forger.call("GET", "messages?wait=0").status_code == 401
        assert forger.post("forged", "m1").status_code == 401
        assert forger.call("DELETE", "session").status_code == 401
    assert other.call("GET", "messages?after=999999&wait=0").json() == {"messages": []}
    body = {"id": visitor.create_message_id(1), "text": "theirs", "sender": visitor.sender_id}
    other.call("POST", "messages", json=body).raise_for_status()
    stack.wait_until_drained()
    assert (visitor.list_turns("seeker"), other.list_turns("seeker")) == (["mine"], ["theirs"])
    assert visitor.list_replies() == [RECEIVED]


def test_old_token_is_refused(stack):
    [(key,)] = stack.query_spool("SELECT value FROM keys WHERE name = 'web'")
    claim = f"{'a' * 32}.1700000000"
    assert (
        WebSeeker(stack, f"{claim}.{compute_pseudonym(key, claim)}").post("hi", "1").status_code
        == 401
    )


def test_reply_wakes_a_waiting_poll_and_is_repeated_until_receipted(visitor):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(visitor.call, "GET", "messages")
        visitor.send_text("hi")
        [reply] = waiting.result().json()["messages"]
    assert visitor.call("GET", "messages").json()["messages"] == [reply]
    assert visitor.call("GET", f"messages?after={reply['number']}&wait=0").json()["messages"] == []


def test_counselor_learns_that_a_visitor_is_away_and_then_back(visitor):
    visitor.send_text("hi")
    visitor.wait_for_replies(1)
    visitor.send_reply("Are you there?")
    assert visitor.wait_for_events("message.failed")[0]["failure"] == "not_collected"
    assert visitor.list_deliveries() == [("Are you there?", "held")]
    assert visitor.list_replies() == visitor.list_replies() == [RECEIVED, "Are you there?"]
    assert visitor.wait_for_events("message.delivered")
    assert visitor.list_deliveries() == [("Are you there?", "delivered")]
    assert visitor.list_deliveries("bot") == [(RECEIVED, "delivered")]


def test_ended_chat_revokes_its_token_and_tells_the_counselor(visitor, stack):
    visitor.send_text("hi from a shared computer")
    stack.wait_until_drained()
    tracker_file = stack.directory / "rasa.db"
    assert b"shared computer" in tracker_file.read_bytes()
    visitor.call("DELETE", "session").raise_for_status()
    assert visitor.post("again", "m2").status_code == 401
    assert (
        visitor.wait_for_events("replies.blocked")[0]["conversation"]["replies_blocked"] == "left"
    )
    visitor.send_reply("Are you there?")
    assert visitor.wait_for_events("message.failed")[0]["failure"] == "left"
    assert visitor.list_deliveries() == [("Are you there?", "failed")]
    assert visitor.get_result()["seeker_status"] == "left"
    assert visitor.list_deliveries("bot") == [(RECEIVED, "failed")]
    assert visitor.list_turns("seeker") == ["hi from a shared computer"]
    wait_until(lambda: visitor.sender_id.encode() not in tracker_file.read_bytes())
    assert b"shared computer" not in tracker_file.read_bytes()


@pytest.mark.parametrize(
    ("text", "message_id", "status"),
    [(" ", "1", 422), (7, "1", 422), ("hi", None, 422), ("x" * 20_001, "1", 422)],
    ids=["blank", "number", "no id", "long"],
)
def test_bad_message_is_refused(visitor, text, message_id, status):
    assert visitor.post(text, message_id).status_code == status


def test_half_an_emoji_is_kept_as_a_mark(visitor, stack):
    visitor.send_text("cut \ud83d\x00 short")
    stack.wait_until_drained()
    assert (
        visitor.list_turns("seeker") == visitor.list_tracked("user") == ["cut \ufffd\ufffd short"]
    )


def test_flood_from_one_visitor_is_refused_and_others_are_not(visitor, stack):
    assert 429 in {visitor.post("again", "1").status_code for _ in range(90)}
    assert WebSeeker(stack).send_text("hi")
