"""The body and the response of `POST /v1/turns`."""

import hashlib
import uuid
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    Field,
    ModelWrapValidatorHandler,
    ValidationError,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from wakeful_models.core.records import AS_TEXT, Identifier, Timestamp, Turn

MAX_TEXT_CHARS = 200_000
_PLAUSIBLE_YEARS = range(2000, 2200)
_REQUIRED_FIELDS = {"conversation_id", "role", "text"}


def _reject_implausible_year(timestamp: AwareDatetime | None) -> AwareDatetime | None:
    if timestamp and timestamp.year not in _PLAUSIBLE_YEARS:
        raise ValueError("The year is outside 2000 to 2199")
    return timestamp


type _ShortText = Annotated[str, Field(max_length=255), AS_TEXT]
SenderTimestamp = Annotated[Timestamp, AfterValidator(_reject_implausible_year)]


class IncomingTurn(Turn):
    """An invalid optional field or `id` is dropped, and never causes the turn to be rejected."""

    conversation_id: Identifier
    id: Identifier = Field(description="The same id with different text is stored as an edit.")
    text: Annotated[str, AS_TEXT] = Field(
        description="Empty for a voice note or an image, which is then `not_assessed`."
    )
    at: SenderTimestamp = None
    channel: _ShortText = ""
    external_ref: _ShortText = Field("", description="The helpline's own case id.")
    assignee: Annotated[str, Field(max_length=200), AS_TEXT] | None = Field(
        default=None, description="The desk's current assignee, who becomes the session's owner."
    )
    is_feedback: bool = Field(
        default=False, description="A rating comment, which opens no session after a closed one."
    )
    ignored_fields: SkipJsonSchema[list[str]] = Field(default_factory=list, exclude=True)

    @model_validator(mode="wrap")
    @classmethod
    def _drop_invalid_fields(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(data, dict):
            return validate(data)
        invalid_fields: set[str] = set()
        try:
            turn = validate(data)
        except ValidationError as error:
            invalid_fields = {str(item["loc"][0]) for item in error.errors()} - _REQUIRED_FIELDS
            values = {key: value for key, value in data.items() if key not in invalid_fields}
            if "id" in invalid_fields:
                values["id"] = _derive_message_id(data)
            turn = validate(values)
        turn.ignored_fields = sorted(invalid_fields)
        if len(turn.text) > MAX_TEXT_CHARS:
            half = MAX_TEXT_CHARS // 2
            turn.text = f"{turn.text[: half - 1]}\n{turn.text[-half:]}"
            turn.unread_count += 1
        return turn


class Receipt(BaseModel):
    session_id: str
    duplicate: bool
    ignored_fields: list[str] = Field([], description="Fields dropped because they were invalid.")


def _derive_message_id(data: dict[str, Any]) -> str:
    """Return the same ID for a retry of `data`, or a random ID if nothing identifies it."""
    if identity := data.get("id") or data.get("at"):
        return hashlib.sha256(ascii(identity).encode()).hexdigest()
    return uuid.uuid4().hex
