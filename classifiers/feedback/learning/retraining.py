"""One retraining: sift the feedback, learn from it, pass the gate, promote."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from ...errors import ModelError
from ...languages import Language, default_language
from ...models.base import shipped
from ...ranking.findings import Findings
from ...registry import Registry
from ...suggester import Suggester
from ..learned import Learned
from ..lessons import Decisions
from ..versions import Version, Versions
from .gate import MAX_LOSS, Gate, people_to_hold_out, refusal
from .learner import learn
from .phrases import Phrases
from .records import Example, Report, SharedRow
from .sifting import Sifted
from .votes import Vote

MAX_EXAMPLES = 3
_LEAST_SHARE = 0.02


def _examples(rows: Mapping[SharedRow, Findings], gate: Gate, *models: Learned) -> list[Example]:
    """Only admins' own texts: the report must not show one person's messages to another."""
    own = {row.text: found for row, found in rows.items() if row.admin}
    return [
        Example(text, *([offer.emoji for offer in gate.answer(m, found).emoji] for m in models))
        for text, found in list(own.items())[:MAX_EXAMPLES]
    ]


def _languages_of(votes: Sequence[Vote]) -> frozenset[Language]:
    """Without the strays: among many short texts, some are taken for any language."""
    counts = Counter(vote.found.doc.languages[0] for vote in votes)
    main = [own for own, count in counts.items() if count >= _LEAST_SHARE * len(votes)]
    return frozenset(main or [default_language()])


def _served(version: Version | None, versions: Versions, base: Suggester) -> Learned:
    with suppress(ModelError):
        if version:
            return Learned.load(versions.folder / version.name, base.version)
    return Learned()


def retrain(
    rows: Iterable[SharedRow],
    versions: Versions,
    *,
    classifier: str = "emoji",
    sentiment: str = "sentiment",
    progress: Callable[[str], None] = lambda stage: None,
    again: Version | None = None,
    decisions: Decisions | None = None,
    dry_run: bool = False,
) -> Report:
    """Learn from consented feedback, oldest first. Nothing is written unless the gate opens.

    `again` is a version to rebuild. It has beaten its forerunner before, so it is only checked
    against the shipped model for harm.
    """
    progress("reading")
    decisions = versions.decisions() if decisions is None else decisions
    base = Suggester.load(classifier=classifier, sentiment=sentiment)
    version = None if again else versions.active()
    active, usable = _served(version, versions, base), Sifted(rows, base)
    # What the active version learned from rows that have since been replaced must be unlearned.
    has_learned = bool(version and version.rows)
    if not usable.votes and not has_learned:
        return Report(False, skipped=dict(usable.skipped), refusal="nothing_to_learn")

    progress("fitting")
    phrases = Phrases.sample(_languages_of(usable.votes))
    literal = (Registry().base_model(classifier) or shipped()).sense
    learned, rests_on = learn(usable.votes, phrases.known, base, literal)
    used = {row: found for row, found in usable.findings.items() if row in rests_on}
    skipped = dict(usable.skipped + Counter(too_few_people=len(usable.findings) - len(used)))
    if not used and not has_learned:
        return Report(False, skipped=skipped, refusal="nothing_to_learn")

    progress("checking")
    gate = Gate(base, phrases.tested)
    old = gate.score_phrases(active)
    learned, new = gate.tempered(learned.decided(decisions), old)
    before, after, reason = old.figures(), new.figures(), refusal(old, new)
    if used:
        before["feedback"] = gate.score_rows(active, used)
        after["feedback"] = gate.score_rows(learned, used)
    if not again and (absent := people_to_hold_out(usable.findings)):
        unseen = {row: found for row, found in usable.findings.items() if row.person in absent}
        # An active version that has learned from these people would be marking its own homework.
        is_fair = not (version and version.people & absent)
        before["held_out"] = gate.score_rows(active if is_fair else Learned(), unseen)
        others = [vote for vote in usable.votes if vote.row.person not in absent]
        of_the_rest = learn(others, phrases.known, base, literal)[0].decided(decisions)
        after["held_out"] = gate.score_rows(replace(of_the_rest, caution=learned.caution), unseen)
        if after["held_out"] < before["held_out"] - MAX_LOSS:
            reason = reason or "worse_on_feedback"

    name, lessons = None, list(learned.lessons)
    if reason is None and not dry_run:
        manifest, arrays = learned.saved()
        # Everybody whose rows were read: even a row that taught nothing was counted against a cue.
        people = sorted({row.person for row in usable.findings})
        facts = {"base": base.version, "rows": len(used), "figures": after, "people": people}
        facts |= manifest | {"row_ids": sorted(row.row_id for row in usable.findings)}
        name = versions.restore(again, facts, arrays) if again else versions.promote(facts, arrays)
        seen = {(lesson.id, lesson.state) for lesson in active.lessons}
        lessons = [lesson for lesson in lessons if (lesson.id, lesson.state) not in seen]
    examples = _examples(used, gate, active, learned)
    return Report(bool(name), name, len(used), skipped, reason, before, after, examples, lessons)
