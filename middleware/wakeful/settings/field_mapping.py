"""A destination's event subscriptions, and its names for fields, values and tags."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import accumulate
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from wakeful.schemas.event_schema import list_data_paths
from wakeful.schemas.events import Json, get_required_setting
from wakeful.settings.base import Seconds, SettingsModel
from wakeful_models.core.records import RiskLevel
from wakeful_policies.alerts import EventType

Events = Annotated[tuple[EventType, ...], Field(min_length=1)]

_TAG_LISTS = ("suggested_tags", "confirmed_tags", "primary_tags")


class DeliverySettings(SettingsModel):
    include_text: bool = False
    include_conversation_id: bool = False
    timeout_seconds: Seconds = 15

    @property
    def enabled_includes(self) -> list[str]:
        return [name for name in ("include_text", "include_conversation_id") if getattr(self, name)]


class FieldMappingSettings(DeliverySettings):
    events: Events = tuple(EventType)
    fields: dict[str, str] = Field(default_factory=dict)
    """Maps each destination field to a dotted path in the event's `data`."""
    values: dict[str, dict[str, str]] = Field(default_factory=dict)
    """Per field, maps Wakeful's values to the destination's."""
    constants: dict[str, str] = Field(default_factory=dict)
    tags: dict[str, str] = Field(default_factory=dict)
    """Maps Wakeful's tags to the destination's. If not empty, unmapped tags are omitted."""

    @model_validator(mode="after")
    def _validate_paths(self) -> Self:
        for name, path in self.fields.items():
            if path not in list_data_paths():
                [nearest] = get_close_matches(path, list_data_paths(), 1, 0)
                raise ValueError(
                    f"fields.{name}: events have no {path}. The nearest is {nearest}; "
                    "`wakeful schema` lists all, and fixed text goes under `constants`"
                )
            for prefix in accumulate(path.split("."), "{}.{}".format):
                if (
                    setting := get_required_setting(prefix)
                ) and setting not in self.enabled_includes:
                    raise ValueError(f"fields.{name}: {path} is private. It needs {setting}")
        if unknown := sorted(self.values.keys() - self.fields.keys()):
            raise ValueError(f"values.{unknown[0]}: no such field. Add it under `fields`")
        if duplicates := sorted(self.constants.keys() & self.fields.keys()):
            raise ValueError(f"constants.{duplicates[0]}: it is under `fields` too. Keep one")
        return self

    def map_tags(self, data: Json) -> Json:
        if not self.tags:
            return data
        scores: dict[str, Json] = {}
        # If several tags map to one name, prefer a suggested tag, then the highest score.
        for tag in sorted(data["tags"], key=lambda tag: (not tag["suggested"], -tag["score"])):
            if name := self.tags.get(tag["tag"]):
                scores.setdefault(name, {**tag, "tag": name})
        lists = {key: data[key] and self._map_tag_names(data[key]) for key in _TAG_LISTS}
        return {**data, **lists, "tags": list(scores.values())}

    def map_fields(self, data: Json) -> Json:
        """Return the mapped fields. Null values are omitted, so they overwrite nothing."""
        data = self.map_tags(data)
        values = {
            name: _get_path_value(data, path.split(".")) for name, path in self.fields.items()
        }
        return {name: self._map_value(name, v) for name, v in values.items() if v is not None}

    def list_choices(self, field: str, tags: Iterable[str]) -> list[str]:
        """Return every value that a tag or risk level `field` can have, or [] for other fields."""
        path = self.fields[field]
        source_values = self._map_tag_names(tags) if path in _TAG_LISTS else []
        if path in {"risk.level", "prior_risk"}:
            source_values = [level.value for level in RiskLevel]
        return list(self._map_value(field, source_values))

    def _map_tag_names(self, tags: Iterable[str]) -> list[str]:
        names = (self.tags.get(tag) if self.tags else tag for tag in tags)
        return list(dict.fromkeys(name for name in names if name))

    def _map_value(self, field: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._map_value(field, item) for item in value]
        return self.values.get(field, {}).get(value, value) if isinstance(value, str) else value


def _get_path_value(value: Any, path: list[str]) -> Any:
    if not path or value is None:
        return value
    if isinstance(value, list):
        return [child for item in value if (child := _get_path_value(item, path)) is not None]
    return _get_path_value(value.get(path[0]), path[1:])
