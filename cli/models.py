"""``mojimate models``"""

import typer


def models() -> None:
    """List the registered classifiers, and the versions learned from feedback."""
    from ..bot import Settings
    from ..bot.conversation.reports import describe_versions
    from ..bot.conversation.translator import Translator
    from ..classifiers import Registry

    settings = Settings.load()
    roles = {settings.classifier: "suggests the emoji", settings.sentiment: "tells the mood"}
    typer.echo("Classifiers")
    for name in dict.fromkeys([*Registry().names(), *roles]):
        typer.echo(f"  {name}  ({roles[name]})" if name in roles else f"  {name}")
    typer.echo()
    versions = settings.versions.all()
    serving = settings.load_suggester().version if settings.versions.active_name() else None
    typer.echo(describe_versions(Translator(), versions, serving))
