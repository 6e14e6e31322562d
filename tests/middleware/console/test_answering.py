"""The console's side of answering. The tests make the requests that the Rasa plugin would."""

import hashlib

import pytest

from support.helpline import CALM
from support.staff import StaffClient

pytestmark = pytest.mark.all_databases

CONVERSATION_ID = "a" * 32
SAVED_REPLY = {"title": "Check <in>", "text": "May we write?", "template": "check_in:en"}


class Chat:
    def __init__(self, helpline):
        self.helpline, self.counselor = helpline, StaffClient(helpline, name="ana")
        self.session_id = self.post_turn("1", "seeker", CALM)
        self.path = f"sessions/{self.session_id}"
        self.synchronize()

    def post_turn(self, message_id, role, text, **fields):
        body = {"conversation_id": CONVERSATION_ID, "channel": "wakeful_web", **fields}
        body |= {"id": message_id, "role": role, "text": text}
        return self.helpline.client.post("/v1/turns", json=body).json()["session_id"]

    def synchronize(self, **fields):
        body = {"is_console_desk": True, "conversation_ids": [], "session_ids": []}
        body |= {"turn_ids_by_reply": {}, **fields}
        return self.helpline.client.post("/v1/rasa/sync", json=body).raise_for_status().json()

    def reply(self, text, request_id="r1", staff=None):
        return (staff or self.counselor).post(
            f"{self.path}/reply", text=text, request_id=request_id
        )


@pytest.fixture
def chat(open_helpline):
    return Chat(open_helpline(idle_seconds=900, console={"saved_replies": [SAVED_REPLY]}))


def test_reply_takes_the_chat_is_sent_once_and_shows_its_delivery_state(chat):
    assert "Check &lt;in&gt;" in chat.counselor.get_page(chat.path)
    assert [chat.reply("May we write?").status_code for _ in range(2)] == [200, 200]
    assert "not sent again" in chat.reply("May we write?", "r2").text
    assert "Type a reply" in chat.reply(" ", "r3").text
    colleague = StaffClient(chat.helpline, name="ben")
    assert "ana has this chat" in chat.reply("Mine.", "r4", colleague).text
    assert "sending…" in chat.counselor.get_page(chat.path)

    state = chat.synchronize()
    [session], [reply] = state["sessions"], state["replies"]
    assert (session["owner"], session["close_reason"]) == ("ana", None)
    assert reply == {
        "id": reply["id"],
        "conversation_id": CONVERSATION_ID,
        "counselor": "ana",
        "text": "May we write?",
        "template": "check_in:en",
    }
    assert chat.synchronize(turn_ids_by_reply={reply["id"]: "t1"})["replies"] == []
    assert chat.synchronize()["replies"] == []
    chat.post_turn("t1", "counselor", reply["text"], delivery="failed")
    failure = {"id": reply["id"], "detail": "The carrier filtered it."}
    chat.helpline.client.post("/v1/rasa/reply-failures", json=failure).raise_for_status()
    page = chat.counselor.get_page(chat.path)
    assert ("sending…" in page, "Not delivered" in page, failure["detail"] in page) == (
        False,
        True,
        True,
    )


def test_replies_are_refused_or_expire_while_rasa_is_down(chat):
    chat.reply("Before the outage.")
    chat.helpline.advance_clock(130)
    response = chat.reply("During the outage.", "r2")
    assert (response.status_code, "is not connected" in response.text) == (409, True)
    page = chat.counselor.get_page(chat.path)
    assert ("Rasa is not connected" in page, "Rasa did not collect it" in page) == (True, True)
    assert chat.synchronize()["replies"] == []
    chat.reply("During the outage.", "r2")
    assert [reply["text"] for reply in chat.synchronize()["replies"]] == ["During the outage."]


def test_close_needs_the_latest_message_seen_and_leads_to_the_tags(chat):
    chat.reply("Take care.")
    assert "has written again" in chat.counselor.post(f"{chat.path}/close", last_seen=0).text
    for _ in range(2):
        assert chat.counselor.post(f"{chat.path}/close", last_seen=10**6).url.path.endswith("/tags")
    [session] = chat.synchronize(session_ids=[chat.session_id])["sessions"]
    assert session["close_reason"] == "request"
    assert "session has closed" in chat.reply("One more thing.", "r2").text


def test_console_does_not_answer_for_an_external_desk(chat):
    chat.synchronize(is_console_desk=False)
    assert 'id="reply"' not in chat.counselor.get_page(chat.path)
    assert "another desk" in chat.reply("Hello.").text


def test_erasure_deletes_replies_and_is_listed_for_the_spool(chat):
    chat.reply("Hello.")
    chat.helpline.client.delete(f"/v1/conversations/{CONVERSATION_ID}").raise_for_status()
    assert chat.synchronize(session_ids=[chat.session_id]) == {"sessions": [], "replies": []}
    erasures = chat.helpline.client.get("/v1/rasa/erasures").json()["ages_by_digest"]
    assert list(erasures) == [hashlib.sha256(CONVERSATION_ID.encode()).hexdigest()]
