"""Takes the locks of a sweep, a staff action, an erasure and an analysis, then gets SIGSTOP."""

import os
import signal
import sys

from sqlalchemy import bindparam, update

from wakeful.store import locks, presence, sessions
from wakeful.store.database import Database
from wakeful.store.tables.sessions import turns
from wakeful.store.write_locks import ADMINISTRATION_LOCK

url, idle_timeout_seconds = sys.argv[1], int(sys.argv[2])


def stop_between_rows():
    yield {"name": "frozen"}
    os.kill(os.getpid(), signal.SIGSTOP)
    yield {"name": "frozen"}


locks.REPLICA_TIMEOUT_SECONDS = idle_timeout_seconds
database = Database(url)
session_locks = locks.AdvisoryLocks(database, "Analysis")
session_locks.acquire_only(["claimed"])
with database.write([ADMINISTRATION_LOCK, "\0sweep", "frozen"], idle_timeout_seconds) as connection:
    sessions.record_sweep(connection, 0, 5, 900)
    presence.record_presence(connection, "sam", 0)
    sessions.allocate_event_sequence(
        connection, sessions.get_latest_session_id(connection, "frozen")
    )
    statement = update(turns).where(turns.c.conversation_id == bindparam("name"))
    sql = str(statement.values(text=turns.c.text).compile(connection))
    [execute_rows] = connection.dialect.dispatch.do_executemany
    execute_rows(connection.connection.cursor(), sql, stop_between_rows(), None)
