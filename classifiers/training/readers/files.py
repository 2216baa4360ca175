"""Finds data files, in folders and zip files too, and opens them within limits."""

import bz2
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any

import chardet

from ...errors import MojimateError
from ..progress import say

Line = tuple[int, str]

MAX_LINE = 1_000_000
MAX_EXPANSION = 100  # text packs to a tenth at best
ANY_EXPANSION_BELOW = 20_000_000
UNDECODED = re.compile("[\ud800-\udfff]")

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_DATA = ("", ".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".json", ".zip", *_WORKBOOKS)
_SPLITS = (".train", ".valid", ".dev", ".test")  # fastText's custom
_NOT_DATA = ("readme", "license", "licence")
_BLOCK = 1 << 16
_DAMAGE = (EOFError, OSError, RuntimeError, zlib.error, zipfile.BadZipFile)
_ENCODINGS = str.split("""
utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 big5 cp1251 cp1252 cp1254 cp1256
""")
# That format is Latin-1, with bytes that Windows-1252 lacks.
_SENTIMENT140 = re.compile(rb'^"[024]","\d+","\w{3} \w{3} \d\d ', re.MULTILINE)


def _unpacked(name: PurePath) -> PurePath:
    return name.with_suffix("") if name.suffix.lower() in (".gz", ".bz2") else name


@dataclass(frozen=True)
class Source:
    """A file, or one member of a zip file. Either may be compressed."""

    path: Path
    member: str | None = None
    given_encoding: str | None = None

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def name(self) -> PurePath:
        return _unpacked(PurePath(str(self)))

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        with ExitStack() as stack:
            file: Any = stack.enter_context(self.path.open("rb"))
            try:
                if self.member:
                    file = stack.enter_context(zipfile.ZipFile(file).open(self.member))
                if re.match(rb"\x1f\x8b|BZh\d1AY", start := file.peek(8)):
                    file = bz2.BZ2File(file) if start[:1] == b"B" else gzip.GzipFile(fileobj=file)
                yield file
            except _DAMAGE as error:
                raise MojimateError(f"{self} is cut short, damaged or locked: {error}.") from error

    def blocks(self) -> Iterator[bytes]:
        with self.opened() as file:
            for block in iter(partial(file.read, _BLOCK), b""):
                check_expansion(self.path, file.tell())
                yield block

    def check(self) -> None:
        """Unpacking is quick beside reading, so what is damaged or too big is refused at once."""
        for _ in self.blocks():
            pass

    @cached_property
    def is_workbook(self) -> bool:
        start = next(self.blocks(), b"")
        return start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    @cached_property
    def encoding(self) -> str:
        if self.given_encoding:
            return self.given_encoding
        blocks = self.blocks()  # ASCII tells nothing, however much of it comes first
        sample = next((own + next(blocks, b"") for own in blocks if _tells(own)), b"")
        among = ["utf-8", "utf-8-sig", "latin-1"] if _SENTIMENT140.search(sample) else _ENCODINGS
        if found := chardet.detect(sample, include_encodings=among)["encoding"]:
            return found.lower()
        raise MojimateError(f"{self} is not text. If it is, name its encoding with --encoding.")

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """A byte that is not in the encoding matches `UNDECODED`."""
        try:
            "".encode(self.encoding)
        except LookupError:
            raise MojimateError(f"{self.encoding!r} is not an encoding. Try utf-8.") from None
        try:
            with self.opened() as file:
                yield io.TextIOWrapper(file, self.encoding, "surrogateescape")
        except UnicodeError:
            raise MojimateError(f"{self} is not {self.encoding}. Check --encoding.") from None

    def lines(self) -> Iterator[Line]:
        with self.text() as text:
            for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 2), ""), 1):
                if len(line) > MAX_LINE + 1:
                    raise MojimateError(f"{self}:{number} has over {MAX_LINE:,} characters.")
                yield number, line.removeprefix("\ufeff")


def _tells(block: bytes) -> bool:
    return not block.isascii() or b"\0" in block


def check_expansion(path: Path, size: int) -> None:
    if size > ANY_EXPANSION_BELOW and size > MAX_EXPANSION * path.stat().st_size:
        raise MojimateError(
            f"{path} unpacks to over {MAX_EXPANSION} times its size. If that is right, unpack it."
        )


def _data_among(names: Sequence[PurePath], place: Path) -> list[PurePath]:
    found = []
    for name in sorted(names):
        if any(part.startswith((".", "__MACOSX", "~$")) for part in name.parts):
            continue
        plain = _unpacked(name)
        is_data = plain.suffix.lower() in _DATA + _SPLITS and plain.stem.lower() not in _NOT_DATA
        if is_data or plain.name == "messages.html":  # Telegram's, which is refused by name
            found.append(name)
        else:
            say(f"{place / name}: passed over, as its name is not that of a data file")
    if not found:
        raise MojimateError(f"{place} holds no .csv, .tsv, .txt, .json, .jsonl or .xlsx file.")
    return found


def members_of(path: Path) -> Sequence[str | None]:
    """A zip file's data files. Any other file, a workbook too, is its own only member."""
    with Source(path).opened() as file:
        if file.read(4) != b"PK\x03\x04":
            return [None]
        parts = [part for part in zipfile.ZipFile(file).infolist() if not part.is_dir()]
    check_expansion(path, sum(part.file_size for part in parts))
    names = {PurePath(part.filename): part.filename for part in parts}
    if not names.keys().isdisjoint(map(PurePath, ("[Content_Types].xml", "mimetype"))):
        return [None]
    return [names[name] for name in (names if len(names) == 1 else _data_among([*names], path))]


def sources_in(paths: Sequence[Path], encoding: str | None = None) -> list[Source]:
    """Each file once, in a fixed order. Folders are searched to any depth."""
    files: list[Path] = []
    for path in paths:
        if path.is_dir():
            names = [file.relative_to(path) for file in path.rglob("*") if file.is_file()]
            files += [path / name for name in _data_among(names, path)]
        elif path.is_file():
            files.append(path)
        else:
            raise MojimateError(f"{path} is not a file or a folder.")
    distinct = {file.resolve(): file for file in files}.values()
    sources = [Source(file, member, encoding) for file in distinct for member in members_of(file)]
    for source in sources:
        source.check()
    return sources
