"""A deterministic sample of bounded size."""

import hashlib
import heapq
from collections.abc import Iterator


class HashSample[T]:
    """Keeps the first item added for each key. A hash of the key decides which keys are kept."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._ranks: list[bytes] = []
        self._items: dict[bytes, T] = {}

    def add(self, key: str, item: T) -> None:
        rank = hashlib.blake2b(ascii(key).encode(), digest_size=16).digest()
        if rank in self._items:
            return
        self._items[rank] = item
        heapq.heappush(self._ranks, rank)
        if len(self._ranks) > self._size:
            del self._items[heapq.heappop(self._ranks)]

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[T]:
        """Iterate in hash order, so that any prefix is also a random sample."""
        return (self._items[rank] for rank in sorted(self._items))
