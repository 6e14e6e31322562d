"""Jobs of the BOT queue: events to append to Rasa's tracker, in order."""

from dataclasses import asdict, dataclass, field
from typing import Any

from wakeful_rasa.capture import TURN_ID, CapturedTurn, build_turn_bodies
from wakeful_rasa.relay.conversations import Conversation
from wakeful_rasa.spool import QueueName, Spool

MESSAGE, HOLDING, ERASURE = "user", "holding", "erasure"


@dataclass(frozen=True)
class TrackerEntry:
    kind: str
    """The type of one of Rasa's events, HOLDING or ERASURE."""
    id: str
    text: str = ""
    at: float = 0
    metadata: dict[str, Any] = field(default_factory=dict)
    wants_answer: bool = False

    def put(self, spool: Spool, conversation: Conversation) -> None:
        spool.put(QueueName.BOT, conversation.id, asdict(self))

    def to_event(self, channel: str) -> dict[str, Any]:
        """Return the event without a timestamp: a past one could put it in an old session."""
        metadata = {**self.metadata, TURN_ID: self.id}
        event: dict[str, Any] = {"event": self.kind, "text": self.text, "metadata": metadata}
        if self.kind == MESSAGE:
            event |= {"message_id": self.id, "input_channel": channel, "parse_data": {}}
        return event


def build_service_turns(
    spool: Spool, conversation: Conversation, turn: CapturedTurn
) -> list[dict[str, Any]]:
    return build_turn_bodies(
        turn, spool.conversation_key, conversation.sender_id, conversation.channel
    )


def spool_turn(spool: Spool, conversation: Conversation, turn: CapturedTurn) -> None:
    for body in build_service_turns(spool, conversation, turn):
        spool.put(QueueName.SERVICE, conversation.id, body)


def watch_risk(spool: Spool, conversation_id: str) -> None:
    spool.clear(QueueName.WATCH, conversation_id)
    spool.put(QueueName.WATCH, conversation_id, {})


def record_reply(spool: Spool, conversation: Conversation, turn: CapturedTurn) -> None:
    """Spool a reply for the service and for Rasa's tracker."""
    spool_turn(spool, conversation, turn)
    kind = "agent" if turn.role == "counselor" else "bot"
    metadata = {"counselor": turn.counselor} if turn.counselor else {}
    TrackerEntry(kind, turn.source, turn.text, turn.at, metadata).put(spool, conversation)
