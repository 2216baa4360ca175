"""What the labels of the public corpora say about a text's mood and situation."""

from collections.abc import Mapping, Sequence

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
    "surprise": "surprised confused curious good_fortune",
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


def mood_of(labels: Sequence[str]) -> str | None:
    """None where the labels disagree or are no mood, such as surprise."""
    moods = {_MOOD_OF_LABEL.get(label) for label in labels}
    return moods.pop() if len(moods) == 1 else None


def possible_situations(labels: Sequence[str], moods: Mapping[str, str | None]) -> tuple[str, ...]:
    """The situations that could lie behind the labels. `moods` gives each situation's."""
    found: set[str] = set()
    for label in labels:
        if label in _SITUATIONS_OF_LABEL:
            found.update(_SITUATIONS_OF_LABEL[label])
        elif mood := _MOOD_OF_LABEL.get(label):
            # Not those without a mood: one that every label allows would swallow all the texts.
            found.update(name for name, own in moods.items() if own == mood)
    return tuple(sorted(found.intersection(moods)))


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


# Few labelled texts are grave. At full weight, a situation that both sadness and fear allow would
# swallow the texts of both.
_RARE = dict.fromkeys(f"{_DANGER} discrimination hyperbole dismay".split(), 0.1)
_RARE |= dict.fromkeys(f"{_LOSS} despair self_harm".split(), 0.5)


def likelihoods(possible: Sequence[str]) -> dict[str, float]:
    """How well each situation would explain a row's label."""
    return {name: _RARE.get(name, 1.0) if len(possible) > 1 else 1.0 for name in possible}
