"""Housekeeping in threads of its own, since a host may have no JobQueue and no quiet moment."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

from ...classifiers import MojimateError, Suggester
from ...storage import Chore, StorageError, Store
from ..alerts import Alert, Alerts
from ..data_folder import RETRAIN_LOCK_WAIT_SECONDS, RetrainRunningError, retrain_lock
from ..logs import explain, log
from ..metrics import Metrics
from ..settings import Settings
from .lessons import Lessons
from .retraining import Outcome, Progress, Retrainer
from .withdrawals import apply_withdrawals, unlearn_outdated

ROUND = timedelta(minutes=1)
REBUILD_RETRY_SECONDS = 600
# A scrub rewrites the whole database. However many people ask, it gets a tenth of the time.
SCRUB_REST_FACTOR = 9
MAX_SCRUB_WAIT_SECONDS = 3


class Housekeeping:
    """Expires old messages, finishes erasures, and has the version in use rebuilt if need be."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        lessons: Lessons,
        suggester: Suggester,
        alerts: Alerts,
        metrics: Metrics,
    ) -> None:
        self._alerts, self._metrics = alerts, metrics
        self._settings, self._store, self._lessons = settings, store, lessons
        self._suggester: Suggester | None = suggester  # until the versions are checked against it
        self._eraser = ThreadPoolExecutor(1, thread_name_prefix="mojimate-eraser")
        self._closed = threading.Event()
        self._next_scrub = self._next_rebuild = 0.0
        self._rebuilder: threading.Thread | None = None
        self._announcing = threading.RLock()
        self.retrainer = Retrainer(settings)
        active = settings.versions.active()
        self._announced = {lesson.id for lesson in active.lessons} if active else set()
        self._thread = threading.Thread(
            target=self._work, name="mojimate-housekeeping", daemon=True
        )
        self._thread.start()

    def erase_soon(self) -> Future[bool]:
        """Do what withdrawals require; False if some of it has to wait for a later round."""
        return self._eraser.submit(self._erase)

    def do_round(self) -> None:
        self._store.expire(margin=ROUND)
        self.erase_soon().result()
        self._announce_lessons()
        self._store.database.empty_log()

    def retrain(self, progress: Progress, admin: int | None) -> Outcome:
        """That admin hears of held lessons in the report, and the others by an alert."""
        if not self._announcing.acquire(timeout=RETRAIN_LOCK_WAIT_SECONDS):
            raise RetrainRunningError
        try:
            outcome = self.retrainer.run(progress)
            self._announce_lessons(known_to=admin)
            return outcome
        finally:
            self._announcing.release()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self._eraser.shutdown()
        self.retrainer.stop()
        if self._rebuilder:
            self._rebuilder.join()

    def _work(self) -> None:
        while True:
            try:
                self.do_round()
            except Exception as error:
                log.warning("Housekeeping will try again: %s", explain(error))
            if self._closed.wait(ROUND.total_seconds()):
                return

    def _announce_lessons(self, known_to: int | None = None) -> None:
        """Newly held ones, also from the command line's retrain. A restart repeats nothing."""
        if self._announcing.acquire(blocking=False):
            try:
                held = {lesson.id for lesson in self._lessons.all() if lesson.state == "held"}
                if held - self._announced:
                    self._alerts.tell(Alert("lessons_wait", {"count": len(held)}, known_to))
                self._announced |= held
            finally:
                self._announcing.release()

    def _erase(self) -> bool:
        settings, store = self._settings, self._store
        try:
            if self._suggester:
                unlearn_outdated(settings.versions, store, self._suggester)
                self._lessons.enforce()
                self._suggester = None
            if apply_withdrawals(settings.versions, store):
                with suppress(RetrainRunningError), retrain_lock(settings, wait=0):
                    store.chores.finish(apply_withdrawals(settings.versions, store))
            self._start_rebuild()
            return self._scrub()
        except (MojimateError, StorageError, OSError) as error:
            log.warning("An erasure is not complete, and will be resumed: %s", explain(error))
            return False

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
        resting = time.monotonic() < self._next_rebuild or self._closed.is_set()
        if not under_way and not resting and self._settings.versions.awaiting_rebuild():
            self._rebuilder = threading.Thread(target=self._rebuild, daemon=True)
            self._rebuilder.start()

    def _rebuild(self) -> None:
        try:
            outcome = self.retrainer.run(log.debug, rebuild=True)
        except RetrainRunningError:
            return  # the next round will try again
        except (MojimateError, OSError) as error:
            self._next_rebuild = time.monotonic() + REBUILD_RETRY_SECONDS
            log.warning("A model version could not be rebuilt: %s", explain(error))
            self._metrics.errors.labels("retrain").inc()
            if not self._closed.is_set():
                self._alerts.tell_once("retrain_failed", reason=explain(error))
            return
        if outcome.rebuilt:
            log.info("Rebuilt %s: %s.", outcome.rebuilt, outcome.refusal or "it is in use")
            values = {"name": outcome.rebuilt, "count": outcome.used}
            self._alerts.tell(Alert(outcome.rebuild_key, values))
