"""``install`` puts Mojimate inside a python-telegram-bot application; ``Service`` needs none."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .settings import Settings, SettingsError

if TYPE_CHECKING:
    from .plugin import CommandClashError, Mojimate, install
    from .service import Service

__all__ = ["CommandClashError", "Mojimate", "Service", "Settings", "SettingsError", "install"]


def __getattr__(name: str) -> Any:
    # Telegram and SQLAlchemy take most of a second to import; `mojimate suggest` needs neither.
    if name in __all__:
        return getattr(
            import_module(".service" if name == "Service" else ".plugin", __name__), name
        )
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
