"""The use cases, for any framework. Nothing here imports Telegram."""

from .records import Answer, Caller, Decorating, Question, RepeatedUpdateError
from .use_cases import Service

__all__ = ["Answer", "Caller", "Decorating", "Question", "RepeatedUpdateError", "Service"]
