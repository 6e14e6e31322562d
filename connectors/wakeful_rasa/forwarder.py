"""Posts spooled jobs to the service from a background thread, so that Rasa never blocks."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from wakeful_rasa.backoff import Backoff
from wakeful_rasa.erasure import erase_conversations
from wakeful_rasa.rate_limited_logging import RetryableError, describe_error, log_error_rate_limited
from wakeful_rasa.service_client import Response, ServiceClient
from wakeful_rasa.settings import PluginSettings
from wakeful_rasa.spool import Job, QueueName, Spool

# These statuses reject the body. Any other error is the receiver's or a setting's.
REJECTION_STATUSES = {400, 413, 422}
CLOSE = {"close": True}

_IDLE_SECONDS = 2.0
_MAINTENANCE_INTERVAL_SECONDS = 10
_CLOSE_TIMEOUT_SECONDS = 1.0
_BATCH_SIZE = 100


def spool_report(spool: Spool, conversation_id: str, path: str, **fields: Any) -> None:
    """Spool a POST to `path`, which is sent after the conversation's earlier turns."""
    body = {"path": path, "fields": {"conversation_id": conversation_id, **fields}}
    spool.put(QueueName.SERVICE, conversation_id, body)


class Forwarder:
    def __init__(
        self,
        spool: Spool,
        settings: PluginSettings,
        on_erasures: Callable[[dict[str, float]], None] = lambda _: None,
    ) -> None:
        self._spool, self._on_erasures = spool, on_erasures
        self._client = ServiceClient(settings)
        self._erasure_cursor = 0.0
        self._wakeup, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="wakeful-forwarder", daemon=True)

    def start(self) -> None:
        self._spool.requeue_rejected()
        self._spool.on_put[QueueName.SERVICE] = lambda _: self._wakeup.set()
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._wakeup.set()
        self._thread.join()
        self._client.close()

    def _run(self) -> None:
        self._probe()
        backoff, maintained_at = Backoff(), time.monotonic()
        while not self._stopping.is_set():
            self._wakeup.clear()
            try:
                jobs = self._spool.list_service_jobs(_BATCH_SIZE)
                if jobs:
                    self._send_batch(jobs)
                    backoff.reset()
                idle = not jobs and not self._wakeup.wait(_IDLE_SECONDS)
                if idle or time.monotonic() - maintained_at > _MAINTENANCE_INTERVAL_SECONDS:
                    maintained_at = time.monotonic()
                    self._spool.truncate_log()
                    self._apply_erasures()
            except Exception as error:
                log_error_rate_limited(
                    f"Forwarding to Wakeful failed ({describe_error(error)}). Retrying."
                )
                self._stopping.wait(backoff.get_next_delay())

    def _probe(self) -> None:
        """Log an error at start-up if `url` or `token` is wrong."""
        try:
            _require_success(self._client.send_request("GET", "/healthz"))
            response = self._client.send_request("GET", "/v1/conversations/none")
            if response.status != 404:
                _require_success(response)
        except Exception as error:
            log_error_rate_limited(
                f"Wakeful is unreachable at start-up ({describe_error(error)}). Check "
                "WAKEFUL_URL. Meanwhile turns are spooled and nothing is scored."
            )

    def _send_batch(self, jobs: list[Job]) -> None:
        """Send `jobs` in order, and delete the sent ones in one transaction."""
        sent_jobs = []
        try:
            for job in jobs:
                if job.body == CLOSE:
                    self._close(f"/v1/conversations/{job.conversation}", job.spooled_at)
                elif "path" in job.body:
                    self._post_report(job.body["path"], job.body["fields"])
                elif not self._post_turn(job.body):
                    self._spool.mark_rejected(job)
                    continue
                sent_jobs.append(job)
                # A repeated close could end the next session, so delete it at once.
                if job.body == CLOSE:
                    return
        finally:
            self._spool.remove(*sent_jobs)

    def _post_turn(self, turn: dict[str, Any]) -> bool:
        """Return False if the service rejects `turn` as malformed."""
        response = self._client.send_request("POST", "/v1/turns", turn)
        if response.status in REJECTION_STATUSES:
            log_error_rate_limited(f"Wakeful rejected a turn with HTTP {response.status}.")
            return False
        _require_success(response)
        return True

    def _post_report(self, path: str, fields: dict[str, Any]) -> None:
        """A report that the service rejects is dropped, so that it cannot block later turns."""
        response = self._client.send_request("POST", path, fields)
        if _is_permanent_error(response.status):
            log_error_rate_limited(f"Wakeful rejected {path} with HTTP {response.status}.")
        else:
            _require_success(response)

    def _apply_erasures(self) -> None:
        """A failure is only logged, so that it cannot delay turns."""
        try:
            path = f"/v1/rasa/erasures?after={self._erasure_cursor}"
            response = self._client.send_request("GET", path, timeout_seconds=_IDLE_SECONDS)
            _require_success(response)
            page = json.loads(response.data)
            if page["ages_by_digest"]:
                erase_conversations(self._spool, page["ages_by_digest"])
                self._on_erasures(page["ages_by_digest"])
            self._erasure_cursor = page["cursor"]
        except Exception as error:
            log_error_rate_limited(f"Fetching erasures failed ({describe_error(error)}).")

    def _close(self, path: str, closed_at: float) -> None:
        # The service answers once analysis has caught up. Others' turns must not wait for that.
        with suppress(TimeoutError):
            close_path = f"{path}/close?at={closed_at}"
            status = self._client.send_request(
                "POST", close_path, timeout_seconds=_CLOSE_TIMEOUT_SECONDS
            ).status
            # A permanently rejected close leaves the session to end by inactivity.
            if status < 300 or _is_permanent_error(status):
                return
        response = self._client.send_request("GET", path)
        if response.status != 404:
            _require_success(response)
            if not json.loads(response.data)["closed_at"]:
                raise RetryableError("a session did not close")


def _is_permanent_error(status: int) -> bool:
    return 400 <= status < 500 and status not in {401, 408, 429}


def _require_success(response: Response) -> None:
    if not 200 <= response.status < 300:
        hint = "; check WAKEFUL_API_TOKEN" if response.status == 401 else ""
        raise RetryableError(f"HTTP {response.status}{hint}")
