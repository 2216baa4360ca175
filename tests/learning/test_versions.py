"""Versions on the disk: pruned, rolled back, erased, damaged, and written by a dying process."""

import json
import resource
import shutil
import sys

import numpy as np
import pytest
from harness import mojimate
from harness.records import correction

from mojimate.bot import Settings
from mojimate.bot.data_folder import open_store
from mojimate.bot.maintenance.retraining import retrain_now
from mojimate.classifiers import MojimateError, Suggester, Versions
from mojimate.classifiers.feedback.learning import SharedRow, retrain, sifting
from mojimate.classifiers.feedback.versions import KEPT_VERSIONS

ADMIN = 99
TEXT = "see you at the dock"
# Promotes a copy of v1 in folder after folder, killed each time one file operation later.
DYING = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from mojimate.classifiers import Versions
from mojimate.classifiers.models.folder import read_arrays, read_manifest

source = Path(sys.argv[1])
model = read_manifest(source / "v1"), read_arrays(source / "v1")

def count_down(event, arguments):
    if event in ("open", "os.mkdir", "os.rename") and next(operations) == step:
        os.kill(os.getpid(), signal.SIGKILL)

for step in itertools.count():
    folder, operations = shutil.copytree(source, Path(f"killed-{step}")), itertools.count()
    if not os.fork():
        sys.addaudithook(count_down)
        Versions(folder).promote(*model)
        os._exit(0)
    if not os.WIFSIGNALED(os.wait()[1]):
        break
"""


def first(suggestion):
    return suggestion.emoji[0].emoji


def promote(versions, *people):
    return versions.promote({"rows": 1, "figures": {}, "people": people}, {"x": np.zeros(1)})


def names(versions):
    return [version.name for version in versions.all()]


@pytest.fixture(scope="module")
def duck_folder(tmp_path_factory):
    versions = Versions(tmp_path_factory.mktemp("duck"))
    assert retrain([SharedRow(ADMIN, TEXT, ("🦆",), admin=True)], versions).promoted
    return versions.folder


@pytest.fixture
def duck(duck_folder, versions):
    """The active version, v1, answers with a duck. The stored feedback asks for a frog."""
    shutil.copytree(duck_folder, versions.folder)
    settings = Settings.load(admin_ids={ADMIN})
    with open_store(settings) as store:
        store.people.set_consent(ADMIN, True)
        store.feedback.add(correction(ADMIN, TEXT, "🐸"))
    return settings


def test_old_versions_are_pruned_and_rollback_ends_at_the_shipped_model(versions):
    for _ in range(KEPT_VERSIONS + 2):
        promote(versions)
    assert names(versions) == ["v7", "v6", "v5", "v4", "v3"]
    assert [versions.rollback().name for _ in range(4)] == ["v6", "v5", "v4", "v3"]
    assert versions.rollback() is None
    with pytest.raises(MojimateError, match="nothing to roll back"):
        versions.rollback()
    assert promote(versions) == "v8"


def test_an_unlearned_version_keeps_only_its_rows_and_the_one_before_serves(versions, on_disk):
    promote(versions, 1)
    versions.promote({"rows": 2, "figures": {}, "people": [1, 2], "cue": "zorpy"}, {})
    versions.unlearn(versions.all()[0], {7: 1})
    waiting = versions.awaiting_rebuild()
    assert (waiting.name, waiting.row_ids, waiting.people) == ("v2", {7}, {1})
    assert (versions.active_name(), on_disk("zorpy")) == ("v1", False)
    assert versions.rollback().name == "v1"
    versions.restore(waiting, {"rows": 1, "figures": {}, "people": [1]}, {})
    assert names(versions) == ["v1"]


def test_beyond_its_budget_a_retrain_leaves_out_the_longest_texts(versions, monkeypatch):
    monkeypatch.setattr(sifting, "MAX_TEXT_BYTES", 4000)
    long = [SharedRow(number, f"{number} so tired " * 400, ("😴",)) for number in range(3)]
    report = retrain([SharedRow(ADMIN, TEXT, ("🦆",), admin=True), *long], versions)
    assert (report.used, report.skipped) == (1, {"too_much": 3})


def test_a_withdrawal_also_erases_what_cannot_be_read_and_what_a_crash_left(versions, on_disk):
    promote(versions, 1)
    (versions.folder / "v1" / "manifest.json").write_text('{"terms": "zorpy')
    shutil.copytree(versions.folder / "v1", versions.folder / ".draft-1")
    versions.delete_unreadable()
    assert not on_disk("zorpy")


def without_a_label(content):
    manifest = json.loads(content)
    del manifest["messages"][0]["label"]
    return json.dumps(manifest).encode()


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("arrays.npz", lambda content: content[: len(content) // 2]),
        ("arrays.npz", lambda content: bytes(len(content))),
        ("manifest.json", lambda content: b""),
        ("manifest.json", lambda content: b"[]"),
        ("manifest.json", without_a_label),
    ],
)
def test_a_damaged_version_falls_back_to_the_shipped_model_and_says_so(
    duck, versions, shipped, caplog, name, damage
):
    file = versions.folder / "v1" / name
    file.write_bytes(damage(file.read_bytes()))
    suggester = duck.load_suggester()
    assert suggester.version == shipped.version
    assert first(suggester.suggest(f"{TEXT} again")) != "🦆"
    (line,) = caplog.messages
    assert all(part in line for part in ("shipped model", "v1", "damaged"))


@pytest.mark.parametrize("content", ["", "[]", '{"history": 3, "made": "x"}'])
def test_a_damaged_list_of_versions_loses_none(duck, versions, content):
    (versions.folder / "state.json").write_text(content)
    assert first(duck.load_suggester().suggest(TEXT)) == "🦆"
    assert promote(versions) == "v2"


def test_after_an_upgrade_the_feedback_is_retrained_onto_the_new_base(duck, versions, caplog):
    file = versions.folder / "v1" / "manifest.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"base": "an older one"}))
    assert first(duck.load_suggester().suggest(TEXT)) != "🦆"
    assert "retrain" in caplog.text
    listing = mojimate("models").stdout
    assert "the shipped model (in use)" in listing
    assert "run /retrain" in listing
    assert retrain_now(duck, lambda stage: None).version == "v2"
    assert first(duck.load_suggester().suggest(TEXT)) == "🐸"


@pytest.mark.parametrize("stage", ["reading", "fitting", "checking"])
def test_an_exception_leaves_the_old_version_serving(duck, served, stage):
    def fail(reached):
        if reached == stage:
            raise MemoryError

    with pytest.raises(MemoryError):
        retrain_now(duck, fail)
    assert first(served(TEXT)) == "🦆"


def test_a_full_disk_leaves_the_old_version_serving_and_the_next_retrain_possible(
    duck, versions, served
):
    def fill_disk(stage):
        if stage == "checking":  # Python ignores the signal, so that a longer write just fails
            resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        with pytest.raises(OSError, match="too large"):
            retrain_now(duck, fill_disk)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (first(served(TEXT)), list(versions.folder.glob(".*"))) == ("🦆", [])
    assert retrain_now(duck, lambda stage: None).promoted
    assert first(served(TEXT)) == "🐸"


def test_kill_9_at_each_step_of_a_promotion_leaves_a_whole_version_serving(
    duck_folder, tmp_path, caplog
):
    assert mojimate("-c", DYING, duck_folder, command=[sys.executable]).returncode == 0
    active = []
    for versions in map(Versions, tmp_path.glob("killed-*")):
        suggester = Suggester.load(versions=versions)
        assert first(suggester.suggest(TEXT)) == "🦆"
        active.append(suggester.version)
        latest = promote(versions)
        assert names(versions) == list(dict.fromkeys([latest, suggester.version, "v1"]))
        assert list(versions.folder.glob(".draft*")) == []
    assert (active.count("v1") > 5, "v2" in active, caplog.messages) == (True, True, [])
