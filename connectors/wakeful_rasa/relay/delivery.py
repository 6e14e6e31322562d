"""Reports whether replies reach the seeker, to the service and to an external desk."""

from wakeful_rasa.capture import compute_turn_id
from wakeful_rasa.forwarder import spool_report
from wakeful_rasa.rate_limited_logging import log_error_rate_limited
from wakeful_rasa.relay.conversations import Conversation, ConversationRepository
from wakeful_rasa.relay.desk_events import DeskPublisher
from wakeful_rasa.relay.messages import DeliveryStatus, Failure, SendError
from wakeful_rasa.spool import Spool

_FAILURE_DETAILS = {
    Failure.OPTED_OUT: "The seeker blocked replies. They must text START (WhatsApp: anything).",
    Failure.LEFT: "The seeker has ended the web chat, and cannot be reached.",
    Failure.WINDOW_CLOSED: "The seeker last wrote over 24 hours ago. Send an approved template.",
    Failure.NOT_COLLECTED: "The seeker's browser is away. They get this if they come back.",
    Failure.HELD: "The provider is holding this until its quiet hours end.",
    Failure.UNDELIVERED: "The provider did not deliver this. Its code says why.",
    Failure.UNREACHABLE: "The provider is not taking messages. Try again.",
    Failure.UNCONFIRMED: "This may or may not have been sent. Ask the seeker, or send it again.",
    Failure.NO_CHANNEL: "The seeker's channel is no longer in credentials.yml.",
}


class DeliveryReporter:
    def __init__(self, spool: Spool, desk: DeskPublisher) -> None:
        self._spool, self._desk = spool, desk
        self._conversations = ConversationRepository(spool)

    def set_blocked(self, conversation_id: str, failure: Failure | None) -> None:
        reason = failure.value if failure else None
        if self._conversations[conversation_id].blocked == reason:
            return
        conversation = self._conversations.update(conversation_id, blocked=reason)
        self.report_seeker_status(conversation)
        if failure:
            detail = _FAILURE_DETAILS[failure]
            self._desk.publish_event("replies.blocked", conversation, detail=detail)
        else:
            self._desk.publish_event("replies.unblocked", conversation)

    def report_seeker_status(self, conversation: Conversation) -> None:
        status = conversation.blocked and ("left" if conversation.blocked == "left" else "blocked")
        spool_report(self._spool, conversation.id, "/v1/seeker-status", status=status)

    def get_state(self, reference: str) -> str:
        """Return the delivery state of `reference`, from every status reported so far.

        A final failure outranks `delivered`, which may refer to another part of a long message.
        """
        failures = {item for item in Failure if self._spool.has_seen(f"{reference} {item.value}")}
        if self._spool.has_seen(f"{reference} None"):
            failures -= {Failure.HELD, Failure.NOT_COLLECTED, Failure.UNCONFIRMED}
            if not failures:
                return "delivered"
        states = {failure.delivery_state for failure in failures}
        return next((state for state in ("blocked", "failed", "held") if state in states), "sent")

    def start_reporting(self, references: list[str], unsent_references: list[str]) -> None:
        """Report the states of the bot's answers, whose turns Rasa's tracker has now spooled.

        The ID in each reference is that of its turn.
        """
        with self._spool.transaction():
            for reference in unsent_references:
                self.record_status(DeliveryStatus(reference, Failure.UNDELIVERED))
            for reference in (*references, *unsent_references):
                self._spool.mark_seen_if_new(f"captured {reference}")
                if self.get_state(reference) != "sent":
                    self._report_state(reference)

    def record_status(self, status: DeliveryStatus) -> bool:
        """Store `status`, and tell the service. Return False if it repeats, or has no seeker."""
        # Providers repeat statuses, send one for each part, and follow `delivered` with `read`.
        status_key = f"{status.reference} {status.failure.value if status.failure else None}"
        is_known = self._conversations.get(status.reference.partition(".")[0]) is not None
        if is_new := is_known and self._spool.mark_seen_if_new(status_key):
            self._report_state(status.reference)
        return is_new

    def _report_state(self, reference: str) -> None:
        conversation_id, role, message_id = _split_reference(reference)
        if self._spool.has_seen(f"captured {reference}"):
            turn_id = message_id
        elif role == "counselor" or self._spool.has_seen(f"recorded {reference}"):
            turn_id = compute_turn_id(self._spool.conversation_key, reference)
        else:
            return
        state = self.get_state(reference)
        spool_report(self._spool, conversation_id, "/v1/deliveries", id=turn_id, state=state)

    def report_delivery(self, status: DeliveryStatus, parts: int = 0, parts_sent: int = 0) -> None:
        """As `record_status`, and also tell the desk."""
        if not self.record_status(status):
            return
        conversation_id, role, message_id = _split_reference(status.reference)
        failure, conversation = status.failure, self._conversations[conversation_id]
        message = {"id": message_id, "role": role}
        if not failure:
            if role == "counselor":
                self._desk.publish_event("message.delivered", conversation, message=message)
            return
        log_error_rate_limited(
            f"A message did not reach a seeker ({SendError(failure, status.code)})."
        )
        detail = _FAILURE_DETAILS[failure]
        self._desk.publish_event(
            "message.failed",
            conversation,
            message=message,
            failure=failure.value,
            code=status.code,
            detail=detail,
            **({"parts": parts, "parts_sent": parts_sent} if parts else {}),
        )
        if role == "counselor" and self._desk.settings and self._desk.settings.is_console:
            detail += f" {parts_sent} of its {parts} parts were sent." if parts_sent else ""
            detail += f" ({status.code})" if status.code else ""
            path = "/v1/rasa/reply-failures"
            spool_report(self._spool, conversation_id, path, id=message_id, detail=detail)
        if failure == Failure.OPTED_OUT:
            self.set_blocked(conversation_id, failure)


def _split_reference(reference: str) -> list[str]:
    """Return the conversation ID, role and message ID. A provider may echo any text."""
    return [*reference.split(".", 2), "", ""][:3]
