"""Decides, for files of bare texts, between one file for each class and raw posts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..text.emoji import is_emoji
from ..text.labels import mood_named
from .files import unpacked_name
from .labelling import folded, split_post
from .layouts import Inspector, Layout, mostly
from .options import Format, Reading


def _are_classes(
    files: Sequence[tuple[Inspector, Layout]], reading: Reading, known: Sequence[str]
) -> bool:
    if reading.format is not None:
        return reading.format is Format.CLASSES
    names = [unpacked_name(inspector.path).stem for inspector, _ in files]
    if all(
        mood_named(name) or is_emoji(name) or name in known or folded(name) in reading.label_map
        for name in names
    ):
        return True
    are_parts = len({re.sub(r"(?<=\D)[\d_. -]+", "", name) for name in names}) < 2
    has_emoji = [bool(split_post(line)[1]) for inspector, _ in files for line in inspector.filled]
    return not (are_parts or mostly(has_emoji) or any(layout.keys for _, layout in files))


def layouts_of(
    paths: Sequence[Path], reading: Reading, labelled: bool = True, known: Sequence[str] = ()
) -> list[Layout]:
    moods_first = bool(known) and all(map(mood_named, known))
    inspectors = [Inspector(path, reading, labelled, moods_first) for path in paths]
    layouts = [replace(own.layout(), encoding=own.encoding) for own in inspectors]
    if not labelled:
        return layouts
    bare = [at for at, layout in enumerate(layouts) if layout.label is None]
    are_classes = _are_classes([(inspectors[at], layouts[at]) for at in bare], reading, known)
    for at in bare:
        name = unpacked_name(paths[at]).stem if are_classes else None
        role = f"all of class {name!r}" if name else "raw posts, labelled by their own emoji"
        description = f"{layouts[at].description}, {role}"
        layouts[at] = replace(layouts[at], description=description, class_name=name)
    return layouts
