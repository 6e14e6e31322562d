"""Reuses vectors and analyses between commands, in a directory that the user names.

An analysis is reused if the conversation, bundle, settings and phrase packs are all unchanged. A
message's vectors are reused whenever the encoder is, for example by a newly trained bundle.
"""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self, override

import numpy as np
from pydantic import BaseModel, ConfigDict

from wakeful.analysis.analyzer import Analyzer, encoder_wrapper
from wakeful.analysis.batch import AnalyzedConversation, ChunkMapper, chunk_mapper, map_on_threads
from wakeful.analysis.checkpoint import build_run_fingerprint
from wakeful.schemas.result import Result
from wakeful.store.cache_file import CacheFile, open_cache_file
from wakeful_models.core.records import Conversation, Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.encoder.runtime import Encoded, Encoder
from wakeful_models.pipeline.assessment import Assessment


class _StoredVectors(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    spans: list[tuple[int, int]]
    width: int
    vectors: bytes
    complete: bool

    @classmethod
    def from_encoded(cls, encoded: Encoded) -> Self:
        vectors, width = encoded.vectors.astype("<f2").tobytes(), encoded.vectors.shape[1]
        return cls(spans=encoded.spans, width=width, vectors=vectors, complete=encoded.complete)

    def decode(self) -> Encoded:
        vectors = np.frombuffer(self.vectors, "<f2").reshape(-1, self.width)
        return Encoded(self.spans, vectors, self.complete)


class _StoredAnalysis(BaseModel):
    turns: list[tuple[str | None, Role, str, float | None, _StoredVectors]]
    assessment: Assessment
    result: Result
    risk_scores: list[float]


@contextmanager
def use_cache(directory: Path) -> Iterator[None]:
    """Cache batch analysis, and the encoder of each Analyzer created, during the block."""
    with (
        open_cache_file(directory) as file,
        encoder_wrapper.set(partial(_CachedEncoder, file)),
        chunk_mapper.set(partial(_map_chunks, file, chunk_mapper.get(map_on_threads))),
    ):
        yield


class _CachedEncoder(Encoder):
    def __init__(self, file: CacheFile, encoder: Encoder) -> None:
        vars(self).update(vars(encoder))
        self._file = file

    @override
    def encode(self, texts: Sequence[str], threads: int = 1) -> list[Encoded]:
        keys = {text: _compute_key("vectors", self.fingerprint, text) for text in texts}
        values = self._file.read_values(keys.values())
        missing = [text for text, key in keys.items() if key not in values]
        new_values = {
            keys[text]: _StoredVectors.from_encoded(encoded).model_dump_json().encode()
            for text, encoded in zip(missing, super().encode(missing, threads), strict=True)
        }
        self._file.write_values(new_values)
        values |= new_values
        return [_StoredVectors.model_validate_json(values[keys[text]]).decode() for text in texts]


def _map_chunks(
    file: CacheFile,
    map_misses: ChunkMapper,
    analyzer: Analyzer,
    chunks: Iterable[list[Conversation]],
) -> Iterator[list[AnalyzedConversation]]:
    fingerprint = build_run_fingerprint("analysis", analyzer)
    pending = deque[tuple[list[tuple[bytes, Conversation]], dict[bytes, bytes]]]()

    def iter_misses() -> Iterator[list[Conversation]]:
        """Yield a list for every chunk, even if empty, so that read-ahead stays bounded."""
        for chunk in chunks:
            entries = [(_compute_conversation_key(fingerprint, item), item) for item in chunk]
            values = file.read_values(key for key, _ in entries)
            pending.append((entries, values))
            yield [conversation for key, conversation in entries if key not in values]

    for analyzed_misses in map(deque, map_misses(analyzer, iter_misses())):
        entries, values = pending.popleft()
        analyses = [
            _load_analysis(values[key], item) if key in values else analyzed_misses.popleft()
            for key, item in entries
        ]
        file.write_values(
            {
                key: value
                for (key, _), analysis in zip(entries, analyses, strict=True)
                if key not in values and (value := _dump_analysis(analysis))
            }
        )
        yield analyses


def _compute_conversation_key(fingerprint: str, conversation: Conversation) -> bytes:
    """Analysis reads no label but `channel`, so adding labels to a file keeps its entries."""
    fields = conversation.model_dump(include={"id", "turns"})
    return _compute_key(fingerprint, fields, (conversation.labels or {}).get("channel"))


def _compute_key(*parts: object) -> bytes:
    return hashlib.sha256(ascii(parts).encode()).digest()


def _dump_analysis(analysis: AnalyzedConversation) -> bytes | None:
    """Return None if a model may have failed, so that the next run retries the conversation."""
    turns = [
        (turn.id, turn.role, turn.text, turn.at, _StoredVectors.from_encoded(turn.encoded))
        for turn in analysis.turns
        if turn.encoded
    ]
    if len(turns) < len(analysis.turns) or analysis.result.unassessed_count:
        return None
    stored = _StoredAnalysis(
        turns=turns,
        assessment=analysis.assessment,
        result=analysis.result,
        risk_scores=analysis.risk_scores,
    )
    return stored.model_dump_json().encode()


def _load_analysis(value: bytes, conversation: Conversation) -> AnalyzedConversation:
    stored = _StoredAnalysis.model_validate_json(value)
    turns = [EncodedTurn(*turn[:4], turn[4].decode()) for turn in stored.turns]
    return AnalyzedConversation(
        turns, stored.assessment, stored.result, conversation, stored.risk_scores
    )
