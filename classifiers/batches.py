"""Splits work into batches whose memory is bounded, however long the texts are."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

BATCH_CHARACTERS = 8000
_COST_OF_ITEM = 30  # what even an empty text takes, in characters


def batches(items: Iterable[Item], length: Callable[[Item], int]) -> Iterator[list[Item]]:
    """In order. An item that is larger than a batch goes alone."""
    batch: list[Item] = []
    size = 0
    for item in items:
        cost = length(item) + _COST_OF_ITEM
        if batch and size + cost > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += cost
    if batch:
        yield batch
