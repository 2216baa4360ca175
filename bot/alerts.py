"""What the admins are told unasked, from any thread."""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic

REPEAT_AFTER_SECONDS = 24 * 3600
MAX_UNTOLD = 8


@dataclass(frozen=True)
class Alert:
    key: str  # of its line in the catalogue
    values: Mapping[str, object] = field(default_factory=dict)
    known_to: int | None = None  # an admin who has been told already


class Alerts:
    def __init__(self) -> None:
        self._listener: Callable[[Alert], object] | None = None
        self._untold: deque[Alert] = deque(maxlen=MAX_UNTOLD)
        self._told: dict[str, float] = {}

    def listen(self, listener: Callable[[Alert], object] | None) -> None:
        """The listener also hears of what happened before it came."""
        self._listener = listener
        with suppress(IndexError):
            while listener:
                listener(self._untold.popleft())

    def tell(self, alert: Alert) -> None:
        self._untold.append(alert)
        self.listen(self._listener)

    def tell_once(self, key: str, **values: object) -> None:
        """For a trouble that lasts: it is told again only after a day."""
        if key not in self._told or monotonic() - self._told[key] > REPEAT_AFTER_SECONDS:
            self._told[key] = monotonic()
            self.tell(Alert(key, values))
