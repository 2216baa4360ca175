"""Logging that holds neither the token nor anybody's text."""

import logging
import re
import traceback

from ..classifiers import MojimateError
from ..storage import StorageError

log = logging.getLogger("mojimate")
_TOKEN = re.compile(r"\d+(?::|%3A)[\w-]{8,}", re.ASCII)


def explain(error: BaseException) -> str:
    """Our own errors are written to be shown. Any other may quote a message: give its place."""
    if isinstance(error, MojimateError | StorageError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    frames = traceback.extract_tb(error.__traceback__)
    places = " < ".join(f"{frame.filename}:{frame.lineno}" for frame in reversed(frames))
    return f"{type(error).__name__} at {places}"


class DiscreetFormatter(logging.Formatter):
    """Libraries pass whole updates and addresses as arguments, so theirs are left out."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] == log.name
        # asyncio puts the failed task, with its exception, into the message itself.
        line = record.getMessage() if ours else str(record.msg).partition("\n")[0]
        if record.exc_info and record.exc_info[1]:
            line += f" ({explain(record.exc_info[1])})"
        line = _TOKEN.sub("<token>", line)
        return f"{self.formatTime(record)} {record.levelname} {record.name}: {line}"


def configure_logging(level: str) -> None:
    """For the standalone bot only; inside another bot, logging is the host's."""
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    log.setLevel(level.upper())
