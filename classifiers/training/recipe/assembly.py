"""Puts the trained parts together as a base model's folder."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from ...languages.phrasebook import Situation
from ...models.base import BASE_KIND
from ...models.folder import Arrays, prefixed, write_model


def write_base(
    folder: Path,
    parts: Mapping[str, Arrays],
    things: Arrays,
    situations: Sequence[Situation],
    seed: int,
) -> str:
    """Returns the version, a digest of the weights: what was learned on others does not fit."""
    arrays = prefixed("things", things)
    for language, part in parts.items():
        arrays |= prefixed(language, part)
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    version = f"base-{digest.hexdigest()[:8]}"
    facts = {"kind": BASE_KIND, "version": version, "seed": seed}
    write_model(folder, facts | {"situations": list(map(asdict, situations))}, arrays)
    return version
