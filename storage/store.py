"""The one way in."""

from pathlib import Path
from typing import Self

from .asks import Asks
from .chores import Chores
from .database import Database
from .feedback import FeedbackTable
from .groups import Groups
from .people import People
from .statistics import Statistics


class Store:
    """Opens a SQLite file or a database URL, and brings its tables up to date.

    Safe to share between threads. Any call can raise ``StorageError``.
    """

    def __init__(self, location: str | Path) -> None:
        self.database = Database(location)
        try:
            self.database.migrate()
        except BaseException:
            self.close()
            raise
        self.asks = Asks(self.database)
        self.chores = Chores(self.database)
        self.feedback = FeedbackTable(self.database)
        self.groups = Groups(self.database)
        self.people = People(self.database)
        self.statistics = Statistics(self.database)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
