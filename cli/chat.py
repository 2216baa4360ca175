"""``mojimate chat``"""


def chat() -> None:
    """Chat with the bot in this terminal, as its admin. Needs no token."""
    from ..bot import Settings
    from ..bot.data_folder import open_store
    from .terminal import converse

    settings = Settings.load()
    open_store(settings).close()  # refuses an old database, which the handlers would migrate
    converse(settings)
