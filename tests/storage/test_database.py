"""The schema, the files, and what happens when the database is not as it should be."""

import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from harness import mojimate, until
from harness.records import ask, correction

from mojimate.storage import StorageBusyError, StorageError, Store
from mojimate.storage.database import Database
from mojimate.storage.schema import migrate
from mojimate.storage.tables import FORMAT, metadata, schema


@pytest.mark.parametrize("by_migrations", [False, True])
def test_a_new_database_and_a_migrated_one_have_the_tables_of_the_code(location, by_migrations):
    if by_migrations:
        with closing(Database(location)) as database, database.careful() as connection:
            migrate(connection)
    with Store(location) as store:
        with store.database.reading() as connection:
            context = MigrationContext.configure(connection, opts={"version_table": schema.name})
            assert compare_metadata(context, metadata) == []
            assert context.get_current_revision() == str(FORMAT)
        store.database.check()


def test_only_an_upgrade_imports_alembic(data_dir):
    script = "import sys, pathlib, mojimate.storage as s; s.Store(pathlib.Path(sys.argv[1]))"
    script += "; print('alembic' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script, data_dir / "new.db"])
    assert printed.strip() == b"False"


def test_a_database_from_a_newer_release_is_refused(store, location):
    with store.database.careful() as connection:
        connection.exec_driver_sql(f"UPDATE {schema.name} SET version_num = '99'")
    with pytest.raises(StorageError, match="format 99, from a newer Mojimate"):
        Store(location)


def test_a_hosts_tables_and_migrations_are_left_alone(location):
    url = f"sqlite:///{location}" if "://" not in str(location) else location
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    theirs = {"feedback", "people", "alembic_version"}
    with engine.begin() as connection:
        for table in theirs:
            connection.exec_driver_sql(f"CREATE TABLE {table} AS SELECT 'host' AS version_num")
    with Store(url) as store:
        store.feedback.add(correction())
        store.people.forget(1)
        store.database.scrub()
    with engine.connect() as connection:
        names = set(sa.inspect(connection).get_table_names())
        assert {name for name in names if not name.startswith("mojimate_")} == theirs
        for table in theirs:
            assert connection.exec_driver_sql(f"SELECT * FROM {table}").all() == [("host",)]
    engine.dispose()


def test_a_quick_write_gives_way_to_a_lock_and_reading_goes_on(store, location):
    with Store(location) as other, other.database.careful() as connection:
        if not other.database.is_local:
            connection.exec_driver_sql("LOCK TABLE mojimate_asks IN EXCLUSIVE MODE")
        with pytest.raises(StorageBusyError):
            store.asks.add(ask())
        assert store.asks.latest(1) is None
    store.asks.add(ask())
    assert store.asks.latest(1)


def test_an_error_never_quotes_the_row(store):
    with pytest.raises(StorageError) as failure:
        store.feedback.add(correction(text="a secret", situation=None))
    assert "secret" not in str(failure.value)
    assert failure.value.__cause__ is None
    assert store.people.recall(1)[0].habits == {}


@pytest.mark.parametrize("url", ["nonsense", "mysql://u:hunter2@127.0.0.1/db", "sqlite://"])
def test_an_unusable_address_is_refused_without_its_password(url):
    with pytest.raises(StorageError, match="MOJIMATE_DATABASE_URL") as failure:
        Store(url)
    assert "hunter2" not in str(failure.value)


def test_a_file_that_is_no_database_is_refused_and_kept(tmp_path):
    file = tmp_path / "notes.db"
    file.write_text("my notes " * 100)
    with pytest.raises(StorageError, match="not a database"):
        Store(file)
    assert file.read_text() == "my notes " * 100


def test_sqlite_uses_a_log_and_only_its_owner_reads_its_files(data_dir):
    with Store(data_dir / "mojimate.db") as store:
        store.feedback.add(correction())
        modes = {file.name: file.stat().st_mode & 0o777 for file in data_dir.iterdir()}
    assert ("mojimate.db-wal" in modes, set(modes.values())) == (True, {0o600})


def test_a_checkpoint_never_runs_beside_another_connections_write(data_dir, monkeypatch):
    def note(connection, cursor, statement, *_):
        statements.append(statement)

    monkeypatch.setattr("mojimate.storage.database.BUSY_TIMEOUT_SECONDS", 0.05)
    with Store(data_dir / "mojimate.db") as one, Store(data_dir / "mojimate.db") as other:
        statements = []
        sa.event.listen(sa.Engine, "before_cursor_execute", note)
        with one.database.quick(), pytest.raises(StorageBusyError):
            other.database.empty_log()
        sa.event.remove(sa.Engine, "before_cursor_execute", note)
    assert statements == []


def test_what_is_begun_inside_a_transaction_fails_with_it(store):
    with pytest.raises(KeyError), store.database.careful():
        store.receipts.add(7)
        store.feedback.add(correction())
        raise KeyError
    assert (7 in store.receipts, store.feedback.of(1)) == (False, [])


def test_postgres_gets_no_startup_option_which_pgbouncer_would_refuse(postgres_url):
    query = "SELECT name FROM pg_settings WHERE source = 'client'"
    with Store(postgres_url) as store, store.database.quick() as connection:
        assert set(connection.exec_driver_sql(query).scalars()) <= {"client_encoding"}
        assert connection.exec_driver_sql("SHOW lock_timeout").scalar() == "50ms"


def test_format_1_is_migrated_with_its_undo_and_without_inline_text(location):
    database = Database(location)
    earlier = '{"id": 1, "emoji": ["🦆"], "mood": null, "created": "2026-01-01T00:00:00+00:00"}'
    with database.careful() as connection:
        migrate(connection, "1")
        connection.exec_driver_sql(
            "INSERT INTO mojimate_people (id, asked_to_share, unasked, skin_tone, habits) "
            "VALUES (1, true, true, 0, '{}')"
        )
        for id, via, label in ((2, "inline", "NULL"), (3, "correction", f"'{earlier}'")):
            connection.exec_driver_sql(
                "INSERT INTO mojimate_feedback (id, person, subject, text, emoji, via, situation, "
                f"suggested, suggested_mood, version, created, earlier) VALUES ({id}, 1, {id}, "
                f"'hi', '🐸', '{via}', '', '', '', 'v', '2026-01-02 00:00:00', {label})"
            )
    database.close()
    with Store(location) as store:
        assert store.feedback.undo(1).id == 3
        rows = [(row.id, row.text, row.emoji) for row in store.feedback.of(1)]
    assert rows == [(1, "hi", ("🦆",)), (2, None, ("🐸",))]


def test_a_scrub_leaves_no_byte_of_a_forgotten_person(data_dir, on_disk):
    chance = random.Random(4)
    with Store(data_dir / "mojimate.db") as store:
        for number in range(1500):
            person = chance.choice([1, 2, 3])
            text = f"words-of-{person} " * chance.choice([1, 3, 9, 400])
            store.asks.add(ask(chance.randrange(10**6), text, person, chat=chance.randrange(50)))
            if number % 50 == 0:
                store.feedback.add(correction(person, f"{text}{number}"))
        store.people.forget(2)
        assert on_disk("words-of-2")
        store.database.scrub()
        assert not on_disk("words-of-2")
        assert on_disk("words-of-3")


def test_a_scrub_does_not_claim_success_while_a_reader_holds_the_log(data_dir):
    file = data_dir / "mojimate.db"
    with Store(file) as store, closing(sqlite3.connect(file)) as reader:
        store.feedback.add(correction())
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM mojimate_feedback").fetchall()
        store.people.forget(1)
        with pytest.raises(StorageBusyError):
            store.database.scrub()


def test_a_postgres_backup_restores(postgres_url, tmp_path):
    if not shutil.which("pg_restore"):
        pytest.skip("PostgreSQL's client programs are not on the PATH")
    with Store(postgres_url) as store:
        kept = store.feedback.add(correction())
        with_option = f"{postgres_url}?options=-c%20search_path%3Dpublic"
        assert mojimate("backup", "copy", MOJIMATE_DATABASE_URL=with_option).returncode == 0
        store.people.forget(1)
    restore = ["pg_restore", "--clean", "--if-exists", "--dbname", postgres_url]
    subprocess.run([*restore, tmp_path / "copy" / "mojimate.dump"], check=True)
    with Store(postgres_url) as store:
        assert store.feedback.of(1) == [kept]
        assert store.feedback.add(correction(text="a new one")).id > kept.id


async def test_the_whole_bot_runs_on_postgres(postgres_url, runner, ada):
    await runner.start(database_url=postgres_url)
    await ada.say("so tired today")
    await ada.say("/feedback 🦆")
    await runner.restart(database_url=postgres_url)
    assert (await ada.hear("So tired today!")).startswith("🦆")
    question = await ada.say("/forget")
    await ada.press(question, "Erase everything")
    await until(lambda: question["text"].startswith("Erased.\n"))
    assert runner.rows(ada) == []
