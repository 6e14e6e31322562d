"""Infers an author's role, which Twilio does not send. The default is seeker, who is scored."""

import hmac
import logging
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Annotated, Any

import httpx
from pydantic import BaseModel, Json

from wakeful.integrations.http_client import HttpClient, RemoteError, join_url, parse_response
from wakeful.integrations.payloads import OR_NONE
from wakeful.integrations.twilio.payloads import MessageEvent
from wakeful.settings.listeners import TwilioListenerSettings
from wakeful_models.core.records import Role

# Twilio waits five seconds for the webhook's response.
_TIMEOUT_SECONDS = 1.5
_BOTS = ("system", "bot")
_FLOW_AUTHORS = ("Concierge", "Système")
_BOUND_CHANNELS = {"+": "sms", "whatsapp:": "whatsapp", "messenger:": "messenger"}
# Aselo relays these channels through the API, as `<prefix><the seeker's ID>`.
_RELAYED_CHANNELS = {
    "telegram:": "telegram",
    "line:": "line",
    "instagram:": "instagram",
    "modica:": "sms",
    "web:": "web",
}
# Flex writes jo@example.org as jo_40example_2Eorg.
_ESCAPE = re.compile(r"_([2-7][0-9A-F])")

logger = logging.getLogger(__name__)


class _Participant(BaseModel):
    identity: Any = None
    messaging_binding: Any = None
    attributes: Annotated[Json[dict[str, Any]] | None, OR_NONE] = None


class _ParticipantList(BaseModel):
    participants: list[_Participant]


class AuthorResolver:
    def __init__(self, settings: TwilioListenerSettings) -> None:
        self._settings, self._http = settings, HttpClient(_TIMEOUT_SECONDS)
        self._is_visitor = lru_cache(maxsize=10_000)(self._fetch_is_visitor)

    def resolve_role(self, message: MessageEvent) -> Role:
        if message.source in {"SMS", "WHATSAPP"}:
            return Role.SEEKER
        author = message.author or ""
        role = self.match_identity(author, message.conversation_sid)
        if _matches_any(author, (*_BOTS, *_FLOW_AUTHORS)):
            # Flows write through the API. Through the SDK, it is a visitor who chose this name.
            is_bot = message.source != "SDK" or _matches_any(author, self._settings.bots)
            return Role.BOT if is_bot else Role.SEEKER
        service = f"/Services/{message.chat_service_sid}" if message.chat_service_sid else ""
        path = f"{service}/Conversations/{message.conversation_sid}/Participants"
        try:
            if role == Role.COUNSELOR and message.participant_sid:
                return (
                    Role.SEEKER if self._is_visitor(f"{path}/{message.participant_sid}") else role
                )
            if role == Role.SEEKER and _may_be_flow(message):
                return Role.BOT if self._fetch_is_absent(path, author) else role
        except RemoteError as error:
            logger.warning("Twilio did not confirm a role (%s). See `wakeful check`.", error)
        return role

    def match_identity(self, identity: str, conversation_sid: str) -> Role:
        """Return the role that the `bots` and `staff` patterns give `identity`."""
        # Studio writes under the conversation's own SID.
        if _matches_any(identity, (*_BOTS, conversation_sid, *self._settings.bots)):
            return Role.BOT
        is_staff = _matches_any(identity, self._settings.staff)
        return Role.COUNSELOR if is_staff and not _get_address_channel(identity) else Role.SEEKER

    def get_person_id(self, message: MessageEvent) -> str | None:
        author = message.author or ""
        # A phone number that writes through the API may be the helpline's own.
        is_bound = author.startswith(tuple(_BOUND_CHANNELS)) and message.source != "API"
        is_relayed = author.startswith(tuple(_RELAYED_CHANNELS))
        return hash_address(self._settings, author) if is_bound or is_relayed else None

    def fetch_resource(self, path: str) -> httpx.Response:
        settings = self._settings
        auth = (settings.account_sid, settings.auth_token.get_secret_value())
        return self._http.send_request("GET", join_url(settings.api_url, f"/v1{path}"), auth=auth)

    def close(self) -> None:
        self._http.close()

    def _fetch_is_visitor(self, path: str) -> bool:
        """A visitor's identity can match a `staff` pattern."""
        try:
            participant = parse_response(self.fetch_resource(path), _Participant)
        except RemoteError as error:
            # Flex removes a counselor from the conversation when they complete it.
            if error.failure.status == 404:
                return False
            raise
        is_guest = (participant.attributes or {}).get("member_type") == "guest"
        return is_guest or bool(participant.messaging_binding)

    def _fetch_is_absent(self, path: str, author: str) -> bool:
        """Return True if the conversation has participants, and `author` is none of them."""
        participants = parse_response(self.fetch_resource(path), _ParticipantList).participants
        return bool(participants) and all(item.identity != author for item in participants)


def hash_address(settings: TwilioListenerSettings, address: str) -> str:
    key = settings.auth_token.get_secret_value().encode()
    return f"twilio:{hmac.digest(key, address.encode(), 'sha256').hex()[:32]}"


def get_channel(message: MessageEvent) -> str:
    source_channel = {"SDK": "web", "EMAIL": "email"}.get(message.source or "", "")
    return _get_address_channel(message.author or "") or source_channel


def unescape_identity(identity: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), identity)


def _may_be_flow(message: MessageEvent) -> bool:
    """A flow writes through the API under a display name, such as the helpline's."""
    author = message.author or "Anonymous"
    is_display_name = author != "Anonymous" and not re.search(r"[+:@]", unescape_identity(author))
    return message.source == "API" and not message.participant_sid and is_display_name


def _get_address_channel(author: str) -> str:
    channels = (_BOUND_CHANNELS | _RELAYED_CHANNELS).items()
    return next((name for prefix, name in channels if author.startswith(prefix)), "")


def _matches_any(author: str, patterns: Iterable[str]) -> bool:
    forms = {author.lower(), unescape_identity(author).lower()}
    return any(fnmatchcase(form, pattern.lower()) for form in forms for pattern in patterns)
