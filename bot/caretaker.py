"""Housekeeping in a thread of its own, since a host may have no JobQueue and no quiet moment."""

import ctypes
import sys
import threading
import time
from contextlib import suppress
from datetime import timedelta

from ..classifiers import MojimateError
from ..storage import Chore, StorageError, Store
from .data_folder import RetrainRunningError, retrain_lock
from .logs import describe, log
from .retraining import Retrainer, apply_withdrawals
from .settings import Settings

ROUND = timedelta(minutes=1)
REBUILD_RETRY_SECONDS = 600
# A scrub rewrites the whole database. However many people ask, it gets a tenth of the time.
SCRUB_REST_FACTOR = 9
MAX_SCRUB_WAIT_SECONDS = 3


def _return_free_memory() -> None:
    """glibc keeps the gaps in its heap for itself, and under load they add up."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class Caretaker:
    """Expires old messages, and finishes withdrawals that a crash or a retrain has held up."""

    def __init__(self, settings: Settings, store: Store, retrainer: Retrainer) -> None:
        self._settings = settings
        self._store = store
        self._retrainer = retrainer
        self._erasing = threading.Lock()
        self._closed = threading.Event()
        self._next_scrub = self._next_rebuild = 0.0
        self._rebuilder: threading.Thread | None = None
        self._thread = threading.Thread(target=self._work, name="mojimate-caretaker", daemon=True)
        self._thread.start()

    def erase(self) -> bool:
        """Do what withdrawals require; False if some of it has to wait for a later round."""
        with self._erasing:
            try:
                self._withdraw()
                self._start_rebuild()
                return self._scrub()
            except (MojimateError, StorageError, OSError) as error:
                log.warning("An erasure is not complete, and will be resumed: %s", describe(error))
                return False

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self._retrainer.stop()
        if self._rebuilder:
            self._rebuilder.join()

    def _work(self) -> None:
        while True:
            try:
                self._store.asks.expire(margin=ROUND)
                self.erase()
                self._store.database.empty_log()
            except Exception as error:
                log.warning("Housekeeping will try again: %s", describe(error))
            _return_free_memory()
            if self._closed.wait(ROUND.total_seconds()):
                return

    def _withdraw(self) -> None:
        if apply_withdrawals(self._settings, self._store):
            with suppress(RetrainRunningError), retrain_lock(self._settings, wait=0):
                self._store.chores.finish(apply_withdrawals(self._settings, self._store))

    def _scrub(self) -> bool:
        due = self._store.chores.due(Chore.SCRUB)
        if not due:
            return True
        rest = self._next_scrub - time.monotonic()
        if rest > MAX_SCRUB_WAIT_SECONDS:
            return False
        time.sleep(max(rest, 0))
        start = time.monotonic()
        try:
            self._store.database.scrub()
        finally:
            self._next_scrub = time.monotonic() + SCRUB_REST_FACTOR * (time.monotonic() - start)
        self._store.chores.finish(due)
        return True

    def _start_rebuild(self) -> None:
        under_way = self._rebuilder is not None and self._rebuilder.is_alive()
        resting = time.monotonic() < self._next_rebuild
        if not under_way and not resting and self._store.chores.due(Chore.REBUILD):
            self._rebuilder = threading.Thread(target=self._rebuild, daemon=True)
            self._rebuilder.start()

    def _rebuild(self) -> None:
        try:
            outcome = self._retrainer.run(progress=log.debug)
        except RetrainRunningError:
            return  # that retrain does the rebuilding, or else the next round will
        except (MojimateError, OSError) as error:
            self._next_rebuild = time.monotonic() + REBUILD_RETRY_SECONDS
            log.warning("The rebuild after a withdrawal failed: %s", describe(error))
        else:
            log.info("Retrained after a withdrawal: %s.", outcome.refusal or outcome.version)
