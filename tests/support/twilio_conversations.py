"""A Twilio Conversations stub. The official package signs what it sends."""

import base64
import hashlib
import itertools
import json
import re
from datetime import UTC, datetime

from twilio.request_validator import RequestValidator

from support.stub_server import StubServer

ACCOUNT, AUTH_TOKEN = "AC" + "1" * 32, "test-secret"
PUBLIC_URL = "https://helpline.example/wakeful"
PATH = "/listeners/twilio"
PHONE, COUNSELOR = "+15550100001", "jo_2Ewu_40example_2Eorg"


def format_sid(prefix, number):
    return f"{prefix}{number:032x}"


def sign(fields, query="", key=AUTH_TOKEN, url=PUBLIC_URL, algorithm=None):
    signed = RequestValidator(key).compute_signature(url + PATH + query, fields, algorithm)
    return {"X-Twilio-Signature": signed, "Authorization": ""}


def build_stream_request(events):
    """The query, body and headers with which Event Streams posts."""
    body = json.dumps(events).encode()
    query = f"?bodySHA256={hashlib.sha256(body).hexdigest()}"
    return query, body, {**sign({}, query), "Content-Type": "application/json"}


class Conversations(StubServer):
    def __init__(self):
        super().__init__()
        self.participants, self.helpline, self._ids = {}, None, itertools.count(1)

    def build_listener_settings(self, **changes):
        defaults = {"account_sid": ACCOUNT, "auth_token": AUTH_TOKEN, "api_url": self.url}
        return {"twilio": {**defaults, "staff": ["*@example.org"], **changes}}

    def build_message(self, body, author=PHONE, source="SMS", thread=1, **fields):
        return {
            **self.build_event("onMessageAdded", thread),
            "MessageSid": format_sid("IM", next(self._ids)),
            "Author": author,
            "Source": source,
            "DateCreated": self.advance_timestamp(),
            "Attributes": "{}",
            **({} if body is None else {"Body": body}),
            **fields,
        }

    def build_state_update(self, to, thread=1):
        event = self.build_event("onConversationStateUpdated", thread)
        return {
            **event,
            "StateFrom": "active",
            "StateTo": to,
            "StateUpdated": self.advance_timestamp(),
        }

    def deliver(self, *events):
        for fields in events:
            response = self.helpline.client.post(PATH, data=fields, headers=sign(fields))
            assert (response.status_code, response.text) == (200, "<Response/>")
            assert response.headers["content-type"].startswith("text/xml")

    def build_response(self, call):
        assert call.method == "GET"
        credentials = base64.b64encode(f"{ACCOUNT}:{AUTH_TOKEN}".encode()).decode()
        if call.headers["authorization"] != f"Basic {credentials}":
            return 401, {"code": 20003}
        if call.path == "/v1/Configuration":
            return 200, {"account_sid": ACCOUNT}
        if call.path.endswith("/Participants"):
            return 200, {"participants": list(self.participants.values())}
        route = r"/v1/Services/IS\w{32}/Conversations/CH\w{32}/Participants/(MB\w{32})"
        participant = self.participants.get(re.fullmatch(route, call.path)[1])
        if participant is None:
            return 404, {"code": 20404}
        return 200, {"messaging_binding": None, "attributes": "{}", **participant}

    def build_event(self, kind, thread, **fields):
        return {
            "EventType": kind,
            "AccountSid": ACCOUNT,
            "ChatServiceSid": format_sid("IS", 1),
            "ConversationSid": format_sid("CH", thread),
            **fields,
        }

    def advance_timestamp(self):
        self.helpline.now += 2
        return datetime.fromtimestamp(self.helpline.now, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")
