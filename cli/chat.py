"""``mojimate chat``"""


def chat() -> None:
    """Chat with the bot in this terminal, as its admin. Needs no token."""
    from ..bot import Settings
    from .terminal import converse

    converse(Settings.load())
