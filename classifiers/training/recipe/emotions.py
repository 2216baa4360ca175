"""What the labels of the public corpora say about a text's mood and situation."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set

_MOOD_LABELS = {
    "positive": "positive happy happiness like joy optimism amusement excitement love pride "
    "admiration gratitude relief caring speech",
    "neutral": "neutral none no-emotion curiosity",
    "negative": "negative angry anger sad sadness fear disgust nervousness remorse embarrassment "
    "disappointment grief annoyance disapproval shame guilt boredom stress",
}
_MOOD_OF_LABEL = {label: mood for mood, labels in _MOOD_LABELS.items() for label in labels.split()}

_DANGER = "emergency disaster grave_illness abuse"
_LOSS = "bereavement condolence remembrance"
_ANGER = "angry annoyed insult sarcasm complaint disgusted"
_SORROW = "sad heartbreak setback despair self_harm passed_over regret dismay"
# A label that is not here stands for every situation of its mood.
_SITUATIONS = {
    "angry anger annoyance": _ANGER,
    "disgust": _ANGER,
    "disapproval": f"{_ANGER} disappointed refusal skeptical",
    "sad sadness": f"{_SORROW} {_LOSS} {_DANGER} missing farewell disappointed bad_luck tired "
    "unwell broke hyperbole",
    "stress": f"{_SORROW} {_DANGER} worried scared stressed discrimination",
    "disappointment": "disappointed sad setback bad_luck regret annoyed passed_over",
    "fear nervousness": f"{_DANGER} scared worried",
    "grief": _LOSS,
    "sympathy": f"{_LOSS} {_DANGER} comfort get_well dismay sad",
    "remorse": "apology regret condolence comfort dismay",
    "guilt shame": "regret embarrassed apology",
    "embarrassment": "embarrassed shy",
    "boredom": "bored",
    "surprise": "surprised confused",
    "confusion curiosity": "confused question curious skeptical shrug",
    "desire": "envy hopeful hungry missing pleading",
    "amusement": "laughing teasing",
    "admiration": "praise adoring delicious proud congratulations",
    "approval": "agreement praise not_bad no_worries notice small_talk advice",
    "gratitude": "thanks polite_thanks",
    "love": "love adoring praise delicious missing",
    "optimism": "hopeful encouragement excited happy advice",
    "caring": "comfort get_well encouragement no_worries warning advice",
    "excitement": "excited happy birthday holiday_wishes good_fortune",
    "relief": "relief recovery success",
    "pride": "proud success",
    "speech": "thanks hello good_morning good_night birthday holiday_wishes congratulations",
}
_SITUATIONS_OF_LABEL = {
    label: names.split() for labels, names in _SITUATIONS.items() for label in labels.split()
}
# A label says little for a situation that its corpus hardly holds.
_RARE = dict.fromkeys(f"{_DANGER} discrimination hyperbole dismay".split(), 0.2)
_RARE |= dict.fromkeys(("curious", "good_fortune", "code", "ping"), 0.2)
_RARE |= dict.fromkeys(f"{_LOSS} despair self_harm".split(), 0.5)


def mood_of(labels: Sequence[str]) -> str | None:
    """None where the labels disagree or are no mood, such as surprise."""
    moods = {_MOOD_OF_LABEL.get(label) for label in labels}
    return moods.pop() if len(moods) == 1 else None


def _situations_of(label: str, moods: Mapping[str, str | None]) -> list[str]:
    mood = _MOOD_OF_LABEL.get(label)
    of_mood = [name for name, own in moods.items() if mood and own == mood]
    return [name for name in _SITUATIONS_OF_LABEL.get(label, of_mood) if name in moods]


def likelihoods(labels: Set[str], moods: Mapping[str, str | None]) -> dict[str, dict[str, float]]:
    """For each label of one source, the chance that a text of each situation would be given it.

    A situation's chance is divided among the labels that allow it. If each had all of it, that
    situation would explain the texts of them all, and training would call everything by its name.
    """
    allowed = {label: _situations_of(label, moods) for label in labels}
    claims = Counter(name for names in allowed.values() for name in names)
    return {
        label: {name: _RARE.get(name, 1) / claims[name] for name in names}
        for label, names in allowed.items()
    }


FEELINGS = {
    "glad": "happy happiness like joy love excitement pride relief",
    "sad": "sad sadness grief disappointment",
    "angry": "angry anger annoyance disgust",
    "afraid": "fear nervousness",
    "surprised": "surprise",
    "calm": "neutral none no-emotion",
}
_FEELING_OF_LABEL = {label: name for name, labels in FEELINGS.items() for label in labels.split()}


def feeling_of(labels: Sequence[str]) -> str | None:
    feelings = {_FEELING_OF_LABEL.get(label) for label in labels}
    return feelings.pop() if len(feelings) == 1 else None
