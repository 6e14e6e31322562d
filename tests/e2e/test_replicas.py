"""Several services on one PostgreSQL database."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from sqlalchemy import select, text

from support.chatwoot import Chatwoot
from support.helpline import CALM, RISK, THOUGHTS
from support.loopback import SECRET, TOKEN, wait_until
from support.processes import ROOT, create_api_client
from support.staff import StaffClient, list_api_alerts, post_staff_action
from wakeful.api.app import create_app
from wakeful.api.server import serve_in_background
from wakeful.service import Service
from wakeful.settings.root import Settings
from wakeful.store import database, locks
from wakeful.store.intake import IncomingTurn
from wakeful.store.tables.sessions import turns
from wakeful.store.tables.staff import alerts

CHAT_COUNT, TURN_COUNT = 12, 8


@pytest.fixture
def url(postgresql):
    return postgresql.create_database()


def test_three_replicas_share_the_work_and_duplicate_nothing(url, analyzer, crm):
    settings = Settings(database_url=url, crm={"url": crm.url, "secret": SECRET}, idle_seconds=5)
    # Slow enough that every replica's poll finds each event still in the outbox.
    crm.build_response = lambda _: time.sleep(0.3) or (204, {})
    with ExitStack() as stack, ThreadPoolExecutor(CHAT_COUNT) as pool:
        # All at once, on an empty database: only one may make the tables.
        services = list(pool.map(lambda _: Service(settings, analyzer), range(3)))
        urls = [stack.enter_context(serve_in_background(create_app(s, TOKEN))) for s in services]
        clients = [stack.enter_context(create_api_client(httpx.URL(one).port)) for one in urls]

        def post_turn(job):
            number, chat, client = job
            message = RISK if number == 5 else f"{CALM}, day {number}"
            body = {"conversation_id": chat, "id": number, "role": "seeker", "text": message}
            return client.post("/v1/turns", json=body).json()

        requests = [
            (n, chat, c) for n in range(TURN_COUNT) for chat in range(CHAT_COUNT) for c in clients
        ]
        assert (
            sum(not receipt["duplicate"] for receipt in pool.map(post_turn, requests))
            == CHAT_COUNT * TURN_COUNT
        )
        wait_until(lambda: len(crm.list_event_data("session.closed")) == CHAT_COUNT, 60)
        with services[0].database.read() as connection:
            assert (
                len(connection.execute(select(alerts).filter_by(reason="imminent")).all())
                == CHAT_COUNT
            )
            assert all(connection.scalars(select(turns.c.analyzed)))
    assert len(crm.requests) == len({event["id"] for event in crm.requests})
    type_counts = Counter(crm.list_event_types())
    assert [type_counts[k] for k in ("risk.raised", "follow_up.needed", "session.closed")] == [
        CHAT_COUNT
    ] * 3
    for closed in crm.list_event_data("session.closed"):
        payloads = [
            e["data"] for e in crm.accepted if e["data"]["session_id"] == closed["session_id"]
        ]
        assert [data["sequence"] for data in payloads] == list(range(1, len(payloads) + 1))
        assert (closed["analyzed_count"], closed["close_reason"]) == (TURN_COUNT, "inactivity")
    delay = "wakeful_analysis_delay_seconds_count"
    analyzed_counts = [service.metrics.registry.get_sample_value(delay) for service in services]
    assert sum(analyzed_counts) == CHAT_COUNT * TURN_COUNT
    assert sorted(analyzed_counts)[1] > 0


def test_event_that_another_replica_has_just_sent_is_not_sent_again(url, open_helpline, crm):
    one, other = open_helpline(url), open_helpline(url)
    one.post_turn(RISK)
    one.service.analysis.find_due_jobs([], 1)[0].run()
    [job] = other.service.delivery.find_due_jobs([], 1)
    one.run_pending_jobs()
    job.run()
    assert crm.list_event_types() == ["risk.raised"]


def test_console_shows_what_another_replica_did(url, open_helpline):
    one, other = open_helpline(url), open_helpline(url)
    counselor = StaffClient(other)
    seen = counselor.get("live/alerts?seen=").headers["x-version"]
    one.post_turn(THOUGHTS)
    one.run_pending_jobs()
    assert "killing myself" in counselor.get_page(f"live/alerts?seen={seen}")


def test_report_asked_of_one_replica_is_known_to_the_other(url, open_helpline, monkeypatch):
    ready = threading.Event()
    answer = b'{"html": "<p>The report</p>"}'
    monkeypatch.setattr(
        "wakeful.report.background._run_worker", lambda *_: ready.wait(30) and answer
    )
    one, other = open_helpline(url), open_helpline(url)
    days = {"first": "2027-01-15", "last": "2027-01-15"}
    StaffClient(one, "supervisor", "first").submit_form("report", **days)
    second = StaffClient(other, "supervisor", "second")
    assert second.post("report", **days).status_code == 409
    other.now += 61
    assert "The report was stopped" in second.get_page("report")
    ready.set()
    assert wait_until(lambda: second.get("report/file").is_success)


def test_lock_is_per_namespace_and_released_on_close(url):
    store = database.Database(url)
    one, other = locks.AdvisoryLocks(store, "Analysis"), locks.AdvisoryLocks(store, "Analysis")
    assert one.acquire_only(["a", "b"]) == one.acquire_only(["a", "b"]) == set()
    assert locks.AdvisoryLocks(store, "Delivery").acquire_only(["a"]) == set()
    assert other.acquire_only(["a", "b", "c"]) == {"a", "b"}
    one.acquire_only(["b"])
    assert other.acquire_only(["a", "b"]) == {"b"}
    one.close()
    assert wait_until(lambda: not other.acquire_only(["b"]))


@contextmanager
def freeze_replica(url, idle_timeout_seconds):
    """Run a process that receives SIGSTOP while it holds every kind of lock, in mid-update."""
    command = [sys.executable, ROOT / "tests/e2e/faults/frozen_writer.py", url]
    with subprocess.Popen([*command, str(idle_timeout_seconds)]) as process:
        try:
            assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
            yield
        finally:
            process.send_signal(signal.SIGKILL)


def test_frozen_replica_blocks_no_other_seekers_alert(url, open_helpline, crm):
    with Chatwoot() as chatwoot:
        helpline = chatwoot.helpline = open_helpline(
            url, listeners=chatwoot.build_listener_settings(), idle_seconds=900
        )
        counselor, intake = StaffClient(helpline, name="sam"), helpline.service.intake
        helpline.post_turn(THOUGHTS, conversation="frozen")
        helpline.run_pending_jobs()
        helpline.post_turn(CALM, conversation="frozen")

        async def store_in_one_group():
            first, second = (
                asyncio.create_task(
                    intake.store_turn(
                        IncomingTurn(conversation_id=name, id="new", role="seeker", text=RISK)
                    )
                )
                for name in ("frozen", "other")
            )
            receipt = await second
            assert not first.done()
            return receipt.session_id

        # Its locks outlast the test, so any wait for them ends in an error.
        with freeze_replica(url, idle_timeout_seconds=600):
            session_id = asyncio.run(store_in_one_group())
            chatwoot.deliver(chatwoot.add_message(RISK))
            helpline.run_pending_jobs()
            assert crm.list_event_types().count("risk.raised") == 3
            assert "pills right here" in counselor.get_page("live/alerts?seen=")
            post_staff_action(helpline, session_id, "acknowledge", last_alert=10**6)
            helpline.now += helpline.settings.console.escalate_seconds + 1
            helpline.service.scheduler.sweep()
            helpline.run_pending_jobs()
            assert crm.list_event_types().count("alert.escalated") == 1
            assert len(list_api_alerts(helpline)) >= 2


def test_frozen_replica_loses_its_locks(url, open_helpline):
    helpline = open_helpline(url)
    helpline.post_turn(CALM, conversation="frozen")
    session_locks = locks.AdvisoryLocks(helpline.service.database, "Analysis")
    with freeze_replica(url, idle_timeout_seconds=1):
        helpline.post_turn(RISK, conversation="frozen")
        assert helpline.get_result("frozen")["risk"]["level"] == "imminent"
        assert wait_until(lambda: not session_locks.acquire_only(["claimed"]))


def test_writers_of_different_conversations_run_concurrently(url):
    store = database.Database(url)
    waiting_count = text(
        "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    )

    def write_nothing(conversation_ids):
        with store.write(conversation_ids):
            pass

    with ThreadPoolExecutor() as pool, store.write(["a"], 60) as connection:
        write_nothing(["b"])
        pool.submit(write_nothing, ["b", "a"])
        wait_until(lambda: connection.scalar(waiting_count) == 1)
