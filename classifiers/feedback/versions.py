"""The folder of retrained model versions, and which of them is active."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from ..atomic import DRAFT_PREFIX
from ..errors import ModelError, MojimateError
from ..models.folder import Arrays, read_manifest, reading, write_model

KEPT_VERSIONS = 5
_STATE = "state.json"


@dataclass(frozen=True)
class Version:
    name: str
    created: datetime
    rows: int
    figures: dict[str, float]
    active: bool
    people: frozenset[int]


@dataclass
class _State:
    history: list[str]
    """The versions that a rollback steps back through; the last one is active."""
    made: int
    """Never goes down, so that a name in the statistics means one version."""


class Versions:
    """Each change ends by replacing one small file, so a crash leaves the old version active."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def stamp(self) -> tuple[int, int] | None:
        """Differs whenever the active version may have changed."""
        try:
            status = (self.folder / _STATE).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def active_name(self) -> str | None:
        history = self._state().history
        return history[-1] if history else None

    def all(self) -> list[Version]:
        """Newest first, without any that cannot be read."""
        active = self.active_name()
        versions = (self._version(name, active) for name in reversed(self._names()))
        return [version for version in versions if version]

    def promote(self, manifest: Mapping[str, Any], arrays: Arrays) -> str:
        with self._changing() as state:
            state.made = max([state.made, *(int(name[1:]) for name in self._names())]) + 1
            name = f"v{state.made}"
            created = datetime.now(UTC).isoformat(timespec="seconds")
            write_model(self.folder / name, {"created": created, **manifest}, arrays)
            state.history = [*state.history, name][-KEPT_VERSIONS:]
        return name

    def rollback(self) -> Version | None:
        """Drop the active version for the one before it; None is the shipped model."""
        with self._changing() as state:
            if not state.history:
                raise MojimateError("The shipped model is active: there is nothing to roll back.")
            state.history.pop()
        return next((version for version in self.all() if version.active), None)

    def withdraw(self, person: int) -> bool:
        """Erase each version that used the person's rows. True if the active one was among them."""
        if not self.folder.exists():
            return False
        with self._changing() as state:
            before = state.history[-1:]
            # A damaged version cannot show that it is free of them.
            clean = {version.name for version in self.all() if person not in version.people}
            for name in set(self._names()) - clean:
                shutil.rmtree(self.folder / name)  # first, since a full disk can still delete
            state.history = [name for name in state.history if name in clean]
        return state.history[-1:] != before

    def _names(self) -> list[str]:
        names = (path.name for path in self.folder.glob("v*") if path.name[1:].isdecimal())
        return sorted(names, key=lambda name: int(name[1:]))

    def _version(self, name: str, active: str | None) -> Version | None:
        try:
            with reading(self.folder / name):
                manifest = read_manifest(self.folder / name)
                created = datetime.fromisoformat(manifest["created"])
                rows, figures, people = manifest["rows"], manifest["figures"], manifest["people"]
        except ModelError:
            return None
        return Version(name, created, rows, figures, name == active, frozenset(people))

    def _state(self) -> _State:
        try:
            saved = json.loads((self.folder / _STATE).read_bytes())
            return _State(list(saved["history"]), int(saved["made"]))
        except (OSError, ValueError, TypeError, KeyError):
            names = self._names() if (self.folder / _STATE).exists() else []
            return _State(names, made=0)

    @contextmanager
    def _changing(self) -> Iterator[_State]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.folder / "state.lock"):
            state = self._state()
            yield state
            draft = self.folder / f"{_STATE}.new"
            with draft.open("w", encoding="utf-8") as file:
                json.dump(vars(state), file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.folder / _STATE)
            unused = [self.folder / name for name in self._names() if name not in state.history]
            for folder in (*unused, *self.folder.glob(f"{DRAFT_PREFIX}*")):
                shutil.rmtree(folder, ignore_errors=True)
