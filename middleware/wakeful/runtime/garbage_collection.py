"""Excludes the loaded models from garbage collection."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def freeze_allocated_objects() -> Iterator[None]:
    """Move the objects allocated in the block to the permanent generation.

    Modules, vocabularies and phrase packs live as long as the process. Traversing them slows start-
    up and exit, and in between pauses every thread for long enough to delay an alert.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
