"""Lenient parsing: an invalid optional field becomes None, and an invalid item is skipped."""

import json
import logging
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from fastapi import HTTPException
from pydantic import BaseModel, BeforeValidator, ValidationError, WrapValidator

from wakeful_models.core.errors import format_field_errors
from wakeful_models.core.records import AS_TEXT, Timestamp

logger = logging.getLogger(__name__)


def _validate_or_none(value: Any, validate: Callable[[Any], Any]) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


def _strip_utc_suffix(value: Any) -> Any:
    return value.removesuffix(" UTC") if isinstance(value, str) else value


OR_NONE = WrapValidator(_validate_or_none)
# Without its text, a seeker's turn is `not_assessed`. Without its time, it is dated on arrival.
OptionalText = Annotated[Annotated[str, AS_TEXT] | None, OR_NONE]
OptionalTimestamp = Annotated[Timestamp, BeforeValidator(_strip_utc_suffix), OR_NONE]


def parse_json(body: bytes) -> Any:
    try:
        return json.loads(body)
    except ValueError, RecursionError:
        raise HTTPException(400, "body: not JSON.") from None


def parse_item[Item: BaseModel](model: type[Item], payload: Any) -> Item:
    try:
        return model.model_validate(payload)
    except ValidationError as error:
        problem = format_field_errors(error.errors())
        # Logged because no desk shows the response to its staff.
        logger.error("A desk's %s could not be read: %s.", model.__name__, problem)
        raise HTTPException(422, f"{problem}.") from None


def parse_items[Item: BaseModel](model: type[Item], payloads: Iterable[Any]) -> list[Item]:
    items = []
    for payload in payloads:
        try:
            items.append(parse_item(model, payload))
        except HTTPException:
            continue
    return items
