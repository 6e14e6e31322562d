"""Private notes in the Chatwoot conversation, and optionally labels and priority."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import quote

from wakeful.integrations.chatwoot.client import ChatwootClient
from wakeful.integrations.chatwoot.payloads import Conversation
from wakeful.integrations.destination import Destination, OutgoingEvent
from wakeful.integrations.http_client import RemoteError
from wakeful.integrations.notification_text import build_notification
from wakeful.schemas.events import Json
from wakeful.settings.crm import ChatwootSettings
from wakeful_models.core.records import RiskLevel
from wakeful_policies.alerts import EventType
from wakeful_policies.retries import MAX_REJECTIONS, Failure

# Chatwoot pushes labels and priority down these visitors' websockets. It withholds private notes.
_SEEKER_VISIBLE_CHANNELS = {"web", "api", ""}
# Chatwoot posts private notes to an API inbox's webhook, whose receiver may forward them.
_NOTE_FORWARDING_CHANNELS = {"api", ""}
# Markdown, in which a mention is a link, and Liquid.
_MARKUP = re.compile(r"[\\`*\[\]{}<>]")
_RECORD_EVENTS = (
    EventType.SESSION_CLOSED,
    EventType.SESSION_UPDATED,
    EventType.TAGS_CONFIRMED,
    EventType.RECORD_UPDATED,
)

logger = logging.getLogger(__name__)


class ChatwootDestination(Destination[ChatwootSettings]):
    def __init__(self, settings: ChatwootSettings) -> None:
        super().__init__(settings)
        self._client = ChatwootClient(settings, self._http)

    def accepts_event(self, event: Json) -> bool:
        return (
            super().accepts_event(event)
            and self._get_conversation_number(event["data"]) is not None
        )

    def send_event(self, outgoing: OutgoingEvent) -> None:
        if (number := self._get_conversation_number(outgoing.data)) is None:
            return
        try:
            conversation = self._client.get_conversation(number)
            may_forward = conversation.channel in _NOTE_FORWARDING_CHANNELS
            if may_forward and not self.settings.notes_on_api_inboxes:
                if outgoing.data["test"]:
                    raise RemoteError(Failure("test_conversation is in an API inbox"))
                logger.warning("No note for %s: notes_on_api_inboxes is false.", outgoing.id)
                return
            if not (outgoing.is_retry and self._has_note(number, outgoing.id)):
                self._client.add_note(number, self._format_note(outgoing, conversation))
        except RemoteError as error:
            # The conversation was deleted.
            if error.failure.status == 404:
                raise error.with_failure_fields(max_rejections=MAX_REJECTIONS) from None
            raise
        if not outgoing.data["test"] and conversation.channel not in _SEEKER_VISIBLE_CHANNELS:
            try:
                self._apply_labels_and_priority(number, outgoing.event)
            except RemoteError as error:
                # The session's next note must not wait for days behind a label.
                cause = f"{error} for labels or priority; the note is there"
                raise error.with_failure_fields(
                    cause=cause, max_rejections=MAX_REJECTIONS
                ) from None

    def find_configuration_problems(self, tags: Sequence[str]) -> list[str]:
        missing = sorted(set(self.settings.labels.values()) - self._client.list_label_titles())
        unknown = sorted(self.settings.labels.keys() - {*tags, *RiskLevel}) if tags else []
        return [
            *(f"Create the label {label} in Chatwoot, or it stays hidden." for label in missing),
            *(f"labels.{key} is neither a risk level nor a tag. Correct it." for key in unknown),
        ]

    def _get_conversation_number(self, data: Json) -> int | None:
        if data["test"]:
            return self.settings.test_conversation
        return self.settings.parse_conversation_number(data["external_ref"] or "")

    def _format_note(self, outgoing: OutgoingEvent, conversation: Conversation) -> str:
        notification = build_notification(outgoing.event, self.settings)
        lines = [_MARKUP.sub(r"\\\g<0>", line) for line in notification.lines]
        if outgoing.event["type"] not in _RECORD_EVENTS:
            lines += _format_mentions(conversation)
        footer = f"[Open in Wakeful]({notification.url}) ({outgoing.id})"
        return "\n".join([f"**{notification.headline}**", *lines, footer])

    def _has_note(self, number: int, event_id: str) -> bool:
        # In doubt, a second note is better than none.
        with suppress(RemoteError):
            latest = self._client.list_messages(number)
            return any(note.private and event_id in (note.content or "") for note in latest)
        return False

    def _apply_labels_and_priority(self, number: int, event: Json) -> None:
        settings, data = self.settings, event["data"]
        level, confirmed = RiskLevel(data["risk"]["level"]), data["confirmed_tags"]
        # We never remove a label, so suggestions wait for the close.
        suggested = data["suggested_tags"] if data["status"] == "closed" else []
        keys = [level, *(suggested if confirmed is None else confirmed)]
        labels = sorted({settings.labels[key] for key in keys if key in settings.labels})
        # Chatwoot has no compare-and-set. Only the highest priority can never lower a counselor's.
        urgent = (
            event["type"] == EventType.RISK_RAISED
            and settings.urgent_from is not None
            and level.rank >= RiskLevel(settings.urgent_from).rank
        )
        if urgent:
            self._client.set_urgent_priority(number)
        if labels:
            self._client.add_labels(number, labels)


def _format_mentions(conversation: Conversation) -> list[str]:
    """Mention the assignee, or else the team: Chatwoot notifies nobody of other private notes."""
    if conversation.assignee and conversation.assignee_id:
        name = " ".join(re.findall(r"[\w'.-]+", conversation.assignee)) or "assignee"
        return [f"[@{name}](mention://user/{conversation.assignee_id}/{quote(name)})"]
    return [f"[@team](mention://team/{conversation.team_id}/team)"] if conversation.team_id else []
