"""Erases what versions learned from rows that were taken back, or on an earlier shipped model."""

from collections.abc import Iterator
from datetime import timedelta

from ...classifiers import Suggester, Version, Versions
from ...storage import Chore, Feedback, Store


def own_rows(version: Version, store: Store) -> Iterator[Feedback]:
    """Those of a version's rows that are still shared. One that was replaced since is too."""
    # 0.1.0 recorded only the people, and the time to the second.
    made = version.created + timedelta(seconds=1)
    for row in store.feedback.shared(replaced=True):
        if version.row_ids is None:
            if row.person in version.people and row.created < made:
                yield row
        elif row.id in version.row_ids:
            yield row


def apply_withdrawals(versions: Versions, store: Store) -> list[int]:
    """Returns the chores that this covers.

    Only the holder of the retrain lock may finish those chores: a retrain under way has read
    the rows already, and must find the chores again when it ends.
    """
    due = store.chores.due(Chore.WITHDRAW)
    if due:
        versions.delete_unreadable()  # they cannot show that they are free of those rows
        for version in versions.all():
            if not version.people.isdisjoint(due.values()):
                left = _authors(version, store)
                if left.keys() != version.row_ids:
                    versions.unlearn(version, left)
    return list(due)


def unlearn_outdated(versions: Versions, store: Store, suggester: Suggester) -> None:
    shipped = suggester.with_learned(None).version
    for version in versions.all():
        # A version without a list of its rows may hold some that were undone, or typed inline.
        if version.row_ids is None or version.base != shipped:
            versions.unlearn(version, _authors(version, store))


def _authors(version: Version, store: Store) -> dict[int, int]:
    return {row.id: row.person for row in own_rows(version, store)}
