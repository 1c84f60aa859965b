"""Spaces that were trained or imported, kept under a hash of what they came from."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from semrep.errors import SemrepError
from semrep.spaces import file
from semrep.spaces.base import Space
from semrep.storage import cache_folder


def cached(key: str, make: Callable[[], Space]) -> Space:
    """The space stored under `key`. Of processes that want it at once, one makes it."""
    from filelock import FileLock

    path = cache_folder("spaces") / f"{key}.semrep"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with suppress(SemrepError):  # a missing or damaged copy is made again
            return file.read(path)
        space = make()
        space.save(path, overwrite=True)
        return space


def files(part: str) -> list[Path]:
    """What the cache holds of `spaces` or of downloaded `data`, unfinished files included."""
    inside = cache_folder(part).rglob("*")
    return sorted(path for path in inside if path.is_file() and path.suffix != ".lock")
