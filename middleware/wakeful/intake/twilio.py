"""Stores Twilio Conversations' events."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable

# Its thread pool is separate from asyncio's, on which intake commits.
from starlette.concurrency import run_in_threadpool

from wakeful.intake.listener import ListenerIntake
from wakeful.integrations.desk_messages import DeskThread
from wakeful.integrations.twilio import conversion, payloads
from wakeful.integrations.twilio.authors import AuthorResolver, get_channel, unescape_identity
from wakeful.settings.listeners import TwilioListenerSettings
from wakeful_models.core.records import Role


class TwilioIntake:
    def __init__(self, settings: TwilioListenerSettings, listener: ListenerIntake) -> None:
        self._settings, self._listener = settings, listener
        self._authors = AuthorResolver(settings)

    async def store_events(self, events: Iterable[payloads.Event]) -> None:
        """Apply each conversation's events in order, and different conversations concurrently."""
        events_by_thread = defaultdict(list)
        for event in events:
            events_by_thread[event.conversation_sid].append(event)
        await asyncio.gather(*map(self._store_thread_events, events_by_thread.values()))

    def close(self) -> None:
        self._authors.close()

    async def _store_thread_events(self, events: list[payloads.Event]) -> None:
        messages = [event for event in events if isinstance(event, payloads.MessageEvent)]
        # Concurrent, because each lookup can take 1.5 s of Twilio's 5 s deadline.
        lookups = (run_in_threadpool(self._authors.resolve_role, event) for event in messages)
        for message, role in zip(messages, await asyncio.gather(*lookups), strict=True):
            await self._store_message(message, role)
        for event in events:
            await self._apply_update(event)

    async def _store_message(self, event: payloads.MessageEvent, role: Role) -> None:
        settings, thread = self._settings, DeskThread(event.conversation_sid)
        if role == Role.SEEKER:
            words = settings.opt_out_words if event.source == "SMS" else frozenset()
            person = self._authors.get_person_id(event)
            thread = DeskThread(thread.id, person, get_channel(event), opt_out_words=words)
        message = conversion.convert_message(event, role, settings.automatic_lines)
        await self._listener.store_messages(thread, [message])
        if role == Role.BOT and message.text.strip() in settings.departure_lines:
            await self._listener.record_departure(thread.id)

    async def _apply_update(self, event: payloads.Event) -> None:
        listener, thread_id = self._listener, event.conversation_sid
        match event:
            case payloads.AttributesUpdated() if form := conversion.convert_pre_chat_form(event):
                await listener.store_messages(DeskThread(thread_id, channel="web"), form)
            case payloads.DeliveryUpdated() if state := conversion.convert_delivery_state(event):
                await listener.record_delivery(thread_id, event.message_sid, state)
            case payloads.ParticipantAdded(identity=str(identity)):
                if self._authors.match_identity(identity, thread_id) == Role.COUNSELOR:
                    await listener.assign_thread(thread_id, unescape_identity(identity))
            case payloads.ParticipantRemoved() if identity := event.identity or event.address or "":
                if self._authors.match_identity(identity, thread_id) == Role.SEEKER:
                    await listener.record_departure(thread_id)
            case payloads.Closed():
                await listener.close_thread(thread_id, event.state_updated)
