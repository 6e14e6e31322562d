"""Chatwoot's messages and conversations, in the forms of both its webhooks and its API."""

from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from wakeful.integrations.payloads import OR_NONE, OptionalText, OptionalTimestamp
from wakeful_models.core.records import Role

Number = Annotated[int, Field(gt=0, lt=2**63)]
_OptionalNumber = Annotated[Number | None, OR_NONE]
_OptionalName = Annotated[Annotated[str, Field(pattern=r"^[\w:]{1,60}$")] | None, OR_NONE]

_CHANNELS = {"webwidget": "web", "twiliosms": "sms", "facebookpage": "facebook"}


def _map_path(*path: str | int) -> Any:
    return Field(None, validation_alias=AliasPath(str(path[0]), *path[1:]))


class Message(BaseModel):
    id: Number
    message_type: int | str
    content: OptionalText = None
    content_type: Any = None
    private: Annotated[bool | None, OR_NONE] = None
    created_at: OptionalTimestamp = None
    status: _OptionalName = None
    attachments: Any = None
    sender_type: _OptionalName = _map_path("sender", "type")
    sender_name: OptionalText = _map_path("sender", "name")
    campaign_id: Any = _map_path("additional_attributes", "campaign_id")
    automation_rule_id: Any = _map_path("content_attributes", "automation_rule_id")
    external_echo: Any = _map_path("content_attributes", "external_echo")
    external_error: OptionalText = _map_path("content_attributes", "external_error")
    is_unsupported: Any = _map_path("content_attributes", "is_unsupported")
    is_reaction: Any = _map_path("content_attributes", "is_reaction")
    is_deleted: Any = _map_path("content_attributes", "deleted")
    in_reply_to: _OptionalNumber = _map_path("content_attributes", "in_reply_to")
    items: Any = _map_path("content_attributes", "items")
    submitted_values: Any = _map_path("content_attributes", "submitted_values")
    flow_response: Any = _map_path("content_attributes", "whatsapp_flow_response", "response_json")
    email_subject: OptionalText = _map_path("content_attributes", "email", "subject")
    email_body: OptionalText = _map_path("content_attributes", "email", "text_content", "full")
    email_html: OptionalText = _map_path("content_attributes", "email", "html_content", "full")

    @property
    def role(self) -> Role | None:
        """None for what the seeker never sees: private notes, ours too, and activity lines."""
        kind = self.message_type
        if kind in {0, "incoming"}:
            return Role.SEEKER
        if self.private or kind in {2, "activity"}:
            return None
        if kind in {1, "outgoing"}:
            # As Chatwoot's `human_response?`. An echo is a reply typed in the provider's own app.
            is_human = self.sender_type == "user" or self.external_echo
            is_automated = self.automation_rule_id or self.campaign_id
            return Role.COUNSELOR if is_human and not is_automated else Role.BOT
        return Role.BOT if kind in {3, "template"} else Role.SEEKER

    @property
    def at(self) -> datetime | None:
        # The API gives whole seconds and webhooks give fractions, so ids order a second's messages.
        offset = timedelta(microseconds=self.id % 100_000)
        return self.created_at and self.created_at.replace(microsecond=0) + offset


class Conversation(BaseModel):
    id: Number
    inbox_id: _OptionalNumber = None
    status: _OptionalName = None
    at: OptionalTimestamp = Field(None, alias="last_activity_at")
    updated_at: OptionalTimestamp = None
    custom_attributes: Any = None
    changed_attributes: Any = None
    last_message: Any = _map_path("messages", 0)
    mail_subject: OptionalText = _map_path("additional_attributes", "mail_subject")
    source_id: OptionalText = _map_path("contact_inbox", "source_id")
    contact_id: _OptionalNumber = _map_path("meta", "sender", "id")
    contact_phone_number: OptionalText = _map_path("meta", "sender", "phone_number")
    contact_email: OptionalText = _map_path("meta", "sender", "email")
    contact_attributes: Any = _map_path("meta", "sender", "custom_attributes")
    assignee_id: _OptionalNumber = _map_path("meta", "assignee", "id")
    assignee_name: OptionalText = _map_path("meta", "assignee", "name")
    assignee_type: _OptionalName = _map_path("meta", "assignee_type")
    team_id: _OptionalNumber = _map_path("meta", "team", "id")
    channel_type: _OptionalName = Field(
        None, validation_alias=AliasChoices("channel", AliasPath("meta", "channel"))
    )

    @property
    def channel(self) -> str:
        name = (self.channel_type or "").removeprefix("Channel::").lower()
        return _CHANNELS.get(name, name)

    @property
    def assignee(self) -> str | None:
        """The assigned agent's name. None if the conversation is unassigned or with a bot."""
        return self.assignee_name if self.assignee_type in {None, "User"} else None

    @property
    def has_changed_assignee(self) -> bool:
        changes = self.changed_attributes if isinstance(self.changed_attributes, list) else []
        return any(isinstance(change, dict) and "assignee_id" in change for change in changes)


class Contact(BaseModel):
    id: Number
    phone_number: OptionalText = None
    email: OptionalText = None


class MessageEvent(Message):
    conversation: Conversation
    account_id: _OptionalNumber = _map_path("account", "id")
