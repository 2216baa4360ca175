"""`evaluate` and `compare`."""

import random
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from mojimate.classifiers import MojimateError
from mojimate.classifiers.training.evaluation.metrics import score


def test_the_figures_are_scikit_learns():
    dice = random.Random(0)
    truths = dice.choices("abcd", [8, 4, 2, 1], k=300)
    rankings = [dice.sample("abcd", 4) for _ in truths]
    answers = [ranking[0] for ranking in rankings]
    found = score([[truth] for truth in truths], rankings, [4])
    precision, recall, f1, rows = precision_recall_fscore_support(truths, answers)
    assert found.accuracy == accuracy_score(truths, answers)
    assert (found.macro_f1, found.top_k[4]) == (pytest.approx(f1.mean()), 1)
    for at, label in enumerate("abcd"):
        own = found.classes[label]
        expected = (precision[at], recall[at], f1[at], rows[at])
        assert (own.precision, own.recall, own.f1, own.rows) == pytest.approx(expected)


def test_any_of_a_texts_labels_is_right():
    found = score([["😭", "💔"], ["😂"]], [["💔", "😂"], ["😭", "😂"]], [2])
    assert found.top_k == {1: 0.5, 2: 1}


def test_training_rows_are_never_passed_off_as_a_test(run, write, reviews, reviews_csv):
    run("train reviews.csv --features tfidf --out m --test-share 0")
    with pytest.raises(MojimateError, match="every one of these texts"):
        run("evaluate reviews.csv --model m")

    fresh = [(f"第{n}个太棒了", "good") for n in range(6)] + [
        ("新的非常差", "good"),
        ("新的很失望", "bad"),
    ]
    write("test.txt", "".join(f"{label}\t{text}!\n" for text, label in reviews[:2] + fresh))
    both = run.json("evaluate test.txt --model m")
    assert (both["rows"], both["overlap"], both["accuracy"]) == (10, 2, 0.9)
    assert (both["unseen"]["rows"], both["unseen"]["accuracy"]) == (8, 7 / 8)
    assert run.json("evaluate test.txt --model m --seen skip")["rows"] == 8
    assert run.json("evaluate reviews.csv --model m --seen score")["overlap"] == 480
    assert re.search(r"new texts only +8 +87.5", run("evaluate test.txt --model m"))


def test_labels_restricts_the_rows_and_the_answers(run, write):
    write("a.txt", "good\tI love it so much\nbad\tthe meeting is at five\nneutral\tit is a bus\n")
    result = run.json("evaluate a.txt --model sentiment --labels Positive,negative")
    assert (result["rows"], set(result["classes"])) == (2, {"positive", "negative"})
    assert run.json("evaluate a.txt --model sentiment --labels negative")["accuracy"] == 1
    with pytest.raises(MojimateError, match="no label 'angry'"):
        run("evaluate a.txt --model sentiment --labels angry,positive")
    with pytest.raises(MojimateError, match="--label-map"):
        run("evaluate a.txt --model emoji")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("src", "href"))]

    def handle_data(self, data):
        self.texts.append(data)


def test_compare_writes_one_page_in_which_text_stays_text(run, write, reviews_csv):
    pytest.importorskip("matplotlib")
    hostile = "<script>alert(1)</script>太棒了😭"
    write("test.csv", f"text,label\n{hostile},bad\n新的非常差,bad\n新的非常好,good\n")
    options = "--models svm,forest,mlp --features tfidf --keep kept --label-map bad=<i>差"
    results = run.json(f"compare reviews.csv --test test.csv {options}")
    assert {result["kind"] for result in results} == {"svm", "forest", "mlp"}
    for result in results:
        assert min(result["megabytes"], result["milliseconds"]) > 0
        kept = run.json(f"evaluate test.csv --model kept/{result['kind']}")
        assert kept["accuracy"] == result["accuracy"] == pytest.approx(2 / 3)
    page = Page(Path("report.html").read_text(encoding="utf-8"))
    assert (page.tags.count("svg"), page.texts.count(hostile)) == (3, 3)
    assert {"Confusion matrix", "Loss", "Latency", "<i>差"} <= set(page.texts)
    assert not {"script", "i", "img", "link"} & set(page.tags)
    assert all(link.startswith("#") for link in page.links)
