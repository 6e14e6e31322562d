"""Decides which turns a desk's message adds to a conversation, given the turns already stored."""

from collections.abc import Sequence
from dataclasses import replace

from wakeful.integrations.desk_messages import DeskMessage
from wakeful.store.desk_messages import StoredMessage
from wakeful_models.core.records import Role
from wakeful_models.text.cleaning import EARLIER_REACTION_FORMAT

# A longer reply does not depend on the message that it quotes.
_MAX_SHORT_ANSWER_CHARS = 40


def plan_turns(
    messages: Sequence[DeskMessage], stored: Sequence[StoredMessage]
) -> list[DeskMessage]:
    """Return the turns to store. An answer is preceded by its question, if that is not adjacent."""
    history, planned = list(stored), []
    for message in messages:
        for turn in _expand_message(message, history):
            planned.append(turn)
            history.append(StoredMessage(turn.id, turn.role, turn.text, turn.unread_count, None))
    return planned


def _expand_message(message: DeskMessage, history: list[StoredMessage]) -> list[DeskMessage]:
    versions = [turn for turn in history if turn.id == message.id]
    if message.is_reaction and not _is_latest_question(message.reply_to, history):
        # The bare emoji would be read as the answer to the latest question.
        message = replace(message, text=EARLIER_REACTION_FORMAT.format(message.text))
    if message.role != Role.SEEKER or message.is_deleted or message.is_reaction:
        return [] if versions else [message]
    if same_text := [turn for turn in versions if turn.text == message.text]:
        # Some channels create the message first, and attach its media in an update.
        if message.text and message.unread_count > same_text[-1].unread_count:
            return [replace(message, id=f"{message.id}:attachments", text="")]
        return []
    question = message.question or _find_quoted_question(message, history)
    if not question or (history and history[-1].text == question):
        return [message]
    question_id = f"{message.id}:question:{len(versions)}"
    return [DeskMessage(question_id, Role.BOT, question, message.at), message]


def _find_quoted_question(message: DeskMessage, history: list[StoredMessage]) -> str:
    is_short = len(message.text) <= _MAX_SHORT_ANSWER_CHARS
    if not is_short or _is_latest_question(message.reply_to, history):
        return ""
    quoted = (turn for turn in history if turn.id == message.reply_to and turn.role != Role.SEEKER)
    return next((turn.text for turn in quoted), "")


def _is_latest_question(message_id: str | None, history: list[StoredMessage]) -> bool:
    """Return True if `message_id` is a reply after which the helpline has asked nothing else."""
    for turn in reversed(history):
        is_reply = turn.role != Role.SEEKER
        if is_reply and (turn.id == message_id or "?" in turn.text or "？" in turn.text):
            return turn.id == message_id
    return False
