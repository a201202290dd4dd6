"""A hash table for compiled code. A dict would make an object of each key and each value."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from vtn.core.vectors import put, zeros

_FIRST_BUCKETS: Final = 61  # The count stays odd, since keys are fields that are packed at powers of two.
_WORDS: Final = 3  # An entry is its key, its value, and where the entry before it in its bucket ends.


@final
class NumberMap:
    """From numbers to numbers other than 0. The newest entries can be dropped, as when a scope ends."""

    def __init__(self) -> None:
        self._buckets = zeros(_FIRST_BUCKETS)  # Each has where its newest entry ends, or 0.
        self._entries = vec[i64]()

    def get(self, key: i64) -> i64:
        """It is 0 if there is none."""
        end = self._buckets[key % len(self._buckets)]
        while end != 0 and self._entries[end - _WORDS] != key:
            end = self._entries[end - 1]
        return self._entries[end - 2] if end != 0 else i64(0)

    def add(self, key: i64, value: i64) -> i64:
        """Gives the value."""
        self._entries = append(append(append(self._entries, key), value), 0)
        if len(self._entries) > _WORDS * len(self._buckets):
            self._buckets = zeros(4 * len(self._buckets) + 3)
            for end in range(_WORDS, len(self._entries), _WORDS):
                self._link(end)
        self._link(len(self._entries))
        return value

    def _link(self, end: i64) -> None:
        bucket = self._entries[end - _WORDS] % len(self._buckets)
        put(self._entries, end - 1, self._buckets[bucket])
        put(self._buckets, bucket, end)

    def mark(self) -> i64:
        return len(self._entries)

    def drop_since(self, mark: i64) -> None:
        while len(self._entries) > mark:
            self._entries, earlier = pop(self._entries)
            self._entries, _ = pop(self._entries)
            self._entries, key = pop(self._entries)
            put(self._buckets, key % len(self._buckets), earlier)
