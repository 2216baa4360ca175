"""How held-out phrases fare as the phrasebook grows, with the lexical SVM alone for speed.

python benchmarks/phrase_curve.py
"""

import random
from collections import defaultdict
from statistics import fmean

from sklearn.svm import LinearSVC

from mojimate.classifiers.languages.phrasebook import LANGUAGES, PHRASEBOOK, read_situations
from mojimate.classifiers.training.recipe.examples import phrase_posts
from mojimate.classifiers.training.recipe.lexical_models import PHRASE_TERMS, Terms

SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)


def main() -> None:
    situations = {situation.name: situation for situation in read_situations()}
    for language in LANGUAGES:
        phrases = phrase_posts(language, PHRASEBOOK, list(situations.values()))
        random.Random(0).shuffle(phrases)
        held_out, by_situation = [], defaultdict(list)
        for phrase in phrases:
            (held_out if phrase.held_out else by_situation[phrase.labels]).append(phrase)
        for share in SHARES:
            used = [p for own in by_situation.values() for p in own[: round(share * len(own))]]
            terms = Terms(used, PHRASE_TERMS)
            svm = LinearSVC(C=0.3, tol=0.05, random_state=0)
            svm.fit(terms.rows(used), [phrase.labels[0] for phrase in used])
            pairs = [
                (situations[said], situations[phrase.labels[0]])
                for said, phrase in zip(svm.predict(terms.rows(held_out)), held_out, strict=True)
            ]
            fits = fmean(a.emoji[language][0] in (*b.emoji[language], *b.also) for a, b in pairs)
            count = len(used) / len(situations)
            print(f"{language}  {count:.0f} phrases a situation: first emoji fits {100 * fits:.1f}")


if __name__ == "__main__":
    main()
