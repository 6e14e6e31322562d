"""Reuses the vectors of repeated replies, such as a bot's greeting or a saved reply."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence

from wakeful.store.records import TurnRecord
from wakeful_models.core.records import Role
from wakeful_models.encoder.runtime import Encoded
from wakeful_models.pipeline.turn_pipeline import TurnPipeline

_MAX_ENTRY_COUNT = 256
_MAX_TEXT_CHARS = 4_000


class ReplyCache:
    """An LRU cache keyed by digest. It holds no text, and nothing derived from a seeker's turn."""

    def __init__(self, turn_pipeline: TurnPipeline) -> None:
        self._turn_pipeline, self._lock = turn_pipeline, threading.Lock()
        self._entries = OrderedDict[bytes, Encoded]()

    def encode_turns(self, turns: Sequence[TurnRecord]) -> dict[int, Encoded | None]:
        """Return the vectors of `turns` by row ID, encoding only those that are not cached."""
        fingerprint = self._turn_pipeline.encoder.fingerprint
        keys = {
            turn.id: hashlib.sha256(f"{fingerprint} {turn.text}".encode()).digest()
            for turn in turns
            if turn.role != Role.SEEKER and len(turn.text) <= _MAX_TEXT_CHARS
        }
        with self._lock:
            vectors = {row_id: self._entries.get(key) for row_id, key in keys.items()}
        texts = {turn.id: turn.text for turn in turns if vectors.get(turn.id) is None}
        vectors.update(zip(texts, self._turn_pipeline.encode(list(texts.values())), strict=True))
        with self._lock:
            for row_id, key in keys.items():
                if encoded := vectors[row_id]:
                    self._entries[key] = encoded
                    self._entries.move_to_end(key)
            while len(self._entries) > _MAX_ENTRY_COUNT:
                self._entries.popitem(last=False)
        return vectors
