"""Turns votes into lessons: terms first, then whole messages, then tastes from what is left."""

from collections import defaultdict
from collections.abc import Sequence

from ...models.heads import Mlp
from ...suggester import Suggester
from ...text.doc import read
from ...text.labels import MOODS
from ...types import Request
from ..cues import SHORTEST_CLOSE, MessageCue, TermCue
from ..learned import Learned
from ..lessons import Concern, Kind, Lesson, lesson_id
from ..senses import Sense
from ..tastes import Gains, Taste, is_fitting
from ..terms import NEGATED, content_words
from .concerns import can_demean, concern
from .phrases import Known
from .records import SharedRow
from .senses import fit_sense
from .tastes import find_tastes
from .terms import find_terms
from .votes import Vote, backed_labels, by_admins, recurs

_Cue = TermCue | MessageCue | Taste
_SITUATIONS_NAMED = 3


class _Learner:
    def __init__(self, base: Suggester, literal: Mlp) -> None:
        self._base, self._reader, self._literal = base, base.reader, literal
        self.lessons: list[Lesson] = []
        self.terms: list[TermCue] = []
        self.messages: list[MessageCue] = []
        self.senses: dict[str, Sense] = {}
        self.tastes: list[Taste] = []
        self.used: set[SharedRow] = set()
        self._explained: dict[Vote, TermCue] = {}
        self._trusted: set[TermCue] = set()
        self._repeated: set[Vote] = set()

    def _add(
        self, cue: _Cue, kind: Kind, wording: str, votes: Sequence[Vote], reason: Concern | None
    ) -> None:
        people, rows = len({v.row.person for v in votes}), [v.row.row_id for v in votes]
        self.lessons.append(Lesson(cue.lesson, kind, wording, cue.label, people, rows, reason))
        self.used.update(vote.row for vote in votes)

    def learn_terms(self, votes: Sequence[Vote], known: Sequence[Known]) -> None:
        for cue, backers in find_terms(votes, known).items():
            reason = None
            if recurs(by_admins(backers)):
                self._trusted.add(cue)
            else:
                alone = read(cue.term.replace(NEGATED, ""), hint=backers[0].found.doc.language)
                (found,) = self._base.find([Request(alone)])
                reason = concern(cue.label, found, backers, self._reader)
            self._add(cue, "term", cue.term, backers, reason)
            self.terms.append(cue)
            self._explained = dict.fromkeys(backers, cue) | self._explained
            if sense := fit_sense(cue, backers, self._reader, self._literal):
                self.senses[cue.lesson] = sense

    def learn_messages(self, votes: Sequence[Vote]) -> None:
        by_message = defaultdict(list)
        for vote in votes:
            by_message[vote.digest].append(vote)
        for same in by_message.values():
            for place, (label, _, backers) in enumerate(backed_labels(same)):
                self._learn_message(label, backers, is_first=not place)

    def _learn_message(self, label: str, votes: Sequence[Vote], is_first: bool) -> None:
        vote, is_trusted = votes[0], bool(by_admins(votes))
        term, words = self._explained.get(vote), sorted(content_words(vote.found.doc))
        # A decision about a term covers the messages that taught it, unless an admin gave one.
        if term and term.label == label and (term in self._trusted or not is_trusted):
            self.messages.append(MessageCue(term.lesson, label, vote.digest))
            return
        words = words if is_first and len(words) >= SHORTEST_CLOSE else []
        # Or a made-up word would get a message past the check, and its neighbours with it.
        rare = [] if is_trusted else [w for w in words if not self._reader.ngrams.knows(w)]
        cue = MessageCue(lesson_id("message", vote.digest, label), label, vote.digest, words, rare)
        reason = None if is_trusted else concern(label, vote.found, votes, self._reader)
        self._add(cue, "message", vote.row.text, votes, reason)
        self.messages.append(cue)
        self._repeated.update(v for v in votes if not is_fitting(label, v.found))

    def learn_tastes(self, votes: Sequence[Vote]) -> Gains | None:
        """An emoji that a term or its message explains says nothing of people's taste elsewhere."""
        left = [v for v in votes if v not in self._explained and v not in self._repeated]
        tastes, gains = find_tastes(left, self._reader)
        for taste, backers in tastes:
            reason: Concern | None = "overturns" if taste.may_overturn else None
            reason = "demeaning" if can_demean(taste.label) else reason
            wording = f"{', '.join(taste.situations[:_SITUATIONS_NAMED])} ({taste.language})"
            is_trusted = recurs(by_admins(backers))
            self._add(taste, "taste", wording, backers, None if is_trusted else reason)
            self.tastes.append(taste)
        return gains


def learn(
    votes: Sequence[Vote], known: Sequence[Known], base: Suggester, literal: Mlp
) -> tuple[Learned, set[SharedRow]]:
    """A candidate, and the rows that it rests on."""
    learner = _Learner(base, literal)
    emoji, moods = ([v for v in votes if (v.labels[0] in MOODS) == m] for m in (False, True))
    for own in (emoji, moods):
        learner.learn_terms(own, known)
        learner.learn_messages(own)
    gains = learner.learn_tastes(emoji)
    parts = learner.lessons, learner.terms, learner.messages, learner.senses, learner.tastes
    return Learned("candidate", *parts, gains), learner.used
