"""Caches arrays that are slow to derive at start-up."""

import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wakeful_models.core.cache import get_cache_directory


def load_cached_arrays(name: str, build: Callable[[], Mapping[str, NDArray[Any]]]) -> Any:
    """Return the arrays of `build()` as one record, memory-mapped from the cache where possible.

    `name` must change whenever the result of `build` does.
    """
    path = get_cache_directory() / f"{name}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.load(path, mmap_mode="r")[0]
    arrays = build()
    fields = [(key, array.dtype, array.shape) for key, array in arrays.items()]
    records = np.array([tuple(arrays.values())], np.dtype(fields, align=True))
    # A full or read-only disk must not prevent a restart.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as directory:
            np.save(draft := Path(directory) / path.name, records)
            draft.replace(path)
    return records[0]
