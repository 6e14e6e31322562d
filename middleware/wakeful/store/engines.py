"""Connects to SQLite or PostgreSQL."""

from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from wakeful_models.core.errors import WakefulError

LOCK_TIMEOUT_SECONDS = 5
WRITE_IDLE_TIMEOUT_SECONDS = 3
"""Below LOCK_TIMEOUT_SECONDS, so that a writer outlasts the locks of a frozen replica."""
REPLICA_TIMEOUT_SECONDS = 5
"""PostgreSQL releases the locks of a connection that is idle for this long."""

_TCP_TIMEOUT_MS = 15_000
_ENGINE_OPTIONS: dict[str, Any] = {"hide_parameters": True, "pool_size": 10, "max_overflow": 10}


def open_engine(database_url: str | URL, must_exist: bool) -> Engine:
    try:
        url = make_url(database_url)
    except ArgumentError, ValueError:
        url = None
    if url and url.get_backend_name() in {"postgresql", "postgres"}:
        return _create_postgresql_engine(url)
    if not url or url.get_backend_name() != "sqlite" or url.database in {None, "", ":memory:"}:
        raise WakefulError(
            "database_url: use sqlite:///path/to/wakeful.db or postgresql://user@host/database."
        )
    return _create_sqlite_engine(url, must_exist)


def _create_postgresql_engine(url: URL) -> Engine:
    # Without these timeouts, an unreachable server blocks callers for 15 minutes.
    timeouts = {
        "connect_timeout": LOCK_TIMEOUT_SECONDS,
        "tcp_user_timeout": _TCP_TIMEOUT_MS,
    }
    url = url.set(drivername="postgresql+psycopg")
    engine = create_engine(url, pool_pre_ping=True, connect_args=timeouts, **_ENGINE_OPTIONS)

    @event.listens_for(engine, "connect")
    def configure_connection(connection: Any, _: Any) -> None:
        connection.execute(f"SET lock_timeout = '{LOCK_TIMEOUT_SECONDS}s'")
        connection.commit()

    # psycopg pipelines executemany. A client that freezes mid-pipeline is never reported as idle,
    # so no server timeout would release its locks.
    @event.listens_for(engine, "do_executemany")
    def execute_each(cursor: Any, statement: str, rows: Any, _: Any) -> bool:
        for parameters in rows:
            cursor.execute(statement, parameters)
        return True

    return engine


def _create_sqlite_engine(url: URL, must_exist: bool) -> Engine:
    path = Path(url.database or "")
    if must_exist and not path.exists():
        raise WakefulError(f"database_url: {path} does not exist. Use the service's settings.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            # It contains message text. SQLite gives its journal files the same mode.
            path.touch(mode=0o600)
    except OSError as error:
        raise WakefulError(f"database_url: {path}: {error.strerror}. Choose another.") from None
    url = url.set(drivername="sqlite")
    engine = create_engine(url, connect_args={"timeout": LOCK_TIMEOUT_SECONDS}, **_ENGINE_OPTIONS)

    @event.listens_for(engine, "connect")
    def configure_connection(connection: Any, _: Any) -> None:
        for pragma in (
            "journal_mode=WAL",
            "synchronous=FULL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    return engine
