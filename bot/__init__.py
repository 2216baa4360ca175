"""The conversation. ``install(application)`` puts it inside any python-telegram-bot application."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .settings import Settings, SettingsError

if TYPE_CHECKING:
    from .plugin import CommandClashError, Mojimate, install

__all__ = ["CommandClashError", "Mojimate", "Settings", "SettingsError", "install"]


def __getattr__(name: str) -> Any:
    # Telegram and SQLAlchemy take most of a second to import; `mojimate suggest` needs neither.
    if name in __all__:
        return getattr(import_module(".plugin", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
