"""A Chatwoot stub: its API, and the webhooks that it would send."""

import asyncio
import hashlib
import hmac
import itertools
import json
import re
from datetime import UTC, datetime

from support.helpline import START
from support.stub_server import StubServer
from wakeful.intake.chatwoot import ChatwootIntake
from wakeful.intake.chatwoot_polling import ChatwootPoller
from wakeful.intake.listener import ListenerIntake

_MESSAGE_TYPES = ["incoming", "outgoing", "activity", "template"]
_PRIORITIES = [None, "low", "medium", "high", "urgent"]


def build_signed_headers(body, at, secret="hook-secret"):
    digest = hmac.new(secret.encode(), b"%d.%s" % (at, body), hashlib.sha256).hexdigest()
    return {"X-Chatwoot-Timestamp": str(int(at)), "X-Chatwoot-Signature": f"sha256={digest}"}


class Chatwoot(StubServer):
    """Messages and events are recorded here. Only `deliver` sends a webhook."""

    def __init__(self):
        super().__init__()
        self.conversations, self.notes, self.helpline = {}, [], None
        self.labels = {"risk-imminent", "risk-elevated", "suicide", "self-harm"}
        self.clock = lambda: self.helpline.now if self.helpline else START
        self._ids, self._poller = itertools.count(1), None

    def build_account_settings(self, **changes):
        return {"url": self.url, "account_id": 1, "api_token": "agent-token", **changes}

    def build_listener_settings(self, **changes):
        return {"chatwoot": self.build_account_settings(**{"secret": "hook-secret", **changes})}

    def get_conversation(self, number=1, contact=None, inbox=1, channel="Channel::TwilioSms"):
        new = {"id": number, "inbox_id": inbox, "status": "open", "priority": None, "labels": []}
        meta = {
            "sender": {"id": contact or number, "phone_number": "+15550100"},
            "channel": channel,
        }
        return self.conversations.setdefault(number, {**new, "meta": meta, "messages": []})

    def add_message(self, text, kind="incoming", number=1, seconds=1, **fields):
        """Append a message, and return its webhook payload."""
        if self.helpline:
            self.helpline.now += seconds
        conversation, at = self.get_conversation(number), self.clock()
        sender = {"id": 7, "type": "user"} if kind == "outgoing" else None
        message = {
            "id": next(self._ids),
            "content": text,
            "message_type": _MESSAGE_TYPES.index(kind),
            "private": False,
            "created_at": int(at),
            "content_attributes": {},
            "sender": {"id": number} if kind == "incoming" else sender,
            **fields,
        }
        conversation["messages"].append(message)
        conversation["last_activity_at"] = int(at)
        if kind == "incoming":
            conversation["status"] = "open"
        return {
            **message,
            "event": "message_created",
            "message_type": kind,
            "created_at": datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds"),
            "account": {"id": 1},
            "conversation": self._format_for_webhook(conversation),
        }

    def update_message(self, event, **changes):
        """Change the message that `event` announced, and return its webhook payload."""
        messages = self.conversations[event["conversation"]["id"]]["messages"]
        next(message for message in messages if message["id"] == event["id"]).update(changes)
        return {**event, **changes, "event": "message_updated"}

    def resolve(self, number=1):
        self.get_conversation(number)["status"] = "resolved"
        resolved = self.add_message("Resolved by Jo", "activity", number)["conversation"]
        if self.helpline:
            self.helpline.now += 1
        return {**resolved, "event": "conversation_status_changed"}

    def deliver(self, *events, path="/listeners/chatwoot"):
        for event in events:
            body = json.dumps(event).encode()
            headers = {**build_signed_headers(body, self.clock()), "Authorization": ""}
            response = self.helpline.client.post(path, content=body, headers=headers)
            assert response.status_code == 204, response.text

    def poll(self):
        service = self.helpline.service
        if not self._poller or self._poller[0] is not service:
            settings = service.settings.listeners.chatwoot
            listener = ListenerIntake(
                service.database, service.intake, service.clock, service.wake_analysis
            )
            intake = ChatwootIntake(settings, listener)
            self._poller = service, ChatwootPoller(intake, service.settings.idle_seconds)
        asyncio.run(self._poller[1].poll_once())

    def build_response(self, call):
        path = call.path.removeprefix("/api/v1/accounts/1")
        if call.headers["api_access_token"] != "agent-token" or path == call.path:
            return 401, {"error": "You need to sign in"}
        match call.method, path:
            case "GET", "/conversations":
                return 200, {"data": {"meta": {}, "payload": self._get_page(call.query)}}
            case "GET", "/contacts/search":
                contacts = [item["meta"]["sender"] for item in self.conversations.values()]
                return 200, {"payload": [c for c in contacts if call.query["q"] in str(c).lower()]}
            case "GET", "/inboxes":
                return 200, {"payload": [{"id": 1}, {"id": 2}]}
            case "GET", "/labels":
                return 200, {"payload": [{"title": title} for title in self.labels]}
            case "POST", "/bulk_actions":
                return self._add_labels(call.json())
        number, rest = re.fullmatch(r"/conversations/(\d+)(.*)", path).groups()
        if int(number) not in self.conversations:
            return 404, {"error": "Resource could not be found"}
        return self._handle_conversation_request(self.conversations[int(number)], call, rest)

    def _handle_conversation_request(self, conversation, call, rest):
        match call.method, rest:
            case "GET", "":
                return 200, self._format_for_api(conversation)
            case "GET", "/messages":
                before = int(call.query.get("before", 2**62))
                earlier = [item for item in conversation["messages"] if item.get("id", 0) < before]
                return 200, {"payload": earlier[-20:]}
            case "POST", "/messages":
                note = call.json()
                assert note.get("private") is True, "the seeker would get it"
                assert note["message_type"] == "outgoing"
                event = self.add_message(
                    note["content"], "outgoing", conversation["id"], 0, private=True
                )
                self.notes.append(event)
                return 200, conversation["messages"][-1]
            case "POST", "/toggle_priority":
                priority = call.json()["priority"]
                assert _PRIORITIES.index(priority) >= _PRIORITIES.index(conversation["priority"])
                conversation["priority"] = priority
                return 200, ""
            case "POST", "/labels":
                conversation["labels"] = call.json()["labels"]
                return 200, {"payload": conversation["labels"]}
        raise AssertionError("Chatwoot has no such route")

    def _add_labels(self, action):
        assert (action["type"], [*action["labels"]]) == ("Conversation", ["add"])
        for number in action["ids"]:
            labels = self.conversations[number]["labels"]
            labels[:] = sorted({*labels, *action["labels"]["add"]})
        return 200, ""

    def _get_page(self, query):
        status, start = query.get("status", "open"), 25 * (int(query.get("page", 1)) - 1)
        matching = [
            item for item in self.conversations.values() if status in ("all", item["status"])
        ]
        matching.sort(key=lambda item: -item.get("last_activity_at", 0))
        return [self._format_for_api(item) for item in matching[start : start + 25]]

    def _format_for_api(self, conversation):
        return {**conversation, "messages": conversation["messages"][-1:]}

    def _format_for_webhook(self, conversation):
        public = [
            m for m in conversation["messages"] if not m["private"] and m["message_type"] != 2
        ]
        return {
            **conversation,
            "channel": conversation["meta"]["channel"],
            "meta": {k: v for k, v in conversation["meta"].items() if k != "channel"},
            "messages": public[-1:],
            "updated_at": self.clock(),
        }
