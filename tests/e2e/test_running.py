"""The service with its real threads, over real HTTP."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from support.helpline import CALM, RISK
from support.loopback import SECRET, TOKEN, find_free_port, wait_until
from support.processes import create_api_client, run_service
from wakeful.api.app import create_app
from wakeful.api.server import serve_in_background
from wakeful.service import Service
from wakeful.settings.root import Settings

pytestmark = pytest.mark.all_databases


def build_turn(number, text=CALM, conversation="+15550100"):
    return {"conversation_id": conversation, "id": number, "role": "seeker", "text": text}


@pytest.fixture
def client(create_database, analyzer, crm):
    settings = Settings(database_url=create_database(), crm={"url": crm.url, "secret": SECRET})
    app = create_app(Service(settings, analyzer), TOKEN)
    with serve_in_background(app) as url, create_api_client(httpx.URL(url).port) as client:
        yield client


def test_turns_sent_twice_at_once_are_all_analysed_once_by_the_close(client, crm):
    bodies = [build_turn(n // 2, RISK if n // 2 == 30 else f"{CALM} {n // 2}") for n in range(160)]
    with ThreadPoolExecutor(16) as pool:
        receipts = list(pool.map(lambda body: client.post("/v1/turns", json=body).json(), bodies))
        path = "/v1/conversations/+15550100/close"
        results = list(pool.map(lambda _: client.post(path, timeout=60).json(), range(3)))
    wait_until(lambda: "session.closed" in crm.list_event_types())
    assert sum(receipt["duplicate"] for receipt in receipts) == 80
    assert {(r["status"], r["turn_count"], r["analyzed_count"]) for r in results} == {
        ("closed", 80, 80)
    }
    assert crm.list_event_types() == ["risk.raised", "follow_up.needed", "session.closed"]


def test_stalled_model_delays_neither_answers_nor_other_sessions(
    client, analyzer, crm, monkeypatch
):
    stalled, release, encode = threading.Event(), threading.Event(), analyzer.turn_pipeline.encode

    def encode_with_stall(texts):
        if "slow" in texts:
            stalled.set()
            release.wait(60)
        return encode(texts)

    monkeypatch.setattr(analyzer.turn_pipeline, "encode", encode_with_stall)
    try:
        assert client.post("/v1/turns", json=build_turn(1, "slow")).is_success
        assert stalled.wait(30)
        client.post("/v1/turns", json=build_turn(1, RISK, "other"))
        assert wait_until(crm.list_event_types) == ["risk.raised"]
    finally:
        release.set()


def test_kill_right_after_the_answer_gives_exactly_one_alert(tmp_path, crm):
    port = find_free_port()
    with create_api_client(port) as client:
        with run_service(tmp_path, port, crm) as process:
            with open(f"/proc/{process.pid}/maps") as libraries:
                assert "libtorch" not in libraries.read()
            # Long, so that the kill finds it still being read.
            story = " ".join(f"On day {day} I walked to work." for day in range(400))
            client.post("/v1/turns", json=build_turn(1, f"{story} {RISK}")).raise_for_status()
        assert crm.requests == []
        with run_service(tmp_path, port, crm):
            result = client.post("/v1/conversations/+15550100/close", timeout=60).json()
            wait_until(lambda: "session.closed" in crm.list_event_types())
    assert result["risk"]["level"] == "imminent"
    assert crm.list_event_types().count("risk.raised") == 1
    log = (tmp_path / "wakeful.log").read_text()
    assert [private for private in ("15550100", "pills", TOKEN, SECRET) if private in log] == []


def test_hanging_deliveries_delay_no_new_alert(client, crm):
    release = threading.Event()
    crm.build_response = lambda _: (len(crm.requests) > 9 or release.wait(60)) and (204, {})
    try:
        for number in range(9):
            client.post("/v1/turns", json=build_turn(1, RISK, f"hanging-{number}"))
        wait_until(lambda: len({event["id"] for event in crm.requests}) == 9)
        session_id = client.post("/v1/turns", json=build_turn(1, RISK)).json()["session_id"]
        assert wait_until(lambda: crm.accepted)[0]["data"]["session_id"] == session_id
    finally:
        release.set()
