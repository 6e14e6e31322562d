"""Durable FIFO job queues in SQLite."""

import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from wakeful_rasa.pseudonyms import compute_pseudonym
from wakeful_rasa.rate_limited_logging import log_error_rate_limited
from wakeful_rasa.settings import SettingsError

SPOOL_FILE = "spool.db"
# Format 2 has the same tables as format 1, with job and conversation fields that 1 rejects.
_FORMAT = 2
HANDED_OFF = (
    "coalesce(json_extract(state, '$.counselor'), json_extract(state, '$.reason')) IS NOT NULL"
)
"""The SQL condition for a conversation that has a counselor or waits for one."""
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, lane TEXT NOT NULL, conversation TEXT NOT NULL,
    body TEXT NOT NULL, spooled_at REAL NOT NULL,
    started INTEGER NOT NULL DEFAULT 0, refused INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS jobs_by_conversation ON jobs (conversation, lane);
CREATE TABLE IF NOT EXISTS keys (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS seen (key TEXT PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS conversations (id TEXT PRIMARY KEY, state TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS conversations_handed_off ON conversations (id) WHERE {HANDED_OFF};
CREATE TABLE IF NOT EXISTS aliases (name TEXT PRIMARY KEY, conversation TEXT NOT NULL);
PRAGMA user_version = {_FORMAT};
"""
_LOCK_WAIT_SECONDS = 0.2


class QueueName(str, Enum):
    """A job's destination, stored in the column `lane`."""

    SERVICE = "service"
    BOT = "bot"
    SEEKER = "seeker"
    DESK = "desk"
    BROWSER = "browser"
    WATCH = "watch"


@dataclass(frozen=True)
class Job:
    id: int | None
    """None for a turn that is held in memory."""
    conversation: str
    body: dict[str, Any]
    spooled_at: float = 0
    started: bool = False


@dataclass(frozen=True)
class Backlog:
    waiting: int
    refused: int
    oldest_seconds: float


class Spool:
    def __init__(self, directory: Path, conversation_key: str = "") -> None:
        """Store `conversation_key`. If it is empty, use the stored key or generate one."""
        self.directory = directory
        self.on_put: dict[QueueName, Callable[[str], None]] = {}
        self._lock = threading.RLock()
        self._unwritten: list[dict[str, Any]] = []
        path = directory / SPOOL_FILE
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            # A restored backup may be world-readable.
            for file in directory.glob(f"{SPOOL_FILE}*"):
                file.chmod(0o600)
            self._db = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
            if self.execute("PRAGMA user_version")[0][0] > _FORMAT:
                raise SettingsError(f"{path} is from a newer wakeful-rasa. Upgrade the plugin.")
            self._db.executescript(_SCHEMA)
            self.conversation_key = self.get_or_create_key("conversation", conversation_key)
            # Later writes run on Rasa's event loop, so they need a short lock timeout.
            self.execute(f"PRAGMA busy_timeout = {_LOCK_WAIT_SECONDS * 1000:.0f}")
        except (OSError, sqlite3.Error) as error:
            raise SettingsError(
                f"{path}: {error}. Set WAKEFUL_SPOOL to a writable directory."
            ) from None

    def execute(self, statement: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self, durable: bool = False) -> Iterator[None]:
        """Begin or join a transaction. Never await inside it. `durable` adds an fsync."""
        with self._lock:
            if self._db.in_transaction:
                yield
                return
            if durable:
                self.execute("PRAGMA synchronous = FULL")
            try:
                with self._db:
                    self.execute("BEGIN IMMEDIATE")
                    yield
            finally:
                if durable:
                    self.execute("PRAGMA synchronous = NORMAL")

    def get_or_create_key(self, name: str, configured: str = "") -> str:
        self.execute(
            "INSERT INTO keys VALUES (?, ?) "
            "ON CONFLICT (name) DO UPDATE SET value = excluded.value WHERE ?",
            *(name, configured or secrets.token_urlsafe(32), bool(configured)),
        )
        return str(self.execute("SELECT value FROM keys WHERE name = ?", name)[0][0])

    def hash_identifier(self, identifier: str) -> str:
        return compute_pseudonym(self.conversation_key, identifier)

    def has_seen(self, name: str) -> bool:
        return bool(self.execute("SELECT 1 FROM seen WHERE key = ?", self.hash_identifier(name)))

    def mark_seen_if_new(self, name: str) -> bool:
        """Return True if `name` is new. Call it in the transaction that uses the result."""
        if self.has_seen(name):
            return False
        self.execute("INSERT INTO seen VALUES (?, ?)", self.hash_identifier(name), time.time())
        return True

    def put(self, queue: QueueName, conversation: str, body: dict[str, Any]) -> None:
        statement = "INSERT INTO jobs (lane, conversation, body, spooled_at) VALUES (?, ?, ?, ?)"
        self.execute(statement, queue.value, conversation, json.dumps(body), time.time())
        if notify := self.on_put.get(queue):
            notify(conversation)

    def add_turns(self, turns: Iterable[dict[str, Any]]) -> None:
        """Spool `turns`, or keep them in memory on a write error. Use outside a transaction."""
        with self._lock:
            self._unwritten += turns
            try:
                with self.transaction():
                    for turn in self._unwritten:
                        self.put(QueueName.SERVICE, turn["conversation_id"], turn)
                self._unwritten.clear()
            except sqlite3.Error as error:
                log_error_rate_limited(
                    f"Wakeful's spool cannot be written ({error}); using memory."
                )
                if notify := self.on_put.get(QueueName.SERVICE):
                    notify("")

    def list_service_jobs(self, limit: int) -> list[Job]:
        """Return up to `limit` jobs. In-memory jobs come first, as a restart loses them."""
        with self._lock:
            in_memory = [
                Job(None, turn["conversation_id"], turn) for turn in self._unwritten[:limit]
            ]
            return in_memory or self.list_jobs(QueueName.SERVICE, limit=limit)

    def list_jobs(
        self, queue: QueueName, conversation: str | None = None, limit: int = -1
    ) -> list[Job]:
        filters = [] if conversation is None else [conversation]
        rows = self.execute(
            "SELECT id, conversation, body, spooled_at, started FROM jobs WHERE lane = ? "
            f"{'AND conversation = ?' if filters else ''} AND NOT refused ORDER BY id LIMIT ?",
            *(queue.value, *filters, limit),
        )
        return [
            Job(job_id, conversation_id, json.loads(body), at, bool(started))
            for job_id, conversation_id, body, at, started in rows
        ]

    def update_job(self, job: Job, started: bool) -> None:
        """Store `started` and the job's body, so that a restart resumes from this state."""
        statement = "UPDATE jobs SET started = ?, body = ? WHERE id = ?"
        self.execute(statement, started, json.dumps(job.body), job.id)

    def remove(self, *jobs: Job) -> None:
        self._finish_jobs(jobs, "DELETE FROM jobs")

    def mark_rejected(self, job: Job) -> None:
        """Skip `job` until Rasa next starts."""
        self._finish_jobs([job], "UPDATE jobs SET refused = 1")

    def _finish_jobs(self, jobs: Sequence[Job], statement: str) -> None:
        with self._lock:
            for job in jobs:
                if job.id is None and job.body in self._unwritten:
                    self._unwritten.remove(job.body)
            if ids := [job.id for job in jobs if job.id is not None]:
                self.execute(f"{statement} WHERE id IN ({', '.join('?' * len(ids))})", *ids)

    def clear(self, queue: QueueName, conversation: str) -> None:
        self.execute(
            "DELETE FROM jobs WHERE lane = ? AND conversation = ?", queue.value, conversation
        )

    def requeue_rejected(self) -> None:
        self.execute("UPDATE jobs SET refused = 0 WHERE refused")

    def truncate_log(self) -> None:
        """Truncate the write-ahead log, which still holds the text of deleted jobs."""
        self.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def get_backlog(self, queue: QueueName = QueueName.SERVICE) -> Backlog:
        with self._lock:
            [(total, refused, oldest)] = self.execute(
                "SELECT count(*), total(refused), min(spooled_at) FROM jobs WHERE lane = ?",
                queue.value,
            )
            waiting = (
                total - int(refused) + (len(self._unwritten) if queue == QueueName.SERVICE else 0)
            )
        return Backlog(waiting, int(refused), time.time() - oldest if oldest else 0)
