"""Retraining from the stored feedback, and the process that the bot runs it in."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ...classifiers import MojimateError, Version
from ...classifiers.feedback.lessons import Lesson
from ...storage import Feedback, Store
from ..data_folder import RetrainRunningError, open_store, retrain_lock
from ..logs import explain
from ..settings import Settings
from .lessons import Lessons
from .withdrawals import apply_withdrawals, own_rows

STOP_GRACE_SECONDS = 30
# One thread at a low priority, so that answers come first. The lowest would starve it.
NICENESS = 5
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
SETTINGS_NEEDED = {"admin_ids", "data_dir", "classifier", "sentiment"}

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Outcome:
    """What a retrain did: the learning's report, as JSON carries it between processes."""

    waiting: int = 0  # corrections whose authors have not agreed to share them
    rebuilt: str | None = None  # the version, if it was one learned again from its own rows
    promoted: bool = False
    version: str | None = None
    used: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    refusal: str | None = "nothing_to_learn"
    before: dict[str, float] = field(default_factory=dict)
    after: dict[str, float] = field(default_factory=dict)
    examples: list[dict[str, Any]] = field(default_factory=list)
    lessons: list[Lesson] = field(default_factory=list)  # the new ones, or all if not promoted

    @property
    def rebuild_key(self) -> str:
        """The line of the catalogue that tells how a rebuild went."""
        if self.promoted:
            return "rebuilt"
        return "rebuilt_nothing_left" if self.refusal == "nothing_to_learn" else "rebuilt_refused"

    @classmethod
    def from_json(cls, facts: dict[str, Any]) -> "Outcome":
        return replace(cls(**facts), lessons=[Lesson(**lesson) for lesson in facts["lessons"]])


def retrain_now(settings: Settings, progress: Progress, *, rebuild: bool = False) -> Outcome:
    """Retrain in this process, one at a time; or only ``rebuild`` the version that needs it."""

    def catch_up() -> None:
        store.chores.finish(apply_withdrawals(versions, store))
        Lessons(store, versions).enforce()

    def learn(rows: Iterable[Feedback], again: Version | None = None) -> Outcome:
        outcome = _learn(settings, store, rows, progress, again=again)
        catch_up()  # with the withdrawals and blocks of the meantime
        return outcome

    versions = settings.versions
    with retrain_lock(settings), open_store(settings) as store:
        catch_up()
        outcome = Outcome() if rebuild else learn(store.feedback.shared())
        while (rebuild or outcome.promoted) and (version := versions.awaiting_rebuild()):
            outcome = learn(own_rows(version, store), version)
            if not outcome.promoted:
                versions.delete(version.name)
            if rebuild:
                outcome = replace(outcome, rebuilt=version.name)
        return outcome


def dry_run(settings: Settings, progress: Progress) -> Outcome:
    """What a retrain would learn, and whether the gate would refuse it."""
    with open_store(settings, may_migrate=False) as store:
        return _learn(settings, store, store.feedback.shared(), progress, dry_run=True)


def _learn(
    settings: Settings,
    store: Store,
    rows: Iterable[Feedback],
    progress: Progress,
    *,
    again: Version | None = None,
    dry_run: bool = False,
) -> Outcome:
    from ...classifiers.feedback.learning import SharedRow, retrain  # needs scikit-learn

    blocked, is_admin = store.lessons.blocked_people(), settings.is_admin
    shared = (
        SharedRow(r.person, r.text or "", r.emoji, r.mood, r.explicit, is_admin(r.person), r.id)
        for r in rows
        if r.person not in blocked
    )
    report = retrain(
        shared,
        settings.versions,
        classifier=settings.classifier,
        sentiment=settings.sentiment,
        progress=progress,
        again=again,
        decisions=store.lessons.decisions(),
        dry_run=dry_run,
    )
    return Outcome.from_json(asdict(report) | {"waiting": store.feedback.count_waiting()})


class Retrainer:
    """Runs ``retrain_now`` in a fresh interpreter, which never imports a host's script."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._one_at_a_time = threading.Lock()
        self._process: subprocess.Popen[str] | None = None

    def run(self, progress: Progress, *, rebuild: bool = False) -> Outcome:
        """Blocks until the process ends. Raises ``MojimateError`` if it fails or is killed."""
        if not self._one_at_a_time.acquire(blocking=False):
            raise RetrainRunningError
        try:
            # -P keeps the working folder, with whatever scripts are in it, off the import path.
            with subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *["rebuild"] * rebuild],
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
            values = settings.model_dump(mode="json", include=SETTINGS_NEEDED)
            url = settings.database_url and settings.database_url.get_secret_value()
            json.dump(values | {"database_url": url}, request)
        for line in process.stdout:
            match json.loads(line):
                case {"stage": stage}:
                    progress(stage)
                case {"outcome": outcome}:
                    return Outcome.from_json(outcome)
                case {"running": True}:
                    raise RetrainRunningError
                case {"error": reason}:
                    raise MojimateError(reason)
        raise MojimateError(f"The retraining process ended early, with status {process.wait()}.")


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
        rebuild = "rebuild" in sys.argv
        outcome = retrain_now(settings, lambda stage: tell(stage=stage), rebuild=rebuild)
        tell(outcome=asdict(outcome))
    except RetrainRunningError:
        tell(running=True)
    except Exception as error:
        tell(error=explain(error))


if __name__ == "__main__":
    _serve_parent()
