"""``mojimate rollback``"""

import typer

from ..bot import Settings
from ..bot.conversation.reports import describe_rollback
from ..bot.conversation.translator import Translator
from .retrain import rebuild


def rollback() -> None:
    """Return to the model version before the active one. A running bot notices."""
    settings = Settings.load()
    typer.echo(describe_rollback(Translator(), settings.versions.rollback()))
    rebuild(settings)
