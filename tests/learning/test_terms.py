import random

from mojimate.classifiers import read
from mojimate.classifiers.feedback.terms import NEGATED, terms_of

PIECES = ["not", "so", "zorpy", "day", "不", "很", "咕噜鸭", "天气", ",", "!", "9", "😀", " "]


def test_terms_are_words_pairs_and_runs_of_characters_within_a_clause():
    assert terms_of(read("Good day, Tom")) == {"good", "day", "tom", "good day"}
    assert {"咕噜", "噜鸭", "咕噜鸭"} <= terms_of(read("咕噜鸭，天气"))
    assert "鸭天" not in terms_of(read("咕噜鸭，天气"))


def test_a_negation_reaches_past_an_intensifier_but_not_past_its_clause():
    assert {f"{NEGATED}zorpy", "day"} <= terms_of(read("not so zorpy, good day"))
    assert "zorpy" in terms_of(read("why not, zorpy"))
    assert {f"{NEGATED}咕噜", f"{NEGATED}噜鸭", "天气"} <= terms_of(read("不是很咕噜鸭，天气"))


def test_every_term_is_in_its_message_and_every_word_gives_one():
    chance = random.Random(5)
    for _ in range(500):
        message = read(" ".join(chance.choices(PIECES, k=chance.randrange(9))))
        bare = {term.removeprefix(NEGATED) for term in terms_of(message)}
        assert all(term.replace(" ", "") in "".join(message.words) for term in bare)
        assert {word for word in message.words if word.isalnum()} <= bare
