"""Deleted text leaves the database's files. Each test searches the bytes on disk."""

import random
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import insert, select, update

from support.helpline import CALM, RISK
from support.loopback import wait_until
from wakeful import scheduler
from wakeful.privacy import erasure
from wakeful.store import postgresql_rewrite
from wakeful.store.removal import remove_deleted_content
from wakeful.store.tables import metadata
from wakeful.store.tables.sessions import turns


@pytest.fixture
def read_files(helpline, request):
    """Return a function that reads every file of the database, except PostgreSQL's WAL."""
    database = helpline.service.database

    def read_bytes():
        if database.file:
            paths = [
                path for path in (database.file, f"{database.file}-wal") if Path(path).exists()
            ]
        else:
            helpline.run_sql("CHECKPOINT")
            with database.read() as connection:
                table = connection.exec_driver_sql("SELECT pg_relation_filepath('turns')").scalar()
            paths = (request.getfixturevalue("postgresql").data_directory / table).parent.iterdir()
        # SQLite's own process must not open its files: closing them would release its locks.
        return subprocess.run(["cat", *paths], capture_output=True, check=False).stdout

    return read_bytes


def erase(helpline, identifier):
    return helpline.client.delete(f"/v1/conversations/{identifier}").json()


def is_removal_pending(helpline):
    return helpline.client.get("/healthz").json()["removal_pending"]


def insert_interleaved_turns(helpline, person_count):
    generator = random.Random(1)
    helpline.post_turn("first", conversation="kept")
    for person in range(person_count):
        helpline.post_turn("hi", conversation=f"person-{person:02}", external_ref="group")
    with helpline.service.database.write() as connection:
        templates = connection.execute(select(turns)).all()
        for index in range(10_000, 11_000):
            row = generator.choice(templates)._asdict()
            text = f"text of {row['conversation_id']}{'.' * generator.randrange(200)}"
            row |= {"id": index, "message_id": str(index), "text": text}
            connection.execute(insert(turns).values(row))
            # Analysis grows a recent row by its vectors, which moves rows between pages.
            recent = update(turns).filter_by(id=index - generator.randrange(30))
            connection.execute(recent.values(vectors=bytes(generator.choice([400, 800, 1_600]))))
    if not helpline.service.database.file:
        helpline.run_sql("ANALYZE")


@contextmanager
def post_turns_concurrently(helpline):
    """Yield the texts of the turns that another thread posts until the block exits."""
    texts, stop_event = [], threading.Event()

    def post_turns():
        while not stop_event.is_set():
            texts.append(f"concurrent {len(texts)}")
            helpline.post_turn(texts[-1], conversation=f"other-{len(texts) % 5}")

    with ThreadPoolExecutor() as pool:
        future = pool.submit(post_turns)
        try:
            yield texts
        finally:
            stop_event.set()
        future.result()


@pytest.mark.all_databases
def test_erased_bytes_leave_the_files_while_other_turns_arrive(helpline, read_files):
    database = helpline.service.database
    insert_interleaved_turns(helpline, 12)
    assert b"text of person-" in read_files()
    with post_turns_concurrently(helpline) as texts:
        assert erase(helpline, "group")["sessions"] == 12
    remove_deleted_content(database, helpline.now)
    assert not is_removal_pending(helpline)
    assert (read_files().count(b"person-"), b"text of kept" in read_files()) == (0, True)
    stored = [turn for turn in helpline.list_turns() if turn.conversation_id.startswith("other")]
    assert sorted(turn.text for turn in stored) == sorted(texts)
    with database.read() as connection:
        counts = "SELECT sum(turn_count) FROM sessions WHERE conversation_id != 'kept'"
        assert connection.exec_driver_sql(counts).scalar() == len(texts)
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        if database.file:
            assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        else:
            samples = "SELECT tablename FROM pg_stats WHERE pg_stats::text ~ 'text of'"
            assert connection.exec_driver_sql(samples).all() == []


@pytest.mark.all_databases
@pytest.mark.parametrize("cause", ["erasure", "retention"])
def test_removal_during_a_backup_is_pending_and_refuses_nobody(
    helpline, read_files, cause, monkeypatch
):
    monkeypatch.setattr(postgresql_rewrite, "_RETRY_SECONDS", 0)
    database = helpline.service.database
    helpline.post_turn("a confidential matter")
    helpline.advance_past_idle_timeout()
    with database.snapshot() as backup:
        backup.execute(select(turns)).all()
        if cause == "erasure":
            assert erase(helpline, "c1")["pending"]
        else:
            helpline.now += 91 * 86_400
            helpline.service.scheduler.sweep()
        helpline.post_turn(CALM, conversation="someone-else")
        assert is_removal_pending(helpline)
    remove_deleted_content(database, helpline.now)
    assert not is_removal_pending(helpline)
    assert b"confidential" not in read_files()


def test_large_database_is_cleared_in_the_background_or_by_the_command(
    helpline, read_files, run_cli, monkeypatch
):
    monkeypatch.setattr(erasure, "MAX_SYNCHRONOUS_BYTES", 1)
    monkeypatch.setattr(scheduler, "_REMOVAL_INTERVAL_SECONDS", 0.05)
    monkeypatch.setenv("WAKEFUL_DATABASE_URL", helpline.settings.database_url.get_secret_value())
    for conversation in ("c1", "c2"):
        helpline.post_turn(f"confidential {conversation}", conversation=conversation)
    run_cli("erase", "c1")
    assert not is_removal_pending(helpline)
    assert erase(helpline, "c2")["pending"]
    helpline.service.scheduler.start()
    wait_until(lambda: not is_removal_pending(helpline))
    assert b"confidential" not in read_files()


def test_rewrite_needs_only_the_table_owner_and_keeps_an_operators_objects(
    postgresql, open_helpline, caplog, monkeypatch
):
    url = postgresql.create_database()
    with psycopg.connect(url, autocommit=True) as superuser:
        superuser.execute("CREATE ROLE table_owner LOGIN; CREATE ROLE analyst")
        superuser.execute("GRANT CREATE ON SCHEMA public TO table_owner")
    helpline = open_helpline(url.replace("wakeful@", "table_owner@"))
    helpline.run_sql("GRANT SELECT ON turns TO analyst; CREATE INDEX own_index ON turns (role)")
    helpline.run_sql("CREATE VIEW own_view AS SELECT role FROM turns")
    helpline.post_turn(CALM)
    assert erase(helpline, "c1")["pending"]
    assert "own_view prevents rewriting" in caplog.text
    helpline.run_sql("DROP VIEW own_view")
    with monkeypatch.context() as patch:
        # This interrupts a rewrite after the copy, and leaves its tables and triggers behind.
        patch.delattr(postgresql_rewrite, "_USE_INDEX_LOOKUPS")
        remove_deleted_content(helpline.service.database, helpline.now + 3_600)
    helpline.run_sql("SELECT FROM rewrite_turns")
    helpline.post_turn(CALM)
    remove_deleted_content(helpline.service.database, helpline.now + 7_200)
    assert not is_removal_pending(helpline)
    helpline.run_sql("DROP INDEX own_index")
    with helpline.service.database.read() as connection:
        query = "SELECT has_table_privilege('analyst', 'turns', 'SELECT')"
        assert connection.exec_driver_sql(query).scalar()
    helpline.post_turn(RISK)
    assert helpline.get_result()["risk"]["level"] == "imminent"
