"""``mojimate run``"""

from ..bot import Settings


def run() -> None:
    """Run the bot on Telegram: polling, or a webhook where one is configured."""
    settings = Settings.load()
    settings.require_token()

    from ..bot.standalone import run_until_stopped

    run_until_stopped(settings)
