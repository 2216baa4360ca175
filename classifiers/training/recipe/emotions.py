"""What the labels of the public corpora say about a post's mood and situation."""

from collections.abc import Sequence

from ...languages.phrasebook import Situation
from .corpora import Post

_MOOD_LABELS = {
    "positive": "positive happy happiness like joy optimism amusement excitement love pride "
    "admiration gratitude relief caring",
    "neutral": "neutral none curiosity",
    "negative": "negative angry anger sad sadness fear disgust nervousness remorse embarrassment "
    "disappointment grief annoyance disapproval",
}
_MOOD_OF_LABEL = {label: mood for mood, labels in _MOOD_LABELS.items() for label in labels.split()}

_GRAVE = "emergency disaster grave_illness abuse"
_LOSS = "bereavement condolence remembrance"
_ANGER = "angry annoyed insult sarcasm disgusted disappointed discrimination"
# A label that is not here stands for every situation of its mood.
_SITUATIONS = {
    "angry anger annoyance": _ANGER,
    "disgust": f"{_ANGER} bored",
    "disapproval": f"{_ANGER} refusal skeptical",
    "sad sadness": f"{_GRAVE} {_LOSS} sad heartbreak setback despair self_harm passed_over missing "
    "regret farewell tired unwell bad_luck stressed broke",
    "disappointment": "disappointed sad setback bad_luck regret annoyed passed_over",
    "fear nervousness": f"{_GRAVE} scared worried",
    "grief": _LOSS,
    "remorse": "apology regret condolence comfort",
    "embarrassment": "embarrassed shy",
    "surprise": "surprised confused curious",
    "confusion curiosity": "confused question curious skeptical shrug",
    "desire": "envy hopeful hungry missing pleading",
    "amusement": "laughing teasing",
    "admiration": "praise adoring delicious proud congratulations",
    "approval": "agreement praise not_bad no_worries notice",
    "gratitude": "thanks polite_thanks",
    "love": "love adoring praise delicious",
    "optimism": "hopeful encouragement excited happy",
    "caring": "comfort get_well encouragement no_worries warning",
    "excitement": "excited happy birthday holiday_wishes good_fortune",
    "relief": "relief recovery",
    "pride": "proud success",
}
_SITUATIONS_OF_LABEL = {
    label: names.split() for labels, names in _SITUATIONS.items() for label in labels.split()
}


def mood_of(post: Post) -> str | None:
    """None where the labels disagree or are no mood, such as surprise."""
    moods = {_MOOD_OF_LABEL.get(label) for label in post.labels}
    return moods.pop() if len(moods) == 1 else None


def possible_situations(label: str, situations: Sequence[Situation]) -> list[str]:
    if label in _SITUATIONS_OF_LABEL:
        return _SITUATIONS_OF_LABEL[label]
    # Not those without a mood: one that every label allows would swallow all the posts.
    mood = _MOOD_OF_LABEL.get(label)
    return [situation.name for situation in situations if mood in (situation.mood or "", None)]
