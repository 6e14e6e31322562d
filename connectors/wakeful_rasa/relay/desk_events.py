"""Publishes conversation events to an external desk, as Standard Webhooks."""

import json
import time
import uuid
from datetime import datetime, timezone
from typing import Any

import httpx
from standardwebhooks import Webhook

from wakeful_rasa.capture import format_timestamp
from wakeful_rasa.forwarder import REJECTION_STATUSES
from wakeful_rasa.rate_limited_logging import RetryableError, log_error_rate_limited
from wakeful_rasa.relay.conversations import Conversation
from wakeful_rasa.relay.desk_settings import DeskSettings
from wakeful_rasa.spool import Job, QueueName, Spool


class DeskPublisher:
    """Publishes nothing unless `settings` name an external desk."""

    def __init__(self, spool: Spool, settings: DeskSettings | None) -> None:
        self.settings, self._spool = settings, spool

    def publish_event(self, event_type: str, conversation: Conversation, **data: Any) -> None:
        if self.settings and self.settings.url:
            data = {"conversation": conversation.to_json(), **data}
            event = {"type": event_type, "timestamp": format_timestamp(time.time()), "data": data}
            self._spool.put(
                QueueName.DESK, conversation.id, {"id": uuid.uuid4().hex, "event": event}
            )

    async def post(self, client: httpx.AsyncClient, job: Job) -> bool:
        if not (self.settings and self.settings.url):
            raise RetryableError("credentials.yml no longer has the desk's url")
        now, body = datetime.now(timezone.utc), json.dumps(job.body["event"])
        signature = Webhook(self.settings.secret).sign(job.body["id"], now, body)
        signed_fields = {
            "id": job.body["id"],
            "timestamp": int(now.timestamp()),
            "signature": signature,
        }
        headers = {f"webhook-{name}": str(value) for name, value in signed_fields.items()}
        response = await client.post(
            self.settings.url, content=body, headers={"content-type": "application/json", **headers}
        )
        if response.status_code in REJECTION_STATUSES:
            log_error_rate_limited(f"The desk rejected an event with HTTP {response.status_code}.")
            self._spool.mark_rejected(job)
        elif not response.is_success:
            raise RetryableError(f"HTTP {response.status_code}")
        return response.is_success
