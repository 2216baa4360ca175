"""A model on disk: a versioned JSON manifest and one file of arrays. Loading runs no code."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..atomic import replacing
from ..errors import ModelError

FORMAT = 2
MANIFEST = "manifest.json"
ARRAYS = "arrays.npz"

Array = NDArray[Any]
Arrays = dict[str, Array]
Manifest = dict[str, Any]

_DAMAGE = (OSError, EOFError, ValueError, LookupError, TypeError, zipfile.BadZipFile, zlib.error)


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Report whatever is wrong with a model's files as one `ModelError`."""
    try:
        yield
    except _DAMAGE as error:
        raise ModelError(
            f"The model in {folder} is missing or damaged ({type(error).__name__}: {error}). "
            "Reinstall it or train it again."
        ) from error


def read_manifest(folder: Path) -> Manifest:
    with reading(folder):
        manifest: Manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise ModelError(
                f"The model in {folder} has format {manifest['format']}, and this release reads "
                f"up to {FORMAT}. Upgrade Mojimate."
            )
        return manifest


def read_arrays(folder: Path) -> Arrays:
    with reading(folder), (folder / ARRAYS).open("rb") as file:
        return dict(np.load(file, allow_pickle=False))


def write_model(
    folder: Path,
    manifest: Mapping[str, Any],
    arrays: Mapping[str, Any],
    add_files: Callable[[Path], None] | None = None,
) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with replacing(folder) as draft:
        draft.mkdir()
        if add_files:
            add_files(draft)
        text = json.dumps({"format": FORMAT, **manifest}, ensure_ascii=False, indent=1)
        (draft / MANIFEST).write_text(text + "\n", encoding="utf-8")
        np.savez_compressed(draft / ARRAYS, allow_pickle=False, **arrays)


def pack_strings(strings: list[str] | tuple[str, ...]) -> Array:
    return np.frombuffer(json.dumps(strings, ensure_ascii=False).encode(), dtype=np.uint8)


def unpack_strings(packed: Array) -> list[str]:
    strings: list[str] = json.loads(packed.tobytes())
    return strings


def prefixed(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    start = prefix + "."
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}
