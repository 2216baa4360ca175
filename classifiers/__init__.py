"""Text in, ranked labels out. Nothing here knows of Telegram or SQL."""

from .chinese import to_traditional
from .errors import ModelError, MojimateError, UnknownClassifierError
from .labels import MOODS, Label, parse_label
from .registry import Classifier, Registry
from .suggester import Suggester
from .suggestion import Memory, Offer, Sentiment, Status, Suggestion
from .symbols import REACTIONS, as_reaction, base_emoji, with_skin_tone
from .text import MAX_TEXT_LENGTH, Message, message_key, read
from .versions import Version, Versions

__all__ = [
    "MAX_TEXT_LENGTH",
    "MOODS",
    "REACTIONS",
    "Classifier",
    "Label",
    "Memory",
    "Message",
    "ModelError",
    "MojimateError",
    "Offer",
    "Registry",
    "Sentiment",
    "Status",
    "Suggester",
    "Suggestion",
    "UnknownClassifierError",
    "Version",
    "Versions",
    "as_reaction",
    "base_emoji",
    "message_key",
    "parse_label",
    "read",
    "to_traditional",
    "with_skin_tone",
]
