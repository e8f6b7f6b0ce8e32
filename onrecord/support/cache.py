"""The cache: one file for each name, which holds the value for the last key that it was given.

A file starts with a hash of its key, and then one of its own content. A stale file and a damaged
one are the same thing: a miss.
"""

import hashlib
import os
import pickle
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from onrecord.support.files import digest, write_whole

HASH_BYTES = 32


def _hash(start: bytes, rest: bytes = b"") -> bytes:
    hashed = hashlib.sha256(start)
    hashed.update(rest)
    return hashed.digest()


class Cache:
    """Keeps values in a folder between builds. One stored under another `salt` is a miss."""

    def __init__(self, folder: Path, salt: str, read: bool = True, write: bool = True) -> None:
        self.folder, self.salt, self.read, self.write = folder, salt, read, write
        self._held: dict[str, tuple[str, Any]] = {}

    def _label(self, key: str) -> bytes:
        return _hash(f"{self.salt}{key}".encode())

    def has(self, name: str) -> bool:
        """Whether anything is stored under this name, even if it is stale."""
        return (self.folder / name).exists()

    def load(self, name: str, key: str = "") -> Any:
        """The value that was stored with this key, or None."""
        if name in self._held and self._held[name][0] == key:
            return self._held[name][1]
        if not self.read:
            return None
        try:
            with open(f"{self.folder}/{name}", "rb") as file:
                if file.read(HASH_BYTES) != (label := self._label(key)):
                    return None
                seal, payload = file.read(HASH_BYTES), file.read()
        except OSError:
            return None
        if seal != _hash(label, payload):
            return None
        self._held[name] = key, pickle.loads(payload)
        return self._held[name][1]

    def store(self, name: str, value: object, key: str = "") -> None:
        """Keep a value, in place of any under that name."""
        self._held[name] = key, value
        if self.write:
            payload = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
            with suppress(OSError):  # a cache that cannot be written costs only time
                label = self._label(key)
                sealed = label + _hash(label, payload) + payload
                write_whole(f"{self.folder}/{name}", sealed, durable=False)

    def hold(self, name: str, value: object, key: str) -> None:
        """Keep a value only as long as this process runs."""
        self._held[name] = key, value

    def get[T](self, name: str, inputs: object, compute: Callable[[], T]) -> T:
        """The value for these inputs, computed only if it is not stored."""
        key = digest(inputs)
        if (value := self.load(name, key)) is None:
            self.store(name, value := compute(), key)
        return cast(T, value)

    def sweep(self, slugs: Collection[str]) -> None:
        """Delete the files that are no longer needed.

        It keeps what was just used, `SLUG.kind` for these notes, and the fixed names: `_name`.
        """
        with suppress(OSError):
            for name in set(os.listdir(self.folder)) - set(self._held):
                if not name.startswith("_") and name.rpartition(".")[0] not in slugs:
                    os.unlink(self.folder / name)
