"""`wakeful serve` processes that a test may kill, and a client that retries until it gets 200."""

import asyncio
import resource
import sys
from contextlib import suppress

import aiohttp

from support.loopback import SECRET, TOKEN, find_free_port
from support.processes import ROOT, build_environment

TIMEOUT_SECONDS = 180


class Replica:
    def __init__(self, directory, database_url, crm, log):
        self.url, self._directory, self._log = (
            f"http://127.0.0.1:{find_free_port()}",
            directory,
            log,
        )
        (directory / "wakeful.yml").write_text("crm: {timeout_seconds: 2}")
        self._variables = build_environment(
            WAKEFUL_DATABASE_URL=database_url,
            WAKEFUL_API_TOKEN=TOKEN,
            WAKEFUL_CRM_URL=crm.url,
            WAKEFUL_CRM_SECRET=SECRET,
            WAKEFUL_IDLE_SECONDS=86_400,
        )

    async def start(self):
        arguments = ["serve", "--port", self.url.rpartition(":")[2], "--config", "wakeful.yml"]
        self.process = await asyncio.create_subprocess_exec(
            *(sys.executable, ROOT / "tests/e2e/faults/faulty_wakeful.py", *arguments),
            cwd=self._directory,
            env=self._variables,
            # A pipe, so that the log can be written while the disk is full.
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._read_task = asyncio.create_task(self.process.stdout.read())

    async def kill(self):
        exited_early = self.process.returncode is not None
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.wait()
        self._log.append((await self._read_task).decode())
        assert not exited_early, self._log[-1]

    def set_writes_failing(self, is_failing):
        """Every write to a file then fails, as on a full disk."""
        limits = 0 if is_failing else resource.RLIM_INFINITY, resource.RLIM_INFINITY
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, limits)


class RetryingClient:
    """Retries each request until it gets 200, as the Rasa plugin does."""

    def __init__(self, client, replicas, rng):
        self._client, self._replicas, self._rng = client, replicas, rng
        self.error_statuses = []

    async def send_request(self, method, path, body=None, replica=None):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while True:
                url = (replica or self._rng.choice(self._replicas)).url + path
                with suppress(aiohttp.ClientError):
                    async with self._client.request(
                        method, url, json=body, headers=headers
                    ) as response:
                        if response.status == 200:
                            return await response.json()
                        self.error_statuses.append(response.status)
                await asyncio.sleep(0.25)
