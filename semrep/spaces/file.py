"""semrep's space file: a zip of NumPy arrays and one JSON document, never a pickle."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import zstandard

from semrep import parallel
from semrep.errors import SemrepError
from semrep.spaces.base import Space
from semrep.spaces.dense import DenseSpace
from semrep.storage import atomic, refusal_to_replace

FORMAT_VERSION = 1
_HEADER = "semrep.json"
_PACKING_LEVEL = 19


def _pack(array: np.ndarray) -> list[np.ndarray]:
    """Compress each byte plane alone, for the high bytes of similar numbers are alike."""
    planes = array.astype(array.dtype.newbyteorder("<")).reshape(-1, 1).view(np.uint8).T

    def compress(plane: np.ndarray) -> np.ndarray:
        return np.frombuffer(zstandard.compress(plane.tobytes(), _PACKING_LEVEL), np.uint8)

    return parallel.each(compress, planes)


def _unpack(planes: list[np.ndarray], dtype: str, shape: list[int]) -> np.ndarray:
    unpacked = parallel.each(lambda p: np.frombuffer(zstandard.decompress(p), np.uint8), planes)
    whole = np.empty((len(unpacked[0]), len(planes)), np.uint8)

    def interleave(span: slice) -> None:
        for place, plane in enumerate(unpacked):
            whole[span, place] = plane[span]

    parallel.each(interleave, parallel.spans(len(whole), 1 << 18))
    return whole.view(np.dtype(dtype).newbyteorder("<")).reshape(shape)


def _compacted(space: Space) -> dict[str, np.ndarray]:
    arrays = dict(space.arrays())
    if "vectors" in arrays:
        # Directions and lengths apart: a rare word's elements are too small for half precision.
        lengths = space.word_lengths.astype(np.float32)[:, np.newaxis]
        directions = arrays["vectors"] / np.where(lengths > 0, lengths, 1)
        return {"directions": directions.astype(np.float16), "lengths": lengths}
    arrays["column_steps"] = np.diff(arrays.pop("columns"), prepend=np.int32(0))
    return arrays


def _restored(arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    if "directions" in arrays:
        directions, lengths = arrays.pop("directions"), arrays.pop("lengths")
        vectors = arrays["vectors"] = np.empty(directions.shape, np.float32)
        parallel.each(
            lambda rows: np.multiply(directions[rows], lengths[rows], out=vectors[rows]),
            parallel.spans(len(vectors)),
        )
    if "column_steps" in arrays:
        steps = arrays.pop("column_steps")
        arrays["columns"] = np.cumsum(steps, out=steps)
    return arrays


def stored_provenance(path: Path) -> dict[str, Any] | None:
    """The provenance in a space file, or None if this is no readable space file."""
    try:
        with _opened(path) as (_, header):
            return header["provenance"]
    except SemrepError:
        return None


def save(space: Space, path: str | os.PathLike[str], overwrite: bool, compact: bool) -> None:
    path = Path(path).expanduser()
    if path.is_dir():
        raise SemrepError(f"'{path}' is a folder. Give the name of a file for the space.")
    arrays = _compacted(space) if compact else dict(space.arrays())
    if space.frequencies is not None:
        arrays["frequencies"] = space.frequencies
    header: dict[str, Any] = {"format": FORMAT_VERSION, "provenance": space.provenance}
    if compact:
        header["packed"] = {name: [array.dtype.name, array.shape] for name, array in arrays.items()}
        arrays = {
            f"{name}.{place}": plane
            for name, array in arrays.items()
            for place, plane in enumerate(_pack(array))
        }
    with atomic(path) as scratch:
        with zipfile.ZipFile(scratch, "w") as archive:
            for name, document in ((_HEADER, header), ("words.json", space.words)):
                method = zipfile.ZIP_DEFLATED if compact else zipfile.ZIP_STORED
                archive.writestr(zipfile.ZipInfo(name), json.dumps(document), method)
            for name, array in arrays.items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, array, allow_pickle=False)
        if path.exists() and not overwrite and not _holds_the_same(path, scratch, space):
            raise refusal_to_replace(path)


def recipe(provenance: dict[str, Any]) -> tuple[Any, ...] | None:
    """What a space was made from and how, if that is known."""
    key = provenance.get("training_key")
    derivation = (provenance.get(name) or None for name in ("ppmi", "elements", "dimensions"))
    return (key, *derivation) if key else None


def _holds_the_same(path: Path, new: Path, space: Space) -> bool:
    wanted = recipe(space.provenance)
    if wanted and wanted == recipe(stored_provenance(path) or {}):
        return True
    return path.stat().st_size == new.stat().st_size and path.read_bytes() == new.read_bytes()


def is_space_file(path: Path) -> bool:
    """Whether the file starts as semrep's do, be it whole or not."""
    with path.open("rb") as file:
        start = file.read(30 + len(_HEADER))
    return start.startswith(b"PK") and (start.endswith(_HEADER.encode()) or len(start) < 41)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read(_HEADER))
            if header["format"] > FORMAT_VERSION:
                raise SemrepError(
                    f"'{path}' has format {header['format']}, from a newer semrep; this one reads "
                    f"up to {FORMAT_VERSION}. Upgrade semrep."
                )
            yield archive, header
    except SemrepError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, zstandard.ZstdError, NotImplementedError),
        *(EOFError, LookupError, OSError, TypeError, ValueError),
    ) as error:
        raise SemrepError(
            f"'{path}' is a truncated or damaged space file ({error}). Copy or train it again."
        ) from None


def _check_counts(counts: dict[str, np.ndarray], size: int) -> None:
    """Compiled code trusts these arrays, so a forged file must not reach it."""
    offsets, columns = counts["offsets"], counts["columns"]
    if not (
        all(array.ndim == 1 and array.dtype.kind == "i" for array in counts.values())
        and len(offsets) == size + 1
        and offsets[0] == 0
        and offsets[-1] == len(columns) == len(counts["counts"])
        and (np.diff(offsets) >= 0).all()
        and 0 <= columns.min(initial=0) <= columns.max(initial=0) < size
    ):
        raise ValueError("its counts do not fit its words")


def read(path: Path) -> Space:
    with _opened(path) as (archive, header):
        words, provenance = json.loads(archive.read("words.json")), header["provenance"]
        arrays = {}
        for name in archive.namelist():
            if name.endswith(".npy"):
                with archive.open(name) as member:
                    arrays[name[:-4]] = np.lib.format.read_array(member, allow_pickle=False)
        for name, (dtype, shape) in header.get("packed", {}).items():
            planes = [arrays.pop(f"{name}.{place}") for place in range(np.dtype(dtype).itemsize)]
            arrays[name] = _unpack(planes, dtype, shape)
        arrays = _restored(arrays)
        frequencies = arrays.pop("frequencies", None)
        if provenance["model"] != "hal":
            return DenseSpace(words, arrays["vectors"], frequencies, provenance)

        from semrep.spaces.hal import HalSpace

        _check_counts(arrays, len(words))
        elements = provenance.pop("elements") if provenance.get("elements") else None
        whole = HalSpace(words, arrays, frequencies, provenance)
        return whole.derived(whole.ppmi, elements)
