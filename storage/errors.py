"""What can go wrong with the database."""


class StorageError(Exception):
    """Nothing was changed. ``str()`` is one line that holds no user's text and no password."""


class StorageBusyError(StorageError):
    """Somebody else is writing; the same call may succeed in a moment."""
