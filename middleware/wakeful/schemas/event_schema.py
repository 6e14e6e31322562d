"""The JSON Schema of events, and the paths that a field mapping may reference."""

from collections.abc import Iterator
from functools import cache

from wakeful.schemas.events import Event, Json, get_required_setting


def build_event_schema() -> Json:
    schema = Event.model_json_schema(mode="serialization")
    for path, model in _walk_properties(schema["properties"]["data"], schema["$defs"], ""):
        if setting := get_required_setting(path):
            name = path.rpartition(".")[2]
            model["required"] = [other for other in model.get("required", []) if other != name]
            model["properties"][name]["$comment"] = f"Sent only with {setting}."
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


@cache
def list_data_paths() -> frozenset[str]:
    schema = build_event_schema()
    properties = _walk_properties(schema["properties"]["data"], schema["$defs"], "")
    return frozenset(path for path, _ in properties)


def _walk_properties(node: Json, definitions: Json, prefix: str) -> Iterator[tuple[str, Json]]:
    """Yield the dotted path of each property under `node`, with the model that declares it."""
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    for child in (*node.get("anyOf", ()), *([node["items"]] if "items" in node else ())):
        yield from _walk_properties(child, definitions, prefix)
    for name, child in node.get("properties", {}).items():
        yield prefix + name, node
        yield from _walk_properties(child, definitions, f"{prefix}{name}.")
