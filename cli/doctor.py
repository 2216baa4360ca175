"""``mojimate doctor``"""

import typer


def doctor() -> None:
    """Check the token, BotFather's settings, the database and the model, and say what to fix."""
    from ..bot import Settings
    from ..bot.standalone.doctor import Grade, check_up

    findings = check_up(Settings.load())
    for finding in findings:
        typer.echo(f"{finding.grade:<5} {finding.topic}: {finding.text}")
    if any(finding.grade is Grade.FAIL for finding in findings):
        raise typer.Exit(1)
