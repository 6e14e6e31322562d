"""Web chat. A browser posts messages, and collects replies by long polling."""

import asyncio
import hmac
import re
import secrets
import time
from collections import Counter
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from sanic import response

from wakeful_rasa.channels.base import Channel, RequestError, Route, parse_json_object
from wakeful_rasa.channels.web_page import WebSettings, load_static_files
from wakeful_rasa.erasure import is_erased
from wakeful_rasa.pseudonyms import compute_pseudonym
from wakeful_rasa.rate_limited_logging import log_error_rate_limited
from wakeful_rasa.relay.conversations import Conversation
from wakeful_rasa.relay.entries import ERASURE, TrackerEntry
from wakeful_rasa.relay.messages import (
    DeliveryStatus,
    Failure,
    InboundMessage,
    OutboundMessage,
    SendError,
    SendReceipt,
)
from wakeful_rasa.spool import Job, QueueName

_TOKEN = re.compile(r"Bearer (([0-9a-f]{32})\.([0-9]{1,12}))\.([0-9a-f]{32})")
_MESSAGE_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_NUMBER = re.compile(r"[0-9]{1,15}")
_MAX_CHARS = 20_000
_MAX_FINAL_MESSAGES = 50
_TOKEN_SECONDS = 7 * 24 * 3600
_REPLY_RETENTION_SECONDS = 24 * 3600
_POLL_SECONDS = 25
_SWEEP_SECONDS = 5


class WebChannel(Channel):
    channel_name = "wakeful_web"
    settings_class = WebSettings
    settings: WebSettings
    is_idempotent = True

    def list_routes(self) -> list[Route]:
        return [
            ("POST", "/session", self.open_session),
            ("DELETE", "/session", self.end_session),
            ("POST", "/messages", self.receive),
            ("GET", "/messages", self.poll_replies),
            ("GET", "/<name:str>", self.serve_file),
        ]

    def on_start(self) -> None:
        self._spool, self._files = self.relay.spool, load_static_files(self.settings)
        self._key = self._spool.get_or_create_key("web")
        self._poll_events: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()
        self._minute, self._counts = 0, Counter[str]()
        self._spool.on_put[QueueName.BROWSER] = self._wake_poll
        self.relay.schedule_periodic(_SWEEP_SECONDS, self._expire_replies)

    def on_stop(self) -> None:
        for conversation_id in list(self._poll_events):
            self._wake_poll(conversation_id)

    async def serve_file(self, request: Any, name: str) -> Any:
        if name not in self._files:
            raise RequestError(404, "There is no such file. The chat is at chat.")
        text, content_type = self._files[name]
        return response.text(text, headers=self.settings.headers, content_type=content_type)

    async def open_session(self, request: Any) -> Any:
        """Issue a signed token. Nothing is stored until the visitor sends a message."""
        self._check_rate_limit(request.remote_addr or request.ip, "sessions_per_minute")
        claim = f"{secrets.token_hex(16)}.{int(time.time())}"
        return _build_uncached_response({"token": f"{claim}.{compute_pseudonym(self._key, claim)}"})

    async def end_session(self, request: Any) -> Any:
        """The optional body holds `messages` that the browser had not yet sent."""
        sender = self._authenticate(request)
        conversation_id = self._spool.hash_identifier(sender)
        messages = parse_json_object(request).get("messages", []) if request.body else []
        if not isinstance(messages, list) or len(messages) > _MAX_FINAL_MESSAGES:
            raise RequestError(422, f"messages: give a list of at most {_MAX_FINAL_MESSAGES}.")
        self.accept([_parse_message(sender, message) for message in messages])
        if conversation := self.relay.conversations.get(conversation_id):
            with self._spool.transaction():
                self._acknowledge_replies(conversation_id, _parse_integer(request, "after", 0))
                for job in self._spool.list_jobs(QueueName.BROWSER, conversation_id):
                    self._discard_reply(job, Failure.LEFT)
                self.relay.reporter.set_blocked(conversation_id, Failure.LEFT)
                TrackerEntry(ERASURE, conversation_id).put(self._spool, conversation)
        self._wake_poll(conversation_id)
        return _build_uncached_response({})

    async def receive(self, request: Any) -> Any:
        sender = self._authenticate(request)
        message = _parse_message(sender, parse_json_object(request))
        self._check_rate_limit(sender, "messages_per_minute")
        self.accept([message])
        return _build_uncached_response({})

    async def poll_replies(self, request: Any) -> Any:
        """Long-poll for replies. Each is repeated until `after` acknowledges its number."""
        conversation_id = self._spool.hash_identifier(self._authenticate(request))
        self._acknowledge_replies(conversation_id, _parse_integer(request, "after", 0))
        wait_seconds = min(_parse_integer(request, "wait", _POLL_SECONDS), _POLL_SECONDS)
        if not self._spool.list_jobs(QueueName.BROWSER, conversation_id, limit=1):
            poll_event = self._poll_events.setdefault(conversation_id, asyncio.Event())
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(poll_event.wait(), wait_seconds)
        messages = [
            {"number": job.id, **{key: job.body[key] for key in ("role", "text", "buttons")}}
            for job in self._spool.list_jobs(QueueName.BROWSER, conversation_id)
        ]
        return _build_uncached_response({"messages": messages})

    def split_message(self, conversation: Conversation, message: OutboundMessage) -> list[str]:
        return [message.text]

    async def send(
        self, conversation: Conversation, message: OutboundMessage, part: str
    ) -> SendReceipt:
        if conversation.blocked:
            raise SendError(Failure.LEFT)
        reference = message.build_reference(conversation.id)
        body = {"role": message.role, "text": part, "buttons": message.buttons}
        with self._spool.transaction():
            if self._spool.mark_seen_if_new(f"browser {reference}"):
                self._spool.put(
                    QueueName.BROWSER, conversation.id, {**body, "reference": reference}
                )
        return SendReceipt()

    def _authenticate(self, request: Any) -> str:
        if match := _TOKEN.fullmatch(request.headers.get("Authorization", "")):
            claim, visitor, issued_at, signature = match.groups()
            is_valid = hmac.compare_digest(signature, compute_pseudonym(self._key, claim))
            if is_valid and time.time() - int(issued_at) < _TOKEN_SECONDS:
                conversation_id = self._spool.hash_identifier(f"web:{visitor}")
                conversation = self.relay.conversations.get(conversation_id)
                is_ended = conversation and conversation.blocked
                if not (is_ended or is_erased(self._spool, conversation_id)):
                    return f"web:{visitor}"
        raise RequestError(401, "The session is unknown or over. Open a new one.")

    def _check_rate_limit(self, client_key: str, limit: str) -> None:
        if (minute := int(time.time() // 60)) != self._minute:
            self._minute, self._counts = minute, Counter()
        self._counts[client_key] += 1
        if self._counts[client_key] > getattr(self.settings, limit):
            log_error_rate_limited(f"The web chat refused a visitor for passing {limit}.")
            raise RequestError(429, "Too many requests. Try again within a minute.")

    def _wake_poll(self, conversation_id: str) -> None:
        if poll_event := self._poll_events.pop(conversation_id, None):
            poll_event.set()

    def _acknowledge_replies(self, conversation_id: str, after: int) -> None:
        for job in self._spool.list_jobs(QueueName.BROWSER, conversation_id):
            if job.id and job.id <= after:
                with self._spool.transaction():
                    self.relay.reporter.report_delivery(DeliveryStatus(job.body["reference"]))
                    self._spool.remove(job)

    def _expire_replies(self) -> None:
        for job in self._spool.list_jobs(QueueName.BROWSER):
            age_seconds = time.time() - job.spooled_at
            if not job.started and age_seconds > self.settings.away_seconds:
                with self._spool.transaction():
                    self._report_failure(job, Failure.NOT_COLLECTED)
                    self._spool.update_job(job, started=True)
            elif age_seconds > _REPLY_RETENTION_SECONDS:
                self._discard_reply(job, Failure.UNDELIVERED)

    def _discard_reply(self, job: Job, failure: Failure) -> None:
        with self._spool.transaction():
            self._report_failure(job, failure)
            self._spool.remove(job)

    def _report_failure(self, job: Job, failure: Failure) -> None:
        """A bot's message to an absent browser is routine, so the desk gets no event for it."""
        status, reporter = DeliveryStatus(job.body["reference"], failure), self.relay.reporter
        if job.body["role"] == "counselor":
            reporter.report_delivery(status)
        else:
            reporter.record_status(status)


def _parse_message(sender: str, body: Any) -> InboundMessage:
    message_id, text = (
        (body.get("id"), body.get("text")) if isinstance(body, dict) else (None, None)
    )
    if not isinstance(message_id, str) or not _MESSAGE_ID.fullmatch(message_id):
        raise RequestError(422, "id: give 1 to 64 letters, digits, dashes or underscores.")
    if not isinstance(text, str) or not text.strip() or len(text) > _MAX_CHARS:
        raise RequestError(422, f"text: give 1 to {_MAX_CHARS} characters.")
    return InboundMessage(f"{sender}:{message_id}", [sender], {}, text)


def _parse_integer(request: Any, name: str, default: int) -> int:
    value = request.args.get(name, str(default))
    if not _NUMBER.fullmatch(value):
        raise RequestError(422, f"{name}: give an integer.")
    return int(value)


def _build_uncached_response(body: dict[str, Any]) -> Any:
    return response.json(body, headers={"Cache-Control": "no-store"})
