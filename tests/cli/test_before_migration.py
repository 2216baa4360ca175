"""Between `git pull` and the first start, a backup or a check keeps the way back to 0.1.0."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from mojimate.cli.app import app
from mojimate.storage import StorageError

RELEASED = Path(__file__).parents[1] / "fixtures" / "data-0.1.0"


def contents(folder):
    with closing(sqlite3.connect(folder / "mojimate.db")) as database:
        rows = sorted(database.iterdump())
    files = [file for file in folder.glob("models/**/*") if file.suffix in (".json", ".npz")]
    return rows, {file.relative_to(folder): file.read_bytes() for file in files}


def run(line):
    return CliRunner().invoke(app, line, catch_exceptions=False).stdout


@pytest.fixture
def released(data_dir):
    return contents(shutil.copytree(RELEASED, data_dir, dirs_exist_ok=True))


def test_a_backup_copies_the_database_as_it_is(released, data_dir, tmp_path):
    run("backup copy")
    assert contents(tmp_path / "copy") == contents(data_dir) == released


async def test_the_doctor_leaves_the_migration_to_the_next_start(released, data_dir, telegram):
    printed = await asyncio.to_thread(run, "doctor")
    assert contents(data_dir) == released
    (line,) = [line for line in printed.splitlines() if line.startswith("note  database")]
    assert "format 1" in line
    assert "no pick has arrived" not in printed


def test_a_dry_run_changes_nothing(released, data_dir):
    with pytest.raises(StorageError, match=r"format 1.*next start"):
        run("retrain --dry-run")
    assert contents(data_dir) == released


def test_the_commands_of_the_release_need_no_start_of_the_bot(released):
    assert run("feedback export").count('"text"') > 0
