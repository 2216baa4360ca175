"""``mojimate retrain``"""

import typer

from ..bot import Settings
from ..bot.catalogue import Voice
from ..bot.reports import describe_outcome


def retrain() -> None:
    """Learn from the feedback that people have shared. A running bot notices."""
    from ..bot.retraining import retrain_now

    say = Voice()
    outcome = retrain_now(
        Settings.load(), progress=lambda stage: typer.echo(say(f"stage_{stage}"), err=True)
    )
    typer.echo(describe_outcome(say, outcome))
