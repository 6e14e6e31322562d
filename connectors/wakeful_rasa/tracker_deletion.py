"""Deletes trackers from Rasa's stores, none of which has a method for it in Rasa 3."""

import asyncio
import inspect
from pathlib import Path
from typing import Any

# VACUUM blocks Rasa's event loop, which reads the same file, for about 6 ms per MiB.
_MAX_VACUUM_BYTES = 64 * 2**20


class UnsupportedStoreError(Exception):
    """A custom store has no `delete(sender_id)` method."""


def unwrap_store(store: Any) -> Any:
    """Return the store inside Rasa's fail-safe and awaitable wrappers, and inside Wakeful's."""
    while inner := getattr(store, "_tracker_store", None):
        store = inner
    return store


def list_sender_ids(store: Any) -> list[str]:
    keys = list(_resolve_result(store.keys()))
    if _is_store_type(store, "RedisTrackerStore"):
        return [key.removeprefix(store.key_prefix) for key in keys]
    return [str(key) for key in keys]


def get_start_time(store: Any, sender_id: str) -> float | None:
    """Return the time of the tracker's first event, or None if there is no tracker."""
    tracker = _resolve_result(store.retrieve_full_tracker(sender_id))
    return min(event.timestamp for event in tracker.events) if tracker and tracker.events else None


def delete_tracker(store: Any, sender_id: str) -> None:
    """Delete every session of `sender_id`. Call it outside the event loop."""
    if hasattr(store, "delete"):
        _resolve_result(store.delete(sender_id))
    elif _is_store_type(store, "SQLTrackerStore"):
        with store.session_scope() as session:
            if store.engine.name == "sqlite":
                session.connection().exec_driver_sql("PRAGMA secure_delete = ON")
            session.query(store.SQLEvent).filter_by(sender_id=sender_id).delete()
            session.commit()
    elif _is_store_type(store, "RedisTrackerStore"):
        store.red.delete(store.key_prefix + sender_id)
    elif _is_store_type(store, "MongoTrackerStore"):
        store.conversations.delete_many({"sender_id": sender_id})
    elif _is_store_type(store, "DynamoTrackerStore"):
        store.db.delete_item(Key={"sender_id": sender_id})
    elif _is_store_type(store, "InMemoryTrackerStore"):
        store.store.pop(sender_id, None)
    else:
        raise UnsupportedStoreError(type(store).__name__)


def vacuum_store(store: Any) -> None:
    """Remove the row copies that `secure_delete` misses, if the store is a small SQLite file."""
    if not _is_store_type(store, "SQLTrackerStore") or store.engine.name != "sqlite":
        return
    path = Path(store.engine.url.database or "")
    if path.is_file() and path.stat().st_size <= _MAX_VACUUM_BYTES:
        with store.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            # The temporary directory may be unencrypted.
            connection.exec_driver_sql("PRAGMA temp_store = MEMORY")
            connection.exec_driver_sql("VACUUM")


def _is_store_type(store: Any, class_name: str) -> bool:
    """By name, because Rasa Pro, which loads the event broker, has moved these classes."""
    return any(base.__name__ == class_name for base in type(store).__mro__)


def _resolve_result(result: Any) -> Any:
    """Rasa's stores are coroutines around blocking calls, so any thread's loop can run them."""
    return asyncio.run(result) if inspect.iscoroutine(result) else result
