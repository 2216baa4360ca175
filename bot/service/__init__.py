"""The use cases, for any framework. Nothing here imports Telegram."""

from .records import Answer, Caller, RepeatedUpdateError
from .use_cases import Service

__all__ = ["Answer", "Caller", "RepeatedUpdateError", "Service"]
