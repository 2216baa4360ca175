"""Text in, ranked labels out. Nothing here knows of Telegram or SQL."""

from .errors import ModelError, MojimateError, UnknownClassifierError
from .feedback.versions import Version, Versions
from .registry import Classifier, Registry
from .suggester import Suggester
from .text.chinese import to_traditional
from .text.doc import MAX_TEXT_LENGTH, Doc, message_key, read
from .text.emoji import REACTIONS, as_reaction, base_emoji, with_skin_tone
from .text.labels import MOODS, Label, parse_label
from .types import Amount, Decoration, Memory, Offer, Request, Sentiment, Status, Suggestion

Message = Doc  # the name in the example classifier of 0.1.0

__all__ = [
    "MAX_TEXT_LENGTH",
    "MOODS",
    "REACTIONS",
    "Amount",
    "Classifier",
    "Decoration",
    "Doc",
    "Label",
    "Memory",
    "Message",
    "ModelError",
    "MojimateError",
    "Offer",
    "Registry",
    "Request",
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
