"""Repeats the service's erasures in Rasa's tracker store, from a background thread."""

import threading
import time
from typing import Any

from wakeful_rasa import tracker_deletion
from wakeful_rasa.erasure import compute_erasure_digest
from wakeful_rasa.rate_limited_logging import describe_error, log_error_rate_limited
from wakeful_rasa.spool import Spool

# A pass lists every tracker and may rewrite the file, so passes take at most 1/20 of the time.
_PAUSE_FACTOR, _MAX_PAUSE_SECONDS = 19, 60
_RETRY_SECONDS = 10


class TrackerEraser:
    """Keeps no state on disk: after a restart, the service lists its erasures again."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._store: Any = None
        self._erased_at_by_digest: dict[str, float] = {}
        self._needs_vacuum = False
        self._wakeup = threading.Event()
        threading.Thread(target=self._run, name="wakeful-eraser", daemon=True).start()

    def attach_store(self, store: Any) -> None:
        self._store = tracker_deletion.unwrap_store(store)
        self._wakeup.set()

    def add_erasures(self, ages_by_digest: dict[str, float]) -> None:
        """`ages_by_digest` is as in `erase_conversations`."""
        now = time.time()
        self._erased_at_by_digest.update({key: now - age for key, age in ages_by_digest.items()})
        self._wakeup.set()

    def delete_tracker(self, sender_id: str) -> None:
        """Blocks on the store, so call it outside the event loop."""
        try:
            tracker_deletion.delete_tracker(self._store, sender_id)
        except tracker_deletion.UnsupportedStoreError as error:
            log_error_rate_limited(
                f"The tracker store {error} keeps an erased chat. Add a delete(sender_id) method."
            )
        self._needs_vacuum = True
        self._wakeup.set()

    def _run(self) -> None:
        while self._wakeup.wait():
            self._wakeup.clear()
            started_at = time.monotonic()
            try:
                if self._store is not None:
                    self._apply_erasures()
            except Exception as error:
                log_error_rate_limited(f"Erasing a tracker failed ({describe_error(error)}).")
                self._wakeup.set()
                time.sleep(_RETRY_SECONDS)
            time.sleep(min(_PAUSE_FACTOR * (time.monotonic() - started_at), _MAX_PAUSE_SECONDS))

    def _apply_erasures(self) -> None:
        erasures = self._erased_at_by_digest.copy()
        for sender_id in tracker_deletion.list_sender_ids(self._store) if erasures else ():
            digest = compute_erasure_digest(self._spool.hash_identifier(sender_id))
            if digest in erasures:
                # A tracker that began after the erasure belongs to a seeker who has returned.
                started_at = tracker_deletion.get_start_time(self._store, sender_id)
                if started_at is not None and started_at <= erasures[digest]:
                    self.delete_tracker(sender_id)
        for digest, erased_at in erasures.items():
            if self._erased_at_by_digest[digest] == erased_at:
                del self._erased_at_by_digest[digest]
        if self._needs_vacuum:
            self._needs_vacuum = False
            tracker_deletion.vacuum_store(self._store)
