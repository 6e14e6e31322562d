"""Flipping bytes seldom leaves valid JSON, so most mutations replace one value within it."""

import json
import random

import atheris

EDGE_VALUES = [
    None,
    True,
    0,
    -1,
    1e308,
    10**30,
    float("nan"),
    "",
    "\0",
    "\ud83d",
    "0001-01-01T00:00+14:00",
]
EDGE_VALUES += ["9999-12-31T23:59:59-14:00", "²", [], {}, [None], [[]], {"": {}}]


def iter_locations(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    )
    for key in keys:
        yield value, key
        yield from iter_locations(value[key])


def mutate_json(data, max_byte_count, seed):
    rng = random.Random(seed)
    try:
        locations = list(iter_locations(document := json.loads(data)))
    except ValueError, RecursionError:
        locations = []
    if not locations or rng.random() < 0.2:
        return atheris.Mutate(data, max_byte_count)
    (parent, key), (other, other_key) = rng.choices(locations, k=2)
    match rng.randrange(4):
        case 0:
            del parent[key]
        case 1:
            parent[key] = rng.choice(EDGE_VALUES)
        case 2:
            parent[key] = json.loads(json.dumps(other[other_key]))
        case 3:
            changed = atheris.Mutate(str(parent[key]).encode(errors="replace")[:100] or b" ", 100)
            parent[key] = changed.decode(errors="replace")
    return json.dumps(document).encode()[:max_byte_count]
