"""The folder of retrained model versions, and which of them is active."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from ..atomic import DRAFT_PREFIX, replacing
from ..errors import ModelError, MojimateError
from ..models.folder import ARRAYS, FORMAT, MANIFEST, Arrays, read_manifest, reading, write_model
from .lessons import Decisions, Lesson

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
    row_ids: frozenset[int] | None
    """The feedback that it was learned from. 0.1.0 recorded only the people."""
    base: str | None
    """The shipped model that it was learned on."""
    unlearned: bool
    """Only the list of its rows is left, from which it can be rebuilt."""
    lessons: tuple[Lesson, ...] = ()


@dataclass
class _State:
    history: list[str]
    """The versions that a rollback steps back through; the last whole one is active."""
    made: int
    """Never goes down, so that a name in the statistics means one version."""
    decisions: dict[str, bool] = field(default_factory=dict)
    """A copy of the database's, since serving reads no database."""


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

    def latest_name(self) -> str | None:
        return next(reversed(self._state().history), None)

    def active_name(self) -> str | None:
        """The latest version or, until that is rebuilt, the last whole one before it."""
        return next(filter(self._is_whole, reversed(self._state().history)), None)

    def awaiting_rebuild(self) -> Version | None:
        name = self.latest_name()
        return None if name is None or self._is_whole(name) else self._version(name)

    def all(self) -> list[Version]:
        """Newest first, without any that cannot be read."""
        return list(filter(None, map(self._version, reversed(self._names()))))

    def active(self) -> Version | None:
        return self._version(self.active_name())

    def decisions(self) -> Decisions:
        return self._state().decisions

    def set_decisions(self, decisions: Decisions) -> None:
        """Whoever serves a version obeys them from the next message on."""
        if decisions != self.decisions():
            with self._changing() as state:
                state.decisions = dict(decisions)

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
        return self._version(self.latest_name())

    def unlearn(self, version: Version, authors: Mapping[int, int]) -> None:
        """Erase all that a version has learned, and leave it these rows, each with its author."""
        folder = self.folder / version.name
        with self._changing() as state:
            if version.name not in state.history:
                return
            manifest = {"created": version.created.isoformat(), "figures": {}, "rows": len(authors)}
            manifest |= {"row_ids": sorted(authors), "people": sorted(set(authors.values()))}
            (folder / ARRAYS).unlink(missing_ok=True)
            try:
                with replacing(folder / MANIFEST) as draft:
                    draft.write_text(json.dumps({"format": FORMAT, **manifest}))
            except OSError:  # a full disk can still delete
                shutil.rmtree(folder)
                state.history.remove(version.name)

    def restore(self, version: Version, manifest: Mapping[str, Any], arrays: Arrays) -> str:
        """Put a rebuilt version in its old place, unless it has been rolled back meanwhile."""
        with self._changing() as state:
            if version.name in state.history:
                created = {"created": version.created.isoformat()}
                write_model(self.folder / version.name, {**manifest, **created}, arrays)
        return version.name

    def delete(self, *names: str) -> None:
        with self._changing() as state:
            state.history = [name for name in state.history if name not in names]

    def delete_unreadable(self) -> None:
        """Those with a damaged manifest, and whatever a crash has left behind."""
        if self.folder.exists():
            self.delete(*(name for name in self._names() if not self._version(name)))

    def _is_whole(self, name: str) -> bool:
        return (self.folder / name / ARRAYS).exists()

    def _names(self) -> list[str]:
        names = (path.name for path in self.folder.glob("v*") if path.name[1:].isdecimal())
        return sorted(names, key=lambda name: int(name[1:]))

    def _version(self, name: str | None) -> Version | None:
        if name is None:
            return None
        try:
            with reading(self.folder / name):
                manifest = read_manifest(self.folder / name)
                return Version(
                    name,
                    datetime.fromisoformat(manifest["created"]),
                    manifest["rows"],
                    manifest["figures"],
                    name == self.active_name(),
                    frozenset(manifest["people"]),
                    frozenset(manifest["row_ids"]) if "row_ids" in manifest else None,
                    manifest.get("base"),
                    not self._is_whole(name),
                    tuple(Lesson(**facts) for facts in manifest.get("lessons", ())),
                )
        except ModelError:
            return None

    def _state(self) -> _State:
        try:
            saved = json.loads((self.folder / _STATE).read_bytes())
            return _State(
                list(saved["history"]), int(saved["made"]), dict(saved.get("decisions", {}))
            )
        except (OSError, ValueError, TypeError, KeyError):
            names = self._names() if (self.folder / _STATE).exists() else []
            return _State(names, made=0)

    @contextmanager
    def _changing(self) -> Iterator[_State]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.folder / "state.lock"):
            state = self._state()
            yield state
            with replacing(self.folder / _STATE) as draft:
                draft.write_text(json.dumps(vars(state)))
            unused = [self.folder / name for name in self._names() if name not in state.history]
            for folder in (*unused, *self.folder.glob(f"{DRAFT_PREFIX}*")):
                shutil.rmtree(folder, ignore_errors=True)
