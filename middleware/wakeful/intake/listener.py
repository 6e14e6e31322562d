"""Shared by the listeners: links a desk's threads to conversations, and stores their events."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from wakeful.intake.desk_turns import plan_turns
from wakeful.intake.group_commit import GroupCommit
from wakeful.integrations.desk_messages import DeskMessage, DeskThread
from wakeful.store import desk_messages, desks
from wakeful.store.database import Connection, Database
from wakeful.store.intake import IncomingTurn
from wakeful.store.ownership import set_owner
from wakeful.store.replies import update_delivery_state, update_seeker_status
from wakeful.store.write_locks import acquire_locks
from wakeful_models.core.records import DeliveryState, Role, SeekerStatus


@dataclass(frozen=True)
class ListenerIntake:
    database: Database
    group_commit: GroupCommit
    clock: Callable[[], float]
    wake_analysis: Callable[[], None]

    async def store_messages(self, thread: DeskThread, messages: Sequence[DeskMessage]) -> int:
        """Commit what is new in `messages`, and return the number of turns added."""
        turns = await asyncio.to_thread(self._build_turns, thread, messages)
        receipts = await asyncio.gather(*map(self.group_commit.store_turn, turns))
        await asyncio.to_thread(self._update_reply_states, thread, messages, turns)
        return sum(not receipt.duplicate for receipt in receipts)

    async def record_delivery(self, thread_id: str, message_id: str, state: DeliveryState) -> None:
        """Update a reply's state. If the reply has not been stored yet, keep the state for it."""

        def update(connection: Connection, now: float) -> None:
            conversation_id = desks.find_thread_conversation(connection, thread_id) or thread_id
            if not update_delivery_state(connection, conversation_id, message_id, state, now):
                desk_messages.record_message_states(connection, [message_id], state, now)

        if state != DeliveryState.SENT:
            await asyncio.to_thread(self._commit, thread_id, update)

    async def record_departure(self, thread_id: str) -> None:
        def update(connection: Connection, now: float) -> None:
            conversation_id = desks.find_thread_conversation(connection, thread_id)
            if conversation_id and desks.find_current_session(connection, thread_id):
                update_seeker_status(connection, conversation_id, SeekerStatus.LEFT, now)

        await asyncio.to_thread(self._commit, thread_id, update)

    async def assign_thread(self, thread_id: str, assignee: str | None) -> None:
        def update(connection: Connection, now: float) -> None:
            if session_id := desks.find_current_session(connection, thread_id):
                set_owner(connection, session_id, assignee, now)

        await asyncio.to_thread(self._commit, thread_id, update)

    async def close_thread(self, thread_id: str, closed_at: datetime | None) -> None:
        def update(connection: Connection, now: float) -> None:
            at = closed_at.timestamp() if closed_at else now
            desks.close_thread(connection, thread_id, at, now)

        await asyncio.to_thread(self._commit, thread_id, update)

    def _commit(self, thread_id: str, update: Callable[[Connection, float], object]) -> None:
        with self.database.read() as connection:
            conversation_id = desks.find_thread_conversation(connection, thread_id)
        with self.database.write([conversation_id or thread_id]) as connection:
            # The thread's own lock excludes `link_thread`, which may have just committed.
            if not conversation_id and (
                linked_id := desks.find_thread_conversation(connection, thread_id)
            ):
                acquire_locks(connection, [linked_id])
            update(connection, self.clock())
        self.wake_analysis()

    def _build_turns(
        self, thread: DeskThread, messages: Sequence[DeskMessage]
    ) -> list[IncomingTurn]:
        conversation_id = self._link_thread(thread, messages)
        if conversation_id is None:
            return []
        # One snapshot, so that a concurrent erasure leaves each old message stored or marked.
        with self.database.snapshot() as connection:
            if any(message.role == Role.SEEKER for message in messages):
                messages = [*messages, *_select_forms(connection, thread, conversation_id)]
            ids = {key for item in messages for key in (item.id, item.reply_to) if key}
            stored = desk_messages.list_stored_messages(connection, conversation_id, ids)
            planned = plan_turns(_exclude_erased(connection, messages), stored)
        return [
            IncomingTurn(
                conversation_id=conversation_id,
                id=message.id,
                role=message.role,
                text=message.text,
                at=message.at,
                unread_count=message.unread_count,
                counselor=message.counselor,
                delivery=message.delivery,
                is_feedback=message.is_feedback,
                assignee=thread.assignee,
                channel=thread.channel,
                # The seeker's latest thread. A greeting in a new one may join the last session.
                external_ref=thread.id if message.role == Role.SEEKER else "",
            )
            for message in planned
        ]

    def _link_thread(self, thread: DeskThread, messages: Sequence[DeskMessage]) -> str | None:
        """Return the thread's conversation. Create no link if `messages` are all erased."""
        with self.database.read() as connection:
            conversation_id = desks.find_thread_conversation(connection, thread.id)
            if conversation_id is None:
                if not _exclude_erased(connection, messages):
                    return None
            elif desks.is_linked(
                connection, conversation_id, thread.person, thread.address_digests
            ):
                return conversation_id
        at = next((message.at.timestamp() for message in messages if message.at), self.clock())
        with self.database.write([thread.id, thread.person or thread.id]) as connection:
            conversation_id = desks.link_thread(connection, thread.id, thread.person, at)
            desks.link_addresses(connection, conversation_id, thread.address_digests)
        return conversation_id

    def _update_reply_states(
        self, thread: DeskThread, messages: Sequence[DeskMessage], turns: list[IncomingTurn]
    ) -> None:
        """Apply delivery states and SMS opt-outs, which refer to turns that are now committed."""
        states = {message.id: message.delivery for message in messages if message.delivery}
        reply_ids = [turn.id for turn in turns if turn.role != Role.SEEKER]
        may_opt_out = thread.opt_out_words and len(reply_ids) < len(turns)
        if not (states or reply_ids or may_opt_out):
            return
        with self.database.read() as connection:
            conversation_id = desks.find_thread_conversation(connection, thread.id) or thread.id
            early_states = desk_messages.load_message_states(connection, reply_ids)
            states |= {k: DeliveryState(v) for k, v in early_states.items() if v in DeliveryState}
            changed_ids = [
                turn.id
                for turn in desk_messages.list_stored_messages(connection, conversation_id, states)
                if states.get(turn.id, turn.delivery) != turn.delivery
            ]
            is_blocked = may_opt_out and desk_messages.is_opted_out(
                connection, conversation_id, thread.opt_out_words
            )

        def update(connection: Connection, now: float) -> None:
            for key in changed_ids:
                update_delivery_state(connection, conversation_id, key, states[key], now)
            if is_blocked:
                update_seeker_status(connection, conversation_id, SeekerStatus.BLOCKED, now)

        if changed_ids or is_blocked:
            self._commit(thread.id, update)


def _select_forms(
    connection: Connection, thread: DeskThread, conversation_id: str
) -> list[DeskMessage]:
    if not (thread.thread_form or thread.person_form):
        return []
    seeker_threads = desks.list_seeker_threads(connection, conversation_id)
    is_new_person = conversation_id == thread.person and not seeker_threads
    return [
        *(thread.thread_form if thread.id not in seeker_threads else ()),
        *(thread.person_form if is_new_person else ()),
    ]


def _exclude_erased(connection: Connection, messages: Sequence[DeskMessage]) -> list[DeskMessage]:
    states = desk_messages.load_message_states(connection, (message.id for message in messages))
    return [message for message in messages if states.get(message.id) != desk_messages.ERASED]
