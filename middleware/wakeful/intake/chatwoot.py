"""Stores Chatwoot's messages, whether a webhook or a poll supplied them."""

from collections.abc import Iterable
from dataclasses import dataclass

from wakeful.intake.listener import ListenerIntake
from wakeful.integrations.chatwoot.conversion import convert_conversation, convert_message
from wakeful.integrations.chatwoot.payloads import Conversation, Message
from wakeful.settings.listeners import ChatwootListenerSettings


@dataclass(frozen=True)
class ChatwootIntake:
    settings: ChatwootListenerSettings
    listener: ListenerIntake

    def is_watched(self, conversation: Conversation) -> bool:
        inboxes = self.settings.inboxes
        return not inboxes or conversation.inbox_id in {None, *inboxes}

    async def store_messages(
        self, conversation: Conversation, messages: Iterable[Message], is_new_thread: bool = False
    ) -> int:
        """Commit what is new in `messages`, and return the number of turns added."""
        if not self.is_watched(conversation):
            return 0
        converted = [part for item in messages for part in convert_message(item, conversation)]
        thread = convert_conversation(conversation, self.settings)
        if is_new_thread:
            # No staff member can have edited these answers yet.
            converted += thread.thread_form
        return await self.listener.store_messages(thread, converted)

    async def update_assignee(self, conversation: Conversation) -> None:
        thread_id = self.settings.format_external_ref(conversation.id)
        await self.listener.assign_thread(thread_id, conversation.assignee)

    async def close_if_resolved(self, conversation: Conversation) -> None:
        if conversation.status == "resolved":
            thread_id = self.settings.format_external_ref(conversation.id)
            await self.listener.close_thread(thread_id, conversation.updated_at or conversation.at)
