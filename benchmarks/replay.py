"""Real posts replayed as the corrections of simulated users. See docs/learning.md.

python benchmarks/replay.py CORPORA [zh] [en] [POSTS_TESTED]
"""

import sys
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from posts import Post, posts_in

from mojimate.bot import Settings
from mojimate.bot.data_folder import open_store
from mojimate.bot.maintenance.retraining import retrain_now
from mojimate.bot.service.use_cases import wording
from mojimate.classifiers import Doc, Memory, Request, Suggestion, message_key, read
from mojimate.classifiers.batches import batches
from mojimate.classifiers.ranking.selection import compose
from mojimate.classifiers.text.emoji import family
from mojimate.storage import Feedback, Store, Via

STAGES = (0, 100, 1000, 10_000)
TESTED = 3000
USERS_PER_SOURCE = 4
NOISE = 0.5  # points: about the standard error of a figure from that many posts

Authored = Sequence[tuple[int, Post]]


def with_authors(posts: Sequence[Post]) -> Authored:
    """The corpora name no authors, so each source's posts are dealt to a few users."""
    sources = sorted({post.source for post in posts})
    return [
        (sources.index(post.source) * USERS_PER_SOURCE + number % USERS_PER_SOURCE + 1, post)
        for number, post in enumerate(posts)
    ]


def correct(store: Store, settings: Settings, posts: Authored) -> None:
    suggester = settings.load_suggester()
    answers = suggester.suggest_many([post.text for _, post in posts])
    for (user, post), answer in zip(posts, answers, strict=True):
        given = (post.text, post.emoji, None, answer.situation)
        shown = (tuple(o.emoji for o in answer.emoji), answer.sentiment.label, suggester.version)
        store.feedback.add(
            Feedback(user, wording(user, message_key(post.text)), Via.CORRECTION, *given, *shown)
        )


def hit_at_1(answers: Sequence[Suggestion], posts: Authored) -> float:
    firsts = ([family(offer.emoji) for offer in answer.emoji[:1]] for answer in answers)
    hits = [bool({*first} & {*post.emoji}) for first, (_, post) in zip(firsts, posts, strict=True)]
    return 100 * sum(hits) / len(hits)


def measure(
    store: Store, settings: Settings, tested: Authored, docs: Mapping[Post, Doc]
) -> tuple[float, float]:
    """For the users who gave the corrections, and for somebody who has given none."""
    suggester, users = settings.load_suggester(), {user for user, _ in tested}
    memories = {user: Memory(habits=store.people.recall(user)[0].habits) for user in users}
    theirs, anybodys = [], []
    for batch in batches(tested, lambda post: len(post[1].text)):
        findings = suggester.find([Request(docs[post]) for _, post in batch])
        for (user, _), found in zip(batch, findings, strict=True):
            theirs.append(compose(found, memories[user], settings.max_emoji_version))
            anybodys.append(compose(found, Memory(), settings.max_emoji_version))
    return hit_at_1(theirs, tested), hit_at_1(anybodys, tested)


def rises(curve: Sequence[float]) -> bool:
    return curve[-1] > curve[0] + NOISE and all(b > a - NOISE for a, b in pairwise(curve))


def replay(corpora: Path, language: str, count: int, data_dir: Path) -> bool:
    posts = with_authors(posts_in(corpora, language, count + STAGES[-1]))
    tested, replayed = posts[:count], posts[count:]
    settings = Settings.load(_env_file=None, data_dir=data_dir, database_url=None, admin_ids=())
    docs = {post: read(post.text) for _, post in tested}  # which keep their encodings
    users, curve = {user for user, _ in posts}, []
    print(f"{language}: {len(users)} users\ncorrections  the users  a newcomer  retrain")
    with open_store(settings) as store:
        for user in users:
            store.people.set_consent(user, True)
        for start, end in pairwise((0, *STAGES)):
            correct(store, settings, replayed[start:end])
            outcome = retrain_now(settings, progress=lambda stage: None)
            curve.append(measure(store, settings, tested, docs))
            result = f"{outcome.refusal or 'promoted'}, {outcome.used:,} rows used"
            print(f"{end:>11,}  {curve[-1][0]:>9.1f}  {curve[-1][1]:>10.1f}  {result}", flush=True)
    theirs, anybodys = zip(*curve, strict=True)
    return rises(theirs) and rises(anybodys)


def main(corpora: str, *choices: str) -> None:
    languages = [choice for choice in choices if not choice.isdecimal()]
    count = next((int(choice) for choice in choices if choice.isdecimal()), TESTED)
    rising = []
    for language in languages or ("zh", "en"):
        with TemporaryDirectory() as temporary:
            rising.append(replay(Path(corpora), language, count, Path(temporary)))
    sys.exit(0 if all(rising) else "The curve does not rise.")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
