"""The data folder's database and its two locks. A lock dies with the process that holds it."""

from contextlib import AbstractContextManager

from filelock import BaseFileLock, FileLock, Timeout

from ..classifiers import MojimateError
from ..storage import Store
from .settings import Settings

# Long enough to outlast the bot's housekeeping, which holds the lock for a moment.
RETRAIN_LOCK_WAIT_SECONDS = 1.0


class RetrainRunningError(MojimateError):
    def __init__(self) -> None:
        super().__init__("A retrain or a backup is running: try again when it has finished.")


def open_store(settings: Settings, *, may_migrate: bool = True) -> Store:
    settings.make_data_dir()
    return Store(settings.database, may_migrate=may_migrate)


def hold_bot_lock(settings: Settings) -> BaseFileLock:
    lock = _lock(settings, "bot.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise MojimateError(
            f"Another bot is running on the data folder {settings.data_dir}: stop it, or give "
            "this one its own MOJIMATE_DATA_DIR."
        ) from None
    return lock


def retrain_lock(
    settings: Settings, wait: float = RETRAIN_LOCK_WAIT_SECONDS
) -> AbstractContextManager[object]:
    """Held from now until the end of the ``with`` block that it is given to."""
    try:
        return _lock(settings, "retrain.lock").acquire(timeout=wait)
    except Timeout:
        raise RetrainRunningError from None


def _lock(settings: Settings, name: str) -> BaseFileLock:
    return FileLock(settings.make_data_dir() / name, mode=0o600, thread_local=False)
