"""A seeded run of faults against real processes. `make faults` runs it at full size."""

import asyncio
import itertools
import os
import random
import time
from collections import Counter, defaultdict
from contextlib import closing

import aiohttp
import pytest
from sqlalchemy import func, select

from support.helpline import CALM, RISK
from support.loopback import SECRET, TOKEN
from support.replicas import TIMEOUT_SECONDS, Replica, RetryingClient
from wakeful.store.database import Database
from wakeful.store.tables.outbox import outbox
from wakeful.store.tables.sessions import sessions, turns
from wakeful.store.tables.staff import alerts

KILL_COUNT = int(os.environ.get("FAULT_KILLS", 1))
CHATS_PER_ROUND = int(os.environ.get("FAULT_CHATS", 4))
TURNS_PER_CHAT = 10
FAULT_SECONDS = 1.5
MARKER_WORD = "zebrafish"


class FaultRun:
    def __init__(self, directory, url, replica_count, crm, client):
        self.directory, self.crm, self.log = directory, crm, []
        self.rng, self.numbers = random.Random(8), itertools.count()
        self.replicas = [Replica(directory, url, crm, self.log) for _ in range(replica_count)]
        self.client = RetryingClient(client, self.replicas, random.Random(8))
        self.acknowledged = {}

    def build_chat(self, sentence_count=1):
        """It discloses once, and one in five has a turn that the model always fails on."""
        chat = f"+1555{next(self.numbers):07}"
        texts = [
            " ".join(
                f"{CALM}, {MARKER_WORD} {self.rng.random():.6f}." for _ in range(sentence_count)
            )
            for _ in range(TURNS_PER_CHAT)
        ]
        risk_index, poisoned = self.rng.sample(range(TURNS_PER_CHAT), 2)
        texts[risk_index] = RISK
        texts[poisoned] += "poison" * (self.rng.random() < 0.2)
        common = {"conversation_id": chat, "role": "seeker"}
        return [{**common, "id": str(n), "text": text} for n, text in enumerate(texts)]

    async def post_turn(self, turn):
        await self.client.send_request("POST", "/v1/turns", turn)
        self.acknowledged[turn["conversation_id"], turn["id"]] = turn["text"]

    async def play_chat(self, chat):
        for turn in chat:
            await self.post_turn(turn)
            await asyncio.sleep(0.1)
        await self.client.send_request(
            "POST", f"/v1/conversations/{chat[0]['conversation_id']}/close"
        )

    async def run_round(self, fault):
        for replica in self.replicas:
            await self.client.send_request("GET", "/openapi.json", replica=replica)
        chats = asyncio.gather(*[self.play_chat(self.build_chat()) for _ in range(CHATS_PER_ROUND)])
        await asyncio.sleep(self.rng.uniform(0, 1.2))
        await fault()
        await chats

    async def kill_replica(self):
        replica = self.rng.choice(self.replicas)
        await replica.kill()
        await replica.start()

    async def simulate_full_disk(self):
        error_count = len(self.client.error_statuses)
        self.replicas[0].set_writes_failing(True)
        extra = asyncio.create_task(self.play_chat(self.build_chat()))
        await asyncio.sleep(FAULT_SECONDS)
        self.replicas[0].set_writes_failing(False)
        await extra
        assert 503 in self.client.error_statuses[error_count:]

    async def simulate_model_failure(self):
        (flag := self.directory / "model-is-broken").touch()
        await self.play_chat(self.build_chat())
        flag.unlink()

    async def simulate_crm_failure(self, answer):
        healthy, self.crm.build_response = self.crm.build_response, answer
        await self.play_chat(self.build_chat())
        self.crm.build_response = healthy

    async def send_burst(self):
        """Send many seconds of work at once. One chat in twelve has turns of 1,000 characters."""
        chats = [self.build_chat(2 if index % 12 else 16) for index in range(3 * CHATS_PER_ROUND)]
        started = time.monotonic()
        await asyncio.gather(*(self.post_turn(turn) for chat in chats for turn in chat))
        taken = time.monotonic() - started
        await asyncio.gather(*(self.play_chat(chat[:1]) for chat in chats))
        print(
            f"The burst came {(time.monotonic() - started) / taken:.0f} times as fast as analysed."
        )


def abort_connection(_):
    raise ConnectionAbortedError


async def inject_faults(run, store, database_fault):
    crm_faults = (
        abort_connection,
        lambda _: time.sleep(3) or (204, {}),
        lambda _: (429, {"Retry-After": "1"}),
    )
    faults = [run.kill_replica] * KILL_COUNT + [
        database_fault,
        run.simulate_model_failure,
        run.send_burst,
    ]
    faults += [lambda answer=answer: run.simulate_crm_failure(answer) for answer in crm_faults]
    run.rng.shuffle(faults)
    for fault in faults:
        await run.run_round(fault)
    unfinished = (
        select(func.count()).select_from(outbox),
        select(func.count()).where(turns.c.encoder.is_(None), ~turns.c.text.contains("poison")),
    )
    async with asyncio.timeout(TIMEOUT_SECONDS):
        while True:
            with store.snapshot() as connection:
                if not any(map(connection.scalar, unfinished)):
                    return [connection.execute(select(t)).all() for t in (turns, sessions, alerts)]
            await asyncio.sleep(0.5)


@pytest.mark.parametrize("database_backend", ["sqlite", "postgresql"])
async def test_nothing_is_lost_duplicated_or_leaked(
    database_backend, create_database, crm, tmp_path, request
):
    url, shared = create_database(), database_backend == "postgresql"

    async def restart_database():
        server = request.getfixturevalue("postgresql")
        await asyncio.to_thread(server.crash)
        await asyncio.sleep(FAULT_SECONDS)
        await asyncio.to_thread(server.start)

    async with aiohttp.ClientSession() as client:
        run = FaultRun(tmp_path, url, 2 if shared else 1, crm, client)
        for replica in run.replicas:
            await replica.start()
        try:
            with closing(Database(url)) as store:
                stored_turns, stored_sessions, stored_alerts = await inject_faults(
                    run, store, restart_database if shared else run.simulate_full_disk
                )
        finally:
            await asyncio.gather(*(replica.kill() for replica in run.replicas))

    assert {(t.conversation_id, t.message_id): t.text for t in stored_turns} == run.acknowledged
    assert set(run.client.error_statuses) <= {503}
    check_events(crm, stored_turns, stored_sessions, stored_alerts)
    log = "".join(run.log)
    assert "RuntimeError" in log
    assert [word for word in (MARKER_WORD, "pills", "+1555", TOKEN, SECRET) if word in log] == []
    events = len({event["id"] for event in crm.requests})
    print(
        f"{len(stored_turns)} turns, {KILL_COUNT} kills, {events} events, {len(crm.requests)} POSTs"
    )


def check_events(crm, stored_turns, stored_sessions, stored_alerts):
    event_keys = {(e["id"], e["data"]["session_id"], e["data"]["sequence"]) for e in crm.requests}
    assert (
        len(event_keys) == len({key[0] for key in event_keys}) == len({p[1:] for p in event_keys})
    )
    taken, by_session = {event["id"] for event in crm.accepted}, defaultdict(dict)
    for event in crm.requests:
        by_session[event["data"]["session_id"]].setdefault(event["id"], event)
    poisoned = Counter(turn.session_id for turn in stored_turns if "poison" in turn.text)
    alert_counts = Counter(
        a.session_id for a in stored_alerts if a.reason in {"elevated", "imminent"}
    )
    assert len(stored_turns) == TURNS_PER_CHAT * len(stored_sessions)
    for session in stored_sessions:
        events = list(by_session[session.id].values())[: session.event_count]
        assert [e["data"]["sequence"] for e in events] == list(range(1, session.event_count + 1))
        assert {event["id"] for event in events} <= taken
        assert [event["type"] for event in events].count("session.closed") == 1
        # While the model is down the phrases alert alone, and the retry may raise the level.
        levels = [e["data"]["risk"]["level"] for e in events if e["type"] == "risk.raised"]
        assert levels in (["imminent"], ["elevated", "imminent"])
        assert alert_counts[session.id] == len(levels)
        last = [e["data"] for e in events if e["type"].startswith("session.")][-1]
        assert (last["analyzed_count"], last["unassessed_count"]) == (
            TURNS_PER_CHAT,
            poisoned[session.id],
        )
