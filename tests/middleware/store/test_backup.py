"""Backup, restore and the move to PostgreSQL, through the command line."""

import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import select

from support.helpline import CALM, QUESTION, RISK
from support.processes import build_environment
from support.staff import StaffClient, post_staff_action
from wakeful.store.database import Database
from wakeful.store.locks import lock_database_file
from wakeful.store.tables import metadata


def dump_tables(url):
    with closing(Database(url)) as store, store.read() as connection:
        return {
            name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
        }


@pytest.fixture
def store(run_cli, monkeypatch):
    def run(url, *arguments, **options):
        monkeypatch.setenv("WAKEFUL_DATABASE_URL", url)
        return run_cli("store", *arguments, **options)

    return run


@pytest.fixture
def populate_store(open_helpline, crm):
    """Fills a database: a closed session, an event the CRM has not taken, and an unread turn."""

    def fill(url):
        helpline = open_helpline(url)
        crm.build_response = lambda _: (503, {})
        StaffClient(helpline)
        closed = helpline.post_turn(f"{RISK} 想死 \0", conversation="closed")["session_id"]
        helpline.run_pending_jobs()
        post_staff_action(helpline, closed, "tags", tags=["suicide"], primary=[])
        helpline.post_turn(QUESTION, "counselor", "open")
        helpline.run_pending_jobs()
        helpline.post_turn("yes", conversation="open")
        crm.build_response = lambda _: (204, {})
        return helpline

    return fill


@pytest.mark.parametrize("source", ["sqlite", "postgresql"])
@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_restored_backup_is_whole_and_carries_on(
    source, target, store, populate_store, open_helpline, create_database, postgresql, crm, tmp_path
):
    make = {"sqlite": create_database, "postgresql": postgresql.create_database}
    old, new, file = make[source](), make[target](), tmp_path / "backups/what? 100%.db"
    populate_store(old)
    before, tried = dump_tables(old), crm.requests[0]["id"]
    assert "sessions: 2, turns: 3" in store(old, "backup", file)
    assert list(file.parent.iterdir()) == [file]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    store(new, "restore", file)
    assert dump_tables(new) == before

    helpline = open_helpline(new)
    helpline.post_turn(CALM, conversation="open")
    helpline.advance_clock(31)
    assert helpline.get_result("open")["risk"]["level"] == "elevated"
    assert tried in [event["id"] for event in crm.accepted]
    assert "Imminent risk" in StaffClient(helpline, name="new").get_alerts_html()


def test_move_waits_for_the_service_to_stop(store, populate_store, postgresql, tmp_path):
    file, new = tmp_path / "wakeful.db", postgresql.create_database()
    populate_store(old := f"sqlite:///{file}")
    assert "PostgreSQL" in store(old, "move", file, expect_failure=True)
    with lock_database_file(file, 0, ""):
        assert "Stop it first" in store(new, "move", file, expect_failure=True)
    store(new, "move", file)
    assert dump_tables(new) == dump_tables(old)


# Signals itself once the draft holds data.
INTERRUPTED_BACKUP = """
import os, sys
from wakeful.cli.backups import app
from wakeful.store import backup

signal_number, copy_table = int(sys.argv.pop()), backup._copy_table
backup._copy_table = lambda *table: (copy_table(*table), os.kill(os.getpid(), signal_number))
app()
"""


@pytest.mark.parametrize(("signal_number", "count"), [(signal.SIGTERM, 0), (signal.SIGKILL, 1)])
def test_interrupted_backup_leaves_no_draft(store, create_database, tmp_path, signal_number, count):
    url, file = create_database(), tmp_path / "backups/one.db"
    Database(url).close()
    command = [sys.executable, "-c", INTERRUPTED_BACKUP, "backup", file, str(signal_number)]
    process = subprocess.run(command, env=build_environment(WAKEFUL_DATABASE_URL=url), check=False)
    assert process.returncode in {-signal_number, 128 + signal_number}
    assert len(list(file.parent.iterdir())) == count
    store(url, "backup", file)
    assert list(file.parent.iterdir()) == [file]


def test_nothing_is_overwritten(store, populate_store, create_database):
    populate_store(url := create_database())
    store(url, "backup", "one.db")
    before = dump_tables(url)
    assert "one.db exists" in store(url, "backup", "one.db", expect_failure=True)
    assert "Name an empty one" in store(url, "restore", "one.db", expect_failure=True)
    assert dump_tables(url) == before


def test_bad_backup_is_named_and_restores_nothing(store, populate_store, create_database, tmp_path):
    populate_store(old := create_database())
    store(old, "backup", "whole.db")
    whole, new = (tmp_path / "whole.db").read_bytes(), create_database()
    for name, content in {"cut": whole[:-9_000], "empty": b"", "text": b"notes " * 99}.items():
        (tmp_path / name).write_bytes(content)
        assert f"{name} does not open" in store(new, "restore", name, expect_failure=True)
    assert "no such file" in store(new, "restore", "missing.db", expect_failure=True)
    with closing(sqlite3.connect(tmp_path / "whole.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "whole.db: this database belongs to a newer" in store(
        new, "restore", "whole.db", expect_failure=True
    )
    assert not any(dump_tables(new).values())
