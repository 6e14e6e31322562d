"""Chooses the keys that index each phrase. They are cached, so a warm start parses no phrase."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wakeful_models.core.cached_arrays import load_cached_arrays
from wakeful_models.core.errors import WakefulError
from wakeful_models.text.packs import Rule
from wakeful_models.text.patterns import Pattern, parse_phrase

PackRule = tuple[Path, Rule]


def load_anchor_keys(rules: Sequence[PackRule]) -> list[list[str]]:
    """Return, for each rule, keys of which every match contains one. Raise on invalid syntax."""
    digest = hashlib.sha256(json.dumps([rule.phrase for _, rule in rules]).encode())
    # The keys also depend on this package's tokenizer and parser.
    for path in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(path.read_bytes())
    record = load_cached_arrays(
        f"anchors-{digest.hexdigest()[:16]}",
        lambda: {"json": np.array(json.dumps(_select_anchor_keys(rules)), np.bytes_)},
    )
    anchor_keys: list[list[str]] = json.loads(record["json"])
    return anchor_keys


def _select_anchor_keys(rules: Sequence[PackRule]) -> list[list[str]]:
    """Select each phrase's least common required slot: hundreds of phrases begin with "i"."""
    required = [
        [list(slot.required_keys) for slot in _parse_rule(path, rule) if slot.required_keys]
        for path, rule in rules
    ]
    counts = Counter(key for slots in required for keys in slots for key in keys)
    return [min(slots, key=lambda keys: sum(counts[key] for key in keys)) for slots in required]


def _parse_rule(path: Path, rule: Rule) -> Pattern:
    try:
        return parse_phrase(rule.phrase)
    except ValueError as error:
        location = f"{rule.concern or rule.group}.{rule.kind}"
        raise WakefulError(f"{path}: {location}: {rule.phrase!r}: {error}.") from None
