"""Posts an event as a Standard Webhook."""

import json
from datetime import UTC, datetime

from standardwebhooks import Webhook

from wakeful.integrations.destination import Destination, OutgoingEvent
from wakeful.settings.crm import WebhookSettings


class WebhookDestination(Destination[WebhookSettings]):
    thread_count = 8

    def send_event(self, outgoing: OutgoingEvent) -> None:
        settings, data = self.settings, outgoing.data
        if settings.fields:
            # Without these, a receiver could neither order events nor tell a test.
            required = {key: data[key] for key in ("session_id", "sequence", "test")}
            data = {**settings.map_fields(data), **required}
        else:
            data = settings.map_tags(data)
        body = json.dumps({**outgoing.event, "data": {**settings.constants, **data}})
        now, signer = datetime.now(UTC), Webhook(settings.secret.get_secret_value())
        headers = {
            "content-type": "application/json",
            "webhook-id": outgoing.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": signer.sign(outgoing.id, now, body),
        }
        self._http.send_request("POST", str(settings.url), content=body, headers=headers)
