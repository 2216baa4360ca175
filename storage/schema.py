"""Makes the tables, or brings those of an earlier release up to date."""

import sqlalchemy as sa

from .database import Database
from .errors import StorageError
from .tables import FORMAT, metadata, schema

MIGRATION_LOCK = 0x6D6F6A69


class OldFormatError(StorageError):
    def __init__(self, database: Database, found: str) -> None:
        super().__init__(
            f"The database {database} has format {found}, from an older Mojimate. The bot's next "
            f"start migrates it to format {FORMAT}: run `mojimate backup`, then start the bot."
        )


def prepare(database: Database, *, may_migrate: bool) -> None:
    if database.format_version() == str(FORMAT):
        return
    with database.careful() as connection:
        if not database.is_local:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        found = database.format_version()  # another process may have been quicker
        if found is None:
            metadata.create_all(connection)
            schema.create(connection, checkfirst=True)
            connection.execute(schema.insert(), {"version_num": str(FORMAT)})
        elif found in map(str, range(1, FORMAT)):
            if not may_migrate:
                raise OldFormatError(database, found)
            migrate(connection)
        elif found != str(FORMAT):
            raise StorageError(
                f"The database {database} has format {found}, from a newer Mojimate than this one "
                f"(format {FORMAT}): upgrade Mojimate. Nothing was changed."
            )


def migrate(connection: sa.Connection, to: str = "head") -> None:
    from alembic import command, config  # 7 MB that only an upgrade needs

    settings = config.Config(attributes={"connection": connection, "version_table": schema.name})
    settings.set_main_option("script_location", f"{__package__}:migrations")
    command.upgrade(settings, to)
