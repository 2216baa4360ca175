"""Connections, transactions and upkeep: all that differs between SQLite and PostgreSQL."""

import os
import sqlite3
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import sqlalchemy as sa
from filelock import FileLock, Timeout
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from .errors import StorageBusyError, StorageError
from .tables import metadata, schema

BUSY_TIMEOUT_SECONDS = 5
CHECKPOINT_ATTEMPTS = 20
CHECKPOINT_PAUSE_SECONDS = 0.05
QUICK_POSTGRES_TIMEOUT_MS = 50
POSTGRES_LOCK_NOT_AVAILABLE = "55P03"

Values = Mapping[str, Any] | None


class Database:
    """One database, reached in two ways.

    A *careful* transaction waits for its turn and is on the disk when it returns. A *quick* one
    serves a suggestion: it does not wait for another program, and survives a crash but not a power
    cut. A transaction that is begun inside another, in the same thread, is part of that one.
    """

    def __init__(self, location: str | Path) -> None:
        self.url = _url(location)
        self.is_local = self.url.get_backend_name() == "sqlite"
        if self.is_local:
            _create_private_file(Path(str(self.url.database)))
            self._careful, self._quick = (_sqlite_engine(self.url, quick=q) for q in (False, True))
        else:
            self._careful = self._quick = _postgres_engine(self.url)
        self._open = threading.local()
        # A scrub can outlast the busy timeout; our own writers wait for it instead of failing.
        self._writer = threading.Lock()
        # Before 3.51.3, SQLite can lose a write that meets another connection's checkpoint. Both
        # happen only under this lock, which the command line's processes take too.
        self._file_lock = FileLock(f"{self.url.database}-lock", mode=0o600)

    def __str__(self) -> str:
        if self.is_local:
            return str(self.url.database)
        return self.url.set(query={}).render_as_string(hide_password=True)

    def insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that can say what to do on a conflict."""
        return sqlite.insert(table) if self.is_local else postgresql.insert(table)

    def upsert(self, table: sa.Table, but: str = "") -> sa.Insert:
        insert = self.insert(table)
        values = {c.name: insert.excluded[c.name] for c in table.columns if not c.primary_key}
        values.pop(but, None)
        return insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)

    def format_version(self) -> str | None:
        with self.reading() as connection:
            is_made = sa.inspect(connection).has_table(schema.name)
            return connection.scalar(schema.select()) if is_made else None

    def careful(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction(writes=True, quick=False)

    def quick(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction(writes=True, quick=True)

    def reading(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction(writes=False, quick=False)

    def rows(self, query: sa.Executable, values: Values = None) -> Sequence[sa.Row[Any]]:
        with self.reading() as connection:
            return connection.execute(query, values).all()

    def scalar(self, query: sa.Executable, values: Values = None) -> Any:
        with self.reading() as connection:
            return connection.scalar(query, values)

    def write(self, statement: sa.Executable, values: Values = None, *, quick: bool = False) -> int:
        """Returns how many rows it changed."""
        with self._transaction(writes=True, quick=quick) as connection:
            return connection.execute(statement, values).rowcount

    def check(self) -> None:
        """Raise unless the database is intact and takes a write."""
        self.write(schema.update().values(version_num=schema.c.version_num))
        if self.is_local and self.scalar(sa.text("PRAGMA quick_check(1)")) != "ok":
            raise StorageError(f"The database {self} is damaged: restore a backup.")

    def scrub(self) -> None:
        """Rewrite the tables, so that no free page or gap in a page holds a deleted row."""
        if self.is_local:
            with self._sole_writer(quick=False), self._connect(self._careful) as connection:
                connection.exec_driver_sql("VACUUM")
            self.empty_log()
            return
        for table in metadata.tables:
            # VACUUM FULL does the same, but not in a transaction, so not with a lock timeout.
            self.write(sa.text(f"CLUSTER {table} USING {table}_pkey"))

    def empty_log(self) -> None:
        """SQLite's write-ahead log holds old copies of pages. PostgreSQL recycles its own."""
        if not self.is_local:
            return
        # A checkpoint that waited for readers by itself would keep every writer out meanwhile.
        for _ in range(CHECKPOINT_ATTEMPTS):
            with self._sole_writer(quick=False), self._connect(self._quick) as connection:
                if not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    return
            time.sleep(CHECKPOINT_PAUSE_SECONDS)
        raise StorageBusyError(f"The log of the database {self} is still in use.")

    def backup(self, file: Path) -> None:
        """Write a consistent copy: a SQLite file, or an archive for ``pg_restore``."""
        file.touch(mode=0o600, exist_ok=False)
        if self.is_local:
            with self.reading() as connection:
                connection.exec_driver_sql("VACUUM INTO ?", (str(file),))
            with file.open("r+b") as written:
                os.fsync(written.fileno())
            return
        # On a command line, every user of the machine could read the password.
        url, options = self.url, dict(self.url.query)
        secret = options.pop("password", url.password)
        password = {"PGPASSWORD": str(secret)} if secret else {}
        bare = sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database)
        # SQLAlchemy would write a space in an option as +, which libpq takes literally.
        address = f"{bare.render_as_string()}?{urlencode(options, doseq=True, quote_via=quote)}"
        dump = ["pg_dump", "--format=custom", "--table=mojimate_*", f"--file={file}"]
        try:
            subprocess.run(
                [*dump, "--no-password", address],
                env=os.environ | password,
                capture_output=True,
                text=True,
                check=True,
            )
        except FileNotFoundError:
            raise StorageError("pg_dump is missing: install PostgreSQL's client.") from None
        except subprocess.CalledProcessError as error:
            raise StorageError(" ".join(error.stderr.split())) from None

    def close(self) -> None:
        self._quick.dispose()
        self._careful.dispose()

    @contextmanager
    def _transaction(self, *, writes: bool, quick: bool) -> Iterator[sa.Connection]:
        if outer := getattr(self._open, "connection", None):
            yield outer
            return
        engine = self._quick if quick else self._careful
        lock = self._sole_writer(quick=quick) if writes else nullcontext()
        with lock, self._connect(engine) as connection:
            if not self.is_local:
                # For one transaction: PgBouncer refuses startup options, and shares sessions.
                patience = QUICK_POSTGRES_TIMEOUT_MS if quick else BUSY_TIMEOUT_SECONDS * 1000
                hurry = "; SET LOCAL synchronous_commit = off" * quick
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = {patience}{hurry}")
            elif writes and not quick:
                # Left to itself, the driver would start the transaction only at the first write.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            self._open.connection = connection
            try:
                yield connection
            finally:
                self._open.connection = None
            connection.commit()

    @contextmanager
    def _sole_writer(self, *, quick: bool) -> Iterator[None]:
        with self._writer, ExitStack() as held:
            try:
                if self.is_local:
                    patience = 0 if quick else BUSY_TIMEOUT_SECONDS
                    held.enter_context(self._file_lock.acquire(patience, poll_interval=0.005))
            except Timeout:
                raise StorageBusyError(f"The database {self} is locked.") from None
            except OSError as error:
                raise StorageError(f"The database {self} has no lock: {error.strerror}.") from None
            yield

    @contextmanager
    def _connect(self, engine: sa.Engine) -> Iterator[sa.Connection]:
        try:
            with engine.connect() as connection:
                yield connection
        except SQLAlchemyError as error:
            cause = error.orig if isinstance(error, DBAPIError) else None
            # Only the driver's first line: the rest can quote the row.
            reason = str(cause or type(error).__name__).splitlines()[0]
            busy = (
                getattr(cause, "sqlite_errorname", "").startswith("SQLITE_BUSY")
                or getattr(cause, "sqlstate", None) == POSTGRES_LOCK_NOT_AVAILABLE
            )
            kind = StorageBusyError if busy else StorageError
            raise kind(f"The database {self} cannot be used: {reason}.") from None


def _url(location: str | Path) -> sa.URL:
    if isinstance(location, Path):
        return sa.URL.create("sqlite", database=str(location))
    try:
        url = sa.make_url(location)
    except (ArgumentError, ValueError):
        url = sa.URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise StorageError(
        "MOJIMATE_DATABASE_URL is not usable: give sqlite:///path/to/file.db or "
        "postgresql://user:password@host/database."
    )


def _create_private_file(file: Path) -> None:
    # SQLite gives its log files the same permissions. An existing file must not be opened here:
    # closing it would drop the locks that this process's other connections hold on it.
    try:
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise StorageError(f"The database {file} cannot be made: {error.strerror}.") from None


def _sqlite_engine(url: sa.URL, *, quick: bool) -> sa.Engine:
    engine = sa.create_engine(url, hide_parameters=True)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: object) -> None:
        connection.executescript(
            f"""
            PRAGMA busy_timeout = {0 if quick else BUSY_TIMEOUT_SECONDS * 1000};
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = {"NORMAL" if quick else "FULL"};
            PRAGMA secure_delete = ON;
            PRAGMA temp_store = MEMORY;  -- or VACUUM would copy people's text to /tmp
            """
        )

    return engine


def _postgres_engine(url: sa.URL) -> sa.Engine:
    try:
        return sa.create_engine(
            url,
            hide_parameters=True,
            pool_pre_ping=True,
            # A prepared statement would be missing from the next session that a pooler hands out.
            connect_args={"connect_timeout": BUSY_TIMEOUT_SECONDS, "prepare_threshold": None},
        )
    except ImportError:
        raise StorageError(
            "PostgreSQL needs the postgres extra: in the checkout, pip install '.[postgres]'."
        ) from None
