"""Outages. Each test leaves Rasa and the service running."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from support.helpline import CALM, RISK
from support.loopback import wait_until
from support.providers import SEEKERS, TIMEOUT_SECONDS, TwilioSeeker, WebSeeker
from support.rasa_stack import FALLBACK, HOLDING, RECEIVED


def insert_started_job(stack, seeker, queue, body):
    """Simulate Rasa being killed after running a job but before deleting it."""
    stack.query_spool(
        "INSERT INTO jobs (lane, conversation, body, spooled_at, started) VALUES (?, ?, ?, ?, 1)",
        *(queue, seeker.id, json.dumps(body), time.time()),
    )


def test_risk_and_hand_off_outlive_a_hung_service_a_kill_and_a_broken_model(stack, tmp_path):
    held, at_risk, newcomer = WebSeeker(stack), TwilioSeeker(stack), TwilioSeeker(stack)
    interrupted = TwilioSeeker(stack)
    for seeker in (held, interrupted):
        seeker.send_text(CALM, 1)
        seeker.wait_for_replies(1)
    held.post_desk_action("take")
    stack.wait_until_drained()
    with stack.suspend_service():
        at_risk.send_text(RISK)
        assert at_risk.wait_for_replies(1) == [RECEIVED]
        stack.wait_until_drained(["bot", "seeker", "desk"])
        stack.kill_rasa()
    message = {
        "kind": "user",
        "id": interrupted.create_message_id(1),
        "text": CALM,
        "wants_answer": True,
    }
    insert_started_job(stack, interrupted, "bot", message)
    reply = {"id": "r1", "role": "counselor", "text": "Sent or not?"}
    insert_started_job(stack, interrupted, "seeker", {"message": reply, "parts_sent": 0})

    (tmp_path / "broken.tar.gz").write_bytes(b"not a model")
    stack.start_rasa(tmp_path / "broken.tar.gz")
    try:
        assert at_risk.wait_for_replies(2) == [RECEIVED, FALLBACK]
        assert newcomer.send_text(RISK).text == "<Response/>"
        assert newcomer.wait_for_replies(1) == [FALLBACK]
        assert wait_until(newcomer.list_alerts, TIMEOUT_SECONDS)
        held.send_text("hello")
        held.send_reply("I am still here.")
        assert held.wait_for_replies(2) == [RECEIVED, "I am still here."]
        turn = stack.desk_api.get(f"/conversations/{held.id}").json()["turns"]
        assert [turn["text"] for turn in turn] == [CALM, RECEIVED, "hello", "I am still here."]
        wait_until(
            lambda: any("session_id" in event for event in newcomer.list_events("human.needed")),
            TIMEOUT_SECONDS,
        )
        assert "no working model" in stack.read_log()
    finally:
        stack.stop_rasa()
        stack.start_rasa()

    held.send_text("hello again")
    stack.wait_until_drained()
    assert held.list_replies() == [RECEIVED, "I am still here."]
    assert held.list_tracked("user") == [CALM, "hello", "hello again"]
    assert newcomer.list_replies() == [FALLBACK, HOLDING]
    assert (len(at_risk.list_alerts()), len(at_risk.list_events("human.needed"))) == (1, 1)
    assert interrupted.list_tracked("user") == [CALM]
    assert "Sent or not?" not in interrupted.list_replies()
    assert interrupted.list_events("message.failed")[0]["failure"] == "unconfirmed"


def test_no_message_of_1000_is_lost_or_repeated(stack):
    seekers = [kind(stack) for kind in SEEKERS.values() for _ in range(25)]
    texts, acknowledged, killed = [f"note {n}" for n in range(10)], [], threading.Event()

    def send(seeker, number):
        """Retry until acknowledged, as a provider does, and sometimes redeliver."""
        for _ in range(2 * TIMEOUT_SECONDS):
            with suppress(httpx.HTTPError):
                for _ in range(1 + (number % 4 == 0)):
                    seeker.send_text(texts[number], number)
                return acknowledged.append(number)
            assert killed.is_set()
            time.sleep(1)
        raise AssertionError("Rasa did not come back.")

    def answered():
        return len(stack.providers.accepted) - sent_before

    sent_before = len(stack.providers.accepted)
    with ThreadPoolExecutor(8) as pool:
        for number in range(6):
            if number == 3:
                stack.kill_service()
            list(pool.map(send, seekers, [number] * len(seekers)))
        wait_until(lambda: answered() > 150, TIMEOUT_SECONDS)
        rest = [pool.submit(lambda s=s: [send(s, n) for n in range(6, 10)]) for s in seekers]
        wait_until(lambda: len(acknowledged) > 700, TIMEOUT_SECONDS)
        killed.set()
        stack.kill_rasa()
        left = dict(stack.query_spool("SELECT lane, count(*) FROM jobs GROUP BY lane"))
        stack.start_rasa()
        for future in rest:
            future.result()
    stack.start_service()
    stack.wait_until_drained(seconds=5 * TIMEOUT_SECONDS)

    assert len(acknowledged) == 1000
    assert left["bot"] > 0
    assert left["service"] >= 400
    for seeker in seekers:
        assert seeker.list_turns("seeker") == seeker.list_tracked("user") == texts
        assert seeker.list_turns("bot") == [RECEIVED] * 10
        assert [
            event["message"]["text"] for event in seeker.list_events("message.received")
        ] == texts
        unconfirmed_count = len(seeker.list_events("message.failed"))
        assert 10 - min(1, unconfirmed_count) <= len(seeker.list_replies()) <= 10
