"""``mojimate retrain``"""

import typer

from ..bot import Settings
from ..bot.conversation.reports import describe_outcome
from ..bot.conversation.translator import Translator


def retrain() -> None:
    """Learn from the feedback that people have shared. A running bot notices."""
    from ..bot.maintenance.retraining import retrain_now

    say = Translator()
    outcome = retrain_now(
        Settings.load(), progress=lambda stage: typer.echo(say(f"stage_{stage}"), err=True)
    )
    typer.echo(describe_outcome(say, outcome))
