"""``mojimate rollback``"""

import typer

from ..bot import Settings
from ..bot.conversation.reports import describe_outcome, describe_rollback
from ..bot.conversation.translator import Translator


def rollback() -> None:
    """Return to the model version before the active one. A running bot notices."""
    from ..bot.maintenance.retraining import retrain_now

    settings, say = Settings.load(), Translator()
    version = settings.versions.rollback()
    typer.echo(describe_rollback(say, version))
    if version and version.unlearned:
        outcome = retrain_now(settings, lambda stage: None, rebuild=True)
        if outcome.rebuilt:
            typer.echo(describe_outcome(say, outcome))
