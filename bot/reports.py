"""Retraining, versions and use in plain words, for the admin's chat and the command line."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..classifiers import Version
from ..storage import Stats
from .catalogue import Voice

MAX_EXCERPT = 40


@dataclass(frozen=True)
class Outcome:
    """What a retrain did: the learning's report, as JSON carries it between processes."""

    waiting: int  # corrections whose authors have not agreed to share them
    promoted: bool = False
    version: str | None = None
    used: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    refusal: str | None = "nothing_to_learn"
    before: dict[str, float] = field(default_factory=dict)
    after: dict[str, float] = field(default_factory=dict)
    examples: list[dict[str, Any]] = field(default_factory=list)


def excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_EXCERPT else line[: MAX_EXCERPT - 1] + "…"


def describe_outcome(say: Voice, outcome: Outcome) -> str:
    skipped = {reason: count for reason, count in outcome.skipped.items() if count}
    if outcome.promoted:
        lines = [say("retrain_promoted", version=outcome.version)]
    elif outcome.refusal == "nothing_to_learn" and not skipped and not outcome.used:
        lines = [say("retrain_no_feedback")]
    else:
        lines = [say(f"refusal_{outcome.refusal}")]
    if outcome.used or skipped:
        lines.append(say("retrain_used", count=outcome.used))
    lines += [say(f"skipped_{reason}", count=count) for reason, count in skipped.items()]
    if outcome.waiting or outcome.refusal == "nothing_to_learn":
        lines.append(say("retrain_waiting", count=outcome.waiting))
    if outcome.after:
        lines += ["", say("retrain_figures")]
    for name, after in outcome.after.items():
        values = [outcome.before[name], after] if name in outcome.before else [after]
        lines.append(_figure(say, name, *values))
    for example in outcome.examples:
        lines += ["", say("quoted", text=excerpt(example["text"]))]
        lines += [
            say(f"example_{key}", emoji=" ".join(example[key])) for key in ("before", "after")
        ]
    return "\n".join(lines)


def describe_versions(say: Voice, versions: Sequence[Version], serving: str | None) -> str:
    """``serving`` is the version that answers, which is not the active one if that is unusable."""
    lines = [say("versions")]
    for version in versions:
        line = say("version", name=version.name, date=version.created, rows=version.rows)
        state = say("in_use" if version.name == serving else "unusable")
        lines.append(line + (state if version.active else ""))
        lines += ["    " + _figure(say, name, value) for name, value in version.figures.items()]
    learned = any(version.name == serving for version in versions)
    lines.append(say("version_shipped") + ("" if learned else say("in_use")))
    return "\n".join(lines)


def describe_rollback(say: Voice, active: Version | None) -> str:
    return say("rolled_back", name=active.name) if active else say("rolled_back_to_shipped")


def describe_stats(say: Voice, stats: Stats) -> str:
    lines = [
        say("stats_use", today=stats.shown_today, week=stats.shown_this_week),
        say("stats_people", people=stats.people, sharing=stats.sharing, groups=stats.groups),
    ]
    if stats.versions:
        lines += ["", say("stats_versions")]
    for use in stats.versions:
        share = use.taken / use.shown
        counts = {"shown": use.shown, "taken": use.taken, "corrected": use.corrected}
        lines.append(say("stats_version", name=use.version, share=share, **counts))
    if stats.corrections:
        lines += ["", say("stats_corrections")]
    for suggested, wanted, count in stats.corrections:
        lines.append(f"{_label(say, suggested)} → {_label(say, wanted)} ×{count}")
    return "\n".join(lines)


def _label(say: Voice, emoji_or_mood: str) -> str:
    return say(f"mood_{emoji_or_mood}") if emoji_or_mood.isalpha() else emoji_or_mood


def _figure(say: Voice, name: str, *values: float) -> str:
    pattern = "{:.0f}" if name == "tact_lapses" else "{:.1f}%"
    return say(f"figure_{name}", value=" → ".join(map(pattern.format, values)))
