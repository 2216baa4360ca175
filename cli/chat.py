"""``mojimate chat``"""

from ..bot import Settings


def chat() -> None:
    """Chat with the bot in this terminal, as its admin. Needs no token."""
    from .terminal import converse

    converse(Settings.load())
