"""``mojimate backup``"""

import shutil
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

POSTGRES_DUMP = "mojimate.dump"


def backup(
    folder: Annotated[
        Path | None, typer.Argument(help="A new folder; by default a dated one here.")
    ] = None,
) -> None:
    """Copy the database and the learned models as they are, safely while the bot runs."""
    from ..bot.data_folder import retrain_lock
    from ..bot.settings import DATABASE_FILE, Settings
    from ..classifiers import MojimateError
    from ..classifiers.atomic import replacing
    from ..storage.database import Database

    settings = Settings.load()
    folder = folder or Path(f"mojimate-backup-{datetime.now(UTC):%Y%m%d-%H%M%S}")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise MojimateError(f"{folder} exists already: name a new folder.")
    if isinstance(settings.database, Path) and not settings.database.exists():
        raise MojimateError(
            f"There is no database in {settings.data_dir}: is MOJIMATE_DATA_DIR the bot's?"
        )
    folder.parent.mkdir(parents=True, exist_ok=True)
    models = settings.data_dir / "models"
    # The copy gets its name only when complete, and no retrain changes the models meanwhile.
    with (
        retrain_lock(settings),
        closing(Database(settings.database)) as database,
        replacing(folder) as draft,
    ):
        draft.mkdir(mode=0o700)
        if models.is_dir():
            shutil.copytree(models, draft / models.name)
        database.backup(draft / (DATABASE_FILE if database.is_local else POSTGRES_DUMP))
    typer.echo(f"Backed up to {folder}")
