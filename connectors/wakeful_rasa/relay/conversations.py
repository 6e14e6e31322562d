"""Per-conversation state in the spool: the reply address and the hand-off status."""

import json
import time
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from wakeful_rasa.capture import format_timestamp
from wakeful_rasa.spool import HANDED_OFF, Spool

# WhatsApp redelivers for up to 7 days.
_RETENTION_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Conversation:
    id: str
    sender_id: str
    channel: str = ""
    address: dict[str, str] = field(default_factory=dict)
    heard_at: float = 0
    reply_by: float | None = None
    blocked: str | None = None
    choices: dict[str, str] = field(default_factory=dict)
    """Maps the number and title of each of the bot's latest buttons to its payload."""
    choice_titles: dict[str, str] = field(default_factory=dict)
    """Maps the number of each of the bot's latest buttons to its title."""
    answerable_ids: dict[str, str] = field(default_factory=dict)
    """Hashed provider ids of the latest outbound message and question, which reactions answer."""
    session_id: str | None = None
    """The service's session during the hand-off. Its close ends the hand-off."""
    counselor: str | None = None
    reason: str | None = None
    """The reason for which a human was requested."""
    asked_at: float = 0
    replied_at: float = 0
    released_at: float = 0
    fallback_at: float = 0
    imminent_session: str | None = None

    @property
    def status(self) -> str:
        return "human" if self.counselor else "waiting" if self.reason else "bot"

    @property
    def awaits_human(self) -> bool:
        return self.asked_at > max(self.replied_at, self.released_at)

    def allows_bot_reply(self, holding: bool = False) -> bool:
        # A desk may take a conversation at once, and its counselor write minutes later.
        return self.awaits_human if holding else not (self.counselor or self.blocked)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "channel": self.channel,
            "status": self.status,
            "counselor": self.counselor,
            "reason": self.reason,
            "replies_blocked": self.blocked,
            "reply_by": format_timestamp(self.reply_by) if self.reply_by else None,
            "last_message_at": format_timestamp(self.heard_at) if self.heard_at else None,
        }


class ConversationRepository:
    def __init__(self, spool: Spool) -> None:
        self._spool = spool

    def get(self, conversation_id: str) -> Conversation | None:
        return next(iter(self._select("id = ?", conversation_id)), None)

    def __getitem__(self, conversation_id: str) -> Conversation:
        return self._select("id = ?", conversation_id)[0]

    def find(self, aliases: list[str]) -> Conversation | None:
        """Look up by any of `aliases`. Of several matches, prefer one that has a counselor."""
        alias = "id = (SELECT conversation FROM aliases WHERE name = ?)"
        matches = [
            match
            for name in aliases
            for match in self._select(alias, self._spool.hash_identifier(name))
        ]
        return max(matches, key=lambda match: (bool(match.counselor), match.heard_at), default=None)

    def find_or_create(self, aliases: list[str]) -> Conversation:
        return self.find(aliases) or Conversation(
            self._spool.hash_identifier(aliases[0]), aliases[0]
        )

    def save(self, conversation: Conversation, aliases: list[str]) -> None:
        state = json.dumps(asdict(conversation))
        self._spool.execute("REPLACE INTO conversations VALUES (?, ?)", conversation.id, state)
        for name in aliases:
            alias = self._spool.hash_identifier(name)
            self._spool.execute("REPLACE INTO aliases VALUES (?, ?)", alias, conversation.id)

    def update(self, conversation_id: str, **changes: Any) -> Conversation:
        conversation = replace(self[conversation_id], **changes)
        self.save(conversation, [])
        return conversation

    def record_outbound(self, conversation_id: str, provider_id: str, text: str) -> None:
        kinds = ["message", "question"] if set(text) & set("?？") else ["message"]
        latest = dict.fromkeys(kinds, self._spool.hash_identifier(provider_id))
        self.update(conversation_id, answerable_ids=self[conversation_id].answerable_ids | latest)

    def list_handed_off(self) -> list[Conversation]:
        """Return the conversations that have a counselor or wait for one."""
        return self._select(HANDED_OFF)

    def list_open(self, heard_since: float) -> list[Conversation]:
        """Return open conversations: those waiting for a human first, then by recency."""
        conversations = self._select(
            f"{HANDED_OFF} "
            f"OR {_extract_field('heard_at')} > max(?, {_extract_field('released_at')})",
            heard_since,
        )
        return sorted(
            conversations,
            key=lambda c: (c.status != "waiting", c.reason != "imminent", -c.heard_at),
        )

    def delete_expired(self) -> None:
        """Delete conversations idle for _RETENTION_SECONDS, with their phone numbers."""
        before = time.time() - _RETENTION_SECONDS
        with self._spool.transaction():
            self._spool.execute("DELETE FROM seen WHERE at < ?", before)
            self._spool.execute(
                f"DELETE FROM conversations WHERE {_extract_field('heard_at')} < ? "
                f"AND {_extract_field('counselor')} IS NULL "
                "AND id NOT IN (SELECT conversation FROM jobs)",
                before,
            )
            self._spool.execute(
                "DELETE FROM aliases WHERE conversation NOT IN (SELECT id FROM conversations)"
            )

    def _select(self, condition: str, *values: Any) -> list[Conversation]:
        rows = self._spool.execute(f"SELECT state FROM conversations WHERE {condition}", *values)
        return [Conversation(**json.loads(state)) for (state,) in rows]


def _extract_field(name: str) -> str:
    return f"json_extract(state, '$.{name}')"
