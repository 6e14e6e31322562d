"""One CiviCRM activity a session.

APIv4's own `match` creates a row whenever it finds none or several, cannot see what permissions
hide, and is not atomic. So we keep the activity's id, and look before we create.
"""

import json
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from wakeful.integrations.destination import Destination, OutgoingEvent
from wakeful.integrations.http_client import RemoteError, join_url, parse_response
from wakeful.schemas.events import Json
from wakeful.settings.crm import CiviCrmSettings
from wakeful_policies.retries import MAX_REJECTIONS, Failure

# Bad data gets 500, and so does a transient fault.
_MAX_SERVER_ERRORS = 8
# PHP may still be writing after we, or a proxy, have stopped waiting for it.
_PENDING_WRITE_SECONDS = 120
_TIMEOUT_STATUSES = {None, 502, 504}


class _Reply(BaseModel):
    values: list[Json] = []
    errors: Any = None
    is_blocking_error: bool = False
    error_code: Any = None


class CiviCrmDestination(Destination[CiviCrmSettings]):
    thread_count = 2

    def send_event(self, outgoing: OutgoingEvent) -> str:
        settings, session_id = self.settings, outgoing.data["session_id"]
        record = {**settings.map_fields(outgoing.data), settings.session_field: session_id}
        if outgoing.data["test"]:
            record["subject"] = "TEST from wakeful check: there is no such seeker"
        if activity_id := outgoing.record_id or self._find_activity(session_id):
            return self._save_activity({**record, "id": int(activity_id)})
        try:
            activity_id = self._save_activity({**settings.constants, **record})
        except RemoteError as error:
            if error.failure.status in _TIMEOUT_STATUSES:
                raise error.with_failure_fields(hold_seconds=_PENDING_WRITE_SECONDS) from None
            raise
        if outgoing.data["test"] and not self._find_activity(session_id):
            raise RemoteError(Failure("the API user may not view the activity that it made"))
        return activity_id

    def find_configuration_problems(self, tags: Sequence[str]) -> list[str]:
        settings = self.settings
        remote_fields = {
            row.get("name") for row in self._send_request("getFields", {"action": "create"})
        }
        mapped_fields = (settings.session_field, *settings.fields, *settings.constants)
        # CiviCRM drops an unknown field silently.
        return [
            f"The API user can see no activity field {name}. Add it, or correct the name."
            for name in mapped_fields
            if name.partition(":")[0] not in remote_fields
        ]

    def _find_activity(self, session_id: str) -> str | None:
        where = [[self.settings.session_field, "=", session_id]]
        query = {"select": ["id"], "where": where, "orderBy": {"id": "ASC"}, "limit": 1}
        return next((str(row["id"]) for row in self._send_request("get", query)), None)

    def _save_activity(self, record: Json) -> str:
        match = [] if "id" in record else [self.settings.session_field]
        saved = self._send_request("save", {"records": [record], "match": match})
        if not saved:
            raise RemoteError(Failure("nothing was saved", 200, max_rejections=MAX_REJECTIONS))
        return str(saved[0]["id"])

    def _send_request(self, action: str, params: Json) -> list[Json]:
        settings = self.settings
        headers = {
            "X-Civi-Auth": f"Bearer {settings.api_key.get_secret_value()}",
            "X-Requested-With": "XMLHttpRequest",
            **({"X-Civi-Key": settings.site_key.get_secret_value()} if settings.site_key else {}),
        }
        url = join_url(settings.url, f"{settings.api_path}/Activity/{action}")
        try:
            response = self._http.send_request(
                "POST", url, data={"params": json.dumps(params)}, headers=headers
            )
        except RemoteError as error:
            if error.failure.status == 500:
                raise error.with_failure_fields(max_rejections=_MAX_SERVER_ERRORS) from None
            raise
        reply = parse_response(response, _Reply)
        if reply.errors or reply.is_blocking_error or reply.error_code is not None:
            raise RemoteError(Failure("HTTP 200 with errors", 200, max_rejections=MAX_REJECTIONS))
        return reply.values
