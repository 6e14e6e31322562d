"""Converts an inbound message to the turns that the service scores."""

from dataclasses import replace

from wakeful_rasa.capture import CapturedTurn
from wakeful_rasa.pseudonyms import compute_pseudonym
from wakeful_rasa.relay.conversations import Conversation
from wakeful_rasa.relay.messages import InboundMessage, replace_unstorable

EARLIER_REACTION_FORMAT = "(reacted to an earlier message with {})"
"""The service recognizes this text, and does not score it."""
_MAX_SHORT_ANSWER_WORDS = 3


def build_seeker_turns(
    message: InboundMessage, conversation: Conversation, at: float, key: str
) -> list[CapturedTurn]:
    """`key` is the spool's conversation key, with which `answerable_ids` are hashed."""
    text, answerable_ids = replace_unstorable(message.text), conversation.answerable_ids.values()
    if not (text or message.attachments):
        return []
    text = conversation.choice_titles.get(text.strip(), text)
    target = compute_pseudonym(key, message.reaction_to)
    if message.reaction_to and answerable_ids and target not in answerable_ids:
        # A bare emoji would be read as the answer to the latest question.
        text = EARLIER_REACTION_FORMAT.format(text)
    source = message.edit_of or message.id
    turn = CapturedTurn(source, "seeker", text, at, unread_count=len(message.attachments))
    if not message.answers:
        return [turn]
    turns = []
    for index, (label, value) in enumerate(message.answers):
        # A short answer, such as "yes", means something only after its question.
        if label and len(value.split()) <= _MAX_SHORT_ANSWER_WORDS:
            turns.append(CapturedTurn(f"{source} label {index}", "bot", f"{label}?", at))
        turns.append(CapturedTurn(f"{source} answer {index}", "seeker", value, at))
    return [*turns[:-1], replace(turns[-1], unread_count=turn.unread_count)]
