"""An emoji classifier for a team's jargon. Any object with ``labels`` and ``predict`` will do."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mojimate.classifiers import Doc

KEYWORDS = {
    "🚢": {"deploy", "release", "rollout", "上线", "发布"},
    "🐞": {"bug", "regression", "flaky", "报错"},
    "🧯": {"outage", "hotfix", "incident", "宕机"},
    "👀": {"review", "diff", "评审"},
}
SMOOTHING = 0.01


class DevOps:
    labels = tuple(KEYWORDS)

    def predict(self, messages: Sequence[Doc]) -> NDArray[np.float64]:
        """One row of probabilities for each message, one column for each label."""
        hits = [[len(words & set(one.words)) for words in KEYWORDS.values()] for one in messages]
        scores = np.array(hits, dtype=np.float64).reshape(-1, len(self.labels)) + SMOOTHING
        return scores / scores.sum(axis=1, keepdims=True)
