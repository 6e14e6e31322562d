"""Converts the transcript JSON that Aselo stores for a contact into a conversation."""

import re
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from wakeful_models.core.errors import format_field_errors
from wakeful_models.core.records import Role
from wakeful_models.transcripts.roles import RoleParser

# Aselo's web chat sends this in the seeker's name, with their IP address.
_AUTOMATIC_FIRST_MESSAGE = re.compile(
    r"(Incoming\swebchat\scontact(\sfrom)?|Nuevo\scontacto\sdel\swebchat\sde)(\s\S+)?\s*"
)
_SEEKER_ADDRESS = re.compile(r"\+\d|[a-z]+:")


class _Message(BaseModel):
    sender: str = Field(alias="from")
    body: str | None = None
    created_at: str | float | None = Field(None, alias="dateCreated")
    index: int | None = None
    type: str | None = None
    media: Any = None


class _Role(BaseModel):
    is_counselor: bool | None = Field(None, alias="isCounselor")


class _Participant(BaseModel):
    role: _Role | None = None


class _Transcript(BaseModel):
    messages: list[_Message]
    participants: dict[str, _Participant | None] | None = None


def find_aselo_transcript(record: dict[str, Any]) -> dict[str, Any] | None:
    transcript = record.get("transcript", record if "channelSid" in record else None)
    return transcript if isinstance(transcript, dict) and "messages" in transcript else None


def convert_aselo_record(record: dict[str, Any], role_parser: RoleParser) -> dict[str, Any]:
    """Return `record` in Wakeful's JSON format. Raise ValueError if it is invalid or ambiguous."""
    fields = find_aselo_transcript(record) or {}
    try:
        transcript = _Transcript.model_validate(fields)
    except ValidationError as error:
        # A participant's key may be a phone number.
        errors = [
            e | {"loc": e["loc"][: 3 if e["loc"][0] == "messages" else 1]} for e in error.errors()
        ]
        raise ValueError(f"transcript.{format_field_errors(errors)}.") from None
    messages = transcript.messages
    if all(message.index is not None for message in messages):
        messages = sorted(messages, key=lambda message: message.index or 0)
    roles = _assign_roles(transcript, role_parser)
    turns = [
        {
            "role": role,
            "text": message.body,
            "at": message.created_at,
            "unread_count": _count_attachments(message),
        }
        for message in messages
        if (role := roles[message.sender])
        and not _AUTOMATIC_FIRST_MESSAGE.fullmatch(message.body or "")
    ]
    ids = record.get("contactId"), record.get("taskId"), record.get("channelSid")
    contact_id = next(filter(None, ids), fields.get("channelSid"))
    return {"id": contact_id, "turns": turns, "labels": record.get("labels")}


def _count_attachments(message: _Message) -> int:
    count = len(message.media) if isinstance(message.media, list) else bool(message.media)
    return max(count, int(message.type not in {None, "text"}))


def _assign_roles(transcript: _Transcript, role_parser: RoleParser) -> dict[str, Role | None]:
    roles: dict[str, Role | None] = {}
    unknown_indices: dict[str, int] = {}
    for index, message in enumerate(transcript.messages):
        sender = message.sender
        participant = (transcript.participants or {}).get(sender)
        is_counselor = participant.role.is_counselor if participant and participant.role else None
        known_role = role_parser.parse_role(sender) if role_parser.is_known(sender) else None
        if role_parser.is_configured(sender) or known_role == Role.BOT:
            roles[sender] = known_role
        elif is_counselor is not None:
            roles[sender] = Role.COUNSELOR if is_counselor else Role.SEEKER
        elif _SEEKER_ADDRESS.match(sender):
            roles[sender] = Role.SEEKER
        elif "_40" in sender:  # Twilio's escape for the @ in a staff member's e-mail address.
            roles[sender] = Role.COUNSELOR
        else:
            unknown_indices.setdefault(sender, index)
    # A contact has one seeker. Aselo's flows write under the helpline's name, with no role.
    if Role.SEEKER in roles.values():
        return roles | dict.fromkeys(unknown_indices, Role.BOT)
    if len(unknown_indices) > 1:
        indices = " and ".join(map(str, list(unknown_indices.values())[:2]))
        raise ValueError(
            f"the senders of messages {indices} have no role, so either could be the seeker. Add "
            "your helpline's name to transcripts.roles in the settings, such as {Childline: bot}."
        )
    return roles | dict.fromkeys(unknown_indices, Role.SEEKER)
