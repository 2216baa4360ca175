"""``mojimate retrain``"""

from dataclasses import replace
from typing import Annotated

import typer

from .lessons import describe_lesson


def retrain(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the lessons and the figures; change nothing.")
    ] = False,
) -> None:
    """Learn from the feedback that people have shared. A running bot notices."""
    from ..bot import Settings
    from ..bot.conversation.reports import describe_outcome
    from ..bot.conversation.translator import Translator
    from ..bot.maintenance import retraining

    say, run = Translator(), retraining.dry_run if dry_run else retraining.retrain_now
    outcome = run(Settings.load(), lambda stage: typer.echo(say(f"stage_{stage}"), err=True))
    # The chat's report has no room for every lesson, and no ids to type.
    report = describe_outcome(say, replace(outcome, promoted=not outcome.refusal, lessons=[]))
    if dry_run:
        typer.echo("A dry run: nothing has changed.")
        if not outcome.refusal:
            report = "The new model would pass the checks.\n" + report.partition("\n")[2]
    typer.echo(report)
    if outcome.lessons:
        typer.echo("\nNew lessons" if outcome.promoted else "\nLessons")
        typer.echo("\n".join(map(describe_lesson, outcome.lessons)))
    if any(lesson.state == "held" for lesson in outcome.lessons):
        typer.echo("A held lesson waits for `mojimate lessons approve ID`.")


def rebuild() -> None:
    """Learn the latest version again from its own rows, if it has been erased."""
    from ..bot import Settings
    from ..bot.conversation.reports import describe_outcome
    from ..bot.conversation.translator import Translator
    from ..bot.data_folder import RetrainRunningError
    from ..bot.maintenance.retraining import retrain_now

    settings = Settings.load()
    if settings.versions.awaiting_rebuild():
        try:
            outcome = retrain_now(settings, lambda stage: None, rebuild=True)
        except RetrainRunningError:
            typer.echo("A retrain or a backup is running: the bot rebuilds the version after it.")
        else:
            if outcome.rebuilt:
                typer.echo(describe_outcome(Translator(), outcome))
