"""`wakeful schema`."""

import json


def print_schema() -> None:
    """Print the JSON Schema of the events that a CRM receives."""
    from wakeful.schemas.event_schema import build_event_schema

    print(json.dumps(build_event_schema(), indent=2))
