"""Retraining, versions and use in plain words, for the admin's chat and the command line."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate
from typing import TYPE_CHECKING

from ...classifiers import Version
from ...classifiers.feedback.lessons import Lesson
from ...storage import MoodDay, Stats, Way, WeekUse
from .translator import Translator

if TYPE_CHECKING:  # `mojimate --help` imports this module, and needs no SQLAlchemy
    from ..maintenance.retraining import Outcome

MAX_EXCERPT = 40
MAX_LESSONS = 15
BAR_WIDTH = 8
MOOD_SQUARES = {"positive": "🟩", "neutral": "⬜", "negative": "🟥"}
MAX_FEELINGS = 5


def excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_EXCERPT else line[: MAX_EXCERPT - 1] + "…"


def describe_outcome(say: Translator, outcome: "Outcome") -> str:
    if outcome.rebuilt:
        return say(outcome.rebuild_key, name=outcome.rebuilt, count=outcome.used)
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
    if outcome.promoted and outcome.lessons:
        listed = sorted(outcome.lessons, key=lambda one: (one.state != "held", -one.people))
        lines += ["", say("new_lessons", count=len(listed))]
        lines += [f"• {describe_lesson(say, lesson)}" for lesson in listed[:MAX_LESSONS]]
        lines += ["…"] * (len(listed) > MAX_LESSONS)
        if held := sum(lesson.state == "held" for lesson in listed):
            lines.append(say("lessons_wait", count=held))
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


def describe_lesson(say: Translator, lesson: Lesson) -> str:
    cue = say("lesson_taste" if lesson.kind == "taste" else "quoted", text=excerpt(lesson.cue))
    state = f"held_{lesson.concern}" if lesson.state == "held" else lesson.state
    label = _label(say, lesson.label)
    return say("lesson", cue=cue, label=label, people=lesson.people, state=say(f"lesson_{state}"))


def describe_versions(say: Translator, versions: Sequence[Version], serving: str | None) -> str:
    """``serving`` is the version that answers, which is not the active one if that is unusable."""
    lines = [say("versions")]
    for version in versions:
        line = say("version", name=version.name, date=version.created, rows=version.rows)
        if version.unlearned:
            line += say("to_be_rebuilt")
        elif version.active:
            line += say("in_use" if version.name == serving else "unusable")
        lines.append(line)
        lines += ["    " + _figure(say, name, value) for name, value in version.figures.items()]
    learned = any(version.name == serving for version in versions)
    lines.append(say("version_shipped") + ("" if learned else say("in_use")))
    return "\n".join(lines)


def describe_rollback(say: Translator, active: Version | None) -> str:
    if active is None:
        return say("rolled_back_to_shipped")
    return say("rolled_back_rebuilding" if active.unlearned else "rolled_back", name=active.name)


def describe_stats(say: Translator, stats: Stats) -> str:
    lines = [
        say("stats_use", today=stats.shown_today, week=stats.shown_this_week),
        say("stats_people", people=stats.people, sharing=stats.sharing, groups=stats.groups),
    ]
    if stats.weeks:
        lines += ["", say("stats_weeks"), *(_week(say, use) for use in stats.weeks)]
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


def describe_mood(say: Translator, period: Sequence[date], days: Mapping[date, MoodDay]) -> str:
    if not days:
        return say("chart_empty", days=len(period))
    lines = [say("chart", days=len(period))]
    lines += [f"{day:%m-%d} {_bar(days[day].moods)}" for day in period if day in days]
    lines.append("  ".join(f"{sign} {say(f'mood_{mood}')}" for mood, sign in MOOD_SQUARES.items()))
    if feelings := sum((day.feelings for day in days.values()), Counter[str]()):
        commonest = "  ".join(f"{emoji} {n}" for emoji, n in feelings.most_common(MAX_FEELINGS))
        lines.append(say("chart_feelings", feelings=commonest))
    return "\n".join(lines)


def _bar(moods: Counter[str]) -> str:
    total, bar = moods.total(), ""
    for sign, so_far in zip(
        MOOD_SQUARES.values(), accumulate(moods[m] for m in MOOD_SQUARES), strict=True
    ):
        bar = bar.ljust(round(BAR_WIDTH * so_far / total), sign)
    return f"{bar} {total}"


def _week(say: Translator, use: WeekUse) -> str:
    ways = ", ".join(say(f"way_{way}", count=use.shown[way]) for way in Way if way in use.shown)
    offered = max(1, sum(times for way, times in use.shown.items() if way.can_be_taken))
    taken, corrected = (min(1, count / offered) for count in (use.taken, use.corrected))
    return say(
        "stats_week", date=use.week, people=use.people, ways=ways, taken=taken, corrected=corrected
    )


def _label(say: Translator, emoji_or_mood: str) -> str:
    return say(f"mood_{emoji_or_mood}") if emoji_or_mood.isalpha() else emoji_or_mood


def _figure(say: Translator, name: str, *values: float) -> str:
    pattern = "{:.0f}" if name == "tact_lapses" else "{:.1f}%"
    return say(f"figure_{name}", value=" → ".join(map(pattern.format, values)))
