"""Retraining from the stored feedback, and the process that the bot runs it in."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict

from ..classifiers import MojimateError
from ..storage import Chore, Store
from .data_folder import RetrainRunningError, open_store, retrain_lock
from .logs import describe
from .reports import Outcome
from .settings import Settings

STOP_GRACE_SECONDS = 30
# One thread at a low priority, so that answers come first. The lowest would starve it.
NICENESS = 5
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

Progress = Callable[[str], None]


def apply_withdrawals(settings: Settings, store: Store) -> list[int]:
    """Erase the versions that used the rows of whoever has withdrawn; the chores this covers.

    Only the holder of the retrain lock may finish those chores: a retrain under way has read
    the rows already, and must find the chores again when it ends.
    """
    due = store.chores.due(Chore.WITHDRAW)
    for person in set(due.values()):
        if settings.versions.withdraw(person):
            store.chores.add(Chore.REBUILD)
    return list(due)


def retrain_now(settings: Settings, progress: Progress) -> Outcome:
    """Retrain in this process, one at a time."""
    with retrain_lock(settings), open_store(settings) as store:
        store.chores.finish(apply_withdrawals(settings, store))
        while True:
            rebuilds = store.chores.due(Chore.REBUILD)
            outcome = _learn(settings, store, progress)
            store.chores.finish([*rebuilds, *apply_withdrawals(settings, store)])
            if not store.chores.due(Chore.REBUILD):
                return outcome


def _learn(settings: Settings, store: Store, progress: Progress) -> Outcome:
    from ..classifiers.feedback.learning import Lesson, retrain  # scikit-learn stays out of the bot

    lessons = [
        Lesson(
            row.person, row.text, row.emoji, row.mood, row.explicit, settings.is_admin(row.person)
        )
        for row in store.feedback.shared()
        if row.text
    ]
    report = retrain(
        lessons,
        settings.versions,
        classifier=settings.classifier,
        sentiment=settings.sentiment,
        progress=progress,
    )
    return Outcome(waiting=store.feedback.count_waiting(), **asdict(report))


class Retrainer:
    """Runs ``retrain_now`` in a fresh interpreter, which never imports a host's script."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._one_at_a_time = threading.Lock()
        self._process: subprocess.Popen[str] | None = None

    def run(self, progress: Progress) -> Outcome:
        """Blocks until the process ends. Raises ``MojimateError`` if it fails or is killed."""
        if not self._one_at_a_time.acquire(blocking=False):
            raise RetrainRunningError
        try:
            # -P keeps the working folder, with whatever scripts are in it, off the import path.
            with subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # a library's traceback or warning can quote a text
                env=os.environ | ONE_THREAD,
                text=True,
            ) as self._process:
                return self._converse(self._process, progress)
        finally:
            self._process = None
            self._one_at_a_time.release()

    def stop(self) -> None:
        """Let a short retrain finish, and end a long one: the old model goes on serving."""
        if process := self._process:
            try:
                process.wait(STOP_GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()

    def _converse(self, process: subprocess.Popen[str], progress: Progress) -> Outcome:
        assert process.stdin and process.stdout
        settings = self._settings
        with process.stdin as request:
            # Through a pipe, since the database's address can hold a password.
            values = settings.model_dump(mode="json", include={*_NEEDED})
            url = settings.database_url and settings.database_url.get_secret_value()
            json.dump(values | {"database_url": url}, request)
        for line in process.stdout:
            match json.loads(line):
                case {"stage": stage}:
                    progress(stage)
                case {"outcome": outcome}:
                    return Outcome(**outcome)
                case {"running": True}:
                    raise RetrainRunningError
                case {"error": reason}:
                    raise MojimateError(reason)
        raise MojimateError(f"The retraining process ended early, with status {process.wait()}.")


_NEEDED = ("admin_ids", "data_dir", "classifier", "sentiment")


def _serve_parent() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    # An outside classifier may print; that must not end up among the lines for the parent.
    parent, sys.stdout = sys.stdout, sys.stderr

    def tell(**event: object) -> None:
        print(json.dumps(event), file=parent, flush=True)

    try:
        # Every setting that matters is the parent's, whatever has happened to .env since.
        settings = Settings.load(_env_file=None, **json.load(sys.stdin))
        tell(outcome=asdict(retrain_now(settings, lambda stage: tell(stage=stage))))
    except RetrainRunningError:
        tell(running=True)
    except Exception as error:
        tell(error=describe(error))


if __name__ == "__main__":
    _serve_parent()
