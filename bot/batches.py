"""Messages that arrive together are classified together, at a fraction of the cost for each."""

import asyncio
from contextlib import suppress

from ..classifiers import Doc, Suggester
from ..classifiers.ranking.selection import Findings


class Batches:
    """A batch is what one turn of the event loop brings, so a lone message waits for nothing."""

    def __init__(self, suggester: Suggester) -> None:
        self._suggester = suggester
        self._filling: dict[Doc, Findings | None] = {}

    async def find(self, message: Doc) -> Findings:
        batch = self._filling
        batch[message] = None
        await asyncio.sleep(0)
        if batch is self._filling:
            self._filling = {}
            self._suggester.refresh()
            if len(batch) > 1:
                with suppress(Exception):  # each then tries alone, and only the culprit fails
                    batch.update(zip(list(batch), self._suggester.find(list(batch)), strict=True))
        return batch[message] or self._suggester.find([message])[0]
