"""Runs the exported encoder."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import batched, chain
from pathlib import Path

import numpy as np
import onnxruntime
from cachetools import LRUCache

from wakeful_models.core.arrays import Floats
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.preemption import allow_preemption
from wakeful_models.encoder.cache import get_or_create_export_directory
from wakeful_models.encoder.spec import (
    INPUT_NAME,
    MODEL_FILE,
    PROBE_TEXT,
    TOKENIZER_FILE,
    EncoderSpec,
)
from wakeful_models.encoder.unigram import load_tokenizer
from wakeful_models.encoder.windows import Windower
from wakeful_models.text.folding import fold

# Larger batches are no faster per token, and a batch cannot be preempted.
_MAX_BATCH_TOKENS = 96
_MIN_PROBE_COSINE = 0.98
_CACHED_VECTOR_COUNT = 2_048

TokenIds = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Encoded:
    """The character span and the unit vector of each window of a message."""

    spans: list[tuple[int, int]]
    vectors: Floats
    """Float16, as in the database, so that stored and new turns get identical scores."""
    complete: bool
    """False if windows beyond MAX_WINDOWS were dropped."""


class Network:
    """Maps token sequences to unit vectors. A vector depends on its own sequence only."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        # Running batches in parallel is faster than intra-op parallelism on small batches.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            path, options, providers=["CPUExecutionProvider"]
        )
        self._cache: LRUCache[bytes, Floats] = LRUCache(_CACHED_VECTOR_COUNT)
        self._cache_lock = threading.Lock()

    def encode(self, sequences: Iterable[TokenIds], threads: int = 1) -> dict[TokenIds, Floats]:
        batches = _group_into_batches(set(sequences))
        with ThreadPoolExecutor(threads) as pool:
            outputs = (pool.map if threads > 1 else map)(self._run_batch, batches)
            return dict(zip(chain(*batches), chain(*outputs), strict=True))

    def encode_cached(self, sequences: Sequence[TokenIds]) -> Floats:
        """Return one row per sequence. The cache makes recomputing a recent session cheap."""
        # Keys are digests, so that the cache holds no text of an erased conversation.
        keys = {ids: hashlib.blake2s(np.array(ids).tobytes()).digest() for ids in sequences}
        with self._cache_lock:
            vectors = {ids: self._cache[key] for ids, key in keys.items() if key in self._cache}
        vectors |= self.encode(keys.keys() - vectors.keys())
        with self._cache_lock:
            self._cache.update((keys[ids], vector) for ids, vector in vectors.items())
        return np.array([vectors[ids] for ids in sequences])

    def _run_batch(self, batch: list[TokenIds]) -> Floats:
        allow_preemption()
        vectors: Floats = self._session.run(None, {INPUT_NAME: np.array(batch, np.int64)})[0]
        if not np.isfinite(vectors).all():
            # NaN is below every threshold, so it would be scored as no risk.
            raise FloatingPointError("The encoder output contains NaN or infinity.")
        return vectors


class Encoder:
    def __init__(self, spec: EncoderSpec) -> None:
        self.fingerprint, self.model_name = spec.fingerprint, spec.metadata.name
        self.width = len(spec.metadata.probe)
        self.windower = load_windower(spec)
        self._network = load_network(spec, self.windower)

    def encode(self, texts: Sequence[str], threads: int = 1) -> list[Encoded]:
        """Encode each text. A result depends on neither the other `texts` nor `threads`."""
        splits = [self.windower.split_text(fold(text)) for text in texts]
        vectors = self._network.encode(
            (window.token_ids for windows, _ in splits for window in windows), threads
        )
        return [
            Encoded(
                [(window.start, window.end) for window in windows],
                np.array([vectors[w.token_ids] for w in windows], np.float16).reshape(
                    -1, self.width
                ),
                complete,
            )
            for windows, complete in splits
        ]


def load_windower(spec: EncoderSpec) -> Windower:
    return _load_exported_file(spec, TOKENIZER_FILE, lambda path: Windower(load_tokenizer(path)))


def load_network(spec: EncoderSpec, windower: Windower) -> Network:
    """Load the export of `spec`, and check it against the probe vector from training."""
    network = _load_exported_file(spec, MODEL_FILE, Network)
    [probe] = network.encode([windower.split_text(fold(PROBE_TEXT))[0][0].token_ids]).values()
    cosine = probe @ np.array(spec.metadata.probe)
    if not cosine > _MIN_PROBE_COSINE:
        raise WakefulError(
            f"{spec.metadata.name} does not match the probe vector in {spec.directory}: cosine "
            f"is {cosine:.3f}, expected above {_MIN_PROBE_COSINE}. "
            f"Delete {get_or_create_export_directory(spec)} to export it again."
        )
    return network


def _load_exported_file[T](spec: EncoderSpec, name: str, load: Callable[[Path], T]) -> T:
    directory = get_or_create_export_directory(spec)
    try:
        return load(directory / name)
    except Exception as error:  # Neither library has a common exception base class.
        raise WakefulError(
            f"Loading the encoder failed ({error}). Delete {directory} to export it again."
        ) from error


def _group_into_batches(windows: set[TokenIds]) -> list[list[TokenIds]]:
    """Batch windows of equal length, because the graph has no padding mask."""
    by_length = defaultdict(list)
    for window in windows:
        by_length[len(window)].append(window)
    return [
        list(batch)
        for length, group in sorted(by_length.items(), reverse=True)
        for batch in batched(group, max(_MAX_BATCH_TOKENS // length, 1), strict=False)
    ]
