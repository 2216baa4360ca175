"""Answers a batch of questions, each with its asker's memory. It runs in the batcher's thread."""

from contextlib import suppress

from ...classifiers import Doc, Memory, Request, Suggester, as_reaction, read
from ...classifiers.languages import default_language
from ...classifiers.ranking.paraphrase import LONGEST_TEXT, paraphrased
from ...classifiers.text.doc import key_of
from ...storage import Correction, Mode, Person, StorageError, Store, digest
from .records import Answer, Caller, Question

NO_CORRECTION: Correction = ((), None)


def wording(owner: int, key: str) -> int:
    """Finds a person's or a group's correction of a text again, and differs between owners."""
    return digest(owner, key)


def recall(store: Store, caller: Caller, key: str | None = None) -> Correction:
    """Load the caller, and return their correction of one wording."""
    caller.repeated = caller.receipt is not None and caller.receipt in store.receipts
    if caller.id is None:
        return NO_CORRECTION
    subject = None if key is None else wording(caller.id, key)
    caller.person, correction = store.people.recall(caller.id, subject)
    return correction


def answer_all(store: Store, suggester: Suggester, questions: list[Question]) -> list[Answer]:
    # Many languages borrow "happy birthday", and a channel or a host gives no language.
    docs = [
        read(one.text, hint=one.caller.language or default_language().code) for one in questions
    ]
    keys = [key_of(doc) or doc.text for doc in docs]
    exact, earlier = [NO_CORRECTION] * len(docs), [dict[str, Correction]() for _ in docs]
    if to_load := [(at, one) for at, one in enumerate(questions) if one.load]:
        with suppress(StorageError), store.database.reading():
            for at, one in to_load:
                exact[at], person = recall(store, one.caller, keys[at]), one.caller.person
                # Most people have no row, and so no corrections to look for.
                if one.personal and person and person.is_stored:
                    earlier[at] = store.people.corrected_texts(person.id, LONGEST_TEXT)
    suggester.refresh()
    requests = [
        # It may be the very text that the model failed on, and its answer is not wanted.
        Request(read("")) if one.caller.repeated else _request(suggester, one, doc, fixed, texts)
        for one, doc, fixed, texts in zip(questions, docs, exact, earlier, strict=True)
    ]
    asked = list(zip(questions, requests, keys, strict=True))
    plain = iter(suggester.answer([request for one, request, _ in asked if not one.decorating]))
    answers = []
    for one, request, key in asked:
        decoration = suggester.decoration(request, *one.decorating) if one.decorating else None
        suggestion = decoration.suggestion if decoration else next(plain)
        sober = one.sober or bool(one.context and suggestion.grave)
        answers.append(Answer(suggestion, key, suggester.version, sober, decoration, one.context))
    return answers


def _request(
    suggester: Suggester,
    question: Question,
    doc: Doc,
    correction: Correction,
    earlier: dict[str, Correction],
) -> Request:
    group, person = question.group, question.caller.person
    if not question.personal or person is None:
        person, correction = Person(0), NO_CORRECTION
    if (
        not any(correction)
        and (at := paraphrased(doc, list(earlier), suggester.encode)) is not None
    ):
        correction = list(earlier.values())[at]
    taught = {**person.taught, **{w: e for w, e in group.taught.items() if w not in person.taught}}
    if not question.personal and group.mode is not Mode.SUGGEST:
        # One that cannot be a reaction must not take the place of one that can.
        taught = {word: emoji for word, emoji in taught.items() if as_reaction(emoji)}
    banned = frozenset(group.banned + person.banned)
    memory = Memory(*correction, person.habits, person.skin_tone, taught, banned)
    return Request(
        doc, memory, read(question.context) if question.context else None, question.sober
    )
