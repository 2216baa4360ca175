"""``mojimate rollback``"""

import typer


def rollback() -> None:
    """Return to the model version before the active one. A running bot notices."""
    from ..bot import Settings
    from ..bot.conversation.reports import describe_rollback
    from ..bot.conversation.translator import Translator
    from .retrain import rebuild

    typer.echo(describe_rollback(Translator(), Settings.load().versions.rollback()))
    rebuild()
