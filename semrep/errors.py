"""Errors that are the user's to fix, and the suggestions that go with them."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class SemrepError(ValueError):
    """Bad input. The command line prints the message and no traceback."""


class UnknownWordError(SemrepError):
    """A word that the space has no vector for."""


class UntestableError(SemrepError):
    """A claim that these items, or this space, cannot decide."""


def suggest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """A sentence that names the nearest spellings, or `otherwise` if none is near."""
    near = get_close_matches(name.lower(), list(known), n=3)
    return f"Did you mean {' or '.join(near)}?" if near else otherwise


def unknown(kind: str, name: str, known: Iterable[str]) -> SemrepError:
    """The error for a name that is not one of a short list."""
    names = list(known)
    advice = suggest(name, names, f"Choose from: {', '.join(names)}.")
    return SemrepError(f"Unknown {kind} '{name}'. {advice}")


def existing(path: str | Path, kind: str, also: Iterable[str] = ()) -> Path:
    """`path` if it exists; else an error that suggests its siblings, or a name in `also`."""
    path = Path(path).expanduser()
    if path.exists():
        return path
    siblings = [entry.name for entry in path.parent.iterdir()] if path.parent.is_dir() else []
    advice = f"Check the path{''.join(f', or use {name}' for name in also)}."
    advice = suggest(path.name, [*also, *siblings], advice)
    raise SemrepError(f"Cannot find the {kind} '{path}'. {advice}")
