"""An admin's review of what was learned, for the chat and the command line alike."""

from dataclasses import replace

from ...classifiers import MojimateError, Versions
from ...classifiers.feedback.lessons import Lesson, is_lesson_id
from ...storage import Store
from .withdrawals import own_rows

MAX_EXAMPLES = 3
_ORDER = ("held", "live", "rejected")


class Lessons:
    """Every method blocks on the disk, and raises ``MojimateError`` for an unknown id or number.

    People go by the numbers of the export, never by their ids.
    """

    def __init__(self, store: Store, versions: Versions) -> None:
        self._store, self._versions, self._tables = store, versions, store.lessons

    def all(self) -> list[Lesson]:
        """Those of the version in use: held, then live, then rejected; the most backed first."""
        version, decisions = self._versions.active(), self._tables.decisions()
        saved = version.lessons if version else ()
        texts = self._tables.shared_rows(one.rows[0] for one in saved if not one.cue)
        lessons = [
            replace(one, cue=one.cue or texts[one.rows[0]][1], approved=decisions.get(one.id))
            for one in saved
            if one.cue or one.rows[0] in texts
        ]
        return sorted(lessons, key=lambda one: (_ORDER.index(one.state), -one.people))

    def get(self, lesson_id: str) -> Lesson:
        if found := next((lesson for lesson in self.all() if lesson.id == lesson_id), None):
            return found
        raise MojimateError(f"The version in use has no lesson {lesson_id}.")

    def examples(self, lesson: Lesson) -> list[str]:
        """A few of the sentences that taught it, of those that are still shared."""
        rows = self._tables.shared_rows(lesson.rows).values()
        return list(dict.fromkeys(text for _, text in rows))[:MAX_EXAMPLES]

    def authors(self, *lessons: Lesson) -> list[list[int]]:
        """For each lesson, the numbers of those who taught it."""
        rows = self._tables.shared_rows({row for lesson in lessons for row in lesson.rows})
        numbers = self._tables.numbers()
        people = ({rows[row][0] for row in lesson.rows if row in rows} for lesson in lessons)
        return [sorted(numbers[person] for person in own & numbers.keys()) for own in people]

    def approve(self, lesson_id: str) -> None:
        """It is served from the next message on. The id may come from a dry run."""
        self._decide(lesson_id, True)

    def reject(self, lesson_id: str) -> None:
        """It is served no more, whichever version learns it."""
        self._decide(lesson_id, False)

    def block(self, *numbers: int) -> None:
        """No retrain reads their rows, and the versions that have are erased at once.

        The housekeeping rebuilds the version in use; ``erase_soon`` has it start now.
        """
        people = {number: person for person, number in self._tables.numbers().items()}
        if unknown := set(numbers) - people.keys() - set(self.blocked()):
            raise MojimateError(f"Nobody who shares feedback has the number {min(unknown)}.")
        for number in people.keys() & numbers:
            self._tables.block(people[number], number)
        self.enforce()

    def unblock(self, number: int) -> None:
        """Their rows count again from the next retrain on."""
        if not self._tables.unblock(number):
            raise MojimateError(f"Person {number} is not blocked.")

    def blocked(self) -> list[int]:
        return self._tables.blocked_numbers()

    def enforce(self) -> None:
        """Bring the versions in line with the database, also after a crash between the two."""
        with self._store.database.careful():  # of two admins, the later one's copy must be the last
            self._versions.set_decisions(self._tables.decisions())
        blocked = self._tables.blocked_people()
        for version in self._versions.all() if blocked else ():
            if version.people & blocked:
                rows = own_rows(version, self._store)
                left = {row.id: row.person for row in rows if row.person not in blocked}
                self._versions.unlearn(version, left)

    def _decide(self, lesson_id: str, approved: bool) -> None:
        if not is_lesson_id(lesson_id):
            raise MojimateError(f"There is no lesson {lesson_id}: `mojimate lessons` lists them.")
        self._tables.decide(lesson_id, approved)
        self.enforce()
