"""A run's folder: claimed before the work, filled after it, and never another run's."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from semrep.errors import SemrepError
from semrep.storage import atomic, refusal_to_replace

MANIFEST = "manifest.json"
_WORK = ".semrep"
_LITTER = {_WORK, ".DS_Store", "Thumbs.db"}


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return manifest if "semrep" in manifest["versions"] and "inputs" in manifest else {}
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def _fresh(name: str) -> Path:
    stem = f"{datetime.now():%Y-%m-%d_%H-%M-%S}_{name}"
    for number in count(1):
        path = Path("results", stem if number == 1 else f"{stem}_{number}")
        try:
            path.mkdir(parents=True)
        except FileExistsError:
            continue
        break
    return path


class RunFolder:
    def __init__(self, path: Path, inputs: str) -> None:
        self.path, self.inputs = path, inputs
        self.work = path / _WORK
        self.cells = self.work / "cells"

    def refuse_if_taken(self) -> None:
        marker = self.work / "inputs"
        others = [entry for entry in self.path.iterdir() if entry.name not in _LITTER]
        # A finished run has its manifest; one that was stopped has the marker.
        recorded = _manifest(self.path).get("inputs") or (
            marker.read_text() if marker.exists() else None
        )
        if recorded is None and others:
            raise refusal_to_replace(self.path, "holds other files")
        if recorded not in (None, self.inputs) and (others or any(self.cells.glob("*.json"))):
            raise refusal_to_replace(
                self.path, "holds a run with other options, stimuli, spaces or code"
            )

    @contextmanager
    def publishing(self, manifest: dict[str, Any]) -> Iterator[Path]:
        """Yield a scratch folder, whose files move in once all are written, the manifest last."""
        scratch = self.work / "new"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            yield scratch
            files = sorted(
                p.relative_to(scratch).as_posix() for p in scratch.rglob("*") if p.is_file()
            )
            text = json.dumps(manifest | {"inputs": self.inputs, "files": files}, indent=2)
            (scratch / MANIFEST).write_text(text + "\n", "utf-8")
            stale = set(_manifest(self.path).get("files", ())) - set(files)
            (self.path / MANIFEST).unlink(missing_ok=True)
            for old in (self.path / name for name in stale):
                if old.resolve().is_relative_to(self.path.resolve()) and old.is_file():
                    old.unlink()
                    if not any(old.parent.iterdir()):
                        old.parent.rmdir()
            for name in (*files, MANIFEST):
                (self.path / name).parent.mkdir(exist_ok=True)
                (scratch / name).replace(self.path / name)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def run_folder(
    out: str | Path | None, name: str, inputs: str, overwrite: bool
) -> Iterator[RunFolder]:
    """The folder `out`, or a new one under results/, locked against other runs."""
    path = Path(out).expanduser() if out else _fresh(name)
    if path.is_file():
        raise SemrepError(f"'{path}' is a file. Give out= the name of a folder.")
    is_ours = not out or not path.exists()
    path.mkdir(parents=True, exist_ok=True)
    folder = RunFolder(path, inputs)
    if not overwrite:
        folder.refuse_if_taken()  # before leaving anything in someone else's folder
    folder.work.mkdir(exist_ok=True)
    lock = FileLock(folder.work / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise SemrepError(
            f"Another run is writing to '{path}'. Wait, or choose another out=."
        ) from None
    try:
        if not overwrite:
            folder.refuse_if_taken()
        with atomic(folder.work / "inputs") as marker:
            marker.write_text(inputs)
        yield folder
    except BaseException:
        if not any(folder.cells.glob("*.json")) and not _manifest(path):
            shutil.rmtree(folder.work, ignore_errors=True)
            if is_ours and not any(path.iterdir()):
                path.rmdir()
        raise
    finally:
        lock.release()
