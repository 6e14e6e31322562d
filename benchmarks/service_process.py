"""A real `wakeful serve` with a loopback CRM, for the benchmarks."""

import asyncio
import base64
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import aiohttp
from aiohttp import web

CLIENTS = 16
HANGING_CHANNEL = "hanging"
"""The CRM answers the events of this channel only after the service has timed out."""
_HANG_SECONDS = 11

_names = count()


@dataclass(frozen=True)
class ServiceProcess:
    client: aiohttp.ClientSession
    pid: int
    start_seconds: float
    alerted_at: dict[str, float]
    """The time at which the CRM received each session's first risk alert."""

    @property
    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) / 1024

    @property
    def anonymous_megabytes(self) -> float:
        """Resident memory without the mapped files, which the kernel can reclaim."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("RssAnon:")[2].split()[0]) / 1024

    @property
    def has_torch(self) -> bool:
        return "libtorch" in Path(f"/proc/{self.pid}/maps").read_text()

    async def call(self, method: str, path: str, body: Any = None) -> Any:
        async with self.client.request(method, f"/v1/{path}", json=body) as response:
            return await response.json()

    async def post(self, chat: str, number: int, text: str, **fields: str) -> Any:
        role = "counselor" if number % 2 else "seeker"
        body = {"conversation_id": chat, "id": number, "role": role, "text": text}
        return await self.call("POST", "turns", body | fields)

    async def measure_rate(self, texts: list[str]) -> float:
        """Return turns per second, one conversation per client, until every close is analyzed."""

        async def send_conversation(chat: str, chat_texts: list[str]) -> None:
            for number, text in enumerate(chat_texts):
                await self.post(chat, number, text)
            result = await self.call("POST", f"conversations/{chat}/close")
            assert (result["analyzed_count"], result["unassessed_count"]) == (len(chat_texts), 0)

        started = time.perf_counter()
        await asyncio.gather(
            *(
                send_conversation(create_conversation_id(), texts[n::CLIENTS])
                for n in range(CLIENTS)
            )
        )
        return len(texts) / (time.perf_counter() - started)


def create_conversation_id() -> str:
    return f"chat-{next(_names)}"


@asynccontextmanager
async def run_service(database_url: str | None = None) -> AsyncIterator[ServiceProcess]:
    alerted_at: dict[str, float] = {}

    async def handle_event(request: web.BaseRequest) -> web.Response:
        event = await request.json()
        if event["data"]["channel"] == HANGING_CHANNEL:
            await asyncio.sleep(_HANG_SECONDS)
        elif event["type"] == "risk.raised":
            alerted_at.setdefault(event["data"]["session_id"], time.perf_counter())
        return web.Response(status=204)

    crm, token = web.ServerRunner(web.Server(handle_event)), secrets.token_urlsafe()
    await crm.setup()
    await web.TCPSite(crm, "127.0.0.1", 0).start()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as directory:
        variables = {
            "WAKEFUL_DATABASE_URL": database_url or f"sqlite:///{directory}/wakeful.db",
            "WAKEFUL_API_TOKEN": token,
            "WAKEFUL_CRM_URL": f"http://127.0.0.1:{crm.addresses[0][1]}",
            "WAKEFUL_CRM_SECRET": f"whsec_{base64.b64encode(secrets.token_bytes()).decode()}",
        }
        command = [sys.executable, "-m", "wakeful", "serve", "--port", str(port)]
        log, started = Path(directory) / "log", time.perf_counter()
        with log.open("wb") as output:
            process = subprocess.Popen(command, env={**os.environ, **variables}, stderr=output)
        headers = {"Authorization": f"Bearer {token}"}
        try:
            async with aiohttp.ClientSession(
                f"http://127.0.0.1:{port}", headers=headers, raise_for_status=True
            ) as client:
                while True:
                    assert process.poll() is None, log.read_text()
                    with suppress(aiohttp.ClientConnectionError):
                        await client.get("/healthz")
                        break
                    await asyncio.sleep(0.1)
                yield ServiceProcess(client, process.pid, time.perf_counter() - started, alerted_at)
        finally:
            process.terminate()
            await asyncio.to_thread(process.wait)
            await crm.cleanup()
