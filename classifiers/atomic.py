"""Writes a file or a folder so that a failure, or a power cut, leaves no half of it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

DRAFT_PREFIX = ".draft-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A private place for the new file or folder, which takes `path`'s when the block ends well.

    A folder that exists keeps whatever the new one does not replace.
    """
    path = path.resolve()
    with TemporaryDirectory(prefix=DRAFT_PREFIX, dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        yield draft
        for written in filter(Path.is_file, (draft, *draft.rglob("*"))):
            with written.open("rb+") as file:
                os.fsync(file.fileno())
        if not (draft.is_dir() and path.is_dir()):
            draft.replace(path)
            return
        for part in sorted(draft.iterdir()):
            if part.is_dir():
                shutil.rmtree(path / part.name, ignore_errors=True)
            part.replace(path / part.name)
