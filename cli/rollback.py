"""``mojimate rollback``"""

import typer

from ..bot import Settings
from ..bot.catalogue import Voice
from ..bot.reports import describe_rollback


def rollback() -> None:
    """Return to the model version before the active one. A running bot notices."""
    typer.echo(describe_rollback(Voice(), Settings.load().versions.rollback()))
