"""``mojimate run``"""

import os
from typing import Annotated

import typer


def run(
    or_chat: Annotated[
        bool, typer.Option("--or-chat", help="Without a token, chat in this terminal instead.")
    ] = False,
) -> None:
    """Run the bot on Telegram: polling, or a webhook where one is configured."""
    # Between two batches, numpy's spare threads spin and take a quarter of the processor time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from ..bot import Settings
    from .chat import chat

    settings = Settings.load()
    if or_chat and settings.token is None:
        chat()
        return
    settings.require_token()

    from ..bot.standalone.run import run_until_stopped

    run_until_stopped(settings)
