"""Forwards spooled messages to Rasa, in order and exactly once."""

import asyncio
import re
import time
import uuid
from collections.abc import Callable
from typing import Any

from rasa.core.channels.channel import UserMessage
from rasa.shared.core.events import ActiveLoop, Event, SlotSet

from wakeful_rasa.capture import TURN_ID, CapturedTurn
from wakeful_rasa.event_parser import EventParser
from wakeful_rasa.link import ServiceLink
from wakeful_rasa.rate_limited_logging import RetryableError, describe_error, log_error_rate_limited
from wakeful_rasa.relay.conversations import Conversation, ConversationRepository
from wakeful_rasa.relay.delivery import DeliveryReporter
from wakeful_rasa.relay.desk_settings import DeskSettings
from wakeful_rasa.relay.entries import ERASURE, HOLDING, MESSAGE, TrackerEntry
from wakeful_rasa.relay.hand_off import HandOff
from wakeful_rasa.relay.intake import Intake
from wakeful_rasa.relay.output import SpooledOutput
from wakeful_rasa.relay.risk_watch import wait_for_risk_level
from wakeful_rasa.spool import Job, QueueName

_MEDIA_INTENT = "media_received"
_COMMAND_PREFIX = re.compile(r"^[/\s]+")
_BOT_TIMEOUT_SECONDS = 30
_IDLE_SECONDS = 0.01
_MAX_YIELD_SECONDS = 0.25


class Bot:
    def __init__(
        self,
        link: ServiceLink,
        intake: Intake,
        hand_off: HandOff,
        reporter: DeliveryReporter,
        agent: Callable[[], Any],
        settings: DeskSettings | None,
    ) -> None:
        """`agent` is a getter, because Rasa replaces its agent when it loads a new model."""
        self._link, self._spool = link, link.spool
        self._conversations = ConversationRepository(link.spool)
        self._intake, self._hand_off, self._agent = intake, hand_off, agent
        self._settings, self._reporter = settings, reporter
        self._yield_lock = asyncio.Lock()

    async def forward_to_rasa(self, job: Job) -> bool:
        entry = TrackerEntry(**job.body)
        if self._spool.has_seen(f"{ERASURE} {job.conversation}"):
            # The hand-off of an ended web chat would otherwise create its tracker again.
            return True
        if entry.kind == ERASURE:
            sender_id = self._conversations[job.conversation].sender_id
            await asyncio.to_thread(self._link.tracker_eraser.delete_tracker, sender_id)
            self._spool.mark_seen_if_new(f"{ERASURE} {job.conversation}")
            return True
        if self._settings and entry.wants_answer:
            deadline = job.spooled_at + self._settings.risk_wait_seconds
            await wait_for_risk_level(self._spool, job.conversation, deadline)
        await self._yield_to_requests()
        conversation = self._conversations[job.conversation]
        if not self._agent().is_ready():
            self._handle_failure(conversation.id)
            raise RetryableError("Rasa has no working model")
        if job.started and await self._is_in_tracker(conversation, entry):
            return True
        self._spool.update_job(job, started=True)
        holding = entry.kind == HOLDING
        if (holding or entry.wants_answer) and conversation.allows_bot_reply(holding):
            try:
                if await asyncio.wait_for(self._run_bot(conversation, entry), _BOT_TIMEOUT_SECONDS):
                    return True
            except Exception as error:
                # No retry: the bot's actions may already have had side effects.
                log_error_rate_limited(
                    f"The bot failed on a message ({describe_error(error)}). It is only recorded."
                )
                self._handle_failure(conversation.id)
                if await self._is_in_tracker(conversation, entry):
                    return True
        if not holding:
            event = Event.from_parameters(entry.to_event(conversation.channel))
            await self._append_events(conversation, [event])
        return True

    async def get_transcript(self, conversation: Conversation) -> list[CapturedTurn]:
        """Return the turns of Rasa's latest session, followed by those still spooled."""
        waiting = [
            TrackerEntry(**job.body)
            for job in self._spool.list_jobs(QueueName.BOT, conversation.id)
        ]
        events = await self._load_events(conversation) + [
            {**entry.to_event(conversation.channel), "timestamp": entry.at} for entry in waiting
        ]
        turns = filter(None, map(EventParser(self._link.settings).parse_event, events))
        return list({turn.source: turn for turn in turns}.values())

    async def _yield_to_requests(self) -> None:
        """Wait for intake to be idle: Rasa's models block the event loop, delaying webhooks."""
        async with self._yield_lock:
            deadline = time.monotonic() + _MAX_YIELD_SECONDS
            await asyncio.sleep(_IDLE_SECONDS / 5)
            while time.monotonic() < min(deadline, self._intake.busy_at + _IDLE_SECONDS):
                await asyncio.sleep(_IDLE_SECONDS / 2)

    def _handle_failure(self, conversation_id: str) -> None:
        conversation = self._conversations[conversation_id]
        if conversation.heard_at > conversation.released_at:
            self._hand_off.request_human(conversation_id, "bot_failed")
            self._hand_off.send_fallback_message(conversation_id)

    async def _is_replaced_by_holding(self, conversation: Conversation, text: str) -> bool:
        """Return True if the holding message answers `text`. Repeat it in place of a goodbye."""
        if not (self._settings and conversation.reason == "imminent" and conversation.awaits_human):
            return False
        if self._hand_off.is_holding_queued(conversation.id):
            return True
        parse_data = await self._agent().parse_message(_COMMAND_PREFIX.sub("", text))
        if is_goodbye := parse_data["intent"]["name"] in self._settings.goodbye_intents:
            TrackerEntry(HOLDING, uuid.uuid4().hex).put(self._spool, conversation)
        return is_goodbye

    async def _run_bot(self, conversation: Conversation, entry: TrackerEntry) -> bool:
        """Return False if the bot must not answer `entry`, which is then only recorded."""
        text, holding = entry.text, entry.kind == HOLDING
        metadata = {**entry.metadata, TURN_ID: entry.id}
        if holding and self._settings:
            intent = self._settings.imminent_intent
            text, metadata = f"EXTERNAL: {intent}", {"is_external": True}
            parse_data = _build_intent(intent)
            await self._deactivate_form(conversation)
        elif holding or await self._is_replaced_by_holding(conversation, text):
            return False
        else:
            parse_data = await self._build_parse_data(conversation, entry)
        output = self._create_output(conversation, entry.id, holding)
        message = UserMessage(
            text,
            output,
            conversation.sender_id,
            parse_data,
            conversation.channel,
            entry.id,
            metadata,
        )
        await self._agent().handle_message(message)
        self._reporter.start_reporting(output.references, output.unsent_references)
        if not output.count:
            self._hand_off.send_fallback_message(conversation.id)
        return True

    async def _build_parse_data(self, conversation: Conversation, entry: TrackerEntry) -> Any:
        """Return parse data, or None to run Rasa's NLU. A typed `/command` is plain text."""
        text = entry.text.strip()
        nlu_text = conversation.choices.get(text.casefold()) or _COMMAND_PREFIX.sub("", text)
        if conversation.choices:
            self._conversations.update(conversation.id, choices={})
        if not nlu_text:
            media = entry.metadata and _MEDIA_INTENT in self._agent().domain.intents
            return _build_intent(_MEDIA_INTENT if media else "nlu_fallback")
        if nlu_text == text:
            return None
        return {**await self._agent().parse_message(nlu_text), "text": text}

    async def _deactivate_form(self, conversation: Conversation) -> None:
        """An active form would treat the imminent-risk intent as a slot value."""
        tracker = await self._agent().tracker_store.retrieve(conversation.sender_id)
        if tracker and tracker.active_loop_name:
            await self._append_events(
                conversation, [ActiveLoop(None), SlotSet("requested_slot", None)]
            )

    async def _append_events(self, conversation: Conversation, events: list[Any]) -> None:
        """Append `events` to the tracker without running a model or expiring the session."""
        agent, output = self._agent(), self._create_output(conversation)
        async with agent.lock_store.lock(conversation.sender_id):
            tracker = await agent.processor.fetch_tracker_with_initial_session(
                conversation.sender_id, output
            )
            for event in events:
                # Rasa omits from a session any event dated before the session's start.
                event.timestamp = time.time()
                tracker.update(event)
            await agent.tracker_store.save(tracker)

    def _create_output(
        self, conversation: Conversation, cause: str = "", holding: bool = False
    ) -> Any:
        return SpooledOutput(self._spool, self._hand_off, conversation.channel, cause, holding)

    async def _is_in_tracker(self, conversation: Conversation, entry: TrackerEntry) -> bool:
        return any(
            entry.id in (event.get("message_id"), (event.get("metadata") or {}).get(TURN_ID))
            for event in await self._load_events(conversation, all_sessions=entry.kind == MESSAGE)
        )

    async def _load_events(
        self, conversation: Conversation, all_sessions: bool = False
    ) -> list[Any]:
        """Use `all_sessions` to find a message that restarted the conversation."""
        store = self._agent().tracker_store
        tracker = await (store.retrieve_full_tracker if all_sessions else store.retrieve)(
            conversation.sender_id
        )
        return [event.as_dict() for event in tracker.events] if tracker else []


def _build_intent(name: str) -> dict[str, Any]:
    return {"intent": {"name": name, "confidence": 1.0}, "entities": []}
